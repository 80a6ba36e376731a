"""The Tesseract route: whether it can be taken, and how far its result can be trusted."""

from collections.abc import Callable, Sequence
from pathlib import Path
from typing import TYPE_CHECKING

from atlasd.parsers.ocr_engine import binding_version, language_folders
from atlasd.parsers.pdf.ocr.raster import RasterOf
from atlasd.parsers.pdf.sheet import Problem, Sheet

if TYPE_CHECKING:
    from atlasd.parsers.pdf.ocr.scan.page import Scan

DEFAULT_LANGUAGE = "eng"
NOT_LANGUAGES = frozenset({"osd", "equ", "snum"})
# Of a page's confidence, from 0 to 100.
TRUSTED = 75
LEGIBLE = 50  # under this the text is mostly wrong, and is not served
FEWEST_DOUBTFUL_WORDS = 4  # fewer are what the grain of a photo gives


class NotInstalled(Exception):
    """Its text names what to install."""


def read_pages(
    indices: Sequence[int],
    raster_of: RasterOf,
    slow_step: Callable[[], None],
    languages: Sequence[str],
    known_size: float | None,
) -> dict[int, Sheet]:
    if binding_version() is None:
        raise NotInstalled("OCR comes with atlasd[ocr]")
    folder, languages = _language_data(languages)
    slow_step()  # before the libraries load, which a slot for quick files is spared
    try:
        from atlasd.parsers.pdf.ocr.scan import engine, page, styles
    except ImportError as error:
        raise NotInstalled(f"{error.name} of atlasd[ocr] does not load") from None

    scans = {}
    try:
        with engine.started(folder, languages) as running:
            for index in indices:
                slow_step()
                if raster := raster_of(index):
                    scans[index] = page.read_scan(running, raster)
    except engine.DamagedData:
        raise NotInstalled(f"Tesseract cannot load {'+'.join(languages)} from {folder}") from None
    legible = {index: scan for index, scan in scans.items() if _is_legible(scan)}
    pages = styles.styled([scan.phrases for scan in legible.values()], known_size)
    lines = dict(zip(legible, pages, strict=True))
    helper = f"tesseract/{engine.version()}"
    sheets = {}
    for index, scan in scans.items():
        if scan.blank or index in legible:
            geometry = scan.geometry._replace(lines=lines.get(index, ()))
            trusted = scan.blank or scan.confidence >= TRUSTED
            problem: Problem | None = None if trusted else "low_confidence"
            sheets[index] = Sheet(geometry, "tesseract", problem, helper)
        else:
            problem = "low_confidence" if scan.phrases else "image_only"
            sheets[index] = Sheet((), "tesseract", problem, helper)
    return sheets


def _is_legible(scan: "Scan") -> bool:
    words = sum(len(phrase.words) for phrase in scan.phrases)
    return scan.confidence >= (LEGIBLE if words >= FEWEST_DOUBTFUL_WORDS else TRUSTED)


def _language_data(named: Sequence[str]) -> tuple[Path, list[str]]:
    folders = language_folders()
    installed = set().union(*folders.values()) - NOT_LANGUAGES
    # Whoever installed a single language means that one.
    wanted = list(
        dict.fromkeys(named or (installed if len(installed) == 1 else [DEFAULT_LANGUAGE]))
    )
    folder = max(folders, key=lambda each: len(folders[each] & set(wanted)), default=None)
    missing = [name for name in wanted if folder is None or name not in folders[folder]]
    if folder is not None and not missing:
        return folder, wanted
    debian = " ".join("tesseract-ocr-" + name.lower().replace("_", "-") for name in missing)
    fedora = " ".join("tesseract-langpack-" + name for name in missing)
    raise NotInstalled(
        f"Tesseract has no data for the language {', '.join(missing)}: install {debian} "
        f"(Debian, Ubuntu), {fedora} (Fedora) or tesseract-lang (Homebrew)",
    )
