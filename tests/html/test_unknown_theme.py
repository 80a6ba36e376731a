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
