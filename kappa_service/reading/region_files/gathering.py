"""What the formats with a file or a folder for each rater share: picking their files, and gathering their regions."""

from array import array
from collections import Counter
from collections.abc import Callable, Hashable, Iterable, Sequence
from dataclasses import dataclass, field, replace
from typing import Any

import numpy as np

from kappa_service.problems import Problem, Refusal, counted, refuse_any, show, show_some
from kappa_service.reading.files import Upload, bad_file
from kappa_service.reading.frame import FILE, Spot
from kappa_service.reading.inputs import Inputs
from kappa_service.reading.paths import NAME, Owners, PathParts, owners_of, path_of, path_parts
from kappa_service.reading.region_files.question import region_question
from kappa_service.reading.source import FileRules, Question
from kappa_service.results.base import Label, Notice
from kappa_service.study.coded import encode, flattened
from kappa_service.study.region_records import RegionRecords

_POSITION = "(position)"
_OF_SHEETS = ("sheet", "first_row", "header", "header_rows", "delimiter", "quotes", "decimal", "period", "date_order")
DATA_SUFFIXES = {".json", ".jsonl", ".xml", ".csv", ".tsv", ".xlsx", ".conll", ".zip", ".xls", ".ods", ".parquet"}


def are_packed(inputs: Inputs) -> bool:
    """Tell whether the files came in a zip or a folder, which may hold other things too, such as the images."""
    return any(file.member or "/" in file.name for file in inputs.files)


def of_kind(inputs: Inputs, kind: str) -> Callable[[Upload], bool]:
    """Return a test of whether a file is JSON or XML. Among many images, the suffix tells without opening each."""
    return (lambda file: file.suffix == f".{kind}") if are_packed(inputs) else (lambda file: file.kind == kind)


def files_of(inputs: Inputs, format_name: str, belongs: Callable[[Upload], bool]) -> tuple[list[Upload], list[Notice]]:
    """Pick the files of one format, and warn of other data among them, which may be a rater's work too."""
    refuse_any(
        Problem(f"/{option}", "invalid", f"`{option}` is for a sheet, not for {format_name}. Leave it out.")
        for option in _OF_SHEETS
        if getattr(inputs.rules, option) != getattr(FileRules(), option)
    )
    others = [file for file in inputs.files if not belongs(file)]
    if len(others) == len(inputs.files) or (others and not are_packed(inputs)):
        title = others[0].title if others else "The table"
        raise bad_file(f"{title} is not {format_name}. Send each format apart, or leave `format` out.")
    unread = sorted(path_of(file) for file in others if file.suffix in DATA_SUFFIXES)
    message = f"Did not read {show_some(unread)}, since the other files are in another format."
    return list(filter(belongs, inputs.files)), [Notice("files_skipped", message)] if unread else []


def parts_of(files: Sequence[Upload]) -> PathParts:
    """Split the files' paths. In these formats "(file)" is the bare name, which many folders may repeat."""
    paths = list(map(path_of, files))
    if len(set(paths)) == 1 < len(paths):
        return {_POSITION: Owners(_POSITION, [f"file {i + 1}" for i in range(len(paths))], [""] * len(paths))}
    parts = [replace(own, part=FILE) if part == NAME else own for part, own in path_parts(paths).items()]
    return {owners.part: owners for owners in parts[1:]}


def owners_of_files(files: Sequence[Upload], subjects: Sequence[list[Hashable]], rules: FileRules) -> Owners:
    """Decide whose work each file is. `subjects` lists those in each file."""
    file_of_subject = np.arange(len(files)).repeat(list(map(len, subjects)))
    return owners_of(parts_of(files), file_of_subject, encode(flattened(subjects)), rules.columns.get("rater"))


@dataclass
class Gathered:
    """The regions of one question, with the file and the line that each came from."""

    kind: str
    records: RegionRecords = field(default_factory=lambda: RegionRecords(is_text=True))
    documents: dict[Any, dict[str, Any]] = field(default_factory=dict)
    lines: "array[int]" = field(default_factory=lambda: array("q"))  # by region; 0 in a format that has no lines
    skipped: Counter[str] = field(default_factory=Counter)  # by kind, such as "cuboid"
    notices: list[Notice] = field(default_factory=list)
    files: list[Upload] = field(default_factory=list)  # by record

    def seen(self, subject: Any, rater: Any, file: Upload) -> None:
        """Start the record of a rater who saw a subject. Add its regions to `records` and `lines` next."""
        self.records.seen(subject, rater)
        self.files.append(file)

    def question(self, levels: Iterable[Label] = ()) -> Question:
        """Finish the question. `levels` are those that the files declare."""
        listed = ", ".join(counted(number, kind) for kind, number in self.skipped.most_common(12))
        outcome = " Where another rater drew the same thing as a box or a polygon, it counts as missed."
        message = f"Skipped {listed}, which no figure uses.{outcome if self.kind == 'image' else ''}"
        notices = self.notices + ([Notice("regions_skipped", message)] if listed else [])
        return region_question(self.records, self.documents, self.kind, self._spot, list(levels), notices)

    def _spot(self, record: int, region: int | None) -> Spot:
        line = 0 if region is None else self.lines[sum(self.records.sizes[:record]) + region]
        return Spot(line or None, None, path_of(self.files[record]))


def bad_line(file: Upload, line: int, message: str) -> Refusal:
    return Refusal([Problem("/file", "invalid_file", f"File {show(path_of(file))}, line {line}: {message}", line)])
