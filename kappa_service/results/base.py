"""What all results share.

A field's annotation holds its description. A field with a default is left out of the JSON while it has that value.
"""

import math
import os
import textwrap
from collections.abc import Iterable, Sequence
from typing import Annotated, Any, ClassVar, Protocol, Self, TypeAlias

import msgspec
import numpy as np

from kappa_service.arrays import Floats
from kappa_service.results.codes import WarningCode

Figure: TypeAlias = float | None  # None where the figure does not exist; never NaN
Label: TypeAlias = str | float | bool
Value: TypeAlias = Label | list[Label]  # a level, a score, a text or a set of levels
Name: TypeAlias = str | int
Weights: TypeAlias = str | list[float] | list[list[float]]
ExactAgreement: TypeAlias = Annotated[
    Figure, "How often two ratings of a subject are the very same, whatever the weights; null on continuous scores."
]


def figure(value: float | np.floating[Any]) -> Figure:
    return float(value) if math.isfinite(value) else None


def figures(values: Floats) -> list[Figure]:
    listed: list[Figure] = np.where(np.isfinite(values), values, np.array(None)).tolist()
    return listed


def _plain(value: Any) -> Any:
    return value.tolist()


_ENCODER = msgspec.json.Encoder(enc_hook=_plain)
to_json = _ENCODER.encode


def to_json_line(result: Any) -> bytes:
    """Write JSON that ends in a newline. Adding one afterwards would copy an answer of hundreds of megabytes."""
    return _ENCODER.encode_lines([result])


class Result(msgspec.Struct, omit_defaults=True):
    def to_dict(self) -> dict[str, Any]:
        """Return the fields as the JSON answer has them."""
        fields: dict[str, Any] = msgspec.json.decode(to_json(self))
        return fields

    def replace(self, **changes: Any) -> Self:
        return msgspec.structs.replace(self, **changes)

    def __repr__(self) -> str:
        """Name every field that holds something, with long values cut, so that any result fits on a screen."""
        fields = (f"{name}={_in_brief(value)}".replace(" ", "\0") for name, value in _filled(self).items())
        text = f"{type(self).__name__}({', '.join(fields)})"
        lines = textwrap.fill(text, 120, subsequent_indent="    ", break_long_words=False, break_on_hyphens=False)
        return lines.replace("\0", " ")


def _filled(result: Result) -> dict[str, Any]:
    fields = msgspec.structs.asdict(result)
    return {name: value for name, value in fields.items() if value is not None or name in ("kappa", "value")}


def _in_brief(value: Any, room: int = 100) -> str:
    if isinstance(value, float):
        return f"{value:.4g}" if abs(value) < 1000 else repr(round(value, 1))
    if isinstance(value, Result):
        fields = (f"{name}={_in_brief(part)}" for name, part in _filled(value).items())
        inside = _as_many_as_fit(fields, room) if isinstance(value, Limits | Headline | Notice) else "..."
        return f"{type(value).__name__}({inside})"
    if isinstance(value, list | tuple):
        inside = _as_many_as_fit(map(_in_brief, value), 2 * room if len(value) == 1 else room // 2)
        return f"[{inside} {len(value):,} in all]" if inside.endswith("...") else f"[{inside}]"
    text = repr(value)
    return text if len(text) <= room // 2 else f"{text[: room // 2]}...{text[-1]}"


def _as_many_as_fit(parts: Iterable[str], room: int) -> str:
    shown: list[str] = []
    for part in parts:
        if shown and sum(map(len, shown)) + len(part) > room:
            return ", ".join([*shown, "..."])
        shown.append(part)
    return ", ".join(shown)


class Notice(Result):
    code: Annotated[WarningCode, "Stable; see docs/warnings.md."]
    message: Annotated[str, "For a person; its wording may change."]


class Reading(Result):
    summary: Annotated[str, "How the file was read, for a person to check."]
    options: Annotated[dict[str, Any], "Sent over your own options, these give the same reading with nothing detected."]
    files: Annotated[list[str] | None, "The names of the files, without their folders."] = None


class Headline(Result):
    name: Annotated[str, "For a person; its wording may change."]
    value: Figure
    lower: Annotated[Figure, "Of the interval to report; null where there is none."]
    upper: Figure
    confidence: Figure
    n_subjects: int

    @property
    def interval(self) -> "ConfidenceInterval | None":
        return None if self.confidence is None else ConfidenceInterval(self.lower, self.upper, self.confidence)


class Presenter(Protocol):
    """Shows answers to a person. Results are plain data, so the library supplies this."""

    def for_notebook(self, answer: "Answer") -> str | None: ...
    def as_number(self, answer: "Answer") -> float: ...
    def as_frame(self, answer: "Answer") -> Any: ...
    def save(self, answer: "Answer", path: str | os.PathLike[str]) -> None: ...


class Answer(Result, kw_only=True):
    """The whole answer of an endpoint."""

    presenter: ClassVar[Presenter]

    headlines: Annotated[
        Sequence[Headline], "The figures that it leads with, the main one first. An answer within another has none."
    ] = ()
    warnings: Annotated[list[Notice], "Empty for clean, ordinary data."]
    reading: Annotated[Reading | None, "In an answer made from a file."] = None

    def _repr_html_(self) -> str | None:
        """Return the page that a notebook shows for the result."""
        return Answer.presenter.for_notebook(self)

    def __float__(self) -> float:
        """Return the first headline's value, or NaN where that is undefined."""
        return Answer.presenter.as_number(self)

    def to_frame(self) -> Any:
        """Return the main list, as its sheet has it, in a pandas DataFrame."""
        return Answer.presenter.as_frame(self)

    def save(self, path: str | os.PathLike[str]) -> None:
        """Write it as the name's suffix says: a page (.html), a chart (.svg), a list (.csv, .xlsx), .md or .json."""
        Answer.presenter.save(self, path)


class Heading(Answer, kw_only=True):
    """An answer that says what was analysed."""

    scale: str
    weights: Annotated[Weights | None, "null where `metric` applies."]
    metric: Annotated[str | None, "Alpha's metric, `masi` for sets of levels, or `character-edit` or `word-edit`."]
    levels: Annotated[list[Label] | None, "After `merge`; null for continuous scores and free text."]
    n_subjects: Annotated[int, "Subjects with two or more ratings."]
    n_raters: Annotated[int, "Raters with a rating; where they are unknown, the most ratings of a subject."]
    n_ratings: Annotated[int, "Ratings of those subjects."]


class Limits(Result):
    lower: Figure
    upper: Figure


class ConfidenceInterval(Limits):
    confidence: float


class WaldInterval(ConfidenceInterval):
    """The estimate plus or minus so many standard errors."""
