"""Kappa on votes between two systems, where chance follows the position shown and not the system.

A row is a comparison of two systems, one of which is taken as its own. A vote has the outcome x = 1, 0 or -1 as that
system won, tied or lost; and the side s = 1 or -1 as it was shown first or second, or 0 in a ranking. Two opposite wins
are 1 apart, and a tie is h from a win: 1/2, or 1 without weights. d_o is as in fleiss.py.

By chance, a voter ties with the probability t, and leans to the first position by m = sum(s x) / sum(s^2). Two such
leans point to one system where the voters saw one order, and to different systems where they did not. With c the mean
of s s' over a comparison's pairs of votes, and a prime for the other voter,

    d_e = ((1 - t) (1 - t') - c m m') / 2 + h (t + t' - 2 t t').

Among the people, t = t' and m = m' are pooled. That is Fleiss' kappa where all saw one order, and the mean of
Kendall's tau on strict rankings. One rater against the rest has a t and an m of their own, which is Cohen's kappa where
two raters saw one order. A row's e is d_e plus its first-order effect on t, m and c (see influence.py).
"""

from dataclasses import replace

import numpy as np

from kappa_service.arrays import Floats, Ints
from kappa_service.stats.breakdowns.leave_out import WithoutEachRater
from kappa_service.stats.distances import Tabulated
from kappa_service.stats.estimators.fleiss import FLEISS
from kappa_service.stats.fit import Disagreement, Studies

SIDE, OUTCOME = np.divmod(np.arange(9), 3) - np.ones((2, 1), np.intp)  # of each of the nine levels that a vote can be
_TRAITS = np.array([OUTCOME == 0, SIDE**2, SIDE * OUTCOME, SIDE], float)  # of each level: tie, s^2, s x and s


def level_of(side: Ints | int, outcome: Ints | int) -> Ints:
    return np.asarray(3 * side + outcome + 4)


def vote_distance(tie: float) -> Tabulated:
    """Return the distances between the nine levels, where a tie is this far from a win."""
    return Tabulated(np.array([0, tie, 1])[abs(OUTCOME[:, None] - OUTCOME)])


def _tie_distance(studies: Studies) -> float:
    return float(studies.distance.between(level_of(0, 0), level_of(0, 1)))


def _lean(shown: Floats, first_less_second: Floats) -> Floats:
    return first_less_second / np.where(shown > 1e-12, shown, np.inf)


def _chance(t: Floats, m: Floats, other_t: Floats, other_m: Floats, c: Floats, h: float) -> Floats:
    d_e = ((1 - t) * (1 - other_t) - c * m * other_m) / 2 + h * (t + other_t - 2 * t * other_t)
    return d_e * (d_e > 1e-12)


def _expected(studies: Studies, one: Floats, other: Floats, same_order: Floats) -> tuple[Floats, Floats]:
    """Return d_e and each row's e, from the mean traits of each row's two voters, and its mean of s s'."""
    at, h, c = studies.study, _tie_distance(studies), studies.mean(same_order)
    (t, shown, m), (other_t, other_shown, other_m) = (map(studies.mean, traits[:3]) for traits in (one, other))
    m, other_m = _lean(shown, m), _lean(other_shown, other_m)
    d_e = _chance(t, m, other_t, other_m, c, h)
    e = d_e[at] - (m * other_m / 2)[at] * (same_order - c[at])
    for traits, own_t, own_m, own_shown, t_met, m_met in (
        (one, t, m, shown, other_t, other_m),
        (other, other_t, other_m, other_shown, t, m),
    ):
        e += (h * (1 - 2 * t_met) - (1 - t_met) / 2)[at] * (traits[0] - own_t[at])
        e -= (c * m_met / 2)[at] * _lean(own_shown[at], traits[2] - own_m[at] * traits[1])
    return d_e, e


def _sums(studies: Studies) -> Floats:
    """Sum each trait over each row's votes."""
    ratings = studies.ratings
    return np.array([ratings.row_sums(ratings.weighted(trait[ratings.level])) for trait in _TRAITS])


def _same_order(sums: Floats, n_votes: Floats) -> Floats:
    return np.asarray((sums[3] ** 2 - sums[1]) / np.maximum(n_votes * (n_votes - 1), 1))


def _among_voters(studies: Studies) -> Disagreement:
    (d_o, o), sums, r = studies.observed(), _sums(studies), studies.ratings.n_ratings
    d_e, e = _expected(studies, sums / r, sums / r, _same_order(sums, r))
    return Disagreement(d_o, d_e, o, e)


def _last_against_rest(studies: Studies) -> Disagreement:
    ratings, n_others = studies.ratings, studies.ratings.n_ratings - 1
    last = ratings.level[ratings.starts[1:] - 1]
    o = ratings.row_sums(studies.distance.between(ratings.each(last), ratings.level)) / n_others
    own = _TRAITS[:, last]
    rest = (_sums(studies) - own) / n_others
    d_e, e = _expected(studies, own, rest, own[3] * rest[3])
    return Disagreement(studies.mean(o), d_e, o, e)


def _without_each_rater(study: Studies) -> tuple[Floats, Floats]:
    ratings, sums, without = study.ratings, _sums(study), WithoutEachRater(study)
    left, n_left = sums[:, ratings.row] - _TRAITS[:, ratings.level], ratings.each(ratings.n_ratings - 1)
    before = [*(sums[:3] / ratings.n_ratings), _same_order(sums, ratings.n_ratings)]
    after = [*(left[:3] / n_left), _same_order(left, n_left)]
    t, shown, m, c = (
        without.total(of_row, of_entry * (n_left >= 2)) / without.total_size
        for of_row, of_entry in zip(before, after, strict=True)
    )
    return without.observed(), _chance(t, _lean(shown, m), t, _lean(shown, m), c, _tie_distance(study))


BY_POSITION = replace(
    FLEISS,
    name="preferences",
    title="Kappa on preferences",
    summary="Votes between two systems; chance comes from how often each position wins.",
    disagreement=_among_voters,
    last_against_rest=_last_against_rest,
    without_each_rater=_without_each_rater,
    null_se=lambda study: np.nan,  # No test against chance is reported, since the interval serves.
)
