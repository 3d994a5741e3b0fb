"""Rayyan: the screeners' decisions in a systematic review.

An export has the articles, as CSV, RIS, BibTeX or EndNote, with the decisions inside a note; and a log of every click.
"""

import re
from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from kappa_service.arrays import ranges, starts_of
from kappa_service.problems import show_some
from kappa_service.reading.files import Upload, bad_file
from kappa_service.reading.frame import as_text, cells_that, match_name
from kappa_service.reading.inputs import Inputs
from kappa_service.reading.paths import path_of
from kappa_service.reading.tables import InMemory, Table
from kappa_service.reading.tools.annotations import Asked, Export
from kappa_service.reading.tools.collecting import ExportFiles, has_columns, rows_where
from kappa_service.results.base import Notice
from kappa_service.study.coded import encode, flattened

_LOG_COLUMNS = ("created_at", "user_id", "article_id", "key", "value")
_CITATION_SUFFIXES = (".ris", ".bib", ".enw")
_CITATION_START = re.compile(r"^(?=TY  - |@\w+\{|%0 )", re.MULTILINE)
_KEY = re.compile(r"rayyan-\d+")
_DECISIONS = re.compile(r"RAYYAN-INCLUSION: ?\{([^{}]*)\}")
_DECISION = re.compile(r'"((?:[^"\\]|\\.)*)" ?=> ?"([^"]*)"')
_SKIPPED = {"labels and reasons": "tags, of which the articles do not say who gave them"}


def recognises(inputs: Inputs) -> bool:
    if _citation_files(inputs):
        return True
    return bool(inputs.tables) and (_is_log(inputs.tables[0]) or any(map(_lists_articles, inputs.tables[:2])))


def _citation_files(inputs: Inputs) -> list[Upload]:
    return [file for file in inputs.files if file.suffix in _CITATION_SUFFIXES and "rayyan-" in file.head.casefold()]


def _is_log(table: Table) -> bool:
    return has_columns(table, *_LOG_COLUMNS)


def _lists_articles(table: Table) -> bool:
    """Tell by the notes, or by the keys where the first articles are undecided and no screener has a column."""
    if not has_columns(table, "notes"):
        return False
    notes, keys = (table.top.columns.get(match_name(name, table.names) or "") for name in ("notes", "key"))
    if any(_DECISIONS.search(as_text(note)) for note in (notes.values if notes else ())):
        return True
    return bool(keys and _KEY.fullmatch(as_text(keys[0]))) and any(map(_DECISIONS.search, _notes(table)))


def _notes(table: Table) -> Iterator[str]:
    name = str(match_name("notes", table.names))
    return map(as_text, table.read([name]).columns[name].values)


def read(inputs: Inputs) -> Export:
    """Read the articles, which name the screeners and hold their final decisions; or else the log."""
    citations = _citation_files(inputs)
    tables = list(map(_citations_as_table, citations)) or inputs.required_tables()
    articles = [table for table in tables if not _is_log(table)]
    export = _read_articles(ExportFiles(articles)) if articles else _read_log(ExportFiles(tables))
    paths = {table.path for table in articles or tables}
    if unread := [path_of(file) for file in inputs.files if path_of(file) not in paths]:
        message = f"Did not read {show_some(unread)}, since the articles hold the decisions."
        export.notices.append(Notice("files_skipped", message))
    if len(export.annotations.fields[export.annotations.rater]().values) < 2 and len(paths) < 2:
        message = "The export has one screener's decisions. Turn blind mode off in Rayyan, and export the review again."
        raise bad_file(message, "rater_count")
    return export


def _citations_as_table(file: Upload) -> Table:
    citations = [citation for citation in _CITATION_START.split(file.text()) if citation.strip()]
    keys = [key[0] if (key := _KEY.search(text)) else f"citation {i + 1}" for i, text in enumerate(citations)]
    notes = [decisions[0] if (decisions := _DECISIONS.search(text)) else "" for text in citations]
    table = InMemory({"key": encode(keys), "notes": encode(notes)}, file.stem, file.title)
    table.path = path_of(file)
    return table


def _read_articles(files: ExportFiles) -> Export:
    files.require("Rayyan", "notes")
    frame = files.rows(abridge=["title", "abstract", "authors", "keywords", "url"])
    notes = frame.columns[frame.find("notes", "/file")]
    decided = [_DECISION.findall("".join(_DECISIONS.findall(as_text(note)))) for note in notes.values]
    sizes = np.array(list(map(len, decided)))
    rows_where(frame, sizes[notes.codes] > 0)  # refuses an export with no decision
    places = ranges(starts_of(sizes)[notes.codes], sizes[notes.codes])
    screeners, decisions = (
        encode(list(map(str.strip, cells))).take(places) for cells in zip(*flattened(decided), strict=True)
    )
    about = [name for name in frame.columns if name.casefold() not in ("key", "notes")]
    key = match_name("key", frame.columns)
    frame = frame.take(np.arange(len(frame)).repeat(sizes[notes.codes])).with_columns({"screener": screeners})
    annotations = files.annotations(frame, key, "screener", about, [])
    annotations.shown = [name for name in about if name.casefold() == "title"]
    annotations.n_unreached = int(np.count_nonzero(sizes[notes.codes] == 0))
    asked = Asked(decisions, False, implied=lambda: {"levels": ["Excluded", "Maybe", "Included"]})
    return Export("A Rayyan export", annotations, {"decision": asked}, skipped=dict(_SKIPPED))


def _read_log(files: ExportFiles) -> Export:
    """Read the clicks whose key is "included". The others give or take away a label or a reason for exclusion."""
    frame = files.rows()
    _, user, article, key, value = (frame.find(name, "/file") for name in _LOG_COLUMNS)
    frame = rows_where(frame, cells_that(frame.columns[key], lambda cell: as_text(cell).casefold() == "included"))
    screener = match_name("user_email", frame.columns) or user
    annotations = files.annotations(frame, article, screener, [], ["created_at"])
    decisions = frame.columns[value].mapped(lambda cell: None if cell == "deleted" else cell)  # it was taken back
    asked = Asked(replace(decisions, is_text=True), False, implied=lambda: {"levels": [-1, 0, 1]})
    remarks = " A decision is -1 to exclude, 0 for maybe and 1 to include."
    return Export(
        "Rayyan's log", annotations, {"decision": asked}, skipped={"labels and reasons": "tags"}, remarks=remarks
    )
