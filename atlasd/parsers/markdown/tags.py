"""JSX components, Hugo shortcodes and Liquid tags: three spellings of a name with arguments."""

import re
from collections.abc import Mapping
from typing import Literal, NamedTuple

from atlasd import markdown
from atlasd.parsers.markdown import boxes

MAX_BRACE_DEPTH = 6

_STRING = r"""\"[^"]*+"|'[^'\n]*+'"""
_BRACES = r"\{[^{}]*+\}"
for _ in range(MAX_BRACE_DEPTH):
    _BRACES = rf"\{{(?:[^{{}}]++|{_BRACES})*+\}}"
_PROPS = rf"""(?:\s(?:[^<>{{}}"'/]++|{_STRING}|{_BRACES}|/(?!>))*+)?"""
# Liquid is also what many pages write about, so only tags known to be layout count.
_LIQUID_NAMES = (
    "raw|comment|highlight|include|include_relative|link|post_url|hint|callout|note|tip|warning"
    "|tabs|tab|code|content-ref|stepper|step"
)
COMPONENT = r"[A-Z][A-Z.]*[a-z]"  # how its name starts; one all in capitals may be HTML
TAG = re.compile(
    rf"<(?P<jsx>/?{COMPONENT}[\w.]*+)(?P<props>{_PROPS})(?P<lone>/?)>"
    r"|\{\{[<%]\s*+(?P<hugo>/? ?\w[\w/.-]*+)(?P<params>(?:[^{}]|\{(?!\{))*?)[>%]\}\}"
    rf"|\{{%-?\s*+(?P<liquid>(?:end|/)?(?:{_LIQUID_NAMES}))(?![\w-])(?P<rest>[^%{{\n]*+)%\}}"
)
HTML_TAG = re.compile(rf"<[a-z][\w-]*+{_PROPS}/?>")
_EXPRESSION_PROP = re.compile(rf"\s(?:[\w-]++=)?{_BRACES}|({_STRING})")
_ARGUMENT = re.compile(rf"(?:([\w:-]++)=)?({_STRING}|{_BRACES}|[^\s\"']++)")
_LITERAL = re.compile(r"""\{?\s*(["'`])(.*)\1\s*\}?""", re.S)
_OBJECT = re.compile(r"\{[^{}]*\}")
_FIELD = re.compile(r"""(\w+): *(["'])(.*?)\2""")
_HTML_NAMES = frozenset(["br", "div", "summary", "table", "tbody", "td", "th", "thead", "tr"])
_LINK_MAKERS = frozenset(["ref", "relref", "link", "post_url"])


class Tag(NamedTuple):
    syntax: Literal["jsx", "hugo", "liquid"]
    name: str  # in lower case
    closes: bool
    lone: bool  # it closes itself
    named: Mapping[str, str]
    unnamed: tuple[str, ...]

    def first(self, *names: str) -> str | None:
        return next((self.named[name] for name in names if self.named.get(name)), None)


def read(match: re.Match[str]) -> Tag | None:
    """None for HTML that is merely written with a capital."""
    if name := match["jsx"]:
        if name.lower().lstrip("/") in _HTML_NAMES:
            return None
        return _tag("jsx", name, match["props"], bool(match["lone"]))
    if name := match["hugo"]:
        return _tag("hugo", name, match["params"], match["params"].rstrip().endswith("/"))
    return _tag("liquid", re.sub("^end", "/", match["liquid"]), match["rest"], False)


def arguments(text: str) -> tuple[dict[str, str], tuple[str, ...]]:
    """Named and unnamed arguments. One that only running the page would give is left out."""
    named, unnamed = {}, []
    for name, value in _ARGUMENT.findall(text):
        if literal := _LITERAL.fullmatch(value):
            value = literal[2]
        elif value.startswith("{"):
            continue
        if name:
            named[name.lower()] = value
        else:
            unnamed.append(value)
    return named, tuple(unnamed)


def tab_labels(match: re.Match[str]) -> dict[str, str]:
    """By value, where a set of tabs lists them: `values={[{label: "Linux", value: "a"}]}`."""
    objects = _OBJECT.findall(match["props"] or "")
    tabs = ({name: text for name, _, text in _FIELD.findall(each)} for each in objects)
    return {tab["value"]: tab["label"] for tab in tabs if tab.keys() >= {"value", "label"}}


def box(tag: Tag, labels: Mapping[str, str]) -> boxes.Box:
    title = tag.first("title", "label", "header", "summary", "caption", "name", "path")
    kind = tag.first("type", "style", "color", "variant")
    given = tag.unnamed[0] if tag.unnamed and tag.syntax != "jsx" else None
    if tag.name in boxes.ADMONITIONS:
        kind = kind or given
    elif tag.name in boxes.TABS or tag.name in boxes.DETAILS:
        value = tag.first("value")
        title = title or given or labels.get(value or "", value)
    elif tag.name in ("tabs", "tabpane"):  # its name is an id
        title = None
    if title and (href := tag.first("href", "to")):
        title = markdown.link(title, href)
    return boxes.named(tag.name, title, kind if kind in boxes.ADMONITIONS else None)


def shown(tag: Tag) -> str | None:
    """What a tag without a body shows, as Markdown. None where only its generator can know."""
    if tag.name in _LINK_MAKERS and tag.syntax != "jsx":
        return tag.first("path") or " ".join(tag.unnamed[:1])
    texts = [tag.first("title", "label", "text"), tag.first("description", "caption")]
    if source := tag.first("src"):
        texts.insert(0, markdown.image(tag.first("alt") or "", source))
    elif alt := tag.first("alt"):
        texts.insert(0, alt)
    elif texts[0] and (href := tag.first("href", "to", "link")):
        texts[0] = markdown.link(texts[0], href)
    return " ".join(filter(None, texts)) or None


def without_expressions(html_tag: str) -> str:
    """A JSX element such as `<div style={{gap: 1}}>` as the HTML tag that it is."""
    return _EXPRESSION_PROP.sub(lambda match: match[1] or "", html_tag).replace(
        "className", "class"
    )


def _tag(syntax: Literal["jsx", "hugo", "liquid"], name: str, text: str, lone: bool) -> Tag:
    bare = name.lstrip("/ ").lower()
    return Tag(syntax, bare, name.startswith("/"), lone, *arguments(text.rstrip("/- ")))
