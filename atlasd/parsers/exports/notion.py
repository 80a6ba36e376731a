"""Notion's exports: pages as Markdown or HTML, databases as CSV. Names end in the page's id.

What is content and what is junk in its HTML stands in rules/notion.yaml.
"""

import re
from collections.abc import Iterator, Mapping
from dataclasses import replace

from turbohtml import Document, Element, Text

from atlasd import markdown
from atlasd.document import Block
from atlasd.parsers import delimited
from atlasd.parsers.contract import Input, Parsed
from atlasd.parsers.exports.pages import checkbox, parse_page
from atlasd.parsers.exports.titling import under_title
from atlasd.parsers.html.tree import child_elements, plain, read_tree
from atlasd.parsers.markdown import convert, read_source
from atlasd.parsers.registry import NOTION_NAME
from atlasd.parsers.text import text_of
from atlasd.rules import Rules
from atlasd.rules.records import OWN_FIELDS
from atlasd.visible import heading_text

THEME = "notion"
_ID = re.compile(r" ?\b[0-9a-f]{32}\b")
_HEAD = re.compile(r"(\s*# .*\n)\n*((?:.+(?:\n|\Z))*)")
_PROPERTY = re.compile(r"([^\s:#>*`|!<\[-][^:]{0,59}): (.+)")
_SENTENCE_WORDS = 8  # a lone `Name: value` with more is a paragraph
_RELATION = re.compile(r" \([^\s()]*[0-9a-f]{32}[^\s()]*\)")  # a linked page's file or address
_CALLOUT = re.compile(r"^```.*?^```|^( *</?)aside>$", re.M | re.S)
_DATES = ("last edited time", "last edited", "last updated", "updated", "last modified")


def parse(file: Input, rules: Rules) -> list[Parsed]:
    named = NOTION_NAME.search(file.path)
    name, page_id = (named["title"].strip(), named["id"].lower()) if named else ("", "")
    suffix = file.path.rpartition(".")[2].lower()
    properties: Mapping[str, str] = {}
    if suffix == "csv":
        parsed = delimited.parse(file, rules)[0]
        parsed = replace(parsed, blocks=under_title(name, parsed.blocks))
    elif suffix in ("html", "htm"):
        tree = read_tree(file, rules.encoding)
        article = tree.select_one("article.page[id]")
        page_id = page_id or ((article and article.attr("id")) or "").replace("-", "")
        properties = dict(_properties(tree))
        _mend(tree)
        parsed = parse_page(tree.html, file, rules, THEME)
    else:
        parsed, properties = _markdown(text_of(file.data, rules.encoding), file.url)
    opening = parsed.blocks[0] if parsed.blocks else None
    title = heading_text(opening.text) if opening and opening.level == 1 else name
    folders = [_ID.sub("", folder) for folder in file.path.split("/")[:-1]]
    found = {
        **{f"property.{k}" if k in OWN_FIELDS else k: value for k, value in properties.items()},
        "id": page_id,
        "breadcrumb": " > ".join(filter(None, folders)),
    }
    dates = {key.lower(): value for key, value in properties.items()}
    page = replace(
        parsed,
        metadata={key: value for key, value in found.items() if value} | dict(parsed.metadata),
        title=_ID.sub("", title) or parsed.title,
        url=f"https://www.notion.so/{page_id}" if page_id and not file.url else None,
        updated_at=next((dates[key] for key in _DATES if dates.get(key)), parsed.updated_at),
    )
    return [page]


def _markdown(text: str, url: str | None) -> tuple[Parsed, dict[str, str]]:
    """A database's page has its properties below its title, one a line."""
    text = _CALLOUT.sub(lambda tag: f"{tag[1]}blockquote>\n" if tag[1] else tag[0], text)
    head = _HEAD.match(text)
    if head is None:
        return read_source(text, url), {}
    title = _ID.sub("", head[1])
    lines = [_PROPERTY.fullmatch(line.rstrip()) for line in head[2].splitlines()]
    properties = {line[1]: _RELATION.sub("", line[2]) for line in lines if line}
    is_prose = len(lines) == 1 and (
        len(head[2].split()) > _SENTENCE_WORDS or head[2].rstrip().endswith(".")
    )
    if not lines or not lines[0] or is_prose or 2 * len(properties) <= len(lines):
        return Parsed(convert(title + text[head.end(1) :], url)), {}
    rows: list[str] = []
    for line, written in zip(lines, head[2].splitlines(), strict=True):
        if line:
            rows.append(f"{line[1]}: {properties[name := line[1]]}")
        else:  # a value of several lines
            properties[name] += f" {written}"
            rows[-1] += f" {written}"
    body = convert(text[head.end() :], url)
    return Parsed([*convert(title, url), _list_of(rows), *body]), properties


def _list_of(rows: list[str]) -> Block:
    return markdown.list_of([markdown.Item([markdown.paragraph(markdown.escape(r))]) for r in rows])


def _properties(tree: Document) -> Iterator[tuple[str, str]]:
    """Each name and value. Their table becomes a list, as in a Markdown export."""
    for box in tree.select("td > .checkbox"):
        box.replace_with(Text("Yes" if box.matches(".checkbox-on") else "No"))
    for value in tree.select(
        "td > :is(.selected-value, .user, a) + :is(.selected-value, .user, a)"
    ):
        if type(value.previous_sibling) is Element:
            value.insert_before(Text(", "))
    for icon in tree.select("table :is(.icon, svg)"):
        icon.extract()
    for time in tree.select("table time"):
        time.text = time.text.removeprefix("@")
    for table in tree.select("table.properties"):
        rows = [child_elements(row) for row in table.select("tr")]
        pairs = [(plain(row[0]), plain(row[-1])) for row in rows if len(row) > 1 and plain(row[-1])]
        items: list[Element] = [Element("li", None, [Text(f"{k}: {v}")]) for k, v in pairs]
        table.replace_with(Element("ul", {"class": "properties"}, items))
        yield from pairs


def _mend(tree: Document) -> None:
    for box in tree.select("li > .checkbox"):
        box.replace_with(checkbox(box.matches(".checkbox-on")))
    for wrapper in tree.select('div[style^="display:contents"]'):
        wrapper.unwrap()
    # Every item is a list of its own. Going forward, each joins the list that is left above it.
    for kind in ("ul.bulleted-list", "ul.to-do-list", "ul.toggle", "ol.numbered-list"):
        for later in tree.select(f'{kind} + {kind}:not([start="1"])'):
            earlier = next(node for node in later.previous_siblings if type(node) is Element)
            for item in child_elements(later):
                earlier.append(item.extract())
            later.extract()
    for code in tree.select('code[class^="language-"]'):
        language = (code.attr("class") or "").removeprefix("language-").lower()
        code.attrs["class"] = f"language-{language.replace('plain text', 'none')}"
