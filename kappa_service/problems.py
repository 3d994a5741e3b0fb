"""What is wrong with a request, and where."""

import difflib
import json
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field, replace
from itertools import islice
from typing import Any

MAX_PROBLEMS = 20


@dataclass(frozen=True)
class Choice:
    """One way to settle a problem: options to send over the caller's own."""

    label: str
    options: dict[str, Any]
    n_subjects: int | None = None  # of the reading that it leads to, where that is known
    n_raters: int | None = None


@dataclass(frozen=True)
class Problem:
    pointer: str
    code: str
    message: str
    row: int | None = None
    column: str | None = None
    excerpt: str | None = None
    choices: tuple[Choice, ...] | None = field(default=None, compare=False)

    def under(self, prefix: str) -> "Problem":
        return replace(self, pointer=prefix + self.pointer)


class Refusal(ValueError):
    """The request cannot be answered."""

    def __init__(self, problems: Iterable[Problem], status: int = 422) -> None:
        self.problems = list(islice(problems, MAX_PROBLEMS))
        self.status = status
        super().__init__(self.problems, status)

    def __str__(self) -> str:
        return "\n".join(f"{p.pointer}: {p.message}" if p.pointer else p.message for p in self.problems)


def refusal(pointer: str, code: str, message: str, status: int = 422) -> Refusal:
    return Refusal([Problem(pointer, code, message)], status)


def refuse_any(problems: Iterable[Problem], status: int = 422) -> None:
    if first_problems := list(islice(problems, MAX_PROBLEMS)):
        raise Refusal(first_problems, status)


def pointer_to(*path: object) -> str:
    """Return an RFC 6901 JSON Pointer."""
    return "".join("/" + str(step)[:200].replace("~", "~0").replace("/", "~1") for step in path)


def show(value: Any) -> str:
    """Return a caller's value as JSON, cut short enough for a message."""
    if isinstance(value, dict):
        return "an object"
    if isinstance(value, str) and len(value) > 120:  # labels often differ only at one end
        value = f"{value[:70]}...{value[-47:]}"
    text = json.dumps(value[:80] if isinstance(value, list | tuple) else value, ensure_ascii=False, default=repr)
    return text if isinstance(value, str) or len(text) <= 120 else text[:117] + "..."


def show_some(values: Sequence[Any], most: int = 8) -> str:
    rest = f" and {len(values) - most:,} more" if len(values) > most else ""
    return ", ".join(map(show, values[:most])) + rest


def counted(number: float, noun: str) -> str:
    return f"{number:,.0f} {noun}{'' if number == 1 else 's'}"


def did_you_mean(value: Any, known: Iterable[Any]) -> str:
    """Return the end of a message: the nearest known name where one is near, or else the choices."""
    names = list(known)
    by_text = {str(name)[:60].casefold(): name for name in names[:2000]}
    near = difflib.get_close_matches(str(value)[:60].casefold(), by_text, n=1)
    return f"did you mean {show(by_text[near[0]])}?" if near else f"expected one of {show_some(names)}."
