"""Each level against the rest."""

from collections.abc import Iterator

import numpy as np

from schemas.arrays import Floats, Ints, sorted_keys
from service.analyses.context import Answer, Context
from service.analyses.figures import as_rows, figures_of
from service.stats.budget import charge, produce
from service.stats.distances import Distance
from service.stats.estimators.fleiss import FLEISS
from service.stats.fit import Fit, fit_patterns
from service.stats.levels import LevelSplit, split_levels
from service.stats.matrices import chunks
from service.stats.model import Estimator, Scale
from service.stats.units import by_cluster
from service.stats.weighting import Weighting

_MOST_CELLS_BY_RATER = 5_000_000
_PRESENT_OR_NOT = Distance(1 - np.eye(2))


def level_estimator(context: Context, estimator: Estimator) -> Estimator:
    """The estimator itself; but Fleiss' where a margin for every rater on every level would outgrow the input."""
    if not estimator.by_rater or estimator.two_raters:
        return estimator
    ratings, k = context.patterns(estimator).ratings, len(context.study.levels or ())
    rows = min(float(np.minimum(ratings.sizes, k).sum()) + len(ratings), 3 ** min(ratings.n_raters, 30))
    cells = max(rows * k, rows * len(ratings.level) / len(ratings), ratings.n_raters * k)
    return estimator if cells <= _MOST_CELLS_BY_RATER else FLEISS


def by_level(context: Context, estimator: Estimator) -> list[Answer]:
    """The same coefficient, unweighted, for each level against the rest."""
    unused = {
        "prevalence": 0.0,
        "kappa": None,
        "se_unrestricted": None,
        "specific_agreement": None,
        "bootstrap_ci": None,
    }
    produce(20 * len(context.study.levels or ()))
    answers = [{"level": level, **unused} for level in context.study.levels or ()]
    if not answers or (context.members is not None and not context.members.any()):
        return answers
    patterns = context.patterns(estimator)
    split = split_levels(patterns.ratings, context.members)
    if not len(split.levels):
        return answers
    scale = Scale(_PRESENT_OR_NOT, _PRESENT_OR_NOT, all_pairs=context.uses_singles(estimator))
    fit = fit_patterns(estimator, split.ratings, scale, context.smoothed, Weighting.of(split.frequency.T))
    clusters, frequency = context.study.clusters, context.study.ratings.frequency
    fits = [fit] if clusters is None else _clustered(fit, split, patterns.index, frequency, clusters)
    figures = figures_of(context, fits)
    columns = {key: figures[key] for key in ("kappa", "se_unrestricted", "bootstrap_ci")}
    columns["prevalence"], columns["specific_agreement"] = (x.tolist() for x in split.prevalence_and_agreement())
    for level, found in zip(split.levels.tolist(), as_rows(columns), strict=True):
        answers[level] |= found
    return answers


def _clustered(fit: Fit, split: LevelSplit, index: Ints, frequency: Floats, clusters: Ints) -> Iterator[Fit]:
    """`index` gives each subject's pattern."""
    rows = (index >= 0).nonzero()[0]
    charge(30 * len(split.levels) * len(rows), "Join rare levels, or leave out `clusters`.")
    cluster, order = sorted_keys(clusters.take(rows), clusters.max() + 1)
    rows = rows.take(order)
    pattern, count = index.take(rows), frequency.take(rows)
    for part in chunks(len(split.levels), len(rows), 1 << 16):
        columns, n = np.arange(part.start, part.stop), part.stop - part.start
        unit = split.index(part).take(pattern, 1).ravel()
        problem = np.arange(n).repeat(len(rows))
        yield by_cluster(fit.only(columns), problem, np.tile(cluster, n), unit, np.tile(count, n))
