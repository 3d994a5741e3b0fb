"""Agreement on which of two answers is better, the voters' habits, and the strengths of the systems."""

from typing import Annotated, TypeAlias

from kappa_service.results.base import ConfidenceInterval, Figure, Limits, Name, Result
from kappa_service.results.groups import OfGroup
from kappa_service.results.intervals import BootstrapInterval
from kappa_service.results.judges import Candidate, Judges
from kappa_service.results.raters import RaterInGroup

Interval: TypeAlias = ConfidenceInterval | None
FirstShare: TypeAlias = Annotated[Figure, "How often the answer shown first wins, of the votes that are no tie."]
SwapConsistency: TypeAlias = Annotated[Figure, "Of the pairs judged in both orders: how often the verdict held."]
LongerShare: TypeAlias = Annotated[Figure, "How often the longer answer wins, of such votes that are no tie."]


class LengthGap(ConfidenceInterval, kw_only=True):
    difference: Annotated[float, "`longer_share` less that of the other people, on the same comparisons."]


class Habits(Result, kw_only=True):
    n_votes: Annotated[int, "A ranking is a vote on each of its pairs."]
    first_share: FirstShare
    first_share_ci: Interval
    tie_share: Figure
    tie_share_ci: Interval
    swap_consistency: SwapConsistency = None
    swap_consistency_ci: Interval = None
    longer_share: LongerShare = None
    longer_share_ci: Interval = None
    longer_than_people: LengthGap | None = None


class System(Limits, kw_only=True):
    """A limit is null where the votes set none, as above a system that never lost."""

    system: Name
    strength: Annotated[float, "Bradley-Terry log strength, with a mean of 0. A lead of 1 wins 73% of the time."]
    confidence: float
    n_votes: int
    win_share: Annotated[float, "Of its votes, with a tie as half a win, whoever it met."]
    linked_set: Annotated[int | None, "Where no votes link some systems: its set, which has a scale of its own."] = None


class Voter(Habits, kw_only=True):
    """One of the people."""

    rater: Name
    n_subjects: Annotated[int, "Subjects on which they and another person voted on the same pair."]
    p_o: Figure
    p_e: Figure
    kappa: Annotated[Figure, "Against the other people's votes on the same comparisons."]
    se_unrestricted: Figure
    bootstrap_ci: BootstrapInterval | None
    kappa_without: Annotated[Figure, "The people's kappa without this rater; null if fewer than two remain."]
    groups: Annotated[list[RaterInGroup] | None, "With groups: those in which they have a figure."] = None


class VotingCandidate(Candidate, kw_only=True):
    """In `against_panel` and `leans`, the levels are the positions as the candidate saw them."""

    n_votes: int
    first_share: FirstShare
    first_share_ci: Interval
    tie_share: Figure
    tie_share_ci: Interval
    swap_consistency: SwapConsistency = None
    swap_consistency_ci: Interval = None
    longer_share: LongerShare = None
    longer_share_ci: Interval = None
    longer_than_people: LengthGap | None = None
    systems: Annotated[list[System], "From its own votes, the strongest first."]
    systems_tau: Annotated[Figure, "Kendall's tau-b between its strengths and the people's."]


class WithoutTies(Result, kw_only=True):
    p_o: Annotated[Figure, "How often two people pick the same system, where neither calls a tie."]
    n_comparisons: Annotated[int, "Those with two such votes."]


class PreferencesInGroup(OfGroup, kw_only=True):
    n_subjects: int
    n_comparisons: int
    p_o: Figure
    p_e: Figure
    kappa: Figure
    se_unrestricted: Figure
    bootstrap_ci: BootstrapInterval | None
    systems: list[System]


class Preferences(Judges, kw_only=True):
    """The counts and the coefficient are the people's, on the comparisons that two or more of them voted on."""

    question: Annotated[str | None, "In an answer made from a file that names it."] = None
    n_comparisons: Annotated[int, "A comparison is a subject with two systems, in either order."]
    n_clusters: int | None = None
    p_o: Annotated[Figure, "A tie against a win is half a disagreement, unless `weights` is `unweighted`."]
    p_e: Annotated[Figure, "What the people's ties and their leaning to one position would give by themselves."]
    se_unrestricted: Figure
    without_ties: WithoutTies
    people: Annotated[Habits, "The people's votes, taken together."]
    raters: Annotated[list[Voter], "The people."]
    candidates: Annotated[list[VotingCandidate], "In the order asked."]  # type: ignore[assignment]
    systems: Annotated[list[System], "From all the people's votes, the strongest first."]
    groups: Annotated[list[PreferencesInGroup] | None, "With groups, in their natural order."] = None

    @property
    def voters(self) -> list[Voter | VotingCandidate]:
        return [*self.candidates, *self.raters]
