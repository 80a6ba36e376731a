"""What users get: the example, the wheel and the systemd unit."""

import json
import os
import re
import shutil
import subprocess
import sys
import zipfile
from importlib import metadata
from pathlib import Path

from packaging.specifiers import SpecifierSet
from packaging.utils import canonicalize_name

from tests.harness import atlasd
from tests.support import require

CHECKOUT = Path(__file__).parents[1]
UNIT = CHECKOUT / "systemd/atlasd.service"


def test_the_example_shows_dedup_redaction_and_fidelity(tmp_path):
    def run(*arguments):
        env = os.environ | {"ATLASD_STATE_DIR": str(tmp_path)}
        result = atlasd(*arguments, "-c", CHECKOUT / "config.example.yaml", env=env)
        assert result.returncode == 0, result.stderr
        return result.stdout

    run("sync")
    sources = {source["name"]: source for source in json.loads(run("status", "--json"))["sources"]}
    for twin in ("site", "intranet"):
        assert sources[twin]["files"]["duplicate"] == 4
        assert sources[twin]["fidelity"]["min"] == 1
    assert not any(source["flags"] for source in sources.values())
    exported = run("export")
    assert {"email", "phone", "iban", "employee_id"} == set(re.findall(r"REDACTED:(\w+)", exported))
    assert "| TW-200 | 0 to 12 m | 5 mm | Solar |" in exported


def test_the_wheel_runs_outside_the_checkout_with_its_bundled_rules(tmp_path):
    build = [sys.executable, "-m", "hatchling", "build", "-t", "wheel", "-d", tmp_path]
    subprocess.run(build, cwd=CHECKOUT, check=True, capture_output=True)
    with zipfile.ZipFile(next(tmp_path.glob("*.whl"))) as wheel:
        wheel.extractall(tmp_path / "installed")
    # With `-m`, the working directory comes before the checkout on the import path.
    here = {"cwd": tmp_path / "installed"}
    script = "from atlasd.rules.loading import BUNDLED; print(BUNDLED)"
    bundled = subprocess.check_output([sys.executable, "-c", script], text=True, **here)
    assert bundled.startswith(str(tmp_path))

    assert atlasd("init", tmp_path / "new", **here).returncode == 0
    shutil.copy(CHECKOUT / "examples/site/install/index.html", tmp_path / "new/docs")
    (tmp_path / "new/docs.rules.yaml").write_text("extends: [mkdocs-material]")
    assert atlasd("sync", "-c", tmp_path / "new/config.yaml", **here).stdout.startswith("1 parsed")


def test_the_pinned_versions_install_on_the_python_of_debian_12():
    pins = set((CHECKOUT / "constraints.txt").read_text().splitlines())
    needs = {
        pin: package.metadata.get("Requires-Python", "")
        for package in metadata.distributions()
        if (pin := f"{canonicalize_name(package.name)}=={package.version}") in pins
    }
    assert needs
    assert [pin for pin, python in needs.items() if "3.11.2" not in SpecifierSet(python)] == []


def test_the_unit_is_valid(tmp_path):
    unit = tmp_path / UNIT.name
    unit.write_text(UNIT.read_text().replace("/opt/atlasd/bin/atlasd", sys.executable))
    command = [require("systemd-analyze"), "verify", unit]
    result = subprocess.run(command, capture_output=True, text=True)
    assert result.returncode == 0
    assert UNIT.name not in result.stdout + result.stderr


def test_the_unit_is_hardened():
    command = [require("systemd-analyze"), "security", "--offline=true", "--threshold=20", UNIT]
    assert subprocess.run(command, capture_output=True).returncode == 0
