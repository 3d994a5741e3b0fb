"""Cohen's kappa for every pair of raters, on the subjects that they share."""

from typing import Any

import numpy as np

from schemas.limits import check_limit
from schemas.problems import counted
from service.analyses import warnings
from service.analyses.context import Answer, Context, notice
from service.analyses.figures import figures_of
from service.stats.bootstrap import FEWER_RESAMPLES
from service.stats.budget import FEWER_RATERS, charge, foresee, produce
from service.stats.estimators.cohen import COHEN
from service.stats.fit import Fit, fit_patterns, on_used_levels
from service.stats.model import Scale
from service.stats.patterns import Patterns
from service.stats.tables import Tables, cell_patterns, pair_tables


def pairwise(context: Context) -> Answer:
    context.study.known_raters("Pairwise agreement")
    answer = pairs_of(context, tables_of_pairs(context), context.request["min_overlap"])
    answer["warnings"] += [
        *warnings.about_raters(context),
        *warnings.about_scale(context),
        *warnings.about_input(context),
    ]
    return answer


def tables_of_pairs(context: Context) -> Tables:
    """No `min_overlap` can part the raters who rated everything, so their pairs are refused before any is counted."""
    paired = context.paired
    if context.request.get("min_overlap", 1) <= context.n_subjects:
        n = int(np.count_nonzero(paired.rater_sums(paired.weight) == context.n_subjects))
        _check_pair_limit(context, n * (n - 1) // 2, FEWER_RATERS)
    return pair_tables(paired)


def _check_pair_limit(context: Context, n_pairs: int, remedy: str) -> None:
    check_limit("pairs", n_pairs, "pairs of raters share subjects", remedy, context.study.pointer)


def pairs_of(context: Context, every: Tables, min_overlap: int) -> Answer:
    names = context.study.raters or []
    tables = every.where(every.n >= min_overlap)
    remedy = "Raise `min_overlap`, or pick fewer raters with `raters`."
    _check_pair_limit(context, len(tables.keys), remedy)
    produce(len(tables.keys) * (25 if context.plan else 15), remedy)
    if context.plan:
        foresee(len(tables.keys) * (100_000 + 200 * context.plan.resamples), f"{FEWER_RESAMPLES} Or: {remedy}")
    figures = table_figures(context, tables)
    raters = zip(*(map(names.__getitem__, side.tolist()) for side in np.divmod(tables.keys, len(names))), strict=True)
    rows = zip(raters, tables.n.astype(int).tolist(), *figures.values(), strict=True)
    pairs = [  # a literal is three times as fast as `as_rows`, and a crowd has many pairs
        {"raters": two, "n_subjects": n, "p_o": p_o, "p_e": p_e, "kappa": k, "se_unrestricted": se, "bootstrap_ci": ci}
        for two, n, p_o, p_e, k, se, ci in rows
    ]
    values = np.array(figures["kappa"])
    defined = values[~np.isnan(values)]
    low, median, high = np.quantile(defined, [0, 0.5, 1]).tolist() if len(defined) else [None] * 3
    notices = []
    if n_undefined := len(values) - len(defined):
        message = (
            f"{n_undefined:,} of {counted(len(pairs), 'pair')} have no kappa, because both raters gave one and the "
            "same level throughout. The summary leaves them out."
        )
        notices.append(notice("undefined", message))
    if n_left_out := len(every.keys) - len(pairs):
        message = f"Left out {counted(n_left_out, 'pair')} with fewer than {counted(min_overlap, 'shared subject')}"
        notices.append(notice("pairs_left_out", f"{message}. Lower `min_overlap` to see them."))
    if context.n_subjects >= 10 and (n_thin := int((tables.n < 10).sum())):
        message = (
            f"{n_thin:,} of {counted(len(pairs), 'pair')} share fewer than 10 subjects, so their kappas are mostly "
            "noise. Raise `min_overlap` to leave them out."
        )
        notices.append(notice("small_overlap", message))
    return context.heading(COHEN) | {
        "raters": names,
        "min_overlap": min_overlap,
        "pairs": pairs,
        "summary": {"min": low, "median": median, "max": high},
        "warnings": notices,
    }


def table_figures(context: Context, tables: Tables) -> dict[str, list[Any]]:
    """Each figure, for all the pairs' tables."""
    if context.study.clusters is None:
        return figures_of(context, tables.fits(context.distance, context.smoothed))
    charge(len(tables.keys) * (1_000_000 + 10 * len(context.study.ratings.level)), FEWER_RATERS)
    return figures_of(context, (_clustered_pair(context, key) for key in tables.keys.tolist()))


def _clustered_pair(context: Context, key: int) -> Fit:
    patterns = context.sample.patterns()
    ratings = patterns.ratings
    given = np.full((2, len(ratings)), -1)
    for labels, rater in zip(given, divmod(key, context.n_raters), strict=True):
        own = (ratings.who == rater).nonzero()[0]
        labels[ratings.row[own]] = ratings.level[own]
    shared, cell = (given.min(0) >= 0).nonzero()[0], np.full(len(ratings), -1)
    cells, cell[shared] = cell_patterns(given[0, shared], given[1, shared], ratings.frequency[shared], ratings.n_levels)
    scale = Scale(context.distance, context.distance)
    fit = fit_patterns(COHEN, *on_used_levels(cells, scale, ratings), context.smoothed)
    return context.clustered(fit, Patterns(cells, (*patterns.steps, cell)))
