"""The subjects to adjudicate, and the levels that are confused."""

import numpy as np

from schemas.weights import Weights
from service.analyses import warnings
from service.analyses.context import Answer, Context, whole
from service.analyses.diagnostics import confusions
from service.stats.budget import produce
from service.stats.model import Scale, Subjects
from service.stats.patterns import tallied


def disputed(context: Context) -> Answer:
    return disputes(context) | {"warnings": [*warnings.about_scale(context), *warnings.about_input(context)]}


def disputes(context: Context, weights: Weights | None = None) -> Answer:
    study, limit = context.study, context.request["limit"]
    patterns, distance = context.sample.patterns(by_rater=False), context.distance(weights)
    # Rounding makes equal disputes tie, so that they fall to more ratings first and then to the order sent.
    apart = np.append(Subjects(patterns.ratings, Scale(distance, distance)).disagreement, 0)[patterns.index]
    rows = apart.nonzero()[0]
    n_disputed = int(study.ratings.frequency[rows].sum())
    worst = -apart[rows].round(12)
    if len(rows) > limit:
        near_top = worst <= np.partition(worst, limit - 1)[limit - 1]
        rows, worst = rows[near_top], worst[near_top]
    rows = rows[np.lexsort((-study.ratings.n_ratings[rows], worst))[: 0 if study.shape == "table" else limit]]

    votes, subjects = tallied(study.ratings.take(rows)), []
    produce(8 * len(votes.level) + 12 * len(rows), "Lower `limit`.")
    for i, row in enumerate(rows.tolist()):
        span = slice(votes.starts[i], votes.starts[i + 1])
        ranked = sorted(
            zip(votes.level[span].tolist(), votes.votes[span].tolist(), strict=True), key=lambda vote: -vote[1]
        )
        subjects.append(
            {
                "subject": study.subject(row),
                "agreement": 1 - float(apart[row]),
                "votes": [{"level": study.label(value), "count": int(count)} for value, count in ranked],
                "majority": study.label(ranked[0][0]) if len(ranked) == 1 or ranked[0][1] > ranked[1][1] else None,
                "frequency": int(votes.frequency[i]),
            }
        )
    confused = []
    if study.levels is not None:
        a, b, count = confusions(patterns.ratings)
        top = np.lexsort((b, a, -count))[:limit]
        produce(10 * len(top), "Lower `limit`.")
        confused = [{"levels": [study.label(a[i]), study.label(b[i])], "count": whole(count[i])} for i in top]
    return context.heading(weights=weights) | {
        "n_disputed": n_disputed,
        "subjects": subjects,
        "confusions": confused,
        "warnings": [],
    }
