"""The subjects to adjudicate, and the levels that are confused."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import replace

import numpy as np

from kappa_service.analyses.choice import choose
from kappa_service.analyses.common import warnings
from kappa_service.analyses.common.context import Context, whole
from kappa_service.analyses.common.fits import disagreement_by_row
from kappa_service.analyses.estimate.diagnostics import level_pairs
from kappa_service.analyses.method import Method
from kappa_service.arrays import Floats, Ints
from kappa_service.results.base import Name, Value, figures
from kappa_service.results.disputed import Confusion, Disputed, DisputedInGroup, DisputedSubject, Votes
from kappa_service.stats.consensus.votes import middle_ratings, nearest_level
from kappa_service.study.ratings import Ratings
from kappa_service.study.study import Study

_MOST_VOTERS_NAMED = 20


def disputed(context: Context) -> Disputed:
    method = choose(context)
    context = method.context
    notices = [*method.notices(), *warnings.about_scale(context, method.estimator), *warnings.about_input(context)]
    groups = list(_by_group(method)) if method.has_groups else None
    overall = method.overall()
    return disputes(method).replace(method=method.described(), overall=overall, groups=groups, warnings=notices)


def _by_group(method: Method) -> Iterator[DisputedInGroup]:
    for group, part in method.by_group():
        if part and part.people_overlap == method.people_overlap:
            own = disputes(part, lists_subjects=False)
            yield DisputedInGroup(
                **group.fields(), n_subjects=own.n_subjects, n_disputed=own.n_disputed, confusions=own.confusions
            )


def disputes(method: Method, lists_subjects: bool = True) -> Disputed:
    if method.uses_icc:  # On a ratio scale, 1 against 2 is more of a dispute than 100 against 102.
        voters, counted = method.voters.with_metric_of_scale(), method.context.with_metric_of_scale()
        method = replace(method, voters=voters, context=counted)
    context = method.voters
    study, limit = context.study, context.options.limit
    apart = disagreement_by_row(context, method.estimator)
    if study.rounds is not None:
        apart = _at_worst_reading(apart, study.rows)
    # Rounding makes equal disputes tie, so that they fall to more ratings first and then to the order sent.
    rows = _highest(np.maximum(apart.round(12), 1e-13 * (apart > 0)), -study.ratings.n_ratings, limit)
    n_confusions, confusions = _confusions(context, limit) if study.levels else (0, [])
    return Disputed(
        **method.heading(),
        n_disputed=int(study.ratings.frequency @ (apart > 0)),
        subjects=list(_subjects(method, rows, apart[rows])) if lists_subjects and study.shape != "table" else [],
        n_confusions=n_confusions,
        confusions=confusions,
        warnings=[],
    )


def _at_worst_reading(apart: Floats, subject: Ints) -> Floats:
    """Set `apart` to 0 in all but each subject's most disputed reading, so that it is listed and counted once."""
    order = np.lexsort((-apart.round(12), subject))
    worst = order[np.diff(subject[order], prepend=-1) != 0]
    kept = np.zeros(len(apart))
    kept[worst] = apart[worst]
    return kept


def _subjects(method: Method, rows: Ints, apart: Floats) -> Iterator[DisputedSubject]:
    """Describe these rows of the voters' study. A tie-break is among the votes, since it may have settled one."""
    study = method.voters.study
    ratings = study.ratings.take(rows)
    starts, levels, counts = ratings.starts.tolist(), ratings.level.tolist(), ratings.votes.tolist()
    medians = _medians(study, ratings)
    for i, row in enumerate(rows.tolist()):
        votes, entries = Counter[int](), range(starts[i], starts[i + 1])
        voters: defaultdict[int, list[Name]] = defaultdict(list)
        for entry in entries:
            votes[levels[entry]] += int(counts[entry])
            if study.raters and len(entries) <= _MOST_VOTERS_NAMED:
                voters[levels[entry]].append(study.raters[ratings.who[entry]])
        ranked = sorted(votes, key=lambda level: (-votes[level], level))
        most, top = votes[ranked[0]], study.label(ranked[0])
        yield DisputedSubject(
            subject=study.subject(row),
            round=study.rounds.names[int(study.rounds.codes[row])] if study.rounds else None,
            group=study.group_of(row),
            cluster=study.cluster_of(row),
            agreement=1 - float(apart[i]),
            votes=[Votes(level=study.label(level), count=votes[level], raters=voters.get(level)) for level in ranked],
            majority=top if 2 * most > votes.total() else None,
            plurality=top if len(ranked) == 1 or most > votes[ranked[1]] else None,
            median=medians[i],
            frequency=int(ratings.frequency[i]),
        )


def _medians(study: Study, ratings: Ratings) -> Sequence[Value | None]:
    """Return each row's median, as `consensus` gives it under that method."""
    if not study.is_ordered or not len(ratings):
        return [None] * len(ratings)
    lower, upper = middle_ratings(ratings, study.positions)
    median = lower / 2 + upper / 2
    if not study.levels:
        return figures(median)
    centre = float(np.average(study.positions, weights=study.ratings.level_totals))
    return [study.levels[level] for level in nearest_level(median, study.positions, centre).tolist()]


def _confusions(context: Context, limit: int) -> tuple[int, list[Confusion]]:
    """Return how many pairs of levels were confused, and the most frequent."""
    a, b, count = level_pairs(context.pooled)
    count, label = count * (a < b), context.study.label
    top = _highest(count, 1.0 * a * context.pooled.n_levels + b, limit)
    confusions = [Confusion(levels=[label(a[i]), label(b[i])], count=whole(count[i])) for i in top]
    return int(np.count_nonzero(count)), confusions


def _highest(values: Floats, tie_break: Floats, limit: int) -> Ints:
    """Return the places of the highest values above 0. Among equals, the lowest `tie_break` comes first."""
    least = np.partition(values, -limit)[-limit] if len(values) > limit else 0
    places = np.flatnonzero(values >= least if least else values > 0)
    return places[np.lexsort((tie_break[places], -values[places]))[:limit]]
