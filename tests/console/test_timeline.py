import pytest

from atlasd.config import load_config
from atlasd.store import timeline
from atlasd.store.database import open_writer
from atlasd.store.timeline import Point
from atlasd.web.console.chart import RECENT_SECONDS, Fall, chart
from tests.harness import page

pytestmark = pytest.mark.databases


def means(project):
    with project.store() as store, store.reading() as db:
        return [point.mean for point in timeline.points(db, "docs")]


def test_each_change_of_fidelity_is_one_point(project):
    project.write("refs/a.md", "one two three")
    project.write("docs/a.html", page("<p>one two three</p>"))
    project.sync()
    assert means(project) == []
    project.rules({"fidelity": {"references": "refs"}})
    project.sync()
    project.write("docs/unscored.md", "Text")
    project.sync()
    project.write("docs/a.html", page("<p>one two three four five</p>"))
    project.sync()
    project.rules({})
    project.sync()
    assert means(project) == [1, 0.75, None]


def test_the_history_is_bounded_and_keeps_a_drop(project):
    project.sync()
    values = [0.99, 0.6, 0.99, *(0.98 + number % 7 / 1000 for number in range(200))]
    with open_writer(load_config(project.config_file)) as store, store.writing() as db:
        for at, value in enumerate(values):
            timeline.add(db, "docs", Point(at, value, value))
    kept = means(project)
    assert (len(kept), kept[:3], kept[-1]) == (timeline.MAX_POINTS, values[:3], values[-1])


def test_a_fall_asks_for_attention_until_it_is_mended_or_old():
    points = [Point(0, 1, 1), Point(10, 0.8, 0.7), Point(20, 0.81, 0.7)]
    assert chart(points, 0.95, 30).fall == Fall(10, 1, 0.81)
    assert chart(points, 0.95, 30 + RECENT_SECONDS).fall is None
    assert chart([*points, Point(25, 0.995, 0.9)], 0.95, 30).fall is None
    assert chart([*points, Point(25, None, None)], 0.95, 30).fall is None
