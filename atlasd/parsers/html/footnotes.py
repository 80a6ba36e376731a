"""Joins footnotes with the links that refer to them."""

import re
from collections.abc import Sequence
from urllib.parse import unquote

from turbohtml import Element, Text

from atlasd.parsers.html.tree import FOOTNOTE, FOOTNOTE_MARK, LABEL, parent_of

_NOT_IN_LABEL = re.compile(r"[^\w-]+")
_MAX_SIGN_CHARS = 2  # "a", "iv", "†"; longer words merely link to a note


def link_footnotes(notes: Sequence[Element], roots: Sequence[Element]) -> None:
    """Only a note that something refers to becomes a footnote: readers hide the others."""
    by_id: dict[str, Element] = {}
    for note in notes:
        for part in (note, *note.select("[id], a[name]")[:1]):
            if name := part.attr("id") or part.attr("name"):
                by_id.setdefault(name.lstrip("#"), note)
    labels: dict[Element, str] = {}
    taken: set[str] = set()
    mark_ids: set[str | None] = set()
    for link in [found for root in roots for found in root.select('a[href^="#"]')]:
        target = by_id.get(_target(link))
        if target is None or target in link.ancestors or not _is_mark(link):
            continue
        if target not in labels:
            label = _label(link)
            labels[target] = label if label and label not in taken else f"note-{len(labels) + 1}"
            taken.add(labels[target])
        mark = parent_of(link)
        if mark is None or mark.tag != "sup" or _label(mark) != _label(link):
            mark = link
        mark_ids.update(
            e.attr(key) for e in (mark, *mark.iter_elements()) for key in ("id", "name")
        )
        mark.replace_with(Element(FOOTNOTE_MARK, {LABEL: labels[target]}))
    for note, label in labels.items():
        _drop_lead(note, label, mark_ids)
        note.tag = FOOTNOTE
        note.attrs[LABEL] = label
    frames = {around for root in roots for around in (root, *root.ancestors)}
    for note in reversed(labels):
        if (table := note.closest("table")) and table not in frames:
            table.insert_after(note.extract())  # a cell cannot hold a block


def _target(link: Element) -> str:
    return unquote((link.attr("href") or "")[1:])


def _label(element: Element) -> str:
    return _NOT_IN_LABEL.sub("-", element.text).strip("-")


def _is_mark(link: Element) -> bool:
    text = link.text.strip()
    return len(text) <= _MAX_SIGN_CHARS or text.isdigit() or text[0] == "[" or link.matches("sup *")


def _drop_lead(note: Element, label: str, mark_ids: set[str | None]) -> None:
    """Removes the note's own number and its links back to the marks."""
    first = next((part for part in note.iter_elements() if part.text.strip()), None)
    lead = [link for link in note.select('a[href^="#"]') if _target(link) in mark_ids]
    if first and _label(first) == label and note.text.strip().startswith(first.text.strip()):
        lead += [first] if first.text.strip() != note.text.strip() else []
    for part in lead:
        part.extract()
    for node in note.descendants if lead else ():
        if type(node) is Text:
            if node.data.strip(" \n\xa0.,:()[]↑^"):
                node.data = node.data.lstrip().removeprefix(". ")
                return
            node.data = ""
