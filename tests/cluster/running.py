"""A real scheduler and real workers, each a process on loopback."""

import os
import re
import shlex
import shutil
import signal
import socket
import subprocess
import sys
from contextlib import suppress
from pathlib import Path
from string import Template

from tests.harness import wait_for
from tests.support import require

HERE = Path(__file__).parent
CHECKOUT = HERE.parents[1]
DASK = [sys.executable, "-m", "dask"]
LOOPBACK = ["--host", "127.0.0.1", "--no-dashboard", "--dashboard-address", "127.0.0.1:0"]
JOBS = {"parsers": [{"match": "*.job", "use": "poison"}]}


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as free:
        return free.getsockname()[1]


def certificates(folder):
    """A new CA, and a certificate that it has signed. Gives the value of `cluster.tls`."""
    folder.mkdir()
    new = "req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes"
    for options in (
        "-subj /CN=ca -keyout ca.key -out ca",
        "-subj /CN=member -keyout key -out cert -CA ca -CAkey ca.key"
        " -addext basicConstraints=CA:FALSE",
    ):
        command = [require("openssl"), *new.split(), *options.split()]
        subprocess.run(command, cwd=folder, check=True, capture_output=True)
    return {name: str(folder / name) for name in ("ca", "cert", "key")}


class Cluster:
    """`env` is for the daemon too. With it, `*.job` files can go to poison.py."""

    def __init__(self, root):
        self.root, self.port, self.processes = Path(root), free_port(), []
        self.address = f"tcp://127.0.0.1:{self.port}"
        plugins = self.root / "plugins"
        (info := plugins / "poison-1.dist-info").mkdir(parents=True)
        (info / "METADATA").write_text("Name: poison\nVersion: 1\n")
        (info / "entry_points.txt").write_text("[atlasd.parsers]\npoison = poison:parse\n")
        shutil.copy(HERE / "poison.py", plugins)
        shutil.copy(HERE.parent / "faults/saboteur.py", plugins)
        shutil.copy(HERE / "loopback_only.py", plugins / "sitecustomize.py")
        (self.root / "parsed.log").touch()
        self.env = os.environ | {
            "PYTHONPATH": f"{plugins}:{CHECKOUT}",
            "SABOTEUR_LOG": str(self.root / "saboteur.log"),
            "STRAY_ADDRESSES": str(self.root / "stray.log"),
            "DASK_TEMPORARY_DIRECTORY": str(self.root / "dask"),
        }

    def scheduler(self):
        """As a user would start it, as is `worker`."""
        return self._start("scheduler", [*DASK, "scheduler", *LOOPBACK, "--port", self.port])

    def worker(self, name, *options, path="", **env):
        command = [*DASK, "worker", self.address, *LOOPBACK, *options]
        return self._start(name, command, self._with_path(path) | env)

    def unit(self, name, credentials, prefix=(), path=""):
        """With the command and the environment of the shipped unit."""
        unit = (CHECKOUT / f"systemd/atlasd-{name}.service").read_text().replace("\\\n", " ")
        shipped = (CHECKOUT / "systemd/cluster.env").read_text()
        values = dict(re.findall(r"^(\w+)=(.*)", shipped, re.M))
        values |= {"HOST": "127.0.0.1", "SCHEDULER_HOST": "127.0.0.1", "THREADS": 2}
        values |= {"SCHEDULER_PORT": self.port, "WORKER_PORT": free_port()}
        start = Template(re.search(r"^ExecStart=\S+/dask (.*)", unit, re.M)[1])
        words = shlex.split(start.substitute(values, CREDENTIALS_DIRECTORY=credentials))
        settings = " ".join(re.findall(r"^Environment=(.*)", unit, re.M)).split()
        env = dict(setting.split("=") for setting in settings) | self._with_path(path)
        self.address = f"tls://127.0.0.1:{self.port}"
        return self._start(name, [*prefix, *DASK, *words], env)

    def wait_for_workers(self, count):
        wait_for(lambda: self.log("scheduler").count("Register worker") >= count, 60)

    def log(self, name="*"):
        return "".join(file.read_text() for file in self.root.glob(f"{name}.out"))

    def parsed(self, path=None):
        """The path, the worker's name and the slot's process id, for each `*.job` begun."""
        lines = (self.root / "parsed.log").read_text().split("\n")[:-1]
        return [words for words in map(str.split, lines) if path in (None, words[0])]

    def go(self):
        """Lets the files that begin with `wait` end."""
        (self.root / "go").touch()

    def kill(self, process):
        """With its nanny's worker, if any."""
        if process.returncode is None:
            with suppress(ProcessLookupError):
                os.killpg(process.pid, signal.SIGKILL)
            process.wait()

    def close(self):
        for process in self.processes:
            self.kill(process)
        stray = self.root / "stray.log"
        assert not stray.exists(), stray.read_text()

    def _with_path(self, path):
        return {"PYTHONPATH": f"{path}:{self.env['PYTHONPATH']}"} if path else {}

    def _start(self, name, command, env=()):
        with (self.root / f"{name}.out").open("ab") as log:
            process = subprocess.Popen(
                list(map(str, command)),
                env=self.env | dict(env) | {"WORKER_NAME": name},
                cwd=self.root,
                stdout=log,
                stderr=log,
                process_group=0,
            )
        self.processes.append(process)
        return process
