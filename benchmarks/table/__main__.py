"""Every format and feature through every interface, beside the fastest peer. Linux only.

`make bench` installs the peers and runs this. docs/benchmarks/README.md has the method.
"""

import argparse
import os
import platform
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

from benchmarks.table import report
from benchmarks.table.inputs import inputs_of
from benchmarks.table.interfaces import Bench
from benchmarks.table.jobs import JOBS
from benchmarks.table.prose import Prose

MANUAL = Path("/usr/share/doc/python-django-doc/html")
PROGRAMS = ("pandoc", "soffice", "tesseract", "pdfimages")
PACKAGES = "pandoc libreoffice-writer tesseract-ocr poppler-utils"


def options() -> argparse.Namespace:
    parser = argparse.ArgumentParser(prog="python -m benchmarks.table", description=__doc__)
    add = parser.add_argument
    add("rows", nargs="*", metavar="ROW", help=f"by default all: {', '.join(JOBS)}")
    add("--peers", type=Path, default=Path("build/peers"), help="their virtual environment")
    add("--manual", type=Path, default=MANUAL, help="a Sphinx site that gives the text")
    add("--cache", type=Path, default=Path("build/inputs"), help="where the inputs are kept")
    given = parser.parse_args()
    if unknown := [row for row in given.rows if row not in JOBS]:
        parser.error(f"no row is named {unknown[0]}; choose from {', '.join(JOBS)}")
    if not (given.peers / "bin/python").exists():
        parser.error(f"{given.peers} is no virtual environment; `make bench` makes it")
    if not given.manual.is_dir():
        parser.error(f"{given.manual} is missing; install python-django-doc, or give --manual")
    if missing := [program for program in PROGRAMS if not shutil.which(program)]:
        print(f"Some rows need {', '.join(missing)}: apt install {PACKAGES}", file=sys.stderr)
    return given


def main() -> None:
    given = options()
    os.environ.pop("PYTHONDONTWRITEBYTECODE", None)  # an installed program has its bytecode
    cache = given.cache.absolute() / "-".join(given.manual.resolve().parts[1:])
    cache.mkdir(parents=True, exist_ok=True)
    prose, peers = Prose(given.manual, cache), given.peers.absolute() / "bin"
    jobs = [JOBS[row] for row in given.rows or JOBS]
    print("Writing the inputs that are not yet cached.", file=sys.stderr)
    prepared = [inputs_of(job.recipe, prose, cache) for job in jobs]
    machine = f"{len(os.sched_getaffinity(0))} {platform.machine()} cores"
    print(f"CPU milliseconds, on {machine} with Python {platform.python_version()}.\n")
    print(report.header())
    failed = False
    for job, inputs in zip(jobs, prepared, strict=True):
        chosen = inputs if job.grows else inputs._replace(sizes=inputs.sizes[:1])
        with tempfile.TemporaryDirectory() as scratch:
            bench = Bench(chosen, dict(job.rules), Path(scratch), peers)
            try:
                print(*report.lines(job, bench), sep="\n", flush=True)
            except (ValueError, subprocess.CalledProcessError) as error:
                print(f"{job.title}: {error}", getattr(error, "stderr", ""), file=sys.stderr)
                failed = True
    sys.exit(failed)


if __name__ == "__main__":
    main()
