"""One test of whether an owner's values are higher than other owners': a rater's disagreements, or a group's.

It is the score test of Mantel (1963) within strata. A stratum holds values that are alike if nobody stands out, such as
those of one subject's raters. Where an owner has n_g of a stratum's n values, and p = n_g / n:

    score        the sum over the owner's values of (value - the stratum's mean)
    information  the sum over strata of n_g (1 - p)
    excess       score / information, the owner's mean less the others' in the same strata

Variance and skewness are those of shuffling the owners within strata, so an owner who happens to have a few equal
values does not look certain. Disagreements are rare events, for which the normal tail is far too thin, so the p-value
is that of the gamma distribution with the same three moments.
"""

from dataclasses import dataclass, replace

import numpy as np
from scipy import sparse
from scipy.special import gammaincc

from kappa_service.arrays import Flags, Floats, Ints, distinct, totals

# One sound study in ten may name somebody. That is split in five: raters among colleagues, raters against gold or
# themselves, errors that raters share, levels, and groups. Each part is shared by all whom it could name (Bonferroni).
FALSE_ALARMS = 0.02
_CLEAR_GAP = 0.1  # of kappa
_ROUNDING = 1e-12
_LEAST_SHARE = 0.04  # of a stratum; an owner with less adds under 4% to the variance through linked strata


def clear_gap(kappa: float) -> float:
    """Return the least loss of kappa that is worth naming, since in a large study any difference is significant.

    It is 0.1; or, where agreement is high, half of what kappa lacks, which a rater reaches by erring twice as often.
    """
    return min(_CLEAR_GAP, (1 - kappa) / 2)


def furthest_first(gap: Floats) -> list[int]:
    """List the owners whose gap is above 0, from the largest gap down."""
    owners: list[int] = np.argsort(-gap.round(12), kind="stable")[: np.count_nonzero(gap > 0)].tolist()
    return owners


@dataclass(frozen=True, eq=False)
class Values:
    """Values, each with its owner, the number of subjects that it stands for, and its cluster if there are any."""

    value: Floats
    owner: Ints
    n_owners: int
    frequency: Floats
    cluster: Ints | None = None

    def where(self, keep: Flags) -> "Values":
        if keep.all():
            return self
        cluster = None if self.cluster is None else self.cluster[keep]
        return Values(self.value[keep], self.owner[keep], self.n_owners, self.frequency[keep], cluster)

    def by_owner(self, amounts: Floats | float) -> Floats:
        """Sum an amount over each owner's subjects."""
        return totals(self.owner, self.frequency * amounts, self.n_owners)


@dataclass(frozen=True, eq=False)
class Excess:
    """Each owner's score and information, with the score's variance and third cumulant if nobody stands out."""

    score: Floats
    information: Floats
    variance: Floats
    third_cumulant: Floats

    def __add__(self, other: "Excess") -> "Excess":
        """Join the evidence of two separate sets of subjects."""
        return Excess(
            self.score + other.score,
            self.information + other.information,
            self.variance + other.variance,
            self.third_cumulant + other.third_cumulant,
        )

    def only(self, owners: Flags) -> "Excess":
        """Keep the evidence on these owners, and none on the rest."""
        return Excess(*(part * owners for part in (self.score, self.information, self.variance, self.third_cumulant)))

    @property
    def is_compared(self) -> Flags:
        """Whether each owner shares a stratum with another."""
        return self.information > _ROUNDING

    @property
    def mean(self) -> Floats:
        """Each owner's excess; NaN for one who is compared with nobody."""
        return self.score / np.where(self.is_compared, self.information, np.nan)

    @property
    def se(self) -> Floats:
        return np.sqrt(self.variance) / np.where(self.is_compared, self.information, np.nan)

    def over_typical(self) -> "Excess":
        """Take off the median owner's excess if it is positive, since one excellent rater makes the rest look poor."""
        typical = float(np.median(self.mean[self.is_compared])) if self.is_compared.any() else 0
        return replace(self, score=self.score - max(typical, 0) * self.information)

    def p_values(self) -> Floats:
        """Return the chance of each owner's score or a higher one, or 1 where the score is under one SD."""
        high = np.flatnonzero(self.is_compared & (self.variance > 0) & (self.score > np.sqrt(self.variance)))
        sd = np.sqrt(self.variance[high])
        shape = 4 / np.maximum(self.third_cumulant[high] / sd**3, 0.01) ** 2
        p_values = np.ones(len(self.score))
        p_values[high] = gammaincc(shape, shape + self.score[high] / sd * np.sqrt(shape))
        return p_values

    def is_significant(self, false_alarms: float = FALSE_ALARMS) -> Flags:
        """Flag the owners whose excess is beyond chance, at this chance of a false alarm over all the owners."""
        return self.p_values() * max(int(self.is_compared.sum()), 1) < false_alarms


def within_subjects(values: Values, subject: Ints) -> Excess:
    """Compare owners on the same subjects. Each value's subject has two or more values, one to an owner."""
    size = totals(subject, None)[subject]
    residual = values.value - totals(subject, values.value)[subject] / size
    residual[abs(residual) <= _ROUNDING * abs(values.value)] = 0
    squares = residual * residual
    second, third = (totals(subject, power)[subject] / size for power in (squares, squares * residual))
    second, third = _with_clusters(values, residual, second, third)
    return Excess(*map(values.by_owner, (residual, 1 - 1 / size, second, third)))


def between_subjects(values: Values, stratum: Ints, alike: Ints | None = None, linked: Ints | None = None) -> Excess:
    """Compare owners on different subjects of the same strata.

    Values with one number in `alike` have one spread; by default those of a stratum do. Where every value stands in two
    strata, `linked` holds the other one of each.
    """
    frequency, m = values.frequency, values.n_owners
    alike = stratum if alike is None else alike
    n = totals(stratum, frequency)
    residual = values.value - totals(stratum, frequency * values.value)[stratum] / n[stratum]
    residual[abs(residual) <= _ROUNDING * abs(values.value)] = 0
    n_alike, squares = totals(alike, frequency)[alike], frequency * residual * residual
    second = totals(alike, squares)[alike] / np.maximum(n_alike - 1, n_alike / 2)
    third = totals(alike, squares * residual)[alike] / n_alike
    second, third = _with_clusters(values, residual, second, third)

    # A cell is what one owner has in one stratum. Its values enter the score times 1 - p, and the others times -p.
    examples, cell = distinct(stratum * m + values.owner, len(n) * m)
    owner, in_stratum, n_own = values.owner[examples], stratum[examples], totals(cell, frequency)
    p = n_own / n[in_stratum]

    def cumulant(of_value: Floats, power: int) -> Floats:
        own = totals(cell, frequency * of_value)
        others = totals(in_stratum, own)[in_stratum] - own
        return totals(owner, own * (1 - p) ** power + others * (-p) ** power, m)

    variance = cumulant(second, 2)
    if linked is not None:
        # A value that two of an owner's strata compare them with counts twice in the score, and so four times here.
        sd = np.sqrt(totals(stratum, frequency * second)[in_stratum] / n[in_stratum])
        large = p >= _LEAST_SHARE
        shares = sparse.csr_array(((p * sd)[large], (in_stratum[large], owner[large])), (len(n), m))
        links = sparse.csr_array((frequency, (stratum, linked)), (len(n), len(n)))
        variance += (shares * (links @ shares)).sum(axis=0)
    return Excess(values.by_owner(residual), totals(owner, n_own * (1 - p), m), variance, cumulant(third, 3))


def _with_clusters(values: Values, residual: Floats, second: Floats, third: Floats) -> tuple[Floats, Floats]:
    """Raise each value's second and third moment by what it shares with its owner's other values in its cluster.

    What two or three such values share is pooled over all owners, since one owner seldom has clusters enough.
    """
    if values.cluster is None or not len(residual):
        return second, third
    bound = (int(values.cluster.max()) + 1) * values.n_owners
    cell = distinct(values.cluster * values.n_owners + values.owner, bound)[1]
    size, total = totals(cell, values.frequency), totals(cell, values.frequency * residual)

    def shared(power: int) -> Floats:
        n_products = float((size**power - size).sum())
        products = float((total**power).sum() - values.frequency @ residual**power)
        return np.asarray(max(products, 0) / max(n_products, 1) * np.maximum(size ** (power - 1) - 1, 0)[cell])

    return second + shared(2), third + shared(3)
