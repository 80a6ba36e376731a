"""Reads a YAML file into a model, and tells every mistake by file, line and key."""

import difflib
import re
import typing
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, NamedTuple, TypeVar

import yaml
from pydantic import BaseModel, ValidationError
from pydantic_core import ErrorDetails

from atlasd.decoding import decode

MAX_BYTES = 4_000_000
MAX_VALUES = 200_000  # after aliases are expanded
MAX_DEPTH = 50

_CURLY_QUOTES = tuple("\u201c\u201d\u201e\u2018\u2019\u201a\u00ab")
_STRAY_NO_BREAK = re.compile(r"^-?\xa0|:\xa0|\xa0$")
_NO_BREAK_ADVICE = "a no-break space (U+00A0) stands where a plain space belongs"

Keys = tuple[str | int, ...]
Model = TypeVar("Model", bound=BaseModel)


class Problem(NamedTuple):
    file: str
    line: int | None
    key: str
    message: str

    def __str__(self) -> str:
        place = self.file if self.line is None else f"{self.file}:{self.line}"
        return ": ".join(part for part in (place, self.key, self.message) if part)


class ConfigError(ValueError):
    """A config or rule file cannot be used."""

    def __init__(self, problems: Iterable[Problem]) -> None:
        self.problems = tuple(dict.fromkeys(problems))
        super().__init__(self.problems)

    def __str__(self) -> str:
        return "\n".join(map(str, self.problems))


@dataclass(frozen=True)
class YamlFile:
    """Plain data whose scalars are strings as typed: `3.10` and `no` stay as they are."""

    path: Path
    data: Any
    lines: Mapping[Keys, int]
    overridden: Mapping[str, str] = field(default_factory=dict)  # top key -> where it came from

    def problem(self, keys: Keys, message: str) -> Problem:
        if keys and keys[0] in self.overridden:
            return Problem(self.overridden[str(keys[0])], None, _dotted(keys), message)
        known = (keys[:length] for length in range(len(keys), 0, -1))
        line = next((self.lines[start] for start in known if start in self.lines), 1)
        return Problem(str(self.path), line, _dotted(keys), message)

    def validate(self, model: type[Model]) -> Model:
        try:
            return model.model_validate(self.data or {}, context={"folder": self.path.parent})
        except ValidationError as error:
            problems = [self.problem(e["loc"], _explain(e, model)) for e in error.errors()]
            raise ConfigError(sorted(problems, key=lambda p: p.line or 0)) from None


def read_yaml(path: Path) -> YamlFile:
    try:
        with path.open("rb") as file:
            data = file.read(MAX_BYTES + 1)
    except OSError as error:
        raise ConfigError(
            [Problem(str(path), None, "", f"cannot read: {error.strerror}")]
        ) from None
    if len(data) > MAX_BYTES:
        raise ConfigError([Problem(str(path), None, "", f"larger than {MAX_BYTES:,} bytes")])
    text = decode(data)
    if not text.strip():  # read as no rules, it would lift access tags and redaction
        message = "is empty, as a failed save leaves a file; for no settings, write {}"
        raise ConfigError([Problem(str(path), None, "", message)])
    parsed = parse_yaml(text, path)
    if problems := list(_typographic(text, path)):
        raise ConfigError(problems)
    return parsed


def parse_yaml(text: str, path: Path = Path()) -> YamlFile:
    """Keys without a value are left out. Raises `ConfigError`."""
    reader = _Reader(path)
    try:
        reader.check_depth(text)
        root = yaml.compose(text, yaml.CSafeLoader)
        data = None if root is None else reader.value(root, ())
    except yaml.MarkedYAMLError as error:
        line = error.problem_mark.line + 1 if error.problem_mark else None
        raise ConfigError([Problem(str(path), line, "", _syntax_message(error, text))]) from None
    except yaml.YAMLError:
        message = "not valid YAML: it holds control characters"
        raise ConfigError([Problem(str(path), None, "", message)]) from None
    return YamlFile(path, data, reader.lines)


def did_you_mean(word: str, known: Iterable[str]) -> str:
    """The end of a message about an unknown `word`."""
    names = sorted(known)
    close = difflib.get_close_matches(word.lower(), names, n=1)
    return f"did you mean {close[0]!r}?" if close else f"expected one of: {', '.join(names)}"


def typographic_slip(value: str) -> str | None:
    """What a word processor or a web page puts for quotes and spaces is part of a value in YAML."""
    if value.startswith(_CURLY_QUOTES):
        return f"{value[0]} is no quote in YAML; use '"
    return _NO_BREAK_ADVICE if _STRAY_NO_BREAK.search(value) else None


def _typographic(text: str, path: Path) -> Iterator[Problem]:
    for token in yaml.scan(text, yaml.CSafeLoader):
        if not (isinstance(token, yaml.ScalarToken) and token.plain and token.start_mark):
            continue
        if slip := typographic_slip(token.value):
            yield Problem(str(path), token.start_mark.line + 1, "", slip)


class _Reader:
    def __init__(self, path: Path) -> None:
        self.path = path
        self.lines: dict[Keys, int] = {}
        self.values = 0

    def check_depth(self, text: str) -> None:
        # The C composer recurses, so a deep enough file would crash the process.
        depth = 0
        for event in yaml.parse(text, yaml.CSafeLoader):
            depth += isinstance(event, yaml.CollectionStartEvent)
            depth -= isinstance(event, yaml.CollectionEndEvent)
            if depth > MAX_DEPTH:
                raise self._error(event, (), f"nested more than {MAX_DEPTH} levels deep")

    def value(self, node: yaml.Node, keys: Keys) -> Any:
        self.values += 1
        self.lines.setdefault(keys, node.start_mark.line + 1)
        if self.values > MAX_VALUES or len(keys) > MAX_DEPTH:
            raise self._error(node, keys[:1], f"expands to more than {MAX_VALUES:,} values")
        if isinstance(node, yaml.MappingNode):
            return self._mapping(node, keys)
        if isinstance(node, yaml.SequenceNode):
            return [self.value(item, (*keys, index)) for index, item in enumerate(node.value)]
        if node.tag.startswith("!"):  # an unquoted `!drafts/` would silently be nothing
            raise self._error(node, keys, "a value that starts with ! needs quotes")
        return None if node.tag.endswith(":null") else node.value

    def _mapping(self, node: yaml.MappingNode, keys: Keys) -> dict[str, Any]:
        inherited: dict[str, Any] = {}
        own: dict[str, Any] = {}
        for key, value in node.value:
            if not isinstance(key, yaml.ScalarNode):
                raise self._error(key, keys, "a value that starts with { needs quotes")
            if key.tag.endswith(":merge"):
                shared = self.value(value, keys)
                for part in shared if isinstance(shared, list) else [shared]:
                    if not isinstance(part, dict):
                        raise self._error(key, keys, "<< takes a map")
                    inherited = {**part, **inherited}
                continue
            here = (*keys, key.value)
            if key.value in own:  # YAML would let the second silently replace the first
                raise self._error(key, here, f"given twice, first on line {self.lines[here]}")
            self.lines[here] = key.start_mark.line + 1
            own[key.value] = self.value(value, here)
        return {key: value for key, value in {**inherited, **own}.items() if value is not None}

    def _error(self, where: Any, keys: Keys, message: str) -> ConfigError:
        line = where.start_mark.line + 1
        return ConfigError([Problem(str(self.path), line, _dotted(keys), message)])


def _dotted(keys: Keys) -> str:
    return "".join(f"[{key}]" if isinstance(key, int) else f".{key}" for key in keys).lstrip(".")


def _syntax_message(error: yaml.MarkedYAMLError, text: str) -> str:
    message = f"not valid YAML: {error.problem}"
    if error.context and error.context_mark:
        message += f", {error.context} from line {error.context_mark.line + 1}"
    lines = text.split("\n")[: error.problem_mark.line + 1] if error.problem_mark else [""]
    if "\t" in lines[-1]:
        return message + "; indent with spaces, not tabs"
    if lines[-1].startswith("```"):
        return message + "; remove the ``` lines"
    # It makes its line part of a value, so the error comes further down.
    for number, line in enumerate(lines, 1):
        if _STRAY_NO_BREAK.search(line.lstrip(" ")):
            return f"{message}; on line {number}, {_NO_BREAK_ADVICE}"
    if any(sign in message for sign in ("escape", "alias", "hexdecimal")):
        return message + "; put the value in single quotes"
    return message


_PLAIN_WORDS = {
    "missing": "is required",
    "tuple_type": "expected a list",
    "dict_type": "expected a map of keys and values",
    "model_type": "expected a map of keys and values",
    "string_type": "expected text; quote it if it holds [, { or #",
    "string_too_short": "must not be empty",
    "string_pattern_mismatch": "use letters, digits, '.', '_' and '-' only",
}


def _explain(error: ErrorDetails, model: type[BaseModel]) -> str:
    if error["type"] == "extra_forbidden":
        *parents, key = error["loc"]
        return f"unknown key; {did_you_mean(str(key), _model_at(model, parents).model_fields)}"
    if error["type"] in ("literal_error", "enum"):
        choices = error["ctx"]["expected"].split("'")[1::2]
        return f"unknown value {error['input']!r}; {did_you_mean(str(error['input']), choices)}"
    return _PLAIN_WORDS.get(error["type"], error["msg"].removeprefix("Value error, "))


def _model_at(model: type[BaseModel], keys: Iterable[str | int]) -> type[BaseModel]:
    inside_map = False
    for key in keys:
        if inside_map:  # the key is the user's own name
            inside_map = False
        elif isinstance(key, str) and key in model.model_fields:
            annotation = model.model_fields[key].annotation
            inside_map = typing.get_origin(annotation) is dict
            model = next(_models_in(annotation), model)
    return model


def _models_in(annotation: Any) -> Iterator[type[BaseModel]]:
    for argument in typing.get_args(annotation):
        yield from _models_in(argument)
    if isinstance(annotation, type) and issubclass(annotation, BaseModel):
        yield annotation
