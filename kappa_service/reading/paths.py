"""Decides which rater a file's path stands for, where the files themselves do not say.

The parts of the paths are treated as columns with a row for each file, such as "(folder 1)" or "(name end)", and
`columns.rater` can name any of them. A rater sees a subject once, so the raters are the part that tells the copies of
each subject apart.
"""

import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from itertools import takewhile
from pathlib import PurePosixPath
from typing import Any

import numpy as np

from kappa_service.arrays import Ints
from kappa_service.problems import Choice, counted, refusal, show, show_some
from kappa_service.reading.choices import ask
from kappa_service.reading.files import Upload, bad_file
from kappa_service.reading.frame import FILE, Frame, combined, count_distinct, names_in
from kappa_service.reading.headings import is_rater_name
from kappa_service.reading.tables import Table
from kappa_service.study.coded import Coded, encode

ZIP, NAME, SHEET = "(zip)", "(name)", "(sheet)"
NAME_START, NAME_END = "(name start)", "(name end)"  # the first and last words of a name such as marsh1_ada.csv
REST = "(rest of path)"  # in `columns.subject`: all of the path but the rater's part

_BETWEEN_WORDS = re.compile(r"[-_. ]+")
_COPIES_TOLD_APART = 0.9  # a few copies may be left over, as when two documents have a sentence in common


@dataclass(frozen=True)
class Owners:
    """One reading of whose work each file is: that a certain part of its path names the rater."""

    part: str  # as `columns.rater` calls it
    names: list[str]  # that part of each file's path
    rest: list[str]  # what else each path says, such as the batch or the recording; blank if nothing

    @property
    def raters(self) -> list[str]:
        return sorted(set(self.names))

    @property
    def is_crossed(self) -> bool:
        """Tell whether both the raters and the rest of the path recur, as in a grid of raters and batches."""
        return len(self.raters) < len(self.names) and 1 < len(set(self.rest)) < len(self.names)

    @property
    def label(self) -> str:
        """Word the reading for a choice."""
        return f"{counted(len(self.raters), 'rater')}: {show_some(self.raters, 4)}"

    @property
    def summary(self) -> str:
        return f"The raters are {show_some(self.raters)}, named by {show(self.part)} in the paths."


PathParts = dict[str, Owners]  # by the name of the part; of two that group the files alike, the first is preferred


def path_of(file: Upload) -> str:
    """Return a file's path, which starts with its zip if it came in one."""
    return f"{file.archive}.zip/{file.name}" if file.archive else file.name


def path_parts(paths: Sequence[str], sheets: Sequence[str | None] = ()) -> PathParts:
    """Split the files' paths into the parts that they all have. `sheets` names the tables that are in workbooks.

    The first part, "(file)", is the shortest name that no two of the files share.
    """
    steps = _steps(paths, sheets)
    parts = {FILE: Owners(FILE, _titles(steps), [""] * len(paths))}
    for part, names in steps.items():
        parts[part] = _owners(part, names, [other for step, other in steps.items() if step != part])
    words = _telling_words(steps[NAME])
    if all(len(own) > 1 for own in words):
        for part, place, others in ((NAME_START, 0, slice(1, None)), (NAME_END, -1, slice(-1))):
            rest = steps | {NAME: ["_".join(own[others]) for own in words]}
            parts[part] = _owners(part, [own[place] for own in words], rest.values())
    return {part: owners for part, owners in parts.items() if part == FILE or all(owners.names)}


def parts_of_tables(tables: Sequence[Table]) -> PathParts:
    return path_parts([table.path for table in tables], [table.name if table.workbook else None for table in tables])


def with_path_columns(frame: Frame, paths: PathParts, roles: dict[str, Any]) -> Frame:
    """Add a column for each row's file, and for each part of its path that `roles` may need."""
    if frame.files is None:
        return frame
    parts = {part: paths[part].names for part in (FILE, *names_in(roles)) if part in paths}
    parts[REST] = paths.get(roles.get("rater", FILE), paths[FILE]).rest
    place = {title: i for i, title in enumerate(paths[FILE].names)}
    files = frame.files.mapped(place.get)
    return frame.with_columns({part: files.mapped(names.__getitem__) for part, names in parts.items()})


def _steps(paths: Sequence[str], sheets: Sequence[str | None]) -> dict[str, list[str]]:
    """Split each path into its zip, its folders, its name and its sheet. A step that it lacks is blank."""
    parsed = [PurePosixPath(path.replace("\\", "/")) for path in paths]
    zips = [path.parts[0][:-4] if len(path.parts) > 1 and path.parts[0].endswith(".zip") else "" for path in parsed]
    folders = [path.parent.parts[bool(archive) :] for path, archive in zip(parsed, zips, strict=True)]
    steps = {ZIP: zips}
    for depth in range(max(map(len, folders))):
        steps[f"(folder {depth + 1})"] = [own[depth] if depth < len(own) else "" for own in folders]
    steps[NAME] = [path.stem for path in parsed]
    return steps | ({SHEET: [sheet or "" for sheet in sheets]} if any(sheets) else {})


def _telling_words(names: list[str]) -> list[list[str]]:
    """Split each name into words, without those that all the names start or end with."""
    words = [_BETWEEN_WORDS.split(name) for name in names]
    n_first, n_last = _n_in_common(words), _n_in_common([own[::-1] for own in words])
    return [own[n_first : len(own) - n_last] for own in words]


def _n_in_common(words: list[list[str]]) -> int:
    return len(list(takewhile(lambda alike: len(set(alike)) == 1, zip(*words, strict=False))))


def _titles(steps: dict[str, list[str]]) -> list[str]:
    """Name each file by one step that tells them all apart; or else by every step that varies, or by its number."""
    names = steps[NAME]
    sheets_or_names = [sheet or name for sheet, name in zip(steps.get(SHEET, names), names, strict=True)]
    varying = _joined([step for step in steps.values() if len(set(step)) > 1], len(names))
    for titles in (names, sheets_or_names, *reversed(steps.values()), varying):
        if len(set(titles)) == len(titles) and (all(titles) or len(titles) == 1):
            return titles
    return [f"{name} ({number})".strip() for number, name in enumerate(names, 1)]


def _owners(part: str, names: list[str], other_steps: Iterable[list[str]]) -> Owners:
    """Pair a part with the rest of each path. A step that only repeats the rater, as in ada/ada.json, adds nothing."""
    telling = [step for step in other_steps if len(set(zip(names, step, strict=True))) > len(set(names))]
    return Owners(part, names, _joined(telling, len(names)))


def _joined(steps: list[list[str]], n_files: int) -> list[str]:
    return ["/".join(step[file] for step in steps if step[file]) for file in range(n_files)]


def possible_owners(parts: PathParts, files: Ints, subjects: Coded) -> list[Owners]:
    """List the readings of whose work each file is, the likeliest first. There is one if the paths settle it.

    `files` and `subjects` say, for each row of all the files, which file it is in and which subject it is about.
    """
    readings = _different_readings(parts)
    if len(readings) < 2:
        return readings
    n_files = len(readings[0].names)
    copies = np.asarray(combined(subjects, Coded(files, readings[0].names)).values)
    files, subjects = files[copies], subjects.take(copies)

    def tells_copies_apart(owners: Owners) -> bool:
        n_visits = count_distinct(subjects, encode(owners.names).take(files))
        return n_visits - len(subjects.values) >= _COPIES_TOLD_APART * (len(copies) - len(subjects.values))

    fitting = next(filter(tells_copies_apart, readings), None)
    # The files may/ada.csv and june/ada.csv are not two raters just because they have the same subjects.
    if fitting and (len(fitting.raters) < n_files or not any(owners.is_crossed for owners in readings)):
        return [fitting]
    return sorted(readings, key=lambda owners: (not owners.is_crossed, not all(map(_may_be_a_person, owners.raters))))


def _may_be_a_person(name: str) -> bool:
    """Guess from a name, for the order of choices alone. Batches and recordings are numbered more often than people."""
    return is_rater_name(name) or not any(map(str.isdecimal, name))


def _different_readings(parts: PathParts) -> list[Owners]:
    """List the ways in which the parts group the files, those with the fewest raters first.

    A word of a name counts only in a grid, or ann_smith and bo_smith would be one rater.
    """
    by_grouping: dict[tuple[int, ...], Owners] = {}
    for part, owners in parts.items():
        if len(owners.raters) > 1 and (owners.is_crossed or part not in (NAME_START, NAME_END)):
            by_grouping.setdefault(tuple(encode(owners.names).codes.tolist()), owners)
    return sorted(by_grouping.values(), key=lambda owners: len(owners.raters))


def owners_of(parts: PathParts, files: Ints, subjects: Coded, named: str | None = None) -> Owners:
    """Decide whose work each file is, or ask. `named` is the caller's `columns.rater`."""
    if named is not None:
        if named not in parts:
            message = f"Here a rater is named by a part of every file's path: one of {show_some(list(parts))}."
            raise refusal("/columns/rater", "invalid", message)
        return parts[named]
    readings = possible_owners(parts, files, subjects)
    if not readings:
        message = "The files are not told apart by rater. Send a file, a folder or a zip for each of two or more."
        raise bad_file(message, "rater_count")
    if len(readings) > 1:
        choices = [Choice(owners.label, {"columns": {"rater": owners.part}}) for owners in readings]
        raise ask("Subjects recur in several files, so their paths do not show who the raters are.", choices)
    return readings[0]
