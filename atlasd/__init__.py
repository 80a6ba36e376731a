"""atlasd turns folders of documents into clean, redacted Markdown with typed blocks."""

import re
from importlib import import_module
from typing import TYPE_CHECKING, Any

from atlasd.document import Block, Document
from atlasd.failure import ParseError

if TYPE_CHECKING:
    from atlasd.corpus import load_corpus, load_document, load_documents
    from atlasd.quality.fidelity import parse_fidelity

# Parsers and redaction rest on possessive quantifiers. Distributions mend them without a new
# version number, so the fault itself is looked for.
if re.fullmatch(r"(?:ab?c)*+a", "aca") is None:
    raise ImportError(
        "this Python's regular expressions have a fault (gh-106052) under which atlasd would lose "
        "text; use Python 3.11.5 or later, or install your system's updates to python3.11"
    )

__all__ = [
    "Block",
    "Document",
    "ParseError",
    "load_corpus",
    "load_document",
    "load_documents",
    "parse_fidelity",
]

# Imported on first use, so that `atlasd --help` does not load the parsers.
_HOMES = {
    "load_corpus": "atlasd.corpus",
    "load_document": "atlasd.corpus",
    "load_documents": "atlasd.corpus",
    "parse_fidelity": "atlasd.quality.fidelity",
}


def __getattr__(name: str) -> Any:
    if name not in _HOMES:
        raise AttributeError(f"module 'atlasd' has no attribute {name!r}")
    return getattr(import_module(_HOMES[name]), name)
