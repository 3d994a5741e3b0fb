"""The JSON Schema of each result, from its annotations."""

from collections.abc import Sequence
from types import NoneType, UnionType
from typing import Annotated, Any, Literal, Union, get_args, get_origin, get_type_hints

import msgspec

from kappa_service.results.base import Answer, Result

JsonSchema = dict[str, Any]
_PLAIN = {str: "string", int: "integer", float: "number", bool: "boolean", NoneType: "null"}


def reference(name: str) -> JsonSchema:
    return {"$ref": f"#/components/schemas/{name}"}


def schema_of(kind: Any, components: dict[str, JsonSchema]) -> JsonSchema:
    """Each result that `kind` leads to is added to `components`, under its name."""
    origin, arguments = get_origin(kind), get_args(kind)
    if origin is Annotated:
        return schema_of(arguments[0], components) | {"description": arguments[1]}
    if Answer in arguments:  # that of any endpoint
        return {"type": "object", "additionalProperties": True}
    if origin in (Union, UnionType):
        if len(arguments) == 2 and arguments[0] in _PLAIN and arguments[1] is NoneType:
            return {"type": [_PLAIN[arguments[0]], "null"]}
        return {"anyOf": [schema_of(argument, components) for argument in arguments]}
    if origin is Literal:
        return {"type": _PLAIN[type(arguments[0])], "enum": list(arguments)}
    if origin in (list, tuple, Sequence):
        return {"type": "array", "items": schema_of(arguments[0], components)}
    if origin is dict:
        return {"type": "object", "additionalProperties": schema_of(arguments[1], components) or True}
    if isinstance(kind, type) and issubclass(kind, Result):
        if kind.__name__ not in components:
            components[kind.__name__] = {}  # a result may hold others of its own kind
            components[kind.__name__] = _object(kind, components)
        return reference(kind.__name__)
    return {} if kind is Any else {"type": _PLAIN[kind]}


def _object(result: type[Result], components: dict[str, JsonSchema]) -> JsonSchema:
    hints, fields = get_type_hints(result, include_extras=True), msgspec.structs.fields(result)
    found = {"type": "object", "properties": {field.name: schema_of(hints[field.name], components) for field in fields}}
    required = [field.name for field in fields if field.required]
    return found | ({"required": required} if required else {})
