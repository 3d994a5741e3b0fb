"""A row per subject, with a column per rater or per level; or a k x k table."""

from collections.abc import Callable
from dataclasses import replace
from typing import Any

import numpy as np

from schemas.bulk import Grid
from schemas.coded import Coded
from schemas.labels import as_number
from schemas.problems import Notice, did_you_mean, pointer_to, show, show_some
from schemas.ratings import Floats
from service.importers.cells import as_counts, as_ids, as_labels
from service.importers.files import bad_file
from service.importers.frame import Frame, concatenated, has_role, is_free_text, is_id_name, is_rater_name, match_name
from service.importers.source import Hints, Question, Source, Spot


def read_wide(frame: Frame, hints: Hints) -> Source:
    roles = _roles(frame, hints)
    names = [name for name in frame.columns if name not in roles.values()]
    layout = hints.format or _layout(frame, names, hints)
    if layout == "table":
        return _table(frame, hints)
    data: dict[str, Any] = {}
    if "frequencies" in roles:
        column = roles["frequencies"]
        data["frequencies"] = as_counts(frame, [column], frame.columns[column], hints, blank=None)
    data |= {key: as_ids(frame.columns[roles[key]]) for key in ("subjects", "clusters") if key in roles}
    if layout == "counts":
        used = _level_columns(frame, names, hints)
        cells = as_counts(frame, used, _side_by_side(frame, used), hints, blank=0)
        data["counts"] = Grid(cells, np.full(len(frame), len(used)))
        labels, counts = _level_totals(used, cells, _numbers(data.get("frequencies"), len(frame)))
    else:
        used = _rater_columns(frame, names, hints)
        labels = as_labels(frame, used, _side_by_side(frame, used), hints)
        unnamed = not frame.has_header and hints.raters and len(hints.raters) == len(used)
        data["ratings"] = Grid(labels, np.full(len(frame), len(used)), hints.raters if unnamed else used)
        counts = _numbers(data.get("frequencies"), len(frame)).repeat(len(used))
    raters = data["ratings"].raters if "ratings" in data else []
    by_step = {pointer_to(rater)[1:]: name for rater, name in zip(raters, used, strict=False)}

    def locate(steps: list[str]) -> Spot:
        if steps[0] == "ratings":
            return frame.spot(steps[2], by_step[steps[1]])
        return frame.spot(steps[1], used[int(steps[2])] if steps[0] == "counts" else roles[steps[0]])

    notices: list[Notice] = []
    left_out = [name for name in names if name not in used and not (is_id_name(name) or has_role(name, "text"))]
    if left_out and not (hints.raters or "raters" in hints.columns):
        message = f"Left out {show_some(left_out)}, as holding no {'counts' if layout == 'counts' else 'ratings'}."
        notices.append({"code": "columns_left_out", "message": f"{message} `columns` says which column is which."})
    defaults = {"multi_label": True} if list in set(map(type, labels.values)) else {}
    question = Question(data, labels, locate, counts, defaults)
    n_subjects = int(_numbers(data.get("frequencies"), len(frame)).sum())
    return Source(layout, n_subjects, raters, {"rating": lambda: question}, notices=notices)


def _roles(frame: Frame, hints: Hints) -> dict[str, str]:
    """The columns that become `subjects`, `frequencies` and `clusters`."""

    def by_name(role: str, fits: Callable[[Coded], bool]) -> str | None:
        free = [
            name
            for name in frame.with_role(role)
            if not _is_level_name(name, hints) and name not in hints.columns.get("raters", ())
        ]
        return frame.chosen(role, hints) or next((name for name in free if fits(frame.columns[name])), None)

    def is_id(column: Coded) -> bool:
        return len(column.values) == len(frame) and all(
            value not in ("", None) and type(value) in (str, int) for value in column.values
        )

    subject = by_name("subject", is_id)
    first = next(iter(frame.columns))
    if (
        subject is None
        and len(frame) > 2
        and is_id(frame.columns[first])
        and not is_rater_name(first)
        and not _is_level_name(first, hints)
    ):
        column = frame.columns[first]
        is_word = as_number(column[0]) is None and not hints.share(column, hints.is_rating) >= 0.5
        if is_id_name(first) or (len(frame.columns) > 2 and (is_word or _counts_up(column))):
            subject = first
    frequency = by_name("frequency", lambda column: hints.share(column, _is_number) > 0.5)
    if frequency and "frequency" not in hints.columns and _is_no_frequency(frame, frequency, subject, hints):
        frequency = None
    found = {"subjects": subject, "frequencies": frequency, "clusters": by_name("cluster", lambda _: True)}
    return {key: name for key, name in found.items() if name}


def _is_number(cell: Any) -> bool:
    return as_number(cell.replace(",", "") if type(cell) is str else cell) is not None


def _counts_up(column: Coded) -> bool:
    numbers = [as_number(column[i]) for i in range(min(len(column), 50))]
    is_whole = all(number is not None and number == int(number) for number in numbers)
    return (
        is_whole and (numbers[0] in (0, 1) or len(numbers) > 5) and bool((np.diff(np.array(numbers, float)) == 1).all())
    )


def _is_no_frequency(frame: Frame, name: str, subject: str | None, hints: Hints) -> bool:
    """A column `n` may also be each subject's number of ratings, or, beside other counts, a level's own."""
    numbers = _numbers(frame.columns[name], len(frame))
    others = [head for head in frame.columns if head not in (name, subject)]
    counted = [head for head in others if _is_level_name(head, hints)]
    if len(counted) > 1 or (hints.levels is None and _looks_like_counts(frame, [*others, name])):
        return not numbers.all() or np.array_equal(
            sum(_numbers(frame.columns[head], len(frame)) for head in counted), numbers
        )
    filled = (
        np.array([cell not in ("", None) for cell in frame.columns[head].values])[frame.columns[head].codes]
        for head in others
    )
    return subject is not None and np.array_equal(sum(filled), numbers)


def _is_level_name(name: str, hints: Hints) -> bool:
    return hints.levels is not None and hints.level_of(name) is not None


def _numbers(column: Coded | None, size: int) -> Floats:
    """For display and detection; validation comes later."""
    return (
        np.ones(size)
        if column is None
        else np.array([min(max(as_number(v) or 0.0, 0), 1e12) for v in column.values])[column.codes]
    )


def _layout(frame: Frame, names: list[str], hints: Hints) -> str:
    first, *rest = frame.columns
    heads = [name.casefold() for name in rest if not has_role(name, "text")]
    if (
        frame.has_header
        and len(heads) == len(frame) > 1
        and sorted(heads) == sorted(str(v).casefold() for v in frame.columns[first].values)
    ):
        return "table"
    if hints.levels is None:
        return "counts" if frame.has_header and hints.format is None and _looks_like_counts(frame, names) else "wide"
    heads = [name for name in names if _is_level_name(name, hints)]
    if len(heads) < 2 or "raters" in hints.columns:
        return "wide"
    cells = _side_by_side(frame, heads)
    if hints.share(cells, _is_number) <= 0.5:
        return "wide"
    if hints.share(cells, hints.is_rating) <= 0.9:
        return "counts"
    if len(heads) < len(hints.levels) or hints.header:
        return "wide"
    raise bad_file(
        f'The columns {show_some(heads)} could be raters, or counts of those levels. Set `format` to "wide" or "counts".',
        "ambiguous",
    )


def _looks_like_counts(frame: Frame, names: list[str]) -> bool:
    """Without levels to go by: whole numbers, many of them 0, where a row's columns take from each other."""
    names = [name for name in names if not (is_id_name(name) or has_role(name, "text"))]
    if len(names) < 2 or any(map(is_rater_name, names)) or any(len(frame.columns[name].values) > 500 for name in names):
        return False
    if not all(str(value or 0).isdecimal() for name in names for value in frame.columns[name].values):
        return False
    counts = np.array([_numbers(frame.columns[name], len(frame)) for name in names])
    return bool(counts.max() > 1 and (counts == 0).mean() > 0.1 and counts.sum(0).var() < counts.var(1).sum() / 2)


def _side_by_side(frame: Frame, names: list[str]) -> Coded:
    cells = concatenated([frame.columns[name] for name in names])
    return replace(cells, codes=cells.codes.reshape(len(names), -1).T.ravel())


def _level_columns(frame: Frame, names: list[str], hints: Hints) -> list[str]:
    """The column of each level, in order. A level with no column gets one of zeros, unless its name may be mistyped."""
    others = [name for name in names if not (_is_level_name(name, hints) or is_id_name(name) or has_role(name, "text"))]
    numeric = [
        name
        for name in others
        if hints.share(frame.columns[name], _is_number) > 0.5 and not _is_no_count(frame, name, names, hints)
    ]
    if hints.levels is None:
        if len(numeric) < 2:
            raise bad_file("Counts need a column of numbers for each level.")
        return numeric
    if numeric:
        message = f"The column {show(numeric[0])} holds numbers, but is not in levels; {did_you_mean(numeric[0], hints.levels)}"
        raise bad_file(f"{message} If it is no level, list it in `columns.ignore`.", "unknown_label")
    found: dict[int | None, str] = {}
    for name in names:
        if _is_level_name(name, hints) and found.setdefault(hints.level_of(name), name) != name:
            raise bad_file(f"The columns {show(found[hints.level_of(name)])} and {show(name)} count the same level.")
    frame.columns[""] = Coded(np.zeros(len(frame), np.intp), [0])
    return [found.get(level, "") for level in range(len(hints.levels))]


def _is_no_count(frame: Frame, name: str, names: list[str], hints: Hints) -> bool:
    """A group's number, which leads the row and is never 0, where the counts have zeros; or a row's total."""
    numbers = _numbers(frame.columns[name], len(frame))
    if not numbers.all():
        return False
    later = names[names.index(name) + 1 :]
    heads = [head for head in names if _is_level_name(head, hints)]
    leads = name == names[0] if hints.levels is None else len(heads) == len(hints.levels) and heads[0] in later
    return has_role(name, "frequency") or (
        leads and not any(_numbers(frame.columns[head], len(frame)).all() for head in heads or later)
    )


def _level_totals(names: list[str], cells: Coded, frequency: Floats) -> tuple[Coded, Floats]:
    return Coded(np.arange(len(names)), list(names), is_text=True), frequency @ _numbers(cells, 0).reshape(
        -1, len(names)
    )


def _rater_columns(frame: Frame, names: list[str], hints: Hints) -> list[str]:
    if "raters" in hints.columns:
        return [frame.find(name, f"/columns/raters/{i}") for i, name in enumerate(hints.columns["raters"])]
    if hints.raters and frame.has_header:
        return [name for name in names if name in hints.named_raters] or names
    for name in frame.with_role("subject"):
        column = frame.columns[name]
        if name in names and len(names) == 3 == len(frame.columns) and len(column.values) <= len(frame) / 2:
            message = (
                f"{show(name)} repeats, so this may be a row per rating. If so, set `columns.rater` and `columns.label`"
            )
            raise bad_file(f"{message}; if each row is a subject, set `columns.raters`.", "ambiguous")
    found = [name for name in names if _holds_ratings(frame, name, hints)]
    if len(found) < 2:
        message = f"Found {len(found)} columns of ratings among {show_some(list(frame.columns))}; agreement needs two. Check `levels`"
        raise bad_file(f"{message}, or say which column is which with `format` and `columns`.", "ambiguous")
    return found


def _holds_ratings(frame: Frame, name: str, hints: Hints) -> bool:
    column = frame.columns[name]
    if is_rater_name(name) and not is_id_name(name) and not is_free_text(column):
        return True
    if frame.has_header and (is_id_name(name) or has_role(name, "text")):
        return False
    fit = hints.share(column, hints.is_rating)
    if np.isnan(fit):
        return False
    if hints.levels is None:
        return fit > 0.5 or not (is_free_text(column) or len(column.values) > max(0.9 * len(frame), 20))
    if fit >= 0.5:
        return True
    if (
        len(column.values) > max(len(frame) / 2, 2 * len(hints.levels))
        or is_free_text(column)
        or len(column.values) == 1
    ):
        return False
    if fit > 0:
        return True  # a rater with mistyped labels, which are then refused one by one
    if len(column.values) == len(frame):
        return False
    message = f"The column {show(name)} holds {show_some(column.values, 4)}, none of them in levels. If it is a rater, fix its labels"
    raise bad_file(f"{message} or `levels`; if not, list it in `columns.ignore`.", "ambiguous")


def _table(frame: Frame, hints: Hints) -> Source:
    """Counts under a header of levels. A first column of levels names the rows; without one, they follow the header."""
    first = next(iter(frame.columns))
    names = [name for name in frame.columns if not has_role(name, "text")]
    row_names = names
    if len(names) > len(frame):
        names, row_names = (
            [name for name in names if name != first],
            [str(frame.columns[first][i]) for i in range(len(frame))],
        )
    if len(names) != len(frame) or any(match_name(name, row_names) is None for name in names):
        raise bad_file(
            f"A table has a row for each of its columns, {show_some(names)}, but its rows are {show_some(row_names)}.",
            "wrong_shape",
        )
    used = _level_columns(frame, names, hints)
    order = [row_names.index(str(match_name(name, row_names))) if name else len(frame) for name in used]
    cells = as_counts(frame, used, _side_by_side(frame, used), hints, blank=0)
    padded = np.vstack([cells.codes.reshape(len(frame), -1), np.full(len(used), len(cells.values))])
    cells = Coded(padded[order].ravel(), [*cells.values, 0])
    table = _numbers(cells, 0).reshape(len(used), -1)
    question = Question(
        {"table": Grid(cells, np.full(len(used), len(used)))},
        Coded(np.arange(len(used)), list(used), is_text=True),
        lambda steps: frame.spot(order[int(steps[1])], used[int(steps[2])]),
        table.sum(0) + table.sum(1),
    )
    return Source("table", int(table.sum()), [0, 1], {"rating": lambda: question})
