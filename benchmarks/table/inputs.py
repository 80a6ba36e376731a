"""A job's inputs in each size, written once and then kept."""

import shutil
from collections.abc import Callable
from pathlib import Path
from random import Random
from typing import NamedTuple

from benchmarks.table.prose import Prose
from benchmarks.table.writers import Order

VERSION = 1  # raise it when a writer changes
GROWTH = 10
WARM_UP_FILES = 20


class Recipe(NamedTuple):
    """A small input is one small file, and a usual one `files` of the usual size."""

    write: Callable[[Order], int]
    unit: str = "characters"  # of a file's size; empty if it is the number of files that grows
    small: int = 2_000
    usual: int = 30_000
    files: int = 5


class Input(NamedTuple):
    label: str
    folder: Path
    documents: int

    @property
    def references(self) -> Path:
        return self.folder.with_name("references")


class Inputs(NamedTuple):
    warm_up: Input  # other text, so that no cache knows what is measured
    sizes: list[Input]  # small, usual, and ten times the usual


def inputs_of(recipe: Recipe, prose: Prose, cache: Path) -> Inputs:
    _, unit, small, usual, files = recipe
    large = (files, usual * GROWTH) if unit else (files * GROWTH, usual)
    first = (min(files, WARM_UP_FILES), usual)
    sizes = {"warm-up": first, "small": (1, small), "usual": (files, usual), "large": large}
    warm_up, *rest = (_input(recipe, name, *size, prose, cache) for name, size in sizes.items())
    return Inputs(warm_up, rest)


def _input(recipe: Recipe, name: str, files: int, size: int, prose: Prose, cache: Path) -> Input:
    seed = f"{recipe.write.__name__}-{name}-{files}x{size}"
    home = cache / f"{seed}-v{VERSION}"
    folder, count = home / "files", home / "documents"
    if not count.exists():
        shutil.rmtree(home, ignore_errors=True)
        folder.mkdir(parents=True)
        first = -files if name == "warm-up" else 0
        numbers = range(first, first + files)
        orders = (Order(folder, n, size, prose, Random(f"{seed}-{n}")) for n in numbers)
        count.write_text(str(sum(map(recipe.write, orders))))
    each = f"{size:,} {recipe.unit}" if recipe.unit else "a page"
    label = f"{files:,} × {each}" if files > 1 else each
    return Input(label, folder, int(count.read_text()))
