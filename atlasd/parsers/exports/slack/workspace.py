"""The lists beside a Slack export's folders: who is who, and which conversation is which."""

import posixpath
import unicodedata
from collections.abc import Callable, Mapping
from typing import Any, NamedTuple, TypeVar

from atlasd.failure import ParseError, Reason
from atlasd.parsers.contract import Companions
from atlasd.parsers.exports.jsonfile import fields, objects, string, values_in

T = TypeVar("T")

PUBLIC, UNKNOWN = "channel", "unknown"
_PRIVATE = "private channel"
# The private lists come first: a name that is also in the public one is private.
_KINDS = {
    "groups.json": _PRIVATE,
    "dms.json": "direct message",
    "mpims.json": "group message",
    "channels.json": PUBLIC,
}
_PEOPLE = ("users.json", "org_users.json")
LISTS = (*_KINDS, *_PEOPLE, "integration_logs.json", "canvases.json", "content_flags.json")


class Conversation(NamedTuple):
    id: str
    name: str
    kind: str
    members: tuple[str, ...] = ()


class Workspace:
    """As seen from one day file. Its methods raise `ParseError` where a list is broken."""

    def __init__(self, path: str, companions: Companions) -> None:
        root, self._folder = posixpath.split(posixpath.dirname(path))
        # An organisation's list lies above its workspaces' folders.
        above = [f"../../{_PEOPLE[1]}"] if root.split("/")[-2:-1] == ["teams"] else []
        # All are asked for at once, so that what a day depends on does not follow from its text.
        self._people = [_look_up(companions, root, name, _people) for name in (*_PEOPLE, *above)]
        self._lists = {name: _look_up(companions, root, name, _conversations) for name in _KINDS}

    def conversation(self) -> Conversation:
        """The one that the day file belongs to."""
        for name, kind in _KINDS.items():
            if found := _usable(self._lists[name]).get(_normal(self._folder)):
                return found._replace(kind=found.kind or kind)
        return Conversation("", self._folder, UNKNOWN)

    def is_export(self) -> bool:
        return any(map(_usable, self._lists.values()))

    def person(self, user_id: str) -> str:
        """Empty if no list has them."""
        for people in map(_usable, self._people):
            if user_id in people:
                return people[user_id]
        return ""

    def channel(self, channel_id: str) -> str:
        """Empty unless it is public: a private channel's name is private too."""
        found = _usable(self._lists["channels.json"]).get(_normal(channel_id))
        return found.name if found and not found.kind else ""


def _look_up(
    companions: Companions, root: str, name: str, read: Callable[[bytes], Mapping[str, T]]
) -> Mapping[str, T] | ParseError:
    path = posixpath.normpath(posixpath.join(root, name))
    try:
        return companions.lookup(path, read) or {}
    except ParseError as error:
        reason = error.reason if error.reason.passes else Reason.CORRUPT
        return ParseError(reason, f"{path} cannot be used: {error.detail}")


def _usable(found: Mapping[str, T] | ParseError) -> Mapping[str, T]:
    """A broken list fails only the days that need it."""
    if isinstance(found, ParseError):
        raise found
    return found


def name_of(person: Mapping[str, Any]) -> str:
    profile = {**person, **{key: v for key, v in fields(person.get("profile")).items() if v}}
    names = (string(profile.get(key)) for key in ("real_name", "display_name", "name"))
    return " ".join(next(filter(None, names), "").split())


def _entries(data: bytes) -> list[dict[str, Any]]:
    values = values_in(data)
    if len(values) != 1 or not isinstance(values[0], list):
        raise ParseError(Reason.CORRUPT, "expected a JSON list")
    return objects(values[0])


def _people(data: bytes) -> dict[str, str]:
    return {string(person.get("id")): name_of(person) for person in _entries(data)}


def _conversations(data: bytes) -> dict[str, Conversation]:
    """By name and by id, since a folder may have either. `kind` is empty unless it says private."""
    found = {}
    for entry in _entries(data):
        members = entry.get("members")
        conversation = Conversation(
            string(entry.get("id")),
            string(entry.get("name")),
            _PRIVATE if entry.get("is_private") and not entry.get("is_mpim") else "",
            tuple(map(string, members)) if isinstance(members, list) else (),
        )
        found.update({_normal(key): conversation for key in conversation[:2] if key})
    return found


def _normal(name: str) -> str:
    return unicodedata.normalize("NFC", name).lower()
