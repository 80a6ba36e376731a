"""E-mail addresses."""

import re
from collections.abc import Iterator

from atlasd.redact.edits import Span
from atlasd.redact.kinds.nearby import Page
from atlasd.redact.kinds.shapes import GAP, search_set

TRIGGER = rb"@\s*[\w\x80-\xf4-]+\s*[\w-]*\.\s*[\w\x80-\xf4]"
MAX_LOCAL_BYTES = 128

# Alphabets with spaces between words. Chinese or Japanese text may touch an address.
_LETTER = rb"(?:[A-Za-z0-9]|[\xc3-\xd4][\x80-\xbf]|\xe1[\xb8-\xbb][\x80-\xbf])"
# Read from the @ to the left. An apostrophe belongs to O'Brien, but not to b'...' or x='...'.
_LOCAL = re.compile(
    rb"(?:[A-Za-z0-9_%+.-]|[\x80-\xbf][\xc3-\xd4]|[\x80-\xbf][\xb8-\xbb]\xe1"
    rb"|(?:'|\x99\x80\xe2)(?=[OoDd]))+"
)
_NAME = rb"%b(?:%b|-){0,62}+" % (_LETTER, _LETTER)
_CYRILLIC = rb"(?:\xd0[\xb0-\xbf]|\xd1[\x80-\x8f])"
_COMMON_ENDING = (
    rb"(?:com|org|net|edu|gov|info|biz|io|co|uk|de|fr|es|nl|ch|se|dk|fi|eu|ca|au|jp|cn|br|ru|cz|hu)"
)
# A footnote's number may touch a common ending; elsewhere a digit makes it a version or host.
_DOMAIN = re.compile(
    rb"(?:%b\.){1,8}(?:xn--[a-z0-9]+|%b(?=\d)|[A-Za-z]{2,24}+(?!\d)|%b{2,6})"
    % (_NAME, _COMMON_ENDING, _CYRILLIC)
)
_ENDS_COMMONLY = re.compile(rb"\.%b\Z" % _COMMON_ENDING, re.I)
_BROKEN_DOMAIN = re.compile(rb"([A-Za-z0-9.-]{0,80}+)%b([a-z0-9.-]{0,80}[a-z])(?![\w(@-])" % GAP)
_NO_WORD = re.compile(rb"\.(?:com|org|net|edu|gov|uk)\Z")  # endings that no sentence goes on with
_BREAK_BEFORE = re.compile(GAP + rb"\Z")
_INTRODUCTION = re.compile(rb"(?:\b(?:at|to|e?mail|contact|address|is|from|cc) |[:<(] ?)\Z", re.I)

_RESERVED = re.compile(
    rb"(?:^|\.)(?:example\.(?:com|org|net|edu)|example|test|invalid|localhost)\Z"
)
_STAND_IN_DOMAIN = re.compile(
    rb"(?:^|\.)(?:(?:your|my|some|other)-?(?:domain|company|host|site|server|org|organi[sz]ation|email|where)"
    rb"|domain|host|hostname|localhost)\.[a-z]+\Z|\.(?:tld|domain|dom|ain)\Z"
)
_STAND_IN = re.compile(
    rb"(?:user|username|name|you|me|your[._-]?(?:name|email)?|email|someone|somebody|foo|bar|abc|x+"
    rb"|first(?:name)?[._]last(?:name)?|test)"
    rb"@(?:company|email|server|site|address|provider|example|foo|bar|baz|test|xyz|x+)\.[a-z.]+"
)
_NOT_AN_ENDING = frozenset(
    b"png jpg jpeg gif svg webp avif ico js mjs cjs ts tsx jsx css scss json yaml yml toml xml html"
    b" htm txt log conf cfg ini lock tar gz tgz exe dll pdf csv rst service socket timer target"
    b" mount slice scope path device swap po".split()
)
_FILE_SUFFIX = re.compile(rb"\.[a-z]+\Z")
_LOGIN = re.compile(
    rb"(?:[a-z]://(?:[^\s/@]*:[^\s/@]*)?|\b(?:ssh|scp|sftp|rsync|ssh-copy-id|mosh)"
    rb"(?: +-\w+(?: +[^\s-]\S*)?)* +)\Z"
)
# After its header's name, or as mail programs make one: a time stamp or a long hex number first.
_MESSAGE_ID = re.compile(
    rb"(?i:message-id|in-reply-to)[:/=] ?<?[^\s<]*\Z|\b(?:\d{14}|(?=\d)[0-9A-F]{8})\.[\w.-]+\Z"
)
# What those two need, which RE2 rules out in a tenth of their time.
_MAYBE_NO_ADDRESS = search_set([rb"(?i)://|ssh|scp|sftp|rsync|mosh|-id|-to|[0-9A-F]{8}\."])
_REMOTE_PATH = re.compile(rb":(?:[/~]|[\w.-]+(?:/|\.git\b))")


def emails(page: Page, at: int, _: int) -> Iterator[Span]:
    text = page.text
    end = _domain_end(text, at + 1)
    start = _local_start(text, at) if end else at
    if start == at or end is None:
        return
    address = b"".join(text[start:end].lower().split())
    local, _at, domain = address.partition(b"@")
    if text[at - 1 : at].isspace() and not _is_cut_before_at(text, start, local, domain):
        return
    if local in (b"git", b"hg", b"password") or _REMOTE_PATH.match(text, end):
        return
    earliest = max(start - MAX_LOCAL_BYTES, 0)
    if _MAYBE_NO_ADDRESS.Match(text[earliest:at]) and (
        _LOGIN.search(text, earliest, start) or _MESSAGE_ID.search(text, earliest, at)
    ):
        return
    if _RESERVED.search(domain) or _STAND_IN_DOMAIN.search(domain) or _STAND_IN.fullmatch(address):
        return
    # `a@b.dot(c)` multiplies matrices, and `pkg@1.2.beta` names a version.
    is_code = (
        len(local) == 1 or text[end : end + 1] in (b"(", b"_") or re.match(rb"v?\d+\.", domain)
    )
    if not is_code or _ENDS_COMMONLY.search(domain):
        yield start, end


def _domain_end(text: bytes, start: int) -> int | None:
    whole = _DOMAIN.match(text, start)
    domain = whole[0] if whole else b""
    while (suffix := _FILE_SUFFIX.search(domain)) and suffix[0][1:] in _NOT_AN_ENDING:
        domain = domain[: suffix.start()]
    broken = _BROKEN_DOMAIN.match(text, start)
    if broken and _is_one_domain(broken[1], broken[2], domain):
        return broken.end()
    return start + len(domain) if b"." in domain else None


def _is_one_domain(head: bytes, tail: bytes, domain: bytes) -> bool:
    """Whether two words are the halves of a domain. `domain` is what the first is by itself."""
    joined = head.removesuffix(b"-") + tail
    if not (_ENDS_COMMONLY.search(joined) and _DOMAIN.fullmatch(joined)):
        return False
    if b"." not in domain:
        return True
    if b"." not in tail:
        return bool(_NO_WORD.search(joined))
    ending = domain.rpartition(b".")[2]
    return head.endswith(b"-") or (len(ending) > len(b"com") and not _ENDS_COMMONLY.search(domain))


def _local_start(text: bytes, at: int) -> int:
    start = _word_start(text, _before_break(text, at))
    if not text[start:at].strip():
        return at
    # The line may have been broken inside the name as well.
    cut = _before_break(text, start - (text[start - 1 : start] in (b".", b"_")))
    earlier = _word_start(text, cut)
    if earlier < cut and text[cut : cut + 1].isspace():
        fragment = text[earlier:cut]
        is_name = b"." in fragment or text[start - 1] in b"._"
        is_introduced = _is_introduced(text, earlier) and not _ENDS_COMMONLY.search(fragment)
        if fragment.endswith((b"-", b"_", b"+")) or (is_name and is_introduced):
            return earlier
    return start


def _is_introduced(text: bytes, start: int) -> bool:
    return bool(_INTRODUCTION.search(text, max(start - 10, 0), start))


def _before_break(text: bytes, end: int) -> int:
    gap = _BREAK_BEFORE.search(text, max(end - 16, 0), end)
    return gap.start() if gap else end


def _word_start(text: bytes, end: int) -> int:
    word = _LOCAL.match(text[max(end - MAX_LOCAL_BYTES, 0) : end][::-1])
    return end - len(word[0].rstrip(b"._%+-")) if word else end


def _is_cut_before_at(text: bytes, start: int, local: bytes, domain: bytes) -> bool:
    """Whether `name @host.com` is an address, rather than a word before a handle or decorator."""
    is_name = re.search(rb"\w[._]\w", local) or _is_introduced(text, start)
    return bool(is_name and _ENDS_COMMONLY.search(domain))
