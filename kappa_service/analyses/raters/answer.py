"""Each rater against the rest of the panel, or against a gold standard."""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import replace
from typing import Any

import numpy as np

from kappa_service.analyses.choice import choose
from kappa_service.analyses.common import warnings
from kappa_service.analyses.common.context import Context
from kappa_service.analyses.common.fits import fit_against_rest, fit_tables
from kappa_service.analyses.common.inference import check_intervals, kappa_figures
from kappa_service.analyses.judges.answer import judge_the_candidate
from kappa_service.analyses.method import Method
from kappa_service.analyses.raters.gold import errors_against_gold
from kappa_service.analyses.raters.spot_checked import SpotChecked
from kappa_service.arrays import Flags, Floats, Ints, ranges, renumbered, starts_of, totals, uneven_chunks, used_keys
from kappa_service.problems import refusal, show
from kappa_service.results.base import Name, Notice, figure, figures
from kappa_service.results.raters import Offset, Overuse, Rater, RaterInGroup, Raters
from kappa_service.stats.influence import Fit
from kappa_service.study.ratings import Ratings
from kappa_service.study.shapes import find_rater

_NOT_ACCURACY = (
    "Without a gold standard these figures show agreement, not accuracy: the rater who differs may be the one who is "
    "right. Read their disputed subjects first, or name a gold standard."
)
_NO_FIGURES: dict[str, Any] = dict.fromkeys(
    (
        "p_o",
        "p_e",
        "kappa",
        "se_unrestricted",
        "bootstrap_ci",
        "test",
        "benchmark",
        "accuracy",
        "accuracy_ci",
        "by_level",
    )
)


def raters(context: Context) -> Raters:
    context.study.known_raters("The analysis of raters")
    method = choose(context)
    answer = rater_figures(method, is_judged=True).replace(method=method.described(), overall=method.overall())
    if method.has_groups:
        in_groups = _by_group(method, answer.gold)
        for rater in answer.raters:
            rater.groups = in_groups[rater.rater]
    answer.warnings += [
        *(notice for notice in method.notices() if notice not in answer.warnings),
        *warnings.about_raters(method.context),
        *warnings.about_scale(method.context, method.estimator),
        *warnings.about_input(method.context),
    ]
    return answer


def _by_group(method: Method, gold: Name | None) -> dict[Name, list[RaterInGroup]]:
    """Return each rater's figures in each group, against the gold standard or else against the panel."""
    study = method.everyone.study
    assert study.groups is not None
    n_figures = len(np.unique(study.groups.codes[study.ratings.row] * len(study.raters) + study.ratings.who))
    check_intervals(method.everyone, n_figures)
    listed: dict[Name, list[RaterInGroup]] = defaultdict(list)
    spot_checked = SpotChecked.of(method, gold)
    for group, part in method.by_group():
        if part is None or (gold is None and part.people_overlap != method.people_overlap):
            continue
        weighted = dict(_weighted_figures(part, spot_checked, gold, is_judged=True))
        for name, own in _figures_in_group(part, gold):
            listed[name].append(RaterInGroup(**group.fields(), **own | weighted.get(name, {})))
    return listed


def _figures_in_group(method: Method, gold: Name | None) -> Iterator[tuple[Name, dict[str, Any]]]:
    context, names = method.everyone, method.everyone.study.raters
    if gold is None:
        has_kappa = ~method.has_role("tie-breaker")
        for numbers, fit in _against_panel(method):
            for number, own in zip(numbers.tolist(), _with_sizes(context, fit), strict=True):
                if has_kappa[number]:
                    yield names[number], own
    elif gold in names:
        is_other = np.array([name != gold for name in names])
        numbers, rater, truth, given, row = _beside_gold(context.study.ratings, names.index(gold), is_other)
        if len(numbers):
            fit = fit_tables(context, rater, truth, given, row, distance=context.distance_for(method.estimator))
            errors = errors_against_gold(context, rater, truth, given, row)
            for number, own, its_errors in zip(numbers.tolist(), _with_sizes(context, fit), errors, strict=True):
                yield names[number], own | its_errors


def _weighted_figures(
    method: Method, spot_checked: SpotChecked | None, gold: Name | None, is_judged: bool
) -> Iterator[tuple[Name, dict[str, Any]]]:
    """Yield what takes the place of the plain figures of each spot-checked rater."""
    if spot_checked is None:
        return
    if (context := spot_checked.weighted(method.everyone)) is None:
        yield from ((name, _NO_FIGURES) for name in spot_checked.raters)
        return
    study, ratings = context.study, context.study.ratings
    own, other, share = _pairs(ratings, study.flagged(spot_checked.raters), study.flagged(spot_checked.reference))
    numbers = used_keys(ratings.who[own], ratings.n_raters)
    pairs = renumbered(ratings.who[own], numbers), ratings.level[other], ratings.level[own], ratings.row[own]
    fit = fit_tables(context, *pairs, share, method.everyone.distance_for(method.estimator))
    errors = [] if gold is None else errors_against_gold(context, *pairs)
    for i, kappa in enumerate(kappa_figures(context, [fit], is_judged)):
        yield study.raters[numbers[i]], {**kappa, **(errors[i] if errors else {})}


def _with_sizes(context: Context, fit: Fit) -> list[dict[str, Any]]:
    kappas = kappa_figures(context, [fit], is_judged=True)
    return [{**own, "n_subjects": round(n)} for own, n in zip(kappas, fit.n_subjects.tolist(), strict=True)]


def lowest(kappas: Floats, n_subjects: Floats, most: int) -> Ints:
    """Return the places of the `most` kappas that are most surely low, since one from few subjects is mostly noise."""
    return np.sort(np.argsort(kappas + 2 / np.sqrt(n_subjects), kind="stable")[:most])


def rater_figures(method: Method, most: int | None = None, is_judged: bool = False) -> Raters:
    """Return each rater's figures against the gold standard, or else against the panel.

    With `most`, only that many of the lowest are listed. `is_judged` adds the request's test and band to each.
    """
    options, names = method.everyone.options, method.everyone.study.raters
    gold = None if options.gold is None else find_rater(options.gold, names, "/gold")
    kappas, n_subjects = np.full(len(names), np.nan), np.zeros(len(names))
    could_be_listed, is_candidate = np.arange(len(names)) != gold, method.has_role("candidate")
    has_kappa = ~method.has_role("tie-breaker") & (not method.is_unconfirmed) if gold is None else could_be_listed
    n_raters, is_listed = int(could_be_listed.sum()), could_be_listed
    by_rater: dict[int, dict[str, Any]] = {}
    for numbers, fit in _against_panel(method) if gold is None else _against_gold(method, gold):
        kappas[numbers], n_subjects[numbers] = np.where(has_kappa[numbers], fit.kappa, np.nan), fit.n_subjects
        if most is not None and n_raters > most:  # only the lowest so far need an interval
            is_listed = is_candidate.copy()
            is_listed[lowest(kappas, n_subjects, most)] = True
            is_listed &= could_be_listed
        if len(kept := np.flatnonzero((is_listed & has_kappa)[numbers])):
            own_figures = kappa_figures(method.everyone, [fit.of_studies(kept)], is_judged)
            by_rater |= zip(numbers[kept].tolist(), map(dict, own_figures), strict=True)

    kappa, listed = method.kappa(), np.flatnonzero(is_listed).tolist()
    without = np.full(len(names), kappa)
    without[method.is_on_panel] = method.without_each_rater
    if gold is not None:
        numbers, *ratings = _beside_gold(method.everyone.study.ratings, gold, is_listed)
        for rater, own in zip(numbers.tolist(), errors_against_gold(method.everyone, *ratings), strict=True):
            by_rater[rater] |= own
    overused, offsets = ({}, {}) if method.is_unconfirmed else (_overused(method), dict(_offsets(method, is_listed)))
    notices = [Notice("no_gold", _NOT_ACCURACY)] if gold is None else []
    gold_name = None if gold is None else names[gold]
    if spot_checked := SpotChecked.of(method, gold_name):
        number = {names[rater]: rater for rater in by_rater if is_listed[rater]}
        wanted = replace(spot_checked, raters=[name for name in spot_checked.raters if name in number])
        for name, weighted in _weighted_figures(method, wanted, gold_name, is_judged):
            by_rater[number[name]] |= weighted
        # A judge whose fails were checked would seem to overuse them. Its `leans` in `judges` are weighted.
        for rater in np.flatnonzero(is_candidate & ~method.is_on_panel).tolist():
            overused.pop(rater, None)
            offsets.pop(rater, None)
        notices += spot_checked.checks.notices(method.everyone.study) if is_candidate.any() else ()
    return Raters(
        **method.heading(),
        estimator=method.name,
        kappa=figure(kappa),
        gold=gold_name,
        raters=[
            Rater(
                rater=names[rater],
                role=method.roles.get(rater),
                n_subjects=round(n_subjects[rater]),
                **by_rater.get(rater, {"kappa": None}),
                kappa_without=rest,
                overused=overused.get(rater, []),
                offset=offsets.get(rater),
            )
            for rater, rest in zip(listed, figures(without[listed]), strict=True)
        ],
        n_not_listed=n_raters - len(listed),
        stand_in=None if options.candidate is None else judge_the_candidate(method, options.candidate),
        warnings=notices,
    )


def _against_panel(method: Method) -> Iterator[tuple[Ints, Fit]]:
    """Yield batches of raters' numbers in `everyone`, each with the fit of those raters against the panel."""
    numbers, fits = fit_against_rest(method.context, method.estimator)
    is_on_panel, is_candidate = method.is_on_panel, method.has_role("candidate")
    numbers = np.flatnonzero(is_on_panel)[numbers]
    if np.count_nonzero(is_on_panel & is_candidate) > 1:  # Candidates never count as people for each other.
        is_on_panel = is_on_panel & ~is_candidate
    for fit in fits:
        own_numbers, numbers = numbers[: len(fit)], numbers[len(fit) :]
        if len(kept := np.flatnonzero(is_on_panel[own_numbers])):
            yield own_numbers[kept], fit if len(kept) == len(fit) else fit.of_studies(kept)
    if is_on_panel.all():
        return
    ratings = method.everyone.study.ratings
    n_pairs = totals(ratings.who, ratings.each(ratings.row_sums(1.0 * is_on_panel[ratings.who])), ratings.n_raters)
    outside = np.flatnonzero(~is_on_panel & (n_pairs > 0))
    for some in uneven_chunks(n_pairs[outside]):  # Fifty models against a panel would not fit in memory at once.
        numbers = outside[some]
        own, other, share = _pairs(ratings, np.isin(np.arange(ratings.n_raters), numbers), is_on_panel)
        pairs = renumbered(ratings.who[own], numbers), ratings.level[own], ratings.level[other], ratings.row[own]
        yield numbers, fit_tables(method.everyone, *pairs, share, method.everyone.distance_for(method.estimator))


def _against_gold(method: Method, gold: int) -> Iterator[tuple[Ints, Fit]]:
    context = method.everyone
    is_other = np.arange(len(context.study.raters)) != gold
    numbers, rater, truth, given, row = _beside_gold(context.study.ratings, gold, is_other)
    if not len(numbers):
        raise refusal(
            "/gold", "no_overlap", f"No other rater rated a subject that {show(context.study.raters[gold])} did."
        )
    yield numbers, fit_tables(context, rater, truth, given, row, distance=context.distance_for(method.estimator))


def _beside_gold(ratings: Ratings, gold: int, wanted: Flags) -> tuple[Ints, Ints, Ints, Ints, Ints]:
    """Set each rating by a `wanted` rater beside the gold rating of the same subject.

    Return the raters who have such a rating, and for each rating its rater's place among them, the gold level, the
    rater's level and the row.
    """
    own, truth, _ = _pairs(ratings, wanted, np.arange(ratings.n_raters) == gold)
    numbers = used_keys(ratings.who[own], ratings.n_raters)
    return numbers, renumbered(ratings.who[own], numbers), ratings.level[truth], ratings.level[own], ratings.row[own]


def _pairs(ratings: Ratings, these: Flags, those: Flags) -> tuple[Ints, Ints, Floats]:
    """Pair each rating by one of `these` raters with each rating of the same subject by one of `those`.

    Return each pair's two entries and its weight. The pairs of one rating by `these` share a weight of one.
    """
    own, others = np.flatnonzero(these[ratings.who]), np.flatnonzero(those[ratings.who])
    n_others = np.bincount(ratings.row[others], minlength=len(ratings))
    sizes = n_others[ratings.row[own]]
    return own.repeat(sizes), others[ranges(starts_of(n_others)[ratings.row[own]], sizes)], 1 / sizes.repeat(sizes)


def _with_their_others(method: Method) -> Iterator[tuple[Context, Ints, Flags]]:
    """Yield the ratings that raters are set against: the panel's for its members, and everyone's for the rest.

    With each come its raters' numbers in `everyone`, and flags for the raters whom it is for.
    """
    yield method.context, np.flatnonzero(method.is_on_panel), method.is_on_panel
    if (is_outside := method.has_role("candidate", "not on the panel")).any():
        yield method.everyone, np.arange(len(is_outside)), is_outside


def _overused(method: Method) -> dict[int, list[Overuse]]:
    by_rater: dict[int, list[Overuse]] = {}
    for context, numbers, is_wanted in _with_their_others(method):
        if use := context.level_use:
            for i in use.overused[is_wanted[numbers[use.rater[use.overused]]]].tolist():
                level, share, others = context.study.label(use.level[i]), float(use.share[i]), float(use.others[i])
                overuse = Overuse(level=level, share=share, others=others)
                by_rater.setdefault(int(numbers[use.rater[i]]), []).append(overuse)
    return by_rater


def _offsets(method: Method, is_listed: Flags) -> Iterator[tuple[int, Offset]]:
    for context, numbers, is_wanted in _with_their_others(method):
        if leanings := warnings.rater_offsets(context):
            clear, confidence = set(leanings.clear.tolist()), context.confidence
            lower, upper = map(figures, leanings.limits(confidence))
            for i in np.flatnonzero((is_listed & is_wanted)[numbers] & np.isfinite(leanings.mean)).tolist():
                mean = float(leanings.mean[i])
                yield int(numbers[i]), Offset(lower[i], upper[i], confidence, mean=mean, is_clear=i in clear)
