"""A scheduler and workers as users start them, which come, go and are wrong."""

from tests.cluster.running import JOBS
from tests.console.visiting import Visitor
from tests.exports.making import GENERAL, message, slack, write
from tests.faults.checks import Follower, essence, fill
from tests.harness import wait_for
from tests.support import require

ONE_PROCESS = ("--no-nanny", "--nthreads", "1")


def test_a_worker_and_the_scheduler_killed_in_a_backfill_lose_nothing(project, cluster):
    fill(project, 150, "docs/early")
    fill(project, 600, "late")
    for number in (1, 2):  # they keep the backfill from ending
        project.write(f"late/{number}x.job", f"wait {number}")
    scheduler = cluster.scheduler()
    workers = {name: cluster.worker(name, *ONE_PROCESS) for name in ("first", "second")}
    daemon = project.start(wait=False, env=cluster.env)
    wait_for(lambda: daemon.metric("atlasd_cluster_workers") == 2, 60)
    wait_for(project.texts)
    (project.root / "late").rename(project.root / "docs/late")
    held, holder, _ = wait_for(cluster.parsed)[0]
    follower = Follower(project)
    assert len(follower.catch_up()) < 752

    cluster.kill(workers[holder])
    daemon.wait_for_log("a worker has left")
    assert wait_for(lambda: daemon.metric("atlasd_cluster_workers") == 1)
    cluster.kill(scheduler)
    wait_for(lambda: daemon.metric("atlasd_cluster_up") == 0)
    assert daemon.metric("atlasd_pending_files") > 0

    cluster.go()
    cluster.scheduler()
    cluster.worker("third", *ONE_PROCESS)
    wait_for(lambda: len(project.texts()) == 752, 60)
    assert cluster.parsed(held)[-1][1] == "third"
    assert follower.catch_up() == essence(project.documents())
    assert len(project.changes()) == 752
    assert project.texts()["docs/late/599.md"] == "Page 599 of late.\n"
    assert daemon.metric("atlasd_parse_failures_total") == 0
    assert daemon.metric("atlasd_cluster_up") == 1
    assert all(line.startswith("{") for line in daemon.log.read_text().splitlines())


def test_a_file_that_kills_dask_workers_fails_alone_and_for_good(project, cluster):
    for number in range(30):
        project.write(f"docs/{number:02}.job", "poison" if number == 20 else f"Page {number}.")
    project.write("docs/00.job", "wait, and share every worker with it")
    cluster.scheduler()
    daemon = project.start(wait=False, env=cluster.env)
    wait_for(lambda: daemon.metric("atlasd_pending_files") == 30)
    cluster.worker("nannied", "--nthreads", "2")
    wait_for(lambda: len(daemon.logs("a worker has left")) >= 2, 90)
    cluster.go()

    wait_for(lambda: len(project.states()) == 30, 90)
    failures = {name: file["reason"] for name, file in project.files().items() if file["reason"]}
    assert list(failures) == ["docs/20.job"]
    assert failures["docs/20.job"].startswith("crashed: 4 workers died")
    assert len(cluster.parsed("20.job")) <= 4
    assert daemon.stop() == 0
    assert project.cli("sync", env=cluster.env).stdout.startswith("0 parsed, 30 unchanged")


def test_status_and_the_console_say_that_files_wait_for_the_cluster(project, cluster):
    project.write("docs/a.md", "Waiting.")
    visitor = Visitor(project, wait=False, env=cluster.env)
    wait_for(lambda: "files wait: the scheduler cannot be reached" in project.cli("status").stdout)
    assert "The cluster takes no work" in visitor.get("/console").text
    project.configure(cluster=None)
    wait_for(lambda: project.texts() and "Needs attention" not in project.cli("status").stdout)
    assert "The cluster takes no work" not in visitor.get("/console").text


def test_a_worker_on_another_version_is_refused(project, cluster):
    require("tesseract")
    project.write("other/atlasd-0.0.1.dist-info/METADATA", "Name: atlasd\nVersion: 0.0.1\n")
    project.write("none/atlasd/__init__.py", "raise ImportError")
    project.write("docs/a.job", "For the right worker.")
    cluster.scheduler()
    cluster.worker("old", *ONE_PROCESS, path=project.root / "other", TESSDATA_PREFIX="nowhere")
    cluster.worker("bare", *ONE_PROCESS, path=project.root / "none")
    daemon = project.start(wait=False, env=cluster.env)
    wait_for(lambda: daemon.metric("atlasd_cluster_refused_workers") == 2, 60)
    daemon.wait_for_log("a worker is refused", 2)
    bare, old = sorted(entry["cause"] for entry in daemon.logs("a worker is refused"))
    assert bare.startswith("atlasd cannot be imported there")
    assert old.startswith("atlasd is 0.0.1 ")
    assert "OCR is" in old
    assert (daemon.metric("atlasd_cluster_up"), daemon.metric("atlasd_cluster_workers")) == (1, 0)
    assert project.files() == {}

    cluster.worker("right", *ONE_PROCESS)
    wait_for(project.texts, 60)
    assert [where for _, where, _ in cluster.parsed()] == ["right"]


def test_without_the_cluster_saves_and_tightened_access_still_apply(project, cluster):
    away = project.config["cluster"]
    project.configure(cluster=None)
    project.write("docs/staff.md", "Ask EMP-123456.")
    project.write("docs/memo.md", "As it was.")
    fill(project, 40, "docs/served")
    daemon = project.start(env=cluster.env)
    assert daemon.metric("atlasd_cluster_up") is None
    project.configure(cluster=away)
    assert "cannot be reached" in daemon.wait_for_log("the cluster takes no work")["cause"]
    assert daemon.metric("atlasd_cluster_up") == 0
    fill(project, 700, "new")  # more than are out at a time
    (project.root / "new").rename(project.root / "docs/new")
    wait_for(lambda: daemon.metric("atlasd_pending_files") > 600)

    for number in range(40):
        project.write(f"docs/served/{number}.md.meta.yaml", "acl_tags: [hr]")
    wait_for(lambda: sum(d["acl_tags"] == ["hr"] for d in project.documents().values()) == 40)
    project.write("docs/memo.md", "Just saved.")
    wait_for(lambda: project.texts()["docs/memo.md"] == "Just saved.\n")
    redact = {"patterns": [{"name": "employee", "pattern": r"EMP-\d+"}]}
    project.rules(JOBS | {"redact": redact, "acl": [{"match": "staff.md", "tags": ["staff"]}]})
    wait_for(lambda: project.documents()["docs/staff.md"]["acl_tags"] == ["staff"])
    assert project.texts()["docs/staff.md"] == "Ask [REDACTED:employee].\n"
    assert set(project.states().values()) == {"indexed"}

    project.configure(cluster=None)
    wait_for(lambda: len(project.texts()) == 742)


def test_without_the_cluster_a_channel_that_becomes_private_is_withdrawn(project, cluster):
    # Too many to pass for saves, which are read here in any case.
    days = [f"2024-{month:02}-{day:02}" for month in range(1, 7) for day in range(1, 26)]
    export = slack(project.root / "docs", {f"general/{d}.json": [message(d, 0, d)] for d in days})
    away = project.config["cluster"]
    project.configure(cluster=None)
    daemon = project.start(env=cluster.env)
    assert len(project.documents()) == 150
    project.configure(cluster=away)
    daemon.wait_for_log("the cluster takes no work")
    write(export, {"channels.json": [], "groups.json": [GENERAL]})
    wait_for(lambda: not project.documents())


def test_sync_ends_with_the_cause_and_leaves_the_files_for_the_next_pass(project, cluster):
    project.configure(cluster={"address": cluster.address, "wait_seconds": 1})
    project.write("docs/a.md", "Waits.")
    cluster.scheduler()
    wait_for(lambda: "Scheduler at" in cluster.log(), 60)
    done = project.cli("sync", env=cluster.env)
    assert done.returncode == 1
    assert done.stderr.splitlines()[-1].startswith("the cluster takes no work: the scheduler has")
    assert project.files() == {}
    project.configure(cluster=None)
    project.rules({})
    assert project.sync()["parsed"] == 1
