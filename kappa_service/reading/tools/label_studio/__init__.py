"""Label Studio: its JSON, JSON_MIN and CSV exports, and its labelling config."""

from kappa_service.reading.inputs import Inputs
from kappa_service.reading.tables import Table
from kappa_service.reading.tools.annotations import Export
from kappa_service.reading.tools.collecting import ExportFiles, has_columns
from kappa_service.reading.tools.label_studio.config import read_config
from kappa_service.reading.tools.label_studio.controls import with_questions
from kappa_service.reading.tools.label_studio.flat import FLAT_COLUMNS, read_flat
from kappa_service.reading.tools.label_studio.tasks import TaskReader, lists_annotations


def recognises(inputs: Inputs) -> bool:
    table = inputs.tables[0]
    return _holds_tasks(table) or lists_annotations(table) or has_columns(table, *FLAT_COLUMNS)


def _holds_tasks(table: Table) -> bool:
    """Tell tasks from the other records that have "annotations", such as COCO's, or those that list their votes."""
    if table.is_sheet or "annotations" not in table.names:
        return False
    given = [record["annotations"] for record in table.first if type(record.get("annotations")) is list]
    first = next((annotations[0] for annotations in given if annotations), None)
    return type(first) is dict and ("result" in first or "completed_by" in first) if first else "data" in table.names


def read(inputs: Inputs) -> Export:
    config = read_config(inputs.config.text()) if inputs.config else None
    files = ExportFiles(inputs.required_tables())
    is_flat = inputs.tables[0].is_sheet or has_columns(inputs.tables[0], *FLAT_COLUMNS)
    results = read_flat(files, config, inputs.rules) if is_flat else TaskReader(files, inputs.rules).results()
    return with_questions(results, config)
