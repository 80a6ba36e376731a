"""`atlasd rules`: the commands for writing a rule file."""

import sys
from collections.abc import Iterator, Sequence
from dataclasses import asdict
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from atlasd.cli.common import (
    BAD_USAGE,
    FAILED,
    ConfigOption,
    JsonOption,
    RulesOption,
    SourceOption,
    check_choice,
    complain,
    emit,
    emit_json,
    fail,
    rules_named,
    table,
)
from atlasd.cli.sites import (
    PagesArgument,
    ReferencesOption,
    chosen_sites,
    excerpt,
    locate,
    only_site,
    score,
    setup_at,
    tracked,
)

if TYPE_CHECKING:
    from atlasd.authoring.diff import PageDiff
    from atlasd.authoring.explain import Account, Effect

SHOWN_PIECES = 5  # of what one rule removed, or one page gained or lost, unless --all is given

app = typer.Typer(help="Write, explain and test rule files.", no_args_is_help=True)
AllOption = Annotated[bool, typer.Option("--all", help="Show all text, at full length.")]


@app.command("list")
def list_bundled(as_json: JsonOption = False) -> None:
    """List the bundled rule files."""
    from atlasd.authoring.catalogue import bundled

    if as_json:
        emit_json(map(asdict, bundled()))
    else:
        emit(table([(entry.name, entry.description) for entry in bundled()]))


@app.command()
def suggest(
    pages: PagesArgument = None,
    references: ReferencesOption = None,
    rules: Annotated[str | None, typer.Option(help="Rules to start from and extend.")] = None,
    theme: Annotated[bool, typer.Option(help="Build on the bundled theme that matches.")] = True,
    config: ConfigOption = None,
    source: SourceOption = None,
) -> None:
    """Learn a rule file from a site's own pages, and print it."""
    from atlasd.authoring import suggest as learning

    site = only_site(chosen_sites(pages, rules, references, config, source))
    report = complain if sys.stderr.isatty() else lambda step: None
    try:
        suggestion = learning.suggest(site, theme, report)
    except learning.NothingToLearn as error:
        fail(error)
    if references and suggestion.fidelity is None:
        fail(f"no page has a reference in {references}; a.html needs an a.md there", BAD_USAGE)
    emit([suggestion.text], end="")


@app.command()
def explain(
    page: Annotated[Path, typer.Argument(metavar="FILE", exists=True, dir_okay=False)],
    rules: RulesOption = None,
    config: Annotated[
        Path | None,
        typer.Option("--config", "-c", metavar="FILE", help="Use the rules of the page's source."),
    ] = None,
    everything: AllOption = False,
    as_json: JsonOption = False,
) -> None:
    """Show a page's theme and container, what each rule removed, and which file said so."""
    from atlasd.authoring.explain import explain_page
    from atlasd.authoring.site import file_site
    from atlasd.failure import ParseError, Reason

    if config and rules:
        fail("give either --rules or --config, not both", BAD_USAGE)
    if config:
        site, path = locate(page, setup_at(config, None), None)
    else:
        site, path = file_site(page, rules_named(rules)), page.name
    try:
        account = explain_page(site, path)
    except ParseError as error:
        fail(f"{page}: {error}", BAD_USAGE if error.reason is Reason.NO_PARSER else FAILED)
    if as_json:
        emit_json([asdict(account)])
    else:
        emit(_account_lines(account, everything))


@app.command()
def diff(
    candidate: Annotated[str, typer.Argument(help="A rule file, or a bundled name.")],
    pages: PagesArgument = None,
    rules: Annotated[str | None, typer.Option(help="The rules to compare it with.")] = None,
    references: ReferencesOption = None,
    config: ConfigOption = None,
    source: SourceOption = None,
    everything: AllOption = False,
    as_json: JsonOption = False,
) -> None:
    """Show what other rules would change, page by page. Exits 1 if a page gets worse."""
    from atlasd.authoring.diff import diff_page, with_references_of

    new_rules = rules_named(candidate)
    site = only_site(chosen_sites(pages, rules, references, config, source))
    site = with_references_of(site, new_rules)
    if not site.paths:
        fail(f"{site.folder.root} holds no file that atlasd reads")
    diffs = [diff_page(site, path, new_rules) for path in tracked("Comparing", site.paths)]
    worse = sum(page.worse is not None for page in diffs)
    if as_json:
        emit_json(map(asdict, diffs))
    else:
        emit(line for page in diffs for line in _diff_lines(page, everything))
        changed = sum(page.changed for page in diffs)
        emit([f"{len(diffs):,} files: {changed:,} changed, {worse:,} worse"])
    raise typer.Exit(FAILED if worse else 0)


@app.command("test")
def run_tests(
    files: Annotated[list[str], typer.Argument(metavar="RULES...", help="Rule files.")],
    as_json: JsonOption = False,
) -> None:
    """Run the cases that rule files keep under `tests`."""
    from atlasd.authoring.cases import run_cases

    loaded = {name: rules_named(name) for name in files}
    for name, rules in loaded.items():
        if not rules.tests:
            fail(f"{name} has no cases; add them under `tests:`", BAD_USAGE)
    results = [result for rules in loaded.values() for result in run_cases(rules)]
    failed = sum(bool(result.failures) for result in results)
    if as_json:
        emit_json(map(asdict, results))
    else:
        emit(f"{result.page}: {failure}" for result in results for failure in result.failures)
        emit([f"{len(results) - failed:,} passed, {failed:,} failed"])
    raise typer.Exit(FAILED if failed else 0)


@app.command()
def schema(
    name: Annotated[str, typer.Argument(metavar="[rules|config]")] = "rules",
    out: Annotated[
        Path | None, typer.Option(metavar="DIR", help="Write both schemas to this folder.")
    ] = None,
) -> None:
    """Print the JSON Schema that gives editors completion."""
    from atlasd.authoring.schema import MODELS, schema_text

    check_choice("schema", name, MODELS)
    if out is None:
        emit([schema_text(name)], end="")
        return
    try:
        out.mkdir(parents=True, exist_ok=True)
        for each in MODELS:
            (out / f"{each}.schema.json").write_text(schema_text(each), encoding="utf-8")
    except OSError as error:
        fail(f"cannot write to {out}: {error.strerror}")


def _account_lines(account: "Account", everything: bool) -> Iterator[str]:
    chooser = f"{account.main} (from {account.main_file})" if account.main else "the content finder"
    yield from table(
        [
            ("theme", f"{account.theme or 'none'}: {account.theme_reason}"),
            ("main", f"{account.main_element}, chosen by {chooser}"),
            ("result", account.failure or f"{account.words:,} words, titled {account.title!r}"),
            *((f"metadata.{name}", excerpt(value)) for name, value in account.metadata.items()),
        ]
    )
    for verb, effects in (("removed", account.removed), ("kept", account.kept)):
        for effect in effects:
            yield from _effect_lines(verb, effect, everything)


def _effect_lines(verb: str, effect: "Effect", everything: bool) -> Iterator[str]:
    origin = f" (from {effect.file})" if effect.file else ""
    yield f"\n{verb} {len(effect.pieces):,} by {effect.rule}{origin}"
    pieces = sorted(dict.fromkeys(effect.pieces), key=lambda piece: not piece.text)
    yield from _some("  ", [f"<{p.element}> {p.text}".rstrip() for p in pieces], everything)


def _diff_lines(page: "PageDiff", everything: bool) -> Iterator[str]:
    before, after = page.before, page.after
    if not page.changed and before.fidelity is None:
        return
    parts = [page.path]
    if before.fidelity is not None:
        parts.append(f"fidelity {score(before.fidelity)} -> {score(after.fidelity)}")
    if before.structure != after.structure:
        parts.append(f"structure {score(before.structure)} -> {score(after.structure)}")
    parts.append(f"words {before.words:,} -> {after.words:,}" if page.changed else "unchanged")
    yield "  ".join([*parts, f"WORSE: {page.worse}"] if page.worse else parts)
    if before.failure != after.failure:
        yield f"  {before.failure or 'a document'} -> {after.failure or 'a document'}"
    yield from _some(
        "  ", [f"{f.name}: {f.before!r} -> {f.after!r}" for f in page.fields], everything
    )
    yield from _some("  - ", page.lost, everything)
    yield from _some("  + ", page.gained, everything)


def _some(prefix: str, texts: Sequence[str], everything: bool) -> Iterator[str]:
    shown = texts if everything else [excerpt(text) for text in texts[:SHOWN_PIECES]]
    yield from (prefix + text for text in shown)
    if len(texts) > len(shown):
        yield f"{prefix}… and {len(texts) - len(shown):,} more (--all)"
