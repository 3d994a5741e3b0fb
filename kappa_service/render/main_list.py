"""An answer's main list as a sheet."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import chain
from types import SimpleNamespace
from typing import Any

from kappa_service.render.csv_text import csv_text
from kappa_service.results.base import Answer, Limits, Notice, Result
from kappa_service.results.batch import Batch, BatchResult
from kappa_service.results.consensus import Consensus, Vote
from kappa_service.results.disputed import Disputed, Votes
from kappa_service.results.estimate import Coefficient
from kappa_service.results.icc import IccAnswer
from kappa_service.results.intervals import BootstrapInterval
from kappa_service.results.judges import Judges, Lean
from kappa_service.results.pairwise import Pairwise
from kappa_service.results.problems import ProblemDocument
from kappa_service.results.raters import Overuse, Raters
from kappa_service.results.regions import Regions
from kappa_service.results.report import Report
from kappa_service.results.retest import Retest
from kappa_service.schemas.breakdowns import MOST_LISTED
from kappa_service.stats.estimators import ESTIMATORS
from kappa_service.words import name_of

WITH_MAIN_LIST = (
    *ESTIMATORS,
    "icc",
    "report",
    "pairwise",
    "raters",
    "disputed",
    "judges",
    "consensus",
    "retest",
    "regions",
    "batch",
)
# Request fields to put under the caller's own, since a sheet has no place to say that it was cut.
SHEET_DEFAULTS = {"disputed": {"limit": MOST_LISTED}}

_OF_COEFFICIENT = ("estimator", "n_subjects", "n_raters", "p_o", "p_e", "kappa", "se_unrestricted", "bootstrap_ci")
_NOT_IN_A_CELL = ("table", "by_level")
_HOW_RESAMPLED = {*BootstrapInterval.__struct_fields__} - {*Limits.__struct_fields__}
_MAY_BE_SETS = ("label", "majority", "plurality")

Row = SimpleNamespace


def main_list(answer: Answer) -> str:
    """A row for each entry. A nested field has a column such as `bootstrap_ci.lower`."""
    columns = dict(_columns("", _rows(answer)))
    return csv_text(list(columns), zip(*columns.values(), strict=True))


def _rows(answer: Answer) -> Sequence[Result | Row]:
    match answer:
        case Batch():
            return [row for result in answer.results for row in _batch_rows(result)]
        case Consensus() | Disputed():
            return answer.subjects
        case Judges():
            return answer.candidates
        case Raters() | Retest():
            return answer.raters
        case Regions():
            return [Row(level=row.level, **_fields(row, but="level")) for row in answer.by_level]
        case Pairwise():
            return [
                Row(rater_a=pair.raters[0], rater_b=pair.raters[1], **_fields(pair, but="raters"))
                for pair in answer.pairs
            ]
    return getattr(answer, "groups", None) or [Row(**_overall_figures(answer))]


def _batch_rows(result: BatchResult) -> list[Row]:
    """A row for each request; or for each of its candidates or groups, where it has them."""
    body, start = result.body, {"id": result.id, "status": result.status}
    if isinstance(body, ProblemDocument):
        return [Row(**start, error=body.errors[0].message)]
    judges = getattr(body, "judges", body)
    entries = judges.candidates if isinstance(judges, Judges) else getattr(body, "groups", None)
    return [Row(**start, **fields) for fields in (map(_fields, entries) if entries else [_overall_figures(body)])]


def _overall_figures(answer: Answer) -> dict[str, Any]:
    figure = answer.primary if isinstance(answer, Report) else answer
    if isinstance(figure, Coefficient | IccAnswer):
        found = {name: getattr(figure, name, None) for name in _OF_COEFFICIENT}
    else:
        names = (*_OF_COEFFICIENT, "difference", "labelled", "found", "intra", "inter", "n_disputed")
        found = {name: getattr(figure, name) for name in names if hasattr(figure, name)}
    return found | {"warnings": answer.warnings}


def _fields(entry: Result, but: str = "") -> dict[str, Any]:
    return {name: getattr(entry, name) for name in entry.__struct_fields__ if name != but}


def _names(entry: Result | Row) -> Iterable[str]:
    if isinstance(entry, Limits):
        return [name for name in entry.__struct_fields__ if name not in _HOW_RESAMPLED]
    return entry.__struct_fields__ if isinstance(entry, Result) else vars(entry)


def _columns(prefix: str, entries: Sequence[Result | Row | None]) -> Iterator[tuple[str, list[Any]]]:
    for name in dict.fromkeys(chain.from_iterable(map(_names, filter(None, entries)))):
        if name in _NOT_IN_A_CELL:
            continue
        cells: list[Any] = [getattr(entry, name, None) for entry in entries]
        kinds = set(map(type, cells))
        if any(issubclass(kind, Result) for kind in kinds):
            yield from _columns(f"{prefix}{name}.", cells)
        elif name.endswith("_ci"):  # an interval keeps its columns where no row has one
            yield from ((f"{prefix}{name}.{limit}", cells) for limit in Limits.__struct_fields__)
        elif kinds.isdisjoint((list, tuple)):
            yield prefix + name, cells
        else:
            join = _set if name in _MAY_BE_SETS else _list
            yield prefix + name, [join(cell) if type(cell) in (list, tuple) else cell for cell in cells]


def _list(items: Sequence[Any]) -> str:
    return "; ".join(map(_in_words, items))


def _set(levels: list[Any]) -> str:
    """As an uploaded sheet may hold one."""
    return "|".join(map(name_of, levels)) or "[]"


def _in_words(item: Any) -> str:
    match item:
        case Vote(raters=[*raters]):
            return f"{name_of(item.level)}: {', '.join(map(name_of, raters))}"
        case Vote() | Votes():
            return f"{name_of(item.level)}: {item.count}"
        case Overuse():
            return name_of(item.level)
        case Lean():
            return item.message
        case Notice():
            return item.code
    return name_of(item)
