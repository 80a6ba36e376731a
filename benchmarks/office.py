"""The CPU time and peak memory of `atlasd parse` on a long sheet.

python benchmarks/office.py
"""

import os
import subprocess
import sys
import tempfile
from datetime import date, timedelta
from pathlib import Path

import xlsxwriter

ROWS = 200_000


def main():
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


if __name__ == "__main__":
    main()
