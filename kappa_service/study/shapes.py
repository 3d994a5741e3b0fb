"""The four input shapes, each turned into `Ratings`."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from typing import Any

import numpy as np

from kappa_service.arrays import Floats, Ints, stable_order, starts_of, totals
from kappa_service.limits import check_limit
from kappa_service.problems import Problem, Refusal, counted, did_you_mean, refusal, refuse_any, show
from kappa_service.results.base import Name, Notice
from kappa_service.study.coded import Coded, Place
from kappa_service.study.data import Data, Grid, Records
from kappa_service.study.kinds import Kind, kind_asked_for
from kappa_service.study.kinds.categories import Categories
from kappa_service.study.labels import NOT_RATED, LabelReader
from kappa_service.study.options import Options
from kappa_service.study.ratings import Ratings, paired_ratings
from kappa_service.study.rounds import read_rounds
from kappa_service.study.spellings import one_spelling, spelling_key
from kappa_service.study.study import Factor


@dataclass(frozen=True)
class Shaped:
    """The ratings that one input shape holds, with all that it says of their raters and subjects."""

    ratings: Ratings  # may still hold NOT_RATED entries
    kind: Kind
    rows: Ints  # for each row of `ratings`, its place among the subjects as sent
    frequency: Floats  # of the subjects as sent
    raters: list[Any] | None = None
    subjects: Sequence[Any] | None = None
    clusters: Coded | None = None  # of the subjects as sent
    groups: Coded | None = None  # of the subjects as sent
    rounds: Factor | None = None  # of the rows of `ratings`
    why_anonymous: Problem | None = None
    notices: list[Notice] = field(default_factory=list)


def shaped(data: Data, options: Options, reader: LabelReader) -> Shaped:
    """Read whichever shape the data have."""
    if data.ratings is not None:
        return _from_grid(data.ratings, data, options, reader)
    if data.records is not None:
        return _from_records(data.records, data, options, reader)
    if data.table is not None:
        return _from_table(data.table, data, options, reader)
    assert data.counts is not None
    return _from_counts(data.counts, data, options, reader)


def id_order(name: int | str) -> tuple[bool, int | str]:
    """Return a sort key that puts integer ids first, by value, and then strings."""
    return type(name) is str, name


def rater_order(names: Sequence[Any], picked: Sequence[Name] | None) -> list[int]:
    """Return the places in `names` of the raters whom the request picks, or else of all raters, sorted by id."""
    if picked is not None:
        return _picked_raters(picked, names)
    return sorted(range(len(names)), key=lambda i: id_order(names[i]))


def _picked_raters(picked: Sequence[Name], names: Sequence[Any]) -> list[int]:
    """Two spellings of one name count once, or that rater would be compared with themself."""
    return list(dict.fromkeys(_find_raters(picked, names, "/raters/{}".format)))


def find_rater(name: Any, names: Sequence[Any], pointer: str) -> int:
    return _find_raters([name], names, lambda _: pointer)[0]


def _find_raters(wanted: Sequence[Any], names: Sequence[Any], place: Place) -> list[int]:
    """Return each wanted rater's place in `names`. They match as text, since a file cannot tell 1 from "1"."""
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


def _per_row(data: Data, n_rows: int) -> tuple[Floats, Sequence[Any] | None, Coded | None, Coded | None]:
    refuse_any(
        Problem(f"/{name}", "wrong_shape", f"{counted(len(values), 'value')} for {counted(n_rows, 'row')}.")
        for name, values in data.per_row.items()
        if len(values) != n_rows
    )
    frequency = np.ones(n_rows) if data.frequencies is None else data.frequencies
    return frequency, data.subjects, data.clusters, data.groups


def _refuse_options(shape: str, reasons: dict[str, str]) -> None:
    refuse_any(
        Problem(f"/{name}", "invalid", f"`{name}` does not go with `{shape}`: {reason}.")
        for name, reason in reasons.items()
    )


def _column_names(options: Options, width: int, advice: str = "") -> list[Any]:
    names: list[Any] = options.raters or list(range(width))
    if len(names) != width:
        message = f"{counted(len(names), 'name')} for {counted(width, 'column')}."
        raise refusal("/raters", "wrong_shape", message + advice * (len(names) < width))
    return names


def _from_grid(grid: Grid, data: Data, options: Options, reader: LabelReader) -> Shaped:
    cells, lengths, n_rows = grid.cells, grid.lengths, len(grid.lengths)
    width = int(lengths.max(initial=0))
    _check_rater_limit(width, "/ratings")
    frequency, subjects, clusters, groups = _per_row(data, n_rows)
    place: Place = grid.place
    names = grid.raters
    if names is not None and options.raters:
        columns = _picked_raters(options.raters, names)
        picked = (np.arange(n_rows)[:, None] * width + columns).ravel()
        cells, place = cells.take(picked), lambda cell: grid.place(int(picked[cell]))
        names, width, lengths = [names[c] for c in columns], len(columns), np.full(n_rows, len(columns))
    if width < 2 and not grid.is_anonymous:
        message = "Agreement needs two or more raters: send a row per subject, with a cell per rater."
        raise refusal("/ratings", "rater_count", message)
    kind, codes = kind_asked_for(options).read(cells, place, reader, options)
    rows = lengths.nonzero()[0]
    ratings = Ratings(starts_of(lengths[rows]), codes, frequency[rows], len(kind))
    if len(cells) == width * len(rows) and not grid.is_anonymous:
        advice = " To pick raters by name, send `ratings` as an object with a list per rater."
        names = names or _column_names(options, width, advice)
        ratings = replace(ratings, rater=np.tile(np.arange(width), len(rows)), n_raters=width)
        return Shaped(ratings, kind, rows, frequency, names, subjects, clusters, groups)
    why = _why_anonymous(grid)
    if options.raters:
        raise Refusal([why])
    return Shaped(ratings, kind, rows, frequency, None, subjects, clusters, groups, why_anonymous=why)


def with_distinct_rows(data: Data) -> Data | None:
    """Collapse many `ratings` on few values into distinct rows with `frequencies`. Return None for any other data.

    That is all that an estimator needs, and a million subjects then take a quarter of the time.
    """
    if (grid := data.ratings) is None or data.per_row:
        return None
    n_rows, width = len(grid.lengths), int(grid.lengths.max(initial=0))
    if not 2 <= width <= 20 or len(grid.cells) < n_rows * width or len(grid.cells.values) > n_rows:
        return None
    cells = grid.cells.without_repeats()
    shape = (len(cells.values),) * width
    if len(cells.values) ** width > 4 * n_rows:
        return None
    count = totals(cells.codes.reshape(n_rows, width) @ len(cells.values) ** np.arange(width)[::-1], None)
    rows = count.nonzero()[0]
    cells = replace(cells, codes=np.column_stack(np.unravel_index(rows, shape)).ravel())
    return replace(data, ratings=replace(grid, cells=cells, lengths=np.full(len(rows), width)), frequencies=count[rows])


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


def _from_records(records: Records, data: Data, options: Options, reader: LabelReader) -> Shaped:
    reasons = {"frequencies": "a record is one rating", "subjects": "records name their subjects"}
    reasons |= {f"{key}s": f"give each record a `{key}`" for key in ("cluster", "group")}
    _refuse_options("records", {name: reasons[name] for name in data.per_row})
    respelt = one_spelling(records.subject, records.rater, records.round)
    records = replace(records, subject=respelt.subjects, rater=respelt.raters)
    names = records.rater.values
    order = rater_order(names, options.raters)
    _check_rater_limit(len(order), "/records")
    rank = np.full(len(names), -1)
    rank[order] = np.arange(len(order))
    rater = rank[records.rater.codes]
    used = (rater >= 0).nonzero()[0]
    labels = records.label if len(used) == len(rater) else records.label.take(used)
    kind, codes = kind_asked_for(options).read(labels, lambda i: f"/records/{used[i]}/label", reader, options)

    rated = codes != NOT_RATED
    source, level = used[rated], codes[rated]
    n_subjects, n_raters = len(records.subject.values), len(order)
    subject, rater = records.subject.codes[source], rater[source]
    rounds, about_rounds = read_rounds(records.round, source, subject * n_raters + rater)
    n_rounds = len(rounds.names) if rounds else 1
    reading = subject * n_rounds + rounds.codes if rounds else subject
    key = reading * n_raters + rater
    by_key = stable_order(key)
    key, level = key[by_key], level[by_key]
    kept, notices = _without_repeats(key, level, source[by_key], records, options.duplicates)
    reading, rater = np.divmod(key[kept], max(n_raters, 1))

    starts = np.diff(reading, prepend=-1, append=-1).nonzero()[0]
    firsts = by_key[kept[starts[:-1]]]
    return Shaped(
        Ratings(starts, level[kept], np.ones(len(firsts)), len(kind), rater, n_raters),
        kind,
        rows=subject[firsts],
        frequency=np.ones(n_subjects),
        raters=[names[i] for i in order],
        subjects=records.subject.values,
        clusters=of_subjects(records.subject, records.cluster, "cluster"),
        groups=of_subjects(records.subject, records.group, "group"),
        rounds=rounds and rounds.take(firsts),
        notices=respelt.notices + notices + about_rounds,
    )


def _without_repeats(key: Ints, level: Ints, source: Ints, records: Records, rule: str) -> tuple[Ints, list[Notice]]:
    """Return the one entry that counts for each `key`, which is sorted by reading and rater, and warn of repeats."""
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


def of_subjects(subject: Coded, given: Coded | None, key: str) -> Coded | None:
    """Return each subject's cluster or group, on which its records must agree."""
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


def _declared_kind(reader: LabelReader, options: Options) -> Categories:
    kind = kind_asked_for(options)
    assert issubclass(kind, Categories)  # Counts were refused for sets, and for any kind that has no levels.
    return kind.of(reader, options)


def _from_table(table: Floats, data: Data, options: Options, reader: LabelReader) -> Shaped:
    needing_rows = [*data.per_row, *(["multi_label"] if options.multi_label else [])]
    _refuse_options("table", dict.fromkeys(needing_rows, "a table has no row per subject"))
    _check_width(table, reader, "table", (len(reader.merged_index),) * 2)
    first, second = table.nonzero()
    frequency = table[first, second]
    level, k = np.array(reader.merged_index), len(reader.levels)
    ratings = paired_ratings(level[first], level[second], frequency, k)
    kind = _declared_kind(reader, options)
    return Shaped(ratings, kind, np.arange(len(first)), frequency, _column_names(options, 2))


def _from_counts(counts: Floats, data: Data, options: Options, reader: LabelReader) -> Shaped:
    reasons = {"raters": "counts do not say who rated"} if options.raters else {}
    _refuse_options("counts", reasons | ({"multi_label": "counts hold no sets"} if options.multi_label else {}))
    _check_width(counts, reader, "counts", (len(reader.merged_index),))
    frequency, subjects, clusters, groups = _per_row(data, len(counts))
    row, column = counts.nonzero()
    count = counts[row, column]
    sizes, level, k = np.bincount(row), np.array(reader.merged_index).take(column), len(reader.levels)
    rows = sizes.nonzero()[0]
    ratings = Ratings(starts_of(sizes[rows]), level, frequency[rows], k, count=count)
    why = Problem("/counts", "wrong_shape", "Counts do not say. Send `ratings` or `records`.")
    kind = _declared_kind(reader, options)
    return Shaped(ratings, kind, rows, frequency, None, subjects, clusters, groups, why_anonymous=why)
