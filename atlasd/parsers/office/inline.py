"""anydoc's runs of text as inline Markdown."""

import re
from collections.abc import Sequence
from itertools import groupby

from anydoc import Inline

from atlasd import markdown
from atlasd.markdown import LINE_BREAK, READY, Part
from atlasd.parsers.html.links import resolve
from atlasd.parsers.office import marks

_SPACES = re.compile(r"[ \t]{2,}|\t")
_ORDINAL_ENDINGS = ("st", "nd", "rd", "th")
_WEB = ("http://", "https://")

# A run's styles are bits. The highest is written outermost.
_ITALIC, _BOLD, _STRUCK = 1, 2, 4
_STYLES = {_ITALIC: markdown.EMPHASIS, _BOLD: markdown.STRONG, _STRUCK: markdown.STRIKE}
_Run = tuple[int, str, str]  # its styles; "" for text, a mark or _READY_MADE; and its text
_READY_MADE = "markdown"
_BREAK = (0, _READY_MADE, LINE_BREAK)
_SPACE = (0, "", " ")


class Inlines:
    def __init__(self, url: str | None) -> None:
        self._url = url
        self.notes: dict[str, str] = {}  # id -> label, of the notes referred to so far

    def convert(self, content: Sequence[Inline], fixed_is_code: bool = True) -> str:
        return _lines(self._runs(content, fixed_is_code))

    def heading(self, content: Sequence[Inline]) -> str:
        """Bold type and a fixed-width font are how a heading looks, not what it says."""
        runs = self._runs(content, fixed_is_code=False)
        if all(styles & _BOLD or not text.strip() for styles, _, text in runs):
            runs = [(styles & ~_BOLD, kind, text) for styles, kind, text in runs]
        return _lines(runs)

    def _runs(self, content: Sequence[Inline], fixed_is_code: bool) -> list[_Run]:
        runs: list[_Run] = []
        for inline, look, text in marks.marked(content):
            if (style := inline.style) is not None:  # only text has one
                if look == marks.FIXED_WIDTH:
                    look = marks.CODE if fixed_is_code else ""
                styles = _ITALIC * style.italic + _BOLD * style.bold + _STRUCK * style.strike
                runs.append((styles, look, text))
            elif inline.kind == "line_break":
                runs.append(_BREAK)
            elif inline.kind == "link":
                runs += self._link(inline, fixed_is_code)
            elif ready := self._object(inline):
                runs.append((0, _READY_MADE, ready))
        return runs

    def _link(self, link: Inline, fixed_is_code: bool) -> list[_Run]:
        runs = self._runs(link.content or (), fixed_is_code)
        target = link.target
        address = resolve(target.value, self._url) if target and target.kind != "anchor" else ""
        if not address:  # a bookmark leads nowhere outside its file
            return runs
        label = _styled(runs).replace(LINE_BREAK, " ")
        runs = [_SPACE] if label[:1] == " " else []
        if label.strip():
            runs.append((0, _READY_MADE, markdown.link(label.strip(), address)))
        return [*runs, _SPACE] if label[-1:] == " " else runs

    def _object(self, inline: Inline) -> str:
        match inline.kind:
            case "math":
                return markdown.math(marks.unmarked(inline.text or ""))
            case "note_ref":
                label = self.notes.setdefault(inline.note_id or "", str(len(self.notes) + 1))
                return markdown.footnote_mark(label)
            case "checkbox":
                return "☒" if inline.checked else "☐"
            case "image":
                alt = " ".join((inline.alt or "").split())
                url = (inline.source and inline.source.url) or ""
                url = url if url.startswith(_WEB) else ""  # not a path on its author's disk
                return markdown.image(alt, url) if alt or url else ""
        return ""


def plain(content: Sequence[Inline]) -> str:
    """The text alone, with its spaces and line breaks."""
    texts = [
        inline.text or ("\n" if inline.kind == "line_break" else plain(inline.content or ()))
        for inline in content
    ]
    return marks.unmarked("".join(texts))


def _lines(runs: list[_Run]) -> str:
    if _BREAK not in runs:
        return _styled(runs).strip()
    lines = (_lines(list(line)) for is_break, line in groupby(runs, _BREAK.__eq__) if not is_break)
    return LINE_BREAK.join(filter(None, lines))


def _merged(runs: list[_Run]) -> list[_Run]:
    """Editors cut text into runs at random, even inside a word."""
    merged: list[_Run] = []
    styles, kind, text, after_space = 0, _READY_MADE, "", False
    for next_styles, next_kind, next_text in (*runs, _BREAK):
        if kind != _READY_MADE:
            if next_kind == kind and next_styles == styles:
                text += next_text
                continue
            if kind != marks.CODE and ("  " in text or "\t" in text):
                text = _SPACES.sub(" ", text)
            if after_space:
                text = text.lstrip(" ")
        if text:
            merged.append((styles, kind, text))
            after_space = text[-1] == " "
        styles, kind, text = next_styles, next_kind, next_text
    return merged


def _styled(runs: list[_Run]) -> str:
    return markdown.join_inline(_parts(_merged(runs)))


def _parts(runs: list[_Run]) -> list[Part]:
    parts: list[Part] = []
    for styles, kind, text in runs:
        if styles:
            return _nested(runs)
        if not kind:
            parts.append(text)
        elif kind == _READY_MADE:
            parts.append((READY, text))
        else:
            parts += _marked(kind, text)
    return parts


def _nested(runs: list[_Run]) -> list[Part]:
    parts: list[Part] = []
    outermost = 1 << max(runs)[0].bit_length() - 1
    for held, group in groupby(runs, lambda run: run[0] & outermost):
        inner = _parts([(styles - held, kind, text) for styles, kind, text in group])
        parts += [(_STYLES[outermost], markdown.join_inline(inner))] if held else inner
    return parts


def _marked(mark: str, text: str) -> list[Part]:
    before, core, after = text.partition(text.strip() or " ")
    if mark == marks.CODE:
        return [before, (markdown.CODE, core), after] if text.strip() else [" "]
    if core in _ORDINAL_ENDINGS or not any(map(str.isalnum, core)):
        return [text]
    script = markdown.superscript if mark == marks.SUPERSCRIPT else markdown.subscript
    return [before, (READY, script(markdown.escape(core))), after]
