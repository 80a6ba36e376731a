"""The API, the client and the loaders, on one daemon whose documents do not change."""

import json
import stat
import subprocess
import sys

import pytest
import requests
from pydantic import TypeAdapter

from atlasd import wire
from atlasd.client import ApiError, Client, CursorRefused, NotFound
from tests.api.asking import Caller, require_libraries
from tests.harness import DATABASES, Project, page

ODD_NAMES = ["a#b.md", "what?.md", "100%25.md", "two words.md", "Grüße+日本.md", "line\nbreak.md"]
GUIDE = "---\nteam: a=b\nsource: forged\n---\n# Guide\n\nHello.\n\n## Install\n\nRun it.\n"


@pytest.fixture(scope="module", params=DATABASES)
def api(tmp_path_factory, request):
    project = Project(tmp_path_factory.mktemp("api"))
    project.choose(request.param, request)
    project.source("odd")
    project.rules({"acl": [{"match": "hr/", "tags": ["hr"]}], "url": "https://d.example/{key}"})
    project.write("docs/guide.md", GUIDE)
    project.write("docs/hr/pay.md", "---\nteam: A=B\nupdated: 01/02/2026\n---\nPay.")
    project.write("docs/hr/pay2.md", "---\nteam: A=B\nupdated: 01/02/2026\n---\nPay.")
    project.write("docs/script.html", page("<title>hr</title><p>&lt;script&gt;alert(1)</p>"))
    project.write("docs/broken.pdf", b"%PDF-1.7 broken")
    for number, name in enumerate(ODD_NAMES):
        project.write(f"odd/{name}", f"Odd {number}.")
    project.configure(metrics_listen="127.0.0.1:0")
    try:
        project.start()
        yield Caller(project)
    finally:
        project.close()


def fetch(url, **headers):
    with requests.Session() as session:
        session.trust_env = False
        return session.get(url, headers=headers, timeout=30)


def test_every_route_needs_the_token_which_is_private(api):
    daemon = api.project.daemons[0]
    wrong = ("", "Bearer", "Bearer é", f"Bearer {api.secret[:-1]}", f"Basic {api.secret}")
    for path in [*api.get("openapi.json")["paths"], "/openapi.json", "/v1/changes?after=x"]:
        for header in wrong:
            answer = fetch(daemon.url + path, Authorization=header)
            assert (answer.status_code, answer.headers["WWW-Authenticate"]) == (401, "Bearer")
    assert stat.S_IMODE((api.project.state / "token").stat().st_mode) == 0o600
    assert api.secret not in daemon.log.read_text()


def test_the_metrics_address_has_no_api(api):
    url = f"http://{api.project.daemons[0].logs('started')[0]['metrics_listen']}"
    assert fetch(f"{url}/healthz").status_code == 200
    assert fetch(f"{url}/v1/changes", Authorization=f"Bearer {api.secret}").status_code == 404


@pytest.mark.parametrize(
    ("path", "shape"),
    [
        ("changes", wire.ChangesJson),
        ("documents", wire.DocumentsJson),
        ("documents/docs/guide.md", wire.DocumentJson),
        ("files", wire.FilesJson),
        ("sources", wire.SourcesJson),
    ],
)
def test_answers_are_as_described(api, path, shape):
    answer = api.get(path)
    assert TypeAdapter(shape).validate_python(answer, strict=True) == answer
    assert shape.__name__ in api.get("openapi.json")["components"]["schemas"]


def test_the_feed_pages_as_the_command_prints_it(api):
    entries, answer = [], {"cursor": 0, "more": True}
    while answer["more"]:
        answer = api.get("changes", after=answer["cursor"], limit=2)
        entries += answer["changes"]
    assert entries == api.project.changes()
    assert api.get("changes", after=answer["cursor"]) == answer | {"changes": []}
    assert [change.seq for change in api.client.changes()] == [entry["seq"] for entry in entries]


@pytest.mark.parametrize("path", ["documents", "files"])
def test_lists_page_to_the_end(api, path):
    ids, after = [], ""
    while after is not None:
        answer = api.get(path, after=after, limit=3)
        ids, after = ids + [each["id"] for each in answer[path]], answer["next"]
    assert ids == list(getattr(api.project, path)())


@pytest.mark.parametrize(
    ("query", "names"),
    [
        ({"source": "docs"}, ["guide.md", "hr/pay.md", "script.html"]),
        ({"source": "doc"}, []),
        ({"tag": ["hr", "other"]}, ["hr/pay.md"]),
        ({"metadata": "team=a=b"}, ["guide.md"]),
        ({"metadata": "team=%"}, []),
        ({"metadata": "title=hr", "tag": "hr"}, []),
        ({"flag": "unclear_date"}, ["hr/pay.md"]),
        ({"state": "duplicate", "tag": "hr"}, ["hr/pay2.md"]),
        ({"state": "indexed", "tag": "hr"}, ["hr/pay.md"]),
        ({"state": "stale"}, []),
    ],
)
def test_documents_are_filtered(api, query, names):
    assert api.ids(**query) == [f"docs/{name}" for name in names]


def test_a_list_can_leave_out_the_content(api):
    whole, bare = (api.get("documents", content=flag)["documents"][0] for flag in (True, False))
    assert bare == {key: value for key, value in whole.items() if key not in ("text", "blocks")}


@pytest.mark.parametrize(
    ("path", "query"),
    [
        ("documents", {"sorce": "docs"}),
        ("documents", {"metadata": "team"}),
        ("files", {"state": "broken"}),
        ("changes", {"after": -1}),
        ("changes", {"wait": "nan"}),
        ("changes", {"limit": 0}),
    ],
)
def test_a_bad_parameter_is_named(api, path, query):
    status, text = api.ask(path, **query)
    assert status == 422
    assert json.loads(text)["detail"].startswith(f"{next(iter(query))}: ")


def test_any_id_can_be_asked_for(api):
    for number, name in enumerate(ODD_NAMES):
        assert api.client.document(f"odd/{name}").text == f"Odd {number}.\n"
        assert api.ask(f"documents/odd/{name}", format="markdown") == (200, f"Odd {number}.\n")


def test_a_browser_never_takes_a_document_for_a_page(api):
    url = f"{api.project.daemons[0].url}/v1/documents/docs/script.html"
    for accept, kind in (("text/html", "application/json"), ("text/markdown", "text/markdown")):
        headers = fetch(url, Authorization=f"Bearer {api.secret}", Accept=accept).headers
        assert headers["Content-Type"].startswith(kind)
        assert headers["X-Content-Type-Options"] == "nosniff"
        assert "default-src 'none'" in headers["Content-Security-Policy"]


def test_the_client_gives_what_the_store_holds(api):
    with api.client as client:
        assert {d.id: d.to_dict() for d in client.documents()} == api.project.documents()
        assert [d.id for d in client.documents(metadata={"team": "a=b"})] == ["docs/guide.md"]
        assert list(client.documents(tags=[])) == []
        assert [file["id"] for file in client.files(state="failed")] == ["docs/broken.pdf"]
        assert {s["name"]: s["documents"] for s in client.sources()} == {"docs": 3, "odd": 6}


def test_the_clients_errors_name_the_cause(api):
    with pytest.raises(NotFound):
        api.client.document("docs/hr/pay2.md")
    with pytest.raises(CursorRefused, match="rebuilt store"):
        next(api.client.changes(7, follow=True))
    with pytest.raises(ApiError, match="Authorization") as refusal:
        next(Client(api.client.url, "wrong").changes(follow=True))
    assert refusal.value.status == 401


def test_the_client_loads_no_parser_store_or_server():
    code = "import sys, atlasd.client, atlasd.loaders, atlasd.chunking; print(*sys.modules)"
    loaded = set(subprocess.check_output([sys.executable, "-c", code], text=True).split())
    assert "atlasd.client" in loaded
    assert not loaded & {"atlasd.parsers", "atlasd.rules", "sqlalchemy", "fastapi", "pydantic"}


def test_langchain_indexes_the_chunks_once(api, monkeypatch):
    require_libraries("langchain_core")
    monkeypatch.setenv("LANGSMITH_TRACING", "false")
    from langchain_core.embeddings import DeterministicFakeEmbedding
    from langchain_core.indexing import InMemoryRecordManager, index
    from langchain_core.vectorstores import InMemoryVectorStore

    from atlasd.loaders.langchain import AtlasdLoader

    loader = AtlasdLoader(api.client, source="docs")
    vectors = InMemoryVectorStore(DeterministicFakeEmbedding(size=16))
    records = InMemoryRecordManager("atlasd")
    counts = [index(loader, records, vectors, cleanup="full", key_encoder="sha256") for _ in "12"]
    assert [count["num_added"] for count in counts] == [4, 0]
    (hit,) = vectors.similarity_search("## Install\n\nRun it.", k=1)
    assert hit.metadata["link"] == "https://d.example/guide#install"
    assert (hit.metadata["section"], hit.metadata["source"]) == ("Guide > Install", "docs")
    (whole,) = AtlasdLoader(api.client, None, tags=["hr"]).load()
    assert (whole.id, whole.metadata["acl_tags"]) == ("docs/hr/pay.md", ["hr"])


def test_llamaindex_retrieves_a_chunk_with_its_link(api):
    require_libraries("llama_index")
    from llama_index.core import MockEmbedding, VectorStoreIndex
    from llama_index.core.vector_stores import ExactMatchFilter, MetadataFilters

    from atlasd.loaders.llamaindex import AtlasdReader

    chunks = AtlasdReader(api.client).load_data(source="docs")
    index = VectorStoreIndex(chunks, embed_model=MockEmbedding(embed_dim=8))
    only = MetadataFilters(filters=[ExactMatchFilter(key="section", value="Guide > Install")])
    (hit,) = index.as_retriever(filters=only).retrieve("install")
    assert hit.metadata["link"] == "https://d.example/guide#install"
    embedded = "title: Guide\nsection: Guide > Install\n\n## Install\n\nRun it."
    assert hit.node.get_content("embed") == embedded
