"""Takes a sample that does not change from one run to the next."""

from collections.abc import Sequence
from typing import TypeVar

T = TypeVar("T")


def spread(items: Sequence[T], count: int) -> list[T]:
    """Up to `count` items from all over, the same ones each time."""
    count = min(count, len(items))
    return [items[index * len(items) // count] for index in range(count)]
