"""Text documents: DOCX, DOC, ODT and RTF."""

import email

from atlasd.decoding import decode
from atlasd.document import Block
from atlasd.failure import ParseError, Reason
from atlasd.parsers import text
from atlasd.parsers.contract import Input, Parsed
from atlasd.parsers.cycles import without_cycle_collection
from atlasd.parsers.html import convert_fragment
from atlasd.parsers.office import library, marks, opendocument
from atlasd.parsers.office.blocks import convert
from atlasd.parsers.office.compound import Compound
from atlasd.parsers.office.opening import open_container
from atlasd.parsers.office.properties import Properties, properties
from atlasd.parsers.office.word import doc, docx, rtf
from atlasd.rules import Rules

_MAX_INSERT_DEPTH = 3


@without_cycle_collection()
def parse(file: Input, rules: Rules) -> list[Parsed]:
    declared, blocks = _read(file.data, file.url, 0)
    return declared.of(blocks)


def _read(data: bytes, url: str | None, depth: int) -> tuple[Properties, list[Block]]:
    if data.startswith(rtf.SIGNATURE):
        return rtf.properties(data), convert(library.read(rtf.as_shown(data), "rtf"), url)
    container = open_container(data)
    if isinstance(container, Compound):
        data, boxes = doc.as_shown(container)
        blocks = convert(library.read(data, "doc"), url) + text.convert(boxes)
    elif opendocument.CONTENT in container:
        data = container.edited({opendocument.CONTENT: opendocument.as_shown(container)})
        blocks = convert(library.read(data, "odt"), url)
    else:
        data, inserts = docx.as_shown(container)
        inserted = (_insert(insert, url, depth + 1) for insert in inserts)
        blocks = [
            part
            for block in convert(library.read(data, "docx"), url)
            for part in (next(inserted, []) if block.text == marks.INSERT else [block])
        ]
    return properties(container), blocks


def _insert(data: bytes, url: str | None, depth: int) -> list[Block]:
    if data.startswith((b"PK", rtf.SIGNATURE)):
        if depth > _MAX_INSERT_DEPTH:
            detail = f"documents are inserted in each other over {_MAX_INSERT_DEPTH} levels deep"
            raise ParseError(Reason.TOO_COMPLEX, detail)
        return _read(data, url, depth)[1]
    if data.lstrip()[:13].lower() == b"mime-version:":
        pages = (
            p for p in email.message_from_bytes(data).walk() if p.get_content_subtype() == "html"
        )
        body = next((page.get_payload(decode=True) for page in pages), None)
        data = body if isinstance(body, bytes) else b""
    content = decode(data)
    return convert_fragment(content, url) if content.lstrip()[:1] == "<" else text.convert(content)
