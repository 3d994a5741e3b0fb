"""Agreement at each depth of a tree of levels."""

from dataclasses import replace

import numpy as np

from kappa_service.analyses.common.context import Context
from kappa_service.analyses.common.inference import bootstrap_ci, check_intervals, interval_of
from kappa_service.analyses.common.sampled_raters import rater_variance
from kappa_service.arrays import Ints
from kappa_service.results.base import figure
from kappa_service.results.estimate import DepthFigures
from kappa_service.stats.estimators import Estimator
from kappa_service.study.kinds.categories import Categories
from kappa_service.study.kinds.tree import Tree


def by_depth(context: Context, estimator: Estimator) -> list[DepthFigures] | None:
    """Return the same coefficient, unweighted, with each label cut to each depth; None if the levels form no tree."""
    tree = context.study.kind
    if not isinstance(tree, Tree):
        return None
    check_intervals(context, len(tree.by_depth))
    return [_at_depth(context, estimator, depth, node) for depth, node in enumerate(tree.by_depth, 1)]


def _at_depth(context: Context, estimator: Estimator, depth: int, node: Ints) -> DepthFigures:
    study, k = context.study, int(node.max()) + 1
    if k == 1:
        return DepthFigures(depth=depth, n_levels=k, p_o=1.0, kappa=None, se_unrestricted=None, bootstrap_ci=None)
    ratings = replace(study.ratings, level=node[study.ratings.level], n_levels=k)
    nodes = Categories(list(range(k)), np.arange(1.0, k + 1))
    cut = Context(replace(study, kind=nodes, ratings=ratings, weights="unweighted"))
    fit, raters = cut.fitted(estimator), rater_variance(cut, estimator)
    return DepthFigures(
        depth=depth,
        n_levels=k,
        p_o=figure(1 - fit.observed[0]),
        kappa=figure(fit.kappa[0]),
        se_unrestricted=figure(raters.total_se(float(fit.se[0]))),
        bootstrap_ci=bootstrap_ci(interval_of(cut, fit, cut.plan, raters), cut.plan),
    )
