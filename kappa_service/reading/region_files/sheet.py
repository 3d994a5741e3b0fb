"""A long sheet with a row for each region. A row with no bounds says that a rater saw a subject and marked nothing."""

from collections.abc import Callable

import numpy as np

from kappa_service.reading.files import bad_file
from kappa_service.reading.frame import (
    FILE,
    Frame,
    combined,
    constant,
    count_distinct,
    is_filled,
    match_name,
    names_in,
    stacked,
)
from kappa_service.reading.headings import has_role
from kappa_service.reading.inputs import Inputs, Reader
from kappa_service.reading.paths import REST, parts_of_tables, with_path_columns
from kappa_service.reading.region_files import bounds, request_file
from kappa_service.reading.region_files.sheet_plan import Planner, choose_bounds, is_of_a_region, names_subjects
from kappa_service.reading.region_files.sheet_rows import Rows, may_hold_texts
from kappa_service.reading.selection import kept
from kappa_service.reading.source import FileRules, Source
from kappa_service.reading.tables import Table
from kappa_service.study.labels import as_number
from kappa_service.study.values import is_name

_SECONDS_SINCE_1970 = 1e9  # a start past this is a Unix time, and no offset


def _all_rows(tables: list[Table], is_wanted: Callable[[str], bool], rules: FileRules) -> Frame:
    """Read the wanted columns of every table. With several files, their names are a column."""

    def read(table: Table) -> Frame:
        names = list(filter(is_wanted, table.names))
        frame = table.read(names)
        # Offsets count the spaces at the start of a text too.
        texts = [name for name in names if table.is_sheet and may_hold_texts(name, rules)]
        return frame.with_columns(table.read(texts, verbatim=True).columns) if texts else frame

    if len(tables) == 1:
        return read(tables[0])
    paths = parts_of_tables(tables)
    frame = stacked(dict(zip(paths[FILE].names, map(read, tables), strict=True)))
    return with_path_columns(frame, paths, rules.columns)


def _top(tables: list[Table]) -> Frame:
    top, parts = tables[0].top, [*parts_of_tables(tables), REST] if len(tables) > 1 else []
    return top.with_columns({part: constant(tables[0].name, len(top)) for part in parts})


def _read(inputs: Inputs) -> Source:
    tables, rules = inputs.required_tables(), inputs.rules
    if request_file.holds_records(tables):
        return request_file.read(inputs)
    top = _top(tables)
    place = choose_bounds(top, rules)
    ignored = [top.find(name, "/columns/ignore") for name in rules.columns.get("ignore", ())]
    unread = set(ignored) - {top.find(name, "/where") for name in rules.where}
    frame = kept(_all_rows(tables, lambda name: match_name(name, unread) is None, rules), rules)
    frame = frame.only(name for name in frame.columns if name not in ignored)
    if not len(frame):
        raise bad_file("The file has a header, but no rows.")
    planner = Planner(frame, place, rules, parts_of_tables(tables))
    plan = planner.plan()
    sheet = Rows(planner.frame, plan, rules)
    columns = plan.columns | ({"text": sheet.text} if sheet.text else {})
    roles = {name: key for key, names in columns.items() for name in names_in(names)}
    others = [name for name in tables[0].top.columns if name not in {*roles, *rules.fields} - {*rules.where}]
    return Source(
        "regions",
        len(sheet.subjects.values),
        [rater for rater in sheet.raters.values if is_name(rater)],
        questions={},
        regions=sheet.questions(),
        summary=sheet.summary(others),
        options={"columns": columns | ({"ignore": others} if others else {})},
        notices=sheet.notices,
        roles=roles,
        fields=others,
    )


def _recognises(inputs: Inputs) -> bool:
    """A sheet of ratings may have a start and an end too: of fixed segments, or of the time that a rating took."""
    tables, rules = inputs.tables, inputs.rules
    if not tables:
        return False
    if request_file.holds_records(tables) or not rules.columns.keys().isdisjoint(bounds.KEYS):
        return True
    top = _top(tables)
    fitting = bounds.fitting_bounds(top, list(top.columns), rules)
    raters = [name for name in top.columns if has_role(name, "rater") or name == FILE]
    if "rater" in rules.columns:
        raters = [top.find(rules.columns["rater"], "/columns/rater")]
    if not (fitting and raters):
        return False
    place = [name for names in fitting[0].values() for name in names]
    others = [name for name in tables[0].names if not (name in (*place, *raters) or is_of_a_region(name))]
    subject = list(filter(names_subjects, others)) or others
    wanted = {*place, *subject, raters[0], *(name for name in others if has_role(name, "question"))}
    frame = _all_rows(tables, lambda name: match_name(name, wanted) is not None, rules)
    return _are_drawn(frame.only(name for name in frame.columns if name != REST), place, raters[0])


def _are_drawn(frame: Frame, place: list[str], rater: str) -> bool:
    """Tell whether raters differ in their bounds, and have several rows for a subject or none."""
    columns = frame.columns
    if any((as_number(cell) or 0) > _SECONDS_SINCE_1970 for cell in columns[place[0]].values[:100]):
        return False
    # A row's own id tells nothing of its subject.
    keys = [cells for name, cells in columns.items() if name not in (*place, rater) and len(cells.values) < len(frame)]
    subject = combined(constant(None, len(frame)), *keys)
    segment = combined(subject, *(columns[name] for name in place))
    n_records = count_distinct(subject, columns[rater])
    has_several = n_records < 0.9 * len(frame) or not is_filled(columns[place[0]]).all()
    n_raters = np.bincount(subject.codes[combined(subject, columns[rater]).values])
    n_sharing = np.bincount(segment.codes[combined(segment, columns[rater]).values])
    return bool(has_several and (n_sharing[segment.codes] < n_raters[subject.codes]).any())


READER = Reader(
    "regions",
    _recognises,
    _read,
    frozenset({"where", "unanswered"})
    | {
        f"columns.{key}"
        for key in ("subject", "rater", "label", "question", "text", "ignore", "group", "cluster", *bounds.KEYS)
    },
)
