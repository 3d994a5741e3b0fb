"""Dawid and Skene (1979): each rater has a confusion matrix, and each subject a true level, both fitted by EM.

Plain EM overfits raters with few ratings, and then loses to the majority. Three changes prevent that:

- A rater's accuracy is shrunk to the crowd's, and each row of their matrix to what that accuracy implies. The less
  the raters really differ, the stronger the shrinkage, so that where they are all alike the result is the majority.
- The levels' prevalence stays that of the first vote. A free one drifts to explain hard subjects.
- Raters are scored partly against that vote, and not only against the model's own labels.
"""

import numpy as np
from scipy.sparse import csr_array

from kappa_service.arrays import Floats, Ints, distinct, ranges, starts_of, totals
from kappa_service.stats.consensus.votes import Decision, highest, places_in_tally
from kappa_service.study.ratings import Ratings

_COMMON_LEVELS = 2  # in the fit, a subject's true level is one that it was given, or one of this many commonest
_PSEUDO_RATINGS = 2, 100  # the weakest and the strongest shrinkage
_VOTE_SHARE = 0.1
_SETTLED = 1e-4  # the mean change in a subject's posterior
_MOST_STEPS = 25  # later ones only drift between tied labels


def dawid_skene(ratings: Ratings, known: Ints) -> tuple[Decision, Floats]:
    """Each row's likeliest level among those that it was given, and each rater's accuracy.

    `known` is a row's true level, or -1. Support is the level's posterior probability.
    """
    tallied, entry = ratings.tallied(), places_in_tally(ratings)
    options, voted = _possible_levels(tallied, known)
    is_allowed = (known[options.row] < 0) | (known[options.row] == options.level)

    votes = totals(voted[entry], _vote_weights(ratings, known)[ratings.who], len(options.level))
    wins = votes >= np.maximum.reduceat(votes, options.starts[:-1])[options.row] * (1 - 1e-9)
    first_vote = _shares(options, 1.0 * np.where(known[options.row] < 0, wins, is_allowed))
    prevalence = totals(options.level, options.weight * first_vote, ratings.n_levels) + 1
    log_prior = np.where(is_allowed, np.log(prevalence)[options.level], -np.inf)

    # A lone rating of an unknown subject says nothing of its rater.
    weight = (ratings.frequency * ((ratings.sizes >= 2) | (known >= 0)))[options.row]
    confusions, posterior = _Confusions(ratings, options, weight * first_vote), first_vote
    for _ in range(_MOST_STEPS):
        log_odds = log_prior + confusions.log_likelihood(weight * (posterior + _VOTE_SHARE * (first_vote - posterior)))
        largest = np.maximum.reduceat(log_odds, options.starts[:-1])
        odds = np.exp(log_odds - options.each(largest))
        previous, posterior = posterior, _shares(options, odds)
        if options.weight @ abs(posterior - previous) < _SETTLED * ratings.frequency.sum():
            break

    top, is_tied = highest(tallied, posterior[voted])
    accuracy = confusions.final_accuracy(weight * posterior)
    # Under any level that the fit left out, all of a subject's raters have erred.
    prevalence_left = np.maximum(prevalence.sum() - options.row_sums(prevalence[options.level]), 1e-300)
    all_err = ratings.row_sums(np.log((1 - accuracy) / confusions.n_wrong_levels)[ratings.who])
    log_total = np.logaddexp(np.log(options.row_sums(odds)), np.log(prevalence_left) + all_err - largest)
    decision = Decision(tallied.level[top], odds[voted[top]] * np.exp(-log_total), is_tied)
    return decision, np.where(confusions.workload > 0, accuracy, np.nan)


def _possible_levels(tallied: Ratings, known: Ints) -> tuple[Ratings, Ints]:
    """An entry for each row and level that may be its true one; and which of these each entry of the tally is."""
    n, k = len(tallied), tallied.n_levels
    first_key = np.arange(n) * k
    common = np.argsort(-tallied.level_totals, kind="stable")[: min(_COMMON_LEVELS, len(tallied.used_levels))]
    keys = np.concatenate(
        [tallied.row * k + tallied.level, (first_key[:, None] + common).ravel(), (first_key + known)[known >= 0]]
    )
    places, entry = distinct(keys, n * k)
    row, level = np.divmod(keys[places], k)
    return Ratings(starts_of(np.bincount(row)), level, tallied.frequency, k), entry[: len(tallied.level)]


def _vote_weights(ratings: Ratings, known: Ints) -> Floats:
    """Each rater's share of hits on the known subjects, by Laplace's rule: all alike where none is known."""
    truth = known[ratings.row]
    hits, tries = (ratings.rater_sums(ratings.weight * flags) for flags in (truth == ratings.level, truth >= 0))
    return (hits + 1) / (tries + 2)


def _shares(options: Ratings, values: Floats) -> Floats:
    return np.asarray(values / options.row_sums(values)[options.row])


class _Confusions:
    """The raters' confusion matrices, with only the cells (rater, true level, given level) that can occur.

    Methods take `truth`: for each subject's possible level, how many subjects are taken to have it.
    """

    def __init__(self, ratings: Ratings, options: Ratings, truth: Floats) -> None:
        k, sizes = ratings.n_levels, ratings.sizes[options.row]
        keys = (ratings.who * k * k + ratings.level)[ranges(ratings.starts[options.row], sizes)]
        keys += (options.level * k).repeat(sizes)
        places, cell = distinct(keys, ratings.n_raters * k * k)
        self._in_cell = csr_array((np.ones(len(cell)), cell, starts_of(sizes)), shape=(len(sizes), len(places)))
        self._by_cell = self._in_cell.T

        rater_and_true, given = np.divmod(keys[places], k)
        self._rater, self._is_hit = rater_and_true // k, rater_and_true % k == given
        self._first_of_row, self._row = distinct(rater_and_true, ratings.n_raters * k)
        self.n_wrong_levels = max(len(ratings.used_levels) - 1, 1)

        counts = self._counts(truth)
        self.workload = totals(self._rater, counts, ratings.n_raters)
        self._rater_shrinkage = self._shrinkage_of_raters(counts)
        self._row_shrinkage = self._shrinkage_of_rows(counts)

    def _counts(self, truth: Floats) -> Floats:
        return np.asarray(self._by_cell @ truth)

    def final_accuracy(self, truth: Floats) -> Floats:
        """Raters differ more against the model's labels than against the first vote, so they are shrunk less."""
        counts = self._counts(truth)
        return self._accuracy(counts, self._shrinkage_of_raters(counts))

    def _accuracy(self, counts: Floats, shrinkage: float) -> Floats:
        hits, crowd = self._hits(counts)
        return (hits + shrinkage * crowd) / (self.workload + shrinkage)

    def log_likelihood(self, truth: Floats) -> Floats:
        """Of a subject's ratings under each of its possible levels, with the matrices fitted to `truth`."""
        counts, pseudo = self._counts(truth), self._row_shrinkage
        chance = (counts + pseudo * self._implied(counts)) / (totals(self._row, counts)[self._row] + pseudo)
        return np.asarray(self._in_cell @ np.log(chance))

    def _hits(self, counts: Floats) -> tuple[Floats, float]:
        """Each rater's hits, and the crowd's accuracy. With nothing to go by, that is taken as 3 in 4."""
        hits = totals(self._rater, counts * self._is_hit, len(self.workload))
        return hits, float((hits.sum() + 0.75) / (self.workload.sum() + 1))

    def _implied(self, counts: Floats) -> Floats:
        """Each cell's chance if its rater were as accurate on every level, and spread their errors evenly."""
        accuracy = self._accuracy(counts, self._rater_shrinkage)[self._rater]
        return np.asarray(np.where(self._is_hit, accuracy, (1 - accuracy) / self.n_wrong_levels))

    def _shrinkage_of_raters(self, counts: Floats) -> float:
        hits, crowd = self._hits(counts)
        return _pseudo_ratings(float(np.sum((hits - self.workload * crowd) ** 2)), self.workload, crowd * (1 - crowd))

    def _shrinkage_of_rows(self, counts: Floats) -> float:
        n, accuracy = (
            totals(self._row, counts),
            self._accuracy(counts, self._rater_shrinkage)[self._rater[self._first_of_row]],
        )
        squared_chances = accuracy**2 + (1 - accuracy) ** 2 / self.n_wrong_levels
        # The sum of (count - n chance)^2, multiplied out so that it takes in the cells that cannot occur.
        squares = counts @ (counts - 2 * n[self._row] * self._implied(counts)) + n**2 @ squared_chances
        return _pseudo_ratings(float(squares), n, 1 - squared_chances)


def _pseudo_ratings(squares: float, n: Floats, variance: Floats | float) -> float:
    """The strength s of a Dirichlet prior, by the method of moments.

    Counts out of n then have squared deviations of n variance (1 + (n - 1) / (s + 1)), on average.
    """
    least, most = _PSEUDO_RATINGS
    excess = squares - np.sum(n * variance)
    if excess <= 0:
        return most
    return float(np.clip(np.sum(n * (n - 1) * variance) / excess - 1, least, most))
