"""What highlighters put around and into code: its language, a title, labels and line numbers.

Rules name the common cases. The rest is told by its shape, so that unknown themes work too.
"""

import re
from collections.abc import Iterable

from turbohtml import Element, Node, Text

from atlasd.parsers.html.code import counts_up, line_count
from atlasd.parsers.html.plan import Plan
from atlasd.parsers.html.tree import LANGUAGE, SCRIPTS, TITLE, parent_of, plain

_FRAME_TAGS = frozenset(("div", "figure", "span", "code", "td", "tr", "tbody", "table"))
_LABEL_TAGS = frozenset(("div", "span", "figcaption", "header", "label", "td", "tr", "pre"))
_NO_LABELS = ("summary", *SCRIPTS)
_MAX_WRAPPERS = 8
_MAX_FRAME_NODES = 11  # an element with more children is the article, not a frame around code
_MAX_LABEL_CHARS = 120
_TITLE_REACH = 3  # wrappers between a title and its code
_FILE_NAME = re.compile(r"[\w~./\\@-]*[./]\w+")
# After a number that is part of the code, as in "1 apple", "2. pears" or "3,plums".
_SEPARATORS = " \t,.:;)|=+*/-"

Look = tuple[str, str | None, str | None]  # tag, class, style


def attach_title(title: Element) -> None:
    """Makes it the title of the code block that it stands above, if it does."""
    holder: Element | None = title
    for _ in range(_TITLE_REACH):
        if holder is None:
            return
        beside = next((node for node in holder.next_siblings if node.text.strip()), None)
        if type(beside) is Element:
            blocks = list(beside.iter_elements("pre", include_self=True))
            code = next((pre for pre in blocks if not _numbers(pre)), None)
            if code is not None and code.attr(TITLE) is None:  # a second title stays text
                code.attrs[TITLE] = plain(title)
                title.extract()
        if beside is not None:
            return
        holder = parent_of(holder)


def read_frames(roots: Iterable[Element], plan: Plan) -> None:
    """Notes each code block's language on it, and takes away what is not code."""
    gutters: set[Look] = set()
    doubtful = []
    for pre in [found for root in roots for found in root.iter_elements("pre")]:
        if language := _read_frame(pre, plan):
            pre.attrs[LANGUAGE] = language
        if next(pre.stripped_strings, "")[:1].isdigit() and not _drop_numbers(pre, gutters):
            doubtful.append(pre)
    for pre in doubtful if gutters else ():
        _drop_numbers(pre, gutters)


def _read_frame(pre: Element, plan: Plan) -> str:
    inner = pre.select_one("code") if len(pre) < _MAX_FRAME_NODES else None
    language = plan.language_of(pre)
    if inner is not None and not language:
        language = plan.language_of(inner)
    labels: list[tuple[Element, bool]] = []  # each with whether it stands above the code
    element: Node = pre
    for _ in range(_MAX_WRAPPERS):
        frame = element.parent
        if type(frame) is not Element or frame.tag not in _FRAME_TAGS:
            break
        if element.previous_sibling is not None or element.next_sibling is not None:
            if (found := _labels_beside(element, frame)) is None:
                break
            labels += found
        if labels or language is None:
            named = plan.language_of(frame)
            language = named if language is None else language
            own = named is not None
            labels = labels and [x for x in labels if not _take_label(*x, pre, language, own)]
        element = frame
    return language or ""


def _labels_beside(code: Node, frame: Element) -> list[tuple[Element, bool]] | None:
    """What else the frame shows. None if that is text, so that it is no frame."""
    labels: list[tuple[Element, bool]] = []
    above = True
    # `len` and `iter` visit all children, for each of a flat page's many code blocks.
    node: Node | None = frame[0]
    for _ in range(_MAX_FRAME_NODES + 1):
        if node is None:
            return labels
        if type(node) is Text:
            if not node.data.isspace() and node.data:
                return None
        elif node == code:
            above = False
        elif type(node) is Element and len(node) and (tag := node.tag) not in _NO_LABELS:
            if tag not in _LABEL_TAGS:
                return None
            text = node.text.strip()
            if text[:1].isdigit() and _numbers(node):
                labels.append((node, above))
            elif tag == "pre" or len(text) > _MAX_LABEL_CHARS or node.select_one("pre, p, img"):
                return None
            elif text:
                labels.append((node, above))
        node = node.next_sibling
    return None


def _take_label(label: Element, above: bool, pre: Element, language: str | None, own: bool) -> bool:
    """`own` says that the label is inside the element that names the code's language."""
    text = plain(label)
    if numbers := _numbers(label):
        # A lone number beside one line may as well be the number of a step, or an answer.
        is_gutter = numbers == line_count(pre) and (numbers > 1 or own or label.tag == "td")
        if not is_gutter or (label.tag == "pre" and not above):
            return False
    elif not language or text.lower() != language.lower():
        if not above or pre.attr(TITLE) or not (own or _FILE_NAME.fullmatch(text)):
            return False
        pre.attrs[TITLE] = text
    label.extract()
    return True


def _numbers(element: Element) -> int:
    """How many numbers it shows, if it is nothing but numbers that count up."""
    text = " ".join(element.stripped_strings)
    return len(text.split()) if counts_up(text) else 0


def _look(element: Element) -> Look:
    return element.tag, element.attr("class"), element.attr("style")


def _drop_numbers(pre: Element, gutters: set[Look]) -> bool:
    """Removes line numbers inside the block. `gutters` is how they looked in other blocks."""
    first = next(node for node in pre.descendants if type(node) is Text and node.data.strip())
    gutter = parent_of(first)
    if gutter is None or gutter == pre or gutter.tag == "code":
        return False
    look = _look(gutter)
    alike = [element for element in pre.iter_elements(gutter.tag) if _look(element) == look]
    numbers = " ".join([element.text for element in alike])
    if not counts_up(numbers) or pre.text.split() == numbers.split():
        return False
    sure = look in gutters or "user-select" in (look[2] or "") or gutter.matches("td, td > pre")
    if not sure:
        lines = line_count(pre) if gutter.tag != "div" else len(alike)
        if len(alike) < 2 or len(alike) != lines or not any(map(_touches_code, alike)):
            return False
    gutters.add(look)
    for element in alike:
        (element.closest("pre td") or element).extract()
    return True


def _touches_code(number: Element) -> bool:
    following = next((text for node in number.following if (text := node.text)), " ")
    return following[0] not in _SEPARATORS and following[0] != "\n"
