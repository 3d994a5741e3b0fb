"""The four input shapes, each turned into `Ratings`."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field, replace
from typing import Any

import numpy as np

from kappa_service.arrays import Floats, Ints, starts_of, totals
from kappa_service.limits import check_limit
from kappa_service.problems import Problem, Refusal, counted, did_you_mean, refusal, refuse_any, show
from kappa_service.results.base import Notice
from kappa_service.schemas.bulk import Grid, Records
from kappa_service.study.coded import Coded, Place
from kappa_service.study.labels import NOT_RATED, Labelled, LabelReader
from kappa_service.study.ratings import Ratings, paired_ratings
from kappa_service.study.rounds import read_rounds
from kappa_service.study.spellings import one_spelling, spelling_key
from kappa_service.study.study import Factor, Request


@dataclass(frozen=True)
class Shaped:
    ratings: Ratings  # may still hold NOT_RATED entries
    labelled: Labelled
    rows: Ints  # for each row of `ratings`, its place among the subjects as sent
    frequency: Floats  # of the subjects as sent
    raters: list[Any] | None = None
    subjects: Sequence[Any] | None = None
    clusters: Coded | None = None  # of the subjects as sent
    groups: Coded | None = None  # of the subjects as sent
    rounds: Factor | None = None  # of the rows of `ratings`
    why_anonymous: Problem | None = None
    notices: list[Notice] = field(default_factory=list)


def id_order(name: int | str) -> tuple[bool, int | str]:
    """Integers come first, by value, and then strings."""
    return type(name) is str, name


def rater_order(names: Sequence[Any], request: Request) -> list[int]:
    """The places in `names` of the request's `raters`; or else of all, by id."""
    if "raters" in request:
        return list(dict.fromkeys(_find_raters(request["raters"], names, "/raters/{}".format)))
    return sorted(range(len(names)), key=lambda i: id_order(names[i]))


def find_rater(name: Any, names: Sequence[Any], pointer: str) -> int:
    return _find_raters([name], names, lambda _: pointer)[0]


def _find_raters(wanted: Sequence[Any], names: Sequence[Any], place: Place) -> list[int]:
    """Names match as text, since a file cannot tell 1 from "1"; or else in another spelling."""
    index = {str(name): i for i, name in enumerate(names)}
    if unknown := [str(name) for name in wanted if str(name) not in index]:
        by_key = {spelling_key(name): i for name, i in index.items()}
        index |= {name: by_key[spelling_key(name)] for name in unknown if spelling_key(name) in by_key}
    refuse_any(
        Problem(place(i), "invalid", f"{show(name)} is not a rater in these data; {did_you_mean(name, names)}")
        for i, name in enumerate(wanted)
        if str(name) not in index
    )
    return [index[str(name)] for name in wanted]


def _check_rater_limit(n_raters: int, pointer: str) -> None:
    check_limit("raters", n_raters, "raters", "If rows and columns are the right way round, send `counts`.", pointer)


def _per_row(request: Request, n_rows: int) -> tuple[Floats, Sequence[Any] | None, Coded | None, Coded | None]:
    refuse_any(
        Problem(f"/{name}", "wrong_shape", f"{counted(len(request[name]), 'value')} for {counted(n_rows, 'row')}.")
        for name in ("frequencies", "subjects", "clusters", "groups")
        if name in request and len(request[name]) != n_rows
    )
    frequency = request["frequencies"] if "frequencies" in request else np.ones(n_rows)
    return frequency, request.get("subjects"), request.get("clusters"), request.get("groups")


def _refuse_options(request: Request, shape: str, reasons: dict[str, str]) -> None:
    refuse_any(
        Problem(f"/{name}", "invalid", f"`{name}` does not go with `{shape}`: {reason}.")
        for name, reason in reasons.items()
        if name in request and request[name] is not False
    )


def _column_names(request: Request, width: int) -> list[Any]:
    names: list[Any] = request.get("raters") or list(range(width))
    if len(names) != width:
        message = f"{counted(len(names), 'name')} for {counted(width, 'column')}."
        if len(names) < width and "ratings" in request:
            message += " To pick raters by name, send `ratings` as an object with a list per rater."
        raise refusal("/raters", "wrong_shape", message)
    return names


def from_grid(request: Request, reader: LabelReader) -> Shaped:
    grid: Grid = request["ratings"]
    cells, lengths, n_rows = grid.cells, grid.lengths, len(grid.lengths)
    width = int(lengths.max(initial=0))
    _check_rater_limit(width, "/ratings")
    frequency, subjects, clusters, groups = _per_row(request, n_rows)
    place: Place = grid.place
    names = grid.raters
    if names is not None and "raters" in request:
        columns = _find_raters(request["raters"], names, "/raters/{}".format)
        picked = (np.arange(n_rows)[:, None] * width + columns).ravel()
        cells, place = cells.take(picked), lambda cell: grid.place(int(picked[cell]))
        names, width, lengths = [names[c] for c in columns], len(columns), np.full(n_rows, len(columns))
    if width < 2 and not grid.is_anonymous:
        message = "Agreement needs two or more raters: send a row per subject, with a cell per rater."
        raise refusal("/ratings", "rater_count", message)
    labelled = reader.read(cells, place, request["multi_label"])
    rows = lengths.nonzero()[0]
    ratings = Ratings(starts_of(lengths[rows]), labelled.codes, frequency[rows], labelled.n_values)
    if len(cells) == width * len(rows) and not grid.is_anonymous:
        names = names or _column_names(request, width)
        ratings = replace(ratings, rater=np.tile(np.arange(width), len(rows)), n_raters=width)
        return Shaped(ratings, labelled, rows, frequency, names, subjects, clusters, groups)
    why = _why_anonymous(grid)
    if "raters" in request:
        raise Refusal([why])
    return Shaped(ratings, labelled, rows, frequency, None, subjects, clusters, groups, why_anonymous=why)


def with_distinct_rows(request: Request) -> Request | None:
    """Many `ratings` on few values as their distinct rows with `frequencies`; None for any other request.

    That is all that an estimator needs, and a million subjects then take a quarter of the time.
    """
    if "ratings" not in request or request.keys() & {"frequencies", "subjects", "clusters", "groups"}:
        return None
    grid: Grid = request["ratings"]
    n_rows, width = len(grid.lengths), int(grid.lengths.max(initial=0))
    if not 2 <= width <= 20 or len(grid.cells) < n_rows * width or len(grid.cells.values) > n_rows:
        return None
    cells = grid.cells.without_repeats()
    shape = (len(cells.values),) * width
    if len(cells.values) ** width > n_rows / 2:
        return None
    count = totals(cells.codes.reshape(n_rows, width) @ len(cells.values) ** np.arange(width)[::-1], None)
    rows = count.nonzero()[0]
    cells = replace(cells, codes=np.column_stack(np.unravel_index(rows, shape)).ravel())
    return request | {"ratings": replace(grid, cells=cells, lengths=grid.lengths[rows]), "frequencies": count[rows]}


def _why_anonymous(grid: Grid) -> Problem:
    if grid.is_anonymous:
        return Problem("/ratings", "wrong_shape", "The rows do not say who gave each rating.")
    width = grid.lengths.max()
    row = int(((grid.lengths != width) & (grid.lengths > 0)).argmax())
    message = (
        f"{counted(grid.lengths[row], 'cell')}, but other rows have {width}, so it is not known who rated. "
        "Use null where a rater gave no rating."
    )
    return Problem(f"/ratings/{row}", "wrong_shape", message)


def from_records(request: Request, reader: LabelReader) -> Shaped:
    reasons = {"frequencies": "a record is one rating", "subjects": "records name their subjects"}
    _refuse_options(
        request, "records", reasons | {f"{key}s": f"give each record a `{key}`" for key in ("cluster", "group")}
    )
    records: Records = request["records"]
    respelt = one_spelling(records.subject, records.rater, records.round)
    records = replace(records, subject=respelt.subjects, rater=respelt.raters)
    found = records.rater.values
    order = rater_order(found, request)
    _check_rater_limit(len(order), "/records")
    rank = np.full(len(found), -1)
    rank[order] = np.arange(len(order))
    rater = rank[records.rater.codes]
    used = (rater >= 0).nonzero()[0]
    labels = records.label if len(used) == len(rater) else records.label.take(used)
    labelled = reader.read(labels, lambda i: f"/records/{used[i]}/label", request["multi_label"])

    rated = labelled.codes != NOT_RATED
    source, level = used[rated], labelled.codes[rated]
    n_subjects, n_raters = len(records.subject.values), len(order)
    subject, rater = records.subject.codes[source], rater[source]
    rounds, about_rounds = read_rounds(records.round, source, subject * n_raters + rater)
    n_rounds = len(rounds.names) if rounds else 1
    reading = subject * n_rounds + rounds.codes if rounds else subject
    key = reading * n_raters + rater
    by_key = key.argsort(kind="stable")
    kept, notices = _without_repeats(key[by_key], level[by_key], source[by_key], records, request["duplicates"])
    kept = by_key[kept]

    starts = np.diff(reading[kept], prepend=-1, append=-1).nonzero()[0]
    firsts = kept[starts[:-1]]
    return Shaped(
        Ratings(starts, level[kept], np.ones(len(firsts)), labelled.n_values, rater[kept], n_raters),
        labelled,
        rows=subject[firsts],
        frequency=np.ones(n_subjects),
        raters=[found[i] for i in order],
        subjects=records.subject.values,
        clusters=_of_subjects(records.subject, records.cluster, "cluster"),
        groups=_of_subjects(records.subject, records.group, "group"),
        rounds=rounds and rounds.take(firsts),
        notices=respelt.notices + notices + about_rounds,
    )


def _without_repeats(key: Ints, level: Ints, source: Ints, records: Records, rule: str) -> tuple[Ints, list[Notice]]:
    """Of entries sorted by subject and rater, the one that counts for each."""
    repeats = (key[1:] == key[:-1]).nonzero()[0] + 1
    keep = np.ones(len(key), bool)
    keep[repeats - (rule == "last")] = False
    if not len(repeats):
        return keep.nonzero()[0], []
    conflicts = repeats[level[repeats] != level[repeats - 1]]
    if rule == "error":
        refuse_any(
            Problem(
                f"/records/{source[i]}",
                "duplicate_rating",
                f"Rater {show(records.rater[source[i]])} gave subject {show(records.subject[source[i]])} both "
                f"{show(records.label[source[i - 1]])} and {show(records.label[source[i]])}. "
                'Give each its `round`, remove one, or set `duplicates` to "first" or "last".',
            )
            for i in conflicts[source[conflicts].argsort()]
        )
    example = source[repeats[0]]
    outcome = (
        f"{len(conflicts):,} of them changed the label, and the {rule} was kept"
        if len(conflicts)
        else "each counts once"
    )
    message = (
        f"{counted(len(repeats), 'record')} repeated a rater on a subject (first, rater {show(records.rater[example])} "
        f"on {show(records.subject[example])}); {outcome}. To study repeat ratings, give each its `round`."
    )
    return keep.nonzero()[0], [Notice("duplicates_merged", message)]


def _of_subjects(subject: Coded, given: Coded | None, key: str) -> Coded | None:
    """Each subject's cluster or group, on which its records must agree."""
    if given is None:
        return None
    of_subject = given.codes[np.unique(subject.codes, return_index=True)[1]]
    refuse_any(
        Problem(f"/records/{i}/{key}", "invalid", f"Subject {show(subject[i])} is already in another {key}.")
        for i in (of_subject[subject.codes] != given.codes).nonzero()[0]
    )
    return Coded(of_subject, given.values)


def _check_width(counts: Floats, reader: LabelReader, shape: str, expected: tuple[int, ...]) -> None:
    k = len(reader.merged_index)
    if not k:
        raise refusal("/levels", "required", f"`{shape}` needs `levels`, to say what its columns count.")
    if counts.shape[-len(expected) :] != expected:
        swapped = " Rows and columns may be swapped." if shape == "counts" and len(counts) == k else ""
        wanted = f"{k} x {k}" if shape == "table" else f"{k} counts a row"
        message = f"This is {counts.shape[0]} x {counts.shape[1]}, but {k} levels need {wanted}.{swapped}"
        raise refusal(f"/{shape}", "wrong_shape", message)


def from_table(request: Request, reader: LabelReader) -> Shaped:
    no_rows = dict.fromkeys(
        ("frequencies", "subjects", "clusters", "groups", "multi_label"), "a table has no row per subject"
    )
    _refuse_options(request, "table", no_rows)
    table: Floats = request["table"]
    _check_width(table, reader, "table", (len(reader.merged_index),) * 2)
    first, second = table.nonzero()
    frequency = table[first, second]
    level, k = np.array(reader.merged_index), len(reader.levels)
    ratings = paired_ratings(level[first], level[second], frequency, k)
    return Shaped(ratings, Labelled(ratings.level, k), np.arange(len(first)), frequency, _column_names(request, 2))


def from_counts(request: Request, reader: LabelReader) -> Shaped:
    _refuse_options(request, "counts", {"raters": "counts do not say who rated", "multi_label": "counts hold no sets"})
    counts: Floats = request["counts"]
    _check_width(counts, reader, "counts", (len(reader.merged_index),))
    frequency, subjects, clusters, groups = _per_row(request, len(counts))
    row, column = counts.nonzero()
    count = counts[row, column]
    sizes, level, k = np.bincount(row), np.array(reader.merged_index).take(column), len(reader.levels)
    rows = sizes.nonzero()[0]
    ratings = Ratings(starts_of(sizes[rows]), level, frequency[rows], k, count=count)
    why = Problem("/counts", "wrong_shape", "Counts do not say. Send `ratings` or `records`.")
    return Shaped(ratings, Labelled(level, k), rows, frequency, None, subjects, clusters, groups, why_anonymous=why)


SHAPES: dict[str, Callable[[Request, LabelReader], Shaped]] = {
    "ratings": from_grid,
    "records": from_records,
    "table": from_table,
    "counts": from_counts,
}
