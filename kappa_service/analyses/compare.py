"""Do two coefficients differ?"""

from collections.abc import Callable, Iterator
from functools import partial
from typing import NamedTuple

import numpy as np
from scipy.special import ndtri

from kappa_service.analyses.choice import choose, under_one_coefficient
from kappa_service.analyses.common.context import Context
from kappa_service.analyses.common.endpoint import Endpoint
from kappa_service.analyses.common.inference import DifferenceFields, difference
from kappa_service.analyses.common.roles import ROLE_FIELDS
from kappa_service.analyses.common.sampled_raters import are_sampled, rating_noise, workloads
from kappa_service.analyses.icc.difference import icc_difference
from kappa_service.analyses.method import Method
from kappa_service.arrays import Floats, Ints, totals
from kappa_service.numerals import percent
from kappa_service.problems import Problem, Refusal, counted, did_you_mean, refusal, refuse_any, show
from kappa_service.results.base import Name, Notice
from kappa_service.results.compare import Comparison
from kappa_service.schemas.breakdowns import CompareRequest
from kappa_service.stats.inference.sampled_raters import RaterVariance, rater_influence
from kappa_service.study.from_request import read_study
from kappa_service.study.shapes import SHAPES
from kappa_service.study.study import Request, Study

_CLEAR_GAP = 0.1


class _Pairing(NamedTuple):
    """The units that two sides are resampled by together."""

    keys: tuple[Ints, Ints]  # of each side's rows
    frequency: Floats | None  # by key: how many subjects it stands for; None for clusters


def compare(first: Context, second: Context, paired: bool | None) -> Comparison:
    """`paired` is None where the caller did not say."""
    request = first.request
    is_one_study = not any(_owns_data(request[name]) for name in "ab")
    is_split = is_one_study and len({str(request[name]["group"]) for name in "ab" if "group" in request[name]}) == 2
    a, b = under_one_coefficient(_method_of(first, "a"), _method_of(second, "b"))
    studies, notices = (a.context.study, b.context.study), list(_prevalence_notice(a.context, b.context))
    pairing = None
    if paired and is_split:
        raise refusal("/paired", "invalid", "Two groups have no subject in common, so they cannot be paired.")
    if paired or (paired is None and is_one_study and not is_split):
        pairing, paired = _paired_by_subject(*studies, notices), True
    elif is_split:
        pairing = _paired_by_cluster(*studies)
    elif paired is None and studies[0].n_rows_sent == studies[1].n_rows_sent and studies[0].shape != "table":
        message = "Both sides have as many subjects, and were taken as independent samples."
        notices.append(Notice("independence_assumed", f"{message} If they are the same subjects, send `paired: true`."))

    sides = zip("ab", studies, strict=True)
    if any(study.groups and "group" not in request[name] for name, study in sides):
        message = (
            "A side takes all its subjects together, whatever their group. To compare groups, give each a `group`."
        )
        notices.append(Notice("groups_not_used", message))

    if a.uses_icc:
        found = icc_difference(a.context, b.context, pairing and pairing.keys)
    else:
        found = _kappa_difference(a, b, pairing, same_raters=bool(paired) or is_one_study)
    if found["difference"] is None:
        message = "A side's coefficient is undefined, so there is no difference; see its warnings."
        notices.append(Notice("undefined", message))
    return Comparison(
        **found,
        estimator=a.name,
        paired=bool(paired),
        a=a.headline(),
        b=b.headline(),
        method_a=a.described(),
        method_b=b.described(),
        warnings=notices,
    )


def _method_of(context: Context, side: str) -> Method:
    """A group is analysed by the method of its whole study."""
    own = context.request[side]
    try:
        method = choose(context)
    except Refusal as error:
        raise Refusal(_in_side(problem, side, own) for problem in error.problems) from None
    return _in_group(method, own["group"], f"/{side}/group") if "group" in own else method


def _in_group(method: Method, name: Name, pointer: str) -> Method:
    groups = method.context.study.groups
    if groups is None:
        raise refusal(pointer, "invalid", "These data have no groups. Send `groups`, or name a file's group column.")
    names = [str(known) for known in groups.names]
    if str(name) not in names:
        raise refusal(pointer, "invalid", f"{show(name)} is not a group; {did_you_mean(name, groups.names)}")
    rows = np.flatnonzero(groups.codes == names.index(str(name)))
    if not len(rows) or (found := method.on(rows)) is None:
        raise refusal(pointer, "no_overlap", f"No subject of the group {show(name)} has two ratings.")
    return found


def _kappa_difference(a: Method, b: Method, pairing: _Pairing | None, same_raters: bool) -> DifferenceFields:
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
    """A rater on both sides is left out of both at once. Raters who are only numbered match if `same_raters`."""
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


def _paired_by_cluster(a: Study, b: Study) -> _Pairing | None:
    """Two groups of one study are not independent if a cluster has subjects in both."""
    if a.clusters is None or b.clusters is None or not np.isin(a.clusters, b.clusters).any():
        return None
    return _Pairing((a.clusters, b.clusters), None)


def _paired_by_subject(a: Study, b: Study, notices: list[Notice]) -> _Pairing:
    """If either side has clusters, they hold for both."""
    sent = _match_subjects(a, b)
    keys, n = (sent[0][a.rows], sent[1][b.rows]), max(key.max() for key in sent) + 1
    frequency, clusters, is_counted = np.zeros(n), np.full(n, -1), np.zeros((2, n), bool)
    for study, key, counts in zip((a, b), keys, is_counted, strict=True):
        if ((frequency[key] > 0) & (frequency[key] != study.ratings.frequency)).any():
            message = "Paired rows stand for the same subjects, so their frequencies must match."
            raise refusal("/b/frequencies", "invalid", message)
        frequency[key] = study.ratings.frequency
        counts[key[study.ratings.n_ratings >= 2]] = True
        if study.clusters is not None and study.sampling_unit == "cluster" and (clusters < 0).all():
            clusters[key] = study.clusters
    if n_alone := frequency @ (is_counted[0] != is_counted[1]):
        message = (
            f"{counted(n_alone, 'subject')} count on one side only, so the two figures rest on different "
            "subjects. Remove those for a like-for-like comparison."
        )
        notices.append(Notice("partly_paired", message))
    if (clusters < 0).all():
        return _Pairing(keys, frequency)
    if (clusters[frequency > 0] < 0).any():
        message = "With clusters, both sides of a paired comparison need the same subjects."
        raise refusal(f"/b{b.pointer}", "invalid", message)
    return _Pairing((clusters[keys[0]], clusters[keys[1]]), None)


def _match_subjects(a: Study, b: Study) -> list[Ints]:
    """For each side, a number for each subject that was sent, which is the same on both."""
    for name, study in (("a", a), ("b", b)):
        if study.shape == "table":
            message = "A table does not say which subject is which, so it cannot be paired."
            raise refusal(f"/{name}/table", "invalid", message)
    if a.subjects is not None and b.subjects is not None:
        number: dict[str, int] = {}
        keys = [
            np.array([number.setdefault(str(name), len(number)) for name in ids]) for ids in (a.subjects, b.subjects)
        ]
        if len(number) == len(a.subjects) + len(b.subjects):
            raise refusal(
                f"/b{b.pointer}", "no_overlap", "The two sides share no subject id, so they cannot be paired."
            )
        return keys
    if a.n_rows_sent != b.n_rows_sent or "records" in (a.shape, b.shape):
        message = (
            "Paired sides match by subject id if both have ids, else row by row; "
            f"here there are {a.n_rows_sent:,} and {b.n_rows_sent:,}."
        )
        raise refusal(f"/b{b.pointer}", "wrong_shape", f"{message} Name the rows with `subjects`.")
    return [np.arange(a.n_rows_sent)] * 2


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
    """Each level's share, and an upper bound on its variance."""
    share = side.pooled.mean_shares
    return share, abs(share * (1 - share)) / side.n_subjects


def _prepare_compare(request: Request) -> Callable[[], Comparison]:
    """A side without data of its own reads those at the top level. One that picks from them keeps whom it picks."""
    sides, problems = [], []
    for name in "ab":
        overruled = [*(SHAPES if _owns_data(request[name]) else ()), *(ROLE_FIELDS if _picks(request[name]) else ())]
        inherited = {key: value for key, value in request.items() if key not in overruled}
        try:
            sides.append(Context(read_study(inherited | request[name], takes_scores=True)))
        except Refusal as error:
            problems += [_in_side(problem, name, request[name]) for problem in error.problems]
    refuse_any(dict.fromkeys(problems))
    return partial(compare, sides[0], sides[1], request.get("paired"))


def _owns_data(side: Request) -> bool:
    return any(shape in side for shape in SHAPES)


def _picks(side: Request) -> bool:
    """Whether it has `raters` that pick, and do not just name its own columns."""
    names_columns = "table" in side or ("ratings" in side and side["ratings"].raters is None)
    return "raters" in side and not names_columns


def _in_side(problem: Problem, name: str, side: Request) -> Problem:
    is_own = not problem.pointer or problem.pointer.split("/")[1] in side
    return problem.under(f"/{name}") if is_own else problem


ENDPOINTS = {
    "compare": Endpoint(
        "Do two kappas differ?",
        "The difference a - b with its test and interval, on the same subjects or on independent ones.",
        CompareRequest(),
        Comparison,
        _prepare_compare,
    )
}
