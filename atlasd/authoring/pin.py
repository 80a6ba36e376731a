"""Saves pages' present output as their references, for a site that has no Markdown twins."""

import posixpath
from pathlib import Path

from atlasd.authoring.site import LocalSite, redacted
from atlasd.config import Setup
from atlasd.failure import ParseError
from atlasd.sampling import spread

SPARE = 3  # pages tried for each one wanted: some are stubs, or fail


class PinError(Exception):
    """A sentence for the operator."""


def reference_folder(setup: Setup, source: str) -> Path:
    folder = setup.rules[source].fidelity.references
    if folder is None:
        raise PinError(f"the rules of {source} name no folder; add `fidelity: {{references: DIR}}`")
    # A pinned page would be published a second time there, and without its access tags.
    for other in setup.config.sources:
        if folder.resolve().is_relative_to(other.path.resolve()):
            raise PinError(f"{folder} is inside the source {other.name}; use a folder of its own")
    return folder


def unpinned(site: LocalSite, count: int) -> list[str]:
    """Up to `count` pages from all over the site that give a document and have no reference."""
    paths = [p for p in site.paths if site.format_of(p) != "markdown" and not site.reference_for(p)]
    usable = [path for path in spread(paths, count * SPARE) if _gives_one_document(site, path)]
    return spread(usable, count)


def pin_page(site: LocalSite, path: str, folder: Path, replace: bool = False) -> Path:
    """Raises `PinError` and `ParseError`."""
    if site.format_of(path) == "markdown":
        raise PinError("Markdown is not measured against a reference")
    document, *others = site.parse(path)
    if others:
        raise PinError("the file holds several documents")
    old = site.reference_for(path, document.key)
    if old and not replace:
        raise PinError(f"it has a reference, {old.file}; --replace pins it again")
    is_own = old and old.file.is_relative_to(folder)
    target = old.file if old and is_own else folder / f"{posixpath.splitext(path)[0]}.md"
    text = redacted(document, site.rules).text
    try:
        target.parent.mkdir(parents=True, exist_ok=True)
        target.write_text(text, encoding="utf-8")
    except OSError as error:
        raise PinError(f"cannot write {target}: {error.strerror}") from None
    return target


def _gives_one_document(site: LocalSite, path: str) -> bool:
    try:
        return len(site.parse(path)) == 1
    except ParseError:
        return False
