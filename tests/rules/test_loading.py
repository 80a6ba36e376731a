"""Rule files: what they mean, how they merge, and how mistakes are told."""

from pathlib import Path

import pytest

from atlasd.pipeline.naming import path_key, rule_tags, rule_url
from atlasd.rules import ConfigError, bundled_names, load_rules


@pytest.fixture
def rules(tmp_path):
    def load(text, **others):
        for name, content in {"rules": text, **others}.items():
            data = content if isinstance(content, bytes) else content.encode()
            (tmp_path / f"{name}.yaml").write_bytes(data)
        return load_rules(tmp_path / "rules.yaml")

    return load


def problems(rules, text, **others):
    with pytest.raises(ConfigError) as caught:
        rules(text, **others)
    return [
        str(problem._replace(file=Path(problem.file).name)) for problem in caught.value.problems
    ]


@pytest.mark.parametrize("name", bundled_names())
def test_every_bundled_file_loads(name):
    assert load_rules(name).layers[-1].name == name


def test_lists_add_up_maps_merge_and_values_are_replaced(rules):
    base = """
        main: [.base]
        junk: {ids: [one]}
        metadata: {a: {default: x}, b: {default: x}}
        acl: [{match: "**", tags: [staff]}]
        dedup: {group: g, priority: 1}
        redact: {patterns: [{name: ticket, pattern: 'T-\\d+'}]}
    """
    own = """
        extends: [base.yaml]
        main: [.own]
        junk: {ids: [two]}
        metadata: {b: {default: y}}
        acl: [{match: hr/, tags: [hr]}]
        dedup: {priority: 2}
        redact: {builtin: [ip], patterns: []}
    """
    merged = rules(own, base=base)
    assert merged.main[:2] == (".own", ".base")
    assert merged.junk.ids[-2:] == ("one", "two")
    assert {name: field.default for name, field in merged.metadata.items()} == {"a": "x", "b": "y"}
    assert (rule_tags(merged, "hr/a.md"), rule_tags(merged, "a.md")) == (["hr"], ["staff"])
    assert (merged.dedup.group, merged.dedup.priority) == ("g", 2)
    assert {"email", "ip", "ticket"} <= set(merged.redact.names)


def test_the_nearer_file_decides_what_redaction_is_off(rules):
    base = "redact: {disable: [phone, card], patterns: [{name: ticket, pattern: T-1}]}"
    names = rules(
        "extends: base.yaml\nredact: {builtin: phone, disable: ticket}", base=base
    ).redact.names
    assert ("phone" in names, "card" in names, "ticket" in names) == (True, False, False)


def test_values_stay_as_typed(rules):
    loaded = rules("metadata: {version: {default: 3.10}}\nacl: [{match: '*', tags: [no, 007]}]")
    assert loaded.metadata["version"].default == "3.10"
    assert rule_tags(loaded, "a") == ["007", "no"]


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "windows-1252"])
@pytest.mark.parametrize("line_end", ["\n", "\r\n", "\r"])
def test_a_file_may_be_saved_in_any_usual_way(rules, encoding, line_end):
    text = "# Règles\njunk:\n  classes:\n    - café\nkeep:\n".replace("\n", line_end)
    assert rules(text.encode(encoding)).junk.classes[-1] == "café"


def test_an_empty_file_is_the_default(rules):
    assert rules("# Nothing yet.\n").main == load_rules().main


def test_every_mistake_is_told_with_file_line_and_key(rules):
    text = "junk:\n  clases: [a]\nredact:\n  builtin: [ipp]\nmetadata:\n  a: {selct: b}\n"
    assert problems(rules, text) == [
        "rules.yaml:2: junk.clases: unknown key; did you mean 'classes'?",
        "rules.yaml:4: redact.builtin[0]: unknown value 'ipp'; did you mean 'ip'?",
        "rules.yaml:6: metadata.a.selct: unknown key; did you mean 'select'?",
    ]


@pytest.mark.parametrize(
    ("text", "told"),
    [
        ("main: ['a[']", "1: main[0]: invalid CSS selector"),
        ("junk: {classes: [.ad]}", "selectors go under junk.selectors"),
        ("junk: {}\njunk: {}", "2: junk: given twice, first on line 1"),
        ("junk:\n\tids: [a]", "indent with spaces"),
        ("dedup: {priority: 3}", "dedup.priority: a priority needs a dedup.group"),
        ("redact: {disable: [phnoe]}", "did you mean 'phone'?"),
        ("redact: {patterns: [{name: a, pattern: '(?<=a)b'}]}", "look-around"),
        ('redact: {patterns: [{name: a, pattern: "\\d+"}]}', "single quotes"),
        ("extends: [mkdocs-materal]", "extends[0]: no bundled rules named"),
        ("extends: [rules.yaml]", "a cycle"),
        ("url: 'https:{pth}'", "did you mean 'path'?"),
        ("encoding: klingon", "unknown text encoding"),
        ("acl: [{match: 'hr\\pay', tags: [a]}]", "has a backslash"),
        ("acl: [{match: '!hr', tags: [a]}]", "cannot start with !"),
        ("parsers: [{match: '!a.md', use: text}]", "cannot start with !"),
        ("records: [{match: '!a.json', body: text}]", "cannot start with !"),
        ("acl: [{match: hr}]", "acl[0].tags: is required"),
        ("fidelity: {min: 95}", "fidelity.min"),
        ("- a list", "expected a map"),
        ("- " * 100_000, "nest"),
        ("a: &a [*a]", "expands to more than"),
    ],
    ids=lambda value: value[:25],
)
def test_a_mistake_names_its_cause(rules, text, told):
    (problem,) = problems(rules, text)
    assert told in problem


def test_an_alias_bomb_is_refused(rules):
    lines = [f"k{n}: &k{n} [{', '.join([f'*k{n - 1}'] * 9)}]" for n in range(1, 12)]
    (problem,) = problems(rules, "\n".join(["k0: &k0 [x]", *lines]))
    assert "expands to more than" in problem


def test_a_mistake_in_an_extended_file_names_that_file(rules):
    assert problems(rules, "extends: [base.yaml]", base="\nmian: [a]") == [
        "base.yaml:2: mian: unknown key; did you mean 'main'?"
    ]


@pytest.mark.parametrize("path", ["a/index.html", "a/README.md", "a.md", "a/Index.HTM"])
def test_the_forms_of_one_page_share_a_key(path):
    assert path_key(path) == "a"


def test_a_path_stays_text_in_its_url(rules):
    loaded = rules("url: https://example.com/{key}/")
    assert rule_url(loaded, "a #1?.md", "a #1?") == "https://example.com/a%20%231%3F/"
    assert rule_url(loaded, "index.md", "index") == "https://example.com/"
