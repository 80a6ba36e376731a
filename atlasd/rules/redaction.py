"""The `redact:` section of a rule file."""

import hashlib
from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path
from typing import Annotated, Any, Literal, Self, get_args

from pydantic import (
    AfterValidator,
    BeforeValidator,
    Field,
    TypeAdapter,
    ValidationInfo,
    WithJsonSchema,
    model_validator,
)

from atlasd.decoding import decode
from atlasd.rules.values import (
    Location,
    Many,
    Name,
    Pattern,
    Section,
    Word,
    compile_pattern,
)
from atlasd.rules.yamlfile import Keys, did_you_mean

Kind = Literal["email", "phone", "card", "iban", "ssn", "secret", "ip"]
DEFAULT_KINDS: tuple[Kind, ...] = ("email", "phone", "card", "iban", "ssn", "secret")
MIN_KEY_BYTES = 16
MAX_FILE_BYTES = 16_000_000
MAX_TERM_CHARS = 200


@dataclass(frozen=True)
class _Key:
    path: Path
    digest: str
    secret: Annotated[bytes, Field(exclude=True)] = field(repr=False, compare=False)


@dataclass(frozen=True)
class _TermFile:
    path: Path
    terms: tuple[str, ...]


def _read(name: Any, info: ValidationInfo) -> tuple[Path, bytes]:
    if not isinstance(name, str | Path):
        raise ValueError("expected the path of a file")
    path = TypeAdapter[Path](Location).validate_python(name, context=info.context)
    try:
        if not path.is_file():
            raise ValueError(f"no such file: {path}")
        if path.stat().st_size > MAX_FILE_BYTES:
            raise ValueError(f"{path} is larger than {MAX_FILE_BYTES:,} bytes")
        return path, path.read_bytes()
    except OSError as error:
        raise ValueError(f"cannot read {path}: {error.strerror}") from None


def _load_key(value: Any, info: ValidationInfo) -> Any:
    path, data = _read(value, info)
    secret = data.strip()
    if len(secret) < MIN_KEY_BYTES:
        raise ValueError(
            f"the key is shorter than {MIN_KEY_BYTES} bytes; make one with `openssl rand -hex 32`"
        )
    return _Key(path, hashlib.sha256(b"atlasd key " + secret).hexdigest()[:32], secret)


def _load_terms(value: Any, info: ValidationInfo) -> Any:
    path, data = _read(value, info)
    terms = []
    for number, line in enumerate(map(str.strip, decode(data).split("\n")), 1):
        try:
            if line and line != "#" and not line.startswith("# "):
                terms.append(_check_term(line))
        except ValueError as error:
            raise ValueError(f"{path}, line {number}: {error}") from None
    if not terms:  # as a failed export leaves it; taking it would publish every term
        raise ValueError(f"{path} holds no terms")
    return _TermFile(path, tuple(terms))


def _check_term(term: str) -> str:
    if len(term) > MAX_TERM_CHARS or not any(map(str.isalnum, term)):
        raise ValueError(f"a term needs a letter or digit, and at most {MAX_TERM_CHARS} characters")
    return term


def _check_matches_text(pattern: str) -> str:
    if "\\C" in pattern.replace("\\\\", ""):
        raise ValueError("\\C matches bytes, not characters; use a dot")
    # The samples offer every kind of place that `^`, `$`, `\b` and `\B` tell apart.
    search = compile_pattern(pattern).search
    if any(search(text, at, at) for text in ("", "a", " ", "aa  a") for at in range(len(text) + 1)):
        raise ValueError("the pattern matches the empty string; use + instead of * or ?")
    return pattern


_WRITTEN_AS_PATH = WithJsonSchema({"type": "string", "format": "path"})


class NamedPattern(Section):
    name: Name
    """Shown in the label: `[REDACTED:name]`."""
    pattern: Annotated[Pattern, AfterValidator(_check_matches_text)]
    """An RE2 regular expression."""


class TermList(Section):
    name: Name
    """Shown in the label: `[REDACTED:name]`."""
    values: Many[Annotated[str, AfterValidator(_check_term)]] = ()
    """Words and phrases, matched as whole words."""
    file: Annotated[_TermFile, BeforeValidator(_load_terms), _WRITTEN_AS_PATH] | None = None
    """A text file with one more term on each line."""
    case_sensitive: bool = False
    """Whether letter case must match too."""

    @model_validator(mode="after")
    def _has_terms(self) -> Self:
        if not (self.values or self.file):
            raise ValueError("give values or a file")
        return self

    @property
    def terms(self) -> tuple[str, ...]:
        return self.values + (self.file.terms if self.file else ())


class RedactRules(Section):
    builtin: Many[Kind] = ()
    """Kinds to add to email, phone, card, iban, ssn and secret."""
    disable: Many[Name] = ()
    """Built-in kinds, and inherited patterns and term lists, to turn off."""
    patterns: Many[NamedPattern] = ()
    """Your own patterns."""
    terms: Many[TermList] = ()
    """Your own lists of words and phrases."""
    allow: Many[Word] = ()
    """Values to leave alone, whatever their letter case and spacing."""
    allow_patterns: Many[Pattern] = ()
    """A value that one of these RE2 patterns matches in full is left alone."""
    style: Literal["label", "pseudonym"] = "label"
    """A pseudonym is a label with a tag that is the same wherever the value is."""
    key_file: Annotated[_Key, BeforeValidator(_load_key), _WRITTEN_AS_PATH] | None = None
    """The file with the secret key for pseudonyms."""

    @property
    def names(self) -> tuple[str, ...]:
        """Every kind, pattern and term list that is on."""
        named = (*DEFAULT_KINDS, *self._named())
        return tuple(dict.fromkeys(name for name in named if name not in self.disable))

    @property
    def kinds(self) -> frozenset[str]:
        """The built-in kinds that are on."""
        return frozenset((*DEFAULT_KINDS, *self.builtin)) - frozenset(self.disable)

    @property
    def files(self) -> tuple[Path, ...]:
        """The files that were read with these rules."""
        read = (self.key_file, *(terms.file for terms in self.terms))
        return tuple(dict.fromkeys(file.path for file in read if file))

    def merged(self, nearer: Self) -> Self:
        # What a nearer file asks for is on, even if a file that it extends turned it off.
        still_off = tuple(name for name in self.disable if name not in nearer._named())
        return super().merged(nearer).model_copy(update={"disable": still_off + nearer.disable})

    def mistakes(self, own: Self) -> Iterator[tuple[Keys, str]]:
        """What is wrong with one file's section, given this merge of all files."""
        known = {*get_args(Kind), *self._named()}
        for index, name in enumerate(own.disable):
            if name not in known:
                yield ("disable", index), f"nothing is named {name!r}; {did_you_mean(name, known)}"
        if own.style == self.style == "pseudonym" and self.key_file is None:
            yield ("style",), "pseudonyms need a key_file"

    def _named(self) -> tuple[str, ...]:
        return (*self.builtin, *(p.name for p in self.patterns), *(t.name for t in self.terms))
