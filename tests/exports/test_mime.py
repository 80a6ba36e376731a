from email import message_from_bytes
from email.errors import CloseBoundaryNotFoundDefect

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from atlasd.parsers.exports.mime import read_message

LINES = ["", "", "text", "caf\xe9", "-- ", "--a", "--a--", "--ab", "--b ", "--b--", "To: x", " y"]
lines = st.lists(st.sampled_from(LINES), max_size=3)
KINDS = ["text/plain", "message/rfc822", "image/png"]


def leaf(kind, body):
    return [f"Content-Type: {kind}", "", *body]


def multipart(kind, boundary, parts, before, after):
    head = [f"Content-Type: multipart/{kind};", f' boundary="{boundary}"', "", *before]
    body = [line for part in parts for line in (f"--{boundary}", *part)]
    return [*head, *body, f"--{boundary}--", *after]


messages = st.recursive(
    st.builds(leaf, st.sampled_from(KINDS), lines) | lines,
    lambda inner: st.builds(
        multipart,
        st.sampled_from(["mixed", "mixed", "digest"]),
        st.sampled_from(["a", "ab", "b", "c"]),
        st.lists(inner, max_size=3),
        lines,
        lines,
    ),
    max_leaves=6,
)


def outline(message):
    if message.get_content_maintype() == "multipart":
        is_cut_off = any(isinstance(d, CloseBoundaryNotFoundDefect) for d in message.defects)
        if is_cut_off or not message.is_multipart():
            return "refused as corrupt"
    if message.is_multipart():
        return message.items(), [outline(part) for part in message.get_payload()]
    return message.items(), message.get_payload(decode=True)


@settings(derandomize=True, max_examples=300, deadline=None, database=None)
@given(messages, st.sampled_from(["\n", "\r\n"]), st.integers(0, 3))
def test_the_parts_are_those_that_the_library_finds(message, line_end, lost):
    data = line_end.join(["From: x", *message[: len(message) - lost]]).encode("latin-1")
    assert outline(read_message(data)) == outline(message_from_bytes(data))


@pytest.mark.parametrize("line_end", [b"\n", b"\r\n", b"\r", b" \t\r\n"])
def test_a_soft_line_break_is_undone_whatever_ends_the_line(line_end):
    head = b"Content-Transfer-Encoding: quoted-printable" + line_end + line_end.lstrip(b" \t")
    assert read_message(head + b"hy=" + line_end + b"phen").get_payload(decode=True) == b"hyphen"
