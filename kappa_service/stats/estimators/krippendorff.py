"""Krippendorff's alpha (2011).

It is Fleiss' formula with two changes; o_i, r_i, s_i and V are as in fleiss.py. Each of the N ratings weighs alike, so
subject i has the weight w_i = n r_i / N, and pi = mean w_i s_i. And d_o carries the small-sample factor c = 1 - 1/N:

    alpha = 1 - d_o / d_e,  with  d_o = mean c w_i o_i  and  d_e = pi' D pi.

With g_i = w_i ((1 - alpha) (2 s_i' D pi - d_e / c) - c o_i):

    unrestricted  SE^2 = sum (g_i - mean g)^2 / (n (n - 1) d_e^2)    the delta method; Gwet (2014) has c = 1
    null          SE^2 = sum 2 V r_i / (r_i - 1) / (N^2 d_e^2)    see null.py

The ordinal metric is itself estimated, from midranks, which adds a term to g_i.
"""

from dataclasses import replace

import numpy as np

from kappa_service.arrays import Floats, chunks, totals
from kappa_service.stats.breakdowns.leave_out import WithoutEachRater
from kappa_service.stats.distances import Quadratic
from kappa_service.stats.distances.metrics import Ordinal, midranks
from kappa_service.stats.fit import Disagreement, Estimator, Studies
from kappa_service.stats.matrices import by_row, product, sums, transposed
from kappa_service.stats.null import pooled_null_se


def disagreement(studies: Studies) -> Disagreement:
    if isinstance(studies.distance, Ordinal):
        return _on_ranks(studies)
    study, r = studies.study, studies.ratings.n_ratings
    n_ratings = studies.total(r)
    size, factor = r * (studies.n / n_ratings)[study], 1 - 1 / n_ratings
    o = size * studies.distance.within(studies.ratings) * factor[study]
    to_pooled = studies.to_pooled(studies.distance, size)
    d_e = studies.mean(size * to_pooled)
    # A subject also adds to N, and so to the factor. Dividing by it here allows for that.
    return Disagreement(studies.mean(o), d_e, o, size * (2 * to_pooled - (d_e / factor)[study]), size)


def _on_ranks(studies: Studies) -> Disagreement:
    """Compute interval alpha on each study's midranks x, and add what a subject does to d_o and d_e by moving them."""
    ratings, k, r = studies.ratings, studies.ratings.n_levels, studies.ratings.n_ratings
    cell = ratings.each(studies.study * k) + ratings.level
    level_totals = totals(cell, ratings.weight, len(studies) * k).reshape(-1, k)
    n_ratings = level_totals.sum(1, keepdims=True)
    pi = level_totals / n_ratings
    rank = midranks(pi)
    span = np.ptp(rank, axis=1, keepdims=True)
    x = (rank - 0.5) / span  # their mean is 0, and the ends of the scale are 1 apart
    interval_parts = disagreement(replace(studies, ratings=replace(ratings, level=cell), distance=Quadratic(x.ravel())))

    own = x.ravel()[cell]
    from_mean = own - ratings.each(ratings.row_sums(ratings.weighted(own)) / r)
    on_d_o = totals(cell, ratings.weight * from_mean * ratings.each(4 * r / (r - 1)), x.size).reshape(-1, k)

    def through_ranks(gradient: Floats) -> Floats:
        """Return each row's effect, given the gradient in x. A rating raises the ranks above, and its own by half."""
        raised = midranks(gradient[:, ::-1])[:, ::-1] - (gradient * rank).sum(1, keepdims=True)
        by_level = raised / span * studies.n[:, None] / n_ratings
        return ratings.row_sums(ratings.weighted(by_level.ravel()[cell]))

    o = interval_parts.o + through_ranks(on_d_o * (1 - 1 / n_ratings) / n_ratings)
    return interval_parts._replace(o=o, e=interval_parts.e + through_ranks(4 * pi * x))


def null_se(study: Studies) -> float:
    ratings = study.ratings
    n_ratings = ratings.level_totals.sum()
    weight = ratings.n_ratings / n_ratings
    return pooled_null_se(ratings, ratings.level_totals / n_ratings, study.distance, weight, weight)


def without_each_rater(study: Studies) -> tuple[Floats, Floats]:
    without = WithoutEachRater(study, by_ratings=True)
    if isinstance(study.distance, Ordinal):
        d_o, d_e = _on_ranks_without(study, without)
    else:
        d_o, d_e = without.observed(), without.pooled_chance(study.distance)
    return d_o * (1 - 1 / without.total_size), d_e


def _on_ranks_without(study: Studies, without: WithoutEachRater) -> tuple[Floats, Floats]:
    """Return ordinal alpha's d_o and d_e without each rater, whose going changes the midranks x.

    Under the new x, d_o of all subjects comes from their coincidences, and the rater's own subjects are then counted
    again without them.
    """
    ratings, tallies, r = study.ratings, study.ratings.tallied(), study.ratings.n_ratings
    m, k, per_pair = ratings.n_raters, ratings.n_levels, 2 * ratings.frequency / (r - 1)
    counts = transposed(by_row(tallies, tallies.level, tallies.votes, k))
    coincidences = product(counts, by_row(tallies, tallies.level, tallies.votes * tallies.each(per_pair), k))
    d_o, d_e = np.empty((2, m))
    for some in chunks(m, k + len(ratings.level) / m * tallies.sizes.max(), 1 << 21):
        level_totals = without.margin + without.margin_change[some].toarray()
        n_ratings = without.total_size[some]
        x = midranks(level_totals / n_ratings[:, None]) - 0.5
        x /= np.ptp(x, axis=1, keepdims=True)
        of_all = x**2 @ sums(counts, per_pair * r) - np.vecdot(x, sums(coincidences, x.T).T)

        own = ((ratings.who >= some.start) & (ratings.who < some.stop)).nonzero()[0]
        rater, rows = ratings.who[own] - some.start, tallies.take(ratings.row[own])
        gap = x[rows.each(rater), rows.level] - rows.each(x[rater, ratings.level[own]])
        total, squares, size = rows.row_sums(rows.votes * gap), rows.row_sums(rows.votes * gap**2), rows.n_ratings
        before = (size * squares - total**2) / (size - 1)
        after = np.where(size > 2, ((size - 1) * squares - total**2) / (size - 2), 0)
        d_o[some] = (of_all + totals(rater, 2 * rows.frequency * (after - before), len(x))) / n_ratings
        d_e[some] = 2 * np.vecdot(level_totals, x**2) / n_ratings
    return d_o, d_e


KRIPPENDORFF = Estimator(
    name="krippendorff",
    title="Krippendorff's alpha",
    summary="Any number of raters, with gaps. `scale` picks the metric; continuous scores need no `levels`.",
    source="Krippendorff 2011",
    disagreement=disagreement,
    null_se=null_se,
    without_each_rater=without_each_rater,
    own_metric=True,
)
