"""The benchmark's table, on the row whose peer is a dependency anyway."""

import re
import subprocess
import sys
from pathlib import Path

from benchmarks.table.inputs import Input
from benchmarks.table.jobs import JOBS
from benchmarks.table.prose import CLOSING
from tests.support import require

SECTION = f"""<section><h1>Tides<a class="headerlink" href="#tides">#</a></h1>
<p>{"The gauge reports the height of the water. " * 8}</p></section>"""


def test_a_row_is_measured_through_every_interface(tmp_path):
    require("pandoc")
    (tmp_path / "index.html").write_text(SECTION)
    options = ["--manual", tmp_path, "--cache", tmp_path / "cache", "--peers", sys.prefix]
    command = [sys.executable, "-m", "benchmarks.table", "csv", *options]
    done = subprocess.run(command, capture_output=True, text=True, cwd=Path(__file__).parents[1])
    assert done.returncode == 0, done.stderr
    *_, small, usual, large, growth = done.stdout.splitlines()
    for line, rows in ((small, "20"), (usual, "2,000"), (large, "20,000")):
        assert f"| {rows} rows | anydoc |" in line
        assert len(re.findall(r"\| [\d,.]+ \([\d.]+×\) ", line)) == 4
    assert len(re.findall(r"\*[\d.]+\*", growth)) == 4


def test_a_run_that_loses_a_document_or_leaks_a_value_does_not_count():
    job, given = JOBS["redaction"], Input("two files", Path(), documents=2)
    assert job.fault_in(CLOSING * 2, given) is None
    assert job.fault_in(CLOSING, given) == "found 1 of 2 results"
    assert "holds" in job.fault_in(CLOSING * 2 + " member@tidewatch.org", given)
