"""Each answer's main list as a sheet."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import chain
from types import SimpleNamespace
from typing import Any

from kappa_service.render.csv_text import csv_text
from kappa_service.render.workbook import workbook_bytes
from kappa_service.results.base import Answer, Limits, Notice, Result
from kappa_service.results.batch import Batch
from kappa_service.results.consensus import Vote
from kappa_service.results.disputed import Votes
from kappa_service.results.intervals import BootstrapInterval
from kappa_service.results.judges import Judged, Judges, Lean
from kappa_service.results.pairwise import Pairwise
from kappa_service.results.problems import ProblemDocument
from kappa_service.results.raters import Overuse, Raters
from kappa_service.results.regions import Regions
from kappa_service.results.retest import Retest
from kappa_service.words import name_of

# A weighted p_o is no share of exact matches, so a row that has one says how it is weighted, and gives that share too.
_COEFFICIENT = ("estimator", "weights", "metric")
_FIGURES = ("n_subjects", "n_raters", "exact_agreement", "p_o", "p_e", "kappa", "se_unrestricted", "bootstrap_ci")
_OTHER_FIGURES = ("difference", "labelled", "found", "intra", "inter", "n_disputed")
_NOT_IN_A_CELL = ("table", "by_level", "groups", "raters", "confusions")
_ONLY_IF_FILLED = ("group", "cluster", "test", "benchmark", "against_baseline", "self_agreement", "corrected")
_ONLY_OF_IMAGES = ("dice", "boundary", "mean_distance", "mean_distance_ci")
_MOST_LEVELS_IN_COLUMNS = 200
_HOW_RESAMPLED = {*BootstrapInterval.__struct_fields__} - {*Limits.__struct_fields__}
_MAY_BE_SETS = ("label", "majority", "plurality")

Row = Result | SimpleNamespace


def sheet_text(rows: Sequence[Row]) -> str:
    columns = sheet_columns(rows)
    return csv_text(list(columns), zip(*columns.values(), strict=True))


def sheet_workbook(rows: Sequence[Row]) -> bytes:
    return workbook_bytes(sheet_columns(rows))


def sheet_columns(rows: Sequence[Row]) -> dict[str, list[Any]]:
    """Return the cells by column. A nested field has a column such as `bootstrap_ci.lower`."""
    return dict(_columns("", rows))


def of_figure(answer: Answer) -> list[Row]:
    """Return a row for each group; or, without groups, one for the study."""
    groups = getattr(answer, "groups", None) or ()
    return [_row(group, after=_coefficient(answer)) for group in groups] or [SimpleNamespace(**_overall(answer))]


def of_raters(answer: Raters) -> list[Row]:
    return [
        _row(each, before={"rater": rater.rater, "role": rater.role})
        for rater in answer.raters
        for each in (rater, *(rater.groups or ()))
    ]


def of_judges(answer: Judges) -> list[Row]:
    """Return a row for each candidate, followed by its groups. Each level has columns of its own."""
    entries = [each for candidate in answer.candidates for each in (candidate, *(candidate.groups or ()))]
    has_room = len(answer.levels or ()) <= _MOST_LEVELS_IN_COLUMNS
    return [_row(each, after=_coefficient(answer) | (_of_levels(each) if has_room else {})) for each in entries]


def _of_levels(candidate: Judged) -> dict[str, Any]:
    parts = {"against_panel": candidate.against_panel, "corrected": candidate.corrected}
    return {
        f"{name}.by_level.{name_of(level.level)}": _without_level(level)
        for name, part in parts.items()
        for level in getattr(part, "by_level", None) or ()
    }


def _without_level(entry: Result) -> SimpleNamespace:
    return SimpleNamespace(**{name: getattr(entry, name) for name in entry.__struct_fields__ if name != "level"})


def of_pairs(answer: Pairwise) -> list[Row]:
    return [
        _row(entry, before={"rater_a": pair.raters[0], "rater_b": pair.raters[1]})
        for pair in answer.pairs
        for entry in (pair, *(pair.groups or ()))
    ]


def of_retest(answer: Retest) -> list[Row]:
    by_group = [_row(rater, after={"group": group.group}) for group in answer.groups or () for rater in group.raters]
    return [*answer.raters, *by_group]


def of_regions(answer: Regions) -> list[Row]:
    parts = [({}, answer.by_level), *(({"group": group.group}, group.by_level) for group in answer.groups or ())]
    return [_row(level, before={"level": level.level}, after=group) for group, levels in parts for level in levels]


def of_batch(answer: Batch) -> list[Row]:
    """Return a row for each request, or for each of its candidates if it has any, followed by its groups."""
    rows: list[Row] = []
    for result in answer.results:
        body, start = result.body, {"id": result.id, "status": result.status}
        if isinstance(body, ProblemDocument):
            rows.append(SimpleNamespace(**start, error=body.errors[0].message))
        elif isinstance(judges := getattr(body, "judges", body), Judges) and judges.candidates:
            rows += [_row(row, before=start) for row in of_judges(judges)]
        else:
            rows.append(SimpleNamespace(**start, **_overall(body)))
            rows += [_row(group, start, _coefficient(body)) for group in getattr(body, "groups", None) or ()]
    return rows


def main_figure(answer: Answer) -> Answer:
    """Return the part of an answer that holds its coefficient, which may be the answer itself."""
    main: Answer = getattr(answer, "primary", None) or getattr(answer, "overall", None) or answer
    return main


def _coefficient(answer: Answer) -> dict[str, Any]:
    """Return the fields that say which coefficient an answer gives. A comparison's sides have one and the same."""
    figure = main_figure(getattr(answer, "a", answer))
    named = {name: getattr(figure, name) for name in _COEFFICIENT if hasattr(figure, name)}
    return named | ({"weights": "custom"} if isinstance(named.get("weights"), list) else {})


def _overall(answer: Answer) -> dict[str, Any]:
    figure = main_figure(answer)
    figures = {name: getattr(figure, name, None) for name in _FIGURES}
    others = {name: getattr(answer, name) for name in _OTHER_FIGURES if hasattr(answer, name)}
    return _coefficient(answer) | figures | others | {"warnings": answer.warnings}


def _row(entry: Row, before: dict[str, Any] | None = None, after: dict[str, Any] | None = None) -> Row:
    fields = {name: getattr(entry, name) for name in _names(entry)}
    return SimpleNamespace(**(before or {}) | fields | (after or {}))


def _names(entry: Row) -> Iterable[str]:
    if isinstance(entry, Limits):
        return [name for name in entry.__struct_fields__ if name not in _HOW_RESAMPLED]
    return entry.__struct_fields__ if isinstance(entry, Result) else vars(entry)


def _columns(prefix: str, entries: Sequence[Row | None]) -> Iterator[tuple[str, list[Any]]]:
    for name in dict.fromkeys(chain.from_iterable(map(_names, filter(None, entries)))):
        if name in _NOT_IN_A_CELL:
            continue
        cells: list[Any] = [getattr(entry, name, None) for entry in entries]
        kinds = set(map(type, cells))
        if name in (*_ONLY_IF_FILLED, *_ONLY_OF_IMAGES) and kinds == {type(None)}:
            continue
        if any(issubclass(kind, Row) for kind in kinds):
            yield from _columns(f"{prefix}{name}.", cells)
        elif dict in kinds:
            for key in dict.fromkeys(chain.from_iterable(filter(None, cells))):
                yield f"{prefix}{name}.{key}", [cell.get(key) if cell else None for cell in cells]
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
    """Write a set of levels as an uploaded sheet may hold one."""
    return "|".join(map(name_of, levels)) or "[]"


def _in_words(item: Any) -> str:
    match item:
        case Vote(raters=[*raters]) | Votes(raters=[*raters]):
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
