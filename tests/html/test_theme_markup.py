"""What each generator writes in a way of its own."""

import pytest

from atlasd.failure import ParseError
from atlasd.rules import load_rules
from tests.html.pages import converted, page, text_of
from tests.html.test_themes import FRAMES

CASES = {
    "antora: a checklist of icons": (
        '<ul class=checklist><li><p><i class="fa fa-check-square-o"></i> a'
        '<li><p><i class="fa fa-square-o"></i> b</ul>',
        "- [x] a\n- [ ] b",
    ),
    "antora: a sidebar": (
        "<div class=sidebarblock><div class=title>a</div><p>b</div>",
        "> **a**\n>\n> b",
    ),
    "asciidoctor: TeX in a sentence": (r"<p>a \(x_1\), \(y\) b</p>", "a $x_1$, $y$ b"),
    "asciidoctor: a pattern in code": (r"<p><code>\(a\)</code></p>", r"`\(a\)`"),
    "just-the-docs: TeX on its own": (r"\[a \\[1pt] b\]", "$$\na \\\\[1pt] b\n$$"),
    "just-the-docs: a titled callout": (
        "<blockquote class=note-title><p>a<p>b</blockquote>",
        "> **a**\n>\n> b",
    ),
    "just-the-docs: the list of sections": (
        "<h2 class=text-delta id=c>x</h2><ol id=markdown-toc><li>x</ol><p>a</p>",
        "a",
    ),
    "just-the-docs: the list of sections, folded": (
        "<details><summary class=text-delta>x</summary><ol id=markdown-toc><li>x</ol></details>a",
        "a",
    ),
    "just-the-docs: code that names no language": (
        "<div class=language-plaintext><pre>a</pre></div>",
        "```\na\n```",
    ),
    "just-the-docs: numbered code in a compressed page": (
        '<div class=highlight>class="highlight"><code><div class=table-wrapper><table><tr>'
        "<td class=rouge-gutter><pre>1\n2\n</pre><td><pre>a\n  b\n</pre></div><p>c</p><hr>",
        "```\na\n  b\n```\n\nc",
    ),
    "hugo-book: a file's name above its code": (
        "<code class=book-codeblock-filename> <a>a.go</a> </code>"
        "<div class=highlight><pre><code data-lang=go>b</code></pre></div>",
        '```go title="a.go"\nb\n```',
    ),
    "hugo-book: a badge": (
        "<p><span class=book-badge-title>a</span><span class=book-badge-value>b</span></p>",
        "a`b`",
    ),
    "hugo-book: a picture that zooms is no task": (
        "<ul><li><label><input class=toggle type=checkbox><img src=a.png alt=a></label> b</ul>",
        "- ![a](a.png) b",
    ),
    "antora: struck text": ("<p>a <span class=line-through>b</span></p>", "a ~~b~~"),
    "mdbook: a term": ('<dl><dt><a class=header href="#a">a</a><dd>b</dl>', "**a**\n\nb"),
    "hugo-docsy: a diagram": ("<pre class=mermaid>a</pre>", "```mermaid\na\n```"),
    "hugo-docsy: a post's pager": (
        '<p>a</p><ul class="list-unstyled justify-content-between"><li><a class=btn>x</a></ul>',
        "a",
    ),
    "mediawiki: maths as source": (
        "<p><span class=mwe-math-fallback-source-inline>$ a_1 $</span></p>",
        "$a_1$",
    ),
    "docbook: a note at the foot of a table": (
        '<table><tr><th>a<th>b<tr><td>c<a href="#n"><sup>[a]</sup></a><td>d'
        "<tr><td colspan=2><div class=footnote id=n><p>e</div></table>",
        "| a | b |\n| --- | --- |\n| c[^a] | d |\n\n[^a]: e",
    ),
    "docbook: callouts": (
        "<div class=calloutlist><table><tr><td><img src=1.png alt=1><td>a</table></div>",
        "1. a",
    ),
    "docbook: questions": (
        "<div class=qandaset><dl><dt>x</dl><table><tr class=question><td>1.<td><p>a"
        "<tr class=answer><td><td><p>b</table></div>",
        "**a**\n\nb",
    ),
    "docbook: a quotation with its author": (
        "<table class=blockquote><tr><td><td><p>a<td><tr><td><td colspan=2>b</table>",
        "> a\n>\n> b",
    ),
    "docbook: a prototype": (
        "<table class=funcprototype-table><tr><td>f(<td>a, <tr><td><td>b);</table>",
        "`f(a, b);`",
    ),
    "javadoc: a class before JDK 13": (
        "<div class=header><h2 class=title>a</h2></div>"
        "<ul class=inheritance><li>b<li><ul class=inheritance><li>c</ul></ul>",
        "# a\n\nb\n\nc",
    ),
    "javadoc: numbered source": (
        "<pre><span class=source-line-no>001</span><span>a;</span>\n</pre>",
        "```\na;\n```",
    ),
    "rustdoc: an example from the repository": (
        "<h5>a<a class=scrape-help href=h.html>?</a></h5><div class=hide-more>x</div>"
        "<pre class=rust><span data-nosnippet>7</span>b();</pre>",
        "##### a\n\n```rust\nb();\n```",
    ),
    "javadoc: a snippet": (
        "<div class=snippet-container><button><span>Copy</span><img src=c.svg alt=Copy></button>\n"
        "<pre class=snippet><code class=language-java>a();\n</code></pre></div>",
        "```java\na();\n```",
    ),
}


@pytest.mark.parametrize("case", CASES)
def test_a_generators_own_markup(case):
    content, markdown = CASES[case]
    assert text_of(FRAMES[case.partition(":")[0]].format(content)) == markdown


def test_tex_in_a_sentence_stays_text_unless_the_rules_expect_it():
    assert converted(r"<p>\(a\)</p>") == r"\\(a\\)"


def test_a_footnote_stays_in_content_that_a_table_lays_out():
    content = '<p>a<sup><a href="#n">1</a></sup></p><div class=footnote id=n>b</div>'
    assert text_of(f"<table><tr><td><main>{content}</main></table>") == "a[^1]\n\n[^1]: b"


WIKI_TEXT = "<body class=mediawiki><div id=mw-content-text>"
FEED = '<link rel=alternate type="application/rss+xml" href=index.xml>'
BOOK_POST = '<div class=book-page><article class="markdown book-post">'
OLDER_JAVADOC = "<div class=topNav><a id=navbar.top></a></div><p>a"


@pytest.mark.parametrize(
    ("html", "path", "cause"),
    [
        ("<body class=td-term><div class=td-content>a", "tags/a.html", "tag page"),
        ("<main class=td-main><section class=td-search-result>a", "s.html", "search page"),
        (FEED + BOOK_POST + "<h2><a href=a.html>a</a></h2>b", "tags/a.html", "list of posts"),
        (FEED + FRAMES["hugo-book"].format(""), "docs/index.html", "section without a text"),
        ('<body class="mediawiki action-edit">a', "a.html", "editing page"),
        (WIKI_TEXT + "<table class=diff></table><p>a", "a.html", "comparison"),
        (WIKI_TEXT + "<div class=redirectMsg>a", "a.html", "redirect stub"),
        (WIKI_TEXT + "<div class=noarticletext>a", "a.html", "404 page"),
        (OLDER_JAVADOC, "k/class-use/A.html", "index page"),
        ("<div class=mainContainer><iframe name=classFrame></iframe>", "index.html", "frameset"),
    ],
)
def test_pages_that_no_author_wrote_are_skipped(html, path, cause):
    with pytest.raises(ParseError, match=cause):
        page(html, path=path)


def test_a_category_without_a_text_of_its_own_keeps_its_pages():
    html = WIKI_TEXT + "<div class=noarticletext>x</div><div class=mw-category-generated>a"
    assert text_of(html, load_rules("mediawiki")) == "a"


def test_a_section_with_a_text_of_its_own_is_read():
    assert text_of(FEED + FRAMES["hugo-book"].format("<p>a</p>")) == "a"


def test_a_post_loses_its_date_and_tags():
    about = "<div class=text-small><img class=book-icon src=c.svg>x</div>"
    assert text_of(f"{BOOK_POST}<h1>a</h1>{about}<p>b</p>") == "# a\n\nb"
