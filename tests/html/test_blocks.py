import pytest

from atlasd.parsers.html import convert_fragment
from tests.html.pages import converted, page


@pytest.mark.parametrize(
    "html",
    [
        '<h2 id="use">Use<a class="headerlink" href="#use">Link</a></h2>',
        '<h2 id="use"><a class="header-anchor" href="#use"><span>Use</span></a></h2>',
        '<h2>Use <a href="#use">¶</a></h2>',
        '<h2><a name="use"></a>Use<span class="sr-only"> (section)</span></h2>',
        '<section id="use"><span id="old"></span><h2>Use</h2></section>',
        '<a id="use"></a><h2>Use</h2>',
    ],
)
def test_a_heading_loses_its_permalink_and_keeps_its_anchor(html):
    (heading,) = page(f"<main>{html}</main>").blocks
    assert (heading.text, heading.level, heading.anchor) == ("## Use", 2, "use")


TABLES = {
    "spans repeat": (
        "<tr><th>a<th colspan=2>b<tr><td rowspan=2>x<td>1<td>2<tr><td>3<td>4",
        "| a | b | b |\n| --- | --- | --- |\n| x | 1 | 2 |\n| x | 3 | 4 |",
    ),
    "a span over the whole row adds no columns": (
        "<tr><th>a<th>b<tr><td colspan=100>x",
        "| a | b |\n| --- | --- |\n| x | x |",
    ),
    "caption, and a foot written early": (
        "<caption>Sizes</caption><thead><tr><th>a<th>b<tfoot><tr><td>3<td>4<tbody><tr><td>1<td>2",
        "Sizes\n\n| a | b |\n| --- | --- |\n| 1 | 2 |\n| 3 | 4 |",
    ),
    "blocks in cells": (
        "<tr><th>a<th>b<tr><td><p>x|y<ul><li><p>p<li>q</ul><td><pre>if a:\n  b</pre>",
        "| a | b |\n| --- | --- |\n| x\\|y<br>• p<br>• q | `if a:`<br>`  b` |",
    ),
    "headers at the side": (
        "<tr><th>a<td>1<tr><th>b<td>2",
        "|  |  |\n| --- | --- |\n| a | 1 |\n| b | 2 |",
    ),
    "an icon's hidden name": (
        "<tr><th>a<th>b<tr><td>x<td><svg></svg><span class=sr-only>Yes</span>",
        "| a | b |\n| --- | --- |\n| x | Yes |",
    ),
    "layout": ("<tr><td><h2>a</h2><p>b<td>c<tr><td>d<td>e", "## a\n\nb\n\nc\n\nd\n\ne"),
}


@pytest.mark.parametrize(("rows", "expected"), TABLES.values(), ids=TABLES)
def test_tables(rows, expected):
    assert converted(f"<table>{rows}</table>") == expected


CASES = {
    "nested lists": ("<ul><li>a<ol><li>b<li>c</ol><li>d</ul>", "- a\n  1. b\n  2. c\n- d"),
    "a list directly in a list": ("<ul><li>a</li><ul><li>b</ul></ul>", "- a\n  - b"),
    "lists in a row": ("<ul><li>a</ul><ul><li>b</ul>", "- a\n\n* b"),
    "a restarted list": ("<ol start=3><li>a<li value=1>b<li>c</ol>", "3. a\n\n1) b\n2) c"),
    "a list past nine": ("<ol start=9><li>a<li>b</ol>", "9. a\n10. b"),
    "an empty first item": ("<ol><li><li>a</ol>", "2. a"),
    "a reversed list": ("<ol reversed><li>a<li>b</ol>", "2. a\n\n1) b"),
    "tasks": (
        "<ul><li><input type=checkbox checked> a<li><p><input type=checkbox> b</ul>",
        "- [x] a\n- [ ] b",
    ),
    "definitions": ("<dl><dt>a<dd>b<dd><p>c</dl>", "**a**\n\nb\n\nc"),
    "details": ("<details><summary>a</summary>b</details>", "**a**\n\nb"),
    "an admonition": (
        '<aside class="admonition"><p class="admonition-title">Note<p>a</aside>',
        "> **Note**\n>\n> a",
    ),
    "ARIA tabs": (
        "<div role=tablist><button role=tab>A</button><button role=tab>B</button></div>"
        "<div role=tabpanel>a</div><div role=tabpanel hidden>b</div>",
        "**A**\n\na\n\n**B**\n\nb",
    ),
    "tabs in tabs": (
        "<i role=tab>A</i><i role=tab>B</i><div role=tabpanel><i role=tab>X</i>"
        "<div role=tabpanel>x</div></div><div role=tabpanel>b</div>",
        "**A**\n\n**X**\n\nx\n\n**B**\n\nb",
    ),
    "radio tabs": (
        "<div><input type=radio><input type=radio><div><label>A</label><label>B</label></div>"
        "<div><div>a</div><div>b</div></div></div>",
        "**A**\n\na\n\n**B**\n\nb",
    ),
    "an ARIA table": (
        "<div role=table><div role=row><i role=columnheader>a</i><i role=columnheader>b</i></div>"
        "<div role=row><i role=cell>1</i><i role=cell>2</i></div></div>",
        "| a | b |\n| --- | --- |\n| 1 | 2 |",
    ),
    "footnotes": (
        '<p>a<sup id="r"><a href="#fn1">1</a></sup>(b)</p><div class="footnotes"><ol>'
        '<li id="fn1"><p>c <a href="#r">↩</a></ol></div>',
        "a[^1]\\(b)\n\n[^1]: c",
    ),
    "a footnote that repeats its number": (
        '<p>a<sup>[<a id="r" href="#n">1</a>]</sup></p>'
        '<div class="footnote" id="n"><a href="#r">1</a>. b</div>',
        "a[^1]\n\n[^1]: b",
    ),
    "a note that nothing refers to": ('<ol><li id="fn1">a</ol>', "1. a"),
    "a figure": (
        '<figure><img src="a.png" alt="A"><figcaption>B</figcaption></figure>',
        "![A](a.png)\n\nB",
    ),
    "an embedded picture": ('<p><img src="data:image/png;base64,AAAA" alt="A">', "![A]()"),
    "an emoji as a picture": ('<p>a <img src="e.svg" alt="🎉">', "a 🎉"),
    "a diagram": ("<svg><style>a{}</style><text>in</text><text>out</text></svg>", "in out"),
    "KaTeX": (
        '<p><span class="katex"><math><semantics><mi>x</mi><annotation '
        'encoding="application/x-tex">x_1</annotation></semantics></math><span>x1</span></span>',
        "$x_1$",
    ),
    "MathJax": ('<div class="math">\\[a^2\\]</div>', "$$\na^2\n$$"),
    "a MathJax script": ('<p><script type="math/tex">a<b</script>', "$a<b$"),
    "MathML alone": ("<p><math><mfrac><mn>1</mn><mi>x</mi></mfrac></math>", "$\\frac{1}{x}$"),
    "a class that only says math": ('<p class="math">Algebra</p>', "Algebra"),
    "powers": ("<p>10<sup>3</sup> H<sub>2</sub>O", "10<sup>3</sup> H<sub>2</sub>O"),
    "line breaks": ("<p><b>a<br></b>b<br><br>c<br>", "**a**\\\nb\n\nc"),
    "text like Markdown": (
        "<p># a *b* [c] snake_case &lt;d>",
        "\\# a \\*b\\* \\[c\\] snake_case \\<d>",
    ),
    "a link around blocks": ('<a href="x"><h3>a</h3><p>b</p></a>', "### [a](x)\n\nb"),
    "a link in code": ('<p><code><a href="x">a</a></code>', "[`a`](x)"),
    "titles": ('<p><abbr title="t">a</abbr> <a href="x" title="t">b</a>', "a [b](x)"),
    "a script link": ('<p><a href="javascript:go()">a</a>', "a"),
    "a heading never closed": ("<h2>a<p>b</p><p>c</p>", "## a\n\nb\n\nc"),
    "a button in a sentence": ("<p>Press <button>Save</button>.", "Press Save."),
}


@pytest.mark.parametrize(("html", "expected"), CASES.values(), ids=CASES)
def test_structures_survive(html, expected):
    assert converted(html) == expected


@pytest.mark.parametrize("more", ["", "<br>"], ids=["shortcut", "walk"])
@pytest.mark.parametrize(
    ("html", "expected"),
    [
        ("<p>LC_ALL, _a and b_", r"LC_ALL, \_a and b\_"),
        ("<p>void* in [1, 2]", r"void\* in \[1, 2\]"),
        (r"<p>a_b is <code>a\_b</code>", r"a_b is `a\_b`"),
        ("<p><code>CREATE\n   TABLE</code>", "`CREATE TABLE`"),
        ("<p><strong>a</strong><strong><em>)-</em></strong>", "**a*)-***"),
        ("<dl><dt><code>-o</code> <em>file</em> name", "**`-o` *file* name**"),
        ("<dl><dt><strong>a</strong> b", "**a b**"),
        ("<p><span><b>注意。</b></span>内容", "**注意**。内容"),
        ("<ul><li><code>CREATE\n   TABLE</code>", "- `CREATE TABLE`"),
        ('<p style="white-space: pre-wrap">a  b', "a b"),
        ('<h2><span style="white-space: pre">a</span> b', "## a b"),
        ('<ul><li><span style="white-space: pre-line">a</span><li>b', "- a\n- b"),
        ('<div><tt><a href="f(int)" title="t">f</a></tt> g', "[`f`](f%28int%29) g"),
        ('<p><code>](a)</code> <a href="f()">f</a>', "`](a)` [f](f%28%29)"),
    ],
)
def test_running_text_is_written_the_same_way_by_either_path(html, expected, more):
    assert converted(html + more) == expected


@pytest.mark.parametrize("more", ["", "<br>"], ids=["shortcut", "walk"])
@pytest.mark.parametrize(
    ("reference", "expected"),
    [
        ("../b.html#c", "https://x.example/b.html#c"),
        ("#c", "https://x.example/d/a.html#c"),
        ("//y.example/a b", "https://y.example/a%20b"),
        ("https://y.example", "https://y.example"),
        ("mailto:a@x.example", "mailto:a@x.example"),
    ],
)
def test_links_resolve_against_the_url(reference, expected, more):
    html = f'<p><a href="{reference}">a</a>{more}'
    assert converted(html, url="https://x.example/d/a.html") == f"[a]({expected})"


def test_a_base_element_comes_before_the_url():
    parsed = page('<base href="/v2/"><p>See <a href="a">it</a>', url="https://x.example/d/")
    assert parsed.blocks[0].text == "See [it](https://x.example/v2/a)"


def test_a_fragment_is_all_content():
    html = "<header>a</header><div><a href=x>b</a></div><main>c</main><div hidden>d</div>"
    assert [block.text for block in convert_fragment(html)] == ["a", "[b](x)", "c"]
