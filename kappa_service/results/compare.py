"""The difference between two coefficients."""

from typing import Annotated

from kappa_service.results.base import Answer, Figure
from kappa_service.results.estimate import Estimate
from kappa_service.results.groups import OfGroup
from kappa_service.results.icc import IccAnswer
from kappa_service.results.intervals import BootstrapInterval, ZTest
from kappa_service.results.method import MethodUsed


class ComparisonInGroup(OfGroup, kw_only=True):
    difference: Figure
    se: Figure
    test: ZTest | None
    bootstrap_ci: BootstrapInterval | None
    kappa_a: Figure
    kappa_b: Figure
    n_subjects_a: int
    n_subjects_b: int


class Comparison(Answer, kw_only=True):
    difference: Annotated[Figure, "The first less the second."]
    se: Figure
    test: ZTest | None
    bootstrap_ci: BootstrapInterval | None
    estimator: str
    paired: bool
    a: Estimate | IccAnswer
    b: Estimate | IccAnswer
    method_a: Annotated[MethodUsed, "Both sides have one coefficient, but each has its own panel."]
    method_b: MethodUsed
    groups: Annotated[list[ComparisonInGroup] | None, "With `groups`: those in which both sides have a figure."] = None
