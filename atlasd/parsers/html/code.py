"""The exact text of a code block, where elements and not characters may end its lines."""

import re

from turbohtml import Element, Text

from atlasd.parsers.html.tree import child_elements

_LINE_TAGS = ("div", "p", "li", "tr", "pre")
_LINE_ENDS = f":not(span):is(br, {', '.join(_LINE_TAGS)})"  # tokens are dismissed at once
_MAX_DIGITS = 8
_PADDED_NUMBER = re.compile(r"\xa0+[0-9]* ")


def code_text(pre: Element) -> str:
    text = pre.text
    if pre.select_one(_LINE_ENDS) is not None:
        text = _laid_out(pre)
    elif "\n" not in text:
        text = "\n".join([line.text for line in _line_spans(pre)]) or text
    text = text.removesuffix("\n")
    return _without_margin(text) if text.startswith("\xa0") else text


def line_count(pre: Element) -> int:
    return code_text(pre).count("\n") + 1


def counts_up(text: str) -> bool:
    """Whether it is nothing but numbers, each one more than the last."""
    numbers = text.split()
    if not numbers or not all(
        n.isascii() and n.isdigit() and len(n) < _MAX_DIGITS for n in numbers
    ):
        return False
    return [int(n) - int(numbers[0]) for n in numbers] == list(range(len(numbers)))


def _without_margin(text: str) -> str:
    """Drops line numbers that stand in the text itself, padded with no-break spaces."""
    margin = _PADDED_NUMBER.match(text)
    if margin is None:
        return text
    lines, width = text.split("\n"), margin.end()
    numbers = {at: n for at, line in enumerate(lines) if (n := line[:width].strip("\xa0 "))}
    if not all(n.isdecimal() and len(n) < _MAX_DIGITS for n in numbers.values()):
        return text
    if len({int(n) - at for at, n in numbers.items()}) != 1:  # some lines may have none
        return text
    return "\n".join([line[width:] for line in lines])


def _laid_out(pre: Element) -> str:
    """Writes the line ends into the text, so reading it again changes nothing."""
    breaks = list(pre.iter_elements("br"))
    # Text that was no `pre` on the page may end each line with both a break and a newline.
    doubled = all(map(_precedes_newline, breaks)) and pre.text.strip().count("\n") <= len(breaks)
    for line_break in breaks:
        line_break.replace_with(Text("" if doubled else "\n"))
    for line in reversed(list(pre.iter_elements(_LINE_TAGS))):
        after = line.next_sibling
        ended = line.text.endswith("\n")
        if type(after) is Text and after.data.startswith("\n"):
            after.data = after.data[1:]
        if not ended and (line.text or not _is_gutter(line)):
            line.append(Text("\n"))
        line.tag = "span"
    return pre.text


def _precedes_newline(element: Element) -> bool:
    after = element.next_sibling
    return type(after) is Text and after.data.startswith("\n")


def _is_gutter(empty: Element) -> bool:
    """An empty element beside the text of a line, such as a gutter, is not a line."""
    beside = empty.next_sibling
    return (
        type(beside) is Element
        and len(empty.parent or ()) == 2
        and beside.attr("class") != empty.attr("class")
    )


def _line_spans(pre: Element) -> list[Element]:
    """Spans that a style sheet shows as lines: all alike, and holding the tokens."""
    holder = next(pre.iter_elements("code"), pre)
    if len(holder) < 2 or type(holder[0]) is not Element or not child_elements(holder[0]):
        return []
    lines = child_elements(holder)
    looks = {(line.attr("class") or "").partition(" ")[0] for line in lines}
    if len(lines) != len(holder) or len(looks) > 1 or holder.text != pre.text:
        return []
    return lines if all(child_elements(line) or not line.text for line in lines) else []
