"""Advice on raters who read subjects more than once."""

from collections.abc import Iterator

import numpy as np

from kappa_service.analyses.advice.raters import talk_to
from kappa_service.analyses.common.context import Context
from kappa_service.analyses.common.own_readings import rounds_as_raters
from kappa_service.analyses.common.roles import named_roles
from kappa_service.results.advice import Advice
from kappa_service.results.retest import Retest
from kappa_service.stats.advice.excess import clear_gap
from kappa_service.stats.advice.raters import OwnErrors
from kappa_service.stats.distances import Distance
from kappa_service.study.study import Study
from kappa_service.words import decimal


def retest_advice(context: Context, answer: Retest) -> list[Advice]:
    """List what to fix first in a study with rounds, given all its ratings and the rest of its answer."""
    study = context.study
    if study.is_categorical and isinstance(answer.weights, str):
        context = context.under(answer.weights)
    return [*about_repeating(study, context.distance), *_about_rules(answer)]


def about_repeating(study: Study, distance: Distance) -> Iterator[Advice]:
    """Point to the raters whose own ratings change more between rounds than the others' do."""
    turned, reader = rounds_as_raters(study)
    rows = np.flatnonzero(np.isin(reader, list(named_roles(study)), invert=True))
    if not len(rows):
        return
    rows = rows[turned.rows[rows].argsort(kind="stable")]  # The test needs a subject's rows side by side.
    readings = turned.ratings.take(rows).anonymous()
    cluster = None if turned.clusters is None else turned.clusters[rows]
    errors = OwnErrors.of(readings, distance, turned.rows[rows], reader[rows], study.ratings.n_raters, cluster)
    yield from talk_to(
        errors.low_raters(), study.raters, "with their own other rounds is clearly lower than the others'"
    )


def _about_rules(answer: Retest) -> Iterator[Advice]:
    """Say whether raters follow different rules, in which case each agrees with themself more than with the others."""
    intra, inter = answer.intra, answer.inter
    if intra is None or inter is None or intra.kappa is None or inter.kappa is None:
        return
    figures = f"({decimal(intra.kappa)} against {decimal(inter.kappa)})"
    upper = inter.bootstrap_ci.upper if inter.bootstrap_ci else None
    if upper is not None and upper < intra.kappa and intra.kappa - inter.kappa >= clear_gap(inter.kappa):
        message = f"Agree on shared rules: raters repeat themselves better than they match each other {figures}."
    else:
        message = (
            f"Raters do not repeat themselves clearly better than they match each other {figures}, "
            "so these data do not show that they follow different rules."
        )
    yield Advice("rater", [], message)
