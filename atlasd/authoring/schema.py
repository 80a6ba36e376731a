"""JSON Schemas of the config and of rule files, for editors."""

import ast
import inspect
import json
from itertools import pairwise
from typing import Any

from pydantic import BaseModel
from pydantic.json_schema import GenerateJsonSchema, JsonSchemaValue
from pydantic_core import core_schema

from atlasd.config import Config
from atlasd.rules.model import RuleFile

MODELS: dict[str, type[BaseModel]] = {"config": Config, "rules": RuleFile}


class _AsTyped(GenerateJsonSchema):
    """An editor sees YAML's own types, where atlasd reads each scalar as it was typed."""

    def str_schema(self, schema: core_schema.StringSchema) -> JsonSchemaValue:
        return {**super().str_schema(schema), "type": ["string", "number", "boolean"]}

    def tuple_schema(self, schema: core_schema.TupleSchema) -> JsonSchemaValue:
        many = super().tuple_schema(schema)
        return {"anyOf": [many, many["items"]]} if "items" in many else many

    def default_schema(self, schema: core_schema.WithDefaultSchema) -> JsonSchemaValue:
        """A key without a value is the same as no key."""
        described = super().default_schema(schema)
        default = described.pop("default", None)
        choices: list[Any] = described["anyOf"] if described.keys() == {"anyOf"} else [described]
        optional = {"anyOf": [*(c for c in choices if c != _NULL), _NULL]}
        return (
            {**optional, "default": default} if isinstance(default, str | int | float) else optional
        )

    def model_schema(self, schema: core_schema.ModelSchema) -> JsonSchemaValue:
        described = super().model_schema(schema)
        for name, text in _docstrings(schema["cls"]).items():
            described["properties"][name]["description"] = text
        return described

    def field_title_should_be_set(self, schema: Any) -> bool:
        return False


_NULL = {"type": "null"}


def _docstrings(model: type[BaseModel]) -> dict[str, str]:
    """Each field's. Pydantic can find them too, but only by reading the sources at every start."""
    found = {}
    for section in reversed(model.__mro__[: model.__mro__.index(BaseModel)]):
        [definition] = ast.parse(inspect.getsource(section)).body
        for pair in pairwise(ast.iter_child_nodes(definition)):
            match pair:
                case ast.AnnAssign(ast.Name(name)), ast.Expr(ast.Constant(str(text))):
                    found[name] = inspect.cleandoc(text)
    return found


def schema_text(name: str) -> str:
    schema = MODELS[name].model_json_schema(schema_generator=_AsTyped)
    return json.dumps({"$schema": _AsTyped.schema_dialect, **schema}, indent=2) + "\n"
