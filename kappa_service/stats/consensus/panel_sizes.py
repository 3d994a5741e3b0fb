"""How well the vote of r raters would agree with that of r others.

Kappa alone does not say. If raters slip at random, a few votes settle every subject; if some subjects are clear and the
rest are guesses, more votes hardly help. So a grid of models with the same kappa spans those cases. A share q of the
subjects is clear to all. On the rest a rater sees the subject with the chance c, and else guesses by prevalence; and a
share s of that rest lies evenly between two levels. Then

    kappa = q + (1 - q) c^2 (1 - s / 2).

Each model counts by its likelihood. With two ratings a subject they are all as likely.
"""

from collections.abc import Sequence
from functools import cache
from itertools import combinations_with_replacement

import numpy as np
from scipy.special import gammaln

from kappa_service.arrays import Floats, Ints, totals
from kappa_service.study.ratings import Ratings

# For each model: s, and where q lies from its least to its most, which is kappa.
BETWEEN, CLEARNESS = (axis.ravel() for axis in np.meshgrid([0, 0.5, 1], np.linspace(0, 1, 5)))
_MOST_LEVELS = 5  # More are dealt into so many heaps, which errs low: wrong votes that scatter do less harm.
_MOST_ROWS = 1000
_CERTAIN = 1 - 1e-9


def _heaps(prevalence: Floats) -> tuple[Ints, Floats]:
    """Return the heap of each level, and the heaps' shares."""
    heap = (-prevalence).argsort(kind="stable").argsort() % min(int(np.count_nonzero(prevalence)), _MOST_LEVELS)
    return heap, totals(heap, prevalence)


def _models(p: Floats, kappa: float) -> tuple[Floats, Floats]:
    """Return each model's shares of the kinds of subject, and for each kind the log of each level's chance."""
    kappa, k, seen = min(kappa, _CERTAIN), len(p), 1 - BETWEEN / 2
    least = np.maximum(kappa - seen, 0) / np.maximum(1 - seen, 1e-9)
    q = (least + CLEARNESS * (kappa - least))[:, None]
    c = np.sqrt(np.clip((kappa - q) / (1 - q) / seen[:, None], 0, _CERTAIN))[:, :, None]
    a, b = np.triu_indices(k)
    of_pairs = BETWEEN[:, None] * p[a] * p[b] * (2 - (a == b)) + (1 - BETWEEN[:, None]) * p[a] * (a == b)
    unclear = c * (np.eye(k)[a] + np.eye(k)[b]) / 2 + (1 - c) * p
    clear = np.broadcast_to(_CERTAIN * np.eye(k) + (1 - _CERTAIN) * p, (len(q), k, k))
    return np.hstack([q * p, (1 - q) * of_pairs]), np.log(np.concatenate([clear, unclear], axis=1))


def model_weights(ratings: Ratings, kappa: float) -> Floats:
    """Return each model's share of the likelihood, from an even sample of the rows."""
    heap, p = _heaps(ratings.mean_shares)
    frequency = ratings.frequency
    if len(ratings) > _MOST_ROWS:
        rows = frequency.cumsum().searchsorted((np.arange(_MOST_ROWS) + 0.5) / _MOST_ROWS * frequency.sum())
        ratings, frequency = ratings.take(rows), np.ones(_MOST_ROWS)
    cells = totals(ratings.row * len(p) + heap[ratings.level], ratings.votes, len(ratings) * len(p))
    counts, row = np.unique(cells.reshape(-1, len(p)), axis=0, return_inverse=True)
    shares, log_habits = _models(p, kappa)
    by_kind = log_habits @ counts.T + np.log(np.maximum(shares, 1e-300))[:, :, None]
    top = by_kind.max(1)
    total = (top + np.log(np.exp(by_kind - top[:, None]).sum(1))) @ totals(row.ravel(), frequency)
    weights: Floats = np.exp(total - total.max())
    return weights / float(weights.sum())


@cache
def _ballots(n_levels: int, n_raters: int) -> tuple[Floats, Floats, Floats]:
    """List each way that votes can fall: the counts, the log of its orders, and each level's chance to win."""
    votes = np.array(list(combinations_with_replacement(range(n_levels), n_raters)))
    counts = (votes[:, :, None] == np.arange(n_levels)).sum(1).astype(float)
    leads = counts == counts.max(1, keepdims=True)
    return counts, gammaln(n_raters + 1) - gammaln(counts + 1).sum(1), leads / leads.sum(1, keepdims=True)


def vote_kappas(prevalence: Floats, kappa: float, sizes: Sequence[int], weights: Floats | None = None) -> Floats:
    """Return the kappa between two votes for each size of panel. A tie is broken at random."""
    p = _heaps(prevalence)[1]
    weights = np.ones(len(BETWEEN)) if weights is None else weights
    is_likely = weights > 1e-3
    shares, log_habits = (values[is_likely] for values in _models(p, kappa))
    kappas = []
    for counts, log_orders, wins in (_ballots(len(p), size) for size in sizes):
        outcomes = np.exp(log_habits @ counts.T + log_orders) @ wins  # by model, kind of subject and winner
        observed = (shares * (outcomes**2).sum(2)).sum(1)
        expected = ((shares[:, :, None] * outcomes).sum(1) ** 2).sum(1)
        kappas.append((observed - expected) / np.maximum(1 - expected, 1e-15))
    return np.asarray(np.clip(np.array(kappas) @ weights[is_likely] / weights[is_likely].sum(), 0, 1))
