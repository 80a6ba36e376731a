"""A cluster as the shipped units run it: with TLS, and a worker that cannot see the sources."""

import json
import os
import shutil

import pytest

from tests.cluster.running import CHECKOUT, JOBS, Cluster, certificates
from tests.faults.checks import fill, in_namespace
from tests.faults.specimens import RULES, specimens
from tests.harness import Project, alive, page, wait_for
from tests.ocr.pages import picture_of, saved, scan_of
from tests.office.making import tide_book
from tests.support import require

SECRET = "help@acme-corp.io"


@pytest.fixture(scope="module")
def shipped(dask_extra, tmp_path_factory):
    root = tmp_path_factory.mktemp("shipped")
    cluster = Cluster(root / "cluster")
    cluster.tls, cluster.hidden = certificates(root / "tls"), root / "hidden"
    cluster.hidden.mkdir()
    for folder in ("atlasd", "rules"):  # installed in another place, as on another machine
        shutil.copytree(CHECKOUT / folder, root / "elsewhere" / folder)
    blind = in_namespace(f"mount -t tmpfs none {cluster.hidden}")
    try:
        cluster.unit("scheduler", root / "tls")
        cluster.process = cluster.unit("worker", root / "tls", blind, root / "elsewhere")
        cluster.wait_for_workers(1)
        yield cluster
    finally:
        cluster.close()


@pytest.fixture
def project(shipped, tmp_path):
    project = Project(shipped.hidden / tmp_path.name)
    project.configure(cluster={"address": shipped.address, "tls": shipped.tls})
    project.rules(JOBS)
    (shipped.root / "go").unlink(missing_ok=True)
    (shipped.root / "parsed.log").write_text("")
    yield project
    project.close()


def sync(project, shipped):
    done = project.cli("sync", "--json", env=shipped.env)
    assert done.stdout, done.stderr
    return json.loads(done.stdout)


def results(project):
    documents = project.documents()
    for document in documents.values():
        del document["metadata"]["parsed_at"]
    return documents, project.files()


def test_documents_are_identical_to_those_of_a_local_run(project, shipped):
    require("tesseract")
    picture = picture_of()
    files = specimens(SECRET) | {
        "scan.pdf": scan_of(picture),
        "book.epub": tide_book(),
        "picture.png": saved(picture, "PNG"),
        "picture.png.meta.yaml": "acl_tags: [no-twin-of-the-scan]",
        f"Plan {'a' * 32}.md": "# Plan\n\nOwner: Ada\n\nWritten in Notion.",
        "scored.html": page("<h1>Scored</h1><p>Nearly the same words.</p>"),
        "guarded.md": "For some.",
        "guarded.md.meta.yaml": "acl_tags: [hr]",
        "withheld.md": "For whom?",
        "withheld.md.meta.yaml": "acl_tags: [",
        "broken.docx": "Not a package.",
        "empty.md": "",
        "unknown.xyz": "No parser.",
        os.fsdecode(b"caf\xe9.md"): "An odd name.",
        os.fsdecode(b"caf\xe9.md.meta.yaml"): "acl_tags: [odd]",
        "plain.job": f"By a plug-in, for {SECRET} and Project Falcon.",
        "asking.job": "look it up",
        "readers.json": "From a companion.",
    }
    for name, content in files.items():
        project.write(f"docs/{name}", content)
    (project.root / "docs/linked.md.meta.yaml").symlink_to(project.config_file)
    project.write("docs/linked.md", "Its sidecar leaves the root.")
    project.write("references/scored.md", "# Scored\n\nThe same words.")
    project.write("key", "0123456789abcdef0123")
    project.write("terms.txt", "Project Falcon")
    redact = {"style": "pseudonym", "key_file": "key"}
    redact["terms"] = [{"name": "project", "file": "terms.txt"}]
    project.rules(RULES | JOBS | {"redact": redact, "fidelity": {"references": "references"}})
    project.source("docs", include=["*", "!readers.json"])
    for source, rules in (("site", {"extends": ["mkdocs-material"]}), ("handbook", {})):
        project.source(source, rules | {"dedup": {"group": "twins"}})
        shutil.copytree(CHECKOUT / "examples" / source, project.root / source, dirs_exist_ok=True)
    assert os.listdir(f"/proc/{shipped.process.pid}/root{shipped.hidden}") == []

    sync(project, shipped)
    documents, states = remote = results(project)
    assert [where for _, where, _ in shipped.parsed("plain.job")] == ["worker"]
    assert [where for _, where, _ in shipped.parsed("asking.job")] == ["worker", "daemon"]
    parsers = {document["metadata"]["parser"].split("/")[0] for document in documents.values()}
    assert parsers >= {"markdown", "html", "word", "slides", "sheets", "csv", "pdf", "image"}
    assert parsers >= {
        "text",
        "confluence",
        "notion",
        "slack",
        "records",
        "email",
        "epub",
        "poison",
    }
    assert documents["docs/guarded.md"]["acl_tags"] == ["hr"]
    assert 0 < documents["docs/scored.html"]["quality"]["fidelity"] < 1
    assert "[REDACTED:project:" in documents["docs/plain.job"]["text"]
    assert states["docs/linked.md"]["reason"].startswith("withheld")
    assert "duplicate" in project.states().values()

    project.configure(cluster=None, state_dir="local-state")
    sync(project, shipped)
    assert results(project) == remote


def test_limits_hold_on_a_worker_and_nothing_of_a_file_reaches_dask(project, shipped):
    project.configure(limits={"parse_seconds": 4, "worker_memory_mb": 200})
    harms = {"segfault": "crashed", "hang": "timeout", "hoard": "out_of_memory"}
    harms |= {f"raise {SECRET}": "parser_error", "kill the slot": "crashed"}
    for number in range(40):  # they share tasks with the harmful ones
        project.write(f"docs/{number:02}-hush.job", f"Write to {SECRET}, number {number}.")
    for number, text in enumerate(harms):
        project.write(f"docs/{number + 2}5-harm.job", text)

    assert sync(project, shipped)["parsed"] == 40
    failures = [file["reason"] for _, file in sorted(project.files().items()) if file["reason"]]
    assert [reason.split(":")[0] for reason in failures] == list(harms.values())
    assert {where for _, where, _ in shipped.parsed()} == {"worker"}
    on_disk = [file.read_bytes() for file in (shipped.root / "dask").rglob("*") if file.is_file()]
    left = shipped.log() + str(failures) + str(on_disk)
    assert "acme-corp" not in left
    assert "hush" not in left
    assert len(shipped.parsed("65-harm.job")) == 4


def test_a_busy_cluster_takes_a_bounded_share_and_holds_up_no_save(project, shipped):
    for number in range(6):
        project.write(f"docs/{number}.job", f"wait {number}")
    fill(project, 30)
    daemon = project.start(wait=False, env=shipped.env)
    slots = [int(pid) for _, _, pid in wait_for(lambda: shipped.parsed()[1:] and shipped.parsed())]
    wait_for(lambda: daemon.metric("atlasd_cluster_files_in_flight") == 2)
    assert daemon.metric("atlasd_cluster_threads") == 2
    assert daemon.metric("atlasd_cluster_in_flight_bytes") == 2 * len("wait 0")

    project.write("docs/news/saved.md", "Just saved.")
    wait_for(lambda: "docs/news/saved.md" in project.texts())
    for path, _, _ in shipped.parsed():
        project.write(f"docs/{path}", f"Mended {path}.")
    wait_for(lambda: not alive(slots))
    shipped.go()
    wait_for(lambda: len(project.texts()) == 37)
    assert [line for line in daemon.logs() if line["level"] != "info"] == []

    begun, cursor = shipped.parsed(), project.cursor()
    for file in project.root.glob("docs/**/*.*"):
        file.touch()
    wait_for(lambda: sum(entry.get("unchanged", 0) for entry in daemon.logs("pass")) >= 37)
    assert (shipped.parsed(), project.cursor()) == (begun, cursor)


def test_a_file_that_is_larger_than_the_bounds_goes_alone(project, shipped):
    padding = f"<!-- {'x' * 2**20} -->"
    project.write("docs/large.html", page("<p>Large.</p>" + padding * 70))
    project.write("docs/middling.html", page("<p>Middling.</p>" + padding * 2))
    done = project.cli("sync", env=shipped.env)
    assert project.texts() == {"docs/large.html": "Large.\n", "docs/middling.html": "Middling.\n"}
    assert all(line.startswith("{") for line in done.stderr.splitlines())


def test_a_certificate_of_another_ca_is_turned_away(project, shipped):
    foreign = certificates(project.root / "tls") | {"ca": shipped.tls["ca"]}
    project.write("docs/a.job", "Never sent.")
    project.configure(cluster={"address": shipped.address, "tls": foreign, "wait_seconds": 4})
    done = project.cli("sync", env=shipped.env)
    assert done.returncode == 1
    assert "one CA has signed" in done.stderr.splitlines()[-1]
    assert (shipped.parsed(), project.files()) == ([], {})
