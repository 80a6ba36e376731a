"""From bytes to a tree, and small questions about its elements."""

import re
from collections.abc import Iterable
from contextlib import suppress

import turbohtml
from turbohtml import Document, Element, Node
from turbohtml.detect import detect

from atlasd.decoding import DEFAULT_ENCODING, decode
from atlasd.parsers.contract import Input
from atlasd.parsers.text import without_controls

HEADINGS = ("h1", "h2", "h3", "h4", "h5", "h6")
ANY_HEADING = ",".join(HEADINGS)
CODE_TAGS = ("code", "tt", "kbd", "samp")
SCRIPTS = ("script", "style")
# What a browser starts on a new line.
BLOCK_TAGS = frozenset(
    """address article aside blockquote body caption center dd details dialog dir div dl dt
    fieldset figcaption figure footer form h1 h2 h3 h4 h5 h6 header hgroup hr legend li listing
    main menu nav ol option p plaintext pre search section summary table tbody td tfoot th thead
    tr ul xmp""".split()  # noqa: SIM905
)
# Elements and attributes of our own, which carry what was recognised to the walk that writes it.
MATH, DISPLAY_MATH, SIGNATURE = "atlasd-math", "atlasd-display-math", "atlasd-signature"
FOOTNOTE, FOOTNOTE_MARK = "atlasd-footnote", "atlasd-mark"
LABEL, TITLE, LANGUAGE, TASK = "atlasd-label", "atlasd-title", "atlasd-language", "atlasd-task"

_MAX_TREE_DEPTH = 60  # what a tree is cut down to if it is too deep to walk
_KEPT_LEVELS = 8
_BINARY_PROBE_CHARS = 512
_START_TAG = re.compile(r"<(?!br\b)([A-Za-z][\w:-]*+)(?:\s[^<>]*+)?")


def read_tree(file: Input, encoding: str) -> Document:
    text = _decode(file.data, encoding)
    without_controls(text[:_BINARY_PROBE_CHARS])  # refuses binary data
    if file.path.lower().endswith(".xhtml") or text.startswith("<?xml"):
        text = _with_end_tags(text)
    return parse_text(text)


def parse_text(html: str) -> Document:
    return turbohtml.parse(html, positions=False, allow_declarative_shadow_roots=False)


def _with_end_tags(xhtml: str) -> str:
    """XHTML may close any element with `/>`. Read as HTML, such a script would swallow the page."""
    *pieces, rest = xhtml.split("/>")
    closed = []
    for piece in pieces:
        tag = _START_TAG.fullmatch(piece, max(piece.rfind("<"), 0))
        closed.append(f"{piece}></{tag[1]}>" if tag else piece + "/>")
    return "".join(closed) + rest


def _decode(data: bytes, encoding: str) -> str:
    # Editors save a page in another encoding and leave its declaration as it was, so the bytes
    # outrank it: valid UTF-8 is UTF-8, and bytes without one UTF-8 sequence are not.
    if b"\x1b" not in data:  # ISO-2022-JP is valid UTF-8 too
        with suppress(UnicodeDecodeError):
            return data.decode().removeprefix("\ufeff")
    found = detect(data)
    mislabelled = found.encoding == "UTF-8" and data.decode(errors="ignore").isascii()
    if not found.codec or mislabelled or (found.confidence < 1 and encoding != DEFAULT_ENCODING):
        return decode(data, encoding)
    return data.decode(found.codec).removeprefix("\ufeff")


def plain(element: Element) -> str:
    return " ".join(element.text.split())


def child_elements(element: Element) -> list[Element]:
    return [child for child in element if type(child) is Element]


def parent_of(element: Node) -> Element | None:
    parent = element.parent
    return parent if type(parent) is Element else None


def outermost(elements: Iterable[Element]) -> list[Element]:
    """Of elements in document order, those that are not inside another."""
    found: list[Element] = []
    for element in elements:
        if not found or found[-1] not in element.ancestors:
            found.append(element)
    return found


def make_shallow(root: Element) -> None:
    """Unwraps the middle of very deep branches. Their text, and their last few levels, stay."""
    elements = list(root.iter_elements())
    depths = {root: 0}
    heights: dict[Node | None, int] = {}
    for element in elements:
        depths[element] = depths[parent_of(element) or root] + 1
    for element in reversed(elements):
        heights[element.parent] = max(heights.get(element.parent, 0), heights.get(element, 0) + 1)
    for element in elements:
        if depths[element] > _MAX_TREE_DEPTH and heights.get(element, 0) > _KEPT_LEVELS:
            if element.tag in BLOCK_TAGS:
                element.insert_before(Element("hr"))
                element.insert_after(Element("hr"))
            element.unwrap()
