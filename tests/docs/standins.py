"""All that the manual shows and a test cannot run as it is written: why, and what is done instead.

The stage calls `python standins.py PROGRAM ARGUMENTS` for each program in `STANDINS`.
"""

import argparse
import os
import runpy
import sys
import tomllib
from pathlib import Path
from unittest.mock import Mock

CHECKOUT = Path(__file__).parents[2]
PEERS = Path("installed-peers.txt")

# Blocks that are left out, by page and language.
NOT_RUN = {
    ("docs/architecture.md", "text"): "a diagram",
    ("docs/postgres.md", "sql"): "tests/store/test_postgres.py runs them",
}


def pip(*arguments):
    """It would reach a registry. The options, files and extras must exist."""
    parser = argparse.ArgumentParser("pip", allow_abbrev=False)
    parser.add_argument("command", choices=["install"])
    parser.add_argument("wanted", nargs="*")
    parser.add_argument("-c", "-r", type=open)
    for switch in ("--quiet", "--disable-pip-version-check", "--upgrade", "-e"):
        parser.add_argument(switch, action="store_true")
    project = tomllib.loads((CHECKOUT / "pyproject.toml").read_text())["project"]
    for wanted in parser.parse_intermixed_args(arguments).wanted:
        name, _, extras = wanted.removesuffix("]").partition("[")
        assert name != "atlasd", "atlasd is installed from its checkout, as `.`"
        assert not extras or set(extras.split(",")) <= project["optional-dependencies"].keys()
        with PEERS.open("a") as peers:
            print(name.replace("-", "_"), file=peers)


def apt(command, *packages):
    """It changes the machine, and would reach a registry. Only the form is checked."""
    assert command == "install" and packages


def python(*arguments):
    """Runs, but for two uses.

    A new environment would stay empty without a registry, so it gets the stage's programs.
    Benchmarks take minutes, peers and corpora, so they stop once their arguments are parsed.
    """
    match arguments:
        case ("-m", "venv", folder):
            Path(folder).mkdir(parents=True)
            Path(folder, "bin").symlink_to(os.environ["PATH"])
        case ("-m", module, *rest) if module.startswith("benchmarks."):
            _start_benchmark(module.replace(".", "/"), rest)
        case (script, *rest) if script.startswith("benchmarks/"):
            path = CHECKOUT / script
            sys.path[0] = str(path if path.is_dir() else path.parent)
            _start_benchmark(script.removesuffix(".py"), rest)
        case _:
            os.execv(sys.executable, [sys.executable, *arguments])


def _start_benchmark(name, arguments):
    path = CHECKOUT / name
    script = path / "__main__.py" if path.is_dir() else path.with_suffix(".py")
    if ".parse_args(" not in script.read_text():  # nothing would stop it
        assert not arguments
        compile(script.read_text(), script, "exec")
        return
    sys.modules |= {peer: Mock() for peer in PEERS.read_text().split()} if PEERS.exists() else {}
    parse = argparse.ArgumentParser.parse_args
    argparse.ArgumentParser.parse_args = lambda parser: (parse(parser, arguments), sys.exit())
    runpy.run_path(str(script), run_name="__main__")


def pytest(*arguments):
    """It is running already, so it only reads its options."""
    python("-m", "pytest", *arguments, "--help")


def sudo(*arguments):
    """It needs root. The command runs as the test's own user."""
    command = arguments[2:] if arguments[0] == "-u" else arguments
    os.execvp(command[0], command)


def systemctl(command, *arguments):
    """It changes the machine's services. A unit must be shipped, and to be enabled, installed."""
    assert command in ("daemon-reload", "enable", "restart", "status")
    folder = Path("etc/systemd/system") if command == "enable" else CHECKOUT / "systemd"
    for unit in set(arguments) - {"--now", "grafana-server"}:
        assert (folder / f"{unit}.service").exists(), unit


def journalctl(option, unit, *rest):
    """No service runs. The unit must be shipped."""
    assert option == "-u"
    systemctl("status", unit)


def systemd_sysusers():
    """It adds a user to the machine. It makes a dry run on the stage."""
    _real("systemd-sysusers", "--dry-run", f"--root={Path.cwd()}", "atlasd.conf")


def ssh(*arguments):
    """It needs a server. With `-G`, it reads its options and connects nowhere."""
    _real("ssh", "-G", "-F", "none", *arguments)


def _real(program, *arguments):
    os.execvpe(program, [program, *arguments], {"PATH": os.environ["REAL_PATH"]})


STANDINS = {
    each.__name__.replace("_", "-"): each
    for each in (pip, apt, python, pytest, sudo, systemctl, journalctl, systemd_sysusers, ssh)
} | {"python3": python}

if __name__ == "__main__":
    STANDINS[sys.argv[1]](*sys.argv[2:])
