"""Every pair of raters."""

from typing import Annotated

from kappa_service.results.base import Figure, Heading, Name, Result
from kappa_service.results.estimate import Benchmark
from kappa_service.results.groups import OfGroup
from kappa_service.results.intervals import BootstrapInterval, ZTest


class PairInGroup(OfGroup, kw_only=True):
    kappa: Figure
    se_unrestricted: Figure
    bootstrap_ci: BootstrapInterval | None
    p_o: Figure
    p_e: Figure
    n_subjects: int
    test: Annotated[ZTest | None, "With `null_kappa`."] = None
    benchmark: Benchmark | None = None


class Pair(Result, kw_only=True):
    kappa: Annotated[Figure, "(p_o - p_e) / (1 - p_e); null where that is 0/0."]
    se_unrestricted: Annotated[Figure, "For the Wald interval, and for tests against a value other than 0."]
    bootstrap_ci: Annotated[BootstrapInterval | None, "The interval to report."]
    p_o: Annotated[Figure, "Observed agreement."]
    p_e: Annotated[Figure, "Agreement expected by chance."]
    raters: list[Name]
    n_subjects: Annotated[int, "Subjects that both rated."]
    test: Annotated[ZTest | None, "With `null_kappa`."] = None
    benchmark: Benchmark | None = None
    groups: Annotated[list[PairInGroup] | None, "With `groups`: those in which they share a subject."] = None


class PairSummary(Result, kw_only=True):
    min: Figure
    median: Figure
    max: Figure


class Pairwise(Heading, kw_only=True):
    estimator: str
    raters: list[Name]
    min_overlap: int
    pairs: Annotated[list[Pair], "In rater order."]
    summary: PairSummary
