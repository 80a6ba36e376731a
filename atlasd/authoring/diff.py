"""What a candidate rule file would change on a page."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, replace

from atlasd.authoring.site import LocalSite, redacted, references_in
from atlasd.disk import printable
from atlasd.document import STAMPS, Document
from atlasd.failure import ParseError, Reason
from atlasd.pipeline.run import safely_redact
from atlasd.quality.fidelity import Reading, compare
from atlasd.rules import Rules
from atlasd.visible import spans

# Without a reference, lost text may be the junk that the edit was for. This much of it is not.
MAX_UNJUDGED_LOSS = 0.5


@dataclass(frozen=True)
class Outcome:
    """A page under one set of rules."""

    words: int
    fidelity: float | None  # None without a reference
    structure: float | None
    failure: str | None


@dataclass(frozen=True)
class FieldChange:
    name: str
    before: str | None
    after: str | None


@dataclass(frozen=True)
class PageDiff:
    path: str
    before: Outcome
    after: Outcome
    changed: bool
    worse: str | None  # a phrase that says how
    gained: Sequence[str]  # paragraphs, headings, rows, items and code lines
    lost: Sequence[str]
    fields: Sequence[FieldChange]


def with_references_of(site: LocalSite, candidate: Rules) -> LocalSite:
    """A site without references of its own is held against those that the candidate names."""
    return replace(site, references=site.references or references_in(None, candidate))


def diff_page(site: LocalSite, path: str, candidate: Rules) -> PageDiff:
    """Text is shown with all that either set of rules hides taken out."""
    (old, old_error), (new, new_error) = (_parse(site, path, r) for r in (site.rules, candidate))
    wanted = next(filter(None, (site.wanted_for(path, d.key) for d in (*old, *new))), None)
    before, after = _outcome(old, old_error, wanted), _outcome(new, new_error, wanted)
    on_purpose = new_error is not None and new_error.reason is Reason.NOT_CONTENT
    changed = [(d.blocks, _fields([d])) for d in old] != [(d.blocks, _fields([d])) for d in new]
    exposure = _exposure(old, new, site.rules, candidate)
    old, new = (
        [redacted(d, site.rules, candidate) for d in side if changed] for side in (old, new)
    )
    was, now = _fields(old), _fields(new)
    return PageDiff(
        path=printable(path),
        before=before,
        after=after,
        changed=changed or bool(exposure),
        worse=exposure or _how_worse(before, after, on_purpose),
        gained=_only_in(new, old),
        lost=_only_in(old, new),
        fields=[
            FieldChange(k, was.get(k), now.get(k))
            for k in was | now
            if old and new and was.get(k) != now.get(k)
        ],
    )


def _parse(site: LocalSite, path: str, rules: Rules) -> tuple[list[Document], ParseError | None]:
    try:
        return site.parse(path, rules), None
    except ParseError as error:
        return [], error


def _outcome(
    documents: list[Document], error: ParseError | None, wanted: Reading | None
) -> Outcome:
    got = Reading([span for document in documents for span in spans(document.text)])
    fidelity, structure = compare(got, wanted)[:2] if wanted else (None, None)
    return Outcome(len(got.words), fidelity, structure, str(error) if error else None)


def _exposure(
    old: Sequence[Document], new: Sequence[Document], rules: Rules, candidate: Rules
) -> str | None:
    """Rules that were written afresh tend to lack the old ones' `acl` and `redact`."""
    if any(d.acl_tags for d in old) and new and not any(d.acl_tags for d in new):
        return "loses its access tags"
    if rules.redact == candidate.redact:
        return None
    shown = {kind for d in new for kind in safely_redact(redacted(d, candidate), rules)[1]}
    return f"no longer redacts {', '.join(sorted(shown))}" if shown else None


def _how_worse(before: Outcome, after: Outcome, skipped_on_purpose: bool) -> str | None:
    if before.fidelity is not None and after.fidelity is not None:
        if after.fidelity < before.fidelity:
            return "fidelity fell"
        return "structure fell" if (after.structure or 0) < (before.structure or 0) else None
    if skipped_on_purpose or after.words >= MAX_UNJUDGED_LOSS * before.words:
        return None
    return f"lost {1 - after.words / before.words:.0%} of its words"


def _only_in(documents: Sequence[Document], others: Sequence[Document]) -> list[str]:
    own, other = (
        [s.text.strip() for d in side for s in spans(d.text)] for side in (documents, others)
    )
    return list((Counter(own) - Counter(other)).elements())


def _fields(documents: Sequence[Document]) -> dict[str, str | None]:
    fields: dict[str, str | None] = {}
    for document in documents[:1]:
        fields = {"key": document.key, "title": document.title, "url": document.url}
        fields["acl_tags"] = ", ".join(document.acl_tags) or None
        fields |= {f"metadata.{k}": v for k, v in document.metadata.items() if k not in STAMPS}
    return fields
