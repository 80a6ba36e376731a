"""What needs no running cluster."""

import os
import subprocess
import sys

import pytest

from atlasd.config import is_private, load_config, load_setup
from atlasd.rules import ConfigError
from tests.cluster.running import CHECKOUT, certificates
from tests.support import require

TLS = {"ca": "ca", "cert": "cert", "key": "key"}
UNITS = [CHECKOUT / f"systemd/atlasd-{name}.service" for name in ("scheduler", "worker")]


def test_check_refuses_a_cluster_off_loopback_without_tls(project):
    project.configure(cluster={"address": "tcp://192.0.2.1:8786"})
    done = project.cli("check")
    assert done.returncode == 2
    assert "config.yaml:" in done.stderr
    assert "needs mutual TLS" in done.stderr


@pytest.mark.parametrize(
    ("cluster", "message"),
    [
        ({"address": "scheduler.example:8786"}, "needs mutual TLS"),
        ({"address": "tcp://0.0.0.0:8786"}, "needs mutual TLS"),
        ({"address": "tcp://127.0.0.1.example:8786"}, "needs mutual TLS"),
        ({"address": "tcp://192.0.2.1:8786", "tls": TLS}, "needs mutual TLS"),
        ({"address": "tls://192.0.2.1:8786"}, "go together"),
        ({"address": "tcp://127.0.0.1:8786", "tls": TLS}, "go together"),
        ({"address": "tls://192.0.2.1:8786", "tls": {"ca": "ca"}}, "cert"),
        ({"address": "ws://127.0.0.1:8786"}, "expected tls://host:port"),
        ({"address": "tcp://127.0.0.1"}, "expected tls://host:port"),
        ({"address": "tcp://:8786"}, "expected tls://host:port"),
    ],
)
def test_a_wrong_address_is_named(project, cluster, message):
    project.configure(cluster=cluster)
    with pytest.raises(ConfigError, match=message):
        load_config(project.config_file)


@pytest.mark.parametrize(
    ("cluster", "url"),
    [
        ({"address": "127.0.0.1:8786"}, "tcp://127.0.0.1:8786"),
        ({"address": "tcp://localhost:8786"}, "tcp://localhost:8786"),
        ({"address": "tcp://[::1]:8786"}, "tcp://[::1]:8786"),
        ({"address": "scheduler.example:8786", "tls": TLS}, "tls://scheduler.example:8786"),
    ],
)
def test_the_scheme_may_be_left_out(project, cluster, url):
    project.configure(cluster=cluster)
    assert load_config(project.config_file).cluster.url == url


def test_a_worker_off_loopback_counts_as_private_only_with_tls():
    assert is_private("tls://192.0.2.1:8788")
    assert not is_private("tcp://192.0.2.1:8788")


def test_certificates_are_checked_with_the_config(project, dask_extra):
    good, other = certificates(project.root / "good"), certificates(project.root / "other")
    for wrong, message in (
        ({"ca": "nowhere.pem"}, "cluster.tls.ca.*No such file"),
        ({"ca": "config.yaml"}, "cluster.tls.ca.*not PEM"),
        ({"key": other["key"]}, "cluster.tls.cert.*not a pair"),
    ):
        project.configure(cluster={"address": "tls://127.0.0.1:8786", "tls": good | wrong})
        with pytest.raises(ConfigError, match=message):
            load_setup(project.config_file)


def test_only_a_config_with_a_cluster_needs_dask(project):
    absent = "import sys\nsys.modules.update(dask=None, distributed=None)"
    env = {"PYTHONPATH": f"{project.write('bare/sitecustomize.py', absent).parent}:{CHECKOUT}"}
    project.write("docs/a.md", "Local.")
    assert project.start(env=env).stop() == 0
    assert project.texts() == {"docs/a.md": "Local.\n"}

    env = os.environ | env | {"ATLASD_CLUSTER__ADDRESS": "tcp://127.0.0.1:8786"}
    done = project.cli("sync", env=env)
    assert (done.returncode, "[dask] extra" in done.stderr) == (2, True)
    assert project.cli("files", env=env).returncode == 0


def test_dask_can_quote_nothing_of_what_is_sent(dask_extra):
    from distributed.protocol import pickle

    from atlasd.workers.cluster.remote import Sealed

    sealed, beside = Sealed.of(b"help@acme-corp.io"), []
    message = pickle.dumps(sealed, buffer_callback=beside.append)
    assert "acme" not in f"{sealed!r} {message!r}"
    assert pickle.loads(message, buffers=beside).open() == b"help@acme-corp.io"


@pytest.mark.parametrize("unit", UNITS, ids=lambda unit: unit.name)
def test_the_units_are_valid_and_hardened(unit, tmp_path):
    analyze, copy = require("systemd-analyze"), tmp_path / unit.name
    copy.write_text(unit.read_text().replace("/opt/atlasd/bin/dask", sys.executable))
    done = subprocess.run([analyze, "verify", copy], capture_output=True, text=True)
    assert (done.returncode, unit.name in done.stdout + done.stderr) == (0, False)
    command = [analyze, "security", "--offline=true", "--threshold=20", unit]
    assert subprocess.run(command, capture_output=True).returncode == 0
