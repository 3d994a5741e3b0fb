"""Agreement within and between raters who read subjects more than once."""

from typing import Annotated

from kappa_service.results.advice import Advice
from kappa_service.results.base import ConfidenceInterval, ExactAgreement, Figure, Heading, Name, Result
from kappa_service.results.estimate import Benchmark
from kappa_service.results.groups import OfGroup
from kappa_service.results.icc import Measurement
from kappa_service.results.intervals import BootstrapInterval, ZTest
from kappa_service.results.method import MethodUsed


class Repeatability(Result, kw_only=True):
    """A rater against their own other rounds."""

    rater: Name
    n_subjects: Annotated[int, "Subjects that they read in two or more rounds."]
    kappa: Annotated[Figure, "Cohen's for two rounds and Conger's for more; on scores, the ICC for absolute agreement."]
    se_unrestricted: Figure
    bootstrap_ci: BootstrapInterval | None
    p_o: Annotated[Figure, "Observed agreement, on levels."] = None
    p_e: Annotated[Figure, "Agreement expected by chance, on levels."] = None
    sem: Annotated[Figure, "The standard error of measurement, on scores."] = None
    sd: Annotated[Figure, "The SD of their scores: kappa is 1 - (sem / sd)^2."] = None


class RoundsAgreement(Result, kw_only=True):
    estimator: str
    n_subjects: Annotated[int, "Each counts once, here and in the interval, however often it was read."]
    kappa: Figure
    se_unrestricted: Figure
    bootstrap_ci: BootstrapInterval | None
    raters_are: Annotated[str, "Whom the interval holds for: `fixed` (these raters) or `sampled` (others like them)."]
    fixed_raters_ci: Annotated[ConfidenceInterval | None, "Beside an ICC for sampled raters: for these alone."] = None
    test: ZTest | None
    benchmark: Benchmark | None = None
    p_o: Annotated[Figure, "Observed agreement, on levels."] = None
    exact_agreement: ExactAgreement = None
    measurement: Annotated[Measurement | None, "On scores. In `intra`, the rounds take the place of the raters."] = None


class RetestInGroup(OfGroup, kw_only=True):
    n_subjects: int
    raters: Annotated[list[Repeatability], "Empty if nobody read one of its subjects again."]
    intra: RoundsAgreement | None
    inter: RoundsAgreement | None


class Retest(Heading, kw_only=True):
    """`n_subjects` and `n_ratings` count all that were rated."""

    rounds: list[Name]
    raters: list[Repeatability]
    n_not_listed: Annotated[int | None, "In a report on many raters, those left out of `raters`."] = None
    intra: Annotated[RoundsAgreement | None, "Raters against themselves, all together; but not gold or candidates."]
    inter: Annotated[RoundsAgreement | None, "Between raters within rounds; null if they share too few."]
    method: Annotated[MethodUsed | None, "That of `inter`, which is the headline of `report`."]
    advice: Annotated[list[Advice] | None, "What to fix first. In a report, see its own `advice`."] = None
    groups: Annotated[list[RetestInGroup] | None, "With groups: each one's figures."] = None
