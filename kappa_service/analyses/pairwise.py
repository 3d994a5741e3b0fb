"""Cohen's kappa for every pair of raters, on the subjects that they share."""

import numpy as np

from kappa_service.analyses.common import warnings
from kappa_service.analyses.common.by_group import each_group
from kappa_service.analyses.common.context import Context
from kappa_service.analyses.common.fits import fit_pairs
from kappa_service.analyses.common.inference import check_intervals, kappa_figures
from kappa_service.arrays import Floats, Ints
from kappa_service.limits import check_limit
from kappa_service.problems import counted
from kappa_service.results.base import Name, Notice
from kappa_service.results.pairwise import Pair, PairInGroup, PairSummary, Pairwise
from kappa_service.stats.breakdowns.pairs import overlaps
from kappa_service.stats.estimators.cohen import COHEN

FAIR_OVERLAP = 10  # subjects; a pair's kappa from fewer is mostly noise
_FEWER_RATERS = "Pick fewer raters with `raters`."


def pairwise(context: Context) -> Pairwise:
    context.study.known_raters("Pairwise agreement")
    answer = pairs_of(context, *shared_subjects(context), context.options.min_overlap or 1, is_judged=True)
    if context.study.groups is not None:
        _add_groups(answer.pairs, context)
    answer.warnings += [*warnings.about_raters(context), *warnings.about_scale(context), *warnings.about_input(context)]
    return answer


def _add_groups(pairs: list[Pair], context: Context) -> None:
    """Give each listed pair its figures in each group in which it shares a subject."""
    in_groups: dict[tuple[Name, ...], list[PairInGroup]] = {tuple(pair.raters): [] for pair in pairs}
    n_figures = 0
    for group, part in each_group(context.study):
        if part is None or not part.has_overlap:
            continue
        own = Context(part.narrowed())
        keys, n_shared = shared_subjects(own)
        n_figures += len(keys)
        check_limit("pairs", n_figures, "pairs of raters over all groups", _FEWER_RATERS, context.study.pointer)
        check_intervals(context, n_figures)
        kappas = kappa_figures(own, fit_pairs(own, keys), is_judged=True)
        for key, n, figures in zip(keys.tolist(), n_shared.tolist(), kappas, strict=True):
            names = tuple(part.raters[rater] for rater in divmod(key, len(part.raters)))
            in_groups.get(names, []).append(PairInGroup(**group.fields(), n_subjects=int(n), **figures))
    for pair in pairs:
        pair.groups = in_groups[tuple(pair.raters)]


def shared_subjects(context: Context) -> tuple[Ints, Floats]:
    """Return a key for each pair of raters g < h who share subjects, g * n_raters + h, and how many they share."""
    paired = context.paired
    if (context.options.min_overlap or 1) <= context.n_subjects:
        # No `min_overlap` can part the raters who rated everything, so their pairs are refused before any is counted.
        n = int(np.count_nonzero(paired.rater_sums(paired.weight) == context.n_subjects))
        _check_pair_limit(context, n * (n - 1) // 2, _FEWER_RATERS)
    most = min(float(paired.sizes @ (paired.sizes - 1)), paired.n_raters**2) / 2
    check_limit("cells", most, "possible pairs of raters", _FEWER_RATERS, context.study.pointer)
    return overlaps(paired)


def _check_pair_limit(context: Context, n_pairs: int, remedy: str) -> None:
    check_limit("pairs", n_pairs, "pairs of raters share subjects", remedy, context.study.pointer)


def pairs_of(context: Context, every: Ints, n_shared: Floats, min_overlap: int, is_judged: bool = False) -> Pairwise:
    """Fit the pairs that share `min_overlap` subjects or more. `every` and `n_shared` come from `shared_subjects`."""
    names = context.study.raters
    keys, n_shared = every[n_shared >= min_overlap], n_shared[n_shared >= min_overlap]
    _check_pair_limit(context, len(keys), "Raise `min_overlap`, or pick fewer raters with `raters`.")
    check_intervals(context, len(keys))
    first, second = (side.tolist() for side in np.divmod(keys, len(names)))
    pair_figures = kappa_figures(context, fit_pairs(context, keys), is_judged)
    pairs = [
        Pair(raters=[names[g], names[h]], n_subjects=n, **figures)
        for g, h, n, figures in zip(first, second, n_shared.astype(int).tolist(), pair_figures, strict=True)
    ]
    kappas = np.array([pair.kappa for pair in pairs], float)
    notices = []
    if n_undefined := int(np.isnan(kappas).sum()):
        message = (
            f"{n_undefined:,} of {counted(len(pairs), 'pair')} have no kappa, because both raters gave one and the "
            "same level throughout. The summary leaves them out."
        )
        notices.append(Notice("undefined", message))
    if n_left_out := len(every) - len(pairs):
        notices.append(pairs_left_out(n_left_out, min_overlap))
    if context.n_subjects >= FAIR_OVERLAP and (n_thin := int((n_shared < FAIR_OVERLAP).sum())):
        message = (
            f"{n_thin:,} of {counted(len(pairs), 'pair')} share fewer than {FAIR_OVERLAP} subjects, so their kappas "
            "are mostly noise. Raise `min_overlap` to leave them out."
        )
        notices.append(Notice("small_overlap", message))
    summary = pair_summary(kappas)
    return Pairwise(
        **context.heading(COHEN), raters=names, min_overlap=min_overlap, pairs=pairs, summary=summary, warnings=notices
    )


def pair_summary(kappas: Floats) -> PairSummary:
    """Return the least, the median and the greatest of the kappas that are defined."""
    defined = kappas[~np.isnan(kappas)]
    low, median, high = np.quantile(defined, [0, 0.5, 1]).tolist() if len(defined) else [None] * 3
    return PairSummary(min=low, median=median, max=high)


def pairs_left_out(n_pairs: int, min_overlap: int) -> Notice:
    message = f"Left out {counted(n_pairs, 'pair')} with fewer than {counted(min_overlap, 'shared subject')}"
    return Notice("pairs_left_out", f"{message}. Lower `min_overlap` to see them.")
