"""A day file's messages, with all that each one shows gathered as mrkdwn."""

import re
from collections.abc import Iterator, Mapping
from typing import Any, NamedTuple

from atlasd.failure import ParseError, Reason
from atlasd.parsers.exports.jsonfile import fields, objects, string, values_in
from atlasd.parsers.exports.slack.workspace import name_of

_TIMESTAMP = re.compile(r"(\d{1,10})(?:\.(\d{1,6}))?", re.ASCII)
_FULL_LENGTH = 17
_CHANGES = ("message_changed", "message_deleted")
# Comings and goings, which nobody wrote. A tombstone is what is left of a deleted first message.
_NOTICES = re.compile(
    r"(channel|group)_(join|leave|archive|unarchive)|(un)?pinned_item|bot_(add|remove)|tombstone"
)

Fields = Mapping[str, Any]


class Message(NamedTuple):
    ts: str  # as Slack writes it, with six decimals: its id, and its time
    thread: str  # the `ts` of its thread's first message; empty if it has no thread
    user: str
    name: str  # for a writer who is in no list
    text: str  # empty if there is nothing to show
    edited: str  # when it got this text
    is_change: bool = False  # a log entry with a new `text` for the message `ts`


def read_day(data: bytes) -> list[Message]:
    """Raises `ParseError`: NO_PARSER if the JSON is sound, but holds nothing like a message."""
    values = values_in(data)
    if not values:
        raise ParseError(Reason.CORRUPT, "the file is empty, as no exported day is")
    entries = [e for value in values for e in (value if isinstance(value, list) else [value])]
    if entries and not any(_is_message(fields(entry)) for entry in entries):
        detail = "not a day of a Slack export; other JSON needs `records:` in the rule file"
        raise ParseError(Reason.NO_PARSER, detail)
    return [_message(fields(entry), number) for number, entry in enumerate(entries, 1)]


def _is_message(entry: Fields) -> bool:
    return "ts" in entry and (entry.get("type") == "message" or {"user", "text"} <= entry.keys())


def _message(entry: Fields, number: int) -> Message:
    ts, subtype = _timestamp(entry.get("ts")), string(entry.get("subtype"))
    if not ts:
        raise ParseError(Reason.CORRUPT, f"message {number} has no usable `ts`")
    if subtype in _CHANGES:
        new, old = fields(entry.get("message")) or entry, fields(entry.get("original"))
        named = entry.get("original_ts") or entry.get("deleted_ts") or (old or new).get("ts")
        text = _text(new) if subtype == "message_changed" else ""
        return Message(_timestamp(named), "", "", "", text, ts, is_change=True)
    writer = entry.get("user_profile") or entry.get("bot_profile")
    return Message(
        ts,
        thread=_timestamp(entry.get("thread_ts")),
        user=string(entry.get("user") or fields(entry.get("comment")).get("user")),
        name=string(entry.get("username")) or (name_of(fields(writer)) if writer else ""),
        text="" if subtype and _NOTICES.fullmatch(subtype) else _text(entry),
        edited=_timestamp(fields(entry.get("edited")).get("ts")) or ts,
    )


def _timestamp(value: Any) -> str:
    """Of one length, so that it sorts as text."""
    if not (isinstance(value, str) and (found := _TIMESTAMP.fullmatch(value))):
        return ""
    return value if len(value) == _FULL_LENGTH else f"{found[1]:0>10}.{found[2] or '':0<6}"


def _text(entry: Fields) -> str:
    text, blocks = string(entry.get("text")), objects(entry.get("blocks"))
    # For what people type, `text` says the same as the blocks. For an app it is only a summary.
    if blocks and (not text or any(block.get("type") != "rich_text" for block in blocks)):
        shown = "\n\n".join(filter(None, map(_block_text, blocks)))
        text = shown if text in shown else f"{text}\n\n{shown}"
    if "attachments" in entry or "files" in entry:
        return "\n\n".join(filter(_shows_something, [text, *_extras(entry)]))
    return text if _shows_something(text) else ""


def _shows_something(piece: str) -> bool:
    return bool(piece.removeprefix("&gt;").strip())


def _extras(entry: Fields) -> Iterator[str]:
    for attachment in objects(entry.get("attachments")):
        is_message = attachment.get("is_share") or attachment.get("is_msg_unfurl")
        if is_message or "from_url" not in attachment:  # else the preview of a web page
            lines = "\n".join(filter(None, _attachment_text(attachment)))
            yield lines if "```" in lines else "&gt; " + lines.replace("\n", "\n&gt; ")
    for file in objects(entry.get("files")):
        # Not `url_private`, which in an export carries a token that opens every file.
        if name := string(file.get("title") or file.get("name")):
            yield f"File: {_link(file.get('permalink'), _escaped(name))}"


def _attachment_text(attachment: Fields) -> Iterator[str]:
    title = string(attachment.get("title"))
    pieces = [
        string(attachment.get("pretext")),
        title and _link(attachment.get("title_link"), title),
        string(attachment.get("text")),
        *(
            ": ".join(filter(None, (string(field.get("title")), string(field.get("value")))))
            for field in objects(attachment.get("fields"))
        ),
        *map(_block_text, objects(attachment.get("blocks"))),
    ]
    yield string(attachment.get("author_name"))
    yield from pieces if any(pieces) else [string(attachment.get("fallback"))]


def _block_text(block: Fields) -> str:
    kind = string(block.get("type"))
    if kind in ("actions", "input"):
        return ""
    if kind == "link":
        return _link(block.get("url"), _escaped(string(block.get("text") or block.get("url"))))
    if kind in ("user", "channel"):
        return f"<{'@' if kind == 'user' else '#'}{string(block.get(f'{kind}_id'))}>"
    if kind == "emoji":
        return f":{string(block.get('name'))}:"
    if isinstance(text := block.get("text"), str):
        return _escaped(text) if kind == "text" else text
    inner = [*objects([text]), *objects(block.get("fields")), *objects(block.get("elements"))]
    pieces = [piece for piece in map(_block_text, inner) if piece]
    if kind == "rich_text_list":
        return "\n".join(f"• {piece}" for piece in pieces)
    if kind == "rich_text_preformatted":
        return f"```{''.join(pieces)}```"
    return ("" if kind.startswith("rich_text_") else "\n").join(pieces)


def _link(address: Any, label: str) -> str:
    return f"<{address}|{label}>" if string(address) else label


def _escaped(text: str) -> str:
    return text.replace("&", "&amp;").replace("<", "&lt;").replace(">", "&gt;")
