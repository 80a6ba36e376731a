"""A real PostgreSQL server on loopback, with a database for each test."""

import itertools
import os
import secrets
import shutil
import signal
import socket
import subprocess
import tempfile
from contextlib import suppress
from pathlib import Path

from tests.harness import alive, descendants, wait_for
from tests.support import missing, require

PASSWORD = "pw-" + secrets.token_hex(8)
# Without fsync a killed server still loses nothing, as long as the machine stays up.
FOR_TESTS = {"fsync": "off", "shared_buffers": "32MB"}


class Server:
    """The role `atlasd` owns the databases, and has no other rights."""

    def __init__(self, settings=FOR_TESTS):
        self.programs = programs()
        self.folder = Path(tempfile.mkdtemp(prefix="atlasd-postgres-"))
        self.data, self.log = self.folder / "data", self.folder / "log"
        # It refuses to run as root, and must not outlive a test run that is killed.
        self._prefix = [require("setpriv"), "--pdeathsig", "QUIT"]
        if os.geteuid() == 0:
            shutil.chown(self.folder, "nobody")
            self._prefix += ["--reuid", "nobody", "--regid", "nogroup", "--clear-groups"]
        with socket.create_server(("127.0.0.1", 0)) as free:
            self.port = free.getsockname()[1]
        self._settings = settings | {
            "listen_addresses": "127.0.0.1",
            "port": self.port,
            "unix_socket_directories": "",
        }
        self._numbers = itertools.count()
        self.process = None
        (secret := self.folder / "password").write_text(PASSWORD)
        secret.chmod(0o644)
        # A collation that orders unlike bytes, as most servers have.
        options = "-U admin -A scram-sha-256 -N -E UTF8 --locale C --locale-provider icu"
        command = self._command("initdb", *options.split(), "--icu-locale=en", "--pwfile", secret)
        subprocess.run(command, cwd=self.folder, check=True, capture_output=True)
        self.start()
        self.sql(f"CREATE ROLE atlasd LOGIN PASSWORD '{PASSWORD}'")

    def url(self, database, user="atlasd", port=None):
        return f"postgresql://{user}:{PASSWORD}@127.0.0.1:{port or self.port}/{database}"

    def connect(self, database="postgres", user="admin"):
        import psycopg

        return psycopg.connect(self.url(database, user), autocommit=True)

    def sql(self, statement, database="postgres", user="admin"):
        with self.connect(database, user) as db:
            cursor = db.execute(statement)
            return cursor.fetchall() if cursor.description else None

    def create(self, options=""):
        name = f"test{next(self._numbers)}"
        self.sql(f"CREATE DATABASE {name} OWNER atlasd {options}")
        return name

    def drop(self, database):
        self.sql(f"DROP DATABASE {database} WITH (FORCE)")

    def bytes_of(self, database):
        """Its files on disk, without the write-ahead log."""
        self.sql("CHECKPOINT")
        ((oid,),) = self.sql(f"SELECT oid FROM pg_database WHERE datname = '{database}'")
        found = []
        for file in (self.data / f"base/{oid}").iterdir():
            with suppress(FileNotFoundError):
                found.append(file.read_bytes())
        return b"".join(found)

    def start(self):
        """Unless it is running."""
        import psycopg

        if self.process and self.process.poll() is None:
            return
        settings = [f"--{name}={value}" for name, value in self._settings.items()]
        with self.log.open("ab") as log:
            command = self._command("postgres", *settings)
            self.process = subprocess.Popen(command, cwd=self.folder, stderr=log)

        def answers():
            assert self.process.poll() is None, self.log.read_text()
            with suppress(psycopg.OperationalError):
                return self.sql("SELECT 1")

        wait_for(answers)

    def stop(self):
        self.process.send_signal(signal.SIGINT)
        self.process.wait(30)

    def kill(self):
        self.process.send_signal(signal.SIGSTOP)  # so that it starts no further process
        family = descendants(self.process.pid)
        for pid in (self.process.pid, *family):
            with suppress(ProcessLookupError):
                os.kill(pid, signal.SIGKILL)
        self.process.wait()
        wait_for(lambda: not alive(family))

    def close(self):
        self.stop()
        shutil.rmtree(self.folder)

    def _command(self, program, *arguments):
        return [*self._prefix, self.programs / program, "-D", self.data, *arguments]


def programs():
    found = sorted(Path("/usr/lib/postgresql").glob("*/bin/initdb")) or [shutil.which("initdb")]
    if found[-1] is None:
        missing("the PostgreSQL server")
    try:
        import psycopg  # noqa: F401
    except ImportError:
        missing("the library psycopg")
    return Path(found[-1]).resolve().parent
