"""Argilla 2: records as its client writes them, nested or flattened, and as its REST API returns them."""

import math
from collections import Counter, defaultdict
from collections.abc import Iterator
from typing import Any

import msgspec

from kappa_service.problems import counted, show
from kappa_service.reading.files import bad_file
from kappa_service.reading.inputs import Inputs
from kappa_service.reading.source import FileRules
from kappa_service.reading.tables import Table
from kappa_service.reading.tools.annotations import Asked, Export, Id, Models, cannot_tell, left_out
from kappa_service.reading.tools.collecting import Collector, ExportFiles, beside
from kappa_service.reading.tools.listed_regions import listed_drawing, with_regions
from kappa_service.reading.tools.shapes import Label
from kappa_service.study.coded import Coded

_FLAT_ENDINGS = (".responses", ".users", ".status", ".suggestion", ".agent", ".score")


class _Answer(msgspec.Struct, gc=False):
    value: Any = None
    agent: str | None = None  # of a suggestion


class _Response(msgspec.Struct, gc=False):
    """A response, which holds one question's `value` in the client's form, and a user's `values` in the API's."""

    user_id: Id | None
    value: Any = None
    values: dict[str, _Answer] | None = None
    status: str | None = None
    inserted_at: str | None = None
    updated_at: str | None = None


class _Record(msgspec.Struct, gc=False):
    id: Id | None = None
    external_id: Id | None = None
    fields: dict[str, Any] | None = None
    metadata: dict[str, Any] | None = None
    responses: dict[str, list[_Response] | None] | list[_Response] | None = None
    suggestions: dict[str, _Answer | None] | list[Any] | None = None


class _Ranked(msgspec.Struct, gc=False):
    value: Label
    rank: int | None = None


def recognises(inputs: Inputs) -> bool:
    table = inputs.tables[0]
    if any(name == "_server_id" or name.endswith(".responses.users") for name in table.names):
        return True
    if table.is_sheet or "responses" not in table.names:
        return False
    is_nested = any(type(record.get("responses")) is dict for record in table.first)
    return "fields" in table.names or (is_nested and "suggestions" in table.names)


def read(inputs: Inputs) -> Export:
    return _Reader(ExportFiles(inputs.required_tables()), inputs.rules).export()


def _records(table: Table) -> Iterator[tuple[int, dict[str, Any]]]:
    """Yield the records. In Hugging Face's Parquet files a suggestion is a number, whose label is in the metadata."""
    if table.is_sheet:
        raise bad_file(f"{table.title} is a sheet, where Argilla's lists have become text. Save it as JSON or Parquet.")
    try:
        about = msgspec.json.decode(getattr(table, "metadata", {}).get(b"huggingface", b"{}"))
        features = about.get("info", {}).get("features", {})
        classes = {column: dict(enumerate(kind["names"])) for column, kind in features.items() if "names" in kind}
    except (ValueError, TypeError, AttributeError):
        raise bad_file(f"{table.title} has Hugging Face metadata that cannot be read. Save it as JSON.") from None
    for number, record in table.records():
        yield number, record | {key: names.get(record[key]) for key, names in classes.items() if key in record}


def _nested(flat: dict[str, Any]) -> dict[str, Any]:
    """Put a flattened record in the nested form. Its fields and metadata can no longer be told apart."""
    responses, suggestions, fields = {}, {}, {}
    for key, value in flat.items():
        question, _, kind = key.rpartition(".")
        if not key.endswith(_FLAT_ENDINGS):
            fields[key] = value
        elif kind == "responses" and value:
            users, statuses = flat.get(f"{key}.users") or (), flat.get(f"{key}.status") or [None] * len(value)
            if not len(value) == len(users) == len(statuses):
                raise ValueError(f"`{key}` does not have a user and a status for each answer")
            responses[question] = [
                {"user_id": user, "value": answer, "status": status}
                for user, answer, status in zip(users, value, statuses, strict=True)
            ]
        elif kind == "suggestion" and value is not None:
            suggestions[question] = {"agent": flat.get(f"{key}.agent"), "value": value}
    fields.pop("status", None)
    return {"id": fields.pop("id", None), "fields": fields, "responses": responses, "suggestions": suggestions}


def _by_user(responses: dict[str, list[_Response] | None]) -> list[_Response]:
    """Regroup the client's responses to each question as the API's, which has one for each user."""
    merged: dict[tuple[Any, ...], _Response] = {}
    for name, given in responses.items():
        n_unknown = 0
        for response in given or ():
            n_unknown += response.user_id is None
            key = (response.user_id, response.status, response.user_id is None and n_unknown)
            own = merged.setdefault(key, response)
            own.values = (own.values or {}) | {name: _Answer(response.value)}
    return list(merged.values())


class _Reader:
    def __init__(self, files: ExportFiles, rules: FileRules) -> None:
        self._rules, self._models = rules, Models(rules)
        self._ranked: set[str] = set()
        self._shown: dict[str, None] = {}
        self._counts: Counter[str | None] = Counter()  # of the responses by status, and of what cannot be used
        own_fields = ("user_id", "inserted_at", "updated_at")
        self._collector = Collector(files, "id", own_fields, times=("updated_at", "inserted_at"))
        self._collector.read_each(self._read, _records)

    def _read(self, given: dict[str, Any]) -> None:
        record = msgspec.convert(given if "responses" in given else _nested(given), _Record)
        own_id = record.id if record.external_id is None else record.external_id
        self._collector.task(own_id, beside(record.fields or {}, "metadata", record.metadata))
        if record.metadata is not None:
            self._shown.update(dict.fromkeys(record.fields or ()))
        for response in record.responses if isinstance(record.responses, list) else _by_user(record.responses or {}):
            status = response.status.strip().casefold() if response.status else None
            if status not in (None, "submitted", "draft", "discarded"):
                raise ValueError(f"{show(response.status)} is not the status of a response")
            self._counts[status] += 1
            if status in (None, "submitted"):
                answers = {name: self._answer(name, answer.value) for name, answer in (response.values or {}).items()}
                self._collector.add((response.user_id, response.inserted_at, response.updated_at), answers)
        if isinstance(record.suggestions, list):
            self._counts["unnamed"] += len(record.suggestions)
            return
        by_agent: defaultdict[str, dict[str, Any]] = defaultdict(dict)
        for name, suggestion in (record.suggestions or {}).items():
            if suggestion:
                by_agent[suggestion.agent or "suggestion"][name] = suggestion.value
        for agent in filter(self._models.counts_as_rater, by_agent):
            self._collector.add(
                (agent, None, None), {name: self._answer(name, v) for name, v in by_agent[agent].items()}
            )

    def _answer(self, name: str, value: Any) -> Any:
        """Return a ranking as its options from the best, with a list for those that share a rank or have none."""
        if not (type(value) is list and value and type(value[0]) is dict and "rank" in value[0]):
            return with_regions(value)
        self._ranked.add(name)
        by_rank: defaultdict[float, list[Label]] = defaultdict(list)
        for option in msgspec.convert(value, list[_Ranked]):
            by_rank[math.inf if option.rank is None else option.rank].append(option.value)
        places = [tied if len(tied) > 1 else tied[0] for _, tied in sorted(by_rank.items())]
        return None if list(by_rank) == [math.inf] else places

    def export(self) -> Export:
        annotations, counts = self._collector.annotations(), self._counts
        annotations.shown = [name for name in self._shown if name in annotations.about]
        texts = [annotations.whole[name] for name in annotations.shown or annotations.about]
        export = Export("An Argilla export", annotations, models=list(self._models.counts))
        for name, cells in self._collector.answers().items():
            seen = Coded(cells.codes, [cell or [] for cell in cells.values])  # whoever submitted saw the text
            if name not in self._ranked and (drawing := listed_drawing(name, seen, texts)):
                export.drawings[name] = drawing
            else:
                self._add_labels(export, name, cells)
        export.notices = left_out(counts["draft"] + counts["discarded"], "discarded or draft response")
        export.notices += self._models.notices()
        if counts[None]:
            message = "This export does not say which responses were discarded or are drafts, so all of them count."
            export.notices.append(cannot_tell(f"{message} `records.to_list(flatten=True)` keeps their status."))
        if counts["unnamed"]:
            message = f"The export has {counted(counts['unnamed'], 'suggestion')} without the question's name."
            export.notices.append(cannot_tell(f"{message} To use them, export the records with Argilla's client."))
        return export

    def _add_labels(self, export: Export, name: str, cells: Coded) -> None:
        """Add a question, whose type the export does not give. A ranking lists the same options in several orders."""
        lists = [tuple(map(str, cell)) for cell in cells.values if type(cell) is list]
        is_reordered = len(set(map(frozenset, lists))) == 1 < len(set(lists)) and len(lists) >= 3
        if name not in self._ranked and (self._rules.multi_label or not is_reordered):
            export.asked[name] = Asked(cells, is_multiple=bool(lists), may_be_text=True)
            return
        export.rankings[name] = cells
        rankings = [cell for cell in cells.values if type(cell) is list]
        if any(sum(len(tied) if type(tied) is list else 1 for tied in cell) > 2 for cell in rankings):
            export.skipped[name] = "a ranking"
            return
        ties = left_out(sum(len(cell) == 1 for cell in rankings), "tied ranking", ". `preferences` counts them.")
        firsts = cells.mapped(lambda cell: cell if type(cell) is not list else cell[0] if len(cell) > 1 else None)
        export.asked[name] = Asked(firsts, False, notices=ties)
        export.remarks += (
            "" if self._rules.needs_votes else f" {show(name)} ranks two options, and the first is its label."
        )
