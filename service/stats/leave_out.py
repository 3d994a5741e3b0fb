"""The coefficient without each rater in turn."""

from dataclasses import replace

import numpy as np
from scipy import sparse

from schemas.ratings import Floats, Ratings, distinct
from service.stats.budget import charge, reserve
from service.stats.fit import fit_patterns, kappa_of, on_used_levels
from service.stats.matrices import chunks, dense
from service.stats.model import Estimator, Scale
from service.stats.patterns import collapse, joined
from service.stats.tables import rest_tables
from service.stats.terms import Term

_REMEDY = "Pick fewer raters with `raters`, or use the estimator fleiss."


def kappas_without(estimator: Estimator, ratings: Ratings, scale: Scale, singles: bool) -> Floats:
    """`ratings` are patterns with known raters. `singles`: a subject left with one rating stays in."""
    if ratings.n_raters < 3:
        return np.full(ratings.n_raters, np.nan)
    ratings, scale = on_used_levels(ratings, scale)
    if not estimator.by_rater:
        return _by_changed_sums(estimator, ratings, scale, singles)
    if len(ratings.level) == len(ratings) * ratings.n_raters:
        return _by_pairs(ratings, scale)
    charge((150 + 8 * ratings.n_levels) * ratings.n_raters * len(ratings.level), _REMEDY)
    return np.array([_refit(estimator, ratings, scale, singles, rater) for rater in range(ratings.n_raters)])


def _by_pairs(ratings: Ratings, scale: Scale) -> Floats:
    """Without gaps, Conger's two parts are means over pairs, and a rater's own pairs are their
    table against the rest.
    """
    fits = list(rest_tables(ratings).fits(scale.distance))
    observed, expected = np.concatenate([[fit.observed, fit.expected] for fit in fits], axis=1)
    return kappa_of(observed.sum() - 2 * observed, expected.sum() - 2 * expected, 1e-12 * expected.sum())


def _refit(estimator: Estimator, ratings: Ratings, scale: Scale, singles: bool, rater: int) -> float:
    rest = ratings.where(ratings.who != rater)[0]
    if rest.sizes.max() < 2:
        return np.nan
    rest = rest if singles else rest.take((rest.sizes >= 2).nonzero()[0])
    return float(fit_patterns(estimator, rest, scale, smoothed=False).kappa[0])


def _by_changed_sums(estimator: Estimator, ratings: Ratings, scale: Scale, singles: bool) -> Floats:
    """Leaving a rater out swaps each of their subjects' patterns for the one with a rating fewer."""
    pooled, index = collapse(ratings.anonymous())
    pattern, k, m = index[ratings.row], ratings.n_levels, ratings.n_raters
    stays = (ratings.n_ratings[ratings.row] > (1 if singles else 2)).nonzero()[0]
    places, swap = distinct(pattern[stays] * k + ratings.level[stays], len(pooled) * k)
    source, removed = pattern[stays[places]], ratings.level[stays[places]]
    reserve(int(pooled.sizes[source].sum()), "cells in the patterns without a rater", _REMEDY)
    fewer = pooled.take(source)
    fewer = replace(fewer, count=fewer.votes - (fewer.level == removed[fewer.row]), frequency=np.zeros(len(fewer)))
    every = joined(pooled, fewer)
    model = estimator.model(every, scale)
    whole = [block.T @ every.frequency[:, None] for block in model.statistics]
    least = 1e-12 * model.formula(*map(Term, whole))[1].value[0, 0]
    width = sum(map(len, whole))
    charge(20 * m * width, _REMEDY)

    weight = ratings.frequency[ratings.row]
    cells = np.concatenate([ratings.who, ratings.who[stays]]), np.concatenate([pattern, len(pooled) + swap])
    change = sparse.csr_array((np.concatenate([-weight, weight[stays]]), cells), shape=(m, len(every)))
    kappas = np.empty(m)
    for part in chunks(m, width):
        sums = (
            Term(total + dense(change[part] @ block).T) for total, block in zip(whole, model.statistics, strict=True)
        )
        observed, expected = model.formula(*sums)
        kappas[part] = kappa_of(observed.value[0], expected.value[0], least)
    return np.where(np.isfinite(kappas), kappas, np.nan)
