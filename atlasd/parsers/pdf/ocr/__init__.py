"""Reads pages that have no usable text from their picture.

tesseract.py goes first, where it is installed. vision.py, where the rules opt in, gets what is
still unread or doubtful.
"""

from collections.abc import Sequence
from statistics import median_low

from atlasd.failure import ParseError, Reason
from atlasd.parsers.contract import Input
from atlasd.parsers.pdf.geometry import PageGeometry
from atlasd.parsers.pdf.ocr import tesseract
from atlasd.parsers.pdf.ocr.raster import RasterOf
from atlasd.parsers.pdf.sheet import Sheet
from atlasd.rules.pdf import PdfRules, Vision

# An answer this much shorter than what Tesseract half read is a summary or an excuse.
LEAST_SHARE_OF_TEXT = 0.4


def reread(
    sheets: Sequence[Sheet], raster_of: RasterOf, file: Input, rules: PdfRules
) -> list[Sheet]:
    """The sheets, with those that have a problem read again by every route there is.

    Those that keep their problem are given its cause. Raises NEEDS_OCR if there is no text at all.
    """
    result = list(sheets)
    cause = "OCR is turned off by the rule pdf.ocr"
    if rules.ocr:
        try:
            found = tesseract.read_pages(
                _faulty(result), raster_of, file.slow_step, rules.ocr_languages, _body_size(sheets)
            )
        except tesseract.NotInstalled as missing:
            cause = str(missing)
        else:
            cause = "Tesseract could not read it; for another language, set pdf.ocr_languages"
            result = [_better(sheet, found.get(index)) for index, sheet in enumerate(result)]
    if rules.vision and rules.vision.max_pages and _faulty(result):
        _ask_model(result, raster_of, file, rules.vision)
        cause = "the vision model gave no text for it, or pdf.vision.max_pages was reached"
    if _faulty(result) and not any(sheet.chars for sheet in result):
        pages = "its page" if len(result) == 1 else f"any of its {len(result)} pages"
        raise ParseError(Reason.NEEDS_OCR, f"no usable text on {pages}; {cause}")
    return [sheet._replace(cause=cause) if sheet.problem else sheet for sheet in result]


def _ask_model(sheets: list[Sheet], raster_of: RasterOf, file: Input, rules: Vision) -> None:
    from atlasd.parsers.pdf.ocr import vision

    neediest = sorted(_faulty(sheets), key=lambda index: bool(sheets[index].content))
    for index in neediest[: rules.max_pages]:
        file.slow_step()
        if (raster := raster_of(index)) is None:
            continue
        old, new = sheets[index], vision.read_page(raster, rules, file.slow_step)
        chosen = old if new.chars < LEAST_SHARE_OF_TEXT * old.chars else _better(old, new)
        sheets[index] = chosen._replace(usage=new.usage)  # the tokens are spent either way


def _better(old: Sheet, new: Sheet | None) -> Sheet:
    if new is None:
        return old
    if old.chars:
        return new if new.chars > (old.chars if new.problem else 0) else old
    # A garbled page that OCR cannot read either is still best described as garbled.
    return old if old.problem == "garbled" and not new.chars else new


def _faulty(sheets: Sequence[Sheet]) -> list[int]:
    return [index for index, sheet in enumerate(sheets) if sheet.problem]


def _body_size(sheets: Sequence[Sheet]) -> float | None:
    pages = [sheet.content for sheet in sheets if isinstance(sheet.content, PageGeometry)]
    sizes = [line.style.size for page in pages for line in page.lines if not line.style.mono]
    return median_low(sizes) if sizes else None
