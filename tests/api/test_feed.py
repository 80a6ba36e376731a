"""What a follower can rely on, however it pages and whatever is compacted meanwhile."""

import json

import pytest
from hypothesis import HealthCheck, example, given, settings
from hypothesis import strategies as st

from atlasd.config import load_config
from atlasd.document import Quality
from atlasd.pipeline.record import to_json
from atlasd.rules.values import digest
from atlasd.store import documents, served
from atlasd.store.database import open_writer
from atlasd.store.rows import DocumentRow, SourceRow
from atlasd.store.views import EVERYTHING, Scope
from atlasd.sync.entries import keep_views
from atlasd.sync.publishing import Publisher

pytestmark = pytest.mark.databases

STAFF = Scope.of(None, ["staff"])


def retag(project, pattern, tag):
    project.rules({"acl": [{"match": pattern, "tags": [tag]}]})
    project.sync()


def test_an_entry_says_whether_its_text_changed(project):
    for name in "abc":
        project.write(f"docs/{name}.md", f"Page {name}.")
    project.sync()
    first = project.changes()
    assert {entry["changed"] for entry in first} == {"text"}

    retag(project, "*", "staff")
    retagged = project.changes(first[-1]["seq"])
    assert [entry["changed"] for entry in retagged] == ["metadata"] * 3
    assert {e["id"]: e["text_hash"] for e in retagged} == {e["id"]: e["text_hash"] for e in first}
    assert project.changes(retagged[0]["seq"]) == retagged[1:]
    assert {entry["changed"] for entry in project.changes()} == {"text"}


def test_resuming_past_a_compacted_text_gives_that_text(project):
    for name in "ab":
        project.write(f"docs/{name}.md", f"Page {name}.")
        project.sync()
    caught_up = project.cursor()
    retag(project, "a.md", "staff")
    newcomer = project.changes()[0]
    assert newcomer["id"] == "docs/b.md"
    assert [entry["changed"] for entry in project.changes(newcomer["seq"])] == ["text"]
    assert [entry["changed"] for entry in project.changes(caught_up)] == ["metadata"]


def test_a_cursor_of_a_rebuilt_store_is_refused_although_the_new_feed_is_longer(project):
    project.write("docs/a.md", "One.")
    project.sync()
    cursor = project.cursor()
    project.remove_store()
    project.write("docs/b.md", "Two.")
    project.sync()
    for foreign in (cursor, 1, project.cursor() + 2, 10**30):
        with pytest.raises(served.ForeignCursor, match="start again from 0"):
            project.changes(foreign)


def test_a_page_is_bounded_in_bytes_but_never_empty(project):
    with open_writer(load_config(project.config_file)) as store, store.writing() as db:
        sizes = {"a": 0.3, "b": 0.3, "c": 0.6, "d": 1.5}
        for name, share in sizes.items():
            publish(db, name, "é" * int(share * served.PAGE_BYTES / 2), [])
        pages, cursor, more = [], 0, True
        while more:
            entries, cursor, more = served.page_of_changes(db, cursor)
            pages.append([entry.id for entry in entries])
    assert pages == [["a", "b"], ["c"], ["d"]]


def publish(db, name, text, tags):
    """Through the writer's own publisher, but without files and workers."""
    publisher = Publisher(db, {"docs": SourceRow("docs")})
    if text is None:
        documents.delete(db, [name])
        publisher.publish([], [name])
        return
    head = to_json({"id": name, "title": "", "url": None, "acl_tags": tags, "metadata": {}})
    quality = to_json(Quality().to_dict())
    row = DocumentRow(name, name, "docs", head, "", digest(text), name, name, 0, quality=quality)
    documents.put(db, [row])
    documents.put_bodies(db, [(name, to_json({"text": text}))])
    publisher.publish([row], [])


class Follower:
    def __init__(self, scope):
        self.scope, self.cursor, self.copy, self.seen = scope, 0, {}, set()

    def read(self, db, limit, taken):
        """Asks for `limit` entries, and crashes after `taken`."""
        page = served.page_of_changes(db, self.cursor, limit, self.scope)
        for entry in (json.loads(each.to_json()) for each in page.entries[:taken]):
            assert entry["seq"] > self.cursor
            self.cursor, name, document = entry["seq"], entry["id"], entry["document"]
            self.seen.add(name)
            if entry["changed"] == "metadata":
                assert self.copy[name][0] == document["text"]
            self.copy[name] = document and (document["text"], document["acl_tags"])


TAGS = st.sampled_from([[], ["staff"], ["hr"], ["hr", "staff"]])
EDIT = st.tuples(st.sampled_from("abcd"), st.sampled_from(["x", "x", "x", "y", None]), TAGS)
READ = st.tuples(st.integers(1, 3), st.integers(1, 3))


@settings(
    derandomize=True,
    deadline=None,
    max_examples=40,
    suppress_health_check=[HealthCheck.function_scoped_fixture],
)
@given(steps=st.lists(st.one_of(EDIT, EDIT, READ), min_size=8, max_size=30))
@example(steps=[("a", "x", []), ("b", "x", []), ("c", "x", []), ("a", "x", ["hr"]), (1, 1), (1, 1)])
@example(steps=[("a", "x", ["staff"]), (1, 1), ("a", "x", ["hr"]), ("a", "y", []), ("a", None, [])])
def test_followers_end_up_with_what_they_may_see_and_hear_of_nothing_else(project, steps):
    followers, state, ever_staff = [Follower(EVERYTHING), Follower(STAFF)], {}, set()
    with open_writer(load_config(project.config_file)) as store, store.writing() as db:
        keep_views(db, [STAFF])
        for step in [*steps, (9, 9)]:
            if len(step) == 2:
                for follower in followers:
                    follower.read(db, *step)
                continue
            name, text, tags = step
            publish(db, name, text, tags)
            state[name] = text and (text, tags)
            ever_staff |= {name} if text and "staff" in tags else set()
        db.rollback()  # the next example starts with an empty store
    for follower in followers:
        visible = {n: v for n, v in state.items() if v and follower.scope.sees("docs", v[1])}
        assert {name: value for name, value in follower.copy.items() if value} == visible
    assert followers[1].seen == ever_staff
