"""The rules that all exports share: a rater's latest answer counts, and what an answer with nothing in it means."""

import re
from dataclasses import replace
from functools import partial

import numpy as np

from kappa_service.arrays import Ints, ranges, starts_of
from kappa_service.problems import counted, refusal, show, show_some
from kappa_service.reading.cells import joined_ids
from kappa_service.reading.files import bad_file
from kappa_service.reading.frame import (
    FILE,
    Frame,
    check_cells,
    combined,
    find_name,
    is_free_text,
    match_name,
)
from kappa_service.reading.long import ORDER, Keys, question_of, raters_in
from kappa_service.reading.selection import kept
from kappa_service.reading.source import FileRules, Question, Source
from kappa_service.reading.tools.annotations import STRUCTURED, Annotations, Asked, Export, comparable, left_out
from kappa_service.reading.tools.matching import Matched, matched
from kappa_service.reading.tools.shapes import RegionQuestion, drawn_question
from kappa_service.reading.votes.exports import votes_in
from kappa_service.results.base import Notice
from kappa_service.study.coded import Coded, encode, flattened
from kappa_service.study.labels import as_number
from kappa_service.study.submissions import Submissions
from kappa_service.study.values import is_label

_COLUMNS = ("subject", "rater", "label", "ignore", "group", "cluster", "round", "first", "second", "choice", "winner")
TAKES = frozenset({"where", "unanswered", *(f"columns.{key}" for key in _COLUMNS)})

_ROW = " row"  # the space keeps it apart from any field
_ISO_TIME = re.compile(r"\d{4}-\d\d-\d\d")


def source_of(export: Export, format_name: str, rules: FileRules) -> Source:
    """Match an export's subjects and raters, keep the answers that count, and list its questions."""
    if rules.needs_rounds and "round" not in rules.columns:
        rules = replace(rules, columns=rules.columns | {"round": ORDER})
    _settle_kinds(export, rules)
    _set_remarks_aside(export, rules)
    _keep_named(export, rules)
    annotations = export.annotations
    match = matched(annotations, export.models, rules)
    notices = [*export.notices, *match.notices]
    frame = _with_named_fields(annotations, match, rules)
    rows = _rows_that_count(annotations, frame, match, rules, notices)
    frame = frame.take(rows)
    votes = votes_in(export, frame, rows, match.subject_fields, rules)
    questions = {name: partial(_question, frame, rows, name, asked, rules) for name, asked in export.asked.items()}
    doubtful = {name: questions.pop(name) for name, asked in export.asked.items() if asked.is_doubtful}
    columns = {"subject": match.subject_fields, "rater": match.rater_field}
    roles = dict.fromkeys(match.subject_fields, "subject") | {match.rater_field: "rater"}
    unread = {*export.skipped, *doubtful}
    roles |= {heading: "label" for heading, name in export.headings.items() if name not in unread}
    raters = "a file" if match.rater_field == FILE else f"named by {show(match.rater_field)}"
    hidden = {*export.headings, *annotations.paths} - ({FILE} if frame.files else set())
    rounds = " A rater's answers to a subject are rounds, in their order." * (rules.columns.get("round") == ORDER)
    return Source(
        format_name,
        len(match.subjects.values) + (0 if annotations.places.files else annotations.n_unreached),
        raters_in(match.raters),
        dict(questions),
        regions={name: partial(_drawn, frame, rows, name, drawing, rules) for name, drawing in export.drawings.items()},
        votes=votes,
        doubtful=dict(doubtful),
        skipped=export.skipped,
        texts={name for name, asked in export.asked.items() if asked.is_text},
        models=export.models,
        notices=notices,
        summary=(
            f"{export.title}, with {counted(len(frame), 'annotation')}. A subject is named by "
            f"{show_some(match.subject_fields)}, and a rater is {raters}.{rounds}{export.remarks}"
        ),
        options={"columns": columns | ({"round": ORDER} if rounds else {})} | _pinned_unanswered(export, rules),
        roles=roles,
        fields=[name for name in annotations.fields if name not in hidden],
        cells_of=lambda name: annotations.fields[name](),
        submissions=partial(_submissions, annotations, match, frame, rules),
    )


def _submissions(annotations: Annotations, match: Matched, frame: Frame, rules: FileRules) -> Submissions:
    """List who submitted what. A task with no annotation is known only by its id, and `where` is not tried on it."""
    subject, rater, *_ = kept(frame, rules).columns.values()
    ids = annotations.task_ids if match.subject_fields == [annotations.id] and not rules.where else ()
    return Submissions([each if type(each) in (int, str) else comparable(each) for each in ids], subject, rater)


def _settle_kinds(export: Export, rules: FileRules) -> None:
    """Tell from its answers whether each question holds labels, sets of them, free text or something else."""
    for name, asked in list(export.asked.items()):
        asked.cells = asked.cells.without_repeats()
        cells = _by_part(asked.cells)[2] if asked.has_parts else asked.cells
        answers = cells.values
        sets = [answer for answer in answers if type(answer) is list]
        if not all(map(is_label, [*flattened(sets), *(a for a in answers if a is not None and type(a) is not list)])):
            export.skipped[name] = STRUCTURED
        elif asked.may_be_text and not sets and not rules.holds_levels(cells) and is_free_text(cells):
            asked.is_text = True
        if export.skipped.get(name) == STRUCTURED or all(answer in (None, "") for answer in answers):
            del export.asked[name]
        if asked.is_multiple is None:
            asked.is_multiple = rules.multi_label or any(len(members) > 1 for members in sets)


def _set_remarks_aside(export: Export, rules: FileRules) -> None:
    """Take free text beside other questions for remarks on them, which are analysed only when they are asked for."""
    texts = {name: asked for name, asked in export.asked.items() if asked.is_text}
    has_others = (
        export.drawings or export.rankings or any(not (a.is_text or a.is_doubtful) for a in export.asked.values())
    )
    for name, asked in texts.items() if has_others and not (rules.needs_text or rules.each_subject) else ():
        export.skipped[name], asked.is_doubtful = "free text", True


def _keep_named(export: Export, rules: FileRules) -> None:
    """Keep the questions that `columns.label` names, and drop what `columns.ignore` does."""
    annotations = export.annotations
    names = export.headings | {name: name for name in (*export.asked, *export.drawings, *export.skipped)}
    wanted = [names[find_name(name, names, "/columns/label")] for name in rules.columns.get("label", ())]
    known = {name: name for name in annotations.fields} | names
    ignored = {known[find_name(name, known, "/columns/ignore")] for name in rules.columns.get("ignore", ())}
    if annotations.id:
        annotations.about = [name for name in annotations.about if name not in ignored]
        annotations.shown = [name for name in annotations.shown if name not in ignored]
    for questions in (export.asked, export.drawings, export.rankings):
        for name in [name for name in questions if name in ignored or (wanted and name not in wanted)]:
            del questions[name]
    for name in export.asked.keys() & wanted:
        export.asked[name].is_doubtful = False
    # A question can also be asked for by the heading of its column.
    heading = match_name(rules.question, export.headings) if rules.question else None
    if heading and export.headings[heading] in export.asked:
        export.asked.setdefault(heading, replace(export.asked[export.headings[heading]], is_doubtful=True))


def _pinned_unanswered(export: Export, rules: FileRules) -> dict[str, str]:
    """Return the `unanswered` that the export implies, unless its questions differ on it."""
    blank_is_answer = {asked.nothing_is_answer for asked in export.asked.values() if asked.is_multiple}
    blank_is_answer |= {drawing.nothing_is_answer for drawing in export.drawings.values()}
    if rules.unanswered and not blank_is_answer:
        message = "`unanswered` is for regions, and for questions where several labels can be ticked."
        raise refusal("/unanswered", "invalid", f"{message} The export has none: leave it out, or set `multi_label`.")
    if rules.unanswered or len(blank_is_answer) != 1:
        return {}
    return {"unanswered": "empty" if blank_is_answer.pop() else "not-rated"}


def _with_named_fields(annotations: Annotations, match: Matched, rules: FileRules) -> Frame:
    """Build a frame of the subject, the rater and the fields that options name. Spaces keep the first two apart."""
    columns = {f" {' / '.join(match.subject_fields)}": match.subjects, f"  {match.rater_field}": match.raters}
    named = [(f"/columns/{key}", rules.columns[key]) for key in ("cluster", "round") if key in rules.columns]
    named += [("/columns/group", name) for name in rules.columns.get("group", ())]
    for pointer, name in [*named, *(("/where", name) for name in rules.where)]:
        if name != ORDER:
            columns[name] = annotations.fields[annotations.find(name, pointer)]()
    return annotations.places.with_columns(columns)


def _rows_that_count(
    annotations: Annotations, frame: Frame, match: Matched, rules: FileRules, notices: list[Notice]
) -> Ints:
    """Keep one row where a rater answered a subject twice; or, with rounds by order, all of them sorted by time."""
    size, round_ = len(frame), rules.columns.get("round")
    visits = combined(match.subjects, match.raters, *([frame.columns[round_]] if round_ not in (None, ORDER) else []))
    is_settled = rules.duplicates in ("first", "last") or (match.repeats_are_tries and rules.duplicates is None)
    if len(visits.values) == size or not (is_settled or round_ == ORDER):
        return np.arange(size)
    if round_ == ORDER:  # a later edit does not make a first reading the second
        return _in_order_of_time(annotations, annotations.times[1:] or annotations.times)
    by_time = _in_order_of_time(annotations, annotations.times)
    best_first = by_time if rules.keep_first else by_time[::-1]
    rows = np.sort(best_first[np.unique(visits.codes[best_first], return_index=True)[1]])
    rule, other = ("first", "later") if rules.keep_first else ("latest", "earlier")
    reason = f": where a rater answered twice, the {rule} counts. `retest` compares the two."
    notices += left_out(size - len(rows), f"{other} answer", reason)
    return rows


def _in_order_of_time(annotations: Annotations, times: list[str]) -> Ints:
    """Sort the rows by time. Ties keep the file's order, and so do times that a spreadsheet has rewritten."""
    keys = [np.arange(len(annotations.places))]
    for column in annotations.columns(times[::-1]):
        filled = [cell for cell in column.values if cell not in (None, "")]
        if all(type(cell) is str and _ISO_TIME.match(cell) for cell in filled):
            keys.append(np.array([cell or "" for cell in column.values], object).argsort().argsort()[column.codes])
        elif all(as_number(cell) is not None for cell in filled):
            keys.append(np.array([as_number(cell) or 0 for cell in column.values])[column.codes])
    return np.lexsort(keys)


def _nothing_is_answer(question: Asked | RegionQuestion, rules: FileRules) -> bool:
    return rules.unanswered == "empty" if rules.unanswered else question.nothing_is_answer


def _by_part(cells: Coded) -> tuple[Ints, Coded, Coded]:
    """Spread cells of {part: answer} into an entry for each answer: its row, its part and itself."""
    each = [cell or {} for cell in cells.values]
    sizes = np.array(list(map(len, each)))
    n_in_row = sizes[cells.codes]
    check_cells(int(n_in_row.sum()))
    places = ranges(starts_of(sizes)[cells.codes], n_in_row)
    parts, answers = encode(flattened(map(list, each))), encode(flattened(list(cell.values()) for cell in each))
    return np.arange(len(cells)).repeat(n_in_row), parts.take(places), answers.take(places)


def _question(frame: Frame, rows: Ints, name: str, asked: Asked, rules: FileRules) -> Question:
    subject, rater, *_ = frame.columns
    cells, notices = asked.cells.take(rows), list(asked.notices)
    if asked.has_parts:
        owners, parts, cells = _by_part(cells)
        frame = frame.take(owners)
        frame = frame.with_columns({subject: joined_ids([frame.columns[subject], parts])})
    n_blank = int(np.count_nonzero(cells.codes == cells.values.index([]))) if [] in cells.values else 0
    is_empty_set = asked.is_multiple and _nothing_is_answer(asked, rules)
    if asked.doubts and not (rules.unanswered and asked.is_multiple):
        notices += asked.doubts
    elif n_blank and asked.is_multiple and not rules.unanswered:
        taken, other = ("an empty set of labels", "not-rated") if is_empty_set else ("not rated", "empty")
        message = f"Nothing is ticked for {show(name)} in {counted(n_blank, 'annotation')}. Each is taken as {taken}"
        notices.append(Notice("nothing_ticked", f'{message}; if that is wrong, set `unanswered` to "{other}".'))
    cells = cells.mapped(lambda cell: None if cell == [] and not is_empty_set else cell)
    if not rules.multi_label and all(len(cell) == 1 for cell in cells.values if type(cell) is list):
        cells = cells.mapped(lambda cell: cell[0] if type(cell) is list else cell)
    column = f"{name} " if name in frame.columns else name
    is_text = asked.is_text and (rules.each_subject or not rules.knows_ratings)
    rules = replace(rules, needs_text=rules.needs_text or is_text)
    question = question_of(frame.with_columns({column: cells}), Keys(subject, rater), column, rules)
    implied = asked.implied() | ({"scale": "text"} if is_text else {})
    return replace(question, implied=implied, has_paths=asked.has_paths, notices=notices + question.notices)


def _drawn(frame: Frame, rows: Ints, name: str, drawing: RegionQuestion, rules: FileRules) -> Question:
    if "round" in rules.columns:
        message = f"{show(name)} holds regions, which take no `columns.round`. Leave it out; `where` can pick a part."
        raise refusal("/columns/round", "invalid", message)
    frame = kept(frame.with_columns({_ROW: Coded(np.arange(len(rows)), rows.tolist())}), rules)
    rows = np.array(frame.columns[_ROW].values)[frame.columns[_ROW].codes]
    has_seen = np.array(
        [bool(cell) or (cell is not None and _nothing_is_answer(drawing, rules)) for cell in drawing.cells.values]
    )
    seen = has_seen[drawing.cells.codes[rows]].nonzero()[0]
    if not len(seen):
        raise bad_file(f"Nobody has answered {show(name)}.", "no_overlap")
    frame = frame.only(column for column in frame.columns if column != _ROW).take(seen)
    question = drawn_question(frame, rows[seen], name, drawing, rules)
    return question if rules.unanswered else replace(question, notices=drawing.doubts + question.notices)
