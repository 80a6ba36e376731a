from pathlib import Path

import pytest

from atlasd.config import find_config, load_config, load_setup
from atlasd.rules import ConfigError


@pytest.fixture
def config(tmp_path):
    def write(text):
        (tmp_path / "config.yaml").write_text(text)
        return tmp_path / "config.yaml"

    return write


def problems(path):
    with pytest.raises(ConfigError) as caught:
        load_setup(path)
    return str(caught.value).replace(f"{path.parent}/", "").split("\n")


def test_relative_paths_start_at_the_file(config, tmp_path):
    loaded = load_config(config("state_dir: state\nsources: [{name: a, path: ./site}]"))
    assert (loaded.state_dir, loaded.sources[0].path) == (tmp_path / "state", tmp_path / "site")
    assert (loaded.settle, loaded.limits.file_mb) == (0.2, 512)


def test_the_environment_outranks_the_file(config, monkeypatch):
    monkeypatch.setenv("ATLASD_WORKERS", "7")
    monkeypatch.setenv("ATLASD_LIMITS__FILE_MB", "9")
    monkeypatch.setenv("ATLASD_SOURCES", '[{"name": "env", "path": "/srv"}]')
    loaded = load_config(config("state_dir: s\nworkers: 1\nlimits: {parse_seconds: 5}"))
    assert (loaded.workers, loaded.limits.file_mb, loaded.limits.parse_seconds) == (7, 9, 5)
    assert loaded.sources[0].path == Path("/srv")


def test_a_bad_variable_is_named(config, monkeypatch):
    monkeypatch.setenv("ATLASD_WORKERS", "many")
    assert problems(config("state_dir: s"))[0].startswith("$ATLASD_WORKERS: workers:")


def test_the_mistakes_of_all_files_are_told_at_once(config, tmp_path):
    (tmp_path / "a.yaml").write_text("junkk: {}")
    text = "listen: 9846\nsources:\n- {name: a, path: a, rules: a.yaml}\n"
    text += "- {name: b, pth: b, rules: b.yaml}"
    assert problems(config(text)) == [
        "config.yaml:1: state_dir: is required",
        "config.yaml:1: listen: expected host:port, such as 127.0.0.1:9846",
        "config.yaml:4: sources[1].path: is required",
        "config.yaml:4: sources[1].pth: unknown key; did you mean 'path'?",
        "a.yaml:1: junkk: unknown key; did you mean 'junk'?",
        "config.yaml:4: sources[1].rules: no such rule file: b.yaml",
    ]


def test_two_sources_cannot_share_a_name(config):
    text = "state_dir: s\nsources:\n- {name: a, path: a}\n- {name: a, path: b}"
    assert problems(config(text)) == ["config.yaml:4: sources[1].name: another source is named 'a'"]


def test_where_the_config_is_looked_for(config, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    assert config("") == find_config(None)
    monkeypatch.setenv("ATLASD_CONFIG", "other.yaml")
    assert find_config(None) == tmp_path / "other.yaml"
    assert find_config(Path("given.yaml")) == tmp_path / "given.yaml"


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "windows-1252"])
def test_a_config_as_notepad_saves_it(tmp_path, encoding):
    text = "state_dir: Büro\r\ndatabase_url: postgresql://db/atlasd \r\n"
    text += "cluster:\r\n  address: tcp://127.0.0.1:8786\r\n"
    (tmp_path / "config.yaml").write_bytes(text.encode(encoding))
    loaded = load_config(tmp_path / "config.yaml")
    assert (loaded.state_dir.name, loaded.database_url) == ("Büro", "postgresql://db/atlasd")
    assert loaded.cluster.url == "tcp://127.0.0.1:8786"


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ("exclude: [\u201cdrafts/\u201d]", "\u201c is no quote"),
        ("exclude: \u2018drafts/\u2019", "\u2018 is no quote"),
        ("exclude: [a,\xa0drafts/]", "no-break space"),
        ("exclude: drafts/\xa0", "no-break space"),
        ("exclude:\xa0drafts/", "on line 4, a no-break space"),
        ("\xa0\xa0exclude: drafts/", "no-break space"),
        ('exclude: "C:\\Users"', "single quotes"),
    ],
)
def test_what_pasting_brings_in_is_named(config, line, cause):
    (problem,) = problems(config(f"state_dir: s\nsources:\n- name: a\n  {line}\n  path: a"))
    assert cause in problem


def test_typography_inside_quotes_is_text(config):
    loaded = load_config(config("state_dir: '\u201cs\u201d\xa0'  # \u201cso\u201d:\xa0"))
    assert loaded.state_dir.name == "\u201cs\u201d\xa0"


@pytest.mark.parametrize("path", [r".\state", r"C:\atlasd", "C:/atlasd", r"\\server\share"])
def test_a_windows_path_is_not_taken_for_a_name(config, path):
    assert "state_dir: is a Windows path" in problems(config(f"state_dir: {path}"))[0]


@pytest.mark.parametrize("content", [b"", b"\r\n", b"\xef\xbb\xbf", "\r\n".encode("utf-16")])
def test_an_emptied_rule_file_does_not_lift_its_rules(config, tmp_path, content):
    (tmp_path / "a.yaml").write_bytes(content)
    text = "state_dir: s\nsources: [{name: a, path: a, rules: a.yaml}]"
    assert problems(config(text))[0].startswith("a.yaml: is empty")
