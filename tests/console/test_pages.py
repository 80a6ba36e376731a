import json
import re
from pathlib import Path
from urllib.parse import parse_qsl

import pytest

from atlasd.flags import Flag, State
from atlasd.web.console.layout import MEANINGS
from tests.console.visiting import Visitor
from tests.harness import DATABASES, Project, page

ROOT = Path(__file__).parents[2]
MANY = [f"site/p{number:03}.html" for number in range(120)]
TICKETS = [f"docs/tickets.jsonl#{number:02}" for number in range(60)]
OWN = "has one two three four five six seven eight"


@pytest.fixture(scope="module", params=DATABASES)
def visitor(tmp_path_factory, request):
    shared = Project(tmp_path_factory.mktemp("project"))
    request.addfinalizer(shared.close)
    shared.choose(request.param, request)
    shared.source("docs", {"records": [{"match": "*.jsonl", "id": "id", "body": "body"}]})
    shared.source("site", {"fidelity": {"references": "refs"}, "junk": {"classes": ["own"]}})
    shared.source("site-2")
    shared.write("site-2/a.md", "Another source.")
    for number, name in enumerate(MANY):
        shared.write(f"refs/p{number:03}.md", f"Page {number} {OWN}")
        shared.write(name, page(f"<p>Page {number} {OWN}</p><p>{'more ' * (number % 4 * 3)}</p>"))
    shared.write("site/cut.html", page(f"<p>It</p><p class=own>{OWN}</p><p class=own>Advert</p>"))
    shared.write("refs/cut.md", f"It\n\n{OWN}")
    records = [{"id": f"{n:02}", "body": f"Ticket {n} is about tides."} for n in range(60)]
    shared.write("docs/tickets.jsonl", "\n".join(map(json.dumps, records)))
    shared.write("docs/broken.pdf", "%PDF-1.4 cut off")
    for name in ("a.md", "copy.md"):
        shared.write(
            f"docs/{name}",
            "---\nowner: Ports\n---\n# Été\n\nRun `tide status`, then [read the\nlog](x.md) of "
            "max_level at 100%. 潮位表を見る。\n\n3. third\n\n| a | b |\n|---|---|\n| 1 | 2 |\n",
        )
    rows = "".join(f"| row{number} | {'cell ' * 10}|\n" for number in range(1000))
    shared.write("docs/long.md", f"Start.\n\n| name | value |\n|---|---|\n{rows}\nThe very end.")
    shared.write("docs/caf\udce9.md", "A name that is not UTF-8.")
    return Visitor(shared)


def test_every_state_and_flag_is_explained():
    assert set(MEANINGS) == {*State, *Flag}


def test_the_overview_leads_to_as_many_as_it_counts(visitor):
    links = visitor.page().select(".attention a, .counts a")
    assert "1 file" in [link.text for link in links]
    for link in links:
        query = dict(parse_qsl(link["href"].partition("?")[2]))
        assert len(visitor.listed(**query)) == int(link.text.split()[0]), query


def test_filters_combine_and_page_through_everything(visitor):
    low = ["site/cut.html", *(name for number, name in enumerate(MANY) if number % 4)]
    assert visitor.listed() == sorted(visitor.project.files())
    assert visitor.listed(source="site") == ["site/cut.html", *MANY]
    assert visitor.listed(flag="low_fidelity", state="indexed") == low
    assert visitor.listed(flag="low_fidelity", state="duplicate") == []
    assert visitor.listed(flag="low_fidelity", source="docs") == []
    assert visitor.listed(file="docs/tickets.jsonl") == TICKETS
    worst_first = ["site/cut.html", *MANY[3::4], *MANY[2::4], *MANY[1::4]]
    assert visitor.listed(source="site", order="fidelity") == worst_first


@pytest.mark.parametrize(
    "phrase",
    ["RUN tide status, then", "then read the log of", "éTÉ", "max_level at 100%", "位表"],
)
def test_a_phrase_is_found_as_a_reader_sees_it(visitor, phrase):
    assert visitor.listed(q=phrase) == ["docs/a.md", "docs/copy.md"]


def test_a_search_takes_the_phrase_literally_and_keeps_to_the_filters(visitor):
    for phrase in ("status tide", "max level", "t_de", "r%n", ".*", "(", "\\E", "\0", "blocks"):
        assert visitor.listed(q=phrase, source="site-2") == visitor.listed(q=f"run {phrase}") == []
    assert visitor.listed(q="about tides") == TICKETS
    assert visitor.listed(q="tide", state="duplicate") == ["docs/copy.md"]
    assert visitor.listed(q="page 7 has", flag="low_fidelity") == [MANY[7]]
    assert visitor.listed(q="p007.html") == [MANY[7]]


def test_a_document_shows_its_blocks_metadata_and_duplicates(visitor):
    shown = visitor.page("document", id="docs/a.md")
    kinds = [block["data-type"] for block in shown.select(".block")]
    assert kinds == ["heading", "paragraph", "list", "table"]
    assert shown.select_one(".prose ol")["start"] == "3"
    assert [cell.text for cell in shown.select(".prose th")] == ["a", "b"]
    assert "ownerPorts" in shown.aside.text
    assert [link.text for link in shown.select("aside a")] == ["docs/copy.md"]


def test_files_without_exactly_one_document_have_a_page_too(visitor):
    assert "corrupt" in visitor.text("document", id="docs/broken.pdf")
    assert "holds 60 documents" in visitor.text("document", id="docs/tickets.jsonl")
    assert "Ticket 7 is" in visitor.text("document", id=TICKETS[7])
    assert "not UTF-8" in visitor.text("document", id="docs/caf\\xe9.md")
    assert "Only HTML pages" in visitor.text("rules", id="docs/broken.pdf")


def test_a_long_document_comes_in_parts_that_lose_nothing(visitor):
    first = visitor.page("document", id="docs/long.md")
    count = int(re.search(r"Part 1 of (\d+)", first.text)[1])
    parts = [visitor.page("document", id="docs/long.md", part=n + 1) for n in range(count)]
    names = [cell.text for part in parts for cell in part.select("td:first-child")]
    assert count > 2 and names == [f"row{number}" for number in range(1000)]
    found = visitor.page("document", id="docs/long.md", q="very END")
    assert found.select_one("#found mark").text == "very end"


def test_the_rule_that_took_wanted_text_is_pointed_out(visitor):
    shown = visitor.page("rules", id="site/cut.html")
    assert shown.select_one(".diff del").text == OWN
    assert "junk.classes: own" in shown.select_one("summary:has(.bad)").text
    assert [piece.text for piece in shown.select(".missed span")] == [OWN]
    assert "Add .own to keep" in shown.select_one(".remedies").text


@pytest.mark.parametrize(
    ("query", "status"),
    [
        ("documents?state=indexd", 404),
        ("documents?source=nope", 404),
        ("documents?q=" + "a" * 201, 400),
        ("documents?searched=x&after=%ff&file=%00", 200),
        ("document", 404),
        ("document?id=docs/a.md&part=99", 200),
        ("document?id=docs/a.md&part=-1&q=%5B", 200),
        ("static/pages.py", 404),
    ],
)
def test_a_mistyped_address_gets_a_page_that_says_so(visitor, query, status):
    assert visitor.get(f"/console/{query}").status_code == status


def test_the_links_of_the_dashboard_and_the_runbook_open(visitor):
    dashboard = (ROOT / "monitoring/grafana/dashboards/atlasd.json").read_text()
    runbook = (ROOT / "docs/runbook.md").read_text()
    values = {"source": "site", "flag": "low_fidelity", "state": "failed"}
    for text in (dashboard, runbook):
        links = set(re.findall(r'(?:\{console:raw\}|:9846)(/console[^"\s]*)', text))
        assert len(links) > 4
        for link in links:
            address = re.sub(r"\$\{[\w.]+\.(\w+)\}", lambda name: values[name[1]], link)
            assert visitor.get(address).status_code == 200, link
    entries = runbook.split("\n## ")[1:]
    assert [e.split()[0] for e in entries if "In the console: [" not in e] == ["AtlasdDown"]
