"""Files that yield many documents, and documents made of many files, through the store."""

import json
import shutil

import pytest

from atlasd.disk import Folder, Neighbours
from atlasd.parsers.contract import Input
from atlasd.parsers.registry import parser_named
from atlasd.rules import load_rules
from tests.exports.making import GENERAL, USERS, message, slack, ts, write
from tests.harness import wait_for

DAY, NEXT, LATE = "2024-03-01", "2024-03-02", "2025-06-30"
ROOT = ts(DAY)
FIRST, SECOND = f"general/{DAY}.json", f"general/{NEXT}.json"
THREAD = f"docs/{FIRST}#{ROOT}"
STAFF = {"acl": [{"match": "**", "tags": ["staff"]}]}
NOW_PRIVATE = {"channels.json": [], "groups.json": [GENERAL]}
LATE_REPLY = {f"general/{LATE}.json": [message(LATE, 0, "Solved at last", thread_ts=ROOT)]}
RENAMED = {"users.json": [USERS[0], {"id": "U2", "real_name": "Head of Support"}]}


@pytest.fixture
def export(project):
    days = {
        FIRST: [message(DAY, 0, "Is it down?", thread_ts=ROOT), message(DAY, 1, "Lunch")],
        SECOND: [message(NEXT, 0, "Looking", "U2", thread_ts=ROOT), message(NEXT, 1, "Tea")],
    }
    return slack(project.root / "docs", days)


def entries(project, cursor):
    return [(entry["op"], entry["id"]) for entry in project.changes(cursor)]


def after(project, files):
    """The feed entries of one pass that follows a change."""
    cursor = project.cursor() if project.state.exists() else 0
    write(project.root / "docs", files)
    project.sync()
    return entries(project, cursor)


@pytest.mark.parametrize("settings", [{}, {"include": ["*.json"]}, {"rules": "slack"}])
def test_the_obvious_ways_to_read_a_slack_export(project, export, settings):
    project.configure(sources=[{"name": "docs", "path": "docs", **settings}])
    assert project.sync()["failed"] == 0
    assert len(project.documents()) == 3


def test_changes_between_passes_give_one_entry_each(project, export):
    assert project.cli("sync").returncode == 0
    assert project.sync()["parsed"] == 0
    assert after(project, LATE_REPLY) == [("upsert", THREAD)]
    edited = {f"general/{LATE}.json": [message(LATE, 0, "Solved for good", thread_ts=ROOT)]}
    assert after(project, edited) == [("upsert", THREAD)]
    assert after(project, RENAMED) == [("upsert", THREAD)]
    assert "Head of Support" in project.texts()[THREAD] and "for good" in project.texts()[THREAD]
    (export / f"general/{LATE}.json").unlink()
    assert after(project, {}) == [("upsert", THREAD)]
    assert "Solved" not in project.texts()[THREAD]
    assert project.sync()["parsed"] == 0


def test_a_reply_added_to_a_day_that_had_none_is_found(project, export):
    write(export, {f"general/{LATE}.json": [message(LATE, 1, "Cake")]})
    project.sync()
    both = [message(LATE, 1, "Cake"), message(LATE, 2, "Solved", thread_ts=ROOT)]
    assert after(project, {f"general/{LATE}.json": both}) == [("upsert", THREAD)]


def test_the_daemon_follows_a_slack_export(project, export):
    project.start()
    for change, text in ((LATE_REPLY, "Solved at last"), (RENAMED, "Head of Support")):
        cursor = project.cursor()
        write(export, change)
        wait_for(lambda text=text: text in project.texts()[THREAD])
        assert entries(project, cursor) == [("upsert", THREAD)]
    write(export, NOW_PRIVATE)
    wait_for(lambda: not project.documents())


@pytest.mark.parametrize("broken", [FIRST, SECOND, "users.json"])
def test_a_broken_file_changes_nothing_that_is_served(project, export, broken):
    project.sync()
    good = (export / broken).read_text()
    assert after(project, {broken: good[:30]}) == []
    assert project.states()[f"docs/{FIRST}"] == "stale"
    assert after(project, {broken: good}) == []
    assert set(project.states().values()) == {"indexed"}


def test_replies_become_a_thread_of_their_own_when_the_first_day_is_deleted(project, export):
    project.sync()
    (export / FIRST).unlink()
    project.sync()
    assert "Looking" in project.texts()[f"docs/{SECOND}#{ROOT}"]


@pytest.mark.parametrize("damage", ['[{"ts', " " * 2**21], ids=["broken", "too large"])
def test_a_channel_that_becomes_private_is_withdrawn_although_stale(project, export, damage):
    project.configure(limits={"file_mb": 1})
    project.sync()
    assert after(project, {FIRST: damage}) == []
    after(project, NOW_PRIVATE)
    assert not project.documents()
    assert project.files()[f"docs/{FIRST}"]["reason"].startswith("withheld")


@pytest.mark.parametrize("damage", [{}, {FIRST: '[{"ts'}], ids=["healthy", "stale"])
def test_private_messages_go_with_their_acl_rule_while_the_source_is_away(project, export, damage):
    project.rules(STAFF)
    project.sync()
    after(project, NOW_PRIVATE | damage)
    assert THREAD in project.documents()
    shutil.move(export, project.root / "away")
    project.rules({})
    project.sync()
    assert not project.documents()
    shutil.move(project.root / "away", export)
    project.rules(STAFF)
    project.sync()
    assert project.documents()[f"docs/{SECOND}#messages"]["acl_tags"] == ["staff"]


def tickets(*bodies, **fields):
    lines = [json.dumps({"id": n, "text": text, **fields}) for n, text in enumerate(bodies) if text]
    return {"t.jsonl": "\n".join(lines)}


def test_one_changed_record_is_one_feed_entry(project):
    project.rules({"records": {"body": "text"}})
    assert len(after(project, tickets("a", "b", "c"))) == 3
    assert after(project, tickets("a", "B", "c")) == [("upsert", "docs/t.jsonl#1")]
    assert after(project, tickets("", "B", "c")) == [("delete", "docs/t.jsonl#0")]
    assert after(project, {"t.jsonl": '{"id": 1, "te'}) == []
    assert project.states() == {"docs/t.jsonl": "stale"}


def test_the_daemon_takes_json_once_a_mapping_is_saved(project):
    write(project.root / "docs", tickets("a", "b"))
    project.start()
    assert not project.files()
    project.rules({"records": {"body": "text"}})
    wait_for(lambda: len(project.documents()) == 2)
    cursor = project.cursor()
    write(project.root / "docs", tickets("a", "B"))
    assert wait_for(lambda: entries(project, cursor)) == [("upsert", "docs/t.jsonl#1")]


def test_json_without_a_mapping_says_what_to_add(project):
    project.source("docs", include=["*.jsonl"])
    after(project, tickets("a"))
    file = project.files()["docs/t.jsonl"]
    assert file["state"] == "skipped" and "records:" in str(file)


def test_records_that_leaned_on_an_acl_rule_go_with_it(project):
    mapping = {"records": {"body": "text", "acl_tags": "acl"}}
    project.rules(mapping | STAFF)
    after(project, {"t.json": [{"id": 1, "text": "a", "acl": "hr"}, {"id": 2, "text": "b"}]})
    shutil.move(project.root / "docs", project.root / "away")
    project.rules(mapping)
    project.sync()
    assert list(project.documents()) == ["docs/t.json#1"]


def test_a_list_of_people_that_appears_later_is_used(project, export):
    write(export, {"users.json": USERS[:1]})
    project.sync()
    organisation = {"org_users.json": [{"id": "U2", "real_name": "Head of Support"}]}
    assert after(project, organisation) == [("upsert", THREAD)]
    assert "Head of Support" in project.texts()[THREAD]


def test_consulting_a_day_asks_what_parsing_it_does(export):
    def asked(ask):
        neighbours = Neighbours(Folder(str(export)), FIRST)
        ask(Input(FIRST, (export / FIRST).read_bytes(), companions=neighbours))
        return neighbours.digest(), neighbours.stamps

    parser = parser_named("slack")
    assert asked(parser.consult) == asked(lambda file: parser.parse(file, load_rules()))
