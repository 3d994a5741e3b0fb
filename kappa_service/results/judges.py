"""Whether a candidate can stand in for the people."""

from typing import Annotated, Any, Literal, TypeAlias

from kappa_service.results.base import ConfidenceInterval, Figure, Heading, Label, Name, Result
from kappa_service.results.groups import GroupStart
from kappa_service.results.intervals import BootstrapInterval, ZTest
from kappa_service.results.method import LeftOut

CandidateVerdict: TypeAlias = Literal["worse", "better", "inconclusive"]


class AltTest(Result, kw_only=True):
    """The alternative annotator test (Calderon, Reichart and Dror 2025)."""

    winning_rate: Annotated[float, "The share of the people whom the candidate can replace, given `epsilon`."]
    advantage: Annotated[float, "How often the candidate is at least as near the rest as the person left out."]
    epsilon: Annotated[float, "The allowance for a candidate that costs less."]
    passes: Annotated[bool, "Whether `winning_rate` is 0.5 or more."]
    n_people: Annotated[int, "People who share 30 or more subjects with the candidate and another person."]


class LevelErrors(Result, kw_only=True):
    level: Label
    sensitivity: Figure
    sensitivity_ci: ConfidenceInterval | None
    specificity: Figure
    specificity_ci: ConfidenceInterval | None
    precision: Figure
    precision_ci: ConfidenceInterval | None
    false_positives: int
    false_negatives: int


class LevelsConfused(Result, kw_only=True):
    people: Label
    candidate: Label
    count: Annotated[int, "Subjects on which the people gave the one level, and the candidate the other."]


class AgainstPanel(Result, kw_only=True):
    """F1 is given on a nominal scale, the correlations on an ordered one, and accuracy wherever there are levels."""

    reference: Annotated[str, "The panel's `majority`, or its `mean` on an ordered scale."]
    n_subjects: Annotated[int, "Subjects with the candidate and a person."]
    n_tied: Annotated[int | None, "Those whose vote was tied, and is shared among the tied levels."] = None
    accuracy: Annotated[Figure, "The share of exact matches."] = None
    accuracy_ci: ConfidenceInterval | None = None
    macro_f1: Annotated[Figure, "The mean F1 over the levels that either side gave."] = None
    spearman: Figure = None
    kendall: Annotated[Figure, "Tau-b."] = None
    mae: Annotated[Figure, "Mean absolute error: in the scale's units, or in steps on an ordinal scale."] = None
    offset: Annotated[Figure, "The candidate's mean less the panel's, in the same units."] = None
    by_level: Annotated[list[LevelErrors] | None, "Against the majority, in the order of `levels`."] = None
    table: Annotated[list[list[int]] | None, "The checked subjects, with the majority's level in rows."] = None
    confusions: Annotated[list[LevelsConfused] | None, "The commonest mistakes, the most frequent first."] = None


class Lean(Result, kw_only=True):
    """A steady way in which a candidate differs from the panel on the same subjects."""

    kind: Annotated[str, "`higher` or `lower` on an ordered scale; `overuses` or `underuses` a level."]
    level: Annotated[Label | None, "null for `higher` and `lower`."]
    candidate: Annotated[float, "The candidate's mean rating, or its share of the level."]
    panel: Annotated[float, "The same for the panel."]
    message: str


class AgainstBaseline(ConfidenceInterval, kw_only=True):
    """The candidate's kappa with the people less the baseline's, on the subjects that both and a person rated."""

    baseline: Name
    n_subjects: int
    kappa: Figure
    kappa_baseline: Figure
    difference: Figure
    margin: Annotated[Figure, "How far it may fall short. The default follows `kappa_baseline`."]
    no_worse: Annotated[bool | None, "true if the interval lies above -`margin`, and false if below it."]
    more_subjects: Annotated[int | None, "About how many more would settle `no_worse`, if any would."]
    message: str

    @classmethod
    def undecided(cls, baseline: Name, confidence: float, message: str) -> "AgainstBaseline":
        fields: dict[str, Any] = dict.fromkeys(cls.__struct_fields__)
        fields.update(baseline=baseline, confidence=confidence, n_subjects=0, message=message)
        return cls(**fields)


class SelfAgreement(Result, kw_only=True):
    n_subjects: Annotated[int, "Those that the candidate rated more than once, whether or not a person did."]
    n_runs: Annotated[int, "The most runs on one subject."]
    kappa: Figure
    bootstrap_ci: BootstrapInterval | None
    exact_agreement: Annotated[Figure, "How often two runs give the very same; null on continuous scores."]


class CorrectedFigure(ConfidenceInterval, kw_only=True):
    raw: Annotated[float, "The candidate's own figure, on all its subjects."]
    more_labels: Annotated[int | None, "About how many more checked subjects would halve the interval, if any would."]


class CorrectedShare(CorrectedFigure, kw_only=True):
    level: Label
    share: Annotated[Figure, "What people would give; null where the checks allow only the limits."]

    @property
    def estimate(self) -> Figure:
        return self.share


class CorrectedMean(CorrectedFigure, kw_only=True):
    value: Annotated[Figure, "In the levels' own numbers, or for words in their places from 1. Null as for `share`."]

    @property
    def estimate(self) -> Figure:
        return self.value


class Corrected(Result, kw_only=True):
    """What people would have found on all of the candidate's subjects."""

    n_subjects: Annotated[int, "All that the candidate rated."]
    n_checked: Annotated[int, "Those of them that a person rated."]
    by_level: Annotated[list[CorrectedShare], "In the order of `levels`; empty on continuous scores."]
    mean: Annotated[CorrectedMean | None, "On an ordered scale."] = None
    message: str

    @property
    def lead(self) -> CorrectedMean | CorrectedShare:
        """The mean, or else the level that the candidate gives most."""
        return self.mean or max(self.by_level, key=lambda level: level.raw)


class Judged(Result, kw_only=True):
    """A candidate's figures, on all its subjects or on those of one group."""

    rater: Name
    rank: Annotated[int | None, "By `difference`; 1 is the best."]
    n_subjects: Annotated[int, "Subjects with the candidate and two or more people; or one, if none has two."]
    coverage: Annotated[Figure, "The share of the people's subjects that it rated."] = None
    kappa_candidate: Annotated[Figure, "The candidate against the panel's people."]
    kappa_candidate_ci: BootstrapInterval | None
    exact_agreement: Annotated[Figure, "How often it gives the very same as a person; null on continuous scores."]
    kappa_others: Annotated[Figure, "Those people among themselves, on the same subjects."]
    difference: Annotated[Figure, "The first less the second."]
    se: Figure
    test: ZTest | None
    bootstrap_ci: Annotated[BootstrapInterval | None, "The interval of `difference`."]
    verdict: Annotated[CandidateVerdict | None, "By the interval."]
    margin: Annotated[Figure, "The one that applies to it, from the people's kappa on its subjects."]
    can_stand_in: Annotated[bool | None, "null where the data do not settle it. `message` has the reason."]
    more_subjects: Annotated[int | None, "About how many more would settle `can_stand_in`, if any would."]
    message: str | None
    alt_test: Annotated[AltTest | None, "null where `why_no_alt_test` gives the reason."]
    why_no_alt_test: str | None = None
    against_panel: AgainstPanel | None
    leans: Annotated[list[Lean], "An offset first, then the levels by the size of the gap."]
    against_baseline: Annotated[AgainstBaseline | None, "With `baseline`, for every other candidate."] = None
    self_agreement: Annotated[SelfAgreement | None, "Where it rated subjects in several rounds."] = None
    corrected: Annotated[Corrected | None, "Where it also rated subjects that no person did."] = None


class CandidateInGroup(Judged, kw_only=True):
    group: Name
    start: GroupStart = None


class Candidate(Judged, kw_only=True):
    groups: Annotated[list[CandidateInGroup] | None, "With `groups`: those in which it meets a person."] = None


class StandIn(Candidate, kw_only=True):
    candidate: Annotated[Name, "The same as `rater`."]


class Judges(Heading, kw_only=True):
    """The counts and the coefficient are the panel's. If no two people share a subject, all that they rated count."""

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
    against_baseline: AgainstBaseline | None = None


class CandidateByCriteria(Result, kw_only=True):
    """A row of the table of candidates by criteria."""

    rater: Name
    n_can_stand_in: Annotated[int, "The criteria on which it can stand in."]
    criteria: Annotated[list[OnCriterion], "Those that were answered, in the order of `results`."]
