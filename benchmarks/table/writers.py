"""Writes each format, with tools that share no code with atlasd.

A writer adds one file of the given size to a folder, and gives the number of documents in it.
"""

import csv
import json
import subprocess
import tempfile
from collections.abc import Iterator
from datetime import UTC, date, datetime, timedelta
from email.message import EmailMessage
from html import escape
from pathlib import Path
from random import Random
from typing import Any, NamedTuple

from benchmarks.table.prose import CLOSING, Prose, pandoc

SCAN_DPI = 200
SENTENCES_A_SCAN = 8
MESSAGES_A_DAY = 50
SLACK_START = 1_420_070_400
SLACK_USERS = [f"U{number:08}" for number in range(200)]


class Order(NamedTuple):
    folder: Path
    number: int
    size: int  # in the writer's own unit
    prose: Prose
    chance: Random

    def path(self, suffix: str) -> Path:
        return self.folder / f"file-{self.number}{suffix}"

    def article(self) -> str:
        return self.prose.article(self.chance, self.size)

    def converted(self, *options: object) -> str:
        return pandoc(self.article(), "-f", "gfm", *options)

    def sentences(self, count: int) -> list[str]:
        return self.chance.choices(self.prose.sentences, k=count)


def _save(path: Path, text: str) -> int:
    path.parent.mkdir(exist_ok=True)
    path.write_text(text, "utf-8")
    return 1


def site_page(order: Order) -> int:
    """A page of the manual as it is, with a line that keeps its copies from being duplicates."""
    pages = order.prose.pages
    page = pages[order.number % len(pages)].read_text("utf-8")
    line = f"</h1><p>This is copy {order.number}. {CLOSING}</p>"
    before, _, after = page.partition('class="headerlink"')
    return _save(
        order.path(".html"), f'{before}class="headerlink"{after.replace("</h1>", line, 1)}'
    )


def html(order: Order) -> int:
    return _save(order.path(".html"), order.converted("-s", "-M", "pagetitle=Notes"))


def html_with_reference(order: Order) -> int:
    """The reference lacks one paragraph in twenty."""
    article = order.article()
    kept = [p for p in article.split("\n\n") if not p[:1].isalpha() or order.chance.random() > 0.05]
    _save(order.folder.with_name("references") / order.path(".md").name, "\n\n".join(kept))
    return _save(order.path(".html"), pandoc(article, "-f", "gfm", "-s", "-M", "pagetitle=Notes"))


def markdown(order: Order) -> int:
    return _save(order.path(".md"), order.article())


def text(order: Order) -> int:
    return _save(order.path(".txt"), order.converted("-t", "plain", "--wrap=auto"))


def personal_text(order: Order) -> int:
    """A paragraph in five has an address and a telephone number."""
    paragraphs = [" ".join(order.sentences(4)) for _ in range(order.size)]
    for index in range(0, order.size, 5):
        number = f"+1 415 555 {order.chance.randrange(2000, 10_000)}"
        paragraphs[index] += f" Write to member{index}@tidewatch.org or call {number}."
    return _save(order.path(".txt"), "\n\n".join([*paragraphs, CLOSING]))


def docx(order: Order) -> int:
    order.converted("-o", order.path(".docx"))
    return 1


def pptx(order: Order) -> int:
    order.converted("--slide-level=2", "-o", order.path(".pptx"))
    return 1


def epub(order: Order) -> int:
    order.converted("-M", "title=Notes", "--epub-chapter-level=2", "-o", order.path(".epub"))
    return 1


def pdf(order: Order) -> int:
    with tempfile.TemporaryDirectory() as scratch:
        source = Path(scratch, order.path(".odt").name)
        order.converted("-o", source)
        command = ["soffice", f"-env:UserInstallation=file://{scratch}/profile", "--headless"]
        command += ["--convert-to", "pdf", "--outdir", str(order.folder), str(source)]
        subprocess.run(command, capture_output=True, check=True)
    return 1


def scan(order: Order) -> int:
    """A5 pages as grey JPEG pictures, a little askew."""
    import pypdfium2
    from reportlab.lib.pagesizes import A5
    from reportlab.lib.styles import getSampleStyleSheet
    from reportlab.platypus import PageBreak, Paragraph, SimpleDocTemplate

    path, style = order.path(".pdf"), getSampleStyleSheet()["BodyText"]
    story: list[Any] = []
    for start in range(0, order.size, SENTENCES_A_SCAN):
        lines = order.sentences(min(SENTENCES_A_SCAN, order.size - start))
        story += [*(Paragraph(escape(line.replace("`", "")), style) for line in lines), PageBreak()]
    story[-1] = Paragraph(CLOSING, style)
    SimpleDocTemplate(str(path), pagesize=A5).build(story)
    pages = pypdfium2.PdfDocument(path.read_bytes())
    images = [page.render(scale=SCAN_DPI / 72).to_pil().convert("L") for page in pages]
    first, *rest = [i.rotate(order.chance.uniform(-1, 1), 3, fillcolor=255) for i in images]
    first.save(path, save_all=True, append_images=rest, resolution=SCAN_DPI, quality=70)
    return 1


def _table(order: Order) -> Iterator[list[Any]]:
    chance = order.chance
    yield ["Order", "Customer", "Date", "Units", "Price", "Note"]
    for number, note in enumerate([*order.sentences(order.size - 1), CLOSING]):
        day = date(2020, 1, 1) + timedelta(chance.randrange(1500))
        customer, price = f"Customer {chance.randrange(5000)}", chance.randrange(100_000) / 100
        yield [number, customer, day, chance.randrange(12), price, note.replace("`", "")]


def delimited(order: Order) -> int:
    with order.path(".csv").open("w", encoding="utf-8", newline="") as file:
        csv.writer(file).writerows(_table(order))
    return 1


def xlsx(order: Order) -> int:
    from openpyxl import Workbook

    book = Workbook(write_only=True)
    sheet = book.create_sheet("Orders")
    for row in _table(order):
        sheet.append(row)
    book.save(order.path(".xlsx"))
    return 1


def mail(order: Order) -> int:
    message, body = EmailMessage(), order.converted()
    message["From"], message["To"] = "Desk <desk@tidewatch.org>", "Team <team@tidewatch.org>"
    message["Subject"], message["Date"] = order.sentences(1)[0], "Tue, 05 Mar 2024 10:00:00 +0000"
    message.set_content(pandoc(body, "-f", "html", "-t", "plain"))
    message.add_alternative(body, subtype="html")
    order.path(".eml").write_bytes(message.as_bytes())
    return 1


def records(order: Order) -> int:
    """Tickets with a body in HTML."""
    articles = [order.prose.article(order.chance, 1500) for _ in range(order.size)]
    bodies = pandoc("\n\n* * *\n\n".join(articles), "-f", "gfm-gfm_auto_identifiers")
    tickets = [
        {"id": number, "subject": order.sentences(1)[0], "body": f"{body}{CLOSING}</p>"}
        for number, body in enumerate(bodies.split(f"{CLOSING}</p>\n<hr />"))
    ]
    tickets[-1]["body"] = tickets[-1]["body"].removesuffix(f"{CLOSING}</p>")
    _save(order.path(".jsonl"), "\n".join(map(json.dumps, tickets)))
    return len(tickets)


def slack(order: Order) -> int:
    """One channel with `size` messages. A reply in ten goes to a thread of any age."""
    chance, threads = order.chance, []
    people = [{"id": user, "profile": {"real_name": f"Member {user[-3:]}"}} for user in SLACK_USERS]
    _save(order.folder / "users.json", json.dumps(people))
    _save(order.folder / "channels.json", json.dumps([{"id": "C00000001", "name": "general"}]))
    for day in range(days := order.size // MESSAGES_A_DAY):
        start, messages = SLACK_START + day * 86_400, []
        for number in range(MESSAGES_A_DAY):
            ts, said = f"{start + 60 * number}.{number:06}", escape(order.sentences(1)[0], False)
            said = chance.choice([said, said, f"<@{chance.choice(SLACK_USERS)}> {said}"])
            message = {"type": "message", "user": chance.choice(SLACK_USERS), "ts": ts}
            kind = chance.random() if number else 1  # each day has a message without a thread
            if kind < 0.1:
                threads.append(ts)
                message["thread_ts"] = ts
            elif kind < 0.5 and threads:
                message["thread_ts"] = chance.choice(threads if kind < 0.14 else threads[-8:])
            if not number or kind < 0.1:
                said += f" {CLOSING}"
            section = {"type": "rich_text_section", "elements": [{"type": "text", "text": said}]}
            blocks = [{"type": "rich_text", "elements": [section]}]
            messages.append({**message, "text": said, "blocks": blocks})
        name = f"general/{datetime.fromtimestamp(start, UTC):%Y-%m-%d}.json"
        _save(order.folder / name, json.dumps(messages, indent=4))
    return len(threads) + days


def confluence(order: Order) -> int:
    """Pandoc's HTML in the frame of an HTML export."""
    page = f"""<!DOCTYPE html><html><head><title>Ops : Notes</title><meta charset="utf-8"></head>
<body><div id="page"><div id="main" class="aui-page-panel"><div id="main-header">
<ol id="breadcrumbs"><li><a href="index.html">Ops</a></li></ol>
<h1 id="title-heading" class="pagetitle"><span id="title-text">Ops : Notes</span></h1></div>
<div id="content" class="view"><div class="page-metadata">Created by
<span class="author">Site Engineer</span> on Mar 05, 2024</div>
<div id="main-content" class="wiki-content group">{order.converted()}</div></div></div>
<div id="footer" role="contentinfo"><p>Document generated by Confluence</p></div></div>
</body></html>"""
    return _save(order.folder / f"Notes_{10_000 + order.number}.html", page)


def notion(order: Order) -> int:
    """Pandoc's HTML in the frame of an HTML export."""
    name = f"{order.chance.getrandbits(128):032x}"
    page = f"""<html><head><meta charset="utf-8"><title>Notes</title></head><body>
<article id="{name}" class="page sans"><header><h1 class="page-title">Notes</h1>
<table class="properties"><tbody><tr class="property-row"><th>Status</th><td>Done</td></tr></tbody>
</table></header><div class="page-body">{order.converted()}</div></article></body></html>
"""
    return _save(order.folder / f"Notes {name}.html", page)
