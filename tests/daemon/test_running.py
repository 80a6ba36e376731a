"""The daemon as a real process."""

import os
import shutil
import signal
import socket
import time

from tests.harness import alive, page, stays, wait_for
from tests.pdfs import text_pdf


def test_the_store_follows_every_kind_of_change(project):
    docs = project.root / "docs"
    project.write("docs/keep.md", "Keep.")
    project.start()

    def expect(texts):
        wanted = {f"docs/{name}": f"{text}\n" for name, text in texts.items()}
        wait_for(lambda: project.texts() == wanted | {"docs/keep.md": "Keep.\n"}, 10)

    project.write("docs/deep/er/a.md", "Created.")
    expect({"deep/er/a.md": "Created."})
    project.write("docs/deep/er/a.md", "Edited.")
    expect({"deep/er/a.md": "Edited."})
    project.write("docs/deep/er/.a.tmp", "Saved.").replace(docs / "deep/er/a.md")
    expect({"deep/er/a.md": "Saved."})
    (docs / "deep/er/a.md").rename(docs / "deep/er/b.md")
    expect({"deep/er/b.md": "Saved."})
    (docs / "deep").rename(docs / "moved")
    expect({"moved/er/b.md": "Saved."})
    project.write("docs/moved/er/b.md", "Edited after the move.")
    expect({"moved/er/b.md": "Edited after the move."})
    (docs / "moved").rename(project.root / "outside")
    expect({})
    (project.root / "outside").rename(docs / "back")
    expect({"back/er/b.md": "Edited after the move."})
    shutil.rmtree(docs / "back")
    expect({})


def test_a_restart_parses_only_what_changed_meanwhile(project):
    for name in "abc":
        project.write(f"docs/{name}.md", f"Text {name}.")
    assert project.start().stop() == 0
    project.write("docs/a.md", "Changed.")
    (project.root / "docs/b.md").unlink()
    daemon = project.start()
    wait_for(lambda: project.texts() == {"docs/a.md": "Changed.\n", "docs/c.md": "Text c.\n"})
    assert daemon.metric("atlasd_parses_total") == 1
    assert daemon.metric("atlasd_files", state="indexed") == 2


def test_a_slow_writer_is_waited_for(project):
    project.start()
    with project.write("docs/slow.md", "").open("w") as file:
        file.write("The first half")
        file.flush()
        stays(lambda: project.files() == {}, 1)
        file.write(" and the second.")
    assert wait_for(project.texts) == {"docs/slow.md": "The first half and the second.\n"}


def test_a_saved_rule_file_reloads_and_a_broken_one_changes_nothing(project):
    project.source("other")
    project.write("base.yaml", "{}")
    project.rules({"extends": ["base.yaml"]})
    for source in ("docs", "other"):
        project.write(f"{source}/a.html", page('<p>Kept.</p><p id="ad">Buy now.</p>'))
    daemon = project.start()

    project.write("base.yaml", "junk:\n  ids: [ad]\n")
    wait_for(lambda: project.texts()["docs/a.html"] == "Kept.\n")
    assert daemon.metric("atlasd_parses_total", source="other") == 1

    project.write("base.yaml", "junk:\n  idss: [ad]\n")
    problem = daemon.wait_for_log("reload failed")["problem"]
    assert problem.endswith("base.yaml:2: junk.idss: unknown key; did you mean 'ids'?")
    assert daemon.metric("atlasd_config_last_reload_successful") == 0
    project.write("docs/b.html", page('<p>New.</p><p id="ad">Buy now.</p>'))
    assert wait_for(lambda: project.texts().get("docs/b.html")) == "New.\n"

    project.write("base.yaml", "{}")
    wait_for(lambda: "Buy now" in project.texts()["docs/a.html"])
    assert daemon.metric("atlasd_config_last_reload_successful") == 1


def test_a_rule_file_that_is_half_saved_is_not_loaded(project):
    project.rules({"acl": [{"match": "**", "tags": ["staff"]}]})
    project.write("docs/a.md", "Internal.")
    daemon = project.start()
    with (project.root / "docs.rules.yaml").open("w") as file:
        stays(lambda: not daemon.logs("reloaded"), 1)
        file.write("acl: [{match: '**', tags: [hr]}]")
    wait_for(lambda: project.documents()["docs/a.md"]["acl_tags"] == ["hr"])


def test_the_config_reloads_on_save_and_on_sighup(project):
    daemon = project.start()
    project.write("more/a.md", "More.")
    project.config["workers"] = 1
    project.source("more")
    assert wait_for(project.texts) == {"more/a.md": "More.\n"}
    reloads = len(daemon.logs("reloaded"))
    daemon.process.send_signal(signal.SIGHUP)
    daemon.wait_for_log("reloaded", reloads + 1)
    assert daemon.metric("atlasd_parses_total") == 1


def test_metrics_start_at_zero_and_follow_commits(project):
    project.configure(metrics_listen="127.0.0.1:0")
    daemon = project.start()
    assert daemon.get("/healthz")[0] == daemon.get("/readyz")[0] == 200
    assert daemon.metric("atlasd_files", source="docs", state="needs_ocr") == 0
    assert daemon.metric("atlasd_parse_failures_total", format="pdf", reason="corrupt") == 0
    assert daemon.metric("atlasd_redactions_total", rule="email") == 0
    assert daemon.metric("atlasd_fidelity_mean_ratio") is None

    project.write("docs/payroll.md", "Write to help@acme-corp.io.")
    project.write("docs/good.pdf", text_pdf("One.", "Two."))
    project.write("docs/bad.pdf", b"%PDF-1.7 broken")
    wait_for(lambda: len(project.files()) == 3)
    assert daemon.metric("atlasd_files", state="indexed") == 2
    assert daemon.metric("atlasd_pages") == 2
    wait_for(lambda: daemon.metric("atlasd_parse_failures_total", reason="corrupt") == 1)
    assert daemon.metric("atlasd_redactions_total", rule="email") == 1
    assert daemon.metric("atlasd_source_up") == 1
    assert time.time() - daemon.metric("atlasd_last_sweep_success_timestamp_seconds") < 60
    assert "payroll" not in daemon.get("/metrics")[1]


def test_a_pass_is_one_line_of_log(project):
    for number in range(40):
        project.write(f"docs/{number}.md", f"Page {number}.")
    daemon = project.start()
    assert [line["event"] for line in daemon.logs()] == ["started", "pass finished"]
    assert daemon.logs()[1]["parsed"] == 40
    assert len(daemon.log.read_text().splitlines()) == 2


def test_a_second_writer_is_refused_while_readers_are_not(project):
    project.write("docs/a.md", "Text.")
    daemon = project.start()
    second = project.cli("sync")
    assert second.returncode == 1
    assert f"another atlasd (process {daemon.process.pid}) is already running" in second.stderr
    assert "atlasd is running" in project.cli("status").stdout


def test_a_port_in_use_is_named(project):
    with socket.create_server(("127.0.0.1", 0)) as taken:
        address = f"127.0.0.1:{taken.getsockname()[1]}"
        project.configure(listen=address)
        result = project.cli("run")
    assert result.returncode == 1
    assert f"cannot listen on {address}" in result.stderr


def test_systemd_hears_of_readiness_reloads_and_the_end(project, tmp_path):
    address = f"\0atlasd-test-{os.getpid()}"
    with socket.socket(socket.AF_UNIX, socket.SOCK_DGRAM) as systemd:
        systemd.bind(address)
        systemd.settimeout(30)

        def hear(start):
            while not (message := systemd.recv(4096).decode()).startswith(start):
                pass
            return message

        env = {"NOTIFY_SOCKET": "@" + address[1:], "WATCHDOG_USEC": "1000000"}
        daemon = project.start(wait=False, env=env)
        hear("READY=1")
        assert daemon.get("/readyz")[0] == 200
        hear("STATUS=")
        hear("WATCHDOG=1")
        daemon.process.send_signal(signal.SIGHUP)
        assert "MONOTONIC_USEC=" in hear("RELOADING=1")
        hear("READY=1")
        project.source("share", path="not-mounted")
        hear("STATUS=Watching; down: share")
        daemon.process.terminate()
        hear("STOPPING=1")
    assert daemon.process.wait(5) == 0


def test_sigterm_in_a_backfill_ends_everything_and_loses_nothing(project):
    for number in range(600):
        project.write(f"docs/{number}.html", page(f"<p>Paragraph of page {number}.</p>" * 300))
    daemon = project.start(wait=False)
    wait_for(daemon.workers)
    family = daemon.descendants()
    assert daemon.stop() == 0
    wait_for(lambda: not alive(family), 5)
    project.sync()
    assert len(project.documents()) == 600
