"""Hands the files to the reader of their format: a tool's, one of regions, or that of sheets."""

from collections.abc import Iterator
from dataclasses import replace

from kappa_service.problems import Problem, refusal, refuse_any, show
from kappa_service.reading import region_files, tools
from kappa_service.reading.inputs import Inputs, Reader
from kappa_service.reading.layouts.planner import read_sheets
from kappa_service.reading.source import Source
from kappa_service.reading.tables import shared_options
from kappa_service.reading.unread_formats import refuse_unread_format
from kappa_service.reading.votes import sheet as votes
from kappa_service.schemas.file_options import LAYOUTS

_ALL_READERS = [*region_files.FORMAT_READERS, *tools.READERS, votes.READER, region_files.SHEET_READER]
_KINDS_BY_OPTION = {
    "sheet": ("workbook",),
    "delimiter": ("sheet",),
    "encoding": ("sheet", "json", "xml"),
    **dict.fromkeys(("header", "header_rows", "first_row", "last_row", "decimal"), ("sheet", "workbook")),
    "expand": ("json", "parquet", "table"),
}
_KIND_NAMES = {"sheet": "CSV", "workbook": "a workbook", "json": "JSON", "parquet": "Parquet"}


def read_source(inputs: Inputs, only_regions: bool, takes_regions: bool) -> Source:
    refuse_any(_for_other_files(inputs))
    reader = _reader(inputs, only_regions or takes_regions)
    if reader is None and inputs.rules.format is None:
        refuse_unread_format(inputs.files)
    if reader is None and only_regions:
        reader = region_files.SHEET_READER  # it asks for columns or says that there are no regions
    if reader is None:
        return _with_caveats(read_sheets(inputs), inputs)
    refuse_any(_not_taken(inputs, reader))
    source = reader.read(inputs)
    is_sheet = inputs.opened_tables and inputs.tables[0].is_sheet and source.roles
    source = replace(source, options=shared_options(inputs.opened_tables) | source.options)
    return _with_caveats(replace(source, tables=inputs.tables) if is_sheet else source, inputs)


def _reader(inputs: Inputs, takes_regions: bool) -> Reader | None:
    asked = inputs.rules.format
    if asked in LAYOUTS:
        return None
    if asked is None:
        # A sheet of fixed segments has a start and an end too, and an estimator reads it as a sheet.
        may_hold_regions = takes_regions or not inputs.tables
        likeliest_first = _ALL_READERS if may_hold_regions else [*tools.READERS, votes.READER]
        return next((reader for reader in likeliest_first if reader.recognises(inputs)), None)
    for reader in _ALL_READERS:
        if reader.format == asked:
            return reader
    raise refusal("/format", "invalid", f"{show(asked)} is not read.")


def _for_other_files(inputs: Inputs) -> Iterator[Problem]:
    kinds = {file.kind for file in inputs.files} or {"table"}
    for option, suited in _KINDS_BY_OPTION.items():
        if getattr(inputs.rules, option) is not None and kinds.isdisjoint(suited):
            needed = " or ".join(_KIND_NAMES[kind] for kind in suited[:2])
            yield Problem(f"/{option}", "invalid", f"`{option}` is for {needed}, and this is not one. Leave it out.")


def _not_taken(inputs: Inputs, reader: Reader) -> Iterator[Problem]:
    rules = inputs.rules
    given = [f"columns.{key}" for key in rules.columns]
    given += [key for key in ("where", "unanswered", "skip_rows", "expand") if getattr(rules, key)]
    for option in given + ["config"] * (inputs.config is not None):
        if option not in reader.takes:
            message = (
                f"`{option}` does not apply to the format {show(reader.format)}. "
                "Leave it out, or set `format` if the file is something else."
            )
            yield Problem("/" + option.replace(".", "/"), "invalid", message)


def _with_caveats(source: Source, inputs: Inputs) -> Source:
    """Name the closing rows that were left out, and an encoding that was a guess."""
    left_out = [notice for table in source.tables or inputs.opened_tables for notice in table.notices]
    source = replace(source, notices=source.notices + left_out[:8])
    if (encoding := source.options.get("encoding", "utf")).startswith("utf"):
        return source
    caution = f"The text is read as {encoding}. If its letters look wrong, set `encoding`."
    return replace(source, summary=f"{source.summary} {caution}")
