import pytest

from tests.html.pages import converted

CODE = "if a:\n\n\tb = 1"

# Class names of one letter are known to no rule: those cases are told by their shape.
SAME_CODE = {
    "plain": f"<pre><code>{CODE}\n</code></pre>",
    "br": "<pre>if a:<br><br>\tb = 1<br></pre>",
    "br and newlines": "<pre>if a:<br>\n<br>\n\tb = 1</pre>",
    "numbers in the text": "<pre>&nbsp;9 if a:\n10 \n11 \tb = 1</pre>",
    "some numbers in the text": "<pre>&nbsp;&nbsp; if a:\n&nbsp;5 \n&nbsp;&nbsp; \tb = 1</pre>",
    "a div a line": "<pre><div>if a:</div><div></div><div>\tb = 1</div></pre>",
    "divs and newlines": "<pre><div>if a:</div>\n<div></div>\n<div>\tb = 1</div>\n</pre>",
    "divs with br": "<pre><div>if a:<br></div><div><br></div><div>\tb = 1<br></div></pre>",
    "a span a line": "<pre><code><span class=l><i>if</i> a:</span><span class=l></span>"
    "<span class=l>\tb = <i>1</i></span></code></pre>",
    "number spans": "<pre><span class=linenos>1</span>if a:\n<span class=linenos>2</span>\n"
    "<span class=linenos>3</span>\tb = 1</pre>",
    "unknown number spans": "<pre><i class=n> 9</i>if a:\n<i class=n>10</i>\n"
    "<i class=n>11</i>\tb = 1</pre>",
    "number divs": "<pre><div><div class=n>1</div><div>if a:</div></div>"
    "<div><div class=n>2</div><div>\n</div></div>"
    "<div><div class=n>3</div><div>\tb = 1</div></div></pre>",
    "number table": f"<table><tr><td><pre>1\n2\n3</pre><td><pre>{CODE}</pre></table>",
    "number table in the block": "<pre><table><tr><td><pre class=g>1\n2\n3\n</pre>"
    f"<td><pre>{CODE}\n</pre></table></pre>",
    "a row a line": "<pre><table><tr><td class=n>1<td>if a:<tr><td class=n>2<td>"
    "<tr><td class=n>3<td>\tb = 1</table></pre>",
    "numbers before": f"<div><pre>1\n2\n3</pre><pre>{CODE}</pre></div>",
    "numbers after": f"<div><pre>{CODE}</pre><div><i>1</i><br><i>2</i><br><i>3</i></div></div>",
    "copy button": f"<div><pre><button>Copy</button><code>{CODE}</code></pre></div>",
    "hidden line": f"<pre><span hidden>import a\n</span>{CODE}</pre>",
    "windows line ends": "<pre>" + CODE.replace("\n", "\r\n") + "</pre>",
}


@pytest.mark.parametrize("html", SAME_CODE.values(), ids=SAME_CODE)
def test_code_stays_byte_for_byte(html):
    assert converted(html) == f"```\n{CODE}\n```"


@pytest.mark.parametrize(
    "html",
    [
        "<pre><i class=n>1</i> apple\n<i class=n>2</i> pears</pre>",
        "<pre><i class=n>1</i>,apple\n<i class=n>2</i>,pears</pre>",
        "<pre><i class=n>1</i>\n<i class=n>2</i></pre>",
        "<pre><i class=n>1</i>px\n<i class=n>2</i>px\nauto</pre>",
        "<pre><i class=n>1</i>px <i class=n>2</i>px</pre>",
        "<pre>1<code><i class=l><b>2</b></i><i class=l><b>3</b></i></code></pre>",
        "<div><pre>print(1)\nprint(2)</pre><pre>1\n2</pre></div>",
    ],
)
def test_numbers_that_are_code_or_output_stay(html):
    assert {"1", "2"} <= set(converted(html).rpartition("```\n")[2])


def test_a_lone_line_loses_its_number_when_other_blocks_show_what_numbers_look_like():
    html = "<pre><i class=n>1</i>ls</pre><pre><i class=n>1</i>cd\n<i class=n>2</i>pwd</pre>"
    assert converted(html) == "```\nls\n```\n\n```\ncd\npwd\n```"


@pytest.mark.parametrize(
    ("html", "language"),
    [
        ('<pre><code class="hljs language-c++">x</code></pre>', "c++"),
        ('<pre data-lang="go">x</pre>', "go"),
        ('<div class="highlight-ini notranslate"><div><pre>x</pre></div></div>', "ini"),
        ('<div class="highlight-default notranslate"><div><pre>x</pre></div></div>', ""),
        ('<pre class="sourceCode sh"><code class="sourceCode bash">x</code></pre>', "sh"),
        ('<pre class="brush: js; gutter: false">x</pre>', "js"),
        ('<div class="language-sh"><span>sh</span><pre>x</pre></div>', "sh"),
        ('<pre data-lang="a`b c">x</pre>', "a"),
    ],
)
def test_the_language_is_read_from_the_block_or_its_frame(html, language):
    assert converted(html) == f"```{language}\nx\n```"


def test_the_language_of_a_section_is_not_that_of_its_code():
    assert "```\nx" in converted('<div class="lang-en"><p>Run it:</p><pre>x</pre></div>')


@pytest.mark.parametrize(
    "html",
    [
        '<div class="highlight language-py"><span class="filename">a.py</span><pre>x</pre></div>',
        '<div><div>a.py</div><div><pre class="language-py">x</pre></div></div>',
        '<div class="highlight language-py"><table><tr><th class="filename" colspan=2>a.py'
        '<tr><td class="linenos"><pre>1</pre><td><pre>x</pre></table></div>',
    ],
)
def test_a_title_goes_on_the_opening_line(html):
    assert converted(html) == '```py title="a.py"\nx\n```'


def test_words_above_code_are_not_its_title():
    assert converted("<div><div>Run this</div><pre>x</pre></div>") == "Run this\n\n```\nx\n```"


def test_backticks_inside_lengthen_the_fence():
    assert converted("<pre>```\nx\n```</pre>") == "````\n```\nx\n```\n````"
    assert converted("<p><code>`a`</code></p>") == "`` `a` ``"


@pytest.mark.parametrize(
    "code", ["  1 a\n  2 b", "\xa01 a\n\xa03 b", "\xa01 a\ntotal", "\xa0\xa0 a\n\xa0\xa0 b"]
)
def test_numbers_and_indents_that_are_no_margin_stay(code):
    assert converted(f"<pre>{code}</pre>") == f"```\n{code}\n```"


def test_one_break_among_plain_line_ends_is_an_empty_line():
    assert converted("<pre>a<br>\nb\nc</pre>") == "```\na\n\nb\nc\n```"


def test_of_two_titles_above_one_block_neither_is_lost():
    title = "<div class=code-block-caption>{}</div>".format
    html = f"{title('a')}<div>{title('b')}<pre>c</pre></div>"
    assert converted(html) == 'b\n\n```text title="a"\nc\n```'
