"""Which distinctions hold more than their share of the disagreement.

A distinction is a level against the rest, two levels against each other, or a step of an ordered scale. Its share is
held against the largest that evenly spread errors would give it, under any of the usual models: raters who guess in
proportion to the levels' prevalence, who slip to any level alike or, on an ordered scale, who slip to a neighbour.
So neither a common level, nor a rare one, nor the middle of a scale stands out for that alone.

The test is binomial, on the number of independent disagreements that would give the shares the variance that they have
between subjects, or clusters (Rao and Scott 1981).
"""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from scipy.special import betainc, rel_entr

from kappa_service.arrays import Floats, Ints, distinct, ranges, totals
from kappa_service.stats.advice.excess import FALSE_ALARMS
from kappa_service.stats.distances import Distance
from kappa_service.stats.matrices import meetings
from kappa_service.study.ratings import Ratings

_CLEAR_ODDS = 2  # the least ratio of a share's odds to those of even errors that is worth naming


class Distinction(NamedTuple):
    levels: tuple[int, ...]  # one against the rest, or two against each other
    share: float  # of all the disagreement
    evidence: float  # the log likelihood ratio against even errors


@dataclass(frozen=True, eq=False)
class Disputes:
    """The `amount` of disagreement that a `row` has on a `distinction`; the last two fields go by row."""

    row: Ints
    distinction: Ints
    amount: Floats
    frequency: Floats
    cluster: Ints | None

    def shares(self, k: int, sides: int = 1) -> tuple[Floats, float]:
        """Return each of k distinctions' share of the disagreement, and the effective number of disagreements.

        One disagreement lies on `sides` distinctions, as a confusion lies on both of its levels.
        """
        unit, distinction, amount, copies = self.row, self.distinction, self.amount, self.frequency
        if self.cluster is not None:
            unit, copies = self.cluster[unit], np.ones(self.cluster.max() + 1)
            examples, cell = distinct(unit * k + distinction, len(copies) * k)
            unit, distinction = unit[examples], distinction[examples]
            amount = totals(cell, amount * self.frequency[self.row])
        of_unit = totals(unit, amount, len(copies)) / sides
        total, squares = float(copies @ of_unit), float(copies @ of_unit**2)
        if not total > 0:
            return np.zeros(k), 0
        share = (totals(distinction, copies[unit] * amount, k) / total).clip(0, 1)
        # Kish's number would hold if all of a unit's disagreement lay on one distinction, which is the worst case.
        n_units, worst = total**2 / squares, squares * float(share @ (1 - share))
        spread = float(copies[unit] @ (amount * (amount - 2 * share[distinction] * of_unit[unit])))
        spread += squares * float(share @ share)
        design_effect = spread / worst if worst > 1e-9 * squares else 1
        # One unit of the worst case is added, since a few units say little of their own variance.
        return share, n_units / min(max(design_effect, 0) + 1 / n_units, 1)


def among_levels(tallies: Ratings, distance: Distance, cluster: Ints | None) -> list[Distinction]:
    """Name the levels of a nominal scale, and the pairs of them, that stand out. A row has an entry for each level."""
    pi, r, k = tallies.mean_shares, tallies.n_ratings, tallies.n_levels
    is_used, per_pair = 1.0 * (pi > 0), 1 / (r * (r - 1))
    amount = tallies.weighted(distance.to_rest(tallies)) * tallies.each(per_pair)
    level_share, n = Disputes(tallies.row, tallies.level, amount, tallies.frequency, cluster).shares(k, sides=2)
    if not n:
        return []
    to_pi, to_any = distance.apply(np.array([pi, is_used]))
    guessing, slipping = pi @ to_pi, pi @ to_any
    level_even = np.maximum(2 * pi * to_pi / guessing, (pi * to_any + is_used * to_pi) / slipping)

    a, b, met = map(np.concatenate, zip(*meetings(tallies, tallies.level, tallies.frequency * per_pair), strict=True))
    apart = distance.between(a, b)
    pair_even = apart * np.maximum(2 * pi[a] * pi[b] / guessing, (pi[a] + pi[b]) / slipping)

    n_tests = is_used.sum() * (is_used.sum() + 1) / 2
    levels = _beyond_even(np.arange(k)[:, None], level_share, level_even, n, n_tests)
    pairs = _beyond_even(np.stack([a, b], 1), met * apart / (met @ apart), pair_even, n, n_tests)
    return _best_accounts([*levels, *pairs])


def among_steps(tallies: Ratings, cluster: Ints | None) -> list[Distinction]:
    """Name the steps of an ordered scale that stand out. A row has an entry for each level, in rising order."""
    used, r = tallies.used_levels, tallies.each(tallies.n_ratings)
    k, place, pi = len(used), used.searchsorted(tallies.level), tallies.mean_shares[used]
    so_far = tallies.votes.cumsum()
    below = so_far - tallies.each((so_far - tallies.votes)[tallies.starts[:-1]])
    # The ratings up to an entry disagree with the rest of the row at every step from its level to the next one given.
    n_steps = np.where(below < r, np.roll(place, -1) - place, 0)
    amount = (below * (r - below) / (r * (r - 1))).repeat(n_steps)
    disputes = Disputes(tallies.row.repeat(n_steps), ranges(place, n_steps), amount, tallies.frequency, cluster)
    share, n = disputes.shares(k - 1)
    lower, levels_lower = pi.cumsum()[:-1], np.arange(1, k) / k
    guessing, slipping = lower * (1 - lower), lower * (1 - levels_lower) + (1 - lower) * levels_lower
    even = _largest_share(guessing, slipping, pi[:-1] + pi[1:])
    return _best_accounts(_beyond_even(np.stack([used[:-1], used[1:]], 1), share, even, n, k - 1))


def among_parts(disputes: Disputes, *even_errors: Floats) -> list[Distinction]:
    """Name the levels that stand out where each disagreement is about one level, as with sets of levels or regions.

    Each of `even_errors` is in proportion to what the levels would get under one model of even errors.
    """
    even = _largest_share(*even_errors)
    share, n = disputes.shares(len(even))
    return _best_accounts(_beyond_even(np.arange(len(even))[:, None], share, even, n, int((even > 0).sum())))


def _largest_share(*models: Floats) -> Floats:
    return np.asarray(np.max([model / (model.sum() or 1) for model in models], axis=0))


def _beyond_even(levels: Ints, share: Floats, even: Floats, n: float, n_tests: float) -> list[Distinction]:
    """Test each row of `levels`: is its `share` of n disagreements clearly above the `even` one?"""
    high = np.flatnonzero((share > even) & (even < 1) & (share * (1 - even) >= _CLEAR_ODDS * even * (1 - share)))
    share, even = share[high].clip(0, 1), even[high]
    p_values = betainc(n * share, n * (1 - share) + 1, even)
    evidence = n * (rel_entr(share, even) + rel_entr(1 - share, 1 - even))
    return [
        Distinction(tuple(levels[high[i]].tolist()), float(share[i]), float(evidence[i]))
        for i in np.flatnonzero(p_values * n_tests < FALSE_ALARMS)
    ]


def _best_accounts(distinctions: list[Distinction]) -> list[Distinction]:
    """Keep the likelier account of each level: that it is confused with one other, or that it is vague by itself.

    A vague level drags every other into a pair with it, and a confused pair makes both of its levels look vague.
    """
    kept, explained_by = [], dict[int, int]()
    for distinction in sorted(distinctions, key=lambda each: (-round(each.evidence, 9), -len(each.levels))):
        size = len(distinction.levels)
        if all(explained_by.get(level, size) == size for level in distinction.levels):
            kept.append(distinction)
            explained_by |= dict.fromkeys(distinction.levels, size)
    return sorted(kept, key=lambda each: -round(each.share, 9))
