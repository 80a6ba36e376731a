"""The daemon's settings: a YAML file, with `ATLASD_*` variables laid over it."""

import ipaddress
import os
import re
from collections.abc import Iterator, Mapping
from contextlib import contextmanager, suppress
from dataclasses import dataclass, replace
from importlib.util import find_spec
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any, Self

from pydantic import AfterValidator, Field, model_validator

from atlasd.rules import ConfigError, Problem, Rules, load_rules
from atlasd.rules.values import Glob, Location, Many, Name, Section, Word
from atlasd.rules.yamlfile import YamlFile, read_yaml

if TYPE_CHECKING:
    from ssl import SSLContext

ENV_PREFIX = "ATLASD_"
SERVICE_CONFIG = Path("/etc/atlasd/config.yaml")


def host_and_port(address: str) -> tuple[str, int]:
    host, _, port = address.rpartition(":")
    if not host or not port.isdecimal() or int(port) > 65535:
        raise ValueError("expected host:port, such as 127.0.0.1:9846")
    return host.strip("[]"), int(port)


def _check_address(address: str) -> str:
    host_and_port(address)
    return address


def is_private(url: str) -> bool:
    """Whether what is sent to a Dask address is either encrypted or stays on this machine."""
    scheme, _, place = url.partition("://")
    host = place.rpartition(":")[0].strip("[]")
    try:
        return scheme == "tls" or host == "localhost" or ipaddress.ip_address(host).is_loopback
    except ValueError:  # what another name stands for can change
        return False


def _check_scheduler(address: str) -> str:
    scheme, _, place = address.rpartition("://")
    with suppress(ValueError):
        host, port = host_and_port(place)
        if scheme in ("", "tcp", "tls") and port and re.fullmatch(r"[\w.:%-]+", host):
            return address
    raise ValueError("expected tls://host:port, or tcp://127.0.0.1:port on one machine")


def _check_database_url(url: str) -> str:
    # Strict, since a misplaced password would pass for a host or a database, which errors name.
    host = r"(\[[^]@]*]|[^@/?:,=[]*)(:\d*)?"
    form = rf"postgres(ql)?(\+\w+)?://([^@/?]*@)?{host}(,{host})*(/[^@?=]*)?(\?[^@]*)?"
    if "\0" in url or not re.fullmatch(form, url):
        raise ValueError(
            "expected postgresql://user:password@host:port/database, "
            "with any @, /, ? or % in the password written as %40, %2F, %3F or %25"
        )
    return url


@contextmanager
def _explaining(what: object, if_unfit: str) -> Iterator[None]:
    from ssl import SSLError

    try:
        yield
    except OSError as error:
        why = if_unfit if isinstance(error, SSLError) else error.strerror
        raise ValueError(f"cannot use {what}: {why}") from None


def usable_cpus() -> int:
    if hasattr(os, "sched_getaffinity"):
        return len(os.sched_getaffinity(0))
    return os.cpu_count() or 1


Address = Annotated[str, AfterValidator(_check_address)]
DatabaseUrl = Annotated[str, AfterValidator(_check_database_url)]
Seconds = Annotated[float, Field(ge=0, allow_inf_nan=False)]


class Limits(Section):
    file_mb: float = Field(512, gt=0, allow_inf_nan=False)
    """A larger file is refused unread."""
    parse_seconds: Seconds = Field(300, gt=0)
    """The time that one file, or one page of OCR, may take."""
    worker_memory_mb: int = Field(2048, gt=0, le=10**9)
    """The memory that one worker may use."""


class Source(Section):
    name: Name
    """The start of its documents' ids, and the `source` label of its metrics."""
    path: Location
    """The folder to watch."""
    rules: Word | None = None
    """A rule file, or a bundled name."""
    include: Many[Glob] = ()
    """Gitignore-style patterns of the files to take. By default, document formats."""
    exclude: Many[Glob] = ()
    """Gitignore-style patterns of the files to leave out."""
    follow_symlinks: bool = False
    """Also follow links that lead out of the folder."""


class Token(Section):
    name: Name
    file: Location | None = None
    """A file that holds its secret. By default atlasd makes `<state_dir>/tokens/<name>`."""
    sources: Many[Name] | None = None
    """It sees only these sources."""
    acl_tags: Many[Word] | None = None
    """It sees only documents that have one of these tags."""


class Tls(Section):
    cert: Location
    """The certificate chain, as PEM."""
    key: Location
    """Its private key, as PEM without a password."""

    def load_into(self, context: "SSLContext") -> None:
        """Raises `ValueError`, with a sentence for the operator."""
        what = f"{self.cert} with the key {self.key}"
        with _explaining(what, "not PEM, not a pair, or with a password"):
            context.load_cert_chain(self.cert, self.key, password="")  # never ask on the terminal


class ClusterTls(Tls):
    ca: Location
    """The certificate, as PEM, of the CA that signs for this cluster and nothing else."""


class Cluster(Section):
    address: Annotated[str, AfterValidator(_check_scheduler)]
    """The Dask scheduler: `tls://host:8786`, or `tcp://127.0.0.1:8786` on one machine."""
    tls: ClusterTls | None = None
    """For mutual TLS, which is required off loopback."""
    wait_seconds: Seconds = 20
    """How long `atlasd sync` waits for a worker. The daemon waits for ever."""

    @property
    def url(self) -> str:
        scheme = "" if "://" in self.address else "tls://" if self.tls else "tcp://"
        return scheme + self.address

    @model_validator(mode="after")
    def _is_private(self) -> Self:
        if not is_private(self.url):
            raise ValueError(
                "unredacted files travel to a cluster, so one that is not on loopback needs "
                "mutual TLS: give a tls:// address, and cluster.tls with ca, cert and key"
            )
        if self.url.startswith("tls://") != bool(self.tls):
            raise ValueError("a tls:// address and cluster.tls (ca, cert and key) go together")
        return self


class Config(Section):
    """An atlasd config file. Relative paths start at the file."""

    state_dir: Location
    """Where the tokens are kept, and the store unless `database_url` is given."""
    database_url: DatabaseUrl | None = Field(None, repr=False)
    """A PostgreSQL database to use instead of SQLite in `state_dir`."""
    listen: Address = "127.0.0.1:9846"
    """The address of the HTTP server."""
    metrics_listen: Address | None = None
    """A second address with metrics and health only."""
    tls: Tls | None = None
    """Serve HTTPS on `listen`."""
    tokens: Many[Token] = ()
    """Further tokens for the HTTP API, beside the one in `<state_dir>/token`."""
    workers: int = Field(default_factory=usable_cpus, ge=1, le=1024)
    """Parser processes. By default, the CPUs that atlasd may use."""
    cluster: Cluster | None = None
    """A Dask cluster that parses the files. It needs the `dask` extra."""
    sweep_interval: Seconds = Field(60, gt=0)
    """Seconds between checks of every file, which find what events missed."""
    settle: Seconds = 0.2
    """Seconds of quiet before a file is read."""
    delete_grace: Seconds = 2
    """Seconds for which a file must be gone before its documents are deleted."""
    limits: Limits = Limits()
    sources: Many[Source] = ()


@dataclass(frozen=True)
class Setup:
    """A config together with each source's rules: built whole, then swapped in."""

    config: Config
    rules: Mapping[str, Rules]


def find_config(given: Path | None) -> Path:
    if chosen := given or os.environ.get(f"{ENV_PREFIX}CONFIG"):
        return Path(chosen).absolute()
    for path in (Path("config.yaml"), SERVICE_CONFIG):
        if os.path.exists(path):
            return path.absolute()
    message = f"no config.yaml here or at {SERVICE_CONFIG}; give -c FILE, or run `atlasd init DIR`"
    raise ConfigError([Problem("", None, "", message)])


def load_config(path: Path) -> Config:
    """The settings alone, for commands that must work while a rule file is broken."""
    return _validated(_with_environment(read_yaml(path.absolute())))


def load_reader_config(given: Path | None) -> Config:
    """As `load_config`. To read from PostgreSQL, the URL is enough, even without a file."""
    try:
        file = read_yaml(find_config(given))
    except ConfigError as error:
        if error.problems[0].file or not os.environ.get(f"{ENV_PREFIX}DATABASE_URL"):
            raise
        file = YamlFile(Path("config.yaml").absolute(), None, {})
    file = _with_environment(file)
    if isinstance(file.data, dict) and "database_url" in file.data:
        file = replace(file, data={"state_dir": "state", **file.data})
    return _validated(file)


def load_setup(path: Path, opened: set[Path] | None = None) -> Setup:
    """Raises `ConfigError` with the problems of every file. `opened` gains each path tried."""
    path = path.absolute()
    opened = set() if opened is None else opened
    opened.add(path)
    file = _with_environment(read_yaml(path))
    problems: list[Problem] = []
    rules: dict[int, Rules] = {}
    try:
        config = _validated(file)
        problems += _cluster_problems(file, config.cluster) if config.cluster else ()
    except ConfigError as error:
        problems += error.problems
    for index, name in _rule_names(file.data):
        try:
            rules[index] = load_rules(name, path.parent, opened)
        except ConfigError as error:
            here = ("sources", index, "rules")
            problems += [p if p.file else file.problem(here, p.message) for p in error.problems]
    if problems:
        raise ConfigError(problems)
    sources = enumerate(config.sources)
    return Setup(config, {source.name: rules.get(i) or load_rules() for i, source in sources})


def _rule_names(data: Any) -> Iterator[tuple[int, str]]:
    # From the raw data, so that a mistake in the config does not hide those in the rules.
    sources = data.get("sources", []) if isinstance(data, dict) else []
    for index, source in enumerate(sources if isinstance(sources, list) else [sources]):
        if isinstance(source, dict) and isinstance(source.get("rules"), str):
            yield index, source["rules"]


def _validated(file: YamlFile) -> Config:
    config = file.validate(Config)
    names = [source.name for source in config.sources]
    problems = [
        file.problem(("sources", index, "name"), f"another source is named {name!r}")
        for index, name in enumerate(names)
        if name in names[:index]
    ]
    problems += [
        file.problem(("sources", index, "path"), "is the state_dir; give that a folder of its own")
        for index, source in enumerate(config.sources)
        if os.path.abspath(source.path) == os.path.abspath(config.state_dir)
    ]
    problems += _token_problems(file, config)
    if problems:
        raise ConfigError(problems)
    return config


def _cluster_problems(file: YamlFile, cluster: Cluster) -> Iterator[Problem]:
    if find_spec("distributed") is None:
        yield file.problem(("cluster",), "needs Dask; install atlasd with its [dask] extra")
    if tls := cluster.tls:
        import ssl

        context, key = ssl.SSLContext(ssl.PROTOCOL_TLS_CLIENT), "ca"
        try:
            with _explaining(tls.ca, "not PEM"):
                context.load_verify_locations(tls.ca)
            key = "cert"
            tls.load_into(context)
        except ValueError as error:
            yield file.problem(("cluster", "tls", key), str(error))


def _token_problems(file: YamlFile, config: Config) -> Iterator[Problem]:
    for index, token in enumerate(config.tokens):
        if token.name in [other.name for other in config.tokens[:index]]:
            yield file.problem(("tokens", index, "name"), f"another token is named {token.name!r}")
        for key in ("sources", "acl_tags"):
            # A key without a value reads as absent, and would lift the limit that it announces.
            written = {("tokens", index, key), ("tokens", key)} & file.lines.keys()
            if getattr(token, key) is None and written and "tokens" not in file.overridden:
                yield file.problem(("tokens", index, key), "give a list, or leave the key out")


def _with_environment(file: YamlFile) -> YamlFile:
    variables = {name.upper() for name in os.environ if name.upper().startswith(ENV_PREFIX)}
    if not variables - {f"{ENV_PREFIX}CONFIG"} or not isinstance(file.data or {}, dict):
        return file
    # Imported only when there is something to read: it adds a tenth of a second to every command.
    from pydantic_settings import BaseSettings, EnvSettingsSource, SettingsError

    settings = type("Environment", (BaseSettings, Config), {"__module__": __name__})
    source = EnvSettingsSource(
        settings, env_prefix=ENV_PREFIX, env_nested_delimiter="__", env_ignore_empty=True
    )
    try:
        overrides = source()
    except SettingsError as error:
        raise ConfigError([Problem("environment", None, "", f"{error}; expected JSON")]) from None
    data = dict(file.data or {})
    for key, value in overrides.items():
        both_maps = isinstance(value, dict) and isinstance(data.get(key), dict)
        data[key] = {**data[key], **value} if both_maps else value
    origins = {key: f"${ENV_PREFIX}{key.upper()}" for key in overrides}
    return replace(file, data=data, overridden=origins)
