"""The stamps of a folder's files, as a tree: a sweep then compares one folder at a time."""

from collections.abc import Iterator
from typing import Any, Self

Node = dict[str, Any]  # "name" -> a stamp, or None if it must be read again; "name/" -> a node


class Stamps:
    def __init__(self, root: Node | None = None) -> None:
        self._root: Node = root or {}

    def node(self, folder: str) -> Node:
        """What is directly in a folder. The root is the empty string."""
        node = self._root
        for name in folder.split("/") if folder else ():
            node = node.get(f"{name}/") or {}
        return node

    def get(self, path: str) -> int | None:
        folder, _, name = path.rpartition("/")
        stamp: int | None = self.node(folder).get(name)
        return stamp

    def __contains__(self, path: str) -> bool:
        folder, _, name = path.rpartition("/")
        return name in self.node(folder)

    def __setitem__(self, path: str, stamp: int | None) -> None:
        *folders, name = path.split("/")
        node = self._root
        for folder in folders:
            node = node.setdefault(f"{folder}/", {})
        node[name] = stamp

    def discard(self, path: str) -> None:
        """Also forgets the folders that it leaves empty."""
        folder, _, name = path.rpartition("/")
        (node := self.node(folder)).pop(name, None)
        while folder and not node:
            folder, _, name = folder.rpartition("/")
            (node := self.node(folder)).pop(f"{name}/", None)

    def under(self, folder: str) -> Iterator[str]:
        """The paths of the files at any depth."""
        pending = [(f"{folder}/" if folder else "", self.node(folder))]
        while pending:
            prefix, node = pending.pop()
            for name, value in node.items():
                if name.endswith("/"):
                    pending.append((prefix + name, value))
                else:
                    yield prefix + name

    def copy(self) -> Self:
        pending = [root := dict(self._root)]
        while pending:
            node = pending.pop()
            folders = {name: dict(value) for name, value in node.items() if name.endswith("/")}
            node.update(folders)
            pending += folders.values()
        return type(self)(root)
