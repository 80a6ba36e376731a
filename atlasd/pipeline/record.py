"""A finished document in the form that leaves the worker and is stored."""

import json
from collections.abc import Mapping, Sequence
from functools import lru_cache
from typing import Any, NamedTuple, Self

import pydantic_core

from atlasd import redact
from atlasd.document import Document, Quality
from atlasd.flags import Flag
from atlasd.pipeline import naming
from atlasd.pipeline.assembly import declared_date_of, found_metadata
from atlasd.pipeline.run import Result
from atlasd.quality.shape import Shape, shape_of
from atlasd.rules import Rules
from atlasd.rules.values import digest


class Provenance(NamedTuple):
    """Where fields came from, so that other rules can be applied without the file."""

    own_url: bool
    own_tags: bool
    own_date: bool
    defaults: Sequence[str]  # metadata that nothing declared: a twin's value is better
    redacted_by: Mapping[str, str]  # each label in the text -> the digest of its rule
    private: bool = False  # never served without access tags
    guarded: bool = False  # whether its own tags are those of a sidecar

    @classmethod
    def from_json(cls, text: str) -> Self:
        return cls(*json.loads(text))


class Record(NamedTuple):
    head: dict[str, Any]
    body: str  # JSON, which only a consumer needs to take apart
    quality: Quality
    text_hash: str  # of the text as it is served
    key_digest: str  # this and the next are from before redaction, which makes unlike things alike
    content_digest: str
    provenance: Provenance
    shape: Shape
    anomalous_pages: Mapping[str, int]  # by reason

    def document(self) -> Document:
        fields = {**self.head, **json.loads(self.body), "quality": self.quality.to_dict()}
        return Document.from_dict(fields)


def to_record(result: Result, rules: Rules) -> Record:
    parsed, original, document = result.parsed, result.original, result.document
    found = found_metadata(parsed, document.path, rules)
    unclear_date = Flag.UNCLEAR_DATE in original.quality.evidence
    provenance = Provenance(
        own_url=bool(found.get("url") or parsed.url),
        own_tags=parsed.acl_tags is not None,
        own_date=bool(declared_date_of(parsed)) and not unclear_date,
        defaults=sorted(naming.default_metadata(rules).keys() - found.keys()),
        redacted_by={name: label_digest(rules, name) for name in result.redactions},
        private=parsed.private,
        guarded=parsed.guarded,
    )
    # What cannot be stored must fail here, where it costs one file, and not in every commit.
    to_json((document.head(), document.quality.to_dict()))
    text_hash = digest(document.text)
    original_hash = text_hash if document is original else digest(original.text)
    return Record(
        head=document.head(),
        body=to_json(document.body()),
        quality=document.quality,
        text_hash=text_hash,
        key_digest=_key_digest(original.key),
        content_digest=digest(original_hash + repr(sorted(found.items()))),
        provenance=provenance,
        shape=shape_of(document, parsed, rules, result.signals.garbled),
        anomalous_pages=result.signals.anomalous_pages,
    )


def _key_digest(key: str) -> str:
    """Those of one folder begin alike, so that a commit rewrites few pages of their index."""
    return digest(key.rpartition("/")[0])[:8] + digest(key)


@lru_cache(maxsize=1024)
def label_digest(rules: Rules, name: str) -> str:
    """Of everything that decides what the redaction label `name` hides."""
    settings = rules.redact.model_dump(mode="json", exclude={"builtin", "disable"})
    for key, value in settings.items():
        if isinstance(value, list):
            settings[key] = [
                v for v in value if not isinstance(v, dict) or v.get("name") in (name, None)
            ]
    return digest(repr((redact.VERSION, name in rules.redact.names, settings)))


def to_json(value: Any) -> str:
    return pydantic_core.to_json(value).decode()  # four times as fast as the standard library
