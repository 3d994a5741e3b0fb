"""`compare` on files: two files, or two questions, panels or groups of one."""

from collections.abc import Mapping, Sequence
from contextlib import ExitStack
from itertools import combinations, islice
from typing import Any

from kappa_service.dispatch.catalogue import ANALYSES
from kappa_service.dispatch.file_request import FileRequest, warned
from kappa_service.problems import Choice, refusal, show, show_some
from kappa_service.reading.choices import MOST_CHOICES, ask, choices_over
from kappa_service.reading.files import Upload
from kappa_service.reading.options import Options, without_file_options
from kappa_service.reading.remedies import placed
from kappa_service.reading.source import Question
from kappa_service.reading.tables import Table
from kappa_service.results.base import Answer, Notice, Reading
from kappa_service.study.shapes import id_order

Parts = Mapping[str, Sequence[Upload | Table]]


def compare_files(parts: Parts, options: Options, config: Upload | None) -> Answer:
    """Each side reads the part of its own name, or else `file`, under its own options and then the shared ones."""
    for side in "ab":
        if type(options.get(side, {})) is not dict:
            raise refusal(f"/{side}", "invalid", f"Expected a JSON object, not {show(options[side])}.")
        if side not in parts and "file" not in parts:
            message = "Send files in parts named `a` and `b`, or one `file` for both sides."
            raise refusal(f"/{side}", "required", message)
    if len(parts) == 3:
        raise refusal("/file", "invalid", "`a` and `b` hold both sides, so leave `file` out.")
    is_one_file = list(parts) == ["file"]
    shared = {key: value for key, value in options.items() if key not in ("a", "b")}
    own = {side: options.get(side, {}) for side in "ab"}
    if is_one_file and own["a"] == own["b"] == {}:
        with choices_over(options):
            own = _two_sides(FileRequest("compare", parts["file"], shared, config))
    if is_one_file and own["a"].keys() == own["b"].keys() == {"group"}:  # one study, as in JSON
        with choices_over(options):
            request = FileRequest("compare", parts["file"], shared, config)
            name = request.question_name()
            reading = request.reading(name)
            reading.options |= own
            return request.answer("compare", name, {}, own).replace(reading=reading)

    body: Options = {}
    questions, readings, notices = {}, {}, list[Notice]()
    for side in "ab":
        with choices_over(options, side):
            request = FileRequest("compare", parts.get(side) or parts["file"], _of_side(shared, own[side]), config)
            question = questions[side] = request.question(name := request.question_name())
        data = {key: cells for key, cells in question.data.items() if key != "groups" or not _selects(own)}
        both = request.body("compare", question, {}, {})
        if question.has_paths and "levels" in (body.keys() & both.keys()) - shared.keys():
            # The second side may have chosen inner nodes that the first did not.
            more = [level for level in both["levels"] if level not in body["levels"]]
            both = request.body("compare", question, {}, {"levels": body.pop("levels") + more})
            body.pop("parents", None)
        body = {key: both[key] for key in both.keys() - question.data.keys() - own[side].keys() - {"subjects"}} | body
        body[side] = without_file_options(own[side]) | data
        readings[side] = request.reading(name)
        notices += [notice for notice in request.notices() + question.notices if notice not in notices]
    body |= {key: shared[key] for key in without_file_options(shared).keys() - body.keys()}
    if is_one_file:
        body.setdefault("paired", not _selects(own) or _share_subjects(*questions.values()))
    with ExitStack() as stack:
        stack.enter_context(choices_over(options))
        for side, question in questions.items():
            stack.enter_context(placed(question, body, f"/{side}"))
        answer = ANALYSES["compare"].answer(body)
    summary = " ".join(f"Side {side}: {reading.summary}" for side, reading in readings.items())
    pinned = {side: own[side] | reading.options for side, reading in readings.items()}
    return warned(answer, notices).replace(reading=Reading(summary, pinned))


def _of_side(shared: Options, own: Options) -> Options:
    """A side's `where` narrows the shared one."""
    if type(shared.get("where")) is dict and type(own.get("where")) is dict:
        return shared | own | {"where": shared["where"] | own["where"]}
    return shared | own


def _selects(own: dict[str, Options]) -> bool:
    """Tell whether the sides are different rows, or sheets, of the file."""
    return any(own["a"].get(key) != own["b"].get(key) for key in ("where", "sheet"))


def _share_subjects(a: Question, b: Question) -> bool:
    """Pairing by id holds even where two subjects only happen to share one, so any shared id is enough.

    Clusters and frequencies belong to a subject, so with those the sides must have all their ids in common.
    """
    (first, has_design), (second, _) = _subjects_of(a), _subjects_of(b)
    return bool(first & second) and (first == second or not has_design)


def _subjects_of(question: Question) -> tuple[set[Any], bool]:
    """Return the subjects' ids, and whether they have clusters or frequencies."""
    data = question.data
    if "records" in data:
        return set(data["records"].subject.values), data["records"].cluster is not None
    return set(data["subjects"].values if "subjects" in data else ()), "clusters" in data or "frequencies" in data


def _two_sides(request: FileRequest) -> dict[str, Options]:
    """Where the caller set no sides: the file's two groups, or its two questions."""
    columns = request.rules.columns.get("group", ())
    sides: list[Options]
    if len(columns) == 1:
        data = request.question(request.question_name()).data
        names = sorted((data["records"].group if "records" in data else data["groups"]).values, key=id_order)
        sides = [{"group": name} for name in names]
    else:
        names = [] if columns or request.rules.question else request.names
        sides = [{"question": name} for name in names]
    if len(sides) == 2:
        return dict(zip("ab", sides, strict=True))
    advice = "Say what differs between the sides: a `question`, `raters`, `group` or `where` under each of `a` and `b`."
    if len(sides) < 2:
        raise refusal("/a", "required", advice)
    pairs = islice(combinations(range(len(sides)), 2), MOST_CHOICES)
    choices = [Choice(f"{show(names[i])} against {show(names[j])}", {"a": sides[i], "b": sides[j]}) for i, j in pairs]
    raise ask(f"The file holds {show_some(names)}. {advice}", choices)
