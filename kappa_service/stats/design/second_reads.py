"""Weights for a study in which the first rating decided whether a subject got a second.

A second reader often sees every flagged case and a sample of the rest. The subjects with two ratings then have other
margins than the whole set, and so another kappa. Each of them is weighted by 1 / its chance of being read again, so
that together they stand for the whole set (Horvitz and Thompson 1952; Begg and Greenes 1983 for verification bias).

The odds that first reader g's level l goes unchecked are a_g t_l. Where it is not known which of a subject's raters
came first, EM shares the subject among them.
"""

import numpy as np
from scipy.special import log_ndtr, ndtri_exp

from kappa_service.arrays import Flags, Floats, Ints, distinct, totals
from kappa_service.study.ratings import Ratings

# Under a random second reading the weights would only add noise. They are phased in between these two normal scores of
# the evidence for selection, so that no single rating switches them on.
EVIDENCE = 3.0, 5.0

_EM_STEPS = 30


def second_read_weights(ratings: Ratings) -> Floats | None:
    """Return how many subjects of the whole set each row's subject stands for, or 0 for a row with one rating.

    The result is None where a second reading did not depend on the first. The raters must be known.
    """
    is_single = ratings.sizes == 1
    if is_single.all() or not is_single.any():
        return None
    strength = np.interp(_evidence_of_selection(ratings), EVIDENCE, (0, 1))
    if not strength:
        return None
    singles, paired = (ratings.take(np.flatnonzero(rows)) for rows in (is_single, ~is_single))
    weight = _inverse_chances(singles, paired) ** strength
    # No subject may carry a figure by itself, so the weights are truncated as in Ionides (2008).
    n = paired.frequency.sum()
    weight = np.minimum(weight, np.sqrt(n) * (paired.frequency @ weight) / n)
    if np.ptp(weight) < 1e-9:
        return None
    weights = np.zeros(len(ratings))
    weights[~is_single] = weight
    return weights


def is_never_confirmed(ratings: Ratings) -> bool:
    """Say whether second readings were selected so that no two raters ever both gave the usual unchecked level.

    A reader who sees only the flagged cases leaves no trace of how many were missed, and no weights can supply it.
    """
    is_single = ratings.sizes == 1
    if is_single.all() or not is_single.any():
        return False
    usual = totals(ratings.level, ratings.weight * ratings.each(is_single)).argmax()
    return bool(
        ratings.row_sums(1.0 * (ratings.level == usual)).max() < 2 and _evidence_of_selection(ratings) > EVIDENCE[0]
    )


def _evidence_of_selection(ratings: Ratings) -> float:
    return evidence_of_selection(ratings.who, ratings.level, ratings.weight, ratings.each(ratings.sizes == 1))


def evidence_of_selection(stratum: Ints, level: Ints, count: Floats, is_unchecked: Flags, n_tests: int = 1) -> float:
    """Return the Mantel-Haenszel z, within strata such as raters, of the level that is checked most unlike the rest.

    It allows for the number of levels, for `n_tests` such tests, and for the skew of small counts.
    """
    k, unchecked_count = int(level.max()) + 1, count * is_unchecked
    examples, cell = distinct(stratum * k + level, (int(stratum.max()) + 1) * k)
    own, level, in_cell = stratum[examples], level[examples], totals(cell, count)
    n = totals(stratum, count)[own]
    unchecked = totals(stratum, unchecked_count)[own] / n
    excess = abs(totals(level, totals(cell, unchecked_count) - in_cell * unchecked))
    variance = totals(level, in_cell * (n - in_cell) * unchecked * (1 - unchecked) / np.maximum(n - 1, 1))
    z = np.max(np.maximum(excess - 0.5, 0) / np.sqrt(np.maximum(variance + excess / 6, 1e-300)))
    log_p = log_ndtr(-z) + np.log(n_tests * max(len(np.unique(level)) - 1, 1))
    return max(-float(ndtri_exp(min(log_p, 0))), 0)


def _inverse_chances(singles: Ratings, paired: Ratings) -> Floats:
    """Return for each paired row 1 / its chance of a second reading: itself plus the unchecked subjects like it."""
    k, unchecked = paired.n_levels, singles.rater_sums(singles.weight)
    # A rater who hardly ever rated a subject alone is hardly ever the first.
    prior = ((unchecked + 1e-9) / (unchecked + paired.rater_sums(paired.weight) + 1e-9))[paired.who]
    by_level, odds = np.ones(k), np.zeros(len(prior))
    for _ in range(_EM_STEPS):
        came_first = prior / (1 + odds)
        came_first /= paired.each(paired.row_sums(came_first))
        checked = paired.weight * came_first
        by_rater = _ratio(unchecked, paired.rater_sums(checked * by_level[paired.level]))
        by_level = _ratio(singles.level_totals, totals(paired.level, checked * by_rater[paired.who], k))
        odds = by_rater[paired.who] * by_level[paired.level]
    return np.asarray(1 + paired.row_sums(came_first * odds))


def _ratio(part: Floats, whole: Floats) -> Floats:
    return part / np.where(whole > 0, whole, np.inf)
