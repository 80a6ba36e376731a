"""How much running text a page has outside what was kept, its furniture aside."""

from collections.abc import Sequence

from turbohtml import Element, Text

from atlasd.parsers.html.plan import junk_rules
from atlasd.parsers.html.signs import prose_size
from atlasd.parsers.html.tree import BLOCK_TAGS
from atlasd.rules import Rules

_RUN_CHARS = 40  # outside links; less than this in one block is a label, not a sentence
_TAIL_BYTES = 4096
_FURNITURE_NAMES = (
    *("banner", "comment", "consent", "cookie", "feedback", "footer", "legal", "menu", "modal"),
    *("navbar", "navigation", "newsletter", "promo", "related", "sidebar", "toc"),
)
_FURNITURE = ",".join(
    [
        "nav, aside, header, footer, dialog, form, select, noscript, template, svg, [hidden]",
        '[role]:not([role="main"], [role="article"], [role="note"], [role="tabpanel"])',
        *(f'[{key}*="{name}" i]' for key in ("id", "class") for name in _FURNITURE_NAMES),
    ]
)


def lost_prose(
    body: Element,
    roots: Sequence[Element],
    removed: Sequence[Element],
    titles: Sequence[Element],
    rules: Rules,
) -> int:
    """Characters in sentences, code and tables that lie outside `roots`, or were `removed`."""
    # A theme's own rules know its furniture; the operator's may be the very fault.
    themes = (layer.rules for layer in rules.layers if layer.rules.detect)
    furniture = ",".join([_FURNITURE, *(css for each in themes for _, _, css in junk_rules(each))])
    wrappers = {around for inner in (*roots, *titles) for around in inner.ancestors}
    total, waiting = 0, [body, *removed]
    while waiting:
        element = waiting.pop()
        if element in roots or (element not in wrappers and element.matches(furniture)):
            continue
        if element.tag == "pre" or (element.tag == "table" and element not in wrappers):
            total += prose_size(element)
            continue
        own = 0
        for child in element:
            if type(child) is Text:
                own += len("".join(child.text.split()))
            elif type(child) is Element and child.tag != "a":
                if child.tag not in BLOCK_TAGS and len(child) <= 1 and len(child.text) < _RUN_CHARS:
                    own += prose_size(child)
                elif len(child.text) >= _RUN_CHARS:
                    waiting.append(child)
        total += own if own >= _RUN_CHARS else 0
    return total


def is_closed(data: bytes) -> bool:
    """Whether the file goes on to its closing tag, which one that was cut off does not."""
    tail = data[-_TAIL_BYTES:]
    return tail.rfind(b"</html") >= 0 or b"</html" in tail.lower()
