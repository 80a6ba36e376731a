"""The stages for one file, and the one place where their errors become reasons."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple

from atlasd.document import Document
from atlasd.failure import ParseError, Reason, unexpected
from atlasd.flags import Flag
from atlasd.parsers.contract import Input, Parsed
from atlasd.parsers.registry import parser_for
from atlasd.parsers.sniffing import reader_of
from atlasd.pipeline import naming
from atlasd.pipeline.access import servable
from atlasd.pipeline.assembly import Origin, assemble
from atlasd.pipeline.sidecar import read_sidecar
from atlasd.quality.signals import Signals, signals
from atlasd.redact import redact, redact_text
from atlasd.rules import Rules

VERSION = 1  # raise it when a stage after the parsers gives other output


class Result(NamedTuple):
    document: Document  # redacted: the only field that may be shown or kept
    redactions: Counter[str]
    parsed: Parsed
    original: Document
    signals: Signals


def process(
    file: Input, origin: Origin, rules: Rules, reference: Document | None = None
) -> list[Result]:
    """The file's documents. Raises `ParseError`, whose text is redacted too."""
    documents = unredacted(file, origin, rules)
    results = []
    for parsed, document in documents:
        found = signals(document, parsed)
        if found.evidence:
            evidence = {**found.evidence, **document.quality.evidence}
            document = replace(document, quality=replace(document.quality, evidence=evidence))
        if reference is not None and len(documents) == 1:
            document = _scored(document, reference, rules)
        results.append(Result(*safely_redact(document, rules), parsed, document, found))
    return results


def unredacted(file: Input, origin: Origin, rules: Rules) -> list[tuple[Parsed, Document]]:
    """The file's documents before redaction: for measuring, never for output."""
    parser = parser_for(file.path, rules)
    if parser is None:
        raise ParseError(Reason.NO_PARSER, "no parser reads this kind of file")
    if rules.url:
        file = replace(file, url=naming.rule_url(rules, file.path, naming.path_key(file.path)))
    try:
        parser = reader_of(file, parser, rules)
        name = f"{parser.name}/{parser.version}"
        sidecar = read_sidecar(file)
        if sidecar and sidecar.url:
            file = replace(file, url=sidecar.url)
        parts = [part for part in parser.parse(file, rules) if part.blocks]
        _check(parts, parser.name, file.data)
        parts = [sidecar.applied_to(part) for part in parts] if sidecar else parts
        parts = servable(parts, naming.rule_tags(rules, file.path), parser.why_private(file))
        return [(part, assemble(part, origin, rules, name)) for part in parts]
    except ParseError as error:
        failure = ParseError(error.reason, redact_text(error.detail, rules.redact))
    except Exception as error:
        failure = unexpected(error)
    raise failure  # outside the handler, so that it carries no unredacted cause


def safely_redact(document: Document, rules: Rules) -> tuple[Document, Counter[str]]:
    try:
        return redact(document, rules.redact)
    except Exception as error:
        cause = unexpected(error).detail
    raise ParseError(Reason.REDACTION_FAILED, f"{cause}; nothing is published")


def _check(parts: Sequence[Parsed], parser: str, data: bytes) -> None:
    if not parts and parser == "html" and b"<script" in data.lower():
        raise ParseError(Reason.SCRIPT_ONLY, "a JavaScript shell with no text; render it first")
    if not parts:
        raise ParseError(Reason.EMPTY, "the file holds no text")
    if len(parts) > 1:
        part, count = Counter(part.part for part in parts).most_common(1)[0]
        if count > 1:
            raise ParseError(Reason.CORRUPT, f"{count} of its records have the id {part!r}")


def _scored(document: Document, reference: Document, rules: Rules) -> Document:
    from atlasd.quality.fidelity import compare

    words, structure, counts = compare(document, reference)
    least = rules.fidelity.min
    evidence = dict(document.quality.evidence)
    for flag, name, score in (
        (Flag.LOW_FIDELITY, "Fidelity", words),
        (Flag.LOW_STRUCTURE, "The structure score", structure),
    ):
        if score < least:
            evidence[flag.value] = f"{name} is {score:.3f}, under {least:g}. {counts}"
    quality = replace(
        document.quality, evidence=evidence, fidelity=round(words, 5), structure=round(structure, 5)
    )
    return replace(document, quality=quality)
