"""What the speed table leaves out: Office files that people saved, and a long sheet's memory.

    python benchmarks/office.py FOLDER

Needs the `markitdown` and `dev` extras. atlasd runs its whole pipeline, redaction included.
"""

import argparse
import os
import subprocess
import sys
import tempfile
import time
import timeit
from datetime import date, timedelta
from functools import partial
from pathlib import Path

import anydoc
import xlsxwriter

import atlasd

ROUNDS = 5
ROWS = 200_000


def sheet_memory():
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "orders.xlsx")
        write_sheet(path)
        command = [sys.executable, "-m", "atlasd", "parse", path]
        _, status, usage = os.wait4(subprocess.Popen(command, stdout=subprocess.DEVNULL).pid, 0)
    if status:
        sys.exit("the sheet was not parsed")
    seconds = usage.ru_utime + usage.ru_stime
    print(f"{ROWS:,} rows: {seconds:.1f} CPU-s, {usage.ru_maxrss / 1024:.0f} MB at the peak")


def write_sheet(path):
    # Streamed, since the peak of this process would count as its child's.
    with xlsxwriter.Workbook(path, {"constant_memory": True}) as book:
        sheet = book.add_worksheet("Orders")
        for column, code in {3: "yyyy-mm-dd", 5: "#,##0.00", 6: "0%"}.items():
            sheet.set_column(column, column, None, book.add_format({"num_format": code}))
        sheet.write_row(
            0, 0, ["Order", "Customer", "City", "Date", "Units", "Price", "Off", "Note"]
        )
        for n in range(1, ROWS + 1):
            names = f"Customer {n % 5000}", f"Town {n % 90}"
            day = date(2020, 1, 1) + timedelta(n % 1500)
            figures = n % 12, n * 37 % 100_000 / 100, n % 30 / 100
            sheet.write_row(n, 0, [n, *names, day, *figures, f"Deliver to gate {n % 40} by noon"])


def time_files(folder):
    from markitdown import MarkItDown

    readers = atlasd.load_document, anydoc.to_markdown, MarkItDown().convert
    print(f"{'CPU ms':10}{'atlasd':>12}{'anydoc':>12}{'MarkItDown':>12}")
    for suffix in ("docx", "pptx", "xlsx"):
        paths = sorted(folder.rglob(f"*.{suffix}"))
        totals = (sum(best_time(partial(read, path)) for path in paths) for read in readers)
        print(f"{len(paths):3} {suffix:6}" + "".join(f"{1000 * total:12.0f}" for total in totals))


def best_time(read):
    return min(timeit.repeat(read, "gc.enable()", time.process_time, repeat=ROUNDS, number=1))


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    folder = parser.parse_args().folder
    sheet_memory()
    time_files(folder)
