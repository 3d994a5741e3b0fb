"""Each rater's errors against a gold standard."""

from typing import TypedDict

import numpy as np
from scipy import sparse

from kappa_service.analyses.common.context import Context
from kappa_service.analyses.common.shares import share_intervals
from kappa_service.analyses.estimate.diagnostics import MOST_LEVELS_IN_TABLE
from kappa_service.arrays import Floats, Ints, distinct, totals
from kappa_service.limits import check_limit
from kappa_service.results.base import ConfidenceInterval, Figure, figures
from kappa_service.results.judges import LevelErrors
from kappa_service.stats.inference.shares import ShareSums
from kappa_service.study.study import Study

_MOST_TABLE_CELLS = 2_000_000


class Errors(TypedDict):
    accuracy: Figure
    accuracy_ci: ConfidenceInterval | None
    table: list[list[int]] | None
    by_level: list[LevelErrors]


def errors_against_gold(context: Context, rater: Ints, truth: Ints, given: Ints, row: Ints) -> list[Errors]:
    """Return each rater's errors. Rating i is given[i], by rater[i], where gold gave truth[i] in the study's row[i]."""
    study, m, k = context.study, int(rater.max()) + 1, len(context.study.levels)
    check_limit("cells", 16 * m * k, "figures by rater and level", "Pick fewer raters with `raters`.", "/gold")
    units = _Units(context, rater, row)
    everything = units.sum(sparse.csr_array(np.ones((len(row), 1))))
    accuracy = units.share(units.sum(sparse.csr_array(1.0 * (truth == given)[:, None])), everything)
    tables = [None] * m
    if study.is_categorical and k <= MOST_LEVELS_IN_TABLE and m * k * k <= _MOST_TABLE_CELLS:
        cells = totals((rater * k + truth) * k + given, study.ratings.frequency[row], m * k * k)
        tables = cells.reshape(m, k, k).round().astype(int).tolist()
    holds = level_members(study)
    by_level = _by_level(context, units, everything, holds[truth], holds[given], _weights(study, row)) if k else []
    columns = zip(figures(accuracy.share.ravel()), share_intervals(context, accuracy), tables, strict=True)
    return [
        Errors(accuracy=share, accuracy_ci=interval, table=table, by_level=by_level[i * k : (i + 1) * k])
        for i, (share, interval, table) in enumerate(columns)
    ]


def level_members(study: Study) -> sparse.csr_array:
    """Return a matrix with a 1 where a possible rating (row) holds a level (column)."""
    return sparse.csr_array(sparse.eye_array(len(study.levels)) if study.kind.members is None else study.kind.members)


def errors_of_one_rater(
    context: Context, truth: sparse.csr_array, given: sparse.csr_array, matches: Floats
) -> tuple[ShareSums, list[LevelErrors]]:
    """Return the accuracy, and the errors on each level, given each row's true levels, its rating and their match."""
    row = np.arange(len(matches))
    units = _Units(context, 0 * row, row)
    everything, right = (units.sum(sparse.csr_array(x[:, None])) for x in (np.ones(len(row)), matches))
    return units.share(right, everything), _by_level(
        context, units, everything, truth, given, _weights(context.study, row)
    )


def _weights(study: Study, row: Ints) -> Floats | None:
    return None if study.n_sampled is None else (study.ratings.frequency / study.n_sampled)[row]


class _Units:
    """What was sampled independently: a rater's subjects, or their clusters. A matrix has a column for each level."""

    def __init__(self, context: Context, rater: Ints, row: Ints) -> None:
        study, entry = context.study, np.arange(len(row))
        unit, amount, count = entry, np.ones(len(row)), study.ratings.frequency[row]
        if study.clusters is not None:
            n_clusters = study.clusters.max() + 1
            examples, unit = distinct(rater * n_clusters + study.clusters[row], (rater.max() + 1) * n_clusters)
            amount, count, rater = count, np.ones(len(examples)), rater[examples]
        self._of_unit = sparse.csr_array((amount, (unit, entry)))
        self._of_rater = sparse.csr_array((count, (rater, np.arange(len(rater)))))

    def sum(self, by_rating: sparse.csr_array) -> sparse.csr_array:
        return sparse.csr_array(self._of_unit @ by_rating)

    def total(self, by_unit: sparse.csr_array) -> Floats:
        return np.asarray((self._of_rater @ by_unit).toarray())

    def share(self, part: sparse.csr_array, whole: sparse.csr_array) -> ShareSums:
        return ShareSums(*map(self.total, (part, whole, part * part, part * whole, whole * whole)))

    def share_of_rest(self, n: sparse.csr_array, not_part: sparse.csr_array, not_whole: sparse.csr_array) -> ShareSums:
        """Return the `share` of n - `not_part` in n - `not_whole`, expanded so that both matrices stay sparse."""

        def product(a: sparse.csr_array, b: sparse.csr_array) -> Floats:
            return self.total(n * n) - self.total((a + b) * n) + self.total(a * b)

        part, whole = (self.total(n) - self.total(x) for x in (not_part, not_whole))
        return ShareSums(
            part, whole, product(not_part, not_part), product(not_part, not_whole), product(not_whole, not_whole)
        )


def _by_level(
    context: Context,
    units: _Units,
    n: sparse.csr_array,
    truth: sparse.csr_array,
    given: sparse.csr_array,
    weight: Floats | None,
) -> list[LevelErrors]:
    """Return the errors on each level for the first rater, then for the second, and so on."""
    levels = context.study.levels
    actual, claimed, hits = map(units.sum, (truth, given, truth * given))
    sensitivity, precision = units.share(hits, actual), units.share(hits, claimed)
    specificity = units.share_of_rest(n, actual + claimed - hits, actual)
    shares = [
        zip(figures(sums.share.ravel()), _intervals(context, sums, *heavy), strict=True)
        for sums, *heavy in zip((sensitivity, specificity, precision), *_heavy_subjects(given, weight), strict=True)
    ]
    wrong = [(sums.whole - sums.part).round().astype(int).ravel().tolist() for sums in (precision, sensitivity)]
    return [
        LevelErrors(
            level=level,
            sensitivity=detected[0],
            sensitivity_ci=detected[1],
            specificity=cleared[0],
            specificity_ci=cleared[1],
            precision=right[0],
            precision_ci=right[1],
            false_positives=false_positives,
            false_negatives=false_negatives,
        )
        for level, detected, cleared, right, false_positives, false_negatives in zip(
            levels * len(sensitivity.part), *shares, *wrong, strict=True
        )
    ]


def _heavy_subjects(given: sparse.csr_array, weight: Floats | None) -> tuple[list[Floats], list[Floats]]:
    """Return what one more success, and one more failure, would weigh in sensitivity, specificity and precision."""
    if weight is None:
        return [np.zeros(1)] * 3, [np.zeros(1)] * 3
    squares, sums = weight**2 @ given, weight @ given
    named, not_named = squares / sums.clip(1e-9), (weight @ weight - squares) / (weight.sum() - sums).clip(1e-9)
    return [named, not_named, named], [not_named, named, named]


def _intervals(context: Context, sums: ShareSums, success: Floats, failure: Floats) -> list[ConfidenceInterval | None]:
    """Return the intervals, allowing on each side for a heavy subject that a weighted sample may have missed."""
    plain = share_intervals(context, sums)
    if not (success.any() or failure.any()):
        return plain
    lowest, highest = (share_intervals(context, sums.with_heavy_unit(*unit)) for unit in ((failure, 0), (success, 1)))
    return [
        own
        and low
        and high
        and own.replace(lower=min(own.lower or 0, low.lower or 0), upper=max(own.upper or 0, high.upper or 0))
        for own, low, high in zip(plain, lowest, highest, strict=True)
    ]
