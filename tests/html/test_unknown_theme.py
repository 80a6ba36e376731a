"""Habits that many sites share, on a page whose theme has no rules."""

import pytest

from tests.html.pages import PROSE, converted, text_of

PAGER = '<a accesskey="p" href="a.html">Prev</a>'


@pytest.mark.parametrize(
    "furniture",
    [
        '<div class="d-print-none"><h2>Feedback</h2><p>Helpful?</p><button>Yes</button></div>',
        '<div class="printfooter">Retrieved from the wiki.</div>',
        '<label role="button" for="toc">Toggle the contents</label>',
    ],
)
def test_controls_and_print_notes_go(furniture):
    assert converted(PROSE + furniture) == converted(PROSE)


def test_a_notice_that_is_left_off_paper_stays():
    notice = '<div class="noprint">This section is out of date.</div>'
    assert converted(PROSE + notice).endswith("This section is out of date.")


def test_a_pager_laid_out_as_a_table_is_no_data():
    bar = f"<table><tr><th>Chapter 2. On descaling</th></tr><tr><td>{PAGER}</td></tr></table>"
    assert text_of(f"<header>{bar}</header><h1>Care</h1>{PROSE}").startswith("# Care")


def test_a_list_of_references_gives_footnotes():
    text = converted(
        '<p>It boils.<sup id="m"><a href="#r1">[1]</a></sup></p>'
        '<ol class="references"><li id="r1"><a href="#m">↑</a> At sea level.</li></ol>'
    )
    assert text == "It boils.[^1]\n\n[^1]: At sea level."


@pytest.mark.parametrize(
    "furniture",
    [
        '<div class="page-navigation"><a href="a.html">Filling</a> <a href="b.html">Care</a></div>',
        '<div class="flex print:hidden"><a href="a.html">Filling</a></div>',
        '<div class="mini-toc"><ul><li><a href="care.html#scale">Scale</a></ul></div>',
        '<div class="toc"><ul><li><a href="care.html#scale">Scale</a></ul></div>',
        '<ul><li><a href="/fi/" lang="fi" hreflang="fi">Suomi</a></ul>',
        '<header><div class="metadata"><p>By the editors</p><time>1 May</time></div></header>',
        '<section class="comments"><h2>Comments</h2><div id="disqus_thread"></div></section>',
    ],
)
def test_furniture_inside_the_article_goes(furniture):
    assert converted(f"<h1>Care</h1>{furniture}{PROSE}") == converted(f"<h1>Care</h1>{PROSE}")


def test_a_breadcrumb_without_links_and_a_way_to_the_top_go():
    html = '<div class="x-breadcrumb">Kettles</div><h1>Care <a href="#top">↑</a></h1>'
    assert converted(html + PROSE) == converted("<h1>Care</h1>" + PROSE)


def test_a_chapter_that_only_lists_its_pages_keeps_them():
    html = (
        '<div><div class="titlepage"><h1>Care</h1></div><div class="toc"><dl>'
        '<dt><a href="a.html">Descaling</a><dt><a href="b.html">Storing</a></dl></div></div>'
    )
    assert text_of(html) == "# Care\n\n**[Descaling](a.html)**\n\n**[Storing](b.html)**"


def test_the_short_sections_of_a_short_page_stay():
    html = (
        "<div><div class=name><h1>boil</h1><p>Heats the water in a kettle until it boils</div>"
        "<div class=part><h2>Arguments</h2><div><dl><dt>k<dd>a kettle</dl></div></div>"
        "<div class=part><h2>See also</h2><p><a href=pour.html>pour_into_a_cup</a></div></div>"
    )
    assert text_of(html).endswith("a kettle\n\n## See also\n\n[pour_into_a_cup](pour.html)")


@pytest.mark.parametrize(
    ("classes", "language"),
    [("hljs elixir", "elixir"), ("python hljs", "python"), ("cpp", "cpp"), ("wide", "")],
)
def test_a_class_without_a_prefix_may_name_the_language(classes, language):
    assert converted(f'<pre><code class="{classes}">a</code></pre>') == f"```{language}\na\n```"


@pytest.mark.parametrize(
    ("html", "language"),
    [
        ('<figure class="highlight python"><pre>a</pre></figure>', "python"),
        ('<figure class="highlight wide"><pre>a</pre></figure>', ""),
        ('<pre><code class="numbered hljs elixir">a</code></pre>', "elixir"),
    ],
)
def test_the_language_may_follow_the_highlighters_own_class(html, language):
    assert converted(html) == f"```{language}\na\n```"


BUTTONS = "<button>Gas</button><button>Coal</button>"
PANELS = "<div><p>Light it.</p></div><div><p>Stoke it.</p></div>"


@pytest.mark.parametrize("panels", [PANELS, f"<div>{PANELS}</div>"])
def test_a_row_of_buttons_labels_as_many_panels(panels):
    text = converted(f'<div class="my-tabs"><div>{BUTTONS}</div>{panels}</div>')
    assert text == "**Gas**\n\nLight it.\n\n**Coal**\n\nStoke it."


@pytest.mark.parametrize(
    "row",
    [
        f'<div class="table-tools">{BUTTONS}</div>',
        f'<div class="tabs">{BUTTONS}<button>Oil</button></div>',
    ],
)
def test_other_buttons_label_nothing(row):
    assert converted(f"<div>{row}{PANELS}</div>") == "Light it.\n\nStoke it."


def test_a_footnote_may_have_its_id_inside_the_item():
    text = converted(
        '<p>It boils.<sup><a href="#fn:1">[1]</a></sup></p>'
        '<div class="footnotes"><ol><li><span id="fn:1">At sea level.</span></ol></div>'
    )
    assert text == "It boils.[^1]\n\n[^1]: At sea level."


@pytest.mark.parametrize("classes", ["alert alert-info", "note warning", "note note-tip"])
def test_alerts_and_notes_are_quotes(classes):
    assert converted(f'<div class="{classes}"><p>Steam burns.</p></div>') == "> Steam burns."


def test_a_hidden_alert_stays_hidden():
    alert = '<div class="alert alert-danger" hidden>Sending failed.</div>'
    assert converted(PROSE + alert) == converted(PROSE)


def test_the_empty_frame_for_search_results_goes():
    results = '<div class="search-results"><h1>Nothing found</h1></div>'
    html = f'<div class="search-noresults"><h1>Care</h1>{PROSE}</div>{results}'
    assert converted(html) == converted(f"<h1>Care</h1>{PROSE}")


def test_a_title_in_a_banner_belongs_to_the_article_that_opens_the_page():
    teasers = '<div><a href="a.html"><div>Filling. Use cold water for it.</div></a></div>'
    author = "<div class=side><div>About me.</div><div>Posts</div><div>14</div></div>"
    html = f"<header><h1>Care</h1></header><main><div><article>{PROSE}</article>{teasers}</div>"
    assert text_of(html + author) == converted(f"<h1>Care</h1>{PROSE}")


def test_text_above_the_only_article_stays_under_the_title():
    html = f"<header><h1>Care</h1></header><main><div>Read this.</div><article>{PROSE}</article>"
    assert text_of(html).startswith("# Care\n\nRead this.\n\nThe kettle")


@pytest.mark.parametrize(("work", "stays"), [("Care", False), ("A history of tea", True)])
def test_the_pages_licence_goes_but_a_credit_stays(work, stays):
    licence = '<a href="https://creativecommons.org/licenses/by/4.0/">CC BY</a>'
    box = f"<div class=b><div>{work}</div><div>By the editors, under {licence}</div></div>"
    text = converted(f"<article><h1>Care</h1><div>{PROSE}</div>{box}</article>")
    assert ("By the editors" in text) == stays


def chapters(*names):
    entries = "".join(f'<li><a href="{at}.html">{name}</a>' for at, name in enumerate(names))
    return f"<div class=list><ul>{entries}</ul></div>"


CHAPTERS = ["Choosing a kettle", "Filling and boiling", "Descaling and storing", "Repairs"]
TITLE_PAGE = "<div><h1>Kettles</h1><p>Second edition, by the editors</p></div>"


def test_a_title_page_keeps_its_list_of_chapters():
    assert text_of(TITLE_PAGE + chapters(*CHAPTERS)).endswith("- [Repairs](3.html)")


def test_a_menu_that_lists_the_short_page_itself_goes():
    assert text_of(TITLE_PAGE + chapters("Kettles", *CHAPTERS)) == text_of(TITLE_PAGE)


@pytest.mark.parametrize(
    "furniture",
    [
        '<div><div>Prev</div><a href="a">Filling</a><div>Next</div><a href="b">Tea</a></div>',
        "<div><a href=e>Edit on Git</a></div><div><a href=b><p>Tea</p><p>Next page</p></a></div>",
        '<div class="x-meta">1 May <a href="/categories/home/">home</a></div>',
        '<ul class="x-tags"><li><a href="/tags/tea/">tea</a></ul>',
        '<header><a href="/">Kettles</a> <a href="/all/">Archive</a></header>',
        '<footer>Run by <a href="/">Kettles</a> since the spring of 2020.</footer>',
    ],
)
def test_pagers_tags_and_the_sites_frame_go_from_main(furniture):
    assert converted(f"<h1>Care</h1>{PROSE}{furniture}") == converted(f"<h1>Care</h1>{PROSE}")


@pytest.mark.parametrize(
    "ending",
    [
        '<p><b>Next</b> <a href="b.html">Brewing</a></p>',
        '<div><b>Next</b>, read about <a href="b.html">Brewing</a> before you pour.</div>',
        '<div><h2>Next</h2><a href="b.html">Brewing</a></div>',
        '<div class="x-meta"><p>Brewing needs <a href="/tags/tea/">tea</a>.</p></div>',
    ],
)
def test_an_authors_way_onward_stays(ending):
    assert "Brewing" in converted(f"<h1>Care</h1>{PROSE}{ending}")


def test_articles_that_only_link_to_other_pages_go_but_replies_stay():
    teaser = '<article><p>1 May</p><a href="b.html">Brewing</a></article>'
    reply = '<article><a href="/ann">Ann</a><p>Lemon juice works just as well.</p></article>'
    text = text_of(f"<div><article><h1>Care</h1>{PROSE}</article></div><div>{teaser}{reply}</div>")
    assert "Brewing" not in text
    assert text.endswith("just as well.")


def test_a_row_above_tab_panes_labels_them():
    row = '<ul class="nav nav-tabs"><li><a href="#a">Gas</a><li><a href="#b">Coal</a></ul>'
    panes = PANELS.replace("<div>", '<div class="tab-pane">')
    assert converted(f"{row}<div>{panes}</div>") == "**Gas**\n\nLight it.\n\n**Coal**\n\nStoke it."
