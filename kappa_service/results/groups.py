"""Agreement by group: site, week or language."""

from typing import Annotated, TypeAlias

from kappa_service.results.base import ExactAgreement, Figure, Name, Result
from kappa_service.results.intervals import BootstrapInterval

GroupStart: TypeAlias = Annotated[str | None, "Where each group is a day, week or month: its first day, as 2026-03-09."]


class OfGroup(Result, kw_only=True):
    """What every analysis' entry for one group starts with."""

    group: Name
    start: GroupStart = None


class Group(OfGroup, kw_only=True):
    n_subjects: Annotated[int, "Subjects with two or more ratings."]
    exact_agreement: ExactAgreement = None
    p_o: Annotated[Figure, "Observed agreement; null for the ICC."]
    p_e: Annotated[Figure, "Agreement expected by chance, from this group's own ratings; null for the ICC."]
    kappa: Figure
    se_unrestricted: Figure
    bootstrap_ci: Annotated[BootstrapInterval | None, "The interval to report."]
    reason: Annotated[str | None, "Why this group cannot be judged, and is not in `homogeneity`."] = None


class WithinGroups(Result, kw_only=True):
    kappa: Annotated[Figure, "1 - sum(n (1 - p_o)) / sum(n (1 - p_e)) over the groups."]
    corrected: Annotated[Figure, "Without the bias of small groups, which many of them do not average out."]
    se_unrestricted: Figure
    bootstrap_ci: Annotated[BootstrapInterval | None, "That of `corrected`, widened if need be to hold `kappa`."]
    raters_are: Annotated[str, "Whom the interval holds for: these raters (`fixed`), or their pool (`sampled`)."]


class Homogeneity(Result, kw_only=True):
    p_value: Annotated[Figure, "Small where the groups' kappas differ; null if fewer than two can be judged."]
    n_groups: Annotated[int, "The groups that were compared."]
    low_groups: Annotated[list[Name], "Those that stand out from the rest by a test of each, the lowest first."] = []  # noqa: RUF012


GroupsField: TypeAlias = Annotated[list[Group] | None, "With `groups`: each one's figure, in their natural order."]
WithinGroupsField: TypeAlias = Annotated[WithinGroups | None, "With chance taken within each group."]
HomogeneityField: TypeAlias = Annotated[Homogeneity | None, "Do the groups differ?"]
