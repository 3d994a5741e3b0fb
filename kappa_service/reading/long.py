"""A frame with a row per rating, as the `records` of a request. Sheets and tools' exports both end here."""

from dataclasses import dataclass, replace
from functools import partial
from typing import Any

import numpy as np

from kappa_service.arrays import Ints
from kappa_service.problems import Choice, counted, show
from kappa_service.reading.cells import as_ids, joined_ids, labels_in
from kappa_service.reading.choices import ask
from kappa_service.reading.dates import holds_dates
from kappa_service.reading.files import bad_file
from kappa_service.reading.frame import Frame, Spot, combined, count_distinct, is_constant_within, is_filled
from kappa_service.reading.selection import group_columns, groups, kept
from kappa_service.reading.source import FileRules, Question
from kappa_service.results.base import Notice
from kappa_service.study.coded import Coded
from kappa_service.study.data import Grid, Records
from kappa_service.study.shapes import id_order
from kappa_service.study.spellings import one_spelling, spelling_key

ORDER = "(order)"  # as `columns.round`: a rater's first row on a subject is round 1, the next is round 2
# The labels of two choices, where a rater has several rows for a subject.
KEEP_LAST = "Repeats are second tries: keep the last"
AS_ROUNDS = "Repeats are readings in rounds, in the order of the rows"


@dataclass(frozen=True)
class Keys:
    subject: str | tuple[str, ...]
    rater: str | None  # None where the rows do not say who rated
    cluster: str | None = None  # unless the caller names one
    origin: str | None = None  # where the labels were gathered from several columns: the column with each one's heading

    @property
    def subjects(self) -> tuple[str, ...]:
        return (self.subject,) if isinstance(self.subject, str) else self.subject


def raters_in(column: Coded) -> list[Any]:
    """List the raters, each in one spelling."""
    raters = [rater for rater in reversed(as_ids(column).values) if type(rater) in (str, int)]
    return sorted({spelling_key(rater): rater for rater in raters}.values(), key=id_order)


def question_of(frame: Frame, keys: Keys, name: str, rules: FileRules) -> Question:
    """Read the labels in one column, in the rows that `where` keeps."""
    return ratings_in(kept(frame, rules), keys, name, rules)


def ratings_in(frame: Frame, keys: Keys, name: str, rules: FileRules) -> Question:
    """Read the labels in one column, under the caller's groups, clusters and rounds."""
    # A row with no label, and without a subject or a rater, is no rating: it is a tally, or work not yet begun.
    has_subject = np.logical_or.reduce([is_filled(frame.columns[key]) for key in keys.subjects])
    is_reached = is_filled(frame.columns[name]) | (has_subject & is_filled(frame.columns[keys.rater or name]))
    frame = frame if is_reached.all() else frame.take(is_reached.nonzero()[0])
    if not len(frame):
        raise bad_file(f"Nobody has answered {show(name)}.", "no_overlap")
    labels = labels_in(frame, [name], rules)
    subject = joined_ids([frame.columns[key] for key in keys.subjects])
    rater = as_ids(frame.columns[keys.rater]) if keys.rater else None
    given = {key: rules.columns[key] for key in ("cluster", "round") if rules.columns.get(key, ORDER) != ORDER}
    named = {"subject": keys.subjects[0], "rater": keys.rater, "cluster": keys.cluster}
    named |= {key: frame.find(column, f"/columns/{key}") for key, column in given.items()}
    cluster, round_ = (as_ids(frame.columns[own]) if (own := named.get(key)) else None for key in ("cluster", "round"))
    notices: list[Notice] = []
    if rater and ("group" in rules.columns or rules.columns.get("round") == ORDER):  # else the study sees to it
        subject, rater, notices = one_spelling(subject, rater, round_)
    group = subjects_groups(frame, keys, subject, rules, notices)
    if rater is None:
        return replace(_anonymous(frame, name, named, labels, subject, cluster, group), notices=notices)
    if rules.columns.get("round") == ORDER:
        round_ = turns(combined(subject, rater).codes)

    def locate(steps: list[str]) -> Spot:
        column = named.get(steps[-1]) or (frame.columns[keys.origin][int(steps[1])] if keys.origin else name)
        return frame.spot(steps[1], column)

    records = Records(subject, rater, labels, cluster, group, round_)
    return Question({"records": records}, labels, locate, notices=notices, if_repeated=partial(_repeat_choices, rules))


def _repeat_choices(rules: FileRules) -> list[Choice]:
    rounds = Choice(AS_ROUNDS, {"columns": {"round": ORDER}})
    return ([] if "round" in rules.columns else [rounds]) + [
        Choice(KEEP_LAST, {"duplicates": "last"}),
        Choice("Repeats are second tries: keep the first", {"duplicates": "first"}),
    ]


def turns(key: Ints) -> Coded:
    """Number the rows of each key, from 1."""
    order = key.argsort(kind="stable")
    turn = np.empty(len(key), np.intp)
    turn[order] = np.arange(len(key)) - key[order].searchsorted(key[order])
    return Coded(turn, list(range(1, int(turn.max()) + 2)))


def subjects_groups(frame: Frame, keys: Keys, subject: Coded, rules: FileRules, notices: list[Notice]) -> Coded | None:
    """A subject is in one group. One that was rated over several periods counts in the last."""
    columns = group_columns(frame, rules)
    for name, column in columns.items():
        if is_constant_within(column, subject):
            continue
        if not holds_dates(frame.columns[name]):
            message = f"{show(name)} differs between the ratings of one subject, so it does not put subjects in groups."
            if keys.rater and count_distinct(subject, column) == len(frame):
                raise bad_file(message, "invalid")
            apart = {"columns": {"subject": [*rules.columns.get("subject", keys.subjects), name]}}
            raise ask(message, [Choice(f"Compare ratings only within each {show(name)}", apart)])
        names = sorted(column.values)
        rank = np.searchsorted(names, column.values)[column.codes]
        last = np.zeros(len(subject.values), np.intp)
        np.maximum.at(last, subject.codes, rank)
        n_spread = len(np.unique(subject.codes[rank < last[subject.codes]]))
        message = f"{counted(n_spread, 'subject')} had ratings in more than one period of {show(name)}."
        notices.append(Notice("periods_spanned", f"{message} Each counts in the period of its last rating."))
        columns[name] = Coded(last[subject.codes], names).trimmed()
    return groups(columns)


def _anonymous(
    frame: Frame,
    name: str,
    named: dict[str, str | None],
    labels: Coded,
    subject: Coded,
    cluster: Coded | None,
    group: Coded | None,
) -> Question:
    """Return each subject's labels as a row of `ratings`, in which a place stands for no rater."""
    order, lengths = subject.codes.argsort(kind="stable"), np.bincount(subject.codes)
    starts = lengths.cumsum() - lengths
    if cluster and not is_constant_within(cluster, subject):
        raise bad_file(f"{show(named['cluster'])} differs between the ratings of one subject.", "invalid")
    by_subject = {"subjects": subject, "clusters": cluster, "groups": group}
    data: dict[str, Any] = {key: cells.take(order[starts]) for key, cells in by_subject.items() if cells}
    data["ratings"] = Grid(labels.take(order), lengths, is_anonymous=True)

    def locate(steps: list[str]) -> Spot:
        place = int(steps[2]) if steps[0] == "ratings" else 0
        return frame.spot(order[starts[int(steps[1])] + place], named.get(steps[0].removesuffix("s"), name))

    return Question(data, labels, locate)
