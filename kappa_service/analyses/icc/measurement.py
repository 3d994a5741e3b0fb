"""Measurement error, for an answer on scores."""

import math
from collections.abc import Callable

import numpy as np
from msgspec.structs import asdict

from kappa_service.arrays import Floats, Ints, distinct, totals
from kappa_service.results.base import ConfidenceInterval, figure
from kappa_service.results.icc import (
    BlandAltman,
    ErrorAsRatio,
    ErrorInRange,
    ErrorSize,
    LimitsOfAgreement,
    Measurement,
    VarianceComponents,
)
from kappa_service.stats.scores import measurement
from kappa_service.stats.scores.anova import Scores
from kappa_service.stats.scores.growth import growth
from kappa_service.stats.scores.icc import Intraclass
from kappa_service.stats.scores.jackknife import Curve
from kappa_service.study.study import Study

_MOST_POINTS, _EXTREME_POINTS = 1000, 50
_DETECTABLE_SEMS = measurement.LIMITS_OF_AGREEMENT * math.sqrt(2)


def curve_interval(curve: Curve, confidence: float) -> ConfidenceInterval | None:
    """Return the curve's limits at this confidence, or None if it has none."""
    lower, upper = curve.limits(confidence)
    return ConfidenceInterval(figure(lower), figure(upper), confidence) if math.isfinite(lower) else None


def measurement_error(study: Study, icc: Intraclass, confidence: float) -> Measurement:
    """Describe the error of the study's scores: in their units and, where it depends on their size, in a better way."""
    error = measurement.error_variance(icc)
    answer = Measurement(**asdict(_error_size(error, confidence)), variance=_components(icc, error, confidence))
    if len(study.raters) == 2:
        pairs = Intraclass(icc.scores.pairs(), raters_sampled=False)
        ccc = measurement.concordance(pairs)
        answer.ccc, answer.ccc_ci = figure(ccc.estimate), curve_interval(ccc, confidence)
        answer.bland_altman = BlandAltman(
            **asdict(_limits_of_agreement(pairs, confidence)),
            raters=study.raters,
            n_pairs=int(pairs.scores.n_paired),
            points=_points(pairs),
        )
    if study.is_categorical:  # a few grades have less room for error at their ends, and their ratios mean nothing
        return answer

    in_units = growth(icc.scores)
    logs = icc.scores.logs() if in_units.is_clear or study.scale == "ratio" else None
    if in_units.is_clear:
        in_logs = logs and growth(logs)
        if in_logs and not in_logs.is_clear and not abs(in_logs.trend) > in_units.trend:
            answer.error_is = "proportional"
        else:
            answer.error_is, answer.by_size = "uneven", [_in_range(icc, rows, confidence) for rows in in_units.thirds]
    if logs and (answer.error_is == "proportional" or study.scale == "ratio"):
        answer.ratio = _as_ratio(icc, logs, len(study.raters) == 2, confidence)
    return answer


def _components(icc: Intraclass, error: Curve, confidence: float) -> VarianceComponents:
    """Split the variance of a score. In the one-way form, the whole `error` is the residual."""
    subjects = measurement.subjects_variance(icc)
    raters = measurement.raters_variance(icc) if icc.scores.is_two_way else None
    residual = measurement.residual_variance(icc) if raters else error
    return VarianceComponents(
        subjects=figure(subjects.estimate),
        subjects_ci=curve_interval(subjects, confidence),
        raters=figure(raters.estimate) if raters else None,
        raters_ci=curve_interval(raters, confidence) if raters else None,
        residual=figure(residual.estimate),
        residual_ci=curve_interval(residual, confidence),
    )


def _error_size(error: Curve, confidence: float, shown_as: Callable[[Floats], Floats] = np.asarray) -> ErrorSize:
    """Turn a variance of error into the SEM and the smallest detectable change. For logs, `shown_as` is exp."""
    sem = error.mapped(lambda variance: shown_as(np.sqrt(variance)))
    change = error.mapped(lambda variance: shown_as(_DETECTABLE_SEMS * np.sqrt(variance)))
    return ErrorSize(
        sem=figure(sem.estimate),
        sem_ci=curve_interval(sem, confidence),
        smallest_detectable_change=figure(change.estimate),
        smallest_detectable_change_ci=curve_interval(change, confidence),
    )


def _limits_of_agreement(
    pairs: Intraclass, confidence: float, shown_as: Callable[[Floats], Floats] = np.asarray
) -> LimitsOfAgreement:
    """Describe two raters' differences. For logs, `shown_as` is exp, which makes them ratios."""
    bias, lower, upper = (curve.mapped(shown_as) for curve in measurement.bland_altman(pairs))
    return LimitsOfAgreement(
        bias=figure(bias.estimate),
        bias_ci=curve_interval(bias, confidence),
        lower_limit=figure(lower.estimate),
        lower_limit_ci=curve_interval(lower, confidence),
        upper_limit=figure(upper.estimate),
        upper_limit_ci=curve_interval(upper, confidence),
    )


def _as_ratio(icc: Intraclass, logs: Scores, is_pair: bool, confidence: float) -> ErrorAsRatio:
    """Describe the error of the scores' `logs`, turned back into factors (Bland and Altman 1986)."""
    error = measurement.error_variance(Intraclass(logs, icc.raters_sampled))
    limits = _limits_of_agreement(Intraclass(logs.pairs(), False), confidence, np.exp) if is_pair else None
    return ErrorAsRatio(**asdict(_error_size(error, confidence, np.exp)), bland_altman=limits)


def _in_range(icc: Intraclass, rows: Ints, confidence: float) -> ErrorInRange:
    """Describe the error of the subjects in these rows alone."""
    scores = icc.scores.take(rows)
    means = scores.ratings.row_sums(scores.values[scores.ratings.level]) / scores.size
    size = _error_size(measurement.error_variance(Intraclass(scores, icc.raters_sampled)), confidence)
    return ErrorInRange(
        **asdict(size), lowest=float(means.min()), highest=float(means.max()), n_subjects=int(scores.n_subjects)
    )


def _points(pairs: Intraclass) -> list[list[float]]:
    """List the dots of a Bland-Altman plot, each as its mean, its difference and its count.

    They are in the order of their differences, so that an even sample keeps the share that lies outside the limits.
    """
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
