"""A file or a sheet for each rater, joined by id, by text or by row, and checked against each other."""

from dataclasses import replace

import numpy as np

from kappa_service.problems import Choice, Refusal, show, show_some
from kappa_service.reading.choices import ask
from kappa_service.reading.files import bad_file
from kappa_service.reading.frame import FILE, Frame, combined, is_filled
from kappa_service.reading.headings import has_role, is_about_ratings, is_id_name, is_numbered_rater
from kappa_service.reading.layouts.doubts import is_majority
from kappa_service.reading.layouts.long import about_labels, long_source, plan_long
from kappa_service.reading.layouts.plan import Plan, choice, joined
from kappa_service.reading.layouts.reshaping import ROW
from kappa_service.reading.layouts.survey import Column, Survey
from kappa_service.reading.source import Hints, Source
from kappa_service.results.base import Notice
from kappa_service.study.coded import Coded

_MOST_CHECKED = 12  # files
_SUBJECTS_CHECKED = 400


def has_file_per_rater(survey: Survey) -> bool:
    """Or else the files are parts of one sheet, which names its raters itself."""
    given, hints = survey.given, survey.hints
    files = survey.frame.columns[FILE]
    named = [column for column in survey.named("rater") if column.may_be_ids and column.n_values > 1]
    is_long = any(
        not column.varies_within(files) or not (column.holds_ratings or has_role(column.name, "condition"))
        for column in named
    )
    if is_long or "rater" in given or "levels" in given:
        return False
    rated = [column.name for column in survey.free if column.is_rated and not is_id_name(column.name)]
    if len(rated) < 2 or hints.format or "label" in given or hints.question:
        return True
    if sum(map(is_numbered_rater, rated)) > 1 or sum(map(hints.is_level, rated)) > 1:
        return False
    if survey.named("label") or not all(column.is_row_number for column in _shared_columns(survey)):
        return True
    if any(column.is_unique for column in survey.free):
        return False
    message = f"Are {show_some(rated)} questions, with a file for each rater, or are they raters?"
    choices = [
        Choice("Each file is a rater's", {"format": "file-per-rater"}),
        Choice("The files are parts of one sheet", {"format": "wide"}),
    ]
    raise ask(f'{message} Set `format` to "file-per-rater" or "wide".', choices)


def _shared_columns(survey: Survey) -> list[Column]:
    """Those that name subjects that are in two files or more. The finest come first, and ids before texts."""
    files = survey.frame.columns[FILE]
    fewest_rows = int(np.bincount(files.codes).min())

    def is_shared(column: Column) -> bool:
        name = column.name
        if not column.may_be_ids or column.holds_dates or is_about_ratings(name) or has_role(name, "label"):
            return False
        in_each_file = combined(column.cells, files).values
        is_ratings = column.holds_ratings and (survey.hints.levels is not None or len(in_each_file) < len(survey))
        is_coarse = 2 * len(in_each_file) < len(survey)
        if (is_ratings or is_coarse) and not (is_id_name(name) or _counts_rows(survey, column)):
            return False
        is_named = np.array([value not in ("", None) for value in column.cells.values])
        n_shared = np.count_nonzero((np.bincount(column.cells.codes[in_each_file]) > 1) & is_named)
        return bool(n_shared > (1 if is_id_name(name) else max(0.3 * min(fewest_rows, column.n_values), 1)))

    def rank(column: Column) -> tuple[int, bool, bool]:
        is_counter = column.is_row_number or (_counts_rows(survey, column) and not is_id_name(column.name))
        return -survey.n_distinct([column.name, FILE]), is_counter, not is_id_name(column.name)

    return sorted(filter(is_shared, survey.free), key=rank)


def _counts_rows(survey: Survey, column: Column) -> bool:
    place = _places(survey.frame)
    return (
        column.holds_whole_numbers
        and len(place.values) > 5
        and survey.n_distinct([column.name]) == len(place.values) == len(combined(column.cells, place).values)
    )


def _places(frame: Frame) -> Coded:
    """Each row's place in its file, under the name of that row in the longest."""
    files = frame.columns[FILE].codes
    place = np.arange(len(frame)) - files.searchsorted(files)
    return Coded(place, [f"row {row}" for row in frame.rows[files == np.bincount(files).argmax()].tolist()])


def plan_file_per_rater(survey: Survey) -> Plan:
    frame = survey.frame.with_columns({ROW: _places(survey.frame)})
    shared = _shared_columns(survey)
    subject = survey.given["subject"] if "subject" in survey.given else _join(survey, frame, shared)
    if not subject and len(set(np.bincount(frame.columns[FILE].codes).tolist())) > 1:
        message = "The files have different numbers of rows, and no id to join them by. Give each subject an id."
        raise bad_file(message, "wrong_shape")
    roles = {key: value for key, value in survey.given.items() if key != "subject"}
    key: list[str] = subject or [ROW]
    keys = {"subject": key, "rater": FILE}
    told = replace(survey.hints, columns=roles | ({"subject": key} if "subject" in survey.given else {}))
    plan = plan_long(Survey(survey.frame if subject else frame, told), keys, "file-per-rater")
    columns = {key: value for key, value in plan.columns.items() if key != "rater"} | {"subject": subject}
    if not (survey.hints.format or survey.hints.named_raters) and len(columns["label"]) == 1:
        _check_none_is_the_majority(frame, key, columns["label"][0])
    notices = [
        Notice("files_differ", f"{_difference(frame, key, column)} Check that the files line up.")
        for column in shared
        if not _counts_rows(survey, column) and column.name not in columns["label"] and _differs(frame, key, column)
    ]
    return Plan("file-per-rater", columns, notices[:1])


def _check_none_is_the_majority(frame: Frame, key: list[str], label: str) -> None:
    """Teams keep what they settled on in a sheet or a file like the raters' own."""
    files, cells = frame.columns[FILE], frame.columns[label]
    if not 2 < len(files.values) <= _MOST_CHECKED:
        return
    subjects = combined(*(frame.columns[name] for name in key)).codes
    labels = {name: [None] * _SUBJECTS_CHECKED for name in files.values}
    for row in np.flatnonzero((subjects < _SUBJECTS_CHECKED) & is_filled(cells)).tolist():
        labels[files[row]][subjects[row]] = cells.codes[row]
    found = [name for name in labels if is_majority(labels[name], [labels[n] for n in labels if n != name])]
    if len(found) == 1:
        raters = [name for name in labels if name not in found]
        message = f"Is {show(found[0])} a rater? Wherever the others differ, it is their majority. Set `raters`."
        raise ask(message, [Choice(f"The raters are {show_some(n)}", {"raters": n}) for n in (raters, list(labels))])


def _differs(frame: Frame, key: list[str], column: Column) -> bool:
    """On more than the odd edited cell."""
    subjects = [frame.columns[name] for name in key]
    n_subjects = len(combined(*subjects).values)
    return len(combined(*subjects, column.cells).values) - n_subjects > (0 if key == [ROW] else 0.02 * n_subjects)


def _difference(frame: Frame, key: list[str], column: Column) -> str:
    subject = combined(*(frame.columns[name] for name in key))
    twin = np.asarray(subject.values)[subject.codes]
    row = int((column.cells.codes != column.cells.codes[twin]).argmax())
    one, other = (frame.spot(i, column.name) for i in (row, int(twin[row])))
    by = "row" if key == [ROW] else show_some(key)
    return (
        f"Joined by {by}, the files differ in {show(column.name)}: row {one.row} of {show(one.file)} has "
        f"{show(column.cells[row])}, and row {other.row} of {show(other.file)} has {show(column.cells[twin[row]])}."
    )


def _join(survey: Survey, frame: Frame, shared: list[Column]) -> list[str]:
    """The first of the ids, texts and row numbers under which the files agree on all the rest."""
    evidence = [column for column in shared if not _counts_rows(survey, column)]
    is_even = len(set(np.bincount(frame.columns[FILE].codes).tolist())) == 1
    unique = [[c.name] for c in shared if survey.n_distinct([c.name, FILE, *survey.fields]) == len(survey)]
    nearly = [[column.name] for column in shared if [column.name] not in unique]
    has_rows_per_id = any(
        is_id_name(name) and survey.n_distinct([name, FILE]) < len(survey) / 1.5 for (name,) in nearly
    )
    keys = unique + [[ROW]] * (is_even and not has_rows_per_id) + nearly
    for key in keys:
        is_counter = key == [ROW] or _counts_rows(survey, survey.columns[key[0]])
        checked = [c for c in evidence if key not in nearly or c.n_values <= survey.columns[key[0]].n_values]
        if not any(_differs(frame, key, column) for column in checked):
            if is_counter and not evidence and (key == [ROW] or not is_id_name(key[0]) or has_role(key[0], "index")):
                _check_by_row(survey, key)
            return [] if key == [ROW] else key
    if not keys:
        message = (
            "The files share no id or text, and have different numbers of rows, so their ratings cannot be matched. "
            "Give each subject the same id in every file."
        )
        raise bad_file(message, "no_overlap")
    column = next(column for column in evidence if _differs(frame, keys[0], column))
    raise ask(
        f"{_difference(frame, keys[0], column)} Name the column to join by in `columns.subject`.", map(_joining, keys)
    )


def _check_by_row(survey: Survey, key: list[str]) -> None:
    """Nothing confirms that the rows line up. Ids or texts that differ between the files speak against it."""
    own = [
        c
        for c in survey.free
        if c.name not in (FILE, *key)
        and c.n_values > 0.9 * len(survey)
        and (is_id_name(c.name) or has_role(c.name, "wording"))
    ]
    if own:
        raise _ask_by_row(own[0], key)


def _ask_by_row(column: Column, key: list[str]) -> Refusal:
    message = (
        f"No {show(column.name)} is in two files, so the raters may not have seen the same subjects. "
        "If the rows line up all the same, set `columns.subject` to []."
    )
    return ask(message, [_joining(key)])


def _joining(key: list[str]) -> Choice:
    if key == [ROW]:
        return choice("Join the files row by row", "file-per-rater", subject=[])
    return choice(f"Join the files by {show_some(key)}", "file-per-rater", subject=key)


def read_file_per_rater(frame: Frame, plan: Plan, hints: Hints) -> Source:
    columns, names = plan.columns, frame.columns[FILE].values
    how = f"by {joined(columns['subject'])}" if columns["subject"] else "row by row"
    summary = f"A file or sheet for each of the raters {show_some(names)}, joined {how}. {about_labels(columns)}"
    roles = columns | {"rater": FILE, "subject": columns["subject"] or [ROW]}
    frame = frame if columns["subject"] else frame.with_columns({ROW: _places(frame)})
    return long_source(frame, replace(plan, columns=roles), hints, summary)
