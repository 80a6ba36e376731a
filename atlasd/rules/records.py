"""The `records:` and `slack:` keys of a rule file."""

import re
from typing import Annotated, Literal

from pydantic import AfterValidator, Field

from atlasd.document import STAMPS
from atlasd.rules.values import Many, Match, Section, Word

JSON_SUFFIXES = (".json", ".jsonl", ".ndjson")
SLACK_DAYS = "[12][0-9][0-9][0-9]-[01][0-9]-[0-3][0-9].json"
PLACEHOLDER = re.compile(r"\{([^{}]+)\}")
OWN_FIELDS = (*STAMPS, "id", "title", "url", "updated_at")  # as metadata, these set the document's


def _check_metadata_name(name: str) -> str:
    if name in OWN_FIELDS:
        raise ValueError(f"{name!r} is a field of the document itself; choose another name")
    return name


def _workspace_host(name: str) -> str:
    host = name.lower().removeprefix("https://").rstrip("/")
    if not re.fullmatch(r"[a-z0-9][a-z0-9.-]*", host):
        raise ValueError("expected the first part of the workspace's address, as in acme.slack.com")
    return host if host.endswith(("slack.com", "slack-gov.com")) else f"{host}.slack.com"


class RecordMapping(Section):
    """Which field of a JSON record is what. Dots lead into objects, and through lists."""

    match: Match = "**"
    """The JSON and JSON Lines files that it reads, as a gitignore-style pattern."""
    at: Word | None = None
    """The field that holds the records, in a file that wraps them in an object."""
    id: Word = "id"
    """What tells the records of a file apart. It is also the document's key."""
    title: Word | None = None
    body: Many[Word] = Field(min_length=1)
    """The fields that make the text, in this order."""
    format: Literal["text", "markdown", "html", "confluence"] = "text"
    """What the body is written in."""
    url: Word | None = None
    """A field, or an address with fields in braces."""
    updated_at: Many[Word] = ()
    """The first of these fields that has a value: a date, or a Unix time."""
    acl_tags: Word | None = None
    """A tag or a list of tags. A record without any needs them from a sidecar or an `acl` rule."""
    metadata: dict[Annotated[Word, AfterValidator(_check_metadata_name)], Word] = Field({})
    """Names, each with its field."""


class SlackRules(Section):
    workspace: Annotated[Word, AfterValidator(_workspace_host)] = "slack.com"
    """For permalinks: `acme`, or `acme.slack.com`. An export does not say it."""
