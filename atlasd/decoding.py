"""The one way from bytes to text."""

DEFAULT_ENCODING = "windows-1252"


def decode(data: bytes, encoding: str = DEFAULT_ENCODING) -> str:
    """Text with `\\n` line ends. `encoding` is for files that are not Unicode."""
    from bs4.dammit import UnicodeDammit  # slow to import, and many commands decode nothing

    if not data:
        return ""
    text = UnicodeDammit(data, user_encodings=["utf-8", encoding]).unicode_markup or ""
    return text.replace("\r\n", "\n").replace("\r", "\n")


def searchable(data: bytes) -> bytes:
    """Bytes in which ASCII stands for itself: UTF-16 becomes UTF-8, and the rest stays as it is."""
    return decode(data).encode() if data.startswith((b"\xff\xfe", b"\xfe\xff")) else data
