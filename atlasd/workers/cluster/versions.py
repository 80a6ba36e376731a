"""What a worker must share with the daemon.

A file's fingerprint names the daemon's versions, so a document that other versions made would be
stored as current, and never be read again.
"""

import hashlib
import platform
import time
from collections.abc import Iterable, Mapping
from functools import cache, lru_cache
from pathlib import Path

from atlasd.parsers.ocr_engine import ocr_engine
from atlasd.parsers.registry import PARSERS, installed_version
from atlasd.rules import Rules
from atlasd.rules.loading import bundled_digest
from atlasd.rules.parsers import installed_plugins

Versions = Mapping[str, str | None]  # None: not installed

OCR_CHECK_EVERY = 5  # seconds: unlike the rest, it can change under a running process
_BEYOND_PARSERS = ("distributed", "google-re2", "phonenumberslite", "pydantic")


def installed() -> Versions:
    """On this machine."""
    plugins = {_plugin(name): found[0].version for name, found in installed_plugins().items()}
    return {**_loaded(), "OCR": _ocr_at(time.monotonic() // OCR_CHECK_EVERY), **plugins}


def wanted(rules: Iterable[Rules], ocr: str | None) -> Versions:
    choices = (choice for each in rules for choice in each.parsers)
    plugins = {_plugin(choice.use): choice.plugin.version for choice in choices if choice.plugin}
    return {**_loaded(), "OCR": ocr, **plugins}


def difference(daemon: Versions, worker: Versions) -> str | None:
    """None if the worker will do."""
    differing = [
        f"{name} is {worker.get(name) or 'missing'} there and {ours or 'missing'} here"
        for name, ours in daemon.items()
        if worker.get(name) != ours
    ]
    return "; ".join(differing) or None


def _plugin(name: str) -> str:
    return f"the plug-in {name}"


@lru_cache(maxsize=1)
def _ocr_at(period: float) -> str | None:
    return ocr_engine()


@cache
def _loaded() -> Versions:
    libraries = {*_BEYOND_PARSERS, *(name for parser in PARSERS for name in parser.libraries)}
    return {
        "atlasd": f"{installed_version('atlasd')} (code {_code_digest()})",
        "Python": ".".join(platform.python_version_tuple()[:2]),
        **{name: installed_version(name) for name in sorted(libraries)},
    }


def _code_digest() -> str:
    """Two checkouts of different days have the same version number."""
    digest = hashlib.sha256(bundled_digest().encode())
    for file in sorted(Path(__file__).parents[2].rglob("*.py")):
        digest.update(file.read_bytes())
    return digest.hexdigest()[:8]
