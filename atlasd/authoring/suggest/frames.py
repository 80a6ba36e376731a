"""What highlighters put around a code block."""

from itertools import islice, pairwise

from atlasd.authoring.suggest.names import sounds_like_box
from atlasd.parsers.html.code import counts_up
from atlasd.parsers.html.survey import Node
from atlasd.parsers.html.tree import HEADINGS
from atlasd.visible import words

FRAME_DEPTH = 4  # wrappers between a label and the element that it shares with its code
MAX_LABEL_CHARS = 120

_PROSE_TAGS = frozenset(("p", "li", "dt", "dd", "th", "summary", *HEADINGS))
_FRAME_TAGS = frozenset(("div", "figure", "tr"))
_COPY_WORDS = frozenset(("copy", "copied", "code", "to", "clipboard"))
_LANGUAGE_ATTRIBUTES = ("class", "data-lang", "data-language", "data-ext", "language")


def framed_code(node: Node) -> Node | None:
    """The code block beside `node`, in an element that holds no prose and no other code."""
    for inner, frame in pairwise(islice(node.lineage(), FRAME_DEPTH)):
        if inner.tag in _PROSE_TAGS:
            return None
        if frame.tag not in _FRAME_TAGS or len(frame.children) > FRAME_DEPTH * 2:
            continue
        others = [child for child in frame.children if child is not inner]
        if any(child.holds("p, ul, ol, h2, h3") for child in others):
            return None
        blocks = [
            code for child in others for code in child.find("pre") if not counts_up(code.text)
        ]
        if blocks:
            return blocks[0] if len(blocks) == 1 else None
    return None


def is_gutter(node: Node) -> bool:
    starts_with_digit = node.start < node.end and node.page.pieces[node.start].text[0].isdigit()
    if not (starts_with_digit and counts_up(node.text)):
        return False
    # A program's output may count too, but it stands below the code, in a frame like the code's.
    code = framed_code(node)
    return code is not None and (node.start < code.start or not node.holds("pre"))


def is_code_label(node: Node, code: Node) -> bool:
    """The name of the code's language, or a copy button."""
    found = words(node.text)
    marked = [*code.children[:1], *islice(code.lineage(), FRAME_DEPTH)]
    declared = " ".join(n.attributes.get(name, "") for n in marked for name in _LANGUAGE_ATTRIBUTES)
    is_language = "." not in node.text and {*found} <= _COPY_WORDS.union(words(declared))
    return bool(found) and is_language


def is_code_title(node: Node, code: Node) -> bool:
    in_box = any(map(sounds_like_box, islice(node.lineage(), 2)))
    return node.end <= code.start and len(node.text) <= MAX_LABEL_CHARS and not in_box
