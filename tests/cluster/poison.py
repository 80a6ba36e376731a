"""A parser plug-in that notes where it runs, and can wait or kill the Dask worker above it."""

import os
import signal
import time
from pathlib import Path

import saboteur


def parse(file, rules):
    notes, worker = Path(os.environ["SABOTEUR_LOG"]).parent, os.environ.get("WORKER_NAME")
    with (notes / "parsed.log").open("a") as log:
        print(file.path, worker or "daemon", os.getpid(), file=log)
    if file.data.startswith(b"wait"):
        file.slow_step()
        while not (notes / "go").exists():
            time.sleep(0.02)
    if file.data == b"kill the slot":
        os.kill(os.getpid(), signal.SIGKILL)
    if file.data == b"poison" and worker:
        fork_server = Path(f"/proc/{os.getppid()}/stat").read_text()
        os.kill(int(fork_server.rpartition(")")[2].split()[1]), signal.SIGKILL)
        time.sleep(60)
    return saboteur.parse(file, rules)
