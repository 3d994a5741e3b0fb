"""What people would have found on all of a judge's subjects, from the few that they checked.

An outcome runs from 0 to 1: whether a rating is a given level, or its place on the scale. The judge's is x and the
people's is y. On the checked subjects, y is regressed on x with an intercept for each stratum of the judge's ratings,
and the estimate is the mean prediction f over all N subjects:

    estimate  = sum(f_i) / N = sum(g_i y_i) over the checked
    influence = (f_i - estimate) / N + g_i (y_i - f_i) / sqrt(1 - leverage_i)

That is the regression estimator of survey sampling. With one stratum it is prediction-powered inference with a tuned
slope, and with a stratum for each level it is sum_k P(judge gives k) P(people give the level | judge gives k). The
strata keep it right where the judge's rating decided who was checked.

A small sample may show none of a judge's errors. So, as under Jeffreys' prior, half a subject who is a step higher and
half a subject who is a step lower join those with a high x, and likewise those with a low one. The limits follow from
the first three cumulants, by Wilson and Hilferty's cube, and nothing is drawn at random.
"""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from scipy.sparse import csr_array
from scipy.special import stdtrit

from kappa_service.arrays import Floats, Ints, distinct, totals

_FEWEST_CHECKS = 3  # for a stratum to have an intercept of its own
_MOST_SKEW = 2.0  # that of one event's waiting time
_NEGLIGIBLE = 1e-12


@dataclass(frozen=True)
class CheckedSample:
    """A row for each kind of subject that the judge rated."""

    count: Floats
    weight: Floats  # in proportion to 1 / its chance of being checked; 0 if it was not
    stratum: Ints
    cluster: Ints | None


class Estimates(NamedTuple):
    """Each has a value for every outcome."""

    value: Floats
    lower: Floats
    upper: Floats
    more_checks: Floats  # that would halve the interval; NaN if the judge's subjects are too few for that


class _Regression(NamedTuple):
    """Each array has a column for every outcome."""

    predicted: Floats
    pull: Floats  # g: how much of the estimate one subject of the row gives
    residual: Floats  # scaled up for its leverage
    guessed: Floats  # the part of the estimate that rests on a slope which no check shows


def corrected_means(sample: CheckedSample, judge: Floats, people: Floats, step: float, confidence: float) -> Estimates:
    """Estimate the people's mean of each column. `step` is the smallest amount by which two outcomes can differ."""
    count, n_subjects, n_checked = sample.count, sample.count.sum(), sample.count @ (sample.weight > 0)
    fit = _regression(sample, judge, people)
    estimate = count @ fit.predicted / n_subjects
    of_judge = (fit.predicted - estimate) / n_subjects
    kept, unseen = _unseen_errors(count, fit.pull, judge, people, step)
    influence = of_judge + kept * fit.pull * fit.residual

    variance, third = _cumulants(sample, influence)
    independent = count @ influence**2
    design_effect = np.maximum(variance / np.where(independent > 0, independent, np.inf), 1)
    variance += unseen[1] * design_effect + fit.guessed**2 / 4
    third += unseen[2] * design_effect**2

    units = _sum_units(sample, np.sign(sample.weight))
    n_units = n_checked if sample.cluster is None else units.sum() ** 2 / (units @ units)
    if n_units <= 1:
        return Estimates(estimate.clip(0, 1), *np.full((3, len(estimate)), np.nan))
    if sample.cluster is not None:
        variance *= n_units / (n_units - 1)
    z = float(stdtrit(max(n_units - 1, 1), (1 + confidence) / 2))
    skew = (third / np.maximum(variance, _NEGLIGIBLE**2) ** 1.5).clip(-_MOST_SKEW, _MOST_SKEW)
    lower, upper = (estimate + unseen[0] + np.sqrt(variance) * _skewed(score, skew) for score in (-z, z))

    # Only the part of the variance that is not the judge's own shrinks with more checks.
    floor = _cumulants(sample, of_judge)[0]
    room = variance / 4 - floor
    needed = n_checked * (variance - floor) / np.where(room > 0, room, np.nan)
    more = np.where(needed <= n_subjects, needed - n_checked, np.nan)
    return Estimates(
        estimate.clip(0, 1), np.minimum(lower, estimate).clip(0, 1), np.maximum(upper, estimate).clip(0, 1), more
    )


def _regression(sample: CheckedSample, x: Floats, y: Floats) -> _Regression:
    stratum, count, weight = _with_enough_checks(sample), sample.count, sample.weight
    rows = np.arange(len(count))
    stratum_weight = totals(stratum, count * weight)
    within = weight / stratum_weight[stratum]
    mean_of_checked = csr_array((count * within, (stratum, rows)))
    x_mean, y_mean = (np.asarray(mean_of_checked @ values)[stratum] for values in (x, y))
    x_apart = x - x_mean

    # Where the checks of each stratum share one x they show no slope, and the judge is taken at its word.
    squares = (count * weight) @ x_apart**2
    has_slope = squares > _NEGLIGIBLE * stratum_weight.sum()
    per_square = weight[:, None] * x_apart / np.where(has_slope, squares, np.inf)
    predicted = y_mean + np.where(has_slope, count @ (per_square * y), 1) * x_apart

    gap = count @ x_apart / count.sum()
    pull = (within * totals(stratum, count)[stratum] / count.sum())[:, None] + gap * per_square
    leverage = within[:, None] + per_square * x_apart
    residual = (y - predicted) / np.sqrt(np.maximum(1 - leverage, 0.01))
    return _Regression(predicted, pull, residual, np.where(has_slope, 0, gap))


def _with_enough_checks(sample: CheckedSample) -> Ints:
    """Renumber the strata, so that each one with too few checks joins the next that has enough."""
    n_checks = totals(sample.stratum, sample.count * (sample.weight > 0))
    stands = np.flatnonzero(n_checks >= _FEWEST_CHECKS)
    return np.asarray(stands[:-1].searchsorted(sample.stratum))


def _unseen_errors(count: Floats, pull: Floats, x: Floats, y: Floats, step: float) -> tuple[Floats, Floats]:
    """Return the part of its pull that each real subject keeps, and the three cumulants of the pseudo-subjects.

    A pseudo-subject pulls as the heavier of the real ones on its side do, as in Fay and Feuer's (1997) weighted counts.
    """
    kept, cumulants = np.zeros(x.shape), np.zeros((3, x.shape[1]))
    for side in (x, 1 - x):
        own = abs(pull) * side
        total = np.maximum(count @ own, _NEGLIGIBLE)
        heavy, level = count @ (own * abs(pull)) / total, count @ (own * y) / total
        shrinkage = 1 / (1 + step * heavy / total)
        kept += side * shrinkage
        errors = heavy * shrinkage * np.array([np.minimum(step, 1 - level), -np.minimum(step, level)])
        cumulants += [errors.mean(axis=0), (errors**2).mean(axis=0), 2 * (errors**3).mean(axis=0)]
    return kept, cumulants


def _sum_units(sample: CheckedSample, by_row: Floats) -> Floats:
    """Sum over the subjects of each cluster. Without clusters, the rows stay as they are."""
    if sample.cluster is None:
        return by_row
    cluster = distinct(sample.cluster)[1]
    return np.asarray(csr_array((sample.count, (cluster, np.arange(len(cluster))))) @ by_row)


def _cumulants(sample: CheckedSample, influence: Floats) -> tuple[Floats, Floats]:
    """Return the variance and the third cumulant under a Bayesian bootstrap of the subjects or clusters."""
    by_unit = _sum_units(sample, influence)
    count = sample.count if sample.cluster is None else np.ones(len(by_unit))
    return count @ by_unit**2, 2 * count @ (by_unit**2 * by_unit)


def _skewed(z: float, skew: Floats) -> Floats:
    """Return the standardised quantile of a gamma distribution with this skew, at the normal score z."""
    shift = z / 6 - skew / 36
    return 2 * shift * (3 + 3 * shift * skew + (shift * skew) ** 2)
