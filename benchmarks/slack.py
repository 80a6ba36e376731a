"""Peak memory of `atlasd sync` on Slack channels larger than the speed table's. Linux only.

python -m benchmarks.slack [MESSAGES...]
"""

import argparse
import json
import resource
import sys
import tempfile
import time
from pathlib import Path
from random import Random

from benchmarks.measuring import run_measured
from benchmarks.table import writers
from benchmarks.table.__main__ import MANUAL
from benchmarks.table.prose import Prose

AT_REST = 31  # seconds; younger files settle in several batches, and some days are read twice


def measure(messages: int, prose: Prose, home: Path) -> str:
    export, config = home / "export", home / "config.yaml"
    documents = writers.slack(writers.Order(export, 0, messages, prose, Random(0)))
    config.write_text("state_dir: state\nsources: [{name: slack, path: export}]\n")
    time.sleep(AT_REST)
    cost = run_measured([sys.executable, "-m", "atlasd", "sync", "-c", config, "--json"])
    peak = resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss / 1024
    days = json.loads(cost.stdout)["parsed"]
    return f"| {messages:,} | {days:,} | {documents:,} | {cost.cpu:.1f} | {peak:.0f} |"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("messages", type=int, nargs="*", default=[25_000, 100_000])
    parser.add_argument("--cache", type=Path, default=Path("build"), help="keeps the manual's text")
    options = parser.parse_args()
    options.cache.mkdir(exist_ok=True)
    prose = Prose(MANUAL, options.cache)
    print("| messages | files parsed | documents | CPU s | peak MB |")
    for messages in sorted(options.messages):  # the peak is that of all runs so far
        with tempfile.TemporaryDirectory() as home:
            print(measure(messages, prose, Path(home)), flush=True)


if __name__ == "__main__":
    main()
