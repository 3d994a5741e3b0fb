"""Asks the caller, where several readings fit a file."""

from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from dataclasses import replace
from typing import Any

from kappa_service.problems import Choice, Problem, Refusal

MOST_CHOICES = 8


def ask(message: str, choices: Iterable[Choice], row: int | None = None, most: int = MOST_CHOICES) -> Refusal:
    """Make a refusal that offers these choices, of which the likeliest must come first."""
    return Refusal([Problem("/file", "ambiguous", message, row, choices=tuple(choices)[:most] or None)])


def with_own_columns(own: dict[str, Any], options: dict[str, Any]) -> dict[str, Any]:
    """Add the caller's other `columns` to some options, since sending them back replaces that whole key."""
    if "columns" not in options or type(own.get("columns")) is not dict:
        return options
    return options | {"columns": own["columns"] | options["columns"]}


@contextmanager
def choices_over(own: dict[str, Any], side: str | None = None) -> Iterator[None]:
    """Complete the choices of a refusal. Those for a side of a comparison go inside that side's options."""

    def completed(choice: Choice) -> Choice:
        if side is None:
            return replace(choice, options=with_own_columns(own, choice.options))
        of_side = own.get(side, {})
        return replace(choice, options={side: of_side | with_own_columns(own | of_side, choice.options)})

    try:
        yield
    except Refusal as error:
        problems = [replace(p, choices=p.choices and tuple(map(completed, p.choices))) for p in error.problems]
        raise Refusal(problems, error.status) from None
