"""The records of a JSON request, saved as a file: the whole request, a list of them, or one a line."""

from typing import Any

import msgspec

from kappa_service.problems import Problem, Refusal, counted, refuse_any
from kappa_service.reading.frame import Spot
from kappa_service.reading.inputs import Inputs
from kappa_service.reading.region_files.question import region_question
from kappa_service.reading.source import ONLY_QUESTION, Question, Source
from kappa_service.reading.tables import Table
from kappa_service.schemas.regions import RegionsRequest

_REQUEST = RegionsRequest()


def holds_records(tables: list[Table]) -> bool:
    return not tables[0].is_sheet and {"subject", "rater", "regions"} <= set(tables[0].names)


def read(inputs: Inputs) -> Source:
    rules = inputs.rules
    refuse_any(
        Problem(f"/{option}", "invalid", f"`{option}` is for a sheet with a row per region. Leave it out.")
        for option in ("columns", "where", "unanswered")
        if getattr(rules, option)
    )
    spots, given = [], []
    for table in inputs.tables:
        for row, record in table.records():
            spots.append(Spot(row, None, table.name if len(inputs.tables) > 1 else None))
            given.append(record)
    try:
        records = _REQUEST.fields["records"].read(given)  # type: ignore[attr-defined]
    except Refusal as error:
        spot = spots[int(error.problems[0].pointer.split("/")[1])]
        raise Refusal([spot.problem("invalid_file", error.problems[0].message)]) from None
    options, documents = around_records(inputs)

    def question() -> Question:
        of_regions = region_question(records, documents, None, lambda record, _: spots[record])
        of_regions.implied |= options
        return of_regions

    return Source(
        "regions",
        len(set(map(str, records.subjects))),
        list({str(rater): rater for rater in records.raters if type(rater) in (str, int)}.values()),
        questions={},
        regions={ONLY_QUESTION: question},
        summary=f"{counted(len(given), 'record')}, each with the regions that one rater marked in one subject.",
    )


def around_records(inputs: Inputs) -> tuple[dict[str, Any], dict[str, Any]]:
    """Return the other fields of each whole request, and its documents."""
    options: dict[str, Any] = {}
    documents: dict[str, Any] = {}
    for file in inputs.files:
        try:
            fields = msgspec.json.decode(file.utf8(), type=dict[str, msgspec.Raw]) if file.kind == "json" else {}
        except msgspec.DecodeError:
            continue  # a list, or a record a line
        if fields.pop("records", None) is not None:
            with file.parsing():
                documents |= msgspec.json.decode(fields.pop("documents", b"{}"), type=dict[str, Any])
                options |= {key: msgspec.json.decode(value) for key, value in fields.items()}
    return options, documents
