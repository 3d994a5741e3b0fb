"""Warnings for a person: this data's figures, why it matters, and what to do.

The report shows them as they are, so they name no endpoint and no option.
"""

from collections.abc import Iterator
from itertools import pairwise

import numpy as np

from kappa_service.analyses.common.context import Context
from kappa_service.analyses.common.selection import first_ratings, is_selected, n_tie_breaks
from kappa_service.arrays import Flags, Floats, totals
from kappa_service.lazy import once
from kappa_service.numerals import offset_unit, percent
from kappa_service.problems import counted, show, show_some
from kappa_service.results.base import Notice
from kappa_service.stats.breakdowns.offsets import Offsets, offsets
from kappa_service.stats.estimators import Estimator
from kappa_service.study.kinds.base import ORDERED_SCALES
from kappa_service.study.labels import as_number
from kappa_service.study.options import Weights, is_named
from kappa_service.study.study import Study

SMALL_SAMPLE = 40
_DOMINANT_SHARE = 0.8
_HELD_DOWN_BY = 0.1


def unrated(study: Study) -> list[str]:
    """Return the sentence on subjects with no rating for the warning `incomplete_subjects`, in a list, or []."""
    return [f"{counted(study.n_unrated, 'subject')} with no rating: left out."] if study.n_unrated else []


def about_input(context: Context, singles_kept: bool = False) -> Iterator[Notice]:
    """Yield the warnings on how the data were read, and on whether there are enough of them."""
    study, n = context.study, context.n_subjects
    row = study.row_noun
    yield from study.notices
    if study.rounds is not None:
        yield Notice(
            "rounds_pooled",
            f"Subjects were read in {counted(len(study.rounds.names), 'round')}. Raters are compared within each "
            "round, and the interval counts a subject once; the counts in the breakdowns are of readings.",
        )
    n_single = round(study.ratings.frequency @ (study.ratings.n_ratings == 1)) if study.n_sampled is None else 0
    if n_single or study.n_unrated:
        fate = "counted only in chance agreement, as you asked" if singles_kept else "left out"
        parts = [f"{counted(n_single, row)} with one rating: {fate}."] if n_single else []
        parts += unrated(study)
        yield Notice(
            "incomplete_subjects",
            f"{' '.join(parts)} Agreement rests on the {n:,} with two or more. If the others were harder or easier "
            "cases, have them rated again before you generalise.",
        )
    n_units, unit = n, study.sampling_unit
    if study.clusters is not None:
        n_units = int(np.count_nonzero(np.bincount(study.clusters[study.ratings.n_ratings >= 2])))
    if n_units <= SMALL_SAMPLE:
        yield Notice(
            "small_sample",
            f"With only {counted(n_units, unit)}, the figure is imprecise. "
            f"Always quote its interval with it; halving that takes about four times as many {unit}s.",
        )
    n_sent = max(study.ratings.frequency.sum() + study.n_unrated, study.n_rows_sent)
    if study.shape == "ratings" and context.n_raters > n_sent:
        yield Notice(
            "more_raters_than_subjects",
            f"These data have {context.n_raters:,} raters and {counted(n_sent, 'subject')}. "
            "Each row was read as a subject; if your rows are raters, turn the table on its side.",
        )


def about_selection(context: Context) -> Iterator[Notice]:
    """Warn where first ratings decided who got more, since a textbook figure takes every rating as it comes."""
    if first := first_ratings(context):
        yield Notice(
            "extra_ratings_on_disputes",
            f"Disputed subjects got more ratings than the rest, about {n_tie_breaks(context.study, first):,} in all. "
            "A tie-break mostly sides with someone, so this figure is too high. The report gives that of the first "
            "ratings, unless it is told who is on the panel.",
        )
    if is_selected(context):
        yield Notice(
            "second_reading_selected",
            "Whether a subject got a second rating depended on its first, so this figure holds only for those that "
            "did. The report gives that of the whole set, where the data allow it.",
        )


def about_scale(context: Context, estimator: Estimator | None = None) -> Iterator[Notice]:
    study = context.study
    if not (levels := study.levels):
        return
    used = context.patterns(singles=True).ratings.level_totals
    used = used if context.members is None else np.asarray(used @ context.members)
    if not used.all():
        effect = (
            "An unused level keeps its place in the scale, so tools that drop it can give another weighted figure. "
            "The study says nothing of agreement on it."
        )
        if estimator and estimator.counts_levels:
            effect = "An unused level raises this coefficient, so list only levels that raters could choose."
        yield Notice(
            "unused_levels", f"Nobody chose {show_some([levels[i] for i in (used == 0).nonzero()[0]])}. {effect}"
        )

    weights = study.weights
    unweighted = not study.is_weighted
    by_order = not (unweighted or is_named(weights, study.kind.default_weights))
    by_order = by_order and (isinstance(weights, str) or weights.ndim == 1)
    own_metric = estimator is not None and estimator.own_metric
    levels = [level for level in levels if level not in (study.options.off_scale or ())]
    if by_order and study.scale == "nominal":
        yield Notice(
            "weights_on_nominal",
            f"The scale is nominal, yet the weights give credit for being near in the list {show_some(levels, 4)}, so "
            "reordering it would change kappa. Drop the weights, or declare the scale ordinal.",
        )
    if unweighted and study.scale != "nominal" and len(levels) > 2 and not own_metric:
        yield Notice(
            "ordinal_unweighted",
            f"The scale is {study.scale}, but without weights {show(levels[0])} against {show(levels[1])} counts as "
            f"badly as against {show(levels[-1])}. Use linear weights to give credit for near misses.",
        )
    if (
        by_order
        and study.options.scale is None
        and not study.options.off_scale
        and any(type(level) is str for level in levels)
    ):
        yield Notice(
            "order_assumed",
            f"The weights take {show_some(levels)} as a scale in that order. If it is one, declare the scale "
            "ordinal; if not, drop the weights.",
        )
    if (own_metric and study.kind.metric_name(study.scale) == "ordinal") or (
        by_order and (study.scale in ("nominal", "ordinal") or _by_steps(weights))
    ):
        numbers = [number for level in levels if (number := as_number(level)) is not None]
        if len(numbers) == len(levels) and len({a < b for a, b in pairwise(numbers)}) > 1:
            yield Notice(
                "levels_out_of_order",
                f"The levels {show_some(levels, 12)} neither rise nor fall, and distances follow this order. "
                "If they were sorted as text, list them in the scale's order.",
            )


def _by_steps(weights: Weights) -> bool:
    """Say whether the weights go by position even on a numeric scale."""
    return not isinstance(weights, str) or weights == "ordinal"


def about_coefficient(context: Context, estimator: Estimator, kappa: float, p_o: float) -> Iterator[Notice]:
    if np.isnan(kappa):
        used = context.level_totals.nonzero()[0]
        cause = (
            f"Every rating is {show(context.study.label(used[0]))}"
            if len(used) == 1
            else "The weights count all the levels that raters gave as full agreement"
        )
        yield Notice(
            "undefined",
            f"{cause}, so chance agreement is 100% and {estimator.title} is 0/0. Report the observed agreement "
            f"({percent(p_o)}), and add subjects from other levels to measure reliability.",
        )
        return
    if kappa < -1e-12:
        yield Notice(
            "negative_kappa",
            f"The raters agree less often than they would by chance, giving {kappa:#.3g}. If the interval holds 0 "
            "this may be noise; if not, look for a reversed coding or misaligned rows.",
        )
    yield from _skew(context, estimator)
    yield from about_raters(context, estimator)


def about_sampling(n_partners: int, error: float) -> Notice:
    return Notice(
        "chance_sampled",
        f"To compare every text with every other would take too long, so chance comes from {n_partners} random "
        f"partners for each. That adds a standard error of at most {error:.2g}, which the interval allows for.",
    )


def dominant_level(context: Context) -> tuple[int, float] | None:
    """Return the level that holds kappa down, if one does, with its share of the ratings."""
    shares = context.level_totals / context.level_totals.sum()
    top = int(shares.argmax())
    if not context.study.is_categorical or not _DOMINANT_SHARE <= shares[top] < 1:
        return None
    apart, k = context.mismatch, len(shares)
    by_chance = float(shares @ (1 - shares))
    held_down = apart / by_chance - apart * k / (k - 1) >= _HELD_DOWN_BY
    return (top, float(shares[top])) if held_down else None


def _skew(context: Context, estimator: Estimator) -> Iterator[Notice]:
    if dominant := dominant_level(context):
        level, share = dominant
        advice = (
            "This coefficient stays high regardless, so it says little about the rare levels: report kappa beside it."
            if estimator.counts_levels
            else "Quote raw agreement beside it, and have more subjects of the rare levels rated."
        )
        yield Notice(
            "skewed_prevalence",
            f"The level {show(context.study.label(level))} makes up {percent(share)} of the ratings, so raters would "
            f"often agree by chance, which holds kappa down. {advice}",
        )


@once
def rater_offsets(context: Context) -> Offsets | None:
    """Return how far each rater rates above the others, or None unless the scale is ordered and raters are known.

    With two levels there is none either, since an offset is then no more than a level that is over-used.
    """
    study = context.study
    is_placed = ~np.isnan(study.positions)  # An answer that is off the scale is neither high nor low.
    if not study.raters or study.scale not in ORDERED_SCALES or (study.levels and is_placed.sum() == 2):
        return None
    ratings, clusters = context.paired_units() if study.ratings.sizes.min() >= 2 else (study.ratings, study.clusters)
    if not study.is_ordered:
        ratings, rows = ratings.where(is_placed[ratings.level])
        clusters = None if clusters is None else clusters[rows]
    return offsets(ratings, np.nan_to_num(study.positions), clusters) if ratings.sizes.max(initial=0) >= 2 else None


def about_raters(context: Context, estimator: Estimator | None = None) -> Iterator[Notice]:
    if is_selected(context):
        return  # Among subjects that one rater's labels picked, that rater always seems to lean.
    yield from _steady_offset(context)
    yield from _use_of_levels(context, estimator)


def _steady_offset(context: Context) -> Iterator[Notice]:
    study, leanings = context.study, rater_offsets(context)
    if leanings is None or not len(leanings.clear):
        return
    rater, is_pair = leanings.clear[0], len(study.raters) == 2
    gap, unit = leanings.mean[rater], offset_unit(study.scale)
    rest = f"rater {show(study.raters[1 - rater])}" if is_pair else "the others"
    also = "" if is_pair or len(leanings.clear) == 1 else f" ({len(leanings.clear):,} raters are steadily high or low)"
    yield Notice(
        "rater_offset",
        f"Rater {show(study.raters[rater])} rates {abs(gap):.3g} {unit} {'higher' if gap > 0 else 'lower'} than {rest} "
        f"on average, on the same subjects{also}. A steady offset counts as disagreement. "
        "Agree on a few examples for each part of the scale.",
    )


def _use_of_levels(context: Context, estimator: Estimator | None) -> Iterator[Notice]:
    use, study = context.level_use, context.study
    if use is None or not study.raters:
        return
    if len(use.overused):
        worst = use.overused[0]
        n_biased = len(set(use.rater[use.overused].tolist()))
        also = f" ({n_biased:,} raters over-use a level)" if n_biased > 1 else ""
        pooling = ""
        if estimator and estimator.name in ("fleiss", "scott"):
            pooling = f" {estimator.title} takes all raters to use the levels at the same rates."
        yield Notice(
            "rater_bias",
            f"Rater {show(study.raters[use.rater[worst]])} chose the level {show(study.label(use.level[worst]))} for "
            f"{percent(use.share[worst])} of their subjects. The others chose it for {percent(use.others[worst])} of "
            f"the same subjects{also}. Part of the disagreement is systematic: compare how they read the "
            f"definitions.{pooling}",
        )
    constant = (totals(use.rater, None)[use.rater] == 1).nonzero()[0]
    workload, others = use.workload[use.rater[constant]], use.others[constant]
    is_clear = (workload == context.n_subjects) | is_constant_beyond_luck(others, workload, len(use.workload))
    if len(constant := constant[is_clear]):
        names = [study.raters[rater] for rater in use.rater[constant]]
        first = f"Rater {show(names[0])} chose the level {show(study.label(use.level[constant[0]]))} every time"
        rest = f"; {show_some(names[1:])} also kept to one level" if len(names) > 1 else ""
        yield Notice(
            "constant_rater",
            f"{first}{rest}. Such a rater's kappa with anyone is 0, however often they match. "
            "Check for a default answer that was never changed.",
        )


def is_constant_beyond_luck(share: Floats, workload: Floats, n_raters: int) -> Flags:
    """Flag the raters whose one level, of which others give this `share`, is unlikely by luck on so many subjects."""
    return np.asarray(np.maximum(share, 0.3) ** workload < 0.01 / n_raters)
