"""How many subjects a study needs, under three models of raters that give the same kappa.

With more than two ratings a subject, or more than two levels, the models differ in how precise that kappa is. The
estimate has the variance V(kappa) / n, where V is that of one subject's influence under the model. So a plan is near

    n = V(kappa) (t / half-width)^2   or   n = ((t sqrt(V) + z_power sqrt(V(kappa))) / (kappa - bar))^2,

where t is the interval's quantile. A small study needs a few more, for the default interval's pseudo-subjects.
"""

from bisect import bisect_left
from collections.abc import Callable
from dataclasses import dataclass
from typing import NamedTuple, TypeAlias

import numpy as np
from scipy.special import ndtr, ndtri, stdtrit

from kappa_service.arrays import Floats
from kappa_service.stats.inference.prior import SPLIT_MASS, SPLIT_SCALE

FEWEST_SUBJECTS = 10


class SubjectKinds(NamedTuple):
    """Subjects are of several kinds, and a subject's ratings are independent draws from its kind's `habits`."""

    shares: Floats  # of the subjects, for each kind
    habits: Floats  # the chance of each level, with a row for each kind


RaterModel: TypeAlias = Callable[[Floats, Floats, float], SubjectKinds]  # from prevalence, distances and kappa


def guessing(prevalence: Floats, distances: Floats, kappa: float) -> SubjectKinds:
    """A rater sees the true level with probability sqrt(kappa), and otherwise guesses by prevalence."""
    return SubjectKinds(prevalence, np.sqrt(kappa) * np.eye(len(prevalence)) + (1 - np.sqrt(kappa)) * prevalence)


def clear_or_not(prevalence: Floats, distances: Floats, kappa: float) -> SubjectKinds:
    """A share kappa of the subjects is clear to every rater, and on the rest they all guess by prevalence."""
    return SubjectKinds(np.append(kappa * prevalence, 1 - kappa), np.vstack([np.eye(len(prevalence)), prevalence]))


def latent_score(prevalence: Floats, distances: Floats, kappa: float) -> SubjectKinds:
    """A rater sees a normal score with normal error, and cuts it into levels. The error is set to give this kappa."""
    from scipy.optimize import brentq

    chance = prevalence @ distances @ prevalence

    def shortfall(log_error: float) -> float:
        shares, habits = _kinds_by_score(prevalence, np.exp(log_error))
        return float(1 - shares @ ((habits @ distances) * habits).sum(1) / chance - kappa)

    if shortfall(0) >= 0:
        return SubjectKinds(np.ones(1), prevalence[None])
    return _kinds_by_score(prevalence, np.exp(brentq(shortfall, -25, 0, xtol=1e-7)))


def _kinds_by_score(prevalence: Floats, error: float) -> SubjectKinds:
    """Slice the true score into kinds, most finely near the cuts. `error` is an SD, where a seen score's is 1."""
    cuts, signal = ndtri(np.clip(prevalence.cumsum()[:-1], 1e-15, 1 - 1e-15)), np.sqrt(1 - error**2)
    near_cuts = cuts[:, None] + error * np.linspace(-5, 5, int(np.clip(1000 / len(cuts), 3, 201)) | 1)
    edges = np.unique(np.append(np.linspace(-8, 8, 801), (near_cuts / max(signal, 1e-9)).clip(-8, 8)))
    middles = (edges[1:] + edges[:-1]) / 2
    below = ndtr((cuts - signal * middles[:, None]) / error)
    return SubjectKinds(np.diff(ndtr(edges)), np.diff(below, axis=1, prepend=0, append=1))


@dataclass(frozen=True)
class PlannedStudy:
    """All that is assumed of a study, except for its kappa and its number of subjects."""

    prevalence: Floats  # of the levels that occur
    distances: Floats
    n_raters: int
    model: RaterModel

    @property
    def chance_disagreement(self) -> float:
        """The mean distance d_e between two ratings of different subjects."""
        return float(self.prevalence @ self.distances @ self.prevalence)

    def variance(self, kappa: float) -> float:
        """Return V, which is n times the variance of the estimate.

        Two ratings a and b have influence u_ab = ((1 - kappa) ((D p)_a + (D p)_b - d_e) - D_ab) / d_e. A subject's is
        the mean over its pairs, so it is a U-statistic, whose terms covary by how many ratings they share.
        """
        m, (shares, habits) = self.n_raters, self.model(self.prevalence, self.distances, kappa)
        to_all, d_e = self.distances @ self.prevalence, self.chance_disagreement
        kernel = ((1 - kappa) * (to_all[:, None] + to_all - d_e) - self.distances) / d_e
        given_one = habits @ kernel
        none_shared = shares @ (habits * given_one).sum(1) ** 2
        one_shared = shares @ (habits * given_one**2).sum(1)
        both_shared = shares @ (habits * (habits @ kernel**2)).sum(1)
        return float(((m - 2) * (m - 3) * none_shared + 4 * (m - 2) * one_shared + 2 * both_shared) / (m * (m - 1)))

    def pseudo_subjects(self, kappa: float) -> tuple[float, float]:
        """Return n times the shift down, and n^2 times the variance, that the default interval's pseudo-subjects add.

        They stand for disagreement that a small study has not yet seen.
        """
        m = self.n_raters
        mass = SPLIT_MASS * np.sqrt(2 / m) * self.distances / self.distances.sum()
        pull = kappa * self.distances * 2 * (m // 2) * (m - m // 2) / (m * (m - 1)) / self.chance_disagreement
        return float((mass * pull).sum()), float(SPLIT_SCALE * (mass * pull**2).sum())


def _fewest_subjects(is_enough: Callable[[int], bool]) -> int:
    """Search for the smallest number of subjects that is enough."""
    return bisect_left(range(2**60), True, FEWEST_SUBJECTS, key=is_enough)


def subjects_for_width(study: PlannedStudy, kappa: float, half_width: float, confidence: float) -> int:
    """Return the fewest subjects with which the default interval has this half-width, on average."""
    variance, from_prior, level = study.variance(kappa), study.pseudo_subjects(kappa)[1], (1 + confidence) / 2
    return _fewest_subjects(
        lambda n: bool(stdtrit(n - 1, level) * np.sqrt(variance / n + from_prior / n**2) <= half_width)
    )


def subjects_for_power(study: PlannedStudy, kappa: float, bar: float, power: float, confidence: float) -> int:
    """Return the fewest subjects with which the default interval lies above the bar, with the chance `power`.

    Its width is estimated, so the larger of the variances at the bar and at the expected kappa is assumed.
    """
    at_kappa, level = study.variance(kappa), (1 + confidence) / 2
    in_interval, (shift, from_prior) = max(at_kappa, study.variance(bar)), study.pseudo_subjects(kappa)

    def is_enough(n: int) -> bool:
        reach = shift / n + stdtrit(n - 1, level) * np.sqrt(in_interval / n + from_prior / n**2)
        return bool(kappa - bar >= reach + ndtri(power) * np.sqrt(at_kappa / n))

    return _fewest_subjects(is_enough)
