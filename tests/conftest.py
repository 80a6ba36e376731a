import pytest

from tests.harness import DATABASES, Project
from tests.postgres import PASSWORD, Server


def pytest_configure(config):
    config.addinivalue_line("markers", "databases(*names): run on these, or on both")


def pytest_generate_tests(metafunc):
    marker = metafunc.definition.get_closest_marker("databases")
    if marker and "database" in metafunc.fixturenames:
        metafunc.parametrize("database", marker.args or DATABASES)


@pytest.fixture
def database():
    """Which one `project` uses. The mark `databases` changes it."""
    return "sqlite"


@pytest.fixture(scope="session")
def postgres():
    server = Server()
    yield server
    server.close()


@pytest.fixture
def project(tmp_path, database, request):
    project = Project(tmp_path / "project")
    project.choose(database, request)
    yield project
    project.close()
    assert not [daemon for daemon in project.daemons if PASSWORD in daemon.log.read_text()]
