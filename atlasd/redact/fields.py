"""Takes a Document apart into its strings, and puts it together from the redacted ones."""

import hashlib
import re
from collections import Counter
from dataclasses import replace
from itertools import chain

from atlasd.document import STAMPS, Block, Document
from atlasd.redact.anchors import with_safe_anchors
from atlasd.redact.edits import JOINT, encode
from atlasd.redact.finder import Finder
from atlasd.redact.strings import redact_strings
from atlasd.visible import heading_text

SENSITIVE_PATH = "sensitive_path"
KEY_TAG_CHARS = 12
_UNTAGGED_LABEL = re.compile(r"(\[REDACTED:[^\]:]+)\]")
_NO_CONTEXT = ""  # between fields, so that the end of one does not explain the next


def redact_document(document: Document, finder: Finder) -> tuple[Document, Counter[str]]:
    redacted, counts = _redact_fields(document, finder)
    if redacted is not document:
        headings = [
            (old, new.text)
            for old, new in zip(document.blocks, redacted.blocks, strict=True)
            if old.type == "heading" and old.text != new.text
        ]
        if headings:
            redacted, counts = _redact_fields(with_safe_anchors(document, headings), finder)
    return _flagged(redacted, finder), counts


def _redact_fields(document: Document, finder: Finder) -> tuple[Document, Counter[str]]:
    blocks, quality = document.blocks, document.quality
    declared = [item for item in document.metadata.items() if item[0] not in STAMPS]
    evidence = [text for flag, text in quality.evidence.items() if flag != SENSITIVE_PATH]
    singles = dict.fromkeys(
        [
            *(document.key, document.title, document.url, *evidence),
            *chain.from_iterable(dict.fromkeys([block.section_path for block in blocks])),
            *[block.anchor for block in blocks],
            *[page.label for page in quality.page_details],
        ]
    )
    strings = [block.text for block in blocks]
    for name, value in declared:
        strings += [_NO_CONTEXT, name, value]
    first_single = len(strings)
    for single in filter(None, singles):
        strings += [_NO_CONTEXT, single]

    changes, counts = redact_strings(strings, len(blocks), finder)
    if not changes:
        return document, counts

    texts = [changes.get(index, string) for index, string in enumerate(strings)]
    new = {strings[index]: text for index, text in changes.items() if index >= first_single}
    # A title or section path that repeats another field lacks the words around it that told.
    pairs = texts[len(blocks) : first_single]
    for (_, value), text in zip(declared, pairs[2::3], strict=True):
        if value != text:
            new.setdefault(value, text)
    for block, text in zip(blocks, texts, strict=False):
        if block.type == "heading" and block.text != text:
            new.setdefault(heading_text(block.text), heading_text(text))

    metadata = _distinct(pairs[1::3], pairs[2::3])
    metadata |= {name: value for name, value in document.metadata.items() if name in STAMPS}
    pages = [p._replace(label=p.label and new.get(p.label, p.label)) for p in quality.page_details]
    redacted = replace(
        document,
        key=_distinct_key(document, new[document.key]) if document.key in new else document.key,
        title=new.get(document.title, document.title),
        url=document.url and new.get(document.url, document.url),
        metadata=metadata,
        blocks=tuple(_block(block, text, new) for block, text in zip(blocks, texts, strict=False)),
        quality=replace(
            quality,
            evidence={flag: new.get(text, text) for flag, text in quality.evidence.items()},
            page_details=tuple(pages),
        ),
    )
    return redacted, counts


def _block(block: Block, text: str, new: dict[str, str]) -> Block:
    if text is block.text and block.anchor not in new and new.keys().isdisjoint(block.section_path):
        return block
    return block._replace(
        text=text,
        section_path=tuple([new.get(title, title) for title in block.section_path]),
        anchor=block.anchor and new.get(block.anchor, block.anchor),
    )


def _distinct(names: list[str], values: list[str]) -> dict[str, str]:
    """Names that became the same label are numbered, so that no value is lost."""
    metadata: dict[str, str] = {}
    for index, (name, value) in enumerate(zip(names, values, strict=True), 1):
        metadata[_tagged(name, str(index)) if name in metadata else name] = value
    return metadata


def _distinct_key(document: Document, redacted: str) -> str:
    """Equal keys make documents duplicates, so keys that differed must still differ.

    The tag is a digest of something that is published anyway: a guess cannot be tested on it.
    """
    public = document.key if document.key in document.id else document.id
    digest = hashlib.sha256(public.encode(errors="surrogatepass")).hexdigest()
    return _tagged(redacted, digest[:KEY_TAG_CHARS])


def _tagged(text: str, tag: str) -> str:
    return _UNTAGGED_LABEL.sub(rf"\1:{tag}]", text, count=1)


def _flagged(document: Document, finder: Finder) -> Document:
    # A record's id goes on after the path.
    names = [document.path, "", document.id.removeprefix(f"{document.source}/{document.path}")]
    hits = finder.find(JOINT.join(map(encode, names)))
    if not hits:
        return document
    rules = ", ".join(sorted({hit.name for hit in hits}))
    sentence = f"The path or id matches a redaction rule ({rules}) and is published as it is."
    if document.quality.evidence.get(SENSITIVE_PATH) == sentence:
        return document
    evidence = {**document.quality.evidence, SENSITIVE_PATH: sentence}
    return replace(document, quality=replace(document.quality, evidence=evidence))
