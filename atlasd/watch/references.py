"""Pairs pages with the Markdown files that say what they should be."""

from collections.abc import Mapping
from pathlib import Path
from typing import TypeVar

from atlasd.disk import Folder, valid_unicode
from atlasd.pipeline.naming import path_key
from atlasd.watch.selection import select
from atlasd.watch.sweep import Sweep

T = TypeVar("T")

REFERENCES = select(["*.md", "*.markdown", "*.mdx"], ["node_modules/"])


def reference_key(path: str) -> str:
    # Generators often lower the case of a name, and turn its spaces into hyphens.
    return path_key(valid_unicode(path)).casefold().replace(" ", "-")


def declared_reference_key(key: str) -> str:
    """For a document's `key`, which has no extension to take off."""
    return reference_key(f"{key}.md")


def reference_keys(key: str, path: str) -> tuple[str, str]:
    """The keys under which a document's reference may be, the better first."""
    return declared_reference_key(key), reference_key(path)


def find_reference(references: Mapping[str, T], key: str, path: str) -> T | None:
    """The reference of the document with this key and path."""
    return next((references[k] for k in reference_keys(key, path) if k in references), None)


def list_references(folder: Path) -> dict[str, Path]:
    """A folder's references, for `find_reference`."""
    found = Sweep(Folder(str(folder)), REFERENCES).look().changed
    return {reference_key(path): folder / path for path in sorted(found) if REFERENCES.takes(path)}
