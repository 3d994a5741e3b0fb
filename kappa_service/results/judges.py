"""Whether a candidate can stand in for the people."""

from typing import Annotated

from kappa_service.results.base import Figure, Heading, Label, Name, Result
from kappa_service.results.groups import GroupStart
from kappa_service.results.intervals import BootstrapInterval, ZTest
from kappa_service.results.method import LeftOut


class AltTest(Result, kw_only=True):
    """The alternative annotator test (Calderon, Reichart and Dror 2025)."""

    winning_rate: Annotated[float, "The share of the people whom the candidate can replace, given `epsilon`."]
    advantage: Annotated[float, "How often the candidate is at least as near the rest as the person left out."]
    epsilon: Annotated[float, "The allowance for a candidate that costs less."]
    passes: Annotated[bool, "Whether `winning_rate` is 0.5 or more."]
    n_people: Annotated[int, "People who share 30 or more subjects with the candidate and another person."]


class AgainstPanel(Result, kw_only=True):
    """Accuracy and F1 on a nominal scale; the others on an ordered one."""

    reference: Annotated[str, "The panel's `majority`, or its `mean` on an ordered scale."]
    n_subjects: Annotated[int, "Subjects with the candidate and a person, less those in `n_tied`."]
    n_tied: Annotated[int | None, "Subjects left out because the panel's vote was tied."] = None
    accuracy: Annotated[Figure, "The share of exact matches."] = None
    macro_f1: Annotated[Figure, "The mean F1 over the levels that either side gave."] = None
    spearman: Figure = None
    kendall: Annotated[Figure, "Tau-b."] = None
    mae: Annotated[Figure, "Mean absolute error: in the scale's units, or in steps on an ordinal scale."] = None
    offset: Annotated[Figure, "The candidate's mean less the panel's, in the same units."] = None


class Lean(Result, kw_only=True):
    """A steady way in which a candidate differs from the panel on the same subjects."""

    kind: Annotated[str, "`higher` or `lower` on an ordered scale; `overuses` or `underuses` a level."]
    level: Annotated[Label | None, "null for `higher` and `lower`."]
    candidate: Annotated[float, "The candidate's mean rating, or its share of the level."]
    panel: Annotated[float, "The same for the panel."]
    message: str


class Judged(Result, kw_only=True):
    """A candidate's figures, on all its subjects or on those of one group."""

    rater: Name
    rank: Annotated[int | None, "By `difference`; 1 is the best."]
    n_subjects: Annotated[int, "Subjects with the candidate and two or more of the panel."]
    kappa_candidate: Annotated[Figure, "The candidate against the panel's people."]
    kappa_candidate_ci: BootstrapInterval | None
    exact_agreement: Annotated[Figure, "How often it gives the very same as a person; null on continuous scores."]
    kappa_others: Annotated[Figure, "Those people among themselves, on the same subjects."]
    difference: Annotated[Figure, "The first less the second."]
    se: Figure
    test: ZTest | None
    bootstrap_ci: Annotated[BootstrapInterval | None, "The interval of `difference`."]
    verdict: Annotated[str | None, "`worse`, `better` or `inconclusive`, by the interval."]
    margin: Annotated[Figure, "The one that applies to it, from the people's kappa on its subjects."]
    can_stand_in: Annotated[bool | None, "null where the data do not settle it. `message` has the reason."]
    more_subjects: Annotated[int | None, "About how many more would settle `can_stand_in`, if any would."]
    message: str | None
    alt_test: Annotated[AltTest | None, "null where `why_no_alt_test` gives the reason."]
    why_no_alt_test: str | None = None
    against_panel: AgainstPanel | None
    leans: Annotated[list[Lean], "An offset first, then the levels by the size of the gap."]


class CandidateInGroup(Judged, kw_only=True):
    group: Name
    start: GroupStart = None


class Candidate(Judged, kw_only=True):
    groups: Annotated[list[CandidateInGroup] | None, "With `groups`: those in which it meets a person."] = None


class StandIn(Candidate, kw_only=True):
    candidate: Annotated[Name, "The same as `rater`."]


class Judges(Heading, kw_only=True):
    """The counts and the coefficient are the panel's. If no two people share a subject, the counts are everyone's."""

    estimator: str
    panel: Annotated[list[Name], "The people."]
    left_out: Annotated[list[LeftOut], "Every other rater, and why."]
    kappa: Annotated[Figure, "The people among themselves, as in `report`; null if no two share a subject."]
    bootstrap_ci: Annotated[BootstrapInterval | None, "The people's own band."]
    margin: Annotated[float, "How far below the people's kappa a candidate may fall, and still stand in."]
    candidates: Annotated[list[Candidate], "In the order asked."]


class OnCriterion(Result, kw_only=True):
    criterion: Name
    kappa_candidate: Figure
    kappa_others: Figure
    difference: Figure
    bootstrap_ci: Annotated[BootstrapInterval | None, "The interval of `difference`."]
    can_stand_in: bool | None
    passes_alt_test: bool | None


class CandidateByCriteria(Result, kw_only=True):
    """A row of the table of candidates by criteria."""

    rater: Name
    n_can_stand_in: Annotated[int, "The criteria on which it can stand in."]
    criteria: Annotated[list[OnCriterion], "Those that were answered, in the order of `results`."]
