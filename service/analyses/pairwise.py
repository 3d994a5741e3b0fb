"""Cohen's kappa for every pair of raters, on the subjects that they share."""

from typing import Any

import numpy as np

from schemas.limits import check_limit
from schemas.problems import counted
from service.analyses import warnings
from service.analyses.context import Answer, Context, notice
from service.analyses.figures import figures_of
from service.stats.bootstrap import FEWER_RESAMPLES
from service.stats.budget import FEWER_RATERS, foresee, produce
from service.stats.clustered_pairs import clustered_fits
from service.stats.estimators.cohen import COHEN
from service.stats.pairs import pair_tables
from service.stats.tables import Tables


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
    study, distance = context.study, context.distance
    if study.clusters is None:
        return figures_of(context, tables.fits(distance, context.smoothed))
    return figures_of(context, clustered_fits(tables, study.ratings, study.clusters, distance, context.smoothed))
