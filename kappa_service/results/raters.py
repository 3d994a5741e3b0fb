"""Each rater against the rest, or against a gold standard."""

from typing import Annotated

from kappa_service.results.base import ConfidenceInterval, Figure, Heading, Label, Name, Result
from kappa_service.results.estimate import Benchmark, Coefficient
from kappa_service.results.groups import OfGroup
from kappa_service.results.icc import IccAnswer
from kappa_service.results.intervals import BootstrapInterval, ZTest
from kappa_service.results.judges import LevelErrors, StandIn
from kappa_service.results.method import MethodUsed, Role


class Overuse(Result, kw_only=True):
    level: Label
    share: Figure
    others: Annotated[Figure, "The level's share among the other ratings of the same subjects."]


class Offset(ConfidenceInterval, kw_only=True):
    mean: Annotated[float, "The rater less the others' mean: in steps on an ordinal scale, else in the scale's units."]
    is_clear: Annotated[bool, "The rater is steadily higher or lower than the rest, beyond chance."]


class RaterInGroup(OfGroup, kw_only=True):
    """A rater's figures on one group's subjects, under the method of the whole study."""

    n_subjects: int
    p_o: Figure
    p_e: Figure
    kappa: Figure
    se_unrestricted: Figure
    bootstrap_ci: BootstrapInterval | None
    test: Annotated[ZTest | None, "With `null_kappa`."] = None
    benchmark: Benchmark | None = None
    accuracy: Figure = None
    accuracy_ci: ConfidenceInterval | None = None
    table: list[list[int]] | None = None
    by_level: list[LevelErrors] | None = None


class Rater(Result, kw_only=True):
    rater: Name
    role: Annotated[Role | None, "Why this rater is not on the panel."] = None
    n_subjects: Annotated[int, "Subjects shared with the panel, or with the gold standard."]
    p_o: Figure = None
    p_e: Figure = None
    kappa: Annotated[
        Figure,
        "Cohen's kappa against the panel's other ratings of the same subjects, or against gold. "
        "Without gold it is null for a tie-breaker, whose subjects have no agreed answer.",
    ]
    kappa_without: Annotated[Figure, "The study's coefficient without this rater; null if fewer than two remain."]
    overused: list[Overuse]
    offset: Annotated[Offset | None, "On an ordered scale, for all but a tie-breaker."] = None
    se_unrestricted: Figure = None
    bootstrap_ci: BootstrapInterval | None = None
    accuracy: Annotated[Figure, "With `gold`: the share of exact matches."] = None
    accuracy_ci: ConfidenceInterval | None = None
    table: Annotated[list[list[int]] | None, "With `gold`, which is in rows."] = None
    by_level: Annotated[list[LevelErrors] | None, "With `gold`."] = None
    test: Annotated[ZTest | None, "With `null_kappa`."] = None
    benchmark: Benchmark | None = None
    groups: Annotated[list[RaterInGroup] | None, "With `groups`: those in which they have a figure."] = None


class Raters(Heading, kw_only=True):
    """The counts and the coefficient are those of the panel."""

    estimator: str
    kappa: Annotated[Figure, "The headline figure of `report`."]
    overall: Annotated[Coefficient | IccAnswer | None, "That figure with its interval; in a report, `primary`."] = None
    gold: Name | None
    raters: Annotated[list[Rater], "All but the gold standard. A report on many keeps those with the lowest kappas."]
    n_not_listed: Annotated[int, "Raters whom a report cut from the list."] = 0
    stand_in: StandIn | None
    method: Annotated[MethodUsed | None, "In a report, see its own `method`."] = None
