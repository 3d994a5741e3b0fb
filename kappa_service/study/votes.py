"""Pairwise votes and rankings, checked and laid out with one entry for each vote between two systems."""

from collections.abc import Iterator
from dataclasses import dataclass, fields, replace
from typing import Any

import numpy as np

from kappa_service.arrays import Flags, Floats, Ints, distinct, ranges, stable_order, starts_of
from kappa_service.lazy import lazy
from kappa_service.limits import check_limit
from kappa_service.problems import Problem, counted, refuse_any, show
from kappa_service.results.base import Name, Notice
from kappa_service.stats.estimators.votes import level_of
from kappa_service.study.coded import Coded, encode
from kappa_service.study.data import checked_names
from kappa_service.study.kinds.votes import CHOICES, SidedVotes
from kappa_service.study.options import Options
from kappa_service.study.ratings import Ratings
from kappa_service.study.shapes import of_subjects, rater_order
from kappa_service.study.spellings import one_spelling, spelling_key
from kappa_service.study.study import Factor, Study
from kappa_service.study.values import is_number


@dataclass(frozen=True)
class VoteRecords:
    """`records`, key by key. A record has a `ranking`, or else `first`, `second` and `choice`."""

    subject: Coded
    rater: Coded
    first: Coded | None = None
    second: Coded | None = None
    choice: Coded | None = None
    ranking: Coded | None = None
    first_length: Coded | None = None
    second_length: Coded | None = None
    cluster: Coded | None = None
    group: Coded | None = None


@dataclass(frozen=True, eq=False, kw_only=True)
class VoteStudy(Study):
    """What other analyses take for a subject is a comparison here, so `rows` numbers those."""

    subject_of: Ints  # each comparison

    def n_subjects_compared(self) -> int:
        return len(np.unique(self.subject_of[self.rows[self.ratings.sizes >= 2]]))


@dataclass(frozen=True, eq=False)
class PreferenceVotes:
    """Each array has an entry for each vote. A comparison is a subject with two systems, `a` and `b`, in any order."""

    options: Options
    subjects: list[Name]
    systems: list[Name]
    raters: list[Name]
    groups: list[Name]
    clusters: list[Name]
    notices: list[Notice]
    subject: Ints
    comparison: Ints
    unit: Ints  # its cluster, or else its subject
    group: Ints
    rater: Ints
    a: Ints
    b: Ints
    side: Ints  # 1 or -1 as `a` was shown first or second, and 0 in a ranking
    outcome: Ints  # 1, 0 or -1 as `a` won, tied or lost
    longer: Ints  # 1 or -1 as the answer of `a` was the longer or the shorter, and 0 if neither or not known

    def __len__(self) -> int:
        return len(self.subject)

    @property
    def has_clusters(self) -> bool:
        return bool(self.clusters)

    def take(self, chosen: Flags | Ints) -> "PreferenceVotes":
        arrays: dict[str, Any] = {f.name: getattr(self, f.name)[chosen] for f in fields(self) if f.type == Ints}
        return replace(self, **arrays)

    def part(self, chosen: Ints) -> "PreferenceVotes":
        """Take some votes and number them afresh, so that a small part of a large study costs little."""
        part = self.take(chosen)
        numbers: dict[str, Any] = {key: distinct(getattr(part, key))[1] for key in ("comparison", "unit", "rater")}
        return replace(part, raters=[self.raters[i] for i in np.unique(part.rater).tolist()], **numbers)

    @lazy
    def study(self) -> VoteStudy:
        """The votes as ratings, with a row for each comparison, and their units as clusters.

        A comparison on which a rater voted several times has as many rows, which share its weight. So every vote
        counts, no rater outweighs another, and nobody is compared with themself.
        """
        order = stable_order((self.comparison * len(self.raters) + self.rater) * 3 + self.side + 1)
        first_vote = _run_starts((self.comparison * len(self.raters) + self.rater)[order])
        n_votes, first_rater = np.diff(first_vote), _run_starts(self.comparison[order[first_vote[:-1]]])
        n_rows, n_raters = np.maximum.reduceat(n_votes, first_rater[:-1]), np.diff(first_rater)
        remedy = "Some rater voted on one comparison very many times. Check the subjects' ids."
        check_limit("comparisons", float(n_rows @ n_raters), "votes to compare", remedy, "/records")
        sizes = n_raters.repeat(n_rows)
        voter, nth = ranges(first_rater[:-1].repeat(n_rows), sizes), ranges(0 * n_rows, n_rows).repeat(sizes)
        vote, starts = order[first_vote[voter] + nth % n_votes[voter]], starts_of(sizes)
        level, of_row = level_of(self.side, self.outcome)[vote], vote[starts[:-1]]
        subject_of = np.zeros(self.comparison.max() + 1, np.intp)
        subject_of[self.comparison] = self.subject
        return VoteStudy(
            options=self.options,
            shape="records",
            kind=SidedVotes(),
            ratings=Ratings(starts, level, 1 / n_rows.repeat(n_rows), 9, self.rater[vote], len(self.raters)),
            scale="nominal",
            weights="linear" if self.options.weights is None else self.options.weights,
            raters=self.raters,
            rows=self.comparison[of_row],
            n_rows_sent=len(subject_of),
            clusters=self.unit[of_row],
            rounds=Factor(nth[starts[:-1]], list(range(n_rows.max()))),
            subject_of=subject_of,
        )


def _run_starts(keys: Ints) -> Ints:
    """Return where each run of equal keys starts, and then where the last one ends."""
    return np.diff(keys, prepend=-1, append=-1).nonzero()[0]


def read_votes(records: VoteRecords, options: Options) -> PreferenceVotes:
    """Check the records, and split each ranking into a vote for each of its pairs."""
    record, systems, place, is_shown = _entrants(records)
    respelt = one_spelling(Coded(record, list(range(len(records.subject)))), systems)
    systems, notices = respelt.raters, respelt.notices
    n_later = record.searchsorted(record, "right") - np.arange(len(record)) - 1
    check_limit("comparisons", n_later.sum(), "pairs in the rankings", "Send only the top of each ranking.", "/records")
    one, other = np.arange(len(record)).repeat(n_later), ranges(np.arange(len(record)) + 1, n_later)
    refuse_any(
        Problem(f"/records/{record[i]}/second", "invalid", f"{show(systems[i])} is compared with itself.")
        if is_shown[i]
        else Problem(f"/records/{record[i]}/ranking", "invalid", f"This ranking lists {show(systems[i])} twice.")
        for i in one[systems.codes[one] == systems.codes[other]]
    )
    source, first, second = record[one], systems.codes[one], systems.codes[other]
    a, b, turn = np.minimum(first, second), np.maximum(first, second), np.sign(second - first)
    pair = distinct(a * len(systems.values) + b, len(systems.values) ** 2)[1]

    subject, rater = (replace(column, codes=column.codes[source]) for column in (records.subject, records.rater))
    subject, rater, about_ids = one_spelling(subject, rater, Coded(pair, list(range(pair.max() + 1))))
    of_record = replace(subject, codes=subject.codes[distinct(source, len(records.subject))[0]])
    cluster, group = (of_subjects(of_record, getattr(records, key), key) for key in ("cluster", "group"))
    order = rater_order(rater.values, options.raters)
    check_limit("raters", len(order), "raters", "Pick some with `raters`.", "/records")
    number = np.full(len(rater.values), -1)
    number[order] = np.arange(len(order))
    votes = PreferenceVotes(
        options,
        subject.values,
        systems.values,
        [rater.values[i] for i in order],
        group.values if group else [],
        cluster.values if cluster else [],
        notices + about_ids,
        subject=subject.codes,
        comparison=distinct(subject.codes * (pair.max() + 1) + pair, len(subject.values) * (pair.max() + 1))[1],
        unit=cluster.codes[subject.codes] if cluster else subject.codes,
        group=group.codes[subject.codes] if group else 0 * source,
        rater=number[rater.codes],
        a=a,
        b=b,
        side=turn * is_shown[one],
        outcome=turn * np.sign(place[other] - place[one]),
        longer=turn * is_shown[one] * _first_is_longer(records)[source],
    )
    return votes.part(np.flatnonzero(votes.rater >= 0)) if options.raters else votes


def _entrants(records: VoteRecords) -> tuple[Ints, Coded, Ints, Flags]:
    """List the systems that each record names. Return each one's record, name and place, and whether it had a side."""
    blank = Coded(np.zeros(len(records.subject), np.intp), [None])
    first, second, choice, ranking = (
        column or blank for column in (records.first, records.second, records.choice, records.ranking)
    )
    is_ranking = _is_given(ranking)
    refuse_any(_incomplete(is_ranking, {"first": first, "second": second, "choice": choice}))
    faults = {i: ("invalid", why) for i, value in enumerate(ranking.values) if (why := _why_no_ranking(value))}
    refuse_any(ranking.blame(faults, "/records/{}/ranking".format))
    outcomes = [CHOICES.index(key) if (key := spelling_key(value)) in CHOICES else -1 for value in choice.values]
    faults = {
        i: ("unknown_label", f'{show(value)} is no side. A choice is "first", "second" or "tie".')
        for i, value in enumerate(choice.values)
        if outcomes[i] < 0 and value not in (None, "")
    }
    refuse_any(choice.blame(faults, "/records/{}/choice".format))

    ranked = [
        [(name, place) for place, tied in enumerate(value or ()) for name in (tied if type(tied) is list else [tied])]
        for value in ranking.values
    ]
    listed = [entrant for entrants in ranked for entrant in entrants]
    names = encode([*(name for name, _ in listed), *first.values, *second.values])
    lengths = np.array(list(map(len, ranked)))
    sizes = np.where(is_ranking, lengths[ranking.codes], 2)
    record, starts = np.arange(len(sizes)).repeat(sizes), starts_of(sizes)[:-1]
    # Each entrant is numbered by its place in `names`: within its ranking, or among the values of its side.
    entrant, shown = ranges(starts_of(lengths)[ranking.codes], sizes), np.flatnonzero(~is_ranking)
    place = np.array([*(place for _, place in listed), 0]).take(entrant, mode="clip")
    entrant[starts[shown]] = len(listed) + first.codes[shown]
    entrant[starts[shown] + 1] = len(listed) + len(first.values) + second.codes[shown]
    place[starts[shown]], place[starts[shown] + 1] = np.array(outcomes)[choice.codes[shown]], 1

    def pointer(i: int) -> str:
        key = "ranking" if is_ranking[record[i]] else "first" if i == starts[record[i]] else "second"
        return f"/records/{record[i]}/{key}"

    return record, checked_names(names.take(entrant), pointer), place, ~is_ranking[record]


def _is_given(column: Coded) -> Flags:
    return np.array([value not in (None, "") for value in column.values])[column.codes]


def _incomplete(is_ranking: Flags, columns: dict[str, Coded]) -> Iterator[Problem]:
    for key, column in columns.items():
        for i in np.flatnonzero(_is_given(column) == is_ranking):
            if is_ranking[i]:
                yield Problem(f"/records/{i}/{key}", "invalid", f"A record with a `ranking` takes no `{key}`.")
            else:
                message = f"This record has no `{key}`. Give `first`, `second` and `choice`, or a `ranking`."
                yield Problem(f"/records/{i}/{key}", "required", message)


def _why_no_ranking(value: Any) -> str | None:
    if value in (None, ""):
        return None
    if type(value) is not list:
        return f"Expected a list of systems, the best first, not {show(value)}."
    n_systems = sum(len(tied) if type(tied) is list else 1 for tied in value)
    return f"This ranking has {counted(n_systems, 'system')}; it takes two or more." if n_systems < 2 else None


def _first_is_longer(records: VoteRecords) -> Ints:
    """Return 1 or -1 for each record as its first answer is the longer or the shorter, and otherwise 0."""
    lengths: list[Floats] = []
    for key in ("first_length", "second_length"):
        column = getattr(records, key) or Coded(np.zeros(len(records.subject), np.intp), [None])
        faults = {
            i: ("invalid", f"A length is a number of 0 or more, not {show(value)}.")
            for i, value in enumerate(column.values)
            if value is not None and not (is_number(value) and value >= 0)
        }
        refuse_any(column.blame(faults, f"/records/{{}}/{key}".format))
        lengths.append(np.array(column.values, float)[column.codes])
    return np.nan_to_num(np.sign(lengths[0] - lengths[1])).astype(np.intp)
