"""Gathers annotations from the two forms that exports take: rows, and nested records."""

from collections import defaultdict
from collections.abc import Callable, Collection, Iterable, Mapping, Sequence
from contextlib import suppress
from functools import cache, partial
from itertools import chain
from typing import Any

import msgspec
import numpy as np

from kappa_service.arrays import Flags
from kappa_service.problems import Refusal, show
from kappa_service.reading.files import bad_file
from kappa_service.reading.frame import FILE, Frame, check_cells, combined, constant, match_name, stacked
from kappa_service.reading.paths import path_parts
from kappa_service.reading.tables import LONGEST_KEPT, Table
from kappa_service.reading.tools.annotations import Annotations, Field, NothingSubmitted, comparable
from kappa_service.study.coded import Coded, encode


class ExportFiles:
    """The tables of an export, each under the name that stands for its file."""

    def __init__(self, tables: list[Table]) -> None:
        self.paths = path_parts([table.path or table.name for table in tables], [t.workbook and t.name for t in tables])
        self.tables = dict(zip(self.paths[FILE].names, tables, strict=True))

    def require(self, tool: str, *columns: str) -> None:
        for table in self.tables.values():
            if absent := [name for name in columns if not has_columns(table, name)]:
                advice = "Send the export as it was downloaded, or leave `format` out."
                raise bad_file(f"{table.title} has no {show(absent[0])}, which {tool}'s exports have. {advice}")

    def rows(self, abridge: Collection[str] = ()) -> Frame:
        """Read the rows of every file, one below the other, with the long texts in some columns abridged."""
        frames, folded = {}, set(map(str.casefold, abridge))
        for file, table in self.tables.items():
            names = table.all_names()
            frames[file] = table.read(names, [name for name in names if name.casefold() in folded])
        return stacked(frames) if len(frames) > 1 else next(iter(frames.values()))

    def annotations(
        self, frame: Frame, task: str | None, rater: str, about: list[str], times: list[str]
    ) -> Annotations:
        """Describe a frame with a row for each annotation. Those of the `times` that it lacks are passed over."""
        files = frame.files or constant(next(iter(self.tables)), len(frame))
        columns = frame.columns | {FILE: files}
        tasks = combined(*(columns[name] for name in (FILE, task, *about) if name))
        fields = self.path_fields(files) | {name: partial(columns.__getitem__, name) for name in columns}
        times = [name for time in times if (name := match_name(time, columns))]
        return Annotations(frame.only([]), self.paths, tasks, fields, task, rater, about, times)

    def path_fields(self, files: Coded) -> dict[str, Field]:
        """Make a field of each part of the files' paths. `files` has each row's file."""
        by_file = {part: dict(zip(self.tables, own.names, strict=True)) for part, own in self.paths.items()}
        return {part: partial(files.mapped, names.get) for part, names in by_file.items()}


class Collector:
    """Gathers nested records. A reader calls `task` for each record, then `add` for each of its annotations."""

    def __init__(self, files: ExportFiles, id_field: str, own_fields: Sequence[str], times: Sequence[str] = ()) -> None:
        """`own_fields` are those of an annotation, and the first is its rater."""
        self._files, self._id_field, self._own_fields, self._times = files, id_field, own_fields, times
        self.place = ("", 0)  # the file and the number of the record that is being read
        self._places: list[tuple[str, int, Any]] = []
        self._data: list[Mapping[str, Any]] = []
        self._tasks: list[int] = []
        self._own: list[tuple[Any, ...]] = []
        self._answers: defaultdict[str, dict[int, Any]] = defaultdict(dict)

    def read_each(self, read: Callable[[Any], None], records: Callable[[Table], Iterable[tuple[int, Any]]]) -> None:
        """Hand every record to `read`, and refuse by its place one that has the wrong form."""
        for file, table in self._files.tables.items():
            for number, record in records(table):
                self.place = (file, number)
                try:
                    read(record)
                except Refusal:
                    raise
                except (TypeError, ValueError) as error:
                    reason = str(error)[:200]
                    raise bad_file(
                        f"{table.title}, item {number}, does not have the form expected: {reason}."
                    ) from None

    def task(self, task_id: Any, data: Mapping[str, Any]) -> None:
        self._places.append((*self.place, self.place[1] if task_id is None else task_id))
        self._data.append(data)

    def add(self, own: tuple[Any, ...], answers: Mapping[str, Any]) -> None:
        for name, answer in answers.items():
            self._answers[name][len(self._tasks)] = answer
        self._tasks.append(len(self._data) - 1)
        self._own.append(own)

    def answers(self) -> dict[str, Coded]:
        """List each question's answers by row, with null where there is none. Equal ones do not yet share a code."""
        check_cells(len(self._tasks) * len(self._answers))
        columns = {}
        for name, given in self._answers.items():
            codes = np.full(len(self._tasks), len(given))
            codes[list(given)] = np.arange(len(given))
            columns[name] = Coded(codes, [*given.values(), *[None] * (len(given) < len(codes))], has_repeats=True)
        return columns

    def annotations(self) -> Annotations:
        task_ids = [task_id for _, _, task_id in self._places]
        if not self._tasks:
            raise NothingSubmitted(task_ids)
        tasks = Coded(np.array(self._tasks), list(range(len(self._data)))).trimmed()
        files, numbers, ids = zip(*map(self._places.__getitem__, tasks.values), strict=True)
        data, own = [self._data[task] for task in tasks.values], self._own

        def by_task(cells: Sequence[Any]) -> Coded:
            return encode(cells).take(tasks.codes)

        def task_field(key: str, read: Callable[[Any], Any]) -> Coded:
            return by_task([read(fields.get(key)) for fields in data])

        def own_field(place: int) -> Coded:
            return encode([cells[place] for cells in own])

        file = by_task(files)
        fields = {self._id_field: partial(by_task, ids)} | self._files.path_fields(file)
        fields |= {name: partial(own_field, place) for place, name in enumerate(self._own_fields)}
        about = {f"data.{key}" if key in fields else key: key for key in dict.fromkeys(chain.from_iterable(data))}
        fields |= {name: partial(task_field, key, _shortened) for name, key in about.items()}
        return Annotations(
            Frame({}, np.array(numbers)[tasks.codes], file if len(file.values) > 1 else None),
            self._files.paths,
            tasks,
            {name: cache(build) for name, build in fields.items()},
            self._id_field,
            self._own_fields[0],
            list(about),
            list(self._times),
            whole={name: partial(task_field, key, _parsed) for name, key in about.items()},
            n_unreached=len(self._data) - len(data),
            task_ids=task_ids,
        )


def _parsed(cell: Any) -> Any:
    try:
        return msgspec.json.decode(cell) if type(cell) is msgspec.Raw else cell
    except (msgspec.DecodeError, RecursionError, UnicodeError):
        start = bytes(cell)[:60].decode(errors="replace")
        raise bad_file(f"A task has a field that is not valid JSON: {start}") from None


def _shortened(cell: Any) -> Any:
    cell = _parsed(cell)
    return comparable(cell) if type(cell) in (list, dict) or (type(cell) is str and len(cell) > LONGEST_KEPT) else cell


def has_columns(table: Table, *names: str) -> bool:
    return all(match_name(name, table.names) for name in names)


def beside(fields: dict[str, Any], prefix: str, more: Any) -> dict[str, Any]:
    """Add the fields of a nested object, which keep their prefix only where their own name is taken."""
    if not (more and type(more) is dict):
        return fields
    return fields | {f"{prefix}.{name}" if name in fields else name: value for name, value in more.items()}


def rows_where(frame: Frame, counts: Flags) -> Frame:
    if not counts.any():
        raise NothingSubmitted
    return frame.take(counts.nonzero()[0])


def after_prefix(names: Iterable[str], prefix: str) -> dict[str, str]:
    """Map the headings that start with a prefix, in any letter case, to the rest of each."""
    return {name: name[len(prefix) :] for name in names if name.casefold().startswith(prefix.casefold())}


def parsed_cell(cell: Any) -> Any:
    """Parse a sheet's cell if it holds a list or an object as JSON. A blank becomes null."""
    if type(cell) is str and cell.startswith(("[", "{")):
        with suppress(msgspec.DecodeError, RecursionError):
            return msgspec.json.decode(cell)
    return None if cell == "" else cell
