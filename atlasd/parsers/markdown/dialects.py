"""Rewrites what site generators add to CommonMark, in one pass over the lines.

Code is left alone, so the pass follows fences and list indents just far enough to know it.
"""

import re
from collections.abc import Iterator
from dataclasses import dataclass

import re2

from atlasd import markdown
from atlasd.failure import ParseError, Reason
from atlasd.parsers.markdown import inline, listings, openers, scripts, tags, verbatim
from atlasd.parsers.markdown.boxes import Box
from atlasd.parsers.markdown.verbatim import CODE_INDENT, Verbatim, dedent, indent_of

MAX_NESTING = 100
MAX_LOOKAHEAD = 500  # lines that one tag, comment, formula or statement may be spread over

_MDX_FENCE = "`mdx-code-block"  # hides MDX from other tools, and holds no code

# Every dialect holds one of these. Most files hold none, and skip the pass.
_SIGNS = (
    *("!!!", "???", '=== "', "===+", "===!", ":::", "/// ", "> [!", ">[!", "$$", " markdown"),
    *("{{", "{%", "{:", "{/*", "){", "`{", "}`", ")=", "[TOC]", "[toc]", "_TOC_"),
    *("\n{ .", "\n: ", "\n:\t", _MDX_FENCE),
)
_COMPONENT = re.compile(rf"<(?={tags.COMPONENT})(\w+)")
_ANY_SIGN = re2.compile("|".join([*map(re2.escape, _SIGNS), f"<{tags.COMPONENT}"]).encode())
_ANY_CLOSING = re.compile(r"(?:</|\{\{[<%] */ ?|\{%-? *(?:end|/))([A-Za-z][\w./-]*)")
_ITEM = re.compile(r"(?:[-*+]|\d{1,9}[.)])[ \t]{1,4}(?=\S)")
# All but what starts a paragraph, heading or table row, and what may start a statement or a TOC.
_UNUSUAL_START = re.compile(r"[^\w#|*\[]|\*\s|\d|\[[\[T]|import|export")
_MYST_OPTION = re.compile(r" *:[\w-]+:(?: |$)")
_SILENT_LINE = re.compile(r"\{(?::| \.[a-z])[^{}]*\}|\[TOC\]|\[\[_?(?:toc|TOC)_?\]\]|\([\w.:-]+\)=")
_DEFINITION = re.compile(r":(?: {1,3}|\t)(?=\S)")
_PROSE = re.compile(r" *(?![-*+] |\d+[.)] |```|~~~)[^\s#|><:]")
_SPLIT_TAG = re.compile(rf"<{tags.COMPONENT}|\{{\{{[<%]")
_COMMENT = re.compile(r"\{/\*.*?\*/\}", re.S)
_HOLDS_MARKDOWN = re.compile(r"<(?:div|details|summary|section|figure|aside)\b.*>")


@dataclass
class _Open:
    """A box whose end has not come yet."""

    closing: str
    ends: str  # as for an Opener, or a tag's name
    margin: int
    outer_shift: int
    strip: int | None = None  # how far its body is indented; its first line tells
    defines: bool = False


def to_commonmark(text: str, mdx: bool) -> str:
    if mdx or _ANY_SIGN.search(text.encode()):
        return _Rewriter(text, mdx).run()
    return text


class _Rewriter:
    def __init__(self, text: str, mdx: bool) -> None:
        self.mdx = mdx
        self.paired = {name.lower() for name in _ANY_CLOSING.findall(text)}
        self.components = set(_COMPONENT.findall(text))
        self.lines = text.split("\n")
        self.next = 0
        self.out: list[str] = []
        self.boxes: list[_Open] = []
        self.items: list[int] = []  # where the text of each open list item starts
        self.code: Verbatim | None = None
        self.shift = 0  # MDX has no indented code: this many spaces are mere layout
        self.takes_options = False
        self.mdx_fence: str | None = None  # that is open
        self.tab_labels: dict[str, str] = {}
        self.defined_until = -1  # the length of `out` where the last definition ended

    def run(self) -> str:
        while self.next < len(self.lines):
            if not (self.boxes or self.mdx or self.takes_options) and self._copy_ordinary():
                continue
            line = self._unboxed(self.lines[self.next])
            self.next += 1
            if self.takes_options and _MYST_OPTION.match(line):
                continue
            self.takes_options = False
            if self.code and not self.code.is_cut_off_by(dedent(line, self.shift)):
                self._code_line(self.code, dedent(line, self.shift))
                continue
            self.code = None
            if line.strip():
                self._text_line(line)
            else:
                self.out.append(line)
        self._close(0)
        return "\n".join(self.out)

    def _copy_ordinary(self) -> bool:
        """Copies the next lines as far as they are plain prose, or code short of its end."""
        if self.code and (self.code.margin or self.code.quoted or self.code.mark == "comment"):
            return False
        lines, start = self.lines, self.next
        end, count = start, len(lines)
        if self.code:
            mark = self.code.mark
            while end < count and mark not in lines[end]:
                end += 1
        elif not self.items:
            while end < count and not _UNUSUAL_START.match(line := lines[end]):
                if "<" in line or "{" in line:
                    break
                end += 1
        self.out += lines[start:end]
        self.next = end
        return end > start

    def _ahead(self) -> Iterator[str]:
        for index in range(self.next, min(self.next + MAX_LOOKAHEAD, len(self.lines))):
            yield self.lines[index]

    def _unboxed(self, line: str) -> str:
        """The line without the indents and quote marks of the boxes that it is in."""
        for index, box in enumerate(self.boxes):
            body = line.lstrip()
            if box.ends == openers.QUOTED:
                if not body.startswith(">"):
                    self._close(index)
                    break
                line = " " * box.margin + body[1:].removeprefix(" ")
                continue
            extra = indent_of(line) - box.margin
            if body and box.ends == openers.INDENTED and extra < (box.strip or 1):
                if box.defines and self._runs_on(line):
                    break
                self._close(index)
                break
            if body and box.strip is None:
                box.strip = min(extra, CODE_INDENT) if box.ends == openers.INDENTED else extra
            line = dedent(line, min(box.strip or 0, extra))
        return line

    def _runs_on(self, line: str) -> bool:
        """Whether the line goes on with the paragraph above it, although it is not indented."""
        below = "".join(self.lines[self.next + 1 : self.next + 2]).lstrip()
        is_prose = self.out[-1].strip() and not self.code and _PROSE.match(line)
        return bool(is_prose and not _DEFINITION.match(below))

    def _code_line(self, code: Verbatim, line: str) -> None:
        if (closing := code.closing(line)) is not None:
            self.code = None
            self.out.append(closing)
        elif code.mark != "comment":
            self.out.append(line)

    def _text_line(self, line: str) -> None:
        indent = indent_of(line)
        while self.items and indent - self.shift < self.items[-1]:
            self.items.pop()
        if self.mdx and not self.items:
            self.shift = indent
        line, indent = dedent(line, self.shift), indent - self.shift
        if indent >= self._margin() + CODE_INDENT:
            self.out.append(line)
            return
        if item := _ITEM.match(line.lstrip()):
            self.items.append(indent + item.end())
        body = line.strip()
        if self._definition(body, indent):
            return
        if self._mdx_fence(body) or self._boundary(body, indent) or self._code(line, item):
            return
        if not (self._script(line) or self._listing(line.lstrip(), indent)):
            self._prose(line, indent)

    def _margin(self) -> int:
        return self.items[-1] if self.items else 0

    def _definition(self, body: str, indent: int) -> bool:
        """As typed, all but the first paragraph of a `: definition` would be indented code."""
        mark = _DEFINITION.match(body)
        if not mark or not (len(self.out) == self.defined_until or self._mark_term(indent)):
            return False
        self._open(Box("", ""), openers.INDENTED, indent)
        self.boxes[-1].defines, self.boxes[-1].strip = True, len(mark[0].expandtabs(CODE_INDENT))
        self._text_line(" " * indent + body[mark.end() :])
        return True

    def _mark_term(self, indent: int) -> bool:
        """Makes the line above bold, if it is a paragraph by itself."""
        at = len(self.out) - (1 if self.out and self.out[-1].strip() else 2)
        if at < 0 or not _PROSE.match(term := self.out[at]) or indent_of(term) != indent:
            return False
        if at and self.out[at - 1].strip() and not self.out[at - 1].startswith("#"):
            return False
        if "**" not in term and not term.lstrip().startswith("__"):
            self.out[at] = " " * indent + markdown.strong(term.strip())
        return True

    def _mdx_fence(self, body: str) -> bool:
        """Leaves out its two lines only: a component may open in one and close in the next."""
        if body == self.mdx_fence:
            self.mdx_fence = None
        elif body.startswith("```") and body.lstrip("`") == _MDX_FENCE[1:]:
            self.mdx_fence = body.removesuffix(_MDX_FENCE[1:])
        else:
            return False
        self.out.append("")
        return True

    def _boundary(self, body: str, indent: int) -> bool:
        """Handles a line that opens or closes a box, or that shows nothing."""
        if body[0] in ":/`" and len(body) >= 3 and not body.strip(body[0]):
            return self._close_at(openers.COLONS if body[0] == ":" else body)
        if body[0] in "!?=>/:`" and (opener := openers.read(body)):
            self._open(opener.box, opener.ends, indent)
            self.takes_options = opener.takes_options
            return True
        if body == "{:toc}" and self.out and _ITEM.match(self.out[-1]):
            self.out.pop()  # the placeholder that Jekyll replaces
        return bool(_SILENT_LINE.fullmatch(body))

    def _code(self, line: str, item: re.Match[str] | None) -> bool:
        body = line.lstrip()[item.end() if item else 0 :]
        opened = verbatim.opening(body.rstrip(), self._margin(), self._ahead())
        if opened:
            self.code = opened[0]
            self.takes_options = "`{" in body
            self.out.append(line.removesuffix(body) + opened[1])
        return bool(opened)

    def _script(self, line: str) -> bool:
        """Skips an MDX import or export. In a .md file, only the import of a component."""
        lines = scripts.statement(line, self._ahead()) if scripts.START.match(line) else []
        is_mdx = self.mdx or self.mdx_fence
        if not (lines and (is_mdx or scripts.imports_any(lines, self.components))):
            return False
        self.next += len(lines) - 1
        return True

    def _listing(self, body: str, indent: int) -> bool:
        listing = listings.fenced(body, self._ahead()) if listings.START.match(body) else None
        if listing:
            self.out += [" " * indent + line for line in listing[0].split("\n")]
            self.next += listing[1]
        return bool(listing)

    def _prose(self, line: str, indent: int) -> None:
        if "<" not in line and "{" not in line:
            self.out.append(line)
            return
        body = self._whole(line.lstrip())
        if comment := _COMMENT.match(body):
            body = body[comment.end() :].lstrip()
        while (rest := self._leading_tag(body, indent)) is not None:
            body = rest.lstrip()
        body, closed = self._trailing_tags(body)
        if body:
            self.out.append(" " * indent + inline.rewrite(body, self.paired, self.mdx))
        if _HOLDS_MARKDOWN.fullmatch(body) and (self.mdx or " markdown" in body):
            self.out.append("")
        for name in closed:
            self._close_at(name)

    def _whole(self, body: str) -> str:
        """`body`, with the rest of a tag or comment that it starts and later lines end."""
        if body.startswith("{/*"):
            pattern = _COMMENT
        elif _SPLIT_TAG.match(body):
            pattern = tags.TAG
        elif self.mdx and body[0] == "<" and body[1:2].islower():
            pattern = tags.HTML_TAG
        else:
            return body
        match = pattern.match(body) or pattern.match("\n".join([body, *self._ahead()]))
        more = match[0].count("\n") if match else 0
        self.next += more
        return " ".join([body, *map(str.strip, self.lines[self.next - more : self.next])])

    def _leading_tag(self, body: str, indent: int) -> str | None:
        """Handles a tag that starts a block, and returns what follows it."""
        match = tags.TAG.match(body)
        tag = match and tags.read(match)
        if not match or not tag:
            return None
        rest = body[match.end() :]
        if tag.closes:
            return rest if self._close_at(tag.name) else None
        if tag.lone or tag.name not in self.paired:
            if rest.strip() or (tag.syntax == "jsx" and not tag.lone):
                return None
            if shown := tags.shown(tag):
                self.out += ["", " " * indent + shown, ""]
            return ""
        if tag.name in ("highlight", "comment") and tag.syntax != "jsx" and not rest.strip():
            self.code = Verbatim(tag.name, self._margin())
            if tag.name == "highlight":
                self.out.append(" " * indent + verbatim.OWN_FENCE + "".join(tag.unnamed[:1]))
            return ""
        if tag.name == "tabs":
            self.tab_labels = tags.tab_labels(match)
        box = tags.box(tag, self.tab_labels)
        if not any(box) and tag.name in map(str.lower, _ANY_CLOSING.findall(rest)):
            return None  # it only marks a phrase
        self._open(box, tag.name, indent)
        return rest

    def _trailing_tags(self, body: str) -> tuple[str, list[str]]:
        """`body` without the tags at its end that close boxes, and their names."""
        names: list[str] = []
        while len(names) < len(self.boxes):
            start = max(body.rfind("</"), body.rfind("{{"), body.rfind("{%"), 0)
            match = tags.TAG.fullmatch(body[start:].rstrip())
            tag = match and tags.read(match)
            if not (tag and tag.closes and any(box.ends == tag.name for box in self.boxes)):
                break
            names.insert(0, tag.name)
            body = body[:start]
        return body, names

    def _open(self, box: Box, ends: str, margin: int) -> None:
        if len(self.boxes) >= MAX_NESTING:
            raise ParseError(
                Reason.TOO_COMPLEX,
                f"admonitions, tabs or components are nested more than {MAX_NESTING} deep",
            )
        self.out += ["", " " * margin + box.opening, ""]
        self.boxes.append(_Open(box.closing, ends, margin, self.shift))
        self.shift = 0

    def _close_at(self, end: str) -> bool:
        found = [index for index, box in enumerate(self.boxes) if box.ends == end]
        if found:
            self._close(found[-1])
        return bool(found)

    def _close(self, keep: int) -> None:
        while len(self.boxes) > keep:
            box = self.boxes.pop()
            if self.code and self.code.mark[0] in "`~":  # or it would swallow the closing HTML
                self.out.append(" " * self.code.margin + self.code.mark)
            self.out += ["", " " * box.margin + box.closing, ""]
            self.items = [start for start in self.items if start <= box.margin]
            self.shift, self.code = box.outer_shift, None
            self.defined_until = len(self.out) if box.defines else -1
