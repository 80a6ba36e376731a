from importlib.util import find_spec

import pytest

from tests.cluster.running import JOBS, Cluster
from tests.support import missing


@pytest.fixture(scope="session")
def dask_extra():
    if find_spec("distributed") is None:
        missing("the dask extra")


@pytest.fixture
def cluster(dask_extra, project, tmp_path):
    """The project's cluster, without TLS. Nothing of it runs yet."""
    cluster = Cluster(tmp_path / "cluster")
    project.configure(cluster={"address": cluster.address})
    project.rules(JOBS)
    yield cluster
    project.close()
    cluster.close()
