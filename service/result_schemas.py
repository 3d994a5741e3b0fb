"""The JSON Schema of each result, from its annotations."""

from collections.abc import Collection, Sequence
from types import NoneType, UnionType
from typing import Annotated, Any, Literal, Union, get_args, get_origin, get_type_hints

import msgspec

from kappa_service.results.base import Answer, Result
from kappa_service.results.codes import ErrorCode, WarningCode

JsonSchema = dict[str, Any]
_PLAIN = {str: "string", int: "integer", float: "number", bool: "boolean", NoneType: "null"}
_CODES: dict[Any, str] = {WarningCode: "WarningCode", ErrorCode: "ErrorCode"}
_ONLY_AT_THE_TOP = ("headlines", "reading")


def reference(name: str) -> JsonSchema:
    return {"$ref": f"#/components/schemas/{name}"}


class ResultSchemas:
    """Adds each result that it meets to `components`, under its name."""

    def __init__(self, answers: Collection[type[Answer]]) -> None:
        """`answers` are those of the endpoints. One of them within another has no headlines, and so another name."""
        self.components: dict[str, JsonSchema] = {}
        self._answers = answers

    def of_answer(self, answer: type[Answer]) -> JsonSchema:
        return self._named(answer.__name__, answer, is_at_the_top=True)

    def of(self, kind: Any) -> JsonSchema:
        origin, arguments = get_origin(kind), get_args(kind)
        if origin is Annotated:
            return self.of(arguments[0]) | {"description": arguments[1]}
        if origin in (Union, UnionType):
            if len(arguments) == 2 and arguments[0] in _PLAIN and arguments[1] is NoneType:
                return {"type": [_PLAIN[arguments[0]], "null"]}
            return {"anyOf": list(map(self.of, arguments))}
        if origin is Literal:
            enum = {"type": _PLAIN[type(arguments[0])], "enum": list(arguments)}
            return self._code(_CODES[kind], enum) if kind in _CODES else enum
        if origin in (list, tuple, Sequence):
            return {"type": "array", "items": self.of(arguments[0])}
        if origin is dict:
            return {"type": "object", "additionalProperties": self.of(arguments[1]) or True}
        if isinstance(kind, type) and issubclass(kind, Result):
            return self._named("Nested" * (kind in self._answers) + kind.__name__, kind)
        return {} if kind is Any else {"type": _PLAIN[kind]}

    def _code(self, name: str, enum: JsonSchema) -> JsonSchema:
        """Describe a code as a string that the enum narrows, since a later version may add one.

        TypeScript then checks a code's spelling, and the Python client keeps it as a string. Given the bare enum, that
        client would raise on any answer with a code newer than itself.
        """
        self.components[name] = enum | {"description": "A later version may add to these."}
        return {"type": "string", "allOf": [reference(name), {"type": "string"}]}

    def _named(self, name: str, result: type[Result], is_at_the_top: bool = False) -> JsonSchema:
        if name not in self.components:
            schema = self.components[name] = {"type": "object"}  # A result may hold others of its own kind.
            hints, fields = get_type_hints(result, include_extras=True), msgspec.structs.fields(result)
            if issubclass(result, Answer) and not is_at_the_top:
                fields = tuple(field for field in fields if field.name not in _ONLY_AT_THE_TOP)
            schema["properties"] = {field.name: self.of(hints[field.name]) for field in fields}
            if required := [field.name for field in fields if field.required or field.name == "headlines"]:
                schema["required"] = required
        return reference(name)
