"""The one place where personal data and secrets are taken out."""

from collections import Counter
from functools import lru_cache

from atlasd.document import Document
from atlasd.redact.fields import redact_document
from atlasd.redact.finder import Finder
from atlasd.redact.strings import redact_strings
from atlasd.rules.redaction import RedactRules

VERSION = 4  # raise it when the built-in kinds change: every file is then parsed again


def redact(document: Document, rules: RedactRules) -> tuple[Document, Counter[str]]:
    """The document with every field redacted, and the hits by rule name. Idempotent."""
    return redact_document(document, _finder(rules))


def redact_text(text: str, rules: RedactRules) -> str:
    """Plain text, such as an error message, redacted."""
    changes, _ = redact_strings([text], 0, _finder(rules))
    return changes.get(0, text)


_finder = lru_cache(maxsize=64)(Finder)
