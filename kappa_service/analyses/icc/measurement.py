"""Measurement error, for an answer on scores."""

import math

import numpy as np

from kappa_service.arrays import distinct, totals
from kappa_service.results.base import ConfidenceInterval, figure
from kappa_service.results.icc import BlandAltman, Measurement, VarianceComponents
from kappa_service.stats.scores import measurement
from kappa_service.stats.scores.icc import Intraclass
from kappa_service.stats.scores.jackknife import Curve
from kappa_service.study.study import Study

_MOST_POINTS, _EXTREME_POINTS = 1000, 50
_DETECTABLE_SEMS = measurement.LIMITS_OF_AGREEMENT * math.sqrt(2)


def curve_interval(curve: Curve, confidence: float) -> ConfidenceInterval | None:
    lower, upper = curve.limits(confidence)
    return ConfidenceInterval(figure(lower), figure(upper), confidence) if math.isfinite(lower) else None


def measurement_error(study: Study, icc: Intraclass, confidence: float) -> Measurement:
    error, subjects = measurement.error_variance(icc), measurement.subjects_variance(icc)
    raters = measurement.raters_variance(icc) if icc.scores.is_two_way else None
    residual = measurement.residual_variance(icc) if raters else error
    sem = error.mapped(np.sqrt)
    change = sem.mapped(lambda value: _DETECTABLE_SEMS * value)
    found = Measurement(
        sem=figure(sem.estimate),
        sem_ci=curve_interval(sem, confidence),
        smallest_detectable_change=figure(change.estimate),
        smallest_detectable_change_ci=curve_interval(change, confidence),
        variance=VarianceComponents(
            subjects=figure(subjects.estimate),
            subjects_ci=curve_interval(subjects, confidence),
            raters=figure(raters.estimate) if raters else None,
            raters_ci=curve_interval(raters, confidence) if raters else None,
            residual=figure(residual.estimate),
            residual_ci=curve_interval(residual, confidence),
        ),
    )
    if len(study.raters) != 2:
        return found
    pairs = icc if study.ratings.is_complete and study.rounds is None else Intraclass(icc.scores.pairs(), False)
    ccc = measurement.concordance(pairs)
    return found.replace(
        bland_altman=_bland_altman(study, pairs, confidence),
        ccc=figure(ccc.estimate),
        ccc_ci=curve_interval(ccc, confidence),
    )


def _bland_altman(study: Study, pairs: Intraclass, confidence: float) -> BlandAltman:
    bias, lower, upper = measurement.bland_altman(pairs)
    return BlandAltman(
        raters=study.raters,
        n_pairs=int(pairs.scores.n_paired),
        bias=figure(bias.estimate),
        bias_ci=curve_interval(bias, confidence),
        lower_limit=figure(lower.estimate),
        lower_limit_ci=curve_interval(lower, confidence),
        upper_limit=figure(upper.estimate),
        upper_limit_ci=curve_interval(upper, confidence),
        points=_points(pairs),
    )


def _points(pairs: Intraclass) -> list[list[float]]:
    """In the order of their differences, so that an even sample keeps the share that lies outside the limits."""
    ratings, values = pairs.scores.ratings, pairs.scores.values
    first, second = ratings.level[0::2], ratings.level[1::2]
    examples, point = distinct(first * ratings.n_levels + second)
    a, b = values[first[examples]], values[second[examples]]
    order = np.argsort(a - b)
    if len(order) > _MOST_POINTS:
        ends, n_between = _EXTREME_POINTS // 2, _MOST_POINTS - _EXTREME_POINTS
        between = np.linspace(ends, len(order) - ends - 1, n_between).astype(np.intp)
        order = np.concatenate([order[:ends], order[between], order[-ends:]])
    a, b = a[order], b[order]
    points: list[list[float]] = np.column_stack(
        [a / 2 + b / 2, a - b, totals(point, ratings.frequency)[order]]
    ).tolist()
    return points
