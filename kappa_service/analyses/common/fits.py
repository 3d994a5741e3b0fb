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
    """The fit regrouped to the study's clusters, or else its subjects. `row` is the study's row of each unit."""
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
    """Cohen's kappa of tables 0, 1, 2..., from pairs of levels. A pair weighs its `share` of the study's `row`."""
    distance, order = distance or context.distance, table.argsort(kind="stable")
    count = context.study.ratings.frequency[row] * (1 if share is None else share)
    studies = pairs.tables(table[order], first[order], second[order], count[order], distance)
    pseudo = _pseudo_subjects(context, studies.ratings, distance)
    return on_study_units(context, fit(COHEN, studies, pseudo), row[order])


def fit_pairs(context: Context, keys: Ints) -> Iterator[Fit]:
    """Cohen's kappa of these pairs of raters, some at a time."""
    (ratings, cluster), distance = context.paired_units(), context.distance
    pseudo = _pseudo_subjects(context, ratings, distance)
    of_row = np.zeros(len(ratings), np.intp) if cluster is None else cluster
    for studies, of_cell in pairs.pair_tables(ratings, of_row, keys, distance, len(pseudo.shape) if pseudo else 0):
        found = fit(COHEN, studies, pseudo)
        yield found if cluster is None else found.regrouped(of_cell)


def fit_against_rest(context: Context, estimator: Estimator) -> tuple[Ints, Iterator[Fit]]:
    """The raters who share a subject; and Cohen's kappa of each against the others, who share a weight of one."""
    (ratings, cluster), distance = context.paired_units(), context.distance_for(estimator)
    raters = used_keys(ratings.who, ratings.n_raters)
    if isinstance(distance, Quadratic):
        by_subject = pairs.concordance_with_rest(ratings, distance.x)
        return raters, (found if cluster is None else found.regrouped(cluster[row]) for found, row in by_subject)
    pseudo = _pseudo_subjects(context, ratings, distance)
    of_tables = replace(COHEN, disagreement=estimator.last_against_rest or COHEN.disagreement)

    def fitted(studies: Studies, row: Ints) -> Fit:
        found = fit(of_tables, studies, pseudo)
        return found.regrouped(row, ratings.frequency) if cluster is None else found.regrouped(cluster[row])

    return raters, starmap(fitted, pairs.tables_against_rest(ratings, distance, len(pseudo.shape) if pseudo else 0))


def _pseudo_subjects(context: Context, ratings: Ratings, distance: Distance) -> PseudoSubjects | None:
    return pseudo_subjects(COHEN, ratings, ratings.used_levels, distance) if context.smoothed else None


def kappas_without(context: Context, estimator: Estimator) -> Floats:
    """The coefficient without each rater in turn; NaN where there is none."""
    singles = context.uses_singles(estimator)
    study = Studies.one(context.patterns(singles=singles).ratings, context.as_seen_by(estimator).distance, singles)
    return leave_out.kappas_without(estimator, study)


def disagreement_by_row(context: Context, estimator: Estimator | None = None) -> Floats:
    """For each row of the study, the mean distance between two of its ratings; 0 where it has only one."""
    patterns = context.pooled_patterns
    return np.append(context.distance_for(estimator).within(patterns.ratings), 0)[patterns.index]
