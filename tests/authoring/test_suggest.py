import pytest
import yaml

from atlasd import load_document
from atlasd.authoring import suggest as learning
from atlasd.authoring.site import folder_site
from atlasd.rules import load_rules
from tests.authoring.sites import LAYOUT, write_site


def learn(pages, references=None):
    """The suggestion as data, and as rules that were loaded from its text."""
    file = pages.parent / "suggested.yaml"
    file.write_text(learning.suggest(folder_site(pages, load_rules(), references)).text)
    return yaml.safe_load(file.read_text()) or {}, load_rules(file)


def texts(pages, rules=None):
    return [load_document(page, rules).text for page in sorted(pages.iterdir())]


def test_it_names_the_container_and_the_metadata(tmp_path):
    pages = write_site(tmp_path)
    data, rules = learn(pages)
    assert data["main"] == [".manual-text"]
    assert "junk" not in data
    assert data["metadata"].keys() == {"id", "product"}
    assert load_document(pages / "p3.html", rules).key == "PW-3"


@pytest.mark.parametrize(
    ("place", "junk", "rule"),
    [
        (
            "top",
            '<div class="q8Zk1p strip">Our spring sale ends soon, so order now.</div>',
            "strip",
        ),
        (
            "top",
            '<div class="stamp">Last updated on {number} May 2024 by Team {number}</div>',
            "stamp",
        ),
        ("top", '<div id="where"><a href="#a">Care</a> <a href="#b">{title}</a></div>', "where"),
        ("top", '<div id="origin">From Pumpworks</div>', "origin"),
        ("top", '<a class="hop" href="#m">To menu</a> <a class="hop" href="#s">Find</a>', "hop"),
        ("middle", '<div class="postnav">Browse the other manuals.</div>', "postnav"),
        (
            "middle",
            '<section><header><div class="strip"><p class="when"><a href=".">'
            "<time>{number} May</time></a></p>"
            '<p><a href="#c">Comments</a></p></div></header></section>',
            "strip",
        ),
        ("middle", '<div class="promo">Try the cloud edition free for a month.</div>', "promo"),
        ("middle", '<div class="ask"><h3>Did it help?</h3><button>Yes</button></div>', "ask"),
        ("bottom", '<div class="step">Next: <a href="n.html">{title} spares</a></div>', "step"),
        ("bottom", '<p class="fine">All rights are reserved by Pumpworks Ltd.</p>', "fine"),
        ("bottom", '<div class="endBar_Ktv7">Made with care in Leeds.</div>', '[class*="endBar_"]'),
        ("bottom", '<div class="css-9z8y7x">Made with care in Leeds.</div>', "css-9z8y7x"),
        ("bottom", '<div class="mt-4 flex">Made with care in Leeds.</div>', "div.mt-4.flex"),
        (
            "top",
            '<p>See <a href="/new">the new one</a>.</p>',
            '.manual-text > p:has([href="/new"])',
        ),
    ],
)
def test_the_template_inside_the_article_is_junk(tmp_path, place, junk, rule):
    pages = write_site(tmp_path, **{place: junk})
    data, rules = learn(pages)
    assert [value for values in data["junk"].values() for value in values] == [rule]
    assert texts(pages, rules) == texts(tmp_path / "md")


@pytest.mark.parametrize("place", ["top", "middle", "bottom"])
@pytest.mark.parametrize(
    "content",
    [
        '<div class="warning">Disconnect the power before you open the case.</div>',
        '<div class="setup"><pre>pumpctl login</pre></div>',
        '<div class="limits"><table><tr><th>Max</th><th>Min</th><tr><td>9<td>2</table></div>',
        '<div class="panel"><div class="panel-top">In short</div><p>{own}</p></div>',
        '<div class="related"><h2>See also</h2><ul><li><a href="a.html">Seals</a></ul></div>',
        '<div class="spec">Rated for {number}0 bar</div>',
        '<div class="cookie">{own} {own}</div>',
        '<p class="effective">Effective 1{number} March 2024</p>',
    ],
)
def test_content_stays_even_where_every_page_has_it(tmp_path, place, content):
    pages = write_site(tmp_path, **{place: content})
    assert texts(pages, learn(pages)[1]) == texts(pages)


def test_a_name_that_is_content_on_one_page_is_not_junk(tmp_path):
    pages = write_site(tmp_path, bottom='<div class="tail">Made with care in Leeds.</div>')
    page = pages / "p2.html"
    page.write_text(page.read_text().replace("Made with care in Leeds.", "Never run this one dry."))
    assert "Never run this one dry." in load_document(page, learn(pages)[1]).text


def test_copies_of_a_page_are_not_a_template(tmp_path):
    pages = write_site(tmp_path, bottom='<div class="tail">{own}</div>', pages=1)
    for name in "abc":
        (pages / f"{name}.html").write_text((pages / "p0.html").read_text())
    assert texts(pages, learn(pages)[1]) == texts(pages)


def test_labels_on_code_go_and_its_titles_stay(tmp_path):
    frame = (
        '<div class="box"><div class="box-name">run{number}.sh</div><div><span class="tag">shell'
        '</span><pre class="language-shell">pumpctl {number}</pre></div></div>'
    )
    pages = write_site(tmp_path, middle=frame)
    text = load_document(pages / "p1.html", learn(pages)[1]).text
    assert '```shell title="run1.sh"\npumpctl 1\n```' in text
    assert text.count("shell") == 1


def test_a_box_that_cites_the_page_is_junk(tmp_path):
    address = "https://pumps.example/p{number}/"
    box = (
        f'<div class="cite"><div>{{title}}</div><div>{address}</div><div>Author</div>'
        "<div><div>Posted on</div><div>May {number}, 2024</div></div></div>"
    )
    pages = write_site(tmp_path, bottom=box)
    assert texts(pages, learn(pages)[1]) == texts(tmp_path / "md")


def test_a_date_that_the_author_wrote_stays(tmp_path):
    pages = write_site(tmp_path, top='<p class="lead">In force from 2024-05-1{number}.</p>')
    assert texts(pages, learn(pages)[1]) == texts(pages)


def test_no_container_is_named_that_brings_back_what_the_finder_removes(tmp_path):
    licence = '<a href="https://creativecommons.org/licenses/by/4.0/">Some rights reserved</a>'
    box = f"<div><div>{{title}}</div><h6>Terms of use</h6>{licence}</div>"
    layout = LAYOUT.replace("{body}", '<div class="text">{body}</div>')
    pages = write_site(tmp_path, bottom=box, layout=layout)
    assert texts(pages, learn(pages)[1]) == texts(tmp_path / "md")


@pytest.mark.parametrize("tag", ["label", "button"])
def test_tab_labels_find_their_panels(tmp_path, tag):
    tabs = (
        f'<div><div class="picks"><{tag}>Oil</{tag}><{tag}>Water</{tag}></div>'
        '<div class="pane"><p>Warm {own}</p></div><div class="pane"><p>Cold {own}</p></div></div>'
    )
    pages = write_site(tmp_path, middle=tabs)
    text = load_document(pages / "p1.html", learn(pages)[1]).text
    assert "**Oil**\n\nWarm" in text
    assert "**Water**\n\nCold" in text


def test_a_title_that_the_theme_repeats_goes_only_where_it_is_repeated(tmp_path):
    layout = LAYOUT.replace("<h1>", '<h1 class="auto">{title}</h1><h1>')
    pages = write_site(tmp_path, layout=layout)
    rules = learn(pages)[1]
    page = pages / "p1.html"
    page.write_text(page.read_text().replace("<h1>Pump model 1</h1>", ""))
    assert texts(pages, rules) == texts(tmp_path / "md")


def test_references_expose_junk_that_never_repeats(tmp_path):
    pages = write_site(
        tmp_path, middle='<div class="blurb">Buy kit {number} from shop {number}</div>'
    )
    assert "junk" not in learn(pages)[0]
    assert texts(pages, learn(pages, tmp_path / "md")[1]) == texts(tmp_path / "md")


def test_references_bring_back_what_the_default_removes(tmp_path):
    pages = write_site(tmp_path, bottom='<nav class="parts">Order part {number} first</nav>')
    for number, twin in enumerate(sorted((tmp_path / "md").iterdir())):
        twin.write_text(twin.read_text() + f"\nOrder part {number} first\n")
    data, rules = learn(pages, tmp_path / "md")
    assert data["keep"] == [".parts"]
    assert texts(pages, rules) == texts(tmp_path / "md")


def test_no_page_is_lowered_although_the_sample_misses_it(tmp_path):
    count = learning.MAX_PAGES * 2
    pages = write_site(tmp_path, bottom='<div class="tail">Made in Leeds today</div>', pages=count)
    odd = sorted(pages.iterdir())[1]
    twin = tmp_path / "md" / f"{odd.stem}.md"
    twin.write_text(twin.read_text() + "\nMade in Leeds today\n")
    assert load_document(odd, learn(pages, tmp_path / "md")[1]).text == twin.read_text()


def test_comments_quote_no_personal_data(tmp_path):
    pages = write_site(
        tmp_path, bottom='<div class="tail">Write to ann.lee@pumpworks.org now</div>'
    )
    learn(pages)
    text = (tmp_path / "suggested.yaml").read_text()
    assert "Write to [REDACTED:email]" in text
    assert "ann.lee" not in text


def test_a_folder_without_pages_says_so(tmp_path):
    with pytest.raises(learning.NothingToLearn):
        learn(tmp_path)


def test_the_foot_of_a_card_is_no_title_of_the_code_in_the_next_card(tmp_path):
    cards = (
        "<div><div><p>{own}</p><div class=card-end>Part {number}</div></div>"
        "<div><pre>pumpctl start {number}</pre></div></div>"
    )
    assert "code" not in learn(write_site(tmp_path, middle=cards))[0]


def test_the_templates_headings_above_the_article_stay_out(tmp_path):
    layout = (
        '<div id="main"><h1>Guide: p{number}</h1><h2>{number}</h2>'
        "<article><h1>{title}</h1>{body}</article></div>"
    )
    pages = write_site(tmp_path, layout=layout)
    _, rules = learn(pages)
    assert texts(pages, rules) == texts(tmp_path / "md")
