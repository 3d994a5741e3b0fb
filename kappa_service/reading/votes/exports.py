"""The votes in a tool's export: its rankings, and its questions whose answers name a side."""

from collections.abc import Callable
from functools import cache, partial

from kappa_service.arrays import Ints
from kappa_service.problems import show, show_some
from kappa_service.reading.frame import Frame
from kappa_service.reading.long import Keys
from kappa_service.reading.source import FileRules, Question
from kappa_service.reading.tools.annotations import Export
from kappa_service.reading.votes.columns import VoteColumns, are_numbers, subject_columns
from kappa_service.study.coded import Coded


def votes_in(
    export: Export, frame: Frame, rows: Ints, matched_on: list[str], rules: FileRules
) -> dict[str, Callable[[], Question]]:
    """List the questions that hold votes, and take from `export.asked` those that are not to be read as labels.

    `frame` has the annotations that count, which are these `rows`. Its first two columns are the subject and the rater.
    """
    annotations, (subject, rater, *_) = export.annotations, frame.columns

    @cache
    def cells(name: str) -> Coded:
        if name in frame.columns:
            return frame.columns[name]
        return (annotations.whole.get(name) or annotations.fields[name])().take(rows)

    columns = VoteColumns(frame, annotations.about, cells, rules, has_whole_texts=bool(annotations.whole))
    keys, votes = Keys(subject, rater, rules.columns.get("cluster")), {}
    for name, rankings in export.rankings.items():
        votes[name] = partial(columns.question, keys, cells(rater), {}, {name: rankings.take(rows)})
    has_sides = columns.systems or columns.answers
    if not (has_sides or rules.needs_votes):
        return dict(votes)
    if rules.each_subject and not columns.sides_change(cells(subject)):  # Each task's raters saw the same sides.
        return dict(votes)
    # Two tasks that show the same answers in opposite orders have only their prompt in common.
    of_one_order = {annotations.id, *(columns.systems or ()), *(columns.answers or ())}
    prompt = subject_columns(annotations.about) if has_sides and of_one_order.intersection(matched_on) else []
    keys = Keys(tuple(prompt) or subject, rater, keys.cluster)
    is_meant = columns.systems and rules.takes_votes and not rules.knows_ratings
    for name, asked in list(export.asked.items()):
        choices = asked.cells.take(rows).mapped(lambda cell: None if cell == [] else cell)
        if name in votes or not columns.holds_winners(choices) or (are_numbers([choices]) and not rules.needs_votes):
            continue
        votes[name] = partial(columns.question, keys, cells(rater), {name: choices}, {})
        if is_meant or columns.sides_change(cells(subject)):
            del export.asked[name]
        if rules.needs_votes or name not in export.asked:
            on_prompts = f" Votes are compared between tasks with the same {show_some(prompt)}." * bool(prompt)
            export.remarks += f" In {show(name)}: {columns.about_sides()}.{on_prompts}"
    return dict(votes)
