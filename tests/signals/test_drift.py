"""Each kind of damage and of edit has a source of its own, and all go through the same passes."""

import re
from typing import NamedTuple

import pytest

from tests.harness import Project
from tests.signals.site import (
    PAGES,
    RULES,
    article,
    flags,
    page,
    paragraphs,
    publish,
    sentences,
    themed,
    with_banner,
)


def swap(*pairs):
    def change(html):
        for old, new in zip(pairs[::2], pairs[1::2], strict=True):
            html = re.sub(old, new, html, flags=re.S)
        return html

    return change


def last_section_outside(html):
    head, _, tail = html.rpartition("<section>")
    return f"{head}</div><div><section>{tail}"


MENU = "".join(f'<li><a href="{n}.html">{sentences(n, 1)}</a></li>' for n in range(200))
DAMAGE = {
    "renamed": ("theme_drift", swap('class="docs"', 'class="page"')),
    "no_metadata": ("metadata_lost", swap('name="doc"', 'name="document"')),
    "banner": ("boilerplate", with_banner),
    "long_menu": ("boilerplate", lambda html: with_banner(html, f'<ul class="tree">{MENU}</ul>')),
    "doubled": ("repeated_text", swap("(<h1>.*</table>)", r"\1\1")),
    "emptied": ("content_lost", swap("<section>.*</table>", "")),
    "blank": ("content_lost", swap("<nav>.*</table>", "")),
    "all_cut": ("content_lost", swap("(</h2><p>.*?</p>)<p>.*?</p>", r"\1")),
    "part_outside": ("content_lost", last_section_outside),
    "cut_off": ("content_lost", lambda html: html[: len(html) * 2 // 3]),
    "flat_code": ("content_lost", swap("pre>", "div>")),
    "one_flat_listing": ("content_lost", swap("<pre>([a-z]*.care.*?)</pre>", r"<div>\1</div>")),
    "one_line_code": ("content_lost", swap("\n", " ")),
    "flat_headings": ("content_lost", swap("h2>", "div>")),
    "flat_table": ("content_lost", swap("(?<=[</])t(able|r|d|h)>", "div>")),
    "mojibake": ("garbled_text", lambda html: html.encode().decode("cp1252")),
    "one_lost_letter": ("garbled_text", swap("é", "\ufffd")),
    "shell": ("placeholder_page", swap("<nav>.*</table>", '<script src="app.js"></script>')),
    "login": ("placeholder_page", swap("<h1>.*</table>", "<p>Please sign in to continue.</p>")),
}
EDITS = {
    "rewrite": swap("<section>.*</table>", lambda old: paragraphs(old[0], 6)),
    "shorter_rewrite": swap("<section>.*</table>", lambda old: paragraphs(old[0], 4)),
    "new_section": swap(
        "<table>.*", lambda old: f"<h2>Further reading</h2>{paragraphs(old[0], 1)}{old[0]}"
    ),
    "new_example": swap("<table>", "<pre>import kettle_library</pre><table>"),
    "version_bump": swap("Release 1.4 of March", "Release 2.0rc1 of September"),
    "section_removed": swap(r'(content="d[01]".*)<section><h2>[a-z]* repair.*</table>', r"\1"),
    "example_removed": swap("<pre>[a-z]*.care.*?</pre>", ""),
    "menu_grows": swap("</nav>", f"<ul>{MENU}</ul></nav>"),
}


def retouched(html):
    return html.replace("in brief", "in short")


class Pass(NamedTuple):
    flags: dict
    files: dict
    texts: dict


def run(root, rules, steps):
    project, passes = Project(root), {}
    changes = {name: change for name, (_, change) in DAMAGE.items()} | EDITS
    for name in changes:
        project.source(name, rules)
    for step in steps:
        for name, change in changes.items():
            if step in ("good", "mended"):
                publish(project, name)
            elif step == "damaged":
                publish(project, name, change)
            elif step in ("edited", "edited again"):
                edit = retouched if step == "edited" else swap("guide", "manual")
                publish(project, name, lambda html, c=change, e=edit: c(e(html)))
            elif step == "other rules":
                project.rules(rules | {"junk": {"ids": ["advert"]}, "url": "/d/{path}"}, name)
        if step == "accepted":
            assert project.cli("accept", "--all").returncode == 0
        project.sync()
        passes[step] = Pass(flags(project), project.files(), project.texts())
    return passes


@pytest.fixture(scope="module")
def plain(tmp_path_factory):
    steps = ("good", "damaged", "edited", "other rules", "mended")
    return run(tmp_path_factory.mktemp("plain"), RULES, steps)


@pytest.fixture(scope="module")
def holding(tmp_path_factory):
    steps = ("good", "damaged", "edited", "other rules", "accepted", "edited again")
    return run(tmp_path_factory.mktemp("holding"), RULES | {"quality": {"hold": True}}, steps)


def texts_of(one_pass, source):
    return [one_pass.texts.get(f"{source}/{seed}.html") for seed in PAGES]


@pytest.mark.parametrize("kind", DAMAGE)
def test_damage_is_flagged_and_stays_so_until_it_is_mended(plain, kind):
    assert plain["good"].flags[kind] == {}
    for step in ("damaged", "edited", "other rules"):
        assert plain[step].flags[kind].get(DAMAGE[kind][0]) == len(PAGES), step
    assert plain["mended"].flags[kind] == {}


@pytest.mark.parametrize("kind", EDITS)
def test_an_ordinary_edit_is_neither_flagged_nor_held(plain, holding, kind):
    for step in ("damaged", "edited", "other rules"):
        assert plain[step].flags[kind] == holding[step].flags[kind] == {}
        assert texts_of(holding[step], kind) == texts_of(plain[step], kind)


@pytest.mark.parametrize("kind", DAMAGE)
def test_a_hold_serves_the_good_text_and_still_raises_the_flag(holding, kind):
    # The renamed page gives the same text, so that there is nothing to hold back.
    for step in ("damaged",) if kind == "renamed" else ("damaged", "edited", "other rules"):
        assert texts_of(holding[step], kind) == texts_of(holding["good"], kind), step
        assert holding[step].flags[kind].get(DAMAGE[kind][0]) == len(PAGES), step


@pytest.mark.parametrize("kind", DAMAGE)
def test_accepting_releases_the_new_text_and_outlasts_edits(plain, holding, kind):
    assert holding["accepted"].flags[kind] == holding["edited again"].flags[kind] == {}
    if kind in ("blank", "shell"):
        assert texts_of(holding["accepted"], kind) == [None] * len(PAGES)
    else:
        accepted = {text or "" for text in texts_of(holding["accepted"], kind)} - {""}
        assert accepted == {text for text in texts_of(plain["other rules"], kind) if text}


@pytest.mark.parametrize(("kind", "selector"), [("banner", ".site-notice"), ("long_menu", ".tree")])
def test_boilerplate_comes_with_its_selector(plain, holding, kind, selector):
    for passes in (plain, holding):
        evidence = passes["damaged"].files[f"{kind}/0.html"]["evidence"]["boilerplate"]
        assert f"`{selector}`" in evidence


def test_rule_edits_mend_and_cause_damage(project):
    sphinx = '<head><script src="_static/doctools.js"></script>'
    start = {
        "renamed": lambda html: html,
        "menu": lambda html: html,
        "theme": swap("<head>", sphinx),
        "typo": lambda html: html,
        "greedy": lambda html: html,
        "tidied": swap("<section>.*</table>", f'<div class="consent">{paragraphs("c", 6)}</div>'),
    }
    for name, change in start.items():
        project.source(name, RULES)
        publish(project, name, change)
    project.sync()
    publish(project, "renamed", DAMAGE["renamed"][1])
    publish(project, "menu", DAMAGE["long_menu"][1])
    publish(project, "theme")
    project.sync()
    project.rules(RULES | {"main": ["div.page"]}, "renamed")
    project.rules(RULES | {"junk": {"classes": ["tree"]}}, "menu")
    project.rules(RULES | {"junk": {"classes": ["unrelated"]}}, "theme")
    project.rules(RULES | {"main": ["div.dcos"]}, "typo")
    project.rules(RULES | {"junk": {"tags": ["section"]}}, "greedy")
    project.rules(RULES | {"junk": {"classes": ["consent"]}}, "tidied")
    project.sync()
    assert flags(project) == {
        "renamed": {},
        "menu": {},
        "theme": {"theme_drift": 5},
        "typo": {"theme_drift": 5},
        "greedy": {"content_lost": 5, "little_kept": 5},
        "tidied": {},
    }


def test_new_text_does_not_make_up_for_text_that_is_still_left_out(project):
    project.rules(RULES)
    project.write("docs/a.html", page(1))
    project.write("docs/b.md", whole := "\n\n".join(sentences(n) for n in range(6)))
    project.sync()
    project.write("docs/a.html", last_section_outside(page(1)))
    project.write("docs/b.md", whole[: whole.index(" ", 700) - 1])
    project.sync()
    assert flags(project)["docs"] == {"content_lost": 2}
    project.write("docs/a.html", last_section_outside(themed(paragraphs(9, 9) + article(1), 1)))
    project.write("docs/b.md", whole)
    project.sync()
    assert [file["flags"] for file in project.files().values()] == [["content_lost"], []]


def test_an_acceptance_covers_only_what_it_names_and_no_further_damage(project):
    project.rules(RULES)
    publish(project, "docs")
    project.sync()
    both = swap("[é’–]", "\ufffd", "pre>", "div>")
    publish(project, "docs", both, [0, 1])
    project.sync()
    assert project.cli("accept", "docs/0.html", "--flag", "garbled_text").returncode == 0
    assert flags(project)["docs"] == {"garbled_text": 1, "content_lost": 2}
    publish(project, "docs", lambda html: both(html).replace("ea", "\ufffd"), [0])
    project.sync()
    assert flags(project)["docs"] == {"garbled_text": 2, "content_lost": 2}


def test_links_that_never_close_hold_up_neither_a_worker_nor_the_writer(project):
    for opening in ("First words.", "Other words."):
        project.write("docs/a.txt", f"{opening}\n\n" + "](" * 200_000)
        project.write("docs/b.md", f"{opening}\n\n- [" + "a](b " * 200_000)
        assert project.cli("sync").stdout.startswith("2 parsed")
