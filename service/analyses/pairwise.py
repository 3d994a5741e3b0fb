"""Cohen's kappa for every pair of raters, on the subjects that they share."""

from collections.abc import Iterator

import numpy as np

from schemas.limits import check_limit
from schemas.problems import counted
from service.analyses import warnings
from service.analyses.context import Answer, Context, notice
from service.analyses.diagnostics import kappas
from service.stats.bootstrap import FEWER_RESAMPLES
from service.stats.budget import FEWER_RATERS, charge, foresee, produce
from service.stats.distances import Distance
from service.stats.estimators.cohen import COHEN
from service.stats.fit import Fit, fit_patterns, on_shared_units, on_used_levels
from service.stats.model import Scale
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
    first, second = (raters.tolist() for raters in np.divmod(tables.keys, len(names)))
    pairs = [
        {"raters": (names[g], names[h]), "n_subjects": n, **found}
        for g, h, n, found in zip(
            first, second, tables.n.astype(int).tolist(), table_kappas(context, tables), strict=True
        )
    ]
    values = np.array([pair["kappa"] for pair in pairs], float)
    defined = values[~np.isnan(values)]
    low, median, high = np.quantile(defined, [0, 0.5, 1]).tolist() if len(defined) else [None] * 3
    notices = []
    if n_undefined := len(values) - len(defined):
        message = (
            "have no kappa, because both raters gave one and the same level throughout. The summary leaves them out."
        )
        notices.append(notice("undefined", f"{n_undefined:,} of {counted(len(pairs), 'pair')} {message}"))
    if n_left_out := len(every.keys) - len(pairs):
        message = f"Left out {counted(n_left_out, 'pair')} with fewer than {counted(min_overlap, 'shared subject')}"
        notices.append(notice("pairs_left_out", f"{message}. Lower `min_overlap` to see them."))
    if context.n_subjects >= 10 and (n_thin := int((tables.n < 10).sum())):
        message = (
            "share fewer than 10 subjects, so their kappas are mostly noise. Raise `min_overlap` to leave them out."
        )
        notices.append(notice("small_overlap", f"{n_thin:,} of {counted(len(pairs), 'pair')} {message}"))
    return context.heading(COHEN) | {
        "raters": names,
        "min_overlap": min_overlap,
        "pairs": pairs,
        "summary": {"min": low, "median": median, "max": high},
        "warnings": notices,
    }


def table_kappas(context: Context, tables: Tables) -> Iterator[Answer]:
    """The figures of each pair's table."""
    distance = context.distance
    if context.study.clusters is None:
        fits = tables.fits(distance, context.smoothed)
    else:
        charge(len(tables.keys) * (1_000_000 + 10 * len(context.study.ratings.level)), FEWER_RATERS)
        fits = (_clustered_pair(context, key, distance) for key in tables.keys.tolist())
    for fit in fits:
        for p_o, p_e, found in zip(
            (1 - fit.observed).tolist(), (1 - fit.expected).tolist(), kappas(context, [fit]), strict=True
        ):
            yield {"p_o": p_o, "p_e": p_e, **found}


def _clustered_pair(context: Context, key: int, distance: Distance) -> Fit:
    ratings = context.study.ratings
    given = np.full((2, len(ratings)), -1)
    for labels, rater in zip(given, divmod(key, context.n_raters), strict=True):
        own = (ratings.who == rater).nonzero()[0]
        labels[ratings.row[own]] = ratings.level[own]
    shared = (given >= 0).all(0)
    index = np.full(len(ratings), -1)
    cells, index[shared] = cell_patterns(
        given[0, shared], given[1, shared], ratings.frequency[shared], ratings.n_levels
    )
    fit = fit_patterns(COHEN, *on_used_levels(cells, Scale(distance, distance)), context.smoothed)
    return on_shared_units([fit], [index], ratings.frequency, context.study.clusters)[0]
