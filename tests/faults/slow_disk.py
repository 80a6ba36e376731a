"""As `sitecustomize`: each folder of a sweep takes a while, and leaves a mark."""

import os
import time
from pathlib import Path

_scandir = os.scandir


def scandir(folder="."):
    if isinstance(folder, int) and (marks := Path(os.environ["SLOW_DISK"])).exists():
        marks.write_text("listing")
        time.sleep(0.05)
    return _scandir(folder)


os.scandir = scandir
