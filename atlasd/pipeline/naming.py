"""What follows from a file's path and the rules alone: id, key, url, access tags, path metadata."""

import hashlib
import posixpath
import re
from urllib.parse import quote

from atlasd.disk import unescaped
from atlasd.rules import Rules
from atlasd.rules.values import matches_globs

_FOLDER_PAGES = ("index", "readme", "_index")
# In bytes. An entry of a PostgreSQL index has 2,704, and ids must not depend on the database.
_LONGEST_FILE_ID, _LONGEST_ID = 2400, 2500
_DIGEST_CHARS = 32
# Part of every id, so it must not grow when another format comes to hold many documents.
_EXPORT = r"(?ai)(\.(?:json|jsonl|ndjson))"


def file_id(source: str, path: str) -> str:
    """`path` is printable. The file `t.json#1.md` must not pass for a record of `t.json`."""
    path = re.sub(f"{_EXPORT}#", r"\1\\x23", path) if "#" in path else path
    return _fitted(f"{source}/{path}", _LONGEST_FILE_ID)


def parts_prefix(file: str) -> str:
    """How the ids of a file's parts begin, given its id. No other file's id begins so."""
    return f"{file}#" if re.search(rf"{_EXPORT}\Z", file) else f"{file}/#"


def document_id(source: str, path: str, part: str | None) -> str:
    file = file_id(source, path)
    if part is None:
        return file
    # JSON can hold half of a surrogate pair.
    return _fitted(
        parts_prefix(file) + part.encode(errors="backslashreplace").decode(), _LONGEST_ID
    )


def _fitted(id_: str, limit: int) -> str:
    """What is too long ends in `~` and a digest instead."""
    if len(id_) * 4 <= limit or _stored_size(id_) <= limit:
        return id_
    start = id_[:limit]
    while (excess := _stored_size(start) + 1 + _DIGEST_CHARS - limit) > 0:
        start = start[: -max(excess // 4, 1)]
    digest = hashlib.sha256(id_.encode(errors="surrogatepass")).hexdigest()
    return f"{start}~{digest[:_DIGEST_CHARS]}"


def _stored_size(text: str) -> int:
    return len(text.encode(errors="surrogatepass")) + text.count("\0") + text.count("\1")


def path_key(path: str) -> str:
    """`a/index.html`, `a/README.md` and `a.md` are the same page, `a`."""
    stem = posixpath.splitext(path)[0]
    folder, name = posixpath.split(stem)
    return (folder or "index") if name.lower() in _FOLDER_PAGES else stem


def rule_url(rules: Rules, path: str, key: str) -> str | None:
    if rules.url is None:
        return None
    # The front page of a site whose pages are folders has no folder of its own.
    template = rules.url.replace("{key}/", "") if key == "index" else rules.url
    return template.replace("{path}", _quoted(path)).replace("{key}", _quoted(key))


def _quoted(name: str) -> str:
    return quote(unescaped(name), errors="surrogateescape")


def rule_tags(rules: Rules, path: str) -> list[str]:
    for entry in reversed(rules.acl):
        if matches_globs((entry.match,), path):
            return sorted(set(entry.tags))
    return []


def path_metadata(rules: Rules, path: str) -> dict[str, str]:
    found = {name: field.extract(path) for name, field in rules.metadata.items() if field.path}
    return {name: value for name, value in found.items() if value is not None}


def default_metadata(rules: Rules) -> dict[str, str]:
    fields = rules.metadata.items()
    return {name: field.default for name, field in fields if field.default is not None}
