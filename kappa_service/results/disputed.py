"""The subjects to adjudicate."""

from typing import Annotated

from kappa_service.results.base import Figure, Heading, Name, Result, Value
from kappa_service.results.estimate import Coefficient
from kappa_service.results.groups import OfGroup
from kappa_service.results.icc import IccAnswer
from kappa_service.results.method import MethodUsed


class Votes(Result, kw_only=True):
    level: Value
    count: int
    raters: Annotated[list[Name] | None, "Who gave it, if known, where the subject has up to 20 ratings."] = None


class DisputedSubject(Result, kw_only=True):
    subject: Name
    round: Annotated[Name | None, "With rounds: the one in which it was most disputed."] = None
    group: Name | None = None
    cluster: Name | None = None
    agreement: Annotated[Figure, "Mean agreement over the pairs of the panel's ratings, under the study's weights."]
    votes: Annotated[list[Votes], "Those of the panel and of any tie-breaker. Most votes first."]
    majority: Annotated[Value | None, "The level with more than half of the votes, if there is one."]
    plurality: Annotated[Value | None, "The level with the most votes; null on a tie."]
    median: Annotated[Value | None, "On an ordered scale. Between two levels it is the one nearest the middle."]
    frequency: Annotated[int, "How many subjects the row stands for."]


class Confusion(Result, kw_only=True):
    levels: list[Value]
    count: Annotated[Figure, "Pairs of ratings of one subject that were split this way."]


class DisputedInGroup(OfGroup, kw_only=True):
    n_subjects: int
    n_disputed: int
    confusions: list[Confusion]


class Disputed(Heading, kw_only=True):
    n_disputed: Annotated[int, "Subjects with any disagreement."]
    subjects: Annotated[list[DisputedSubject], "Worst first. Empty for a `table`, which has no subjects."]
    n_confusions: Annotated[int, "Pairs of levels that were ever confused."]
    confusions: Annotated[list[Confusion], "Most frequent first."]
    method: Annotated[MethodUsed | None, "In a report, see its own `method`."] = None
    overall: Annotated[Coefficient | IccAnswer | None, "The study's coefficient; in a report, see `primary`."] = None
    groups: Annotated[list[DisputedInGroup] | None, "With `groups`: those with a subject that was rated twice."] = None
