"""JSON Schemas for the YAML files, generated from the records that load them.

The loader reads every scalar as text and converts it by its key, while an editor first decides
what a scalar is by its looks. So wherever the two could disagree, the schema takes both.
"""

import json
from typing import Any

from pydantic import TypeAdapter
from pydantic.json_schema import GenerateJsonSchema, JsonSchemaValue
from pydantic_core import core_schema

from grader.assignment.spec import AssignmentSpec
from grader.assignment.values.shapes import BUILT_IN_TYPES

SCHEMA_FILE = "assignment.schema.json"
_DIALECT = "http://json-schema.org/draft-07/schema#"
_TEXT = ["string", "number", "boolean"]
_TRUTHS = ("true", "false", "yes", "no", "on", "off", "y", "n", "t", "f", "0", "1")


def schema_text(of: Any = AssignmentSpec) -> str:
    return json.dumps(schema_of(of), indent=1, ensure_ascii=False) + "\n"


def schema_of(record: Any) -> JsonSchemaValue:
    schema = TypeAdapter(record).json_schema(
        ref_template="#/definitions/{model}", schema_generator=_ForEditors
    )
    definitions = schema.pop("$defs", {})
    if "ValueType" in definitions:
        _allow_shorthands(definitions)
    return {"$schema": _DIALECT, **schema, "definitions": definitions}


def _allow_shorthands(definitions: dict[str, Any]) -> None:
    value_type = definitions["ValueType"]
    value_type["properties"]["type"]["examples"] = list(BUILT_IN_TYPES)
    name = {"type": "string", "examples": list(BUILT_IN_TYPES)}
    # `if` and `then`, unlike `anyOf`, let an editor name the key that is misspelt.
    is_mapping = {"type": "object"}
    definitions["ValueType"] = {"if": is_mapping, "then": value_type, "else": name}
    definitions["CallSpec"] = {"if": is_mapping, "then": definitions["CallSpec"]}

    a_range = {"$ref": "#/definitions/Range"}
    ranges = {"type": "object", "additionalProperties": a_range}
    keys = value_type["properties"] | {
        "of": {"if": is_mapping, "then": a_range},
        "fields": {"type": "object", "additionalProperties": {"if": is_mapping, "then": a_range}},
    }
    definitions["Range"] = {"type": "object", "properties": keys, "additionalProperties": False}
    definitions["GenerateSpec"]["properties"]["ranges"] |= ranges


class _ForEditors(GenerateJsonSchema):
    def field_title_should_be_set(self, schema: Any) -> bool:
        return False

    def str_schema(self, schema: core_schema.StringSchema) -> JsonSchemaValue:
        return super().str_schema(schema) | {"type": _TEXT}

    def int_schema(self, schema: core_schema.IntSchema) -> JsonSchemaValue:
        quoted = {"type": ["integer", "string"], "pattern": r"^\s*[-+]?\d[\d_]*(\.0*)?\s*$"}
        return super().int_schema(schema) | quoted

    def float_schema(self, schema: core_schema.FloatSchema) -> JsonSchemaValue:
        number = r"^\s*[-+]?(\d[\d_]*\.?\d*|\.\d+)([eE][-+]?\d+)?\s*$"
        return super().float_schema(schema) | {"type": ["number", "string"], "pattern": number}

    def bool_schema(self, schema: core_schema.BoolSchema) -> JsonSchemaValue:
        any_case = ("".join(f"[{c}{c.upper()}]" for c in word) for word in _TRUTHS)
        spelled = {"type": "string", "pattern": f"^({'|'.join(any_case)})$"}
        return {"anyOf": [{"type": "boolean"}, {"enum": [0, 1]}, spelled]}
