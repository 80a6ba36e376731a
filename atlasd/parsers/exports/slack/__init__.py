"""A Slack export: a folder a conversation, and in it a JSON file a day.

A day file yields the threads that begin in it, each with its replies from whatever day, and one
document for its other messages.
"""

import posixpath
import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from datetime import UTC, datetime, timedelta
from functools import cache
from itertools import chain

from atlasd import markdown
from atlasd.document import Block
from atlasd.failure import ParseError, Reason
from atlasd.parsers.contract import Input, Parsed
from atlasd.parsers.exports.slack import mrkdwn
from atlasd.parsers.exports.slack.messages import Message, read_day
from atlasd.parsers.exports.slack.workspace import PUBLIC, UNKNOWN, Conversation, Workspace
from atlasd.rules import Rules
from atlasd.rules.records import SLACK_DAYS
from atlasd.rules.values import matches_globs
from atlasd.visible import heading_text

LOOSE = "messages"  # the part that holds a day's messages without a thread
MAX_TITLE_CHARS = 120
# Whole sentences only: half of an address or a key would get past redaction.
_OPENING = re.compile(rf".{{1,{MAX_TITLE_CHARS}}}?(?:[.?!](?= )|$)", re.M)
_REPLIES = "in "  # before a `ts`, the key of its thread's messages
_Placed = tuple[str, Message]  # and the name of its day file


def parse(file: Input, rules: Rules) -> list[Parsed]:
    workspace = Workspace(file.path, file.companions)
    try:
        own = read_day(file.data)
    except ParseError as error:
        if error.reason == Reason.NO_PARSER or b'"ts"' in file.data or workspace.is_export():
            raise
        raise ParseError(Reason.NO_PARSER, f"not a day of a Slack export; {error.detail}") from None
    writer = _Writer(workspace, rules.slack.workspace)
    day = posixpath.splitext(posixpath.basename(file.path))[0]
    documents = []
    for thread, messages in _grouped(own, file).items():
        if shown := [message for message in messages if message.text]:
            documents.append(writer.document(shown, thread, day))
    if not documents:
        raise ParseError(Reason.NOT_CONTENT, "only notices, or replies to earlier days' threads")
    return documents


def consult(file: Input) -> None:
    """Asks the other files all that `parse` does, at a fraction of its cost."""
    Workspace(file.path, file.companions)
    _grouped(read_day(file.data), file)


def why_private(file: Input) -> str | None:
    """Holds whatever state the day file itself is in."""
    try:
        kind = Workspace(file.path, file.companions).conversation().kind
    except ParseError as error:
        return f"it may be private, since {error.detail}"
    if kind == UNKNOWN:
        return "it may be private, since no channels.json above its folder names it"
    return None if kind == PUBLIC else f"it is a {kind}"


def _grouped(own: Sequence[Message], file: Input) -> dict[str, list[Message]]:
    """The threads that are this file's by their `ts`, and its loose messages under ""."""
    folder, name = posixpath.split(file.path)
    index = file.companions.index(folder, _entries)
    mine: defaultdict[str, list[_Placed]] = defaultdict(list)
    for message in own:
        for key in _keys(message):
            mine[key].append((name, message))

    @cache
    def about(key: str) -> list[_Placed]:
        return [*mine.get(key, ()), *[placed for placed in index.get(key) if placed[0] != name]]

    def latest(message: Message) -> Message:
        versions = [version for _, version in about(message.ts)]
        if versions == [message]:
            return message
        newest = max(versions, key=lambda v: (v.edited, v.is_change), default=message)
        return message._replace(text=newest.text, edited=newest.edited)

    if lost := [other for other in index.lost if other > name]:
        raise ParseError(Reason.CORRUPT, f"{lost[0]}, with replies to its threads, is broken")
    groups: defaultdict[str, list[Message]] = defaultdict(list)
    for root in sorted({m.thread or m.ts for m in own if not m.is_change}):
        # A thread belongs to the day of its first message. If the export begins later than that,
        # it belongs to the day of its first reply.
        first = [placed for placed in about(root) if not placed[1].is_change]
        days = [day for day, _ in first] or _days_near(root, index.broken)
        days = days or [name, *(day for day, _ in index.first(_REPLIES + root))]
        if min(days) == name:
            replies = about(_REPLIES + root)
            messages = {message.ts: message for _, message in (*first, *replies)}
            groups[root if replies else ""] += [latest(messages[ts]) for ts in sorted(messages)]
    return groups


def _entries(name: str, data: bytes) -> Iterator[tuple[str, Message]]:
    if matches_globs((SLACK_DAYS,), name):
        yield from ((key, message) for message in read_day(data) for key in _keys(message))


def _keys(message: Message) -> tuple[str, ...]:
    return (message.ts, _REPLIES + message.thread) if message.thread else (message.ts,)


def _days_near(ts: str, names: Sequence[str]) -> list[str]:
    """Those of the files that may hold a message: a file's day is that of some time zone."""
    days = [f"{_time(ts) + timedelta(days):%Y-%m-%d}.json" for days in (-1, 0, 1)]
    return [name for name in days if name in names]


def _time(ts: str) -> datetime:
    return datetime.fromtimestamp(int(ts[:10]), UTC)


class _Writer:
    def __init__(self, workspace: Workspace, host: str) -> None:
        self._workspace, self._host = workspace, host
        self._conversation = workspace.conversation()
        self._place = self._name_of(self._conversation)

    def document(self, messages: Sequence[Message], thread: str, day: str) -> Parsed:
        conversation = self._conversation
        heading = f"{self._place}, {'thread of ' if thread else ''}{day}"
        bodies = [mrkdwn.convert(message.text, self._workspace) for message in messages]
        opening = _opening(bodies[0]) if thread else None
        # A permalink leads to a message that is there, which a thread's first may not be.
        first = messages[0].ts
        address = f"https://{self._host}/archives/{conversation.id}/p{first.replace('.', '')}"
        if thread and thread != first:
            address += f"?thread_ts={thread}&cid={conversation.id}"
        metadata = {
            "id": f"{conversation.id or conversation.name}/{thread or day}",
            "channel": self._place.removeprefix("#"),
            "channel_id": conversation.id,
            "conversation": conversation.kind,
            "participants": ", ".join(dict.fromkeys(map(self._writer_of, messages))),
        }
        blocks = chain.from_iterable(map(self._signed, messages, bodies))
        return Parsed(
            [markdown.heading(1, markdown.escape(heading)), *blocks],
            {name: value for name, value in metadata.items() if value},
            title=f"{self._place}: {opening}" if opening else heading,
            url=address if conversation.id else None,
            updated_at=_time(max(message.edited for message in messages)).isoformat(),
            part=thread or LOOSE,
        )

    def _signed(self, message: Message, blocks: Sequence[Block]) -> list[Block]:
        """The writer and the time share a paragraph with the text, so that no chunk parts them."""
        who = markdown.strong(markdown.escape(" ".join(self._writer_of(message).split())))
        lead = f"{who} ({_time(message.ts):%Y-%m-%d %H:%M} UTC):"
        if blocks and blocks[0].type == "paragraph":
            lead, blocks = f"{lead}{markdown.LINE_BREAK}{blocks[0].text}", blocks[1:]
        return [Block("paragraph", lead, anchor=message.ts), *blocks]

    def _writer_of(self, message: Message) -> str:
        return self._workspace.person(message.user) or message.name or message.user or "Unknown"

    def _name_of(self, conversation: Conversation) -> str:
        if conversation.kind.endswith("message") and conversation.members:
            return ", ".join(self._workspace.person(user) or user for user in conversation.members)
        return f"#{conversation.name or conversation.id}" if any(conversation[:2]) else "Slack"


def _opening(blocks: Sequence[Block]) -> str | None:
    if not blocks or blocks[0].type != "paragraph":
        return None
    found = _OPENING.match(heading_text(blocks[0].text.partition(markdown.LINE_BREAK)[0]))
    return found[0] if found else None
