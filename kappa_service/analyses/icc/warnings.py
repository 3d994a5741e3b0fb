"""Warnings on an ICC."""

from collections.abc import Iterator

import numpy as np

from kappa_service.analyses.common import warnings
from kappa_service.analyses.common.context import Context
from kappa_service.problems import counted, show, show_some
from kappa_service.results.base import Notice
from kappa_service.results.icc import IccAnswer, Measurement
from kappa_service.stats.scores.icc import Intraclass
from kappa_service.study.study import Study

_CLEAR_CHANGE = 0.1
_FEWEST_TO_STAND_OUT = 10  # subjects
_FAR = 10  # interquartile ranges


def about_icc(context: Context, fitted: Intraclass, answer: IccAnswer) -> Iterator[Notice]:
    """Yield every warning that this answer needs, the gravest first."""
    study = context.study
    yield from _undefined(answer)
    yield from _negative(answer)
    yield from list(_far_scores(study, fitted)) or _one_subject(study, fitted)
    yield from _few_raters(study, answer)
    yield from _gaps(study, fitted)
    yield from _selected_subjects(fitted)
    yield from error_depends_on_size(answer.measurement)
    yield from warnings.about_raters(context)
    yield from _constant_raters(study, fitted)
    # The usual notice of gaps would say that subjects with one rating were left out.
    yield from (notice for notice in warnings.about_input(context) if notice.code != "incomplete_subjects")


def _undefined(answer: IccAnswer) -> Iterator[Notice]:
    """Say which forms lack a figure, and the likely reason."""
    forms = {name: getattr(answer.icc, name) for name in answer.icc.__struct_fields__}
    if unfinished := [name for name, f in forms.items() if f and None in (f.value, f.f, f.lower, f.upper)]:
        advice = (
            "Raters gave the same scores, apart from any steady offset: check that they worked independently."
            if answer.measurement.variance.subjects
            else "The subjects differ too little: check that they span the range of interest."
        )
        yield Notice("undefined", f"Some figures of {', '.join(unfinished)} have no finite value. {advice}")


def _negative(answer: IccAnswer) -> Iterator[Notice]:
    if answer.kappa is not None and answer.kappa < -1e-12:
        yield Notice(
            "negative_kappa",
            f"The scores of one subject differ more than those of different subjects, giving {answer.kappa:#.3g}. If "
            "the interval holds 0 this may be noise; if not, look for a reversed scale or misaligned rows.",
        )


def _far_scores(study: Study, fitted: Intraclass) -> Iterator[Notice]:
    """Name scores far from the rest. A code for "not rated", such as -999, can take an ICC to 0 or to 1."""
    if study.is_categorical or fitted.scores.n_units < _FEWEST_TO_STAND_OUT:
        return
    given = study.positions[study.ratings.level]
    low, high = np.quantile(given, [0.25, 0.75])
    is_far = abs(given - (low + high) / 2) > _FAR * (high - low)
    if low == high or not is_far.any():
        return
    without = Intraclass(fitted.scores.where(~is_far)).value
    if abs(without - fitted.value) > _CLEAR_CHANGE:
        values = [int(value) if value.is_integer() else value for value in np.unique(given[is_far]).tolist()]
        yield Notice(
            "far_scores",
            f"Without {counted(study.ratings.weight @ is_far, 'score')} far from the rest "
            f"({show_some(values)}), the ICC would be {without:.2f} and not "
            f"{fitted.value:.2f}. Check for typing errors, and for a code that means not rated.",
        )


def _one_subject(study: Study, fitted: Intraclass) -> Iterator[Notice]:
    """Name a subject or cluster without which the ICC would be clearly different."""
    scores = fitted.scores
    if scores.n_units < _FEWEST_TO_STAND_OUT or (influential := fitted.most_influential()) is None:
        return
    unit, without = influential
    if abs(without - fitted.value) > _CLEAR_CHANGE:
        rows = np.array([unit]) if scores.clusters is None else np.flatnonzero(scores.clusters == unit)
        given = study.positions[study.ratings.level[study.ratings.entries_of(rows)]]
        name = f"subject {show(study.subject(rows[0]))}"
        name = name if study.sampling_unit == "subject" else f"the cluster of {name}"
        yield Notice(
            "influential_subject",
            f"Without {name}, whose scores run from {given.min():g} to {given.max():g}, the ICC would be about "
            f"{without:.2f} and not {fitted.value:.2f}. Check it for a typing error.",
        )


def _few_raters(study: Study, answer: IccAnswer) -> Iterator[Notice]:
    """Give the interval for these raters too, where that for their pool reaches much further down."""
    sampled, fixed = answer.bootstrap_ci, answer.fixed_raters_ci
    if not (sampled and fixed) or sampled.lower is None or fixed.lower is None or study.options.raters_are is not None:
        return
    if fixed.lower - sampled.lower > _CLEAR_CHANGE:
        yield Notice(
            "few_raters",
            f"The interval holds for other raters like these, and {len(study.raters):,} say little about how much "
            f"raters differ, so it reaches down to {sampled.lower:.2f}. For these raters alone it is "
            f"{fixed.lower:.2f} to {fixed.upper:.2f}: quote that if only they matter.",
        )


def _gaps(study: Study, fitted: Intraclass) -> Iterator[Notice]:
    """Say how gaps were treated, or why only the one-way form is given."""
    parts, scores = [], fitted.scores
    if fitted.form == "ICC1":
        cause = (
            f"The {len(study.raters):,} raters have too few ratings each to show their offsets"
            if study.raters
            else "The rows differ in length, so it is not known who rated"
        )
        parts.append(f"{cause}, so only the one-way ICC is given, which needs no fixed panel.")
    elif not study.ratings.is_complete:
        n_gaps = float(study.ratings.frequency[study.ratings.sizes < len(study.raters)].sum())
        parts.append(
            f"{counted(n_gaps, study.row_noun)} of {scores.n_subjects:,.0f} did not get every rater's score. All "
            f"{scores.n_ratings:,.0f} ratings count, and the ICC is that of the whole set, so a tool that drops "
            "incomplete subjects gives other figures."
        )
    parts += warnings.unrated(study)
    if parts:
        yield Notice("incomplete_subjects", " ".join(parts))


def _selected_subjects(fitted: Intraclass) -> Iterator[Notice]:
    """Say what the ICC rests on where the subjects with more ratings are no fair sample of all."""
    if (lead := fitted.scores.selection) and np.isfinite(fitted.value):
        pairs = " The Bland-Altman figures and Lin's concordance describe only those subjects."
        yield Notice(
            "selected_subjects",
            f"The subjects with more ratings score {abs(lead):.1f} standard deviations "
            f"{'higher' if lead > 0 else 'lower'} than the rest.{pairs * (fitted.scores.given.n_raters == 2)} The ICC "
            "is that of the whole set if their first scores decided who got more, and the scores are roughly normal. "
            "Otherwise it can be far too low: have a random sample read again, or take the logs of skewed scores.",
        )


def error_depends_on_size(error: Measurement) -> Iterator[Notice]:
    """Say which figures to quote where one error in the scores' units does not hold for all their sizes."""
    if error.error_is == "proportional" and error.ratio and (factor := error.ratio.smallest_detectable_change):
        remedy = f"Quote it as a ratio (`measurement.ratio`): a score must change by a factor of {factor:#.3g}."
    elif error.by_size:
        first, last = (part.smallest_detectable_change or 0 for part in (error.by_size[0], error.by_size[-1]))
        remedy = f"Quote it by size (`measurement.by_size`): {first:.3g} for low scores, and {last:.3g} for high ones."
    else:
        return
    yield Notice(
        "error_depends_on_size",
        "The error depends on the size of the score, so no smallest detectable change or limit of agreement in the "
        f"scores' units holds for all subjects. {remedy}",
    )


def _constant_raters(study: Study, fitted: Intraclass) -> Iterator[Notice]:
    """Name raters who always gave one continuous score. A scale with levels has its own check."""
    ratings = study.ratings
    if study.is_categorical or not study.raters or np.isnan(fitted.value):
        return
    one_of_theirs = np.zeros(ratings.n_raters, np.intp)
    one_of_theirs[ratings.who] = ratings.level
    is_constant = ratings.rater_sums(1.0 * (ratings.level != one_of_theirs[ratings.who])) == 0
    if not is_constant.any():
        return
    share = ratings.level_totals[one_of_theirs] / ratings.weight.sum()
    is_clear = warnings.is_constant_beyond_luck(share, ratings.rater_sums(ratings.weight), ratings.n_raters)
    if names := [study.raters[rater] for rater in np.flatnonzero(is_constant & is_clear)]:
        yield Notice(
            "constant_rater",
            f"{counted(len(names), 'rater')} gave every subject the same score: {show_some(names)}. That holds the "
            "ICC down. Check for a default answer that was never changed.",
        )
