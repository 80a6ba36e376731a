"""What a font looks like, from its name, its flags and the widths of its words."""

import ctypes
import re
from collections.abc import Iterable
from functools import lru_cache
from itertools import islice
from typing import Any, NamedTuple

import pypdfium2.raw as raw

from atlasd.parsers.pdf.reading import native
from atlasd.parsers.pdf.scripts import CJK

_FIXED_PITCH, _ITALIC, _FORCE_BOLD = 1, 1 << 6, 1 << 18
_SUBSET = re.compile(r"^[A-Z]{6}\+")
# TeX's fonts say what they are in a code: CMBX10, SFTT1000, ECTI1095.
_BOLD_NAME = re.compile(
    r"bold|black|heavy|demi(?!light)|-medi(?!um)|[-,.](bd|b|bi|sb)\b|-W[6-9]"
    r"|^(cm|sf|ec|tc)(bx|b\d|ssbx|sx|bi|bl|rb|so|xc)|Lin(Libertine|Biolinum)[OT]?[BZ]",
    re.I,
)
_ITALIC_NAME = re.compile(r"ital|obli|slant|[-,.]\w*it\b|^(cm|sf|ec|tc)(ti|sl|bxti|bi|ssi)\d", re.I)
_MONO_NAME = re.compile(
    r"mono(?!type)|courier|consol|menlo|monaco|typewriter|(?<!uni)(?<!bar)code|NimbusMon"
    r"|^(cm|sf|ec|tc|tx|t1x)(tt|sltt|itt|st|it)\d*$|cursor|LetterGothic|^Hack\b|Iosevka",
    re.I,
)
_MEANINGLESS_NAME = re.compile(r"(CIDFont\+)?(F|T|TT|C|Font|R)?[\dA-F_.-]*(t\d+)?", re.I)
_NARROW, _WIDE = re.compile(r"[iljtf]"), re.compile(r"[a-eghkm-su-z]")
_NAME_SIZE = ctypes.c_size_t(256)
SAMPLE_WORDS = 12
EVEN_PITCH = 1.03  # the widest letters of a monospaced font over its narrowest, as measured
BOLD_WEIGHT = 600


class Face(NamedTuple):
    bold: bool
    italic: bool
    mono: bool
    name: str


class Faces:
    """The fonts of one document. A face is settled once enough of its words were seen."""

    def __init__(self) -> None:
        self._settled: dict[bytes, Face] = {}
        self._name = ctypes.create_string_buffer(_NAME_SIZE.value)

    def of(self, address: int, words: Iterable[tuple[str, float]]) -> Face:
        """`words` are set in this font, each with its width in font sizes."""
        self._name.value = b""
        native.font_name(native.handle(address), self._name, _NAME_SIZE)
        name = self._name.value
        if face := self._settled.get(name):
            return face
        font = ctypes.cast(address, raw.FPDF_FONT)
        face = _declared(name, max(raw.FPDFFont_GetFlags(font), 0))
        if _MEANINGLESS_NAME.fullmatch(face.name):
            face = face._replace(bold=face.bold or _is_bold(font), name=face.name or hex(address))
        mono = _measures_mono(words)
        if mono is not None and not _MONO_NAME.search(face.name):
            face = face._replace(mono=mono)
        if name and (mono is not None or face.mono):
            self._settled[name] = face
        return face


@lru_cache(maxsize=1024)
def _declared(full_name: bytes, flags: int) -> Face:
    name = _SUBSET.sub("", full_name.decode("latin-1"))
    return Face(
        bold=bool(flags & _FORCE_BOLD or _BOLD_NAME.search(name)),
        italic=bool(flags & _ITALIC or _ITALIC_NAME.search(name)),
        mono=bool(flags & _FIXED_PITCH or _MONO_NAME.search(name)),
        name=name,
    )


def _measures_mono(words: Iterable[tuple[str, float]]) -> bool | None:
    """None where the words are too few or too alike to tell."""
    pitches: dict[str, float] = {}
    for word, width in islice(words, 10 * SAMPLE_WORDS):
        if CJK.match(word):
            return False  # all of one width, and no code for that
        if word.isascii() and width > 0 and _WIDE.search(word):
            pitches[word] = width / len(word)
            if len(pitches) == SAMPLE_WORDS:
                break
    narrow_shares = {len(_NARROW.findall(word)) / len(word) for word in pitches}
    if len(narrow_shares) < 3:
        return None
    ordered = sorted(pitches.values())
    outliers = len(ordered) // 6  # a word may end in another font
    return ordered[-1 - outliers] <= ordered[outliers] * EVEN_PITCH


def _is_bold(font: Any) -> bool:
    """Printer drivers number their fonts, but an embedded TrueType font still knows its style."""
    size = ctypes.c_size_t()
    raw.FPDFFont_GetFontData(font, None, 0, size)
    data = (ctypes.c_uint8 * size.value)()
    raw.FPDFFont_GetFontData(font, data, size.value, size)
    directory = bytes(memoryview(data)[:512])
    entry = directory.find(b"head")
    if entry < 0:
        return bool(raw.FPDFFont_GetWeight(font) >= BOLD_WEIGHT)
    style = int.from_bytes(directory[entry + 8 : entry + 12]) + 45  # the low byte of macStyle
    return style < len(data) and bool(data[style] & 1)
