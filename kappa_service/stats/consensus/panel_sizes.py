"""How well the vote of r raters would agree with that of r others.

Kappa alone does not say. If raters slip at random, a few votes settle every subject; if some subjects are clear and the
rest are guesses, more votes hardly help. So a range of models with the same kappa runs from one to the other: a share q
of the subjects is clear to all, and on the rest a rater sees the true level with the chance c and else guesses by
prevalence, where q + (1 - q) c^2 = kappa. Each model counts by its likelihood. Two ratings a subject leave them equal.
"""

from collections.abc import Sequence
from functools import cache
from itertools import combinations_with_replacement

import numpy as np
from scipy.special import gammaln

from kappa_service.arrays import Floats
from kappa_service.study.ratings import Ratings

_CLEAR_SHARES = np.linspace(0, 1, 9)  # q, as a share of kappa
_MOST_LEVELS = 5  # Votes are played out among the commonest. Among more levels wrong votes scatter, which helps.
_MOST_ROWS = 2000
_CERTAIN = 1 - 1e-9


def _models(kappa: float) -> tuple[Floats, Floats]:
    """Return q and c for each model."""
    kappa = min(kappa, _CERTAIN)
    clear = kappa * _CLEAR_SHARES
    return clear, np.sqrt((kappa - clear) / (1 - clear))


def model_weights(ratings: Ratings, kappa: float) -> Floats:
    """Return each model's share of the likelihood, from an even sample of the rows."""
    prevalence = ratings.mean_shares
    rows, frequency = np.arange(len(ratings)), ratings.frequency
    if len(rows) > _MOST_ROWS:
        rows = frequency.cumsum().searchsorted(np.linspace(0.5, frequency.sum() - 0.5, _MOST_ROWS))
        frequency = np.ones(_MOST_ROWS)
    tallies = ratings.take(np.minimum(rows, len(ratings) - 1)).tallied()
    clear, seeing = _models(kappa)
    c, p = np.append(seeing, _CERTAIN), prevalence[tallies.level][:, None]
    # These are the logs of a row's chance over that of pure guesses, summed over what its true level may be.
    if_given = np.log(p) + tallies.votes[:, None] * np.log1p(c / ((1 - c) * p))
    if_not_given = np.log(np.maximum(1 - tallies.row_sums(p), 1e-300))
    by_c = np.logaddexp(np.logaddexp.reduceat(if_given, tallies.starts[:-1]), if_not_given)
    by_c += tallies.n_ratings[:, None] * np.log1p(-c)
    total = frequency @ np.logaddexp(np.log1p(-clear) + by_c[:, :-1], np.log(clear) + by_c[:, -1:])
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
    p = np.sort(prevalence[prevalence > 0])[-_MOST_LEVELS:]
    p, k = p / p.sum(), len(p)
    weights = np.ones(len(_CLEAR_SHARES)) if weights is None else weights
    is_likely = weights > 1e-4
    clear, c = (values[is_likely] for values in _models(kappa))
    log_habits = np.log(c[:, None, None] * np.eye(k) + (1 - c[:, None, None]) * p)  # by model, true level and rating
    found = []
    for counts, log_orders, wins in (_ballots(k, size) for size in sizes):
        outcomes = np.exp(log_habits @ counts.T + log_orders) @ wins
        observed = clear + (1 - clear) * ((outcomes**2).sum(2) @ p)
        expected = ((clear[:, None] * p + (1 - clear[:, None]) * (p @ outcomes)) ** 2).sum(1)
        found.append((observed - expected) / (1 - expected))
    return np.asarray(np.minimum(np.array(found) @ weights[is_likely] / weights[is_likely].sum(), 1))
