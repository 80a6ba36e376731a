"""The table's rows: each job's input, its peers, and what each interface runs for it."""

import re
from collections.abc import Mapping
from typing import Any, NamedTuple

from benchmarks.table import interfaces as via
from benchmarks.table import writers
from benchmarks.table.inputs import Input, Recipe
from benchmarks.table.interfaces import Interface
from benchmarks.table.prose import MARK

NOT_OFFERED = "not offered"


class Peer(NamedTuple):
    name: str
    command: Interface
    api: Interface | None = None


class Job(NamedTuple):
    """In place of an interface may stand the reason why there is none."""

    title: str
    recipe: Recipe
    peers: tuple[Peer, ...] = ()
    sync: Interface | str = via.sync
    cli: Interface | str = via.cli("parse", "{folder}")
    api: Interface | str = via.api("atlasd_corpus")
    http: Interface | str = via.arrival
    rules: Mapping[str, Any] = {}
    proof: str = MARK  # a pattern that the output has for each document
    proof_once: bool = False  # or else once in all
    forbidden: str | None = None
    grows: bool = True  # else only the small input is run

    def fault_in(self, output: str, given: Input) -> str | None:
        found, wanted = (
            len(re.findall(self.proof, output)),
            1 if self.proof_once else given.documents,
        )
        if found < wanted:
            return f"found {found} of {wanted} results"
        if self.forbidden and self.forbidden in output:
            return f"the output holds {self.forbidden}"
        return None


def _peer(name: str, call: str) -> Peer:
    return Peer(name, via.peer_script(call), via.peer_api(call))


def _command_only(title: str, recipe: Recipe, command: Interface, **fields: Any) -> Job:
    absent = dict.fromkeys(("sync", "api", "http"), NOT_OFFERED)
    return Job(title, recipe, cli=command, **absent | fields)


def _start_up(title: str, command: Interface, *peer_arguments: str, proof: str) -> Job:
    peer = Peer("markitdown", via.peer_program("markitdown", *peer_arguments))
    peers = (peer,) if peer_arguments else ()
    return _command_only(title, _SITE, command, peers=peers, proof=proof, grows=False)


_HTML = (_peer("html-to-markdown", "html_to_markdown"),)
_ANYDOC = (_peer("anydoc", "anydoc"),)
_COPIER = (_peer("markitdown, which copies it", "markitdown"),)
_SITE = Recipe(writers.site_page, "", files=200)
_MARKDOWN = Recipe(writers.markdown)
_SLACK = Recipe(writers.slack, "messages", 50, 1000, 1)
_RECORDS = Recipe(writers.records, "records", 2, 200, 1)
_TICKETS = {"records": {"title": "subject", "body": "body", "format": "html"}}
_BY_CLIENT = "by HTTP"

JOBS = {
    "html": Job("HTML, a site", _SITE, _HTML),
    "long-html": Job("HTML, long pages", Recipe(writers.html), _HTML),
    "markdown": Job("Markdown", _MARKDOWN, _COPIER),
    "text": Job("Text", Recipe(writers.text), _COPIER),
    "pdf": Job(
        "PDF",
        Recipe(writers.pdf, files=2),
        (_peer("liteparse", "liteparse"), _peer("pdf-inspector", "pdf_inspector")),
    ),
    "scans": Job(
        "Scans", Recipe(writers.scan, "sentences", 2, 8, 1), (_peer("Tesseract", "tesseract"),)
    ),
    "docx": Job("DOCX", Recipe(writers.docx, files=3), _ANYDOC),
    "pptx": Job("PPTX", Recipe(writers.pptx, files=3), _ANYDOC),
    "xlsx": Job("XLSX", Recipe(writers.xlsx, "rows", 20, 2000, 1), _ANYDOC),
    "csv": Job("CSV", Recipe(writers.delimited, "rows", 20, 2000, 1), _ANYDOC),
    "epub": Job("EPUB", Recipe(writers.epub, files=3), _ANYDOC),
    "email": Job(
        "E-mail",
        Recipe(writers.mail, small=1000, usual=5000, files=20),
        (_peer("fast-mail-parser, html-to-markdown", "fast_mail_parser"),),
    ),
    "records": Job(
        "Records", _RECORDS, (_peer("json, html-to-markdown", "json_records"),), rules=_TICKETS
    ),
    "slack": Job("Slack", _SLACK),
    "slack-edit": Job(
        "Slack, one edit", _SLACK, (), via.sync_of_an_edit, NOT_OFFERED, NOT_OFFERED, "not measured"
    ),
    "confluence": Job("Confluence", Recipe(writers.confluence), _HTML),
    "notion": Job("Notion", Recipe(writers.notion), _HTML),
    "redaction": Job(
        "Redaction",
        Recipe(writers.personal_text, "paragraphs", 5, 100, 3),
        (_peer("Presidio's patterns", "presidio"),),
        forbidden="@tidewatch.org",
    ),
    "fidelity": Job(
        "Fidelity",
        Recipe(writers.html_with_reference, files=3),
        (_peer("html-to-markdown, rapidfuzz", "rapidfuzz"),),
        cli=via.cli("fidelity", "{folder}", "--references", "{references}", "--json"),
        api=via.api("atlasd_fidelity"),
        rules={"fidelity": {"min": 0}},
        proof=r'"fidelity": (?:1\.0|0\.[5-9])',
    ),
    "chunking": Job(
        "Chunking",
        _MARKDOWN,
        (
            _peer("semantic-text-splitter", "semantic_text_splitter"),
            _peer("LangChain's splitter", "langchain"),
        ),
        sync=NOT_OFFERED,
        cli=via.cli_on_store("export", "--chunks"),
        api=via.api("atlasd_chunks"),
        http=via.over_http(lambda client: [c.text for d in client.documents() for c in d.chunks()]),
    ),
    "suggest": _command_only(
        "`rules suggest`",
        Recipe(writers.site_page, "", files=50),
        via.cli("rules", "suggest", "{folder}"),
        proof=r"(?m)^(?:extends|main|junk):",
        proof_once=True,
    ),
    "export": _command_only(
        "Export",
        _RECORDS,
        via.cli_on_store("export"),
        api=_BY_CLIENT,
        http=via.over_http(lambda client: [document.text for document in client.documents()]),
        rules=_TICKETS,
        proof=f'{MARK} as agreed.(?:\\\\n"|\n)',
    ),
    "feed": _command_only(
        "Change feed",
        _RECORDS,
        via.cli_on_store("changes"),
        api=_BY_CLIENT,
        http=via.over_http(lambda client: [change.document.text for change in client.changes()]),
        rules=_TICKETS,
        proof=f'{MARK} as agreed.(?:\\\\n"|\n)',
    ),
    "start-help": _start_up("Start-up: `--help`", via.cli("--help"), "--help", proof="(?i)usage"),
    "start-parse": _start_up(
        "Start-up: `parse`", via.cli("parse", "{folder}"), "{file}", proof=MARK
    ),
    "start-status": _start_up("Start-up: `status`", via.cli_on_store("status"), proof="docs +1 "),
}
