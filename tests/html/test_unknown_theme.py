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
