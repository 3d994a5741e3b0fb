"""The intraclass correlations, and measurement error."""

from typing import Annotated, Literal

from kappa_service.results.base import ConfidenceInterval, Figure, Heading, Limits, Name, Result
from kappa_service.results.estimate import Benchmark
from kappa_service.results.groups import GroupsField, HomogeneityField, WithinGroupsField
from kappa_service.results.intervals import BootstrapInterval, ZTest


class IccForm(Limits, kw_only=True):
    """`lower` and `upper` hold on scores that are not normal too."""

    value: Figure
    f: Figure
    df1: Figure
    df2: Figure
    p_value: Annotated[Figure, "That the ICC is above 0: from F, or with clusters from the interval."]
    f_ci: Annotated[ConfidenceInterval | None, "The classic limits, for normal scores; null with clusters or rounds."]
    model: str


class IccForms(Result, kw_only=True):
    ICC1: IccForm | None
    ICC2: IccForm | None
    ICC3: IccForm | None
    ICC1k: IccForm | None
    ICC2k: IccForm | None
    ICC3k: IccForm | None


class VarianceComponents(Result, kw_only=True):
    """An estimate below 0 is given as 0."""

    subjects: Figure
    subjects_ci: ConfidenceInterval | None
    raters: Annotated[Figure, "null where `form` is ICC1."]
    raters_ci: ConfidenceInterval | None
    residual: Annotated[Figure, "Where `form` is ICC1, it holds the raters' variance too."]
    residual_ci: ConfidenceInterval | None


class LimitsOfAgreement(Result, kw_only=True):
    bias: Annotated[Figure, "The mean difference; as a ratio, the geometric mean of the first score over the second."]
    bias_ci: ConfidenceInterval | None
    lower_limit: Annotated[Figure, "bias - 1.96 SD; as a ratio, that of the logs, turned back."]
    lower_limit_ci: ConfidenceInterval | None
    upper_limit: Annotated[Figure, "bias + 1.96 SD; as a ratio, that of the logs, turned back."]
    upper_limit_ci: ConfidenceInterval | None


class BlandAltman(LimitsOfAgreement, kw_only=True):
    raters: Annotated[list[Name], "A difference is the first one's score less the second's."]
    n_pairs: int
    points: Annotated[
        list[list[float]],
        "[mean, difference, count] for each distinct pair of scores. Past 1,000: the extremes, and an even sample.",
    ]


class ErrorSize(Result, kw_only=True):
    sem: Annotated[Figure, "The standard error of measurement, for absolute agreement."]
    sem_ci: ConfidenceInterval | None
    smallest_detectable_change: Annotated[Figure, "1.96 x sqrt(2) x `sem`; as a ratio, `sem` to that power."]
    smallest_detectable_change_ci: ConfidenceInterval | None


class ErrorAsRatio(ErrorSize, kw_only=True):
    """Factors, from the logs of the scores. With a smallest detectable change of 2, a score must double or halve."""

    bland_altman: Annotated[LimitsOfAgreement | None, "For two raters: the first score over the second."] = None


class ErrorInRange(ErrorSize, kw_only=True):
    """In the units of the scores, for the subjects whose mean score lies in a range."""

    lowest: float
    highest: float
    n_subjects: int


class Measurement(ErrorSize, kw_only=True):
    """In the units of the scores, over all their sizes. `error_is` says whether other figures describe it better."""

    error_is: Annotated[
        Literal["constant", "proportional", "uneven"],
        "How the error goes with the size of a score. If `proportional`, quote `ratio`; if `uneven`, `by_size`.",
    ] = "constant"
    ratio: Annotated[ErrorAsRatio | None, "Where error is proportional or `scale` is ratio, if scores are above 0."] = (
        None
    )
    by_size: Annotated[list[ErrorInRange] | None, "Where error is uneven: each third of the subjects."] = None
    variance: VarianceComponents
    bland_altman: Annotated[BlandAltman | None, "For two raters."] = None
    ccc: Annotated[Figure, "Lin's concordance correlation, for two raters."] = None
    ccc_ci: ConfidenceInterval | None = None


class IccAnswer(Heading, kw_only=True):
    estimator: str
    form: Annotated[str, "The form to report: ICC2, or ICC1 where raters are unknown or have very few ratings each."]
    kappa: Annotated[Figure, "The value of `form`."]
    se_unrestricted: Annotated[Figure, "The jackknife SE of `form`."]
    bootstrap_ci: Annotated[BootstrapInterval | None, "The interval of `form`, under the name that a kappa's has."]
    raters_are: Annotated[str, "Whom that interval holds for: `sampled` (others like them) or `fixed` (these only)."]
    fixed_raters_ci: Annotated[ConfidenceInterval | None, "ICC2's interval for these raters only."] = None
    test: ZTest | None
    benchmark: Benchmark | None = None
    confidence: Figure
    n_clusters: int | None = None
    k: Annotated[Figure, "The ratings averaged in ICC1k, ICC2k and ICC3k; with gaps, a mean."]
    icc: IccForms
    measurement: Measurement
    groups: GroupsField = None
    within_groups: WithinGroupsField = None
    homogeneity: HomogeneityField = None
