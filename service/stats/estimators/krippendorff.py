"""Krippendorff (2011). Every rating weighs alike, and p_o carries the small-sample factor 1 - 1/N."""

import numpy as np
from scipy import sparse

from schemas.arrays import Floats
from schemas.ratings import Ratings
from service.stats.distances import Nominal
from service.stats.model import Estimator, Model, Scale, Subjects
from service.stats.null import pooled_null_se
from service.stats.terms import Term


def midranks(level_totals: Floats) -> Floats:
    return np.asarray(level_totals.cumsum(0) - level_totals / 2)


def model(subjects: Subjects) -> Model:
    if subjects.scale.by_rank:
        return _ordinal_model(subjects)
    distance, r = subjects.scale.distance, subjects.n_ratings

    def formula(observed: Term, n: Term, margins: Term) -> tuple[Term, Term]:
        return _per_rating(observed, distance.chance(margins, margins), n)

    statistics = [(subjects.disagreement * r)[:, None], r[:, None], subjects.margins(distance)]
    return Model(statistics, formula, needs_size=True)


def _per_rating(observed: Term, expected: Term, n: Term) -> tuple[Term, Term]:
    return observed / n * (1 - 1 / n), expected / (n * n)


def _ordinal_model(subjects: Subjects) -> Model:
    """Interval alpha on midranks.

    They move with every resample, so the formula takes the pattern weights as they are.
    """
    distance, r = subjects.scale.distance, subjects.n_ratings[:, None]
    counts = subjects.margins(Nominal(distance.size))
    # Ranks as a share of the whole scale's span, so that p_o and p_e match the fixed distance.
    level_totals = counts.T @ subjects.frequency
    span = float(distance.between(np.array(0), np.array(distance.size - 1))) ** 0.5 / float(
        np.ptp(midranks(level_totals))
    )

    def by_pattern(values: Term) -> Term:
        return values.mapped(lambda value: counts @ value, lambda slope: counts.T @ slope)

    def formula(weights: Term) -> tuple[Term, Term]:
        used = weights.mapped(lambda value: counts.T @ value, lambda slope: counts @ slope)
        n = used.sum()
        rank = (used.mapped(midranks, lambda slope: midranks(slope[::-1])[::-1]) - n * 0.5) * span
        square, total = rank * rank, by_pattern(rank)
        observed = weights.dot((by_pattern(square) * r - total * total) * (2 / (r - 1)))
        return _per_rating(observed, used.dot(square) * n * 2, n)

    return Model([sparse.eye_array(len(r), format="csr") if len(r) > 300 else np.eye(len(r))], formula, needs_size=True)


def null_se(ratings: Ratings, scale: Scale) -> float:
    level_totals = ratings.level_totals
    weight = ratings.n_ratings / level_totals.sum()
    return pooled_null_se(ratings, level_totals / level_totals.sum(), scale.distance, weight, weight)


KRIPPENDORFF = Estimator(
    name="krippendorff",
    title="Krippendorff's alpha",
    summary="Any number of raters, with gaps. `scale` picks the metric; continuous scores need no `levels`.",
    source="Krippendorff 2011",
    model=model,
    null_se=null_se,
    own_metric=True,
)
