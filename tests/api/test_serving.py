"""Long polls, restarts and TLS."""

import socket
import subprocess
from concurrent.futures import ThreadPoolExecutor

import pytest

from atlasd.client import ApiError, Client
from tests.api.asking import Caller
from tests.support import require

POLLS = 60  # more than the server has threads


def test_long_polls_hold_up_neither_other_requests_nor_a_stop(project):
    daemon = project.start()
    caller = Caller(project)
    assert caller.get("changes", wait=0.1) == {"changes": [], "cursor": 0, "more": False}
    with ThreadPoolExecutor(POLLS) as pool:

        def polls(after):
            waiting = [
                pool.submit(caller.get, "changes", after=after, wait=200) for _ in range(POLLS)
            ]
            for _ in range(10):
                assert daemon.get("/metrics")[0] == caller.ask("sources")[0] == 200
            assert not any(poll.done() for poll in waiting)
            return waiting

        waiting = polls(0)
        project.write("docs/a.md", "News.")
        assert {poll.result()["changes"][0]["id"] for poll in waiting} == {"docs/a.md"}
        waiting = polls(caller.cursor())
        assert daemon.stop() == 0
        assert all(poll.result()["changes"] == [] for poll in waiting)
    assert [entry for entry in daemon.logs() if entry["level"] != "info"] == []


def test_a_following_client_outlasts_a_restart(project):
    with socket.create_server(("127.0.0.1", 0)) as spare:
        project.configure(listen=f"127.0.0.1:{spare.getsockname()[1]}")
    project.write("docs/a.md", "One.")
    daemon = project.start()
    changes = Caller(project).client.changes(follow=True)
    assert next(changes).document.text == "One.\n"
    daemon.kill()
    project.write("docs/a.md", "Two.")
    project.start(wait=False)
    assert next(changes).document.text == "Two.\n"


def test_tls(project):
    cert, key = project.root / "cert.pem", project.root / "key.pem"
    options = "req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes -subj /CN=atlasd"
    names = ["-addext", "subjectAltName=IP:127.0.0.1", "-out", cert, "-keyout", key]
    subprocess.run([require("openssl"), *options.split(), *names], check=True, capture_output=True)
    project.configure(tls={"cert": "cert.pem", "key": "cert.pem"})
    refused = project.cli("run")
    assert (refused.returncode, "not a pair" in refused.stderr) == (1, True)

    project.configure(tls={"cert": "cert.pem", "key": "key.pem"})
    plain, token = project.start().url, project.state / "token"
    url = plain.replace("http:", "https:")
    assert Client(url, token, ca_file=cert).sources()[0]["name"] == "docs"
    with pytest.raises(ApiError, match="CERTIFICATE_VERIFY_FAILED"):
        next(Client(url, token).changes(follow=True))
    with pytest.raises(ApiError):
        Client(plain, token).sources()
