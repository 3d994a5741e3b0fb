"""Do two coefficients differ?"""

from collections.abc import Iterator

import numpy as np
from scipy.special import ndtri

from kappa_service.analyses.choice import choose, under_one_coefficient
from kappa_service.analyses.common.context import Context
from kappa_service.analyses.common.inference import DifferenceFields, difference
from kappa_service.analyses.common.sampled_raters import are_sampled, rating_noise, workloads
from kappa_service.analyses.compare.pairing import Pairing, paired_by_cluster, paired_by_subject
from kappa_service.analyses.compare.sides import Sides, SideStudy, in_side
from kappa_service.analyses.icc.difference import icc_difference
from kappa_service.analyses.method import Method
from kappa_service.arrays import Floats, totals
from kappa_service.numerals import percent
from kappa_service.problems import Refusal, did_you_mean, refusal, show
from kappa_service.results.base import Name, Notice, figure
from kappa_service.results.compare import Comparison, ComparisonInGroup
from kappa_service.stats.inference.sampled_raters import RaterVariance, rater_influence

_CLEAR_GAP = 0.1


def compare(sides: Sides) -> Comparison:
    """Return the difference between the two sides' coefficients, overall and in each group that they share."""
    if sides.paired and sides.is_split:
        raise refusal("/paired", "invalid", "Two groups have no subject in common, so they cannot be paired.")
    a, b = under_one_coefficient(_method_of(sides.a), _method_of(sides.b))
    paired = bool(sides.paired) or (sides.paired is None and sides.is_one_study and not sides.is_split)
    notices = [] if paired else [*_prevalence_notice(a.context, b.context), *_about_independence(sides, a, b)]
    gap = _difference(sides, a, b, paired, notices)
    if gap["difference"] is None:
        message = "A side's coefficient is undefined, so there is no difference; see its warnings."
        notices.append(Notice("undefined", message))
    return Comparison(
        **gap,
        estimator=a.name,
        paired=paired,
        a=a.headline(),
        b=b.headline(),
        method_a=a.described(),
        method_b=b.described(),
        groups=_by_group(sides, a, b, paired),
        warnings=notices,
    )


def _difference(sides: Sides, a: Method, b: Method, paired: bool, notices: list[Notice]) -> DifferenceFields:
    pairing = None
    if paired:
        pairing = paired_by_subject(a.context.study, b.context.study, notices)
    elif sides.is_split:
        pairing = paired_by_cluster(a.context.study, b.context.study)
    if a.uses_icc:
        return icc_difference(a.context, b.context, pairing and pairing.keys)
    return _kappa_difference(a, b, pairing, same_raters=paired or sides.is_one_study)


def _about_independence(sides: Sides, a: Method, b: Method) -> Iterator[Notice]:
    first, second = a.context.study, b.context.study
    is_alike = first.n_rows_sent == second.n_rows_sent and first.shape != "table"
    if is_alike and sides.paired is None and not sides.is_split:
        message = "Both sides have as many subjects, and were taken as independent samples."
        yield Notice("independence_assumed", f"{message} If they are the same subjects, send `paired: true`.")


def _by_group(sides: Sides, a: Method, b: Method, paired: bool) -> list[ComparisonInGroup] | None:
    """Compare the sides within each group, unless the groups are there to pick a side."""
    if any(side.group is not None for side in (sides.a, sides.b)) or not (a.has_groups or b.has_groups):
        return None
    if not (a.has_groups and b.has_groups):
        lacking = sides.b if a.has_groups else sides.a
        message = "Only the other side has groups. Give both sides theirs, or pick one of that side's with `group`."
        raise refusal(f"/{lacking.name}", "invalid", message)
    of_b = {str(group.name): method for group, method in b.by_group()}
    compared = []
    for group, first in a.by_group():
        second = of_b.get(str(group.name))
        if first and second and all(side.people_overlap and side.context.n_subjects > 1 for side in (first, second)):
            compared.append(
                ComparisonInGroup(
                    **group.fields(),
                    **_difference(sides, first, second, paired, []),
                    kappa_a=figure(first.kappa()),
                    kappa_b=figure(second.kappa()),
                    n_subjects_a=first.context.n_subjects,
                    n_subjects_b=second.context.n_subjects,
                )
            )
    return compared


def _method_of(side: SideStudy) -> Method:
    """Choose a side's method. A side that is one group is analysed by the method of its whole study."""
    try:
        method = choose(side.context)
    except Refusal as error:
        raise Refusal(in_side(problem, side.name, side.own_fields) for problem in error.problems) from None
    return method if side.group is None else _in_group(method, side.group, f"/{side.name}/group")


def _in_group(method: Method, name: Name, pointer: str) -> Method:
    groups = method.context.study.groups
    if groups is None:
        raise refusal(pointer, "invalid", "These data have no groups. Send `groups`, or name a file's group column.")
    names = [str(known) for known in groups.names]
    if str(name) not in names:
        raise refusal(pointer, "invalid", f"{show(name)} is not a group; {did_you_mean(name, groups.names)}")
    rows = np.flatnonzero(groups.codes == names.index(str(name)))
    if not len(rows) or (narrowed := method.on(rows)) is None:
        raise refusal(pointer, "no_overlap", f"No subject of the group {show(name)} has two ratings.")
    return narrowed


def _kappa_difference(a: Method, b: Method, pairing: Pairing | None, same_raters: bool) -> DifferenceFields:
    context = a.context
    if pairing:
        fits = [
            side.by_subject().regrouped(key, pairing.frequency) for side, key in zip((a, b), pairing.keys, strict=True)
        ]
    else:
        fits = [a.fitted(), b.fitted()]
    raters = _variance_over_raters(a, b, same_raters, pairing is not None) if are_sampled(context) else RaterVariance()
    return difference(context, fits[0], fits[1], pairing is not None, raters)


def _variance_over_raters(a: Method, b: Method, same_raters: bool, paired: bool) -> RaterVariance:
    """Return the jackknife variance of the difference over raters, leaving a rater out of both sides at once.

    Raters who have numbers and no names are taken as the same on both sides only if `same_raters`.
    """
    number: dict[tuple[str, int], int] = {}
    raters, influence, workload = [], [], []
    for sign, side in ((1, a), (-1, b)):
        stands_apart = not same_raters and side.everyone.study.raters == list(range(len(side.everyone.study.raters)))
        raters += [number.setdefault((str(name), sign * stands_apart), len(number)) for name in side.panel]
        influence.append(sign * rater_influence(side.without_each_rater))
        workload.append(workloads(side.context) / side.context.n_ratings)
    # Paired sides may hold the very same ratings, whose noise then cancels, so none is taken off there.
    noise = 0 if paired else sum(rating_noise(side.context, side.estimator) for side in (a, b))
    by_rater = [totals(np.array(raters), np.concatenate(values)) for values in (influence, workload)]
    return RaterVariance.of(by_rater[0], by_rater[1], noise)


def _prevalence_notice(a: Context, b: Context) -> Iterator[Notice]:
    if not a.study.is_categorical:
        return
    (first, first_variance), (second, second_variance) = _prevalence(a), _prevalence(b)
    gap = abs(first - second)
    # Chance agreement is most sensitive where a level is rare: 3% against 10% matters as much as 40% against 55%.
    matters = (gap >= _CLEAR_GAP) | (gap >= np.maximum(np.minimum(first, second), 0.03))
    is_clear = matters & (gap > -ndtri(0.025 / (len(gap) - 1)) * np.sqrt(first_variance + second_variance))
    if is_clear.any():
        level = int((gap * is_clear).argmax())
        yield Notice(
            "prevalence_differs",
            f"The level {show(a.study.label(level))} makes up {percent(first[level])} of the ratings on the first side "
            f"and {percent(second[level])} on the second. "
            "Kappa moves with prevalence, so the difference may reflect the subjects and not the raters. "
            "Compare raw agreement as well, or rate one set of subjects under both conditions.",
        )


def _prevalence(side: Context) -> tuple[Floats, Floats]:
    """Return each level's share, and an upper bound on its variance."""
    share = side.pooled.mean_shares
    return share, abs(share * (1 - share)) / side.n_subjects
