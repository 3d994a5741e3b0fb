"""Can a model, or a new hire, stand in for the people?"""

from collections.abc import Iterator

from msgspec.structs import asdict

from kappa_service.analyses.choice import choose
from kappa_service.analyses.common import warnings
from kappa_service.analyses.common.context import Context
from kappa_service.analyses.judges.against_panel import against_panel, leans
from kappa_service.analyses.judges.beside_people import BesidePeople
from kappa_service.analyses.judges.stand_in import Judgement, judgement, margin_for
from kappa_service.analyses.method import Method
from kappa_service.arrays import Ints
from kappa_service.problems import refusal, show
from kappa_service.results.base import Name, Notice
from kappa_service.results.judges import AltTest, Candidate, CandidateInGroup, Judged, Judges, StandIn
from kappa_service.results.method import LeftOut
from kappa_service.stats.consensus import alt_test
from kappa_service.stats.distances import Nominal, metrics
from kappa_service.study.shapes import find_rater
from kappa_service.study.study import Study

_WEAK_PANEL = 0.2  # Landis and Koch's "slight"
_VERDICTS = {
    "worse": "agrees with the people less than they agree with each other",
    "better": "agrees with the people more than they agree with each other",
    "inconclusive": "cannot be told apart from the people on these data",
}


def judges(context: Context) -> Judges:
    method = choose(context)
    answer = judge_candidates(method)
    if not any(candidate.n_subjects for candidate in answer.candidates):
        raise refusal("/candidates", "no_overlap", "No candidate rated a subject that one of the people did.")
    if method.has_groups:
        _add_groups(answer.candidates, method)
    answer.warnings += [*warnings.about_scale(method.everyone, method.estimator), *warnings.about_input(method.context)]
    return answer


def _add_groups(candidates: list[Candidate], method: Method) -> None:
    """Judge each candidate again in each group, which shows where it fails."""
    in_groups: dict[Name, list[CandidateInGroup]] = {candidate.rater: [] for candidate in candidates}
    for group, part in method.by_group():
        if part is None or len(part.roles) == len(part.everyone.study.raters):
            continue
        panel, present = _Panel(part), part.named("candidate")
        judged = [panel.judge(name, "/candidates") for name in in_groups if name in present]
        _rank(judged)
        for own in filter(lambda own: own.n_subjects, judged):
            fields = {name: getattr(own, name) for name in Judged.__struct_fields__}
            in_groups[own.rater].append(CandidateInGroup(**group.fields(), **fields))
    for candidate in candidates:
        candidate.groups = in_groups[candidate.rater]


def judge_candidates(method: Method) -> Judges:
    """Judge and rank each of the request's `candidates` against the method's panel, without groups."""
    names = method.everyone.options.candidates
    if not names:
        raise refusal("/candidates", "invalid", "Name one or more candidates.")
    panel = _Panel(method)
    candidates = [panel.judge(name, f"/candidates/{i}") for i, name in enumerate(names)]
    _rank(candidates)
    band = method.with_interval() if method.people_overlap else None
    kappa = band.kappa if band else None
    heading = method.context.heading(method.estimator)
    heading["n_raters"], heading["estimator"] = len(panel.people.raters), method.name
    return Judges(
        **heading,
        panel=panel.people.raters,
        left_out=[LeftOut(rater=panel.everyone.raters[i], role=role) for i, role in sorted(method.roles.items())],
        kappa=kappa,
        bootstrap_ci=band.bootstrap_ci if band else None,
        margin=margin_for(method, kappa),
        candidates=candidates,
        warnings=[*_notices(method, kappa)],
    )


def judge_the_candidate(method: Method, name: Name) -> StandIn:
    """Judge the one rater that a request to `raters` names as its `candidate`."""
    judged = _Panel(method).judge(name, "/candidate")
    _rank([judged])
    return StandIn(**asdict(judged), candidate=judged.rater)


class _Panel:
    """The people who judge a request's candidates."""

    def __init__(self, method: Method) -> None:
        self.method, self.everyone = method, method.everyone.study
        self.epsilon = self.everyone.options.epsilon
        # Tie-breaks would skew a kappa, but the majority is what they are for.
        self.people, self._voters = method.context.study, method.voters.study
        if not method.people_overlap:
            self.people = self._voters = self._lone_people()

    def _lone_people(self) -> Study:
        numbers = [rater for rater in range(len(self.everyone.raters)) if rater not in self.method.roles]
        if not numbers:
            message = (
                "No rater is left for the panel. To judge against a gold standard, name it in `panel`, not `gold`."
            )
            raise refusal("/panel" if self.everyone.options.panel is not None else "", "rater_count", message)
        return self.everyone.keeping_raters(numbers)

    def judge(self, name: Name, pointer: str) -> Candidate:
        number = find_rater(name, self.everyone.raters, pointer)
        name, beside = self.everyone.raters[number], BesidePeople.of(self.people, self.everyone, number)
        voted = beside if self._voters is self.people else BesidePeople.of(self._voters, self.everyone, number)
        people, given = beside.people, beside.given
        judged = judgement(beside, self.method) if len(given) else Judgement()
        outcome = self._alt_test(people, given) if people.has_overlap else None
        return Candidate(
            rater=name,
            rank=None,
            n_subjects=judged.n_subjects,
            kappa_candidate=judged.kappa_candidate,
            kappa_candidate_ci=judged.kappa_candidate_ci,
            exact_agreement=beside.exact_agreement(),
            kappa_others=judged.kappa_others,
            **judged.difference,
            verdict=judged.verdict,
            margin=judged.margin,
            can_stand_in=judged.can_stand_in,
            more_subjects=judged.more_subjects,
            message=f"{show(name)} {_in_words(judged, people)}.",
            alt_test=outcome,
            why_no_alt_test=None if outcome else _NO_ALT_TEST,
            against_panel=against_panel(voted.people, voted.given) if len(given) else None,
            leans=leans(people, given, name) if len(given) else [],
        )

    def _alt_test(self, people: Study, given: Ints) -> AltTest | None:
        """Run the alternative annotator test, or return None if no person shares enough subjects for it.

        Nearness is the share of equal ratings, the root mean squared difference, or for sets the MASI distance.
        """
        distance = self.method.everyone.distance
        if people.is_ordered:
            distance = metrics.quadratic(people.positions)
        elif people.is_categorical:
            distance = Nominal(len(people.levels))
        outcome = alt_test.alt_test(people.ratings, given, distance, self.epsilon)
        return outcome and AltTest(**outcome._asdict(), epsilon=self.epsilon, passes=outcome.winning_rate >= 0.5)


_NO_ALT_TEST = (
    f"The test needs a person who shares {alt_test.FEWEST_SUBJECTS} or more subjects with the candidate "
    "and another person."
)


def _rank(candidates: list[Candidate]) -> None:
    """Rank the candidates by their difference from the people, since they may have rated different subjects.

    Where none has a difference, they are ranked by their kappas.
    """
    by_kappa = all(candidate.difference is None for candidate in candidates)
    scores = [candidate.kappa_candidate if by_kappa else candidate.difference for candidate in candidates]
    for candidate, score in zip(candidates, scores, strict=True):
        if score is not None:
            candidate.rank = 1 + sum(other is not None and other > score + 1e-12 for other in scores)


def _in_words(judged: Judgement, people: Study) -> str:
    if not judged.n_subjects:
        return "rated no subject that one of the people did"
    if not people.has_overlap:
        return "shares no subject with two people, so there is no agreement among them to set it against"
    if judged.verdict is None:
        return "cannot be judged: the subjects are too few, or the people gave them all the same rating"
    return f"{_VERDICTS[judged.verdict]}. {judged.decision}"


def _notices(method: Method, kappa: float | None) -> Iterator[Notice]:
    if not method.people_overlap:
        yield Notice(
            "panel_too_small",
            "No two of the people rated the same subject, so there is no agreement among them for a candidate to "
            "match. Have a second person rate some of the subjects.",
        )
    elif kappa is not None and kappa < max(_WEAK_PANEL, 2 * margin_for(method, kappa)):
        yield Notice(
            "weak_panel",
            f"The people's own agreement is only {kappa:.2f}, so matching them says little of a candidate. "
            "Improve the guidelines first.",
        )
