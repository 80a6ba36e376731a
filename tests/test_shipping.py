"""What users get: the example, the wheel, its extras and the systemd unit."""

import ast
import json
import os
import re
import shutil
import subprocess
import sys
import tomllib
import zipfile
from collections import defaultdict
from importlib import metadata
from pathlib import Path

from packaging.specifiers import SpecifierSet
from packaging.utils import canonicalize_name

from tests.harness import atlasd
from tests.support import require

CHECKOUT = Path(__file__).parents[1]
UNIT = CHECKOUT / "systemd/atlasd.service"
# The code that may import an extra's libraries.
EXTRAS = {
    "dask": "atlasd/workers/cluster/",
    "docling": "atlasd/parsers/plugins/docling.py",
    "example": "examples/",
    "langchain": "atlasd/loaders/langchain.py",
    "llamaindex": "atlasd/loaders/llamaindex.py",
    "markitdown": "atlasd/parsers/plugins/markitdown.py",
    "ocr": "atlasd/parsers/pdf/ocr/scan/",
    "postgres": ("atlasd/store/postgres/", "atlasd/store/database.py"),
}
# Those that are not named after their module.
DISTRIBUTIONS = {
    "anydoc": "firecrawl-anydoc",
    "bs4": "beautifulsoup4",
    "docling": "docling-slim",
    "llama_index": "llama-index-core",
    "phonenumbers": "phonenumberslite",
    "PIL": "pillow",
    "re2": "google-re2",
    "yaml": "pyyaml",
}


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


def distribution(name):
    """Of a requirement, or of an imported module."""
    name = re.match(r"[\w-]+", name)[0]
    return DISTRIBUTIONS.get(name, name.lower().replace("_", "-"))


def libraries(file):
    nodes = list(ast.walk(ast.parse(file.read_bytes())))
    names = [node.module for node in nodes if isinstance(node, ast.ImportFrom)]
    names += [alias.name for node in nodes if isinstance(node, ast.Import) for alias in node.names]
    return {name.split(".")[0] for name in names} - {"atlasd", *sys.stdlib_module_names}


def modules_by_extra():
    """Those of the base install are under None."""
    found = defaultdict(list)
    for file in (*CHECKOUT.glob("atlasd/**/*.py"), *CHECKOUT.glob("examples/*.py")):
        path = str(file.relative_to(CHECKOUT))
        found[next((x for x in EXTRAS if path.startswith(EXTRAS[x])), None)].append(file)
    return found


def test_each_install_declares_what_it_imports_and_nothing_else():
    project = tomllib.loads((CHECKOUT / "pyproject.toml").read_text())["project"]
    base = set(map(distribution, project["dependencies"]))
    assert project["optional-dependencies"].keys() == {"dev", *EXTRAS}
    used = set()
    for extra, files in modules_by_extra().items():
        imported = {distribution(name) for file in files for name in libraries(file)}
        declared = set(map(distribution, project["optional-dependencies"].get(extra, ())))
        assert imported - base == declared, extra
        used |= imported
    assert base <= used


def test_the_base_install_loads_without_any_extra():
    modules = modules_by_extra()
    base = [file for file in modules.pop(None) if "migrations" not in file.parts]
    absent = {name for files in modules.values() for file in files for name in libraries(file)}
    absent -= {name for file in base for name in libraries(file)}
    names = [".".join(file.relative_to(CHECKOUT).with_suffix("").parts) for file in base]
    names = [name.removesuffix(".__init__") for name in names if "__main__" not in name]
    script = f"import sys; sys.modules |= dict.fromkeys({absent}); import {', '.join(names)}"
    subprocess.run([sys.executable, "-c", script], check=True, cwd=CHECKOUT)
