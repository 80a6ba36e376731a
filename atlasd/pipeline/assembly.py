"""Joins what a file declares with what the rules give it, into a Document."""

import json
import posixpath
import time
from collections.abc import Mapping, Sequence
from typing import NamedTuple

from atlasd.document import Block, Document, Quality, block_of
from atlasd.flags import Flag
from atlasd.parsers.contract import Parsed
from atlasd.pipeline import naming
from atlasd.pipeline.dates import iso_date, iso_time
from atlasd.rules import Rules
from atlasd.visible import heading_text


class Origin(NamedTuple):
    source: str
    path: str  # relative to the source, printable
    mtime: float


class Ruled(NamedTuple):
    """The fields that the rules have a say in."""

    key: str
    url: str | None
    acl_tags: list[str]
    metadata: dict[str, str]


def assemble(parsed: Parsed, origin: Origin, rules: Rules, parser: str) -> Document:
    blocks = _with_sections(parsed.blocks)
    ruled = apply_rules(parsed, origin.path, rules)
    stamps = {"parser": "+".join([parser, *parsed.helpers]), "parsed_at": iso_time(time.time())}
    declared_date = declared_date_of(parsed)
    updated_at = iso_date(declared_date) if declared_date else None
    flags = dict(parsed.flags)
    if declared_date and not updated_at:
        flags[Flag.UNCLEAR_DATE.value] = (
            "The declared date is ambiguous or no date, so the file's time is used; "
            "write it as YYYY-MM-DD."
        )
    document = Document(
        id=naming.document_id(origin.source, origin.path, parsed.part),
        key=ruled.key,
        source=origin.source,
        path=origin.path,
        title=parsed.metadata.get("title") or parsed.title or _fallback_title(blocks, origin.path),
        url=ruled.url,
        updated_at=updated_at or iso_time(origin.mtime),
        acl_tags=ruled.acl_tags,
        metadata={**ruled.metadata, **stamps},
        blocks=blocks,
        quality=Quality(flags, page_details=tuple(parsed.pages)),
    )
    return _encodable(document)


def apply_rules(parsed: Parsed, path: str, rules: Rules) -> Ruled:
    found = found_metadata(parsed, path, rules)
    suffix = "" if parsed.part is None else f"#{parsed.part}"
    key = found.get("id") or naming.path_key(path) + suffix
    tags = naming.rule_tags(rules, path) if parsed.acl_tags is None else sorted({*parsed.acl_tags})
    url = found.get("url") or parsed.url or naming.rule_url(rules, path, key)
    return Ruled(key, url, tags, {**naming.default_metadata(rules), **found})


def found_metadata(parsed: Parsed, path: str, rules: Rules) -> Mapping[str, str]:
    return {**naming.path_metadata(rules, path), **parsed.metadata}


def declared_date_of(parsed: Parsed) -> str | None:
    return parsed.metadata.get("updated_at") or parsed.updated_at


def _encodable(document: Document) -> Document:
    """PDFs and JSON can hold half of a surrogate pair, which no store or consumer accepts."""
    head = (document.id, document.title, document.url or "", *document.acl_tags)
    labels = (page.label or "" for page in document.quality.page_details)
    try:
        document.text.encode()
        "".join((*head, *document.metadata, *document.metadata.values(), *labels)).encode()
    except UnicodeEncodeError:
        units = json.dumps(document.to_dict(), ensure_ascii=False).encode("utf-16", "surrogatepass")
        return Document.from_dict(json.loads(units.decode("utf-16", "replace")))
    return document


def _with_sections(blocks: Sequence[Block]) -> tuple[Block, ...]:
    """Each block under the headings above it. A heading is part of its own section."""
    levels: list[int] = []
    path: tuple[str, ...] = ()
    placed = []
    for kind, text, level, page, _, anchor, bbox in blocks:
        if kind == "heading" and level is not None:
            while levels and levels[-1] >= level:
                levels.pop()
            path = (*path[: len(levels)], heading_text(text))
            levels.append(level)
        placed.append(block_of((kind, text, level, page, path, anchor, bbox)))
    return tuple(placed)


def _fallback_title(blocks: Sequence[Block], path: str) -> str:
    headings = (block.section_path[-1] for block in blocks if block.type == "heading")
    return next(headings, "") or posixpath.splitext(posixpath.basename(path))[0]
