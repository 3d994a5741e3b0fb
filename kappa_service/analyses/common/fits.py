"""Other fits of a study than its one coefficient: of two-rater tables, and without each rater."""

from collections.abc import Iterator
from dataclasses import replace
from itertools import starmap

import numpy as np

from kappa_service.analyses.common.context import Context
from kappa_service.arrays import Floats, Ints, used_keys
from kappa_service.stats.breakdowns import leave_out, pairs
from kappa_service.stats.distances import Distance, Quadratic
from kappa_service.stats.estimators import Estimator
from kappa_service.stats.estimators.cohen import COHEN
from kappa_service.stats.fit import PseudoSubjects, Studies, fit
from kappa_service.stats.inference.prior import pseudo_subjects
from kappa_service.stats.influence import Fit
from kappa_service.study.ratings import Ratings


def on_study_units(context: Context, fit: Fit, row: Ints) -> Fit:
    """Regroup a fit by the study's clusters, or else its subjects. `row` is the study's row of each unit."""
    study = context.study
    return fit.regrouped(row, study.ratings.frequency) if study.clusters is None else fit.regrouped(study.clusters[row])


def fit_tables(
    context: Context,
    table: Ints,
    first: Ints,
    second: Ints,
    row: Ints,
    share: Floats | None = None,
    distance: Distance | None = None,
) -> Fit:
    """Fit Cohen's kappa to several tables at once, which are numbered from 0.

    Pair i of levels, first[i] and second[i], belongs to table[i] and weighs share[i] of the study's row[i].
    """
    distance, order = distance or context.distance, table.argsort(kind="stable")
    count = context.study.ratings.frequency[row] * (1 if share is None else share)
    studies = pairs.tables(table[order], first[order], second[order], count[order], distance)
    pseudo = _pseudo_subjects(context, studies.ratings, distance)
    return on_study_units(context, fit(COHEN, studies, pseudo), row[order])


def fit_pairs(context: Context, keys: Ints) -> Iterator[Fit]:
    """Yield fits of Cohen's kappa, in batches, for the pairs of raters that `shared_subjects` gave as `keys`."""
    (ratings, cluster), distance = context.paired_units(), context.distance
    pseudo = _pseudo_subjects(context, ratings, distance)
    of_row = np.zeros(len(ratings), np.intp) if cluster is None else cluster
    for studies, of_cell in pairs.pair_tables(ratings, of_row, keys, distance, len(pseudo.shape) if pseudo else 0):
        pair_fit = fit(COHEN, studies, pseudo)
        yield pair_fit if cluster is None else pair_fit.regrouped(of_cell)


def fit_against_rest(context: Context, estimator: Estimator) -> tuple[Ints, Iterator[Fit]]:
    """Return the raters who share a subject, and batches of fits of Cohen's kappa for each against the others.

    The other raters of a subject share a weight of one, so that each subject counts once.
    """
    (ratings, cluster), distance = context.paired_units(), context.distance_for(estimator)
    raters = used_keys(ratings.who, ratings.n_raters)
    if isinstance(distance, Quadratic):
        by_subject = pairs.concordance_with_rest(ratings, distance.x)
        return raters, (own if cluster is None else own.regrouped(cluster[row]) for own, row in by_subject)
    pseudo = _pseudo_subjects(context, ratings, distance)
    of_tables = replace(COHEN, disagreement=estimator.last_against_rest or COHEN.disagreement)

    def fitted(studies: Studies, row: Ints) -> Fit:
        own = fit(of_tables, studies, pseudo)
        return own.regrouped(row, ratings.frequency) if cluster is None else own.regrouped(cluster[row])

    return raters, starmap(fitted, pairs.tables_against_rest(ratings, distance, len(pseudo.shape) if pseudo else 0))


def _pseudo_subjects(context: Context, ratings: Ratings, distance: Distance) -> PseudoSubjects | None:
    return pseudo_subjects(COHEN, ratings, ratings.used_levels, distance) if context.smoothed else None


def kappas_without(context: Context, estimator: Estimator) -> Floats:
    """Return the coefficient without each rater in turn, or NaN where it is then undefined."""
    singles = context.uses_singles(estimator)
    study = Studies.one(context.patterns(singles=singles).ratings, context.as_seen_by(estimator).distance, singles)
    return leave_out.kappas_without(estimator, study, float(context.by_pattern(estimator).expected[0]))


def disagreement_by_row(context: Context, estimator: Estimator | None = None) -> Floats:
    """Return for each row of the study the mean distance between two of its ratings, or 0 if it has only one."""
    patterns = context.pooled_patterns
    return np.append(context.distance_for(estimator).within(patterns.ratings), 0)[patterns.index]
