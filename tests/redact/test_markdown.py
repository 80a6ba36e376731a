import pytest

from atlasd.document import Block
from atlasd.rules.redaction import RedactRules
from tests.redact.samples import KEY_LINES, PRIVATE_KEY, TOKEN, marker, redact_markdown

E, P, C, S = (f"[REDACTED:{name}]" for name in ("email", "phone", "card", "secret"))


@pytest.mark.parametrize(
    ("source", "expected"),
    [
        ("**jane@corp.com**", f"**{E}**"),
        ("**jane**@corp.com", E),
        ("_jane_@**corp**.~~com~~!", f"{E}!"),
        ("***jane***@corp.com", E),
        ("jane@**corp.com is** here", f"{E} is here"),
        ("*mail jane*@corp.com", f"mail {E}"),
        ("**Tel. 415-555-0132**です", f"Tel. {P}です"),
        ("`jane@corp.com`", f"`{E}`"),
        ("`jane`@`corp.com`", E),
        ("`mail jane`@corp.com(now)", f"`mail {E}`(now)"),
        ("`send(jane@corp.com)(1)`", f"`send({E})(1)`"),
        ("`cards[4111111111111111]`", f"`cards[{C}]`"),
        ("<b>jane</b>@corp.com", f"<b>{E}</b>"),
        ("jane<!-- no spam -->@corp.com", f"{E}<!-- no spam -->"),
        (r"jane\_doe\@corp\.com", E),
        (r"\+44 20 7946 0958", P),
        (TOKEN.replace("_", r"\_"), S),
        ("jane&commat;corp.com 415&nbsp;555&#8209;0132", f"{E} {P}"),
        ("4111 1111\\\n1111 1111", C),
        ("> 4111 1111\n> 1111 1111\n> next", f"> {C}\n> next"),
        ("- call (415)\n  555-0132\n- next", f"- call {P}\n- next"),
        ("415-555-0132<sup>1</sup> [Call](a)415-555-0132", f"{P}<sup>1</sup> [Call](a){P}"),
        ("**Phone:** 555 0132", f"**Phone:** {P}"),
        ("[Phone](https://corp.com/a/long/way/to/the/page/about/it): 555 0132", None),
    ],
)
def test_a_value_is_found_through_markup_and_the_marks_stay_balanced(source, expected):
    assert redact_markdown(source) == (expected or source.replace("555 0132", P))


@pytest.mark.parametrize(
    ("source", "expected"),
    [
        ("[Jane](mailto:jane%40corp.com?subject=Hi)", f"[Jane](mailto:{E}?subject=Hi)"),
        ("[Jane](tel:5550132)", f"[Jane](tel:{P})"),
        ("[Jane](tel:%28415%29%20555-0132)", f"[Jane](tel:{P})"),
        ('[Jane](a.html "jane@corp.com")', f'[Jane](a.html "{E}")'),
        ("[jane@corp.com](mailto:jane@corp.com)", E),
        ("[415-555-0132](tel:+14155550132)(desk)", rf"{P}\(desk)"),
        ("[jane@corp.com](team.html)", f"[{E}](team.html)"),
        ("[See jane@corp.com](team.html#see-jane-corp-com)", f"See {E}"),
        ("[jane](team.html)@corp.com", E),
        ("<jane@corp.com>", E),
        ("<https://corp.com/?to=jane@corp.com>", f"<https://corp.com/?to={E}>"),
        ("![Call 415-555-0132](a.png)", f"![Call {P}](a.png)"),
        ("[![](jane@corp.com.png)](b.html)", f"[![]({E}.png)](b.html)"),
        ("[jane]: mailto:jane@corp.com", f"[jane]: mailto:{E}"),
        ('<a href="mailto:jane@corp.com">Jane</a>', f'<a href="mailto:{E}">Jane</a>'),
        (f"<!--\n{PRIVATE_KEY}\n-->", f"<!--\n{S}\n-->"),
        ("<!-- ask jane@corp.com -->", f"<!-- ask {E} -->"),
        ("```sh title=jane@corp.com\nls\n```", f"```sh title={E}\nls\n```"),
        ("| a |\n| - |\n| b | jane@corp.com |", f"| a |\n| - |\n| b | {E} |"),
    ],
)
def test_targets_and_other_unseen_text_are_redacted(source, expected):
    assert redact_markdown(source) == expected


@pytest.mark.parametrize(
    ("source", "expected"),
    [
        ("jane@corp.com(work)", rf"{E}\(work)"),
        ("jane@corp.com: away", rf"{E}\: away"),
        ("<jane@corp.com>: away", rf"{E}\: away"),
        ("[^a]: jane@corp.com: away", rf"[^a]: {E}\: away"),
        ("- jane@corp.com: away", rf"- {E}\: away"),
        ("Ask jane@corp.com: she knows", f"Ask {E}: she knows"),
        (r"CORP\jane@corp.com", rf"CORP\\{E}"),
        ("a_415-555-0132_b", rf"a\_{P}\_b"),
    ],
)
def test_a_label_does_not_become_syntax(source, expected):
    assert redact_markdown(source) == expected


def test_a_table_header_or_the_cell_to_the_left_explains_a_number():
    rows = ["| Name | **Phone** | Stock |", "| --- | --- | --- |"]
    rows += [
        "| a \\| b |  | 1 |",
        *["| Jane Doe of the Springfield branch | 555 0132 | many |"] * 2,
    ]
    rows += ["| Joe | 5550133 | 5550134 |", "| SSN | 536221847 | 4111 1111<br>1111 1111 |"]
    assert redact_markdown("\n".join(rows)).split("\n")[3:] == [
        *[f"| Jane Doe of the Springfield branch | {P} | many |"] * 2,
        f"| Joe | {P} | 5550134 |",
        f"| SSN | [REDACTED:ssn] | {C} |",
    ]


def test_a_line_break_in_a_cell_does_not_shift_the_columns():
    table = "| Name | Phone | Stock |\n| - | - | - |\n| a b c d e<br>f<br>g | %s | none |"
    assert redact_markdown(table % "5550132") == table % P


def test_a_long_list_of_numbers_after_one_word_comes_to_an_end():
    numbers = ", ".join(str(5550000 + step) for step in range(500))
    assert redact_markdown(f"Phones: {numbers}").startswith(f"Phones: {P}, {P}")


def test_digits_in_neighbouring_cells_or_items_are_no_value():
    for source in ("| 4111 | 1111 | 1111 | 1111 |\n| - | - | - | - |", "- 4111 1111\n- 1111 1111"):
        assert redact_markdown(source) == source


def test_a_greedy_pattern_leaves_cells_items_and_fences():
    rules = RedactRules(patterns={"name": "x", "pattern": "(?s)Owner.*"})
    x = "[REDACTED:x]"
    table = "| Owner | b |\n| --- | --- |\n| c | d |"
    assert redact_markdown(table, rules=rules) == f"| {x} | {x} |\n| --- | --- |\n| {x} | {x} |"
    assert redact_markdown("- Owner\n- b", rules=rules) == f"- {x}\n- {x}"
    assert redact_markdown("```\nOwner\nb\n```", rules=rules) == f"```\n{x}\n```"


def test_the_block_before_explains_a_number():
    assert redact_markdown(Block("heading", "## Phone", 2), "555 0132") == f"## Phone\n\n{P}"


def test_a_private_key_goes_from_a_fence_and_from_a_run_of_paragraphs():
    assert redact_markdown(f"```pem\n{PRIVATE_KEY}\n```") == f"```pem\n{S}\n```"
    nested = "- key:\n\n  ```\n  " + PRIVATE_KEY.replace("\n", "\n  ") + "\n  ```"
    assert redact_markdown(nested) == f"- key:\n\n  ```\n  {S}\n  ```"
    paragraphs = [marker("BEGIN"), *KEY_LINES, marker("END")]
    assert redact_markdown(*paragraphs, "Keep it safe.") == f"{S}\n\n" * 6 + "Keep it safe."


def test_the_number_or_indent_of_an_item_does_not_hide_its_value():
    assert redact_markdown("1. 020 7946 0958") == f"1. {P}"
    assert redact_markdown("**4111** 1111 1111\n1111. Next") == f"{C}. Next"
    assert redact_markdown("Cards", "1. 4111 111\\\n   1 1111 1111\n2. x").endswith(f"1. {C}\n2. x")
