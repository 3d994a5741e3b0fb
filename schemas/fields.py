"""Strict marshmallow fields. The stock ones read "0.9" as a number and "yes" as true."""

import math
from collections.abc import Iterable, Iterator, Mapping
from itertools import islice
from typing import Any, NoReturn

from marshmallow import Schema, ValidationError, fields, missing

from kappa_service.limits import check_limit
from kappa_service.problems import MAX_PROBLEMS, Problem, Refusal, did_you_mean, pointer_to, refusal, refuse_any, show
from kappa_service.study.coded import identity
from kappa_service.study.values import as_key, is_label, is_name, is_number

LABEL = {"anyOf": [{"type": "string"}, {"type": "number"}, {"type": "boolean"}]}
NAME = {"anyOf": [{"type": "string"}, {"type": "integer"}]}


def invalid(expected: str, value: Any) -> NoReturn:
    raise refusal("", "invalid", f"Expected {expected}, not {show(value)}.")


class Strict(fields.Field[Any]):
    """A field whose `read` refuses with pointers relative to the field. `spec` is its JSON Schema."""

    def __init__(self, description: str, spec: Mapping[str, Any], **options: Any) -> None:
        super().__init__(metadata={"description": description, **spec}, allow_none=False, **options)

    def read(self, value: Any) -> Any:
        return value

    def _deserialize(self, value: Any, attr: str | None, data: Mapping[str, Any] | None, **kwargs: Any) -> Any:
        try:
            return self.read(value)
        except Refusal as error:
            raise ValidationError(error.problems) from None


class Flag(Strict):
    def __init__(self, description: str, **options: Any) -> None:
        super().__init__(description, {"type": "boolean"}, **options)

    def read(self, value: Any) -> Any:
        return value if type(value) is bool else invalid("true or false", value)


class Whole(Strict):
    def __init__(self, description: str, least: int, most: int, **options: Any) -> None:
        super().__init__(description, {"type": "integer", "minimum": least, "maximum": most}, **options)
        self.least, self.most = least, most

    def read(self, value: Any) -> Any:
        if is_number(value) and value == math.floor(value) and self.least <= value <= self.most:
            return int(value)
        invalid(f"a whole number from {self.least:,} to {self.most:,}", value)


class Between(Strict):
    def __init__(self, description: str, least: float, most: float, **options: Any) -> None:
        super().__init__(description, {"type": "number", "minimum": least, "maximum": most}, **options)
        self.least, self.most = least, most

    def read(self, value: Any) -> Any:
        if is_number(value) and self.least <= value <= self.most:
            return value
        invalid(f"a number from {self.least} to {self.most}", value)


class Keyword(Strict):
    def __init__(self, description: str, choices: Iterable[str], **options: Any) -> None:
        self.choices = list(choices)
        super().__init__(description, {"type": "string", "enum": self.choices}, **options)

    def read(self, value: Any) -> Any:
        if value not in self.choices:
            raise refusal("", "invalid", f"{show(value)} is not known; {did_you_mean(value, self.choices)}")
        return value


class Name(Strict):
    def __init__(self, description: str, **options: Any) -> None:
        super().__init__(description, NAME, **options)

    def read(self, value: Any) -> Any:
        if not is_name(value):
            invalid("a string or an integer", value)
        return value if type(value) is str else int(value)


class Labels(Strict):
    def __init__(self, description: str, **options: Any) -> None:
        super().__init__(description, {"type": "array", "items": LABEL}, **options)

    def read(self, value: Any) -> Any:
        if type(value) is not list:
            invalid("a list", value)
        check_limit("levels", len(value), "labels", "Join rare levels, or send scores on an interval scale.")
        refuse_any(
            Problem(f"/{i}", "invalid", f"Expected a string, number or boolean, not {show(label)}.")
            for i, label in enumerate(value)
            if not is_label(label)
        )
        return value


class Missing(Labels):
    def read(self, value: Any) -> Any:
        return super().read([label for label in value if label is not None] if type(value) is list else value)


class Levels(Labels):
    def read(self, value: Any) -> Any:
        if len(super().read(value)) < 2:
            raise refusal("", "invalid", "Give two or more levels, including any that nobody used.")
        seen: dict[Any, int] = {}
        refuse_any(
            Problem(f"/{i}", "duplicate_level", f"{show(level)} is listed twice.")
            for i, level in enumerate(value)
            if seen.setdefault(identity(level), i) != i
        )
        return value


class Merge(Strict):
    def __init__(self, description: str) -> None:
        super().__init__(description, {"type": "object", "additionalProperties": {"type": "array", "items": LABEL}})

    def read(self, value: Any) -> Any:
        if type(value) is not dict:
            invalid('an object such as {"bad": ["poor", "awful"]}', value)
        refuse_any(
            Problem(pointer_to(name), "invalid", "Expected a list of the levels to join.")
            for name, members in value.items()
            if type(members) is not list or not members or not all(map(is_label, members))
        )
        return value


class Parents(Strict):
    def __init__(self, description: str) -> None:
        super().__init__(description, {"type": "object", "additionalProperties": {"anyOf": [LABEL, {"type": "null"}]}})

    def read(self, value: Any) -> dict[str, str]:
        if type(value) is not dict:
            invalid('an object such as {"cat": "animal"}', value)
        refuse_any(
            Problem(pointer_to(child), "invalid", f"Expected the name of one parent, not {show(parent)}.")
            for child, parent in value.items()
            if not (parent is None or is_label(parent))
        )
        return {as_key(child): as_key(parent) for child, parent in value.items() if parent is not None}


class Part(Strict):
    """An object with a schema of its own."""

    def __init__(self, description: str, schema: Schema, **options: Any) -> None:
        super().__init__(description, {}, **options)
        self.schema = schema

    def read(self, value: Any) -> Any:
        loaded, problems = load(self.schema, value)
        refuse_any(problems)
        return loaded


def load(schema: Schema, document: Any) -> tuple[dict[str, Any], list[Problem]]:
    """Return the valid fields of a document, and the problems with the rest. A null field counts as left out."""
    if type(document) is not dict:
        return {}, [Problem("", "invalid", f"Expected a JSON object, not {show(document)}.")]
    loaded, problems = {}, list(islice(_unknown_fields(document, schema), MAX_PROBLEMS))
    for name, field in schema.fields.items():
        value = document.get(name)
        if value is None and field.load_default is missing and not field.required:
            continue
        try:
            loaded[name] = field.deserialize(missing if value is None else value)
        except ValidationError as error:
            faults: Any = [Problem("", "required", f"`{name}` is required.")] if value is None else error.messages
            problems += [fault.under(pointer_to(name)) for fault in faults]
    return loaded, problems


def _unknown_fields(document: Iterable[str], schema: Schema) -> Iterator[Problem]:
    for name in document:
        if name in schema.exclude:
            why = getattr(schema, "why_excluded", {}).get(name, "")
            yield Problem(pointer_to(name), "unknown_field", f"This analysis does not take `{name}`. {why}".rstrip())
        elif name not in schema.fields:
            message = f"{show(name)} is not a field here; {did_you_mean(name, schema.fields)}"
            yield Problem(pointer_to(name), "unknown_field", message)
