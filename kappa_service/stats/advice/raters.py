"""Which raters agree less than their colleagues: with each other, with a gold standard, or with themselves.

Two ratings x and y disagree by D(x, y), and add e = m(x) + m(y) - d_e to chance disagreement, where m(x) is the mean
distance from x to all ratings. What they take from kappa is, to first order,

    (D(x, y) - (1 - kappa) e) / d_e,

and that is the value that excess.py tests. On D alone, a rater who always gave the commonest level would look careful.
"""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from kappa_service.arrays import Flags, Floats, Ints, distinct, totals
from kappa_service.lazy import lazy
from kappa_service.stats.advice.excess import (
    FALSE_ALARMS,
    Excess,
    Values,
    between_subjects,
    clear_gap,
    within_subjects,
)
from kappa_service.stats.advice.groups import low_groups
from kappa_service.stats.distances import Distance
from kappa_service.study.ratings import Ratings


@dataclass(frozen=True, eq=False)
class Work:
    """An entry for what one rater did on one subject. A subject's entries are adjacent."""

    subject: Ints
    rater: Ints
    n_raters: int
    frequency: Floats
    cluster: Ints | None
    observed: Floats  # the mean distance to what it is compared with
    chance: Floats  # the mean e of the same comparisons

    @property
    def d_e(self) -> float:
        return float(self.frequency @ self.chance / self.frequency.sum())

    @property
    def kappa(self) -> float:
        """The kappa of all the entries together, or 1 where they never vary."""
        return 1 - float(self.frequency @ self.observed / (self.frequency @ self.chance)) if self.d_e > 0 else 1

    @property
    def n_on_subject(self) -> Floats:
        """For each entry, the number of entries of its subject."""
        return totals(self.subject, None)[self.subject]

    def values(self, value: Floats) -> Values:
        return Values(value, self.rater, self.n_raters, self.frequency, self.cluster)

    def lost_kappa(self) -> Floats:
        """Return what each entry takes from kappa. The mean of these values is 0."""
        return (self.observed - (1 - self.kappa) * self.chance) / (self.d_e if self.d_e > 0 else 1)


def disagreements(ratings: Ratings, distance: Distance) -> tuple[Floats, Floats]:
    """Return each rating's mean distance to the others of its row, of which it needs one, and those pairs' mean e."""
    shares = ratings.level_totals / ratings.level_totals.sum()
    to_all = distance.apply(shares)
    own, n_others = to_all[ratings.level], ratings.each(ratings.n_ratings - 1)
    others = (ratings.each(ratings.row_sums(own)) - own) / n_others
    return distance.to_rest(ratings) / n_others, own + others - shares @ to_all


class LowRaters(NamedTuple):
    """For each rater: how far their kappa lies below their colleagues', or 0 if they do not stand out; and whether
    most of the evidence sets them against others on the same subjects.
    """

    gap: Floats
    is_on_same_subjects: Flags


def among_colleagues(work: Work, group: Ints | None = None, leans: Flags | None = None) -> LowRaters:
    """Find the raters with whom colleagues disagree more than those colleagues do with others.

    With three ratings or more, that is asked within the subject, so hard subjects count against nobody. With two, it is
    asked within the partner, and within the entry's `group`: a careless rater's partner does no worse with them than
    anyone else does. Two raters who only have each other are compared with nobody.

    Pairs cannot tell a poor rater from one who gets the hard subjects. So they count only for a rater whose work is
    mostly in pairs, and not if they look significantly worse than the rest of that work (Hausman 1978).

    A rater who `leans` was singled out by a test that allows for the number of raters, so this one need not.
    """
    lost, r = work.lost_kappa(), work.n_on_subject
    in_panel, in_pair = r > 2, r == 2
    # A rater's errors are also in the others' mean distances, which hides 1 / (r - 1) of the gap.
    scaled = work.values(lost * (r - 1) / np.maximum(r - 2, 1))
    same_subjects = excess = within_subjects(scaled.where(in_panel), work.subject[in_panel])
    is_on_same_subjects = np.ones(work.n_raters, bool)
    if in_pair.any():
        pairs = work.values(lost).where(in_pair)
        other = np.arange(len(pairs.owner)) ^ 1
        stratum = pairs.owner[other]
        if group is not None:
            stratum = distinct(group[in_pair] * work.n_raters + stratum)[1]
        in_pairs = between_subjects(pairs, stratum, linked=stratum[other])
        is_on_same_subjects = same_subjects.information >= in_pairs.information
        is_on_same_subjects |= in_pairs.mean - same_subjects.mean > 1.645 * np.hypot(in_pairs.se, same_subjects.se)
        excess += in_pairs.only(~is_on_same_subjects)
    excess = excess.over_typical()
    is_significant = excess.is_significant()
    if leans is not None:
        is_significant |= leans & (excess.p_values() < 0.05)
    stands_out = is_significant & (excess.mean >= clear_gap(work.kappa))
    return LowRaters(np.where(stands_out, excess.mean, 0), is_on_same_subjects)


@dataclass(frozen=True, eq=False)
class OwnErrors:
    """Disagreement that is one rater's alone: with the gold standard, or with their own other rounds."""

    work: Work
    rows: tuple[Ratings, Distance] | None = None  # where the entries come from ratings, a row of them for each

    @classmethod
    def of(
        cls, ratings: Ratings, distance: Distance, subject: Ints, rater: Ints, n_raters: int, cluster: Ints | None
    ) -> "OwnErrors":
        """Measure the errors in `ratings`, which have a row of two or more for each `rater` and `subject`."""
        observed, chance = (ratings.row_sums(part) / ratings.sizes for part in disagreements(ratings, distance))
        return cls(Work(subject, rater, n_raters, ratings.frequency, cluster, observed, chance), (ratings, distance))

    @lazy
    def on_same_subjects(self) -> Excess:
        work, is_shared = self.work, self.work.n_on_subject > 1
        return within_subjects(work.values(work.lost_kappa()).where(is_shared), work.subject[is_shared])

    def low_raters(self, over_typical: bool = True) -> LowRaters:
        """Find the raters who err more than others on the same subjects, or on subjects that each had alone.

        Without `over_typical`, a rater can stand out even if most raters are as poor.
        """
        work, false_alarms = self.work, FALSE_ALARMS / 4  # gold and rounds each make these two tests

        def gaps(excess: Excess) -> Floats:
            excess = excess.over_typical() if over_typical else excess
            stands_out = excess.is_significant(false_alarms) & (excess.mean >= clear_gap(work.kappa))
            return np.where(stands_out, excess.mean, 0)

        on_shared, is_alone = gaps(self.on_same_subjects), work.n_on_subject == 1
        alone = work.values(work.lost_kappa()).where(is_alone)
        if self.rows is None:
            on_own = gaps(between_subjects(alone, np.zeros(len(alone.owner), np.intp)))
        else:  # a rater's own subjects are a group, with a prevalence of its own
            ratings, distance = self.rows[0].take(np.flatnonzero(is_alone)), self.rows[1]
            on_own = low_groups(ratings, distance, alone.owner, work.n_raters, alone.cluster, false_alarms)
        return LowRaters(np.where(on_shared > 0, on_shared, on_own), on_shared > 0)
