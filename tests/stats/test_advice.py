"""The moments behind the advice, against every shuffle and against closed forms."""

from itertools import combinations, permutations, product

import numpy as np
from pytest import approx
from scipy import stats

from kappa_service.stats.advice.excess import Excess, Values, between_subjects, clear_gap, within_subjects
from kappa_service.stats.advice.levels import Disputes


def values(value, owner, cluster=None):
    owner = np.array(owner)
    return Values(np.array(value, float), owner, owner.max() + 1, np.ones(len(owner)), cluster)


def test_the_moments_within_subjects_are_those_of_every_shuffle():
    subjects = [(0, 0, 1), (2, 0.5, 0, 0), (1, 3, 7)]
    shuffles = product(*map(permutations, subjects))
    scores = np.array([sum(own[0] - np.mean(own) for own in shuffle) for shuffle in shuffles])

    excess = within_subjects(
        values(np.concatenate(subjects), [0, 1, 2, 0, 1, 2, 3, 0, 1, 2]), np.repeat(range(3), [3, 4, 3])
    )

    assert excess.score[0] == approx(scores[0])
    assert excess.variance[0] == approx(np.mean(scores**2))
    assert excess.third_cumulant[0] == approx(np.mean(scores**3))


def test_two_owners_within_subjects_give_mcnemars_statistic():
    """With 12 subjects one way and 3 the other, it is (12 - 3)^2 / (12 + 3)."""
    pairs = np.repeat([[1, 0], [0, 1], [1, 1], [0, 0]], [12, 3, 5, 20], 0)
    excess = within_subjects(values(pairs.ravel(), [0, 1] * 40), np.arange(40).repeat(2))

    assert excess.score[0] ** 2 / excess.variance[0] == approx(81 / 15)
    assert excess.mean[0] == approx(9 / 40)


def test_the_variance_between_subjects_is_that_of_every_shuffle():
    value = np.array([0, 0, 0, 1, 1, 4, 0, 2.5])
    scores = np.array([sum(own) - 3 * value.mean() for own in combinations(value, 3)])

    excess = between_subjects(values(value, [0, 0, 0, 1, 1, 2, 2, 2]), np.zeros(8, int))

    assert excess.variance[0] == approx(np.mean(scores**2))
    assert excess.mean[0] == approx(value[:3].mean() - value[3:].mean())


def test_three_raters_in_pairs_count_the_third_pair_twice():
    """A's score is (AB - BC) / 2 + (AC - BC) / 2 in the pairs' sums, whose variance is (1 + 1 + 4) / 4 of one sum's."""
    n, pairs = 100, np.repeat([[0, 1], [0, 2], [1, 2]], 100, 0)
    partner, value = pairs[:, ::-1].ravel(), np.tile([1, 1, -1, -1], 150)

    excess = between_subjects(values(value, pairs.ravel()), partner, linked=pairs.ravel())

    assert excess.variance == approx([1.5 * n * 200 / 199] * 3)


def test_copies_within_a_cluster_add_no_evidence():
    value, owner = np.random.default_rng(0).exponential(size=(10, 3)), np.tile(range(3), 10)
    once = within_subjects(values(value.ravel(), owner), np.arange(10).repeat(3))
    copies = values(value.repeat(5, 0).ravel(), np.tile(owner, 5), np.arange(10).repeat(15))

    copied = within_subjects(copies, np.arange(50).repeat(3))

    assert copied.mean == approx(once.mean)
    assert copied.se == approx(once.se)
    assert copied.p_values() == approx(once.p_values())


def test_the_tail_is_exact_for_a_sum_of_exponentials():
    """Ten of them have a mean and a variance of 10, and a third cumulant of 20."""
    excess = Excess(*np.array([[25 - 10], [10], [10], [20]], float))

    assert excess.p_values()[0] == approx(stats.gamma.sf(25, 10))


def test_a_gap_is_clear_from_a_tenth_or_from_half_of_what_kappa_lacks():
    assert [clear_gap(kappa) for kappa in (0.2, 0.8, 0.96)] == approx([0.1, 0.1, 0.02])


def test_two_raters_disagreements_count_one_each():
    disputes = Disputes(np.arange(3), np.arange(3), np.ones(3), np.array([30.0, 15, 5]), None)

    share, n = disputes.shares(3)

    assert share == approx([0.6, 0.3, 0.1])
    assert n == approx(50)
