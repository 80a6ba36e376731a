"""The checked value types that rule files and the config are made of."""

import codecs
import hashlib
import os
import re
import unicodedata
from collections.abc import Mapping
from functools import lru_cache
from pathlib import Path
from typing import Annotated, Any, Self, TypeVar

import re2
from pathspec import GitIgnoreSpec
from pydantic import AfterValidator, BaseModel, BeforeValidator, ConfigDict, Field, ValidationInfo

T = TypeVar("T")


class Section(BaseModel):
    """A map in a YAML file. An unknown key is an error. A key's docstring goes to the schema."""

    model_config = ConfigDict(extra="forbid", frozen=True, defer_build=True)

    def merged(self, nearer: Self) -> Self:
        """This section with the keys that a nearer file sets laid over it."""
        changes = {
            name: _merge(getattr(self, name), getattr(nearer, name))
            for name in nearer.model_fields_set
        }
        return self.model_copy(update=changes)


def _merge(inherited: Any, nearer: Any) -> Any:
    if isinstance(inherited, Section) and nearer is not None:
        return inherited.merged(nearer)
    if isinstance(inherited, tuple):
        return inherited + nearer
    if isinstance(inherited, Mapping):
        return {**inherited, **nearer}
    return nearer


@lru_cache(maxsize=1024)
def compile_pattern(pattern: str) -> Any:
    """A user's regular expression, on an engine that takes linear time whatever the pattern."""
    options = re2.Options()
    options.log_errors = False
    return re2.compile(pattern, options)


def digest(text: str) -> str:
    return hashlib.sha256(text.encode(errors="backslashreplace")).hexdigest()[:32]


def matches_globs(globs: tuple[str, ...], path: str) -> bool:
    """As in gitignore, but in any letter case: `*.html` takes `INDEX.HTML`."""
    # Every character must be one that the engine can encode, and that `*` matches.
    name = path if path.isprintable() else path.encode(errors="replace").decode().replace("\n", "?")
    return _compile_globs(globs).match_file(_folded(name), separators=())


@lru_cache(maxsize=1024)
def _compile_globs(globs: tuple[str, ...]) -> GitIgnoreSpec:
    try:
        return GitIgnoreSpec.from_lines(map(_folded, globs), backend="re2")
    except (re.error, re2.error):
        raise ValueError("not a pattern; write a [ that is part of a name as \\[") from None


def _folded(name: str) -> str:
    return name.lower() if name.isascii() else unicodedata.normalize("NFC", name).lower()


def _check_pattern(pattern: str) -> str:
    try:
        compile_pattern(pattern)
    except re2.error as error:
        cause = error.args[0].decode(errors="replace")
        raise ValueError(
            f"not an RE2 pattern ({cause}); look-around and back-references are not supported"
        ) from None
    return pattern


def _check_selector(selector: str) -> str:
    import turbohtml  # the commands that only read the store need none

    # Asking the engine that will run it is the only check that cannot disagree with it.
    turbohtml.parse("").select_one(selector)
    return selector


def _check_glob(glob: str) -> str:
    if re.search(r"\w\\[\w*]|\w\\$", glob):
        raise ValueError(f"{glob!r} has a backslash; separate folders with /")
    if glob.startswith("./"):  # gitignore would silently match nothing
        glob = glob[1:]
    if not any(pattern.include is not None for pattern in _compile_globs((glob,)).patterns):
        raise ValueError(f"{glob!r} matches nothing; write a leading # as \\#")
    return glob


def _check_not_negated(glob: str) -> str:
    if glob.startswith("!"):
        raise ValueError("cannot start with !; for an exception, add a later entry or an exclude")
    return glob


def _check_encoding(name: str) -> str:
    try:
        b"a".decode(name, "ignore")
    except LookupError:
        raise ValueError(f"unknown text encoding {name!r}") from None
    return codecs.lookup(name).name


def _from_file(path: Path, info: ValidationInfo) -> Path:
    # Links are kept: a root that is a symlink may be pointed elsewhere later.
    folder: Path = (info.context or {}).get("folder", Path.cwd())
    if "\0" in str(path):
        raise ValueError("holds a null character; put the value in single quotes")
    found = folder / os.path.expanduser(path)
    if re.search(r"\\|^[A-Za-z]:/", str(path)) and not os.path.lexists(found):
        raise ValueError(
            "is a Windows path; give it as this machine has it, with / between folders"
        )
    return found


def _listed(value: Any) -> Any:
    return [value] if isinstance(value, str | dict) else value


Many = Annotated[tuple[T, ...], BeforeValidator(_listed)]  # a single value is a list of one
Word = Annotated[str, Field(min_length=1)]
Name = Annotated[str, Field(pattern=r"^[A-Za-z0-9][\w.-]*$")]
Pattern = Annotated[Word, AfterValidator(_check_pattern)]
Selector = Annotated[str, AfterValidator(_check_selector)]
Glob = Annotated[str, AfterValidator(_check_glob)]
Match = Annotated[Glob, AfterValidator(_check_not_negated)]  # of an entry, where the last one wins
Encoding = Annotated[str, AfterValidator(_check_encoding)]
Location = Annotated[Path, AfterValidator(_from_file)]
