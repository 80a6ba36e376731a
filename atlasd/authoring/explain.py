"""What the rules do to one page, and which rule file said so."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from atlasd.authoring.excerpts import Excerpts
from atlasd.authoring.site import LocalSite, redacted
from atlasd.document import STAMPS
from atlasd.failure import ParseError, Reason
from atlasd.parsers import html
from atlasd.redact import redact_text
from atlasd.visible import spans, words


@dataclass(frozen=True)
class Piece:
    element: str
    text: str


@dataclass(frozen=True)
class Effect:
    """All that one rule removed, or kept."""

    rule: str
    file: str | None  # a bundled name or a path; None for the content finder
    pieces: Sequence[Piece]


@dataclass(frozen=True)
class Account:
    path: str
    theme: str | None
    theme_reason: str
    main: str | None  # the selector that matched; None if the content finder chose
    main_file: str | None
    main_element: str
    removed: Sequence[Effect]
    kept: Sequence[Effect]
    failure: str | None  # why the page gives no document
    title: str | None
    metadata: Mapping[str, str]
    words: int


def explain_page(site: LocalSite, path: str) -> Account:
    """Raises `ParseError` for a file that is not HTML."""
    if site.format_of(path) != "html":
        raise ParseError(Reason.NO_PARSER, "only HTML pages have a theme, a container and junk")
    file = site.read(path)
    told = html.explain(file, site.rules)
    try:
        document, failure = redacted(site.parse(path)[0], site.rules), None
    except ParseError as error:
        document, failure = None, str(error)
    excerpts = Excerpts(file, site.rules)
    metadata = document.metadata if document else {}
    return Account(
        path=file.path,
        theme=told.theme,
        theme_reason=told.theme_reason,
        main=told.main,
        main_file=told.main_layer,
        main_element=redact_text(told.main_element, site.rules.redact),
        removed=_by_rule(told.removals, site, excerpts),
        kept=_by_rule(told.kept, site, excerpts),
        failure=failure,
        title=document.title if document else None,
        metadata={name: value for name, value in metadata.items() if name not in STAMPS},
        words=sum(len(words(span.text)) for span in spans(document.text)) if document else 0,
    )


def _by_rule(
    decisions: Sequence[html.Removal | html.Kept], site: LocalSite, excerpts: Excerpts
) -> list[Effect]:
    pieces: dict[tuple[str, str | None], list[Piece]] = {}
    for decision in decisions:
        element = redact_text(decision.element, site.rules.redact)
        piece = Piece(element, excerpts.of(decision.text) or "")
        pieces.setdefault((decision.rule, decision.layer), []).append(piece)
    return [Effect(*origin, found) for origin, found in pieces.items()]
