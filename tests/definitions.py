"""The coefficients straight from their definitions, in loops, with a numerical gradient: an oracle where no peer is."""

from itertools import permutations

import numpy as np


def coefficient(name, rows, apart, weights=None, rule="paired", ordinal=False):
    """`apart` is the matrix of distances, and `weights` has a weight for each row."""
    k, m = len(apart), len(rows[0])
    weights = np.ones(len(rows)) if weights is None else weights
    rated = [(w, [(g, x) for g, x in enumerate(row) if x is not None]) for w, row in zip(weights, rows, strict=True)]
    paired = [(w, row) for w, row in rated if len(row) > 1]
    counted = [(w, row) for w, row in rated if row] if rule == "gwet" and name != "krippendorff" else paired
    margins, shares = np.zeros((m, k)), np.zeros(k)
    for w, row in counted:
        for g, x in row:
            margins[g, x] += w
            shares[x] += w / len(row)
    shares, used = shares / shares.sum(), margins.sum(0)
    if ordinal:
        ranks = used.cumsum() - used / 2
        apart = (ranks[:, None] - ranks) ** 2
    within = [np.mean([apart[a, b] for (_, a), (_, b) in permutations(row, 2)]) for _, row in paired]
    if name == "krippendorff":
        return 1 - (used.sum() - 1) * np.dot(within, [w * len(row) for w, row in paired]) / (used @ apart @ used)
    own = margins / np.maximum(margins.sum(1, keepdims=True), 1e-300)
    by_pair = own @ apart @ own.T
    everyone = margins.sum(1).nonzero()[0]
    expected = {
        "fleiss": shares @ apart @ shares,
        "gwet": 1 - (1 - apart).sum() / (k * (k - 1)) * shares @ (1 - shares),
        "brennan-prediger": apart.mean(),
        "conger": np.mean([by_pair[pair] for pair in permutations(everyone, 2)]),
    }[name]
    if name == "conger" and rule == "paired":
        expected = chance_among_partners(paired, margins, shares, apart)
    return 1 - np.average(within, weights=[w for w, _ in paired]) / expected


def chance_among_partners(rows, margins, pooled, apart):
    """Each rating against its partners' ratings of other subjects, with 1/n of the subject's own mixed back in."""
    n = sum(w for w, _ in rows)

    def chance(x, partner, given):
        workload = margins[partner].sum()
        if workload < 1.5 < n:
            return apart[x] @ pooled
        to_others = (apart[x] @ margins[partner] - apart[x, given]) / max(workload - 1, 1e-300)
        return (1 - 1 / n) * to_others + apart[x, given] / n

    by_row = [np.mean([chance(x, *other) for (_, x), other in permutations(row, 2)]) for _, row in rows]
    return np.average(by_row, weights=[w for w, _ in rows])


def delta_se(statistic, n):
    """The delta method for a function of n subjects' weights."""
    slopes = np.array([(statistic(1 + step) - statistic(1 - step)) / 2e-5 for step in 1e-5 * np.eye(n)])
    return slopes.std(ddof=1) * np.sqrt(n)


def linear(k):
    return abs(np.subtract.outer(range(k), range(k))) / (k - 1)


def concordance(x, y, weights=None):
    """Lin (1989), which is Cohen's kappa with quadratic weights."""
    (x_var, both), (_, y_var) = np.cov(x, y, aweights=weights, ddof=0)
    return 2 * both / (x_var + y_var + np.average(x - y, weights=weights) ** 2)


def interval_alpha(scores):
    """Krippendorff (2011), where nothing is missing."""
    return 1 - scores.var(1, ddof=1).mean() / scores.var(ddof=1)


def random_scores(n, m):
    rng = np.random.default_rng(0)
    return 1000 + rng.normal(size=(n, 1)) + rng.normal(np.arange(m) / 4, size=(n, m))


def width(interval):
    return interval["upper"] - interval["lower"]
