"""The formulas at the top of each estimator's file and of inference/intervals.py, written out as they stand there."""

from itertools import combinations, permutations

import numpy as np
import pytest
from pytest import approx
from scipy import stats

from kappa_service.dispatch.catalogue import ANALYSES
from tests.data import random_rows
from tests.definitions import linear

K = 4
DISTANCES = {"unweighted": 1 - np.eye(K), "linear": linear(K), "quadratic": linear(K) ** 2}
each_distance = pytest.mark.parametrize("weights", DISTANCES)


def engine(name, rows, **options):
    found = ANALYSES[name].answer({"levels": list(range(K)), "ratings": rows, "bootstrap": False, **options})
    return approx((found.kappa, found.se_unrestricted**2, found.se_null**2), rel=1e-12)


def with_gaps(m):
    return [row for row in random_rows(m, 60, m, K, missing=0.3) if m - row.count(None) >= 2]


def by_subject(rows, D):
    """o_i, r_i and s_i."""
    given = [[x for x in row if x is not None] for row in rows]
    o = np.array([np.mean([D[pair] for pair in permutations(row, 2)]) for row in given])
    r = np.array([len(row) for row in given])
    return o, r, np.array([np.bincount(row, minlength=K) for row in given]) / r[:, None]


def V(first, second, D):
    centred = D - (D @ second)[:, None] - D @ first + first @ D @ second
    return first @ centred**2 @ second


def under_uniform_guessing(r, D):
    pi, d_e = np.full(K, 1 / K), D.mean()
    U = np.mean((D @ pi - d_e) ** 2)
    return np.sum(2 * V(pi, pi, D) / (r * (r - 1)) + 4 * U / r) / (len(r) ** 2 * d_e**2)


@each_distance
def test_cohen(weights):
    rows, D, n = random_rows(1, 60, 2, K), DISTANCES[weights], 60
    p = np.array([[rows.count([a, b]) for b in range(K)] for a in range(K)]) / n
    r, c = p.sum(1), p.sum(0)
    d_e = r @ D @ c
    kappa, e = 1 - np.sum(p * D) / d_e, (D @ c)[:, None] + D @ r - d_e
    unrestricted = np.sum(p * ((1 - kappa) * e - D) ** 2) / (n * d_e**2)
    null = np.sum(np.outer(r, c) * (e - D) ** 2) / (n * d_e**2)
    assert (kappa, unrestricted, null) == engine("cohen", rows, weights=weights)


@each_distance
@pytest.mark.parametrize(("name", "m", "ddof"), [("fleiss", 5, 1), ("scott", 2, 0)])
def test_fleiss_and_scott(weights, name, m, ddof):
    rows, D = with_gaps(m), DISTANCES[weights]
    (o, r, s), n = by_subject(rows, D), len(rows)
    pi = s.mean(0)
    d_e = pi @ D @ pi
    kappa, e = 1 - o.mean() / d_e, 2 * s @ D @ pi - d_e
    unrestricted = np.sum(((1 - kappa) * e - o) ** 2) / (n * (n - ddof) * d_e**2)
    null = np.sum(2 * V(pi, pi, D) / (r * (r - 1))) / (n**2 * d_e**2)
    assert (kappa, unrestricted, null) == engine(name, rows, weights=weights)


@each_distance
def test_brennan_prediger(weights):
    rows, D = with_gaps(5), DISTANCES[weights]
    (o, r, _), n, d_e = by_subject(rows, D), len(rows), D.mean()
    unrestricted = np.sum((o - o.mean()) ** 2) / (n * (n - 1) * d_e**2)
    expected = 1 - o.mean() / d_e, unrestricted, under_uniform_guessing(r, D)
    assert expected == engine("brennan-prediger", rows, weights=weights)


@each_distance
def test_gwet(weights):
    rows, D = with_gaps(5), DISTANCES[weights]
    (o, r, s), n, f = by_subject(rows, D), len(rows), np.sum(1 - D) / (K * (K - 1))
    pi = s.mean(0)
    d_e = 1 - f * pi @ (1 - pi)
    kappa, e = 1 - o.mean() / d_e, 2 * (1 - f * s @ (1 - pi)) - d_e
    unrestricted = np.sum(((1 - kappa) * e - o) ** 2) / (n * (n - 1) * d_e**2)
    assert (kappa, unrestricted, under_uniform_guessing(r, D)) == engine("gwet", rows, weights=weights)


@pytest.mark.parametrize(("scale", "weights"), [("nominal", "unweighted"), ("interval", "quadratic")])
def test_krippendorff(scale, weights):
    rows, D = with_gaps(5), DISTANCES[weights]
    (o, r, s), n = by_subject(rows, D), len(rows)
    N = r.sum()
    w, c = n * r / N, 1 - 1 / N
    pi = w @ s / n
    d_e = pi @ D @ pi
    alpha = 1 - np.mean(c * w * o) / d_e
    g = w * ((1 - alpha) * (2 * s @ D @ pi - d_e / c) - c * o)
    unrestricted = np.sum((g - g.mean()) ** 2) / (n * (n - 1) * d_e**2)
    null = np.sum(2 * V(pi, pi, D) * r / (r - 1)) / (N**2 * d_e**2)
    assert (alpha, unrestricted, null) == engine("krippendorff", rows, scale=scale)


@each_distance
def test_conger_without_gaps(weights):
    n, m, D = 60, 5, DISTANCES[weights]
    rows = random_rows(2, n, m, K)
    x, o = np.array(rows), by_subject(rows, D)[0]
    P = np.array([np.bincount(own, minlength=K) for own in x.T]) / n
    d_e = np.mean([g @ D @ h for g, h in permutations(P, 2)])
    kappa, Q = 1 - o.mean() / d_e, (P.sum(0) - P) @ D / (m * (m - 1))
    e = d_e + 2 * sum(Q[g, x[:, g]] - P[g] @ Q[g] for g in range(m))
    unrestricted = np.sum(((1 - kappa) * e - o) ** 2) / (n * (n - 1) * d_e**2)
    null = sum(4 * V(g, h, D) for g, h in combinations(P, 2)) / (n * m**2 * (m - 1) ** 2 * d_e**2)
    assert (kappa, unrestricted, null) == engine("conger", rows, weights=weights)


def cohens_parts(rows, real, D):
    """o and e for each of `rows`, with the margins of the `real` ones."""
    r, c = (np.bincount(column, minlength=K) / len(real) for column in np.array(real).T)
    a, b = np.array(rows).T
    return D[a, b], (D @ c)[a] + (D @ r)[b] - r @ D @ c


def fleiss_parts(rows, real, D):
    (o, _, s), pi = by_subject(rows, D), by_subject(real, D)[2].mean(0)
    return o, 2 * s @ D @ pi - pi @ D @ pi


@pytest.mark.parametrize("weights", ["unweighted", "quadratic"])
@pytest.mark.parametrize(
    ("name", "m", "parts"), [("cohen", 2, cohens_parts), ("fleiss", 3, fleiss_parts), ("fleiss", 4, fleiss_parts)]
)
def test_the_default_interval(name, m, parts, weights):
    """The study is so small that the prior and Student's t matter. Its last level is unused."""
    real = [[level] * m for level in (0, 0, 0, 0, 0, 1, 1, 1, 2)] + [[0] * (m - 1) + [1], [2] + [1] * (m - 1)]
    D, n, k, c = DISTANCES[weights], len(real), 3, np.sqrt(2 / m)
    pairs = list((permutations if m % 2 or name == "cohen" else combinations)(range(k), 2))
    pseudo = [[a] * m for a in range(k)] + [[a] * (m // 2) + [b] * (m - m // 2) for a, b in pairs]
    S = sum(D[pair] for pair in pairs)
    shape = [1] * n + [c / k] * k + [0.225 * c * D[pair] / S for pair in pairs]
    scale = [1] * (n + k) + [2] * len(pairs)

    o, e = parts(real + pseudo, real, D)
    e[n:] = e[n:].clip(0)
    w = np.random.default_rng(0).gamma(shape, scale, (100_000, len(shape)))
    resamples = np.maximum(1 - w @ o / (w @ e), -1)
    q = stats.norm.cdf(stats.t.ppf(0.05, n - 1))

    request = {"levels": list(range(K)), "ratings": real, "weights": weights, "confidence": 0.9}
    limits = ANALYSES[name].answer(request | {"bootstrap": {"resamples": 100_000}}).bootstrap_ci
    assert np.searchsorted(np.sort(resamples), [limits.lower, limits.upper]) / len(w) == approx([q, 1 - q], abs=0.003)
