"""What sways voters besides the answers' worth: the position, a swap of the two, and length."""

import numpy as np

from kappa_service.arrays import Floats, Ints, distinct, totals
from kappa_service.results.base import ConfidenceInterval, Figure, figures
from kappa_service.results.preferences import Habits, LengthGap
from kappa_service.stats.inference.shares import ShareSums, share_limits
from kappa_service.study.votes import PreferenceVotes

Share = tuple[Figure, ConfidenceInterval | None]


def habits(votes: PreferenceVotes, is_person: Floats, pooled: bool = False) -> list[Habits]:
    """Return the habits of each of `votes.raters`, or of all together. `is_person` is 1 for each vote of a person."""
    voter, n_voters = (0 * votes.rater, 1) if pooled else (votes.rater, len(votes.raters))
    n_units = int(votes.unit.max()) + 1
    examples, cell = distinct(voter * n_units + votes.unit, n_voters * n_units)

    def shares(part: Floats, whole: Floats) -> list[Share]:
        """Divide the sums of each voter's votes. Those on one subject or cluster count as one unit in the interval."""
        if not whole.any():
            return [(None, None)] * n_voters
        part, whole = totals(cell, part * whole), totals(cell, whole)
        terms = part, whole, part**2, part * whole, whole**2
        sums = ShareSums(*(totals(voter[examples], term, n_voters) for term in terms))
        limits = map(figures, share_limits(sums, votes.options.confidence, clustered=whole.max() > 1))
        return [
            (share, None if share is None else ConfidenceInterval(lower, upper, votes.options.confidence))
            for share, lower, upper in zip(figures(sums.share), *limits, strict=True)
        ]

    def wins(sign: Ints) -> list[Share]:
        return shares(1.0 * (sign == votes.outcome), 1.0 * (sign * votes.outcome != 0))

    own = distinct(votes.comparison * len(votes.raters) + votes.rater)[1]  # a rater's votes on one comparison
    columns = (
        np.bincount(voter, minlength=n_voters).tolist(),
        wins(votes.side),
        shares(1.0 * (votes.outcome == 0), np.ones(len(votes))),
        shares(*_held_when_swapped(votes, own)),
        wins(votes.longer),
        shares(*_longer_than_others(votes, own, is_person * (not pooled))),
    )
    return [
        Habits(
            n_votes=n_votes,
            first_share=first[0],
            first_share_ci=first[1],
            tie_share=tie[0],
            tie_share_ci=tie[1],
            swap_consistency=swap[0],
            swap_consistency_ci=swap[1],
            longer_share=longer[0],
            longer_share_ci=longer[1],
            longer_than_people=_as_gap(*gap),
        )
        for n_votes, first, tie, swap, longer, gap in zip(*columns, strict=True)
    ]


def _held_when_swapped(votes: PreferenceVotes, own: Ints) -> tuple[Floats, Floats]:
    """For each vote, return the share of its rater's votes in the other order that say the same, and its weight.

    A rater's votes on one comparison share a weight of 1, if they saw both orders.
    """
    n_cells = int(own.max()) + 1
    if n_cells == len(votes):
        return np.zeros(len(votes)), np.zeros(len(votes))
    counts = totals(own * 9 + (votes.side + 1) * 3 + votes.outcome + 1, None, n_cells * 9).reshape(-1, 3, 3)
    n_same, n_shown = counts[own, 1 - votes.side, votes.outcome + 1], counts.sum(axis=2)
    n_swapped = n_shown[own, 1 - votes.side] * (votes.side != 0)
    return n_same / np.maximum(n_swapped, 1), (n_swapped > 0) / n_shown[own, votes.side + 1] / 2


def _longer_than_others(votes: PreferenceVotes, own: Ints, is_person: Floats) -> tuple[Floats, Floats]:
    """For each vote, return whether the longer answer won, less its share of the other people's wins; and its weight.

    The gap runs from -1 to 1, and is returned as a share from 0 to 1, which gives it that interval.
    """
    lead, n_wins = (
        totals(votes.comparison, is_person * values)[votes.comparison] - totals(own, is_person * values)[own]
        for values in (votes.outcome, abs(votes.outcome))
    )
    gap = votes.longer * (votes.outcome - lead / np.maximum(n_wins, 1)) / 2
    return (gap + 1) / 2, 1.0 * (votes.longer * votes.outcome * n_wins != 0)


def _as_gap(share: Figure, interval: ConfidenceInterval | None) -> LengthGap | None:
    if share is None or interval is None or interval.lower is None or interval.upper is None:
        return None
    return LengthGap(2 * interval.lower - 1, 2 * interval.upper - 1, interval.confidence, difference=2 * share - 1)
