"""`<file>.meta.yaml`: a file's url, date, access tags and metadata, as sync tools write them."""

import difflib
import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Any

from atlasd.decoding import decode
from atlasd.disk import sidecars_of
from atlasd.document import STAMPS
from atlasd.failure import ParseError, Reason
from atlasd.parsers.contract import Input, Parsed
from atlasd.rules import ConfigError
from atlasd.rules.yamlfile import MAX_BYTES, YamlFile, parse_yaml, typographic_slip

# Keys count in any letter case, and with or without `_`, `-` or a space between their words.
_TAG_KEYS = ("acltags", "acl")
_DATE_KEYS = ("updatedat", "date")
_OWN_KEYS = (*_DATE_KEYS, "url", "metadata")
# Read as mere metadata, such a key would leave the document with the rule's wider tags.
_ABOUT_ACCESS = re.compile(r"acl|(access|allowed)(tags|groups|roles|users|control)")


@dataclass(frozen=True)
class Sidecar:
    url: str | None = None
    updated_at: str | None = None
    acl_tags: tuple[str, ...] | None = None
    metadata: Mapping[str, str] = field(default_factory=dict)

    def applied_to(self, parsed: Parsed) -> Parsed:
        """It outranks what the file declares, but for a record's own tags, id, url and date."""
        if parsed.part is None:
            replaced = {"url": self.url, "updated_at": self.updated_at}
            own = {name: text for name, text in parsed.metadata.items() if not replaced.get(name)}
            metadata = {**own, **self.metadata}
            url, date = self.url or parsed.url, self.updated_at or parsed.updated_at
        else:
            shared = {k: text for k, text in self.metadata.items() if k not in ("id", "title")}
            metadata = {**shared, **parsed.metadata}
            url, date = parsed.url or self.url, parsed.updated_at or self.updated_at
        if parsed.acl_tags is None and self.acl_tags is not None:
            parsed = replace(parsed, acl_tags=self.acl_tags, guarded=True)
        return replace(parsed, metadata=metadata, url=url, updated_at=date)


def read_sidecar(file: Input) -> Sidecar | None:
    """Raises `ParseError` if there is one that cannot be trusted: it may have held tags."""
    try:
        found = {file.companions.read(path) for path in sidecars_of(file.path)} - {None}
    except ParseError as error:
        if error.reason.passes:  # there may be none at all, in a folder that cannot be entered
            detail = f"its .meta.yaml sidecar: {error.detail}"
            raise ParseError(error.reason, detail) from None
        raise _withheld(error.detail) from None
    if len(found) > 1:
        raise _withheld("there are two, with different endings")
    if (data := next(iter(found), None)) is None:
        return None
    if len(data) > MAX_BYTES:
        raise _withheld(f"larger than {MAX_BYTES:,} bytes")
    try:
        parsed = parse_yaml(decode(data))
    except ConfigError as error:
        problem = error.problems[0]
        raise _withheld(f"line {problem.line or 1}: {problem.message}") from None
    if not isinstance(parsed.data, dict):
        raise _withheld("expected keys and values")
    fields = _written(parsed, ())
    own = {_normal(key): fields.pop(key) for key in list(fields) if _normal(key) in _OWN_KEYS}
    if not isinstance(own.get("metadata") or {}, dict):
        raise _withheld("metadata: expected keys and values")
    nested = {
        key: value
        for name in parsed.data
        if _normal(name) == "metadata"
        for key, value in _written(parsed, (name,)).items()
    }
    tags = _tags([*fields.items(), *nested.items()])
    named = _flattened({k: v for k, v in (fields | nested).items() if _normal(k) not in _TAG_KEYS})
    metadata = {key: text for key, text in named if key not in STAMPS}
    date = next((own[key] for key in _DATE_KEYS if own.get(key)), None)
    return Sidecar(_text(own.get("url")) or None, _text(date) or None, tags, metadata)


def _written(parsed: YamlFile, keys: tuple[str, ...]) -> dict[str, Any]:
    """A map with those of its keys that have no value: a bare `acl_tags:` may be half a file."""
    values = parsed.data[keys[0]] if keys else parsed.data
    names = [str(each[-1]) for each in parsed.lines if each and each[:-1] == keys]
    return {name: values.get(name) for name in names} if isinstance(values, dict) else {}


def _normal(key: str) -> str:
    return re.sub(r"[-_ ]", "", key.lower())


def _tags(fields: Sequence[tuple[str, Any]]) -> tuple[str, ...] | None:
    given = []
    for key, value in fields:
        name = _normal(key)
        if name in _TAG_KEYS:
            given.append(value)
        elif _ABOUT_ACCESS.match(name) or difflib.get_close_matches(name, ["acltags"], cutoff=0.82):
            raise _withheld(f"unknown key {key[:40]!r}; did you mean 'acl_tags'?")
    if not given:
        return None
    tags = given[0]
    if isinstance(tags, str):  # the commas of `cn=hr,dc=acme` are part of one name
        tags = [tags] if "=" in tags else tags.split(",")
    if len(given) > 1 or not isinstance(tags, list) or not all(isinstance(t, str) for t in tags):
        raise _withheld("acl_tags: expected one list of tags")
    for tag in tags:
        if slip := typographic_slip(tag.strip()):
            raise _withheld(f"acl_tags: {slip}")
    return tuple(tag.strip() for tag in tags if tag.strip())


def _flattened(fields: Mapping[str, Any], prefix: str = "") -> Iterator[tuple[str, str]]:
    for key, value in fields.items():
        if isinstance(value, dict):
            yield from _flattened(value, f"{prefix}{key}.")
        elif value is not None:
            yield prefix + key, _text(value)


def _text(value: Any) -> str:
    if isinstance(value, dict):
        value = list(value.values())
    return ", ".join(map(_text, value)) if isinstance(value, list) else value or ""


def sidecar_gone() -> ParseError:
    detail = "the sidecar that gave it access tags is gone; restore it, or `atlasd accept` the file"
    return ParseError(Reason.WITHHELD, detail)


def _withheld(cause: str) -> ParseError:
    return ParseError(Reason.WITHHELD, f"its .meta.yaml sidecar cannot be used: {cause}")
