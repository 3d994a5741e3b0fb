"""The figures that explain a coefficient: the tables, and how raters use the scale."""

import numpy as np

from kappa_service.analyses.common.context import Context, whole
from kappa_service.arrays import Floats, Ints, totals
from kappa_service.results.base import Limits, figure
from kappa_service.results.estimate import ChiSquareTest, Diagnostics, RaterShares, Steps
from kappa_service.stats.breakdowns.bias import ChiSquare, bowker, mcnemar_exact_p, stuart_maxwell
from kappa_service.stats.estimators import Estimator
from kappa_service.stats.inference.intervals import wald_limits
from kappa_service.stats.matrices import meetings
from kappa_service.study.ratings import Ratings

MOST_LEVELS_IN_TABLE = 200
_MOST_RATER_SHARES = 400_000


def two_rater_table(context: Context) -> Floats | None:
    paired = context.paired
    k = paired.n_levels
    if paired.n_raters != 2 or not context.study.is_categorical or k > MOST_LEVELS_IN_TABLE:
        return None
    return totals(paired.level[::2] * k + paired.level[1::2], paired.frequency, k * k).reshape(k, k)


def pair_table(context: Context) -> list[list[float]] | None:
    """Return a symmetric table of how many pairs of ratings of one subject have each two levels."""
    k = context.pooled.n_levels
    if not context.study.is_categorical or k > MOST_LEVELS_IN_TABLE:
        return None
    a, b, count = level_pairs(context.pooled)
    table = np.zeros((k, k))
    table[a, b] = table[b, a] = count
    counts: list[list[float]] = (table.round().astype(int) if table.max() < 2**63 else table).tolist()
    return counts


def level_pairs(ratings: Ratings) -> tuple[Ints, Ints, Floats]:
    """Return each pair of values a <= b that occurs, as a, b and the number of pairs of ratings that have them."""
    a, b, count = map(np.concatenate, zip(*meetings(ratings, ratings.level, ratings.frequency), strict=True))
    return a, b, np.where(a == b, (count - ratings.level_totals[a]) / 2, count)


def diagnostics(context: Context, estimator: Estimator, table: Floats | None) -> Diagnostics:
    study, result = context.study, Diagnostics()
    if not study.is_categorical:
        return result
    k = study.ratings.n_levels
    result.pabak = 1 - context.mismatch * k / (k - 1)
    if k == 2:
        result.prevalence_index = float(context.level_totals[0] - context.level_totals[1]) / context.level_totals.sum()
    if table is not None and study.n_sampled is None:  # These tests take a table's counts for subjects.
        _add_symmetry(result, table)
        if estimator.name == "cohen" and not study.is_weighted:
            _add_textbook_cohen(result, table, context.confidence)
    if (use := context.level_use) and len(study.raters) * k <= _MOST_RATER_SHARES:
        shares = np.zeros((len(study.raters), k))
        shares[use.rater, use.level] = use.share
        by_rater = zip(study.raters, use.workload.round().astype(int).tolist(), shares.tolist(), strict=True)
        result.rater_shares = [RaterShares(rater=rater, n_subjects=n, shares=row) for rater, n, row in by_rater]
    if study.is_ordered:
        a, b, count = level_pairs(context.pooled)
        by_steps = totals(b - a, count, k).tolist()
        result.disagreements_by_distance = [
            Steps(distance=steps, count=whole(by_steps[steps])) for steps in range(1, k)
        ]
    return result


def _add_symmetry(result: Diagnostics, table: Floats) -> None:
    n = table.sum()
    result.expected_counts = (np.outer(table.sum(1), table.sum(0)) / n).tolist()
    if len(table) > 2:
        result.bowker, result.stuart_maxwell = _test(bowker(table)), _test(stuart_maxwell(table))
    else:
        result.mcnemar = _test(bowker(table)).replace(exact_p_value=figure(mcnemar_exact_p(table)))
        result.bias_index = float((table[0, 1] - table[1, 0]) / n)


def _test(test: ChiSquare) -> ChiSquareTest:
    return ChiSquareTest(statistic=figure(test.statistic), df=test.df, p_value=figure(test.p_value))


def _add_textbook_cohen(result: Diagnostics, table: Floats, confidence: float) -> None:
    """Add Cohen's (1960) approximate SE and interval, and his highest kappa for these margins."""
    n, rows, columns = float(table.sum()), table.sum(1), table.sum(0)
    p_o, p_e = float(table.trace()) / n, float(rows @ columns) / n**2
    if p_e < 1:
        result.kappa_max = (float(np.minimum(rows, columns).sum()) / n - p_e) / (1 - p_e)
        result.se_cohen_1960 = se = (max(p_o * (1 - p_o), 0) / n) ** 0.5 / (1 - p_e)
        result.ci_cohen_1960 = Limits(*wald_limits((p_o - p_e) / (1 - p_e), se, confidence))
