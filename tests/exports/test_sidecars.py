import pytest

from atlasd.failure import ParseError, Reason
from tests.exports.making import read, write
from tests.harness import wait_for

SIDECAR, PAGE = "a.md.meta.yaml", "docs/a.md"
STAFF = {"acl": [{"match": "**", "tags": ["staff"]}]}


def beside(tmp_path, sidecar):
    return read(write(tmp_path, {SIDECAR: sidecar}), "a.md", "# A\n\n[b](b)", STAFF)[0]


def tags(project):
    return project.documents().get(PAGE, {}).get("acl_tags")


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "windows-1252"])
def test_it_gives_url_date_tags_and_metadata(tmp_path, encoding):
    text = (
        "URL: https://x.test/d/a\r\nupdated_at: 2024-03-01\r\nacl_tags: [hr, légal]\r\n"
        "version: 3.10\r\nmetadata:\r\n  owner: {team: People}\r\n"
    )
    page = beside(tmp_path, text.encode(encoding))
    assert (page.url, page.updated_at) == ("https://x.test/d/a", "2024-03-01")
    assert page.acl_tags == ["hr", "légal"] and "(https://x.test/d/b)" in page.text
    assert (page.metadata["version"], page.metadata["owner.team"]) == ("3.10", "People")


@pytest.mark.parametrize(
    ("sidecar", "expected"),
    [
        ("acl: hr, legal", ["hr", "legal"]),
        ("aclTags: [hr]", ["hr"]),
        ("metadata: {acl_tags: [hr]}", ["hr"]),
        ("acl_tags: cn=hr,dc=acme", ["cn=hr,dc=acme"]),
        ("url: https://x.test", ["staff"]),
        ("acl_tags: []", []),
    ],
)
def test_spellings_of_tags(tmp_path, sidecar, expected):
    assert beside(tmp_path, sidecar).acl_tags == expected


@pytest.mark.parametrize(
    "sidecar",
    [
        *("", "acl_tags: [hr", "acl_tags:", "- hr", "acl_tag: [hr]", "acl_tags: {hr: read}"),
        *("acl: [a]\nacl_tags: [b]", "acl_tags: [a]\nACL-Tags: [b]", "access_tags: [hr]"),
        *("acl_groups: [hr]", b"\0\xff\0"),
    ],
)
def test_one_that_cannot_be_trusted_withholds(tmp_path, sidecar):
    with pytest.raises(ParseError) as raised:
        beside(tmp_path, sidecar)
    assert raised.value.reason == Reason.WITHHELD


def test_a_records_own_fields_outrank_it(tmp_path):
    write(tmp_path, {"t.json.meta.yaml": "acl_tags: [hr]\ntitle: All\nteam: People"})
    content = [{"id": 1, "text": "a", "acl": "legal"}, {"id": 2, "text": "b"}]
    documents = read(tmp_path, "t.json", content, {"records": {"body": "text", "acl_tags": "acl"}})
    assert [(d.title, d.acl_tags, d.metadata["team"]) for d in documents] == [
        ("1", ["legal"], "People"),
        ("2", ["hr"], "People"),
    ]


def test_its_life_between_passes(project):
    project.rules(STAFF)
    folder = write(project.root / "docs", {"a.md": "# A"})
    for sidecar, expected in (("acl: [hr]", ["hr"]), ("acl: [hr", None), ("acl: [it]", ["it"])):
        project.sync()
        write(folder, {SIDECAR: sidecar})
        project.sync()
        assert tags(project) == expected
    (folder / SIDECAR).unlink()
    for text in ("# A", "# Edited"):
        write(folder, {"a.md": text})
        project.sync()
        assert tags(project) is None and list(project.files()) == [PAGE]
    assert project.cli("accept", PAGE).returncode == 0
    project.sync()
    assert tags(project) == ["staff"]


def test_its_life_under_the_daemon(project):
    folder = write(project.root / "docs", {"a.md": "# A"})
    project.start()
    write(folder, {SIDECAR: "acl: [hr]"})
    wait_for(lambda: tags(project) == ["hr"])
    (folder / SIDECAR).unlink()
    wait_for(lambda: tags(project) is None)
    write(folder, {SIDECAR: "acl: [it]"})
    wait_for(lambda: tags(project) == ["it"])


def test_a_stale_document_does_not_outlive_its_tags(project):
    folder = write(project.root / "docs", {"a.md": "# A", SIDECAR: "acl: [staff]"})
    project.sync()
    write(folder, {"a.md": bytes(200)})
    project.sync()
    assert tags(project) == ["staff"]
    write(folder, {SIDECAR: "acl: [hr]"})
    project.sync()
    assert tags(project) is None


def test_tags_that_came_while_the_file_was_broken_are_missed_too(project):
    folder = write(project.root / "docs", {"a.md": bytes(200), SIDECAR: "acl: [hr]"})
    project.sync()
    (folder / SIDECAR).unlink()
    write(folder, {"a.md": "# A"})
    project.sync()
    assert tags(project) is None


@pytest.mark.parametrize("ending", [".meta.yml", ".META.YAML"])
def test_its_other_spellings_are_noticed(project, ending):
    project.rules(STAFF)
    project.write(PAGE, "Text.")
    project.sync()
    project.write(PAGE + ending, "acl_tags: [hr]")
    project.sync()
    assert (tags(project), list(project.files())) == (["hr"], [PAGE])


def test_a_file_that_moves_without_it_is_withheld_until_it_follows(project):
    project.rules(STAFF)
    page = project.write("docs/old.md", "Text.")
    sidecar = project.write("docs/old.md.meta.yaml", "acl_tags: [hr]")
    project.sync()
    page.rename(project.root / PAGE)
    project.sync()
    assert (project.documents(), project.states()) == ({}, {PAGE: "failed"})
    sidecar.rename(sidecar.with_name(SIDECAR))
    project.sync()
    assert tags(project) == ["hr"]


@pytest.mark.parametrize(
    ("tags", "cause"),
    [
        (" [\u201chr\u201d]", "no quote"),
        (" staff, \u2018hr\u2019", "no quote"),
        ("\n  -\xa0hr\n  -\xa0staff", "no-break space"),
    ],
)
def test_tags_as_a_word_processor_writes_them_are_not_taken_for_other_tags(tmp_path, tags, cause):
    with pytest.raises(ParseError, match=f"withheld: .*acl_tags: .*{cause}"):
        beside(tmp_path, f"title: \u201cPay\u201d\nacl_tags:{tags}")
