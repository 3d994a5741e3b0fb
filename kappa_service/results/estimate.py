"""An estimator's answer."""

from typing import Annotated

from kappa_service.results.base import (
    ConfidenceInterval,
    ExactAgreement,
    Figure,
    Heading,
    Label,
    Limits,
    Name,
    Result,
    WaldInterval,
)
from kappa_service.results.groups import GroupsField, HomogeneityField, WithinGroupsField
from kappa_service.results.intervals import BootstrapInterval, ZTest


class ChiSquareTest(Result, kw_only=True):
    statistic: Figure
    df: int
    p_value: Figure
    exact_p_value: Annotated[Figure, "McNemar only: from the binomial distribution."] = None


class Benchmark(Result, kw_only=True):
    name: str
    band: str
    probabilities: Annotated[dict[str, float] | None, "By band."]
    note: str


class Coefficient(Heading, kw_only=True):
    kappa: Annotated[Figure, "(p_o - p_e) / (1 - p_e); null where that is 0/0."]
    se_unrestricted: Annotated[Figure, "For the Wald interval and for comparisons."]
    bootstrap_ci: Annotated[BootstrapInterval | None, "The interval to report."]
    p_o: Annotated[Figure, "Observed agreement."]
    p_o_ci: Annotated[ConfidenceInterval | None, "For these raters; null on continuous scores."]
    exact_agreement: ExactAgreement
    p_e: Annotated[Figure, "Agreement expected by chance."]
    estimator: str
    se_null: Annotated[Figure, "The spread under chance alone; for the test only. null where chance is sampled."]
    test: Annotated[ZTest | None, "null when its SE is 0."]
    wald_ci: Annotated[WaldInterval | None, "null when its SE is 0."]
    benchmark: Annotated[Benchmark | None, "null unless it was asked for and there is a kappa."]
    n_clusters: int | None = None
    sampling_error: Annotated[Figure, "Where chance is sampled, as for many texts: at most this SE from that."] = None


class LevelFigures(Result, kw_only=True):
    kappa: Annotated[Figure, "(p_o - p_e) / (1 - p_e); null where that is 0/0."]
    se_unrestricted: Annotated[Figure, "For the Wald interval and for comparisons."]
    bootstrap_ci: Annotated[BootstrapInterval | None, "The interval to report."]
    level: Label
    prevalence: Figure
    specific_agreement: Annotated[Figure, "The chance that a second rater also gives this level."]
    specific_agreement_ci: Annotated[ConfidenceInterval | None, "For these raters."]


class DepthFigures(Result, kw_only=True):
    depth: Annotated[int, "The top of the tree is 1."]
    n_levels: Annotated[int, "How many levels are left once each is cut to this depth."]
    p_o: Annotated[Figure, "Observed agreement."]
    kappa: Annotated[Figure, "(p_o - p_e) / (1 - p_e); null where that is 0/0."]
    se_unrestricted: Annotated[Figure, "For the Wald interval and for comparisons."]
    bootstrap_ci: Annotated[BootstrapInterval | None, "The interval to report."]


class RaterShares(Result, kw_only=True):
    rater: Name
    n_subjects: int
    shares: Annotated[list[float], "In the order of `levels`."]


class Steps(Result, kw_only=True):
    distance: Annotated[int, "Steps apart on the scale."]
    count: Annotated[Figure, "Pairs of ratings."]


class Diagnostics(Result, kw_only=True):
    """Each figure comes where it applies."""

    pabak: Annotated[Figure, "(k p_o - 1) / (k - 1), without weights."] = None
    prevalence_index: Annotated[Figure, "Two levels: the first one's share less the second's."] = None
    bias_index: Annotated[Figure, "2 x 2: (b - c) / n."] = None
    kappa_max: Annotated[Figure, "Unweighted Cohen: the most that these margins allow."] = None
    se_cohen_1960: Annotated[Figure, "The textbook approximation."] = None
    ci_cohen_1960: Limits | None = None
    expected_counts: Annotated[list[list[float]] | None, "Row total x column total / n."] = None
    mcnemar: Annotated[ChiSquareTest | None, "2 x 2: do the raters' rates differ?"] = None
    bowker: Annotated[ChiSquareTest | None, "Is the table symmetric?"] = None
    stuart_maxwell: Annotated[ChiSquareTest | None, "Do the raters' margins differ?"] = None
    rater_shares: Annotated[list[RaterShares] | None, "Up to 400,000 raters x levels."] = None
    disagreements_by_distance: Annotated[list[Steps] | None, "On an ordered scale."] = None


class Estimate(Coefficient, kw_only=True):
    by_level: Annotated[list[LevelFigures], "Each level against the rest, unweighted."]
    by_level_estimator: Annotated[str, "The same as `estimator`."]
    table: Annotated[list[list[int]] | None, "For two known raters and up to 200 levels; the first rater is in rows."]
    diagnostics: Diagnostics
    by_depth: Annotated[list[DepthFigures] | None, "With `parents`: unweighted, with labels cut to each depth."] = None
    groups: GroupsField = None
    within_groups: WithinGroupsField = None
    homogeneity: HomogeneityField = None
