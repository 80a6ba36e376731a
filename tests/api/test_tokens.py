"""What limited tokens see, and what reloading does to them."""

import json
from concurrent.futures import ThreadPoolExecutor

import pytest

from atlasd.config import load_config
from atlasd.rules import ConfigError
from atlasd.web.tokens import Tokens
from tests.api.asking import Caller
from tests.harness import page, wait_for

pytestmark = pytest.mark.databases

ACL = [{"match": "open/", "tags": ["staff", "all"]}, {"match": "secret/", "tags": ["secret"]}]


def everything_told(caller):
    paths = ("changes", "documents", "files", "sources")
    told = [caller.get(path) for path in paths]
    told += [caller.get(path, state="duplicate") for path in ("documents", "files")]
    return json.dumps(told)


def test_a_token_with_tags_hears_of_nothing_else(project):
    records = {"body": "body", "acl_tags": "tags"}
    project.source("docs", {"acl": ACL, "records": [records]}, include=["*"])
    project.source("secret-source")
    project.configure(tokens=[{"name": "bot", "acl_tags": ["staff", "guest"]}])
    for name in ("open/a", "open/b", "secret/a", "secret/b", "untagged-secret"):
        project.write(f"docs/{name}.md", f"The page {name}.")
    project.write("docs/secret/broken.pdf", b"%PDF-1.7 broken")
    tickets = [{"id": "1", "tags": "staff"}, {"id": "secret", "tags": "hr"}, {"id": "secret2"}]
    project.write("docs/t.jsonl", "\n".join(json.dumps(t | {"body": t["id"]}) for t in tickets))
    project.start()
    bot, owner = Caller(project, "bot"), Caller(project)

    assert bot.ids() == ["docs/open/a.md", "docs/open/b.md", "docs/t.jsonl#1"]
    assert bot.ids(tag="secret") == bot.ids(flag="records_withheld") == []
    assert owner.ids(flag="records_withheld") == ["docs/t.jsonl#1"]
    files = bot.get("files")["files"]
    assert [(file["documents"], file["flags"]) for file in files] == [(1, [])] * 3
    assert bot.get("sources") == {"sources": [{"name": "docs", "documents": 3}]}
    assert bot.ask("documents/docs/secret/a.md") == bot.ask("documents/docs/none.md")
    assert bot.ask("changes", after=owner.cursor())[0] == 410

    cursor = bot.cursor()
    (project.root / "docs/secret/b.md").unlink()
    wait_for(lambda: "docs/secret/b.md" not in owner.ids())
    assert bot.cursor() == cursor
    project.write("docs/open/a.md.meta.yaml", "acl_tags: [secret]")
    wait_for(lambda: "docs/open/a.md" not in bot.ids())
    project.write("docs/open/a.md", "Now a secret.")
    wait_for(lambda: "Now" in owner.ask("documents/docs/open/a.md")[1])
    assert bot.operations(cursor) == [("delete", "docs/open/a.md")]
    assert bot.cursor() == cursor + 2  # no gap that would count the others' changes
    assert "secret" not in everything_told(bot)


def test_a_token_with_sources_learns_nothing_from_twins_elsewhere(project):
    project.rules({"dedup": {"group": "g"}})
    secret = {"dedup": {"group": "g"}, "url": "https://secret.example/{key}"}
    project.source("secret", secret)
    both = {"name": "both", "sources": ["docs", "secret"]}
    project.configure(tokens=[{"name": "bot", "sources": "docs"}, both])
    project.write("docs/won.md", "The first page.")
    project.write("secret/won.html", page("<p>The first page.</p>"))
    project.write("docs/lost.html", page("<p>The second page.</p>"))
    project.write("secret/lost.md", "The second page.")
    project.write("docs/broken.pdf", b"%PDF-1.7 broken")
    project.start()
    bot, both = Caller(project, "bot"), Caller(project, "both")

    assert both.get("documents/docs/won.md")["url"] == "https://secret.example/won"
    assert bot.get("documents/docs/won.md")["url"] is None
    assert bot.ids("files") == ["docs/broken.pdf", "docs/won.md"]
    assert "secret" not in everything_told(bot)

    cursor = bot.cursor()
    project.rules(secret | {"url": "https://secret.example/2/{key}"}, "secret")
    wait_for(lambda: "/2/" in both.get("documents/docs/won.md")["url"])
    assert bot.operations(cursor) == []
    (project.root / "secret/lost.md").unlink()
    assert wait_for(lambda: bot.operations(cursor)) == [("upsert", "docs/lost.html")]


def test_tokens_follow_the_config(project):
    project.rules({"acl": ACL})
    project.write("docs/open/a.md", "Open.")
    project.write("docs/secret/a.md", "Secret.")
    project.configure(tokens=[{"name": "bot", "acl_tags": ["staff", "secret"]}])
    daemon = project.start()
    bot = Caller(project, "bot")
    cursor = bot.cursor()

    daemon.stop()
    project.write("docs/open/b.md", "Synced without the daemon.")
    project.sync()
    daemon = project.start()
    assert bot.operations(cursor) == [("upsert", "docs/open/b.md")]

    project.configure(tokens=[{"name": "bot", "acl_tags": ["staff"]}])
    daemon.wait_for_log("reloaded")
    status, text = bot.ask("changes", after=cursor)
    assert (status, "scope changed" in text) == (410, True)
    assert bot.operations() == [("upsert", "docs/open/a.md"), ("upsert", "docs/open/b.md")]

    with ThreadPoolExecutor() as pool:
        waiting = pool.submit(bot.ask, "changes", after=bot.cursor(), wait=100)
        project.rules("a broken rule file: [")
        daemon.wait_for_log("reload failed")
        project.configure(tokens=[])
        assert waiting.result()[0] == 401
    wait_for(lambda: not (project.state / "tokens/bot").exists())


@pytest.mark.parametrize(
    ("tokens", "message"),
    [
        ("[{name: a, acl_tags: }]", "give a list"),
        ("{name: a, sources: }", "give a list"),
        ("[{name: a, tags: [x]}]", "did you mean 'acl_tags'"),
        ("[{name: a}, {name: a}]", "another token is named"),
        ("[{name: ../a}]", "use letters"),
    ],
)
def test_a_slip_in_the_config_never_widens_a_token(project, tokens, message):
    with pytest.raises(ConfigError, match=message):
        load_config(project.write("config.yaml", f"state_dir: state\ntokens: {tokens}"))


def test_secrets_from_files(project):
    secrets = {"good": "\ufeffs3cret\r\n", "empty": "\n", "one": "same", "two": "same"}
    for name, text in secrets.items():
        project.write(name, text)
    names = [*secrets, "missing"]
    project.configure(tokens=[{"name": name, "file": name, "acl_tags": []} for name in names])
    tokens = Tokens(project.state)
    problems = tokens.load(load_config(project.config_file))
    assert len(problems) == 4
    assert not tokens.grant("s3cret").scope.sees("docs", ["any"])
    assert tokens.grant("") is tokens.grant("same") is None
