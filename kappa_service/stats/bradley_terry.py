"""Bradley and Terry's (1952) strengths: system a beats system b with the probability p = expit(theta_a - theta_b).

A vote scores y = 1, 1/2 or 0 for a, and theta maximises the likelihood, with a mean of 0. Votes on one subject are
alike, so the variance is the sandwich H^-1 (sum of u u') H^-1 G / (G - 1). H is the information, and u sums y - p over
the votes in each of G independent units. With few units that can come out too low, so it is never taken as less than
for independent votes, which is H^-1 times the share of votes that are no tie.

The maximum is finite only if a chain of wins or ties leads from each system to each other (Ford 1957). Where it does
not, a weak normal prior holds theta back.
"""

from typing import NamedTuple

import numpy as np
from scipy import sparse
from scipy.sparse.csgraph import connected_components
from scipy.special import expit, log_expit, stdtrit

from kappa_service.arrays import Floats, Ints, totals

PRIOR_SD = 3.0
_MOST_STEPS = 100


class Strengths(NamedTuple):
    """For each system. A limit is infinite where the votes set none, and NaN where one unit holds all of its votes."""

    strength: Floats
    lower: Floats
    upper: Floats
    linked_set: Ints  # Systems share a scale only within one of these sets, which are numbered from the largest.


def bradley_terry(a: Ints, b: Ints, score: Floats, unit: Ints, confidence: float) -> Strengths:
    """Fit the votes between systems `a` and `b`, which are numbered from 0 with no gaps. `score` is that of `a`."""
    k = int(max(a.max(), b.max())) + 1
    wins = (totals(a * k + b, score, k * k) + totals(b * k + a, 1 - score, k * k)).reshape(k, k)
    beat = sparse.csr_array(wins)
    linked, cycle = (connected_components(beat, connection=how)[1] for how in ("weak", "strong"))
    is_apart = (linked[:, None] == linked) & (cycle[:, None] != cycle)
    needs_prior = is_apart.any(axis=1)
    centring = (linked[:, None] == linked) / np.bincount(linked)[linked]
    strength, information = _maximise(wins, needs_prior / PRIOR_SD**2, centring)
    inverse = np.linalg.inv(information)
    inverse -= centring @ inverse

    def by_unit(of_a: Floats, of_b: Floats) -> "sparse.csr_array[np.float64]":
        return sparse.csr_array((np.concatenate([of_a, of_b]), (np.tile(unit, 2), np.concatenate([a, b]))))

    residual, ones = score - expit(strength[a] - strength[b]), np.ones(len(a))
    scores, n_votes = by_unit(residual, -residual), by_unit(ones, ones)
    n_units = n_votes.sum(axis=0) ** 2 / (n_votes * n_votes).sum(axis=0)  # Kish's effective number
    df = np.where(n_units > 1 + 1e-9, np.maximum(n_units - 1, 1), np.nan)
    sandwich = np.vecdot(inverse @ (scores.T @ scores).toarray(), inverse) * (df + 1) / df
    independent = inverse.diagonal() * (np.count_nonzero(score != 0.5) + 1) / (len(score) + 1)
    reach = stdtrit(df, (1 + confidence) / 2) * np.sqrt(np.maximum(sandwich, independent))

    beat_outsiders = (wins > 0) & is_apart
    has_won, has_lost = (np.bincount(cycle, beat_outsiders.any(axis=axis))[cycle] > 0 for axis in (1, 0))
    return Strengths(
        strength,
        np.where(needs_prior & ~has_won, -np.inf, strength - reach),
        np.where(needs_prior & ~has_lost, np.inf, strength + reach),
        np.argsort(-np.bincount(linked), kind="stable").argsort()[linked],
    )


def _maximise(wins: Floats, precision: Floats, centring: Floats) -> tuple[Floats, Floats]:
    """Climb by Newton's method. The likelihood is flat along each linked set's mean, which `centring` holds at 0."""
    winner, loser = wins.nonzero()
    games, strength = wins + wins.T, np.zeros(len(wins))

    def height(theta: Floats) -> float:
        return float(wins[winner, loser] @ log_expit(theta[winner] - theta[loser]) - precision @ theta**2 / 2)

    for _ in range(_MOST_STEPS):
        p = expit(strength[:, None] - strength)
        weight = games * p * p.T
        information = np.diag(weight.sum(axis=1) + precision) - weight + centring * (precision == 0)
        step = np.linalg.solve(information, (wins - games * p).sum(axis=1) - precision * strength)
        if abs(step).max() < 1e-9:
            break
        while abs(step).max() > 0.1 and height(strength + step) < height(strength):
            step /= 2
        strength = strength + step
    return strength, information
