"""A file and its options as an ordinary request, with any problem pointed back at its row."""

from collections.abc import Collection, Sequence
from typing import Any

from kappa_service.dispatch.catalogue import ANALYSES, IN_A_BATCH
from kappa_service.problems import refusal
from kappa_service.reading.file_reading import FileReading
from kappa_service.reading.files import Upload
from kappa_service.reading.options import Options, without_file_options
from kappa_service.reading.remedies import placed
from kappa_service.reading.source import ONLY_QUESTION, Question
from kappa_service.reading.tables import Table
from kappa_service.reading.tools.label_studio.config import parents_in
from kappa_service.results.base import Answer, Notice
from kappa_service.stats.estimators import ESTIMATORS

_FIELDS = {name: analysis.fields for name, analysis in IN_A_BATCH.items()}
_CELLS_SEEN = 100  # of records, to learn which columns their labels come from


class FileRequest(FileReading):
    """A reading whose questions can be analysed."""

    def __init__(self, endpoint: str, files: Sequence[Upload | Table], options: Options, config: Upload | None):
        super().__init__(endpoint, files, options, config, _FIELDS)

    def body(
        self, endpoint: str, question: Question, defaults: Options, own: Options, withheld: Collection[str] = ()
    ) -> Options:
        """Build a question's request. The caller's options outrank those that the file implies.

        `withheld` names those of the caller's options that are meant for the file's other questions.
        """
        known = _FIELDS[endpoint]
        implied = {key: value for key, value in (defaults | question.defaults).items() if key in known}
        if "levels" in known and "levels" not in implied and (levels := self._declared_levels(question)):
            implied["levels"] = levels
        if endpoint == "icc":
            implied.pop("scale", None)
        body = (
            implied | {key: value for key, value in without_file_options(self.own).items() if key not in withheld} | own
        )
        for key in {"missing", *(("levels", "scale") if question.of_votes else ())} - known.keys():
            body.pop(key, None)  # It has served to read the file.
        if type(body.get("missing")) is list and "" not in body["missing"]:
            body["missing"] = [*body["missing"], ""]  # a blank cell is a sheet's null
        if question.has_paths and "parents" in known and _takes_a_tree(body):
            body["parents"] = parents_in(body["levels"])
            if body["parents"] and endpoint in (*ESTIMATORS, "pairwise"):  # These choose no partial credit unasked.
                body["weights"] = "unweighted"
        for key in body.keys() & question.data.keys():
            raise refusal(f"/{key}", "invalid", f"The file supplies `{key}`; name its column in `columns` instead.")
        return body | question.data

    def _declared_levels(self, question: Question) -> list[Any] | None:
        """Return the levels that the types of a question's columns list, if they list the same."""
        tables, data = self.inputs.opened_tables, question.data
        is_typed = any(table.levels_of for table in tables) and self.source.is_of_sheets
        if not (is_typed and data.keys() & {"ratings", "records"}) or question.of_regions or question.of_votes:
            return None
        cells = range(data["ratings"].lengths[0] if "ratings" in data else min(len(question.labels), _CELLS_SEEN))
        columns = {question.spot_of(cell).column for cell in cells}
        lists = [levels for table in tables for name, levels in table.levels_of.items() if name in columns]
        return lists[0] if lists and lists.count(lists[0]) == len(lists) else None

    def answer(self, endpoint: str, name: str, defaults: Options, own: Options | None = None) -> Answer:
        question = self.question(name)
        endpoint = "regions" if question.of_regions else "preferences" if question.of_votes else endpoint
        body = self.body(endpoint, question, defaults, own or {})
        with placed(question, body, "", self.source, self.rules):
            answer: Answer = ANALYSES[endpoint].answer(body)
        if name != ONLY_QUESTION and "question" in answer.__struct_fields__:
            answer = answer.replace(question=name)
        return warned(answer, self.notices() + question.notices)


def _takes_a_tree(body: Options) -> bool:
    """Say whether a request has levels, and leaves open how near they are to each other."""
    says_how = any(body.get(key) for key in ("multi_label", "off_scale", "distances")) or "parents" in body
    is_plain = body.get("scale") in (None, "nominal") and body.get("weights") in (None, "unweighted")
    return type(body.get("levels")) is list and is_plain and not says_how


def warned(answer: Answer, notices: list[Notice]) -> Answer:
    """Add warnings to an answer. A report repeats those of its `primary`, so both get them."""
    primary = getattr(answer, "primary", None)
    changes = {"primary": warned(primary, notices)} if isinstance(primary, Answer) else {}
    return answer.replace(warnings=answer.warnings + notices, **changes)
