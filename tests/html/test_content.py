"""What counts as the content of a page, with and without rules."""

import json

import pytest

from atlasd.failure import ParseError, Reason
from atlasd.parsers.contract import Input
from atlasd.parsers.html import Kept, Removal, explain
from tests.html.pages import PROSE, converted, page, rules_from, text_of

LINKS = "".join(f'<li><a href="/{name}">Menu {name}</a>' for name in "abcd")


def test_a_page_without_main_keeps_its_code_and_tables_and_loses_its_furniture():
    parsed = page(
        f"<div class=a>Acme</div><div class=b><div class=c><ul>{LINKS}</ul></div>"
        f"<div class=d><h1>Kettle</h1>{PROSE}</div><div class=e><pre>boil</pre></div>"
        "<div class=f><table><tr><th>a<th>b<tr><td>1<td>2</table></div></div>"
        "<div class=g>© Acme</div>"
    )
    assert [block.type for block in parsed.blocks] == ["heading", "paragraph", "code", "table"]
    assert (parsed.main, parsed.theme, parsed.title) == (None, None, "Kettle")


@pytest.mark.parametrize(
    "html",
    [
        f"<article><header><h1>Real</h1></header>{PROSE}</article>",
        f"<header><h1>Real</h1></header><main>{PROSE}</main>",
        f"<title>Real</title><header><h2>Real</h2></header>{PROSE}",
        f"<form><h2>Real</h2>{PROSE}</form>",
        f"<nav><ul>{LINKS}</ul><h2>Real</h2>{PROSE}",
        f"<main>{PROSE}<aside>Real</aside></main>",
        f"<main>{PROSE}<aside><p>Real: <a href=x>a link with a long name</a></aside></main>",
        f"<main>{PROSE}<footer><p>Real</footer></main>",
        f"<main>{PROSE}<div class=sidebar><pre>Real</pre></div></main>",
        f"<main><div class=a><h1>T</h1>{PROSE}</div><div class=b>Real words.</div></main>",
        f"<div class=a><h1>T</h1></div><div class=b>Real</div><div class=c>{PROSE}</div>",
        f"<div class=a>{PROSE}</div><div class=b><h2>Real</h2><ul>{LINKS}</ul></div>",
        f"<main><h1>T</h1><div>{PROSE}</div><ul>{LINKS}<li><a href=x>Real</a></ul></main>",
        f"<main><div><h1>T</h1>{PROSE}</div><a href=x.pdf>Real</a></main>",
        f"<article>{PROSE}</article><article>Real</article>",
        f"<main>Loading</main><div><h2>Real</h2>{PROSE}</div>",
        f"<div><h1>Real</h1>{PROSE}</div><article><h2>A card</h2></article>",
        f"<div class=a>Real</div>and loose words.<div class=b><h1>T</h1>{PROSE}</div>",
    ],
)
def test_a_hint_never_takes_real_content(html):
    assert "Real" in text_of(html)


@pytest.mark.parametrize(
    "junk",
    [
        f"<nav><ul>{LINKS}</ul></nav>",
        f"<aside><h3>Menu</h3><ul>{LINKS}</ul></aside>",
        "<script>menu()</script><style>menu{}</style><template>Menu</template>",
        '<div style="color: red; display: none">Menu</div>',
        "<svg><title>Menu</title></svg><!-- Menu -->",
        '<a href="https://x.example/edit/main/a.md">Menu</a>',
    ],
)
def test_furniture_inside_the_content_goes(junk):
    assert converted(f"<h1>T</h1>{junk}{PROSE}") == converted(f"<h1>T</h1>{PROSE}")


def test_the_name_of_the_site_is_not_the_title():
    html = f"<title>Kettle | Acme</title><header><h1>Acme</h1></header><h1>Kettle</h1>{PROSE}"
    assert "Acme" not in text_of(html)
    html = f"<title>Acme: Kettle</title><header><h1>Acme</h1></header><main><h2>Kettle</h2>{PROSE}"
    assert page(html).title == "Kettle"
    assert page(f"<title>Kettle</title><h2>Usage</h2>{PROSE}").title == "Kettle"


def test_junk_names_are_exact_and_spare_no_content(tmp_path):
    rules = rules_from(tmp_path, "junk: {classes: [ad, 'md:x'], ids: ['1.a'], tags: [samp]}")
    html = (
        "<main><div class='x ad'><h1>a</h1><pre>a</pre></div><p class=add>b<p id=1.a>c"
        "<p class=md:x>d<p><samp>e</samp></main>"
    )
    assert text_of(html, rules) == "b"


@pytest.mark.parametrize(
    "selector",
    ["P.Ad", ".none, .Ad", "p:not(.none):has(b)", "main > [role='x']", '[role="x"]', ".a\\.b",
     "p[title='a .b, c']", ":is(.none, .Ad)", "p:nth-child(2n + 1)", "*.é"],
)  # fmt: skip
def test_any_selector_applies_as_written(tmp_path, selector):
    rules = rules_from(tmp_path, json.dumps({"junk": {"selectors": [selector]}}))
    html = '<main><p class="Ad a.b é" role=x title="a .b, c"><b>no</b><p>a</main>'
    assert text_of(html, rules) == "a"


@pytest.mark.parametrize(
    "selector",
    [
        "html.dark form X-Y",
        '[role="application"] x-y',
        ".before + main x-y",
        "nav ~ * > x-y",
        '[role="menubar"] ~ main x-y',
        "body:has(.before) x-y",
        "foreignObject",
    ],
)
def test_a_selector_may_name_what_is_outside_the_content(tmp_path, selector):
    rules = rules_from(tmp_path, json.dumps({"main": ["main"], "junk": {"selectors": [selector]}}))
    html = (
        "<html class=dark><form role=application><nav class=before role=menubar></nav>"
        "<main><p>a</p><x-y><svg><foreignObject><p>no</p></foreignObject></svg></x-y></main>"
    )
    assert text_of(html, rules) == "a"


@pytest.mark.parametrize(
    "html",
    [
        "<article>a</article><div class=ad><article>b</article></div>",
        "<div class=ad><h1>b</h1></div><main>a</main>",
        "<main><div class=ad><i role=tab>b</i></div><div role=tabpanel hidden>a</div></main>",
    ],
)
def test_nothing_is_brought_back_from_junk(tmp_path, html):
    assert text_of(html, rules_from(tmp_path, "junk: {classes: [ad]}")) == "a"


def test_main_is_the_first_selector_that_matches_and_is_taken_as_written(tmp_path):
    rules = rules_from(tmp_path, "main: [.none, .part, main]")
    html = f"<h1>T</h1><main>{PROSE}</main><p class=part>a</p><p class=part>b</p>"
    assert (text_of(html, rules), page(html, rules).main) == ("a\n\nb", ".part")


def test_keep_wins_over_junk_even_from_inside_it(tmp_path):
    rules = rules_from(tmp_path, "junk: {tags: [aside], classes: [x]}\nkeep: [.note, nav]")
    html = (
        "<main><aside class=note>a<i class=x>no</i></aside><nav>b</nav>"
        "<aside>no<div class=x>no<span class=note>c</span><span class=note>d</span></div></aside>"
    )
    assert text_of(html, rules) == "a\n\nb\n\nc\n\nd"


def test_metadata_is_read_before_junk_is_removed(tmp_path):
    rules = rules_from(
        tmp_path,
        """
        junk: {classes: [version]}
        metadata:
          id: {select: 'meta[name="id"]', attribute: content}
          applies_to: {select: .version, pattern: 'v(\\S+)'}
          owner: {select: .owner}
        """,
    )
    parsed = page("<meta name=id content=K-1><main><p class=version>For v3.10<p>a", rules)
    assert parsed.metadata == {"id": "K-1", "applies_to": "3.10"}
    assert [block.text for block in parsed.blocks] == ["a"]


def test_page_chars_counts_what_a_reader_sees():
    assert page("<nav>ab</nav><script>var x</script><main>c d\n</main>").page_chars == 4


REFRESH = '<meta http-equiv="Refresh" content="0; URL=new.html">'


@pytest.mark.parametrize(
    ("html", "path", "cause"),
    [(f"{REFRESH}<p>Moved", "old.html", "redirect stub"), ("<h1>Oops</h1>", "404.html", "404")],
)
def test_stubs_are_skipped_with_their_cause(html, path, cause):
    with pytest.raises(ParseError, match=cause) as error:
        page(html, path=path)
    assert error.value.reason is Reason.NOT_CONTENT


def test_real_pages_that_resemble_stubs_are_read(tmp_path):
    assert page(REFRESH + PROSE * 3).blocks
    assert page("<h1>404 Not Found</h1>", path="status/404.html").blocks
    assert page(REFRESH + "a", rules_from(tmp_path, "skip: {redirect stub: {}}")).blocks


def test_explain_names_each_rule_and_its_file(tmp_path):
    rules = rules_from(tmp_path, "junk: {classes: [ad]}\nkeep: [.note]")
    html = (
        '<article class="md-content__inner"><p class=ad id=x>Buy <b class=ad>now</b><p>a</p>'
        '<p class="ad note">b</p><a class="md-content__button">Edit</a></article>'
    )
    told = explain(Input("a.html", html.encode()), rules)
    own = str(tmp_path / "site.yaml")
    assert (told.theme, told.main_layer) == ("mkdocs-material", "mkdocs-material")
    assert "md-content__inner" in told.theme_reason
    assert told.removals == (
        Removal("junk.classes: ad", own, "p#x.ad", "Buy now"),
        Removal("junk.classes: md-content__button", told.theme, "a.md-content__button", "Edit"),
    )
    assert told.kept == (Kept("keep: .note", own, "p.ad.note", "b"),)
    assert list(told.blocks) == page(html, rules).blocks


def test_a_table_that_only_leads_to_other_chapters_goes():
    bar = '<table summary="Navigation header"><tr><th>x<tr><td><a accesskey=p href=a>x</a></table>'
    assert text_of(f"{bar}<h1>a</h1><p>b</p>") == "# a\n\nb"
