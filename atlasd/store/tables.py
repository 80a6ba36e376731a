"""The schema. A change here needs a migration; a test holds the two equal."""

import os
from typing import Any

from sqlalchemy import (
    BigInteger,
    Boolean,
    Column,
    Double,
    Index,
    Integer,
    LargeBinary,
    MetaData,
    Table,
    Text,
    TypeDecorator,
    literal_column,
    text,
)

REVISION = "0002"  # the newest migration

# Ordered by its bytes in either database, so that ranges of ids and pages mean the same.
TEXT = Text().with_variant(Text(collation="C"), "postgresql")


class FilePath(TypeDecorator[str]):
    """Kept as bytes, since a file's name need not be valid text."""

    impl = LargeBinary
    cache_ok = True

    def process_bind_param(self, value: str | None, dialect: Any) -> bytes | None:
        return None if value is None else os.fsencode(value)

    def process_result_value(self, value: bytes | None, dialect: Any) -> str | None:
        return None if value is None else os.fsdecode(value)


def _required(name: str, kind: Any = TEXT) -> Column[Any]:
    return Column(name, kind, nullable=False)


def _partial_index(name: str, *columns: str, where: str) -> Index:
    return Index(name, *columns, sqlite_where=text(where), postgresql_where=text(where))


schema = MetaData()

# The columns of `sources`, `files` and `documents` are explained in rows.py.
sources = Table(
    "sources",
    schema,
    Column("name", TEXT, primary_key=True),
    _required("configured", Boolean),
    Column("plan", TEXT),
    Column("dedup_group", TEXT),
    _required("priority", Integer),
    Column("root_id", TEXT),
    Column("down", TEXT),
    Column("warning", TEXT),
    Column("swept_at", Double),
    _required("pending", Integer),
    _required("held", Integer),
    _required("held_of", Integer),
)

files = Table(
    "files",
    schema,
    Column("id", TEXT, primary_key=True),
    _required("source"),
    _required("path", FilePath),
    _required("state"),
    Column("reason", TEXT),
    Column("detail", TEXT),
    Column("stamp", BigInteger),
    _required("size", BigInteger),
    Column("digest", TEXT),
    Column("recipe", TEXT),
    Column("policy", TEXT),
    Column("condition", TEXT),
    _required("documents", Integer),
    Column("key", TEXT),
    Column("twin", TEXT),
    Column("measured", TEXT),
    _required("held", Boolean),
    _required("guarded", Boolean),
    Index("files_by_state", "source", "state", "documents"),
    Index("files_listed", "state", "id"),
)

dependencies = Table(
    "dependencies",
    schema,
    Column("file_id", TEXT, primary_key=True),
    Column("path_digest", TEXT, primary_key=True),  # a path can be too long for an index
    _required("path", FilePath),
    _required("source"),
    Column("stamp", BigInteger),
    Index("dependencies_by_path", "source", "path_digest"),
)

documents = Table(
    "documents",
    schema,
    Column("id", TEXT, primary_key=True),
    _required("file_id"),
    _required("source"),
    _required("head"),
    _required("provenance"),
    _required("text_hash"),
    _required("key_digest"),
    _required("content_digest"),
    _required("rank", Integer),
    _required("stale", Boolean),
    Column("duplicate_of", TEXT),
    _required("quality"),
    Column("fidelity", Double),
    Column("pages", Integer),
    Column("chars_per_page", Double),
    _required("history"),
    Index("documents_by_file", "file_id"),
    Index("documents_by_format", "source", "rank"),
    Index("documents_by_key", "key_digest"),
    Index("documents_by_content", "content_digest", "duplicate_of"),
    _partial_index("documents_scored", "source", "fidelity", where="fidelity IS NOT NULL"),
    _partial_index(
        "documents_paged", "source", "chars_per_page", "pages", "rank", where="pages > 0"
    ),
)

# With a literal, since a partial index is not used for a bound value.
IS_PAGED = documents.c.pages > literal_column("0")

# Apart from `documents`, so that electing and counting never touch the large values.
bodies = Table(
    "bodies",
    schema,
    Column("id", TEXT, primary_key=True),
    _required("body"),
)

# What is counted over a source: flags, anomalous pages by reason, and passages gained in edits.
marks = Table(
    "marks",
    schema,
    Column("document_id", TEXT, primary_key=True),
    Column("kind", TEXT, primary_key=True),  # "flag", "page" or "gained"
    Column("name", TEXT, primary_key=True),
    _required("source"),
    _required("amount", Integer),
    Index("marks_by_source", "kind", "source", "name", "amount"),
)

# One row for each id that was ever served: its latest state, and when that came about.
feed = Table(
    "feed",
    schema,
    Column("id", TEXT, primary_key=True),
    _required("seq", BigInteger),
    _required("text_seq", BigInteger),  # its `seq` when its text last changed
    _required("source"),
    Column("head", TEXT),  # with what its twins add; null once it is deleted
    Column("head_hash", TEXT),
    Column("text_hash", TEXT),
    Column("lenders", TEXT),  # if it has twins, their sources and its own
    Index("feed_by_seq", "seq", unique=True),
    _partial_index("feed_moved", "text_seq", "seq", where="text_seq < seq"),
)

# The scopes of the limited tokens, and for each a feed of the ids that it ever saw.
views = Table(
    "views",
    schema,
    Column("number", Integer, primary_key=True, autoincrement=False),
    _required("scope"),
)

view_feed = Table(
    "view_feed",
    schema,
    Column("view", Integer, primary_key=True),
    Column("id", TEXT, primary_key=True),
    _required("seq", BigInteger),
    _required("text_seq", BigInteger),
    _required("source"),
    Column("head_hash", TEXT),
    Column("text_hash", TEXT),  # null once it has left the scope
    _required("unfilled", Boolean),  # served without what its twins add, as one is out of scope
    Index("view_feed_by_seq", "view", "seq", unique=True),
    _partial_index("view_feed_moved", "view", "text_seq", "seq", where="text_seq < seq"),
)

# Each source's fidelity over time.
timeline = Table(
    "timeline",
    schema,
    Column("source", TEXT, primary_key=True),
    Column("at", Double, primary_key=True),
    Column("mean", Double),
    Column("lowest", Double),
)

# Left by commands for the one writer to carry out.
requests = Table(
    "requests",
    schema,
    Column("number", Integer, primary_key=True),
    _required("action"),
    _required("arguments"),
    sqlite_autoincrement=True,
)

facts = Table(
    "facts",
    schema,
    Column("name", TEXT, primary_key=True),
    _required("value"),
)
