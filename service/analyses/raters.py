"""Each rater against the rest, or against a gold standard."""

import numpy as np

from schemas.problems import refusal
from schemas.ratings import totals
from schemas.shapes import find_rater
from schemas.weights import Weights
from service.analyses import warnings
from service.analyses.choice import choose
from service.analyses.context import Answer, Context, notice
from service.analyses.gold import against_gold
from service.analyses.stand_in import stand_in
from service.stats.leave_out import kappas_without
from service.stats.model import Estimator
from service.stats.tables import rest_tables

_NOT_ACCURACY = (
    "Without a gold standard these figures show agreement, not accuracy: the rater who differs may be the one who is "
    "right. Read their disputed subjects first, or name a `gold` rater."
)


def raters(context: Context) -> Answer:
    context.study.known_raters("The analysis of raters")
    estimator = choose(context).estimator
    answer = rater_figures(context, estimator)
    answer["warnings"] += [
        *warnings.about_raters(context),
        *warnings.about_scale(context, estimator),
        *warnings.about_input(context),
    ]
    return answer


def rater_figures(context: Context, estimator: Estimator, weights: Weights | None = None) -> Answer:
    study, request, names = context.study, context.request, context.study.raters or []
    gold, candidate = (
        find_rater(request[key], names, f"/{key}") if key in request else None for key in ("gold", "candidate")
    )
    if gold is not None and gold == candidate:
        raise refusal("/candidate", "invalid", "The candidate cannot be the gold standard too.")
    listed = [rater for rater in range(len(names)) if rater != gold]
    figures = _against_rest(context, estimator, weights) if gold is None else against_gold(context, gold, weights)

    # The coefficient is that of the listed raters, so the gold standard stays out of it.
    kappa, without = np.nan, np.full(len(listed), np.nan)
    panel = context if gold is None else Context(study.keeping_raters(listed))
    if panel.study.ratings.sizes.max() >= 2:
        kappa = float(panel.fit(estimator, weights)[0].kappa[0])
        singles = panel.uses_singles(estimator)
        without = kappas_without(
            estimator, panel.sample.patterns(singles=singles).ratings, panel.scale(estimator, weights), singles
        )

    overused = _overused(context)
    unshared = {"n_subjects": 0, "kappa": None}
    return context.heading(estimator, weights) | {
        "kappa": kappa,
        "gold": None if gold is None else names[gold],
        "raters": [
            {
                "rater": names[rater],
                **figures.get(rater, unshared),
                "kappa_without": rest,
                "overused": overused.get(rater, []),
            }
            for rater, rest in zip(listed, without.tolist(), strict=True)
        ],
        "stand_in": None if candidate is None else stand_in(context, candidate, weights),
        "warnings": [notice("no_gold", _NOT_ACCURACY)] if gold is None else [],
    }


def _against_rest(context: Context, estimator: Estimator, weights: Weights | None) -> dict[int, Answer]:
    paired = context.paired
    tables, workload = rest_tables(paired), totals(paired.who, paired.frequency[paired.row])
    fits = tables.fits(context.scale(estimator, weights).distance)
    columns = np.concatenate([[1 - fit.observed, 1 - fit.expected, fit.kappa] for fit in fits], axis=1)
    return {
        rater: {"n_subjects": int(workload[rater]), "p_o": p_o, "p_e": p_e, "kappa": kappa}
        for rater, (p_o, p_e, kappa) in zip(tables.keys.tolist(), columns.T.tolist(), strict=True)
    }


def _overused(context: Context) -> dict[int, list[Answer]]:
    found: dict[int, list[Answer]] = {}
    if use := context.use:
        for i in use.overused.tolist():
            entry = {
                "level": context.study.label(use.level[i]),
                "share": float(use.share[i]),
                "others": float(use.others[i]),
            }
            found.setdefault(int(use.rater[i]), []).append(entry)
    return found
