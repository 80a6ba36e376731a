"""All that the manual shows and a test cannot run as it is written: why, and what is done instead.

The stage calls `python standins.py PROGRAM ARGUMENTS` for each program in `STANDINS`.
"""

import argparse
import os
import sys
import tomllib
from pathlib import Path

CHECKOUT = Path(__file__).parents[2]

# Blocks that are left out, by page and language.
NOT_RUN = {
    ("docs/architecture.md", "text"): "a diagram",
    ("docs/postgres.md", "sql"): "tests/store/test_postgres.py runs them",
}
# The same for code in the running text that starts with the name of a program.
NOT_RUN_INLINE = {
    "make lint": "it checks the checkout, not a stage; .ci/run runs it",
    "pip install tidewatch": "a quotation from the example site",
    'python title="boil.py"': "the opening line of a code block",
    "ssh user@host": "text that redaction leaves alone",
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


def apt(command, *packages):
    """It changes the machine, and would reach a registry. Only the form is checked."""
    assert command == "install" and packages


def python(*arguments):
    """Runs, but for two uses.

    A new environment would stay empty without a registry, so it gets the stage's programs.
    A benchmark takes minutes, so it runs at the size that tiny_benchmarks.py gives it.
    """
    match arguments:
        case ("-m", "venv", folder):
            Path(folder).mkdir(parents=True)
            Path(folder, "bin").symlink_to(os.environ["PATH"])
        case ("-m", name, *rest) | (name, *rest) if name.startswith("benchmarks"):
            from tests.docs import tiny_benchmarks

            tiny_benchmarks.run(name, rest)
        case _:
            os.execv(sys.executable, [sys.executable, *arguments])


def pytest(*arguments):
    """It is running already, so it only reads its options."""
    python("-m", "pytest", *arguments, "--help")


def sudo(*arguments):
    """It needs root. The command runs as the test's own user."""
    command = arguments[2:] if arguments[0] == "-u" else arguments
    os.execvp(command[0], command)


def systemctl(command, *arguments):
    """It changes the machine's services. A unit must be shipped, and to be enabled, installed."""
    assert command in ("daemon-reload", "edit", "enable", "restart", "status")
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
