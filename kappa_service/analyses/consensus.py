"""One final label for every subject."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from itertools import pairwise, repeat
from typing import Any, TypeVar

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array

from kappa_service.analyses.advice.subjects import consensus_advice
from kappa_service.analyses.common import warnings
from kappa_service.analyses.common.roles import named_rater
from kappa_service.arrays import Flags, Floats, Ints, starts_of, totals
from kappa_service.limits import check_limit
from kappa_service.problems import counted, refusal
from kappa_service.results.base import Name, Notice, Value, figures
from kappa_service.results.consensus import Consensus, FinalLabel, RaterAccuracy, Vote
from kappa_service.stats.consensus import votes
from kappa_service.stats.consensus.dawid_skene import dawid_skene
from kappa_service.stats.consensus.leniency import without_offsets
from kappa_service.study.kinds.sets import Sets
from kappa_service.study.kinds.texts import Texts
from kappa_service.study.ratings import Ratings
from kappa_service.study.study import Study

Item = TypeVar("Item")
_MEDIANS = "median", "adjusted-median"
_MOST_GRADES = 9  # on a finer ordinal scale, an offset describes a rater better than a confusion matrix does


@dataclass(frozen=True)
class _Labels:
    """What a method made of each row of the voters' ratings."""

    labels: list[Value]
    support: Floats
    is_tied: Flags
    accuracy: Floats  # by rater
    mae: Floats | None = None
    offset: Floats | None = None


def consensus(study: Study) -> Consensus:
    notices = list(study.notices)
    if study.rounds:
        study = _last_readings(study, study.rounds.codes)
        notices.append(Notice("rounds_merged", "Raters read subjects more than once; each one's last round counts."))
    method, rationale = _method(study)
    gold, known, voters = _without_gold(study)
    ratings = voters.ratings
    voted = study.rows.searchsorted(voters.rows)

    decide = _by_median if method in _MEDIANS else _level_by_level if study.kind.members is not None else _by_vote
    decided = decide(voters, known[voted], method)
    subjects = _subjects(study, voters, voted, known, decided)
    return Consensus(
        method=method,
        rationale=rationale,
        scale=study.scale,
        levels=study.levels or None,
        n_subjects=int(study.ratings.frequency.sum()),
        n_raters=len(voters.raters) or int(ratings.n_ratings.max()),
        n_ratings=int(ratings.weight.sum()),
        gold=gold,
        advice=consensus_advice(subjects),
        subjects=subjects,
        raters=_raters(voters, decided),
        warnings=[*notices, *_notices(study, ratings.frequency, decided.is_tied, ratings.n_ratings == 1, known[voted])],
    )


def _method(study: Study) -> tuple[str, str]:
    """Return the name of the method that decides the labels, and a sentence that says why."""
    asked = study.options.method
    if isinstance(study.kind, Texts):
        return _method_for_texts(asked)
    if asked == "medoid":
        raise refusal("/method", "invalid", '`medoid` is for free text, with `scale: "text"`.')
    if asked in _MEDIANS and study.options.off_scale:
        raise refusal("/method", "invalid", "A median needs every level to be in the order, and `off_scale` is not.")
    if asked in _MEDIANS and not study.is_ordered:
        raise refusal("/method", "invalid", 'A median needs ordered levels. If these are, send `scale: "ordinal"`.')
    if asked not in (None, *_MEDIANS) and not study.levels:
        raise refusal("/method", "invalid", f"`{asked}` needs `levels`. Continuous scores get their median.")
    if asked in ("dawid-skene", "adjusted-median"):
        study.known_raters(f"`{asked}`")
    if asked:
        return asked, "You asked for this method."
    if study.raters and study.is_ordered and (study.scale != "ordinal" or len(study.levels) > _MOST_GRADES):
        return "adjusted-median", "Each subject gets its median, after allowing for how harsh or lenient each rater is."
    if study.is_ordered and not (study.raters and study.levels):
        return "median", "The scale is ordered, so each subject gets its median, which one stray rating hardly moves."
    if study.kind.members is not None:
        return "majority", "Each rating is a set, so a subject gets every level that more than half of its raters gave."
    if not study.raters:
        return "majority", "The data do not say who rated, so each subject gets the level with the most votes."
    return "dawid-skene", "The raters are known, so each vote counts by how its rater does on the other subjects."


def _method_for_texts(asked: str | None) -> tuple[str, str]:
    if asked not in (None, "medoid", "majority"):
        raise refusal("/method", "invalid", f"Free text takes the method `medoid` or `majority`, not `{asked}`.")
    why = "Each subject gets the one of its texts that needs the fewest edits to become the others."
    return (asked, "You asked for this method.") if asked else ("medoid", why)


def _last_readings(study: Study, round_of_row: Ints) -> Study:
    """Return a row for each subject, with each rater's latest rating of it."""
    ratings = study.ratings
    key = study.rows[ratings.row] * ratings.n_raters + ratings.who
    latest_first = np.argsort(-round_of_row[ratings.row], kind="stable")
    kept = latest_first[np.unique(key[latest_first], return_index=True)[1]]
    rows, sizes = np.unique(study.rows[ratings.row[kept]], return_counts=True)
    merged = replace(
        ratings,
        starts=starts_of(sizes),
        level=ratings.level[kept],
        rater=ratings.who[kept],
        frequency=np.ones(len(rows)),
    )
    return replace(study.on_rows(merged, study.rows.searchsorted(rows)), clusters=None, rounds=None)


def _without_gold(study: Study) -> tuple[Name | None, Ints, Study]:
    """Return the gold standard's name, its rating of each row or -1, and the study of the other raters."""
    ratings, known = study.ratings, np.full(len(study.ratings), -1)
    if study.options.gold is None:
        return None, known, study
    names = study.known_raters("`gold`")
    gold = named_rater(study, study.options.gold, "/gold")
    if len(names) == 1:
        raise refusal("/gold", "rater_count", "The gold standard is the only rater, so there are no votes to weigh.")
    known[ratings.row[ratings.who == gold]] = ratings.level[ratings.who == gold]
    return names[gold], known, study.keeping_raters([rater for rater in range(len(names)) if rater != gold])


def _by_vote(study: Study, known: Ints, method: str) -> _Labels:
    """Choose one of the ratings: by a count of the votes, by its nearness to the rest, or by a model of the raters."""
    ratings = study.ratings
    if method == "majority":
        decision, accuracy = votes.plurality(ratings), None
    elif isinstance(study.kind, Texts):
        decision, accuracy = votes.medoid(ratings, study.kind.edit_distance), None
    else:
        _check_size(float(ratings.sizes @ ratings.tallied().sizes))
        has_grades = study.is_ordered and study.scale == "ordinal" and len(study.levels) > 2
        decision, accuracy = dawid_skene(ratings, known, has_grades)
    final = np.where(known < 0, decision.level, known)[ratings.row]
    accuracy = _rater_means(ratings, known, ratings.level == final) if accuracy is None else accuracy
    mae = None
    if study.is_ordered:
        mae = _rater_means(ratings, known, abs(study.positions[ratings.level] - study.positions[final]))
    return _Labels(
        list(map(study.kind.label, decision.level.tolist())), decision.support, decision.is_tied, accuracy, mae
    )


def _by_median(study: Study, known: Ints, method: str) -> _Labels:
    """Take each subject's median, of the ratings as given or less their raters' offsets."""
    ratings, positions = study.ratings, study.positions
    given = positions[ratings.level]
    counted_as, values, offset = ratings, positions, None
    if method == "adjusted-median":
        values = without_offsets(ratings, positions, is_ratio=study.scale == "ratio")
        counted_as = replace(ratings, level=np.arange(len(values)), n_levels=len(values))
        offset = _rater_means(ratings, known, given - values)
    lower, upper = votes.middle_ratings(counted_as, values)
    median = (lower + upper) / 2
    support = votes.median_support(counted_as, values, median)
    if not study.levels:
        labels, final, is_tied = median.tolist(), median, np.zeros(len(median), bool)
    else:
        centre = float(np.average(given, weights=ratings.weight))
        level, below, above = (votes.nearest_level(value, positions, centre) for value in (median, lower, upper))
        labels, final, is_tied = [study.levels[i] for i in level.tolist()], positions[level], below != above
    error = abs(given - np.where(known < 0, final, positions[known])[ratings.row])
    accuracy = _rater_means(ratings, known, error == 0) * (1 if study.levels else np.nan)
    return _Labels(labels, support, is_tied, accuracy, _rater_means(ratings, known, error), offset)


def _level_by_level(study: Study, known: Ints, method: str) -> _Labels:
    """Decide for each level whether a subject's set holds it. Its support is that of its most doubtful level."""
    ratings, kind = study.ratings, study.kind
    assert isinstance(kind, Sets)
    members = kind.members
    if method == "majority":
        chosen, support, is_tied = votes.majority_by_level(ratings, members)
    else:
        chosen, support, is_tied = _dawid_skene_by_level(ratings, known, members)
    levels = chosen.sorted_indices().indices.tolist()
    sets = [tuple(levels[start:end]) for start, end in pairwise(chosen.indptr.tolist())]
    number = {given: i for i, given in enumerate(kind.sets)}
    final = np.where(known < 0, [number.get(held, -1) for held in sets], known)
    accuracy = _rater_means(ratings, known, ratings.level == final[ratings.row])
    return _Labels([[study.levels[i] for i in held] for held in sets], support, is_tied, accuracy)


def _dawid_skene_by_level(ratings: Ratings, known: Ints, members: csr_array) -> tuple[csr_array, Floats, Flags]:
    _check_size(len(ratings.level) * members.shape[1])
    decisions = [
        dawid_skene(replace(ratings, level=holds[ratings.level], n_levels=2), np.where(known < 0, -1, holds[known]))[0]
        for holds in members.T.toarray().astype(np.intp)
    ]
    chosen, support, is_tied = (np.column_stack(by_level) for by_level in zip(*decisions, strict=True))
    return csr_array(chosen), support.min(axis=1), np.asarray(is_tied.any(axis=1))


def _check_size(n_pairs: float) -> None:
    what = "pairs of a rating and a level for Dawid-Skene to weigh"
    check_limit("cells", n_pairs, what, 'Send `method: "majority"`, or fewer subjects at a time.', "/method")


def _rater_means(ratings: Ratings, known: Ints, values: Floats | Flags) -> Floats:
    """Average `values` over each rater's ratings, leaving out subjects with no other rating and no known answer."""
    if ratings.rater is None:
        return np.zeros(0)
    weight = ratings.weight * ((ratings.sizes >= 2) | (known >= 0))[ratings.row]
    n = ratings.rater_sums(weight)
    return ratings.rater_sums(weight * values) / np.where(n > 0, n, np.nan)


def _subjects(study: Study, voters: Study, voted: Ints, known: Ints, decided: _Labels) -> list[FinalLabel]:
    """List the final labels. `voted` are the rows that voters rated, and the others have only gold's label."""
    values, n = _objects(map(study.label, range(study.ratings.n_levels))), len(study.ratings)
    names = study.rows.tolist() if study.subjects is None else [study.subjects[row] for row in study.rows.tolist()]
    labels, support, is_tied, is_gold = np.empty(n, object), np.ones(n), np.zeros(n, bool), known >= 0
    labels[voted], support[voted], is_tied[voted] = _objects(decided.labels), decided.support, decided.is_tied
    labels[is_gold], support[is_gold], is_tied[is_gold] = values[known[is_gold]], 1, False
    cast, n_cast = _votes(voters, values)
    its_votes = _runs(cast, totals(voted, n_cast.astype(float), n).astype(np.intp))
    flags = is_gold.tolist(), is_tied.tolist(), study.ratings.frequency.astype(np.int64).tolist()
    subjects = list(map(FinalLabel, names, labels.tolist(), support.tolist(), its_votes, *flags))
    if study.groups or study.cluster_ids:
        for row, subject in enumerate(subjects):
            subject.group, subject.cluster = study.group_of(row), study.cluster_of(row)
    return subjects


def _votes(study: Study, values: NDArray[np.object_]) -> tuple[Iterable[Vote], Ints]:
    """Return who voted what, row by row and most votes first, and how many levels got a vote in each row."""
    tallied, entry = study.ratings.tallied(), votes.places_in_tally(study.ratings)
    order = np.lexsort((-tallied.votes, tallied.row))
    counts = tallied.votes[order].astype(np.intp)
    who: Iterable[tuple[Name, ...] | None] = repeat(None)
    if study.raters:
        by_vote = np.argsort(order.argsort(kind="stable")[entry], kind="stable")
        who = _runs(_objects(study.raters)[study.ratings.who[by_vote]].tolist(), counts)
    return map(Vote, values[tallied.level[order]].tolist(), counts.tolist(), who), tallied.sizes


def _objects(values: Iterable[Any]) -> NDArray[np.object_]:
    return np.fromiter(values, object)


def _runs(items: Iterable[Item], sizes: Ints) -> list[tuple[Item, ...]]:
    """Cut `items` into runs of these sizes. They are tuples, as a million lists would slow the garbage collector."""
    whole = tuple(items)
    return [whole[start:end] for start, end in pairwise(starts_of(sizes).tolist())]


def _raters(study: Study, decided: _Labels) -> list[RaterAccuracy]:
    if not study.raters:
        return []
    workload = study.ratings.rater_sums(study.ratings.weight).tolist()
    accuracies, errors, offsets = (
        [None] * len(workload) if values is None else figures(values)
        for values in (decided.accuracy, decided.mae, decided.offset)
    )
    return [
        RaterAccuracy(rater=name, n_subjects=int(n), estimated_accuracy=accuracy, mae=mae, offset=offset)
        for name, n, accuracy, mae, offset in zip(study.raters, workload, accuracies, errors, offsets, strict=True)
    ]


def _notices(study: Study, frequency: Floats, is_tied: Flags, is_single: Flags, known: Ints) -> Iterator[Notice]:
    if n_tied := float(frequency @ (is_tied & (known < 0))):
        rule = "The commoner level was taken"
        if study.kind.members is not None:
            rule = "A level that exactly half of the raters gave was left out"
        elif isinstance(study.kind, Texts):
            rule = "The commoner text was taken, or else the first in sorted order"
        elif study.is_ordered:
            rule = "The level nearest to the middle was taken"
        message = f"The votes on {counted(n_tied, 'subject')} were tied. {rule}; another rating would settle them."
        yield Notice("tied_votes", message)
    n_single = float(frequency @ (is_single & (known < 0)))
    parts = [f"{counted(n_single, 'subject')} with one rating: it stands unchecked."] if n_single else []
    parts += warnings.unrated(study)
    if parts:
        yield Notice("incomplete_subjects", " ".join(parts))
