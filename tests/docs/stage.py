"""Where one page's samples run: a folder that is both the checkout and the machine's root."""

import os
import re
import shlex
import shutil
import signal
import subprocess
import sys
import tempfile
from contextlib import suppress

from tests.cluster.running import free_port
from tests.docs import standins
from tests.docs.manual import CHECKOUT
from tests.support import require

COPIED = ("examples", "monitoring", "systemd", "benchmarks")
COPIED_FILES = ("Makefile", "pyproject.toml", "constraints.txt")
# With the stand-ins, atlasd, dask and PostgreSQL's, these are all that a sample can call.
PROGRAMS = (
    *("bash", "cat", "cp", "grep", "install", "ln", "rm", "sed", "sleep", "touch"),
    *("curl", "make", "openssl", "prometheus", "promtool", "setfacl"),
)
PORTS = ("9846", "9090", "9000", "8786")
OWN_SOURCE = "  - {name: docs, path: ./site, rules: ./site.rules.yaml}\n"

HELPERS = """
set -eo pipefail
answers() { until curl -sf "$1" >/dev/null; do kill -0 $!; sleep 0.1; done; }
prints() { read -r _ < <("$@"); }
synced() { until grep -qs 'pass finished' "$1"; do kill -0 $!; sleep 0.1; done; }
"""
# A command that runs until it is stopped is left running, once it is seen to work.
ENDLESS = {
    r"^(make|atlasd) run\b": r"\g<0> 2>run.log & synced run.log",
    r"^prometheus .*address=(\S+)": r"\g<0> & answers \1/-/ready",
    r"atlasd changes .*--follow": r"prints \g<0>",
}


class Stage:
    """Its config.yaml has the example's sources, and `docs` in the folder `site`."""

    def __init__(self, root):
        self.root, self.shells = root, []
        self.words = {rf"\b{port}\b": str(free_port()) for port in PORTS} | {
            r"[\w.]+\.example\.com|10\.0\.0\.5|0\.0\.0\.0": "127.0.0.1",
            r"(?<![\w./])/(?=(opt|etc|srv|var|usr)/)": f"{root}/",
            r"(?<=-g )atlasd": str(os.getgid()),
            r"(?<=u:)atlasd": str(os.getuid()),
        }
        for name in COPIED:
            shutil.copytree(CHECKOUT / name, root / name)
        for name in COPIED_FILES:
            shutil.copy(CHECKOUT / name, root)
        for name in (
            "etc/systemd/system",
            "etc/grafana",
            "etc/atlasd",
            "srv/docs",
            "usr/local/bin",
            "tmp",
            "bin",
        ):
            (root / name).mkdir(parents=True)
        for name in ("config.example.yaml", "monitoring/prometheus/prometheus.yml"):
            self.write(name, self.localised((CHECKOUT / name).read_text()))
        self.write("config.yaml", (root / "config.example.yaml").read_text() + OWN_SOURCE)
        self.write("site.rules.yaml", "fidelity: {references: pinned}")
        shutil.copytree(root / "examples/intranet", root / "site")
        shutil.copy(CHECKOUT / "tests/cluster/loopback_only.py", root / "bin/sitecustomize.py")
        self.env = {
            "PATH": str(root / "bin"),
            "REAL_PATH": os.environ["PATH"],
            "REAL_TMPDIR": tempfile.gettempdir(),
            "PYTHONPATH": f"{CHECKOUT}:{root}/bin",
            "STRAY_ADDRESSES": str(root / "stray.log"),
            "HOME": str(root),
            "TMPDIR": str(root / "tmp"),
            "LANG": "C.UTF-8",
        }
        for name in PROGRAMS:
            (root / "bin" / name).symlink_to(require(name))
        for name in ("ssh", "systemd-sysusers"):  # their stand-ins call them
            require(name)
        for name in ("atlasd", "dask"):
            self.provide(name, sys.executable, "-m", name)
        for name in standins.STANDINS:
            self.provide(name, sys.executable, standins.__file__, name)

    def provide(self, name, *command):
        script = f'#!/bin/sh\nexec {shlex.join(map(str, command))} "$@"\n'
        self.write(f"bin/{name}", script).chmod(0o755)

    def write(self, name, content):
        (file := self.root / name).parent.mkdir(parents=True, exist_ok=True)
        file.write_bytes(content if isinstance(content, bytes) else content.encode())
        return file

    def localised(self, text):
        """With the stage's own paths, hosts, ports and placeholders."""
        for pattern, value in self.words.items():
            text = re.sub(pattern, value, text)
        return text

    def confined(self, text):
        """As `localised`, for what is run."""
        text = self.localised(text)
        hosts = re.findall(r"://(?:[^@/\s]*@)?([^:/\s]+)", text)
        assert set(hosts) <= {"127.0.0.1"}, "a sample may reach only loopback"
        paths = re.findall(r"""(?:^|[\s"'=]|\s\d?>+)((?:/|\.\./)[a-z]\S*)""", text)
        assert [path for path in paths if not path.startswith(f"{self.root}/")] == []
        return text

    def shell(self, script, check=True, typed=""):
        """Gives what it printed. What it leaves in the background runs until `close`."""
        script = self.confined(script)
        for pattern, ending in ENDLESS.items():
            script = re.sub(pattern, ending, script, flags=re.M)
        out, errors = (self.root / f"tmp/{len(self.shells)}.{name}" for name in ("out", "err"))
        with out.open("wb") as stdout, errors.open("wb") as stderr:
            shell = subprocess.Popen(
                [self.root / "bin/bash", "-c", HELPERS + script],
                stdin=subprocess.PIPE,
                stdout=stdout,
                stderr=stderr,
                cwd=self.root,
                env=self.env,
                start_new_session=True,
            )
        self.shells.append(shell)
        shell.communicate(typed.encode(), timeout=900)
        assert shell.returncode == 0 or not check, f"{script}\n{errors.read_text()}"
        return out.read_text("utf-8")

    def close(self):
        for shell in self.shells:
            with suppress(ProcessLookupError):
                os.killpg(shell.pid, signal.SIGKILL)
            shell.wait()
        assert not (stray := self.root / "stray.log").exists(), stray.read_text()
