"""Dawid and Skene (1979): each rater has a confusion matrix, and each subject a true level, both fitted by EM.

Plain EM overfits raters with few ratings, and then loses to the majority. Three changes prevent that:

- The matrices are drawn towards the crowd's, so that where raters are all alike the result is the majority.
- The levels' prevalence stays that of the first vote. A free one drifts to explain hard subjects.
- Raters are scored partly against that vote, and not only against the model's own labels.

The model takes a subject's m ratings for independent, but a hard subject misleads many raters at once. So its log odds
are divided by the design effect 1 + (m - 1) rho before they are given as support. That changes no label.
"""

import numpy as np
from scipy.sparse import csr_array

from kappa_service.arrays import Floats, Ints, distinct, starts_of, totals
from kappa_service.stats.consensus.confusions import Confusions, OrderedConfusions
from kappa_service.stats.consensus.votes import Decision, highest, nearest_level, places_in_tally
from kappa_service.study.ratings import Ratings

_COMMON_LEVELS = 2  # in the fit, a subject's true level is one that it was given, or one of this many commonest
_VOTE_SHARE = 0.1
_SETTLED = 1e-4  # the mean change in a subject's posterior
_MOST_STEPS = 25  # later ones only drift between tied labels
_SHARED_ERROR = 0.35  # rho, which was set on public crowds with known answers
_BENEFIT_OF_DOUBT = 0.25  # in subjects agreed on; it leaves nearly a whole vote to a rater with few ratings


def dawid_skene(ratings: Ratings, known: Ints, is_ordered: bool = False) -> tuple[Decision, Floats]:
    """Return each row's final level, and each rater's accuracy. `known` is a row's true level, or -1.

    A nominal level is the likeliest of those that the row was given, and an ordered one is the posterior median.
    """
    tallied, entry = ratings.tallied(), places_in_tally(ratings)
    options, voted = _possible_levels(tallied, known, is_ordered)
    is_allowed = (known[options.row] < 0) | (known[options.row] == options.level)

    vote_weight = _vote_weights(ratings, known, _attention(ratings, tallied, entry))
    votes = totals(voted[entry], vote_weight[ratings.who], len(options.level))
    is_top = votes >= np.maximum.reduceat(votes, options.starts[:-1])[options.row] * (1 - 1e-9)
    wins = _medians(options, _shares(options, votes)) if is_ordered else is_top
    first_vote = _shares(options, 1.0 * np.where(known[options.row] < 0, wins, is_allowed))
    prevalence = totals(options.level, options.weight * first_vote, ratings.n_levels) + 1
    log_prior = np.where(is_allowed, np.log(prevalence)[options.level], -np.inf)
    del entry, votes, is_top, wins  # A crowd of millions needs their memory for the fit.

    # A lone rating of an unknown subject says nothing of its rater.
    weight = (ratings.frequency * ((ratings.sizes >= 2) | (known >= 0)))[options.row]
    confusions = (OrderedConfusions if is_ordered else Confusions)(ratings, options, weight * first_vote)
    posterior = first_vote
    for _ in range(_MOST_STEPS):
        log_odds = log_prior + confusions.log_likelihood(weight * (posterior + _VOTE_SHARE * (first_vote - posterior)))
        largest = np.maximum.reduceat(log_odds, options.starts[:-1])
        log_odds -= options.each(largest)
        previous, posterior = posterior, _shares(options, np.exp(log_odds))
        if options.weight @ abs(posterior - previous) < _SETTLED * ratings.frequency.sum():
            break

    accuracy = confusions.final_accuracy(weight * posterior)
    n_wrong_levels, has_work = confusions.n_wrong_levels, confusions.workload > 0
    del confusions, first_vote, weight, log_prior
    design_effect = 1 + (ratings.n_ratings - 1) * _SHARED_ERROR
    odds = np.exp(log_odds / options.each(design_effect))
    if is_ordered:
        decision = _posterior_median(tallied, options, posterior, _shares(options, odds))
    else:
        # Under any level that the fit left out, all of a subject's raters have erred.
        prevalence_left = prevalence.sum() - options.row_sums(prevalence[options.level])
        all_err = ratings.row_sums(np.log((1 - accuracy) / n_wrong_levels)[ratings.who])
        log_left = np.where(prevalence_left > 0.5, np.log(np.fmax(prevalence_left, 1)) + all_err - largest, -np.inf)
        log_total = np.logaddexp(np.log(options.row_sums(odds)), log_left / design_effect)
        top, is_tied = highest(tallied, posterior[voted])
        decision = Decision(tallied.level[top], odds[voted[top]] * np.exp(-log_total), is_tied)
    return decision, np.where(has_work, accuracy, np.nan)


def _possible_levels(tallied: Ratings, known: Ints, is_ordered: bool) -> tuple[Ratings, Ints]:
    """Return an entry for each row and level that may be its true one, and which of these each vote is for.

    Beside the levels that a row was given, these are the study's commonest, or the three around the row's mean.
    """
    n, k = len(tallied), tallied.n_levels
    if is_ordered:
        mean = tallied.row_sums(tallied.votes * tallied.level) / tallied.n_ratings
        others = (nearest_level(mean, np.arange(k, dtype=float), (k - 1) / 2)[:, None] + [-1, 0, 1]).clip(0, k - 1)
    else:
        others = np.argsort(-tallied.level_totals, kind="stable")[: min(_COMMON_LEVELS, len(tallied.used_levels))]
    first_key = np.arange(n) * k
    keys = np.concatenate(
        [tallied.row * k + tallied.level, (first_key[:, None] + others).ravel(), (first_key + known)[known >= 0]]
    )
    places, entry = distinct(keys, n * k)
    row, level = np.divmod(keys[places], k)
    return Ratings(starts_of(np.bincount(row)), level, tallied.frequency, k), entry[: len(tallied.level)]


def _vote_weights(ratings: Ratings, known: Ints, attention: Floats) -> Floats:
    """Weigh each rater's first vote by their `attention`, and by their share of hits on the known subjects.

    More hits than any one level would earn show attention too, though the other raters may disagree.
    """
    truth = known[ratings.row]
    hits, tries = (ratings.rater_sums(ratings.weight * flags) for flags in (truth == ratings.level, truth >= 0))
    by_level = totals(known + 1, ratings.frequency, ratings.n_levels + 1)[1:]
    by_one_level = tries * by_level.max() / max(by_level.sum(), 1)
    on_known = (hits - by_one_level) / (tries - by_one_level + 1)
    return np.asarray((hits + 1) / (tries + 2) * np.maximum(attention, on_known))


def _attention(ratings: Ratings, tallied: Ratings, entry: Ints) -> Floats:
    """Return each rater's agreement with the others beyond chance, as a share of half the crowd's, and at most 1.

    Raters who always give one level can form a majority, but they never agree by more than chance.
    """
    m, k, n_others = ratings.n_raters, ratings.n_levels, ratings.each(ratings.n_ratings - 1)
    weight = ratings.weight * (n_others > 0)
    n, per_pair = ratings.rater_sums(weight), weight / np.maximum(n_others, 1)
    # A rater's own count of each level, and that of the others on the same subjects, give their chance agreement.
    examples, cell = distinct(ratings.who * k + ratings.level, m * k)
    rater, level = ratings.who[examples], ratings.level[examples]
    rated = csr_array((per_pair, ratings.who, ratings.starts), (len(ratings), m))
    tallies = csr_array((tallied.votes, tallied.level, tallied.starts), (len(ratings), k))
    by_others = (rated.T @ tallies)[rater, level] - totals(cell, per_pair)
    chance = totals(rater, totals(cell, weight) * by_others, m) / np.maximum(n, 1)
    beyond = np.maximum(ratings.rater_sums(per_pair * (tallied.votes[entry] - 1)) - chance, 0)
    enough = n * beyond.sum() / max(n.sum(), 1) / 2
    return np.asarray(np.minimum((beyond + _BENEFIT_OF_DOUBT) / (enough + _BENEFIT_OF_DOUBT), 1))


def _medians(options: Ratings, shares: Floats) -> Floats:
    """Return 1 for each row's median level and 0 for the rest, or 1/2 each for two levels that share the middle."""
    reached = shares.cumsum()
    reached -= options.each((reached - shares)[options.starts[:-1]])
    return np.asarray(sum((reached - shares < half) & (half <= reached) for half in (0.5 - 1e-6, 0.5 + 1e-6)) / 2)


def _posterior_median(tallied: Ratings, options: Ratings, posterior: Floats, support: Floats) -> Decision:
    """Choose each row's posterior median, within the range of its ratings. `support` is that of each option."""
    medians, centre = _medians(options, posterior), float(np.average(tallied.level, weights=tallied.weight))
    middle = options.row_sums(medians * options.level)
    level = nearest_level(middle, np.arange(tallied.n_levels, dtype=float), centre)
    level = level.clip(tallied.level[tallied.starts[:-1]], tallied.level[tallied.starts[1:] - 1])
    is_tied = options.row_sums(medians**2) < 1
    return Decision(level, options.row_sums(support * (options.level == options.each(level))), is_tied)


def _shares(options: Ratings, values: Floats) -> Floats:
    """Scale the values of each row so that they add up to 1."""
    return np.asarray(values / options.row_sums(values)[options.row])
