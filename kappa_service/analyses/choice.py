"""The method of a study: which coefficient, with which weights, on which ratings. Every analysis asks here.

Known raters get Conger's kappa, which is Cohen's for two. Its one formula holds for a fixed panel, separate sites and a
crowd alike (stats/partners.py), so no blank cell or stray rating can change what is being measured.
"""

from dataclasses import replace

import numpy as np

from kappa_service.analyses.common.context import Context
from kappa_service.analyses.common.roles import named_roles
from kappa_service.analyses.common.sampled_raters import check_can_be_sampled
from kappa_service.analyses.common.selection import as_whole_set, first_ratings_within, n_tie_breaks
from kappa_service.analyses.judges.second_reads import SecondReads, selected_second_reads
from kappa_service.analyses.judges.spot_checks import MOST_PASSED_OVER, SpotChecks
from kappa_service.analyses.method import Method
from kappa_service.problems import counted
from kappa_service.results.method import Role
from kappa_service.stats.estimators import ESTIMATORS
from kappa_service.stats.fit import Studies
from kappa_service.stats.influence import kappa_of
from kappa_service.study.kinds.base import ORDERED_SCALES
from kappa_service.study.study import Study

_BY_GENERALITY = ("cohen", "conger", "fleiss", "icc", "krippendorff")
_TIE_BREAKER_SHARE = 0.9  # of a rater's ratings that broke ties, for the rater to be left out altogether
_FALSE_ALARMS = 0.01
_MOST_PAIRS_SCREENED = 5_000_000


def choose(context: Context) -> Method:
    """Choose the study's method, under the request's `estimator`, `weights`, `gold`, `candidate(s)` and `panel`."""
    study, asked = context.study, context.options.estimator
    has_weights = study.options.weights is not None or study.is_weighted
    takes_weights = not has_weights and (asked is None or not ESTIMATORS[asked].own_metric)
    everyone = context.under("linear") if takes_weights and has_near_misses(study) else context
    if study.kind.coefficient == "icc" and asked is None and context.n_subjects > 1:
        everyone = context.under("quadratic")  # Each rater's and pair's figure then measures what the ICC does.
    roles = named_roles(study)
    voters = _without(everyone, roles)
    people_overlap = voters is not None
    voters = voters or _stand_ins_for_a_panel(everyone, roles)

    counted_ratings, n_cut = voters, 0
    if people_overlap and study.options.panel is None and (first := first_ratings_within(everyone.study, voters)):
        first, tie_breakers = _without_tie_breakers(everyone.study, voters.study, first)
        counted_ratings, n_cut = Context(first), n_tie_breaks(voters.study, first)
        roles |= {study.raters.index(name): "tie-breaker" for name in tie_breakers}
    checks, second_reads = None, None
    if study.options.missing_rule == "paired":
        counted_ratings, checks, second_reads = _for_all_subjects(everyone, counted_ratings, roles, people_overlap)

    name, why = (asked, f"You asked for {ESTIMATORS[asked].title}.") if asked else _by_design(counted_ratings)
    estimator = ESTIMATORS["krippendorff" if name == "icc" else name]
    if asked:
        counted_ratings.check_suits(estimator)
    if name != "icc":  # whose model has sampled raters already
        check_can_be_sampled(counted_ratings)
    design = n_cut, people_overlap, second_reads, checks
    return Method(everyone, voters, counted_ratings, roles, estimator, name == "icc", why, *design)


def has_near_misses(study: Study) -> bool:
    """Say whether some pairs of levels are nearer than others, so that weights have a meaning."""
    return study.is_categorical and study.scale in ORDERED_SCALES and len(study.levels) > 2


def under_one_coefficient(a: Method, b: Method) -> tuple[Method, Method]:
    """Give the two sides of a comparison the coefficient that asks least of the data."""
    if a.name == b.name:
        return a, b
    general = max(a, b, key=lambda side: _BY_GENERALITY.index(side.name))
    why = f"The other side needs {general.estimator.title}, and figures that are set side by side get one coefficient."
    first, second = (
        side if side is general else replace(side, estimator=general.estimator, uses_icc=False, why=why)
        for side in (a, b)
    )
    return first, second


def _without(everyone: Context, roles: dict[int, Role]) -> Context | None:
    """Return the ratings of the raters who have none of these roles; None if no two of them share a subject."""
    if not roles:
        return everyone
    study = everyone.study.keeping_raters([rater for rater in range(len(everyone.study.raters)) if rater not in roles])
    return Context(study) if study.has_overlap else None


def _stand_ins_for_a_panel(everyone: Context, roles: dict[int, Role]) -> Context:
    """Return the ratings to use where no two people share a subject: with gold if it helps, or else candidates."""
    for brought_in in (("gold",), ("candidate",), ("gold", "candidate")):
        if context := _without(everyone, {rater: role for rater, role in roles.items() if role not in brought_in}):
            return context
    return everyone


def _for_all_subjects(
    everyone: Context, counted: Context, roles: dict[int, Role], people_overlap: bool
) -> tuple[Context, SpotChecks | None, SecondReads | None]:
    """Weight the subjects that were picked for a check, or for a second reading, so that they stand for all."""
    study, candidates = counted.study, [rater for rater, role in roles.items() if role == "candidate"]
    second_reads = selected_second_reads(everyone, counted, candidates if people_overlap else [])
    if second_reads and second_reads.weights is None:
        return counted, None, second_reads
    checks = _weighted_checks(everyone.study, study, candidates)
    if checks and any(everyone.study.raters[candidate] in study.raters for candidate in candidates):
        # The figure is a candidate's, so the check is its subject's second reading.
        return Context(as_whole_set(study, checks.weight[study.rows] * (study.ratings.sizes >= 2))), checks, None
    if second_reads and second_reads.weights is not None:
        study = as_whole_set(study, second_reads.weights)
        # The ICC would count the subjects with one rating again, beside those that stand for them.
        study = (
            study if study.levels else study.on_rows(*study.ratings.where(study.ratings.each(study.ratings.sizes > 1)))
        )
    study = checks.applied_to(study) if checks else study
    return counted if study is counted.study else Context(study), checks, second_reads


def _weighted_checks(everyone: Study, counted: Study, candidates: list[int]) -> SpotChecks | None:
    """Return the people's checks of the candidates, if they are no random sample but can be weighted to one."""
    names = [everyone.raters[candidate] for candidate in candidates]
    if not names or not (people := [name for name in counted.raters if name not in names]):
        return None
    checks = SpotChecks.beside(everyone, people, names)
    return checks if checks.is_weighted and checks.share_passed_over(everyone) <= MOST_PASSED_OVER else None


def _without_tie_breakers(everyone: Study, everything: Study, first: Study) -> tuple[Study, list[object]]:
    """Leave out the raters who did little but break ties. Return the rest's ratings, and the names of those raters."""
    if not first.raters:
        return first, []
    before, after = (study.ratings.rater_sums(study.ratings.weight) for study in (everything, first))
    # Where raters take turns, a worker with a few ratings can have only tie-breaks by luck.
    by_luck = (1 - after.sum() / before.sum()) ** (before - after) > _FALSE_ALARMS / len(before)
    stays = by_luck | (after > (1 - _TIE_BREAKER_SHARE) * before)
    if stays.all():
        return first, []
    rest = everything.keeping_raters(np.flatnonzero(stays).tolist())
    return first_ratings_within(everyone, Context(rest)) or rest, [first.raters[i] for i in np.flatnonzero(~stays)]


def _by_design(context: Context) -> tuple[str, str]:
    """Return the name of the coefficient that suits the study, and a sentence that says why."""
    study = context.study
    if study.kind.coefficient:
        name, why = _by_kind(context)
        return name, f"{study.kind.why_coefficient} {why}"
    if not study.raters:
        return "fleiss", "The data do not say who gave which rating, so Fleiss' kappa takes chance from all together."
    if context.n_raters == 2:
        return "cohen", "There are two raters, so Cohen's kappa takes chance from how often each gives each level."
    return "conger", (
        f"There are {counted(context.n_raters, 'known rater')}, so Conger's kappa, which is Cohen's for more than two, "
        "takes chance from how often each gives each level."
    )


def _by_kind(context: Context) -> tuple[str, str]:
    """Return the coefficient for ratings that come with a distance of their own, and why."""
    if context.study.kind.coefficient == "icc" and context.n_subjects > 1:
        return "icc", "They get the intraclass correlation, in the form that counts a rater's offset as disagreement."
    if context.study.levels and _pooling_flatters(context):
        return "conger", (
            "Raters saw unlike subjects, which would raise Krippendorff's alpha, so Conger's kappa takes chance from "
            "each subject's own raters."
        )
    return "krippendorff", "Krippendorff's alpha measures how far apart they lie."


def _pooling_flatters(context: Context) -> bool:
    """Say whether pooled chance makes agreement half an SE higher than the chance of each subject's own raters.

    The test is on the very gap between the two, so the figure hardly moves where it turns.
    """
    ratings = context.paired
    if not context.study.raters or ratings.is_complete:
        return False
    n_met = ratings.rater_sums(ratings.each(ratings.n_ratings))
    step = int(np.sqrt(n_met @ n_met / _MOST_PAIRS_SCREENED)) + 1
    sample = Studies.one(ratings.take(np.arange(0, len(ratings), step)), context.distance)
    pooled, own = (kappa_of(*ESTIMATORS[name].disagreement(sample)[:2])[0] for name in ("fleiss", "conger"))
    se = context.fitted(ESTIMATORS["krippendorff"]).se[0] * np.sqrt(step)
    return bool(pooled - own > se / 2)
