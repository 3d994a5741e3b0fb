"""The people who judge a request's candidates, and each candidate's figures against them."""

from dataclasses import replace

import numpy as np

from kappa_service.analyses.common.context import Context
from kappa_service.analyses.common.own_readings import rounds_as_raters, without_lone_clusters
from kappa_service.analyses.judges.against_panel import against_panel, without_selected_figures
from kappa_service.analyses.judges.baseline import against_baseline
from kappa_service.analyses.judges.beside_people import BesidePeople
from kappa_service.analyses.judges.corrected import corrected
from kappa_service.analyses.judges.leans import leans
from kappa_service.analyses.judges.spot_checks import MOST_PASSED_OVER, BySubject, SpotChecks
from kappa_service.analyses.judges.stand_in import Judgement, judgement
from kappa_service.analyses.judges.wording import in_words, not_confirmed, not_representative
from kappa_service.analyses.method import Method
from kappa_service.arrays import Ints
from kappa_service.lazy import lazy
from kappa_service.problems import refusal
from kappa_service.results.base import Name
from kappa_service.results.judges import AgainstBaseline, AltTest, Candidate, SelfAgreement
from kappa_service.stats.consensus import alt_test
from kappa_service.stats.distances import Nominal, metrics
from kappa_service.stats.estimators import ESTIMATORS
from kappa_service.study.study import Study

_NO_ALT_TEST = (
    f"The test needs a person who shares {alt_test.FEWEST_SUBJECTS} or more subjects with the candidate "
    "and another person, and not all in one cluster."
)


class JudgingPanel:
    """The people of a whole study, or with `whole` those of one of its groups."""

    def __init__(self, method: Method, whole: "JudgingPanel | None" = None) -> None:
        self.method, self.everyone = method, method.everyone.study
        # Tie-breaks would skew a kappa, but the majority is what they are for.
        self.people, voters = method.context.study, method.voters.study
        if not method.people_overlap:
            self.people = voters = self.everyone.keeping_raters(self._lone_people(whole))
        candidates = np.flatnonzero(method.has_role("candidate")).tolist()
        self.checks: SpotChecks = whole.checks if whole else SpotChecks.of(self.everyone, voters, candidates)
        self._is_unconfirmed = method.people_overlap and method.is_unconfirmed
        is_passed_over = self.checks.share_passed_over(self.everyone) > MOST_PASSED_OVER
        self.is_representative = not (is_passed_over or self._is_unconfirmed)
        self._has_unchecked = not np.isin(self.everyone.rows, voters.rows).all()

        self._weights = self.checks if self.is_representative else replace(self.checks, is_weighted=False)
        self._weighted = self.people
        if not (method.checks and method.people_overlap):  # There the method has weighted the people already.
            self._weighted = self._weights.applied_to(self.people)
        if method.weighs_second_reads and method.people_overlap:
            # The subjects with two people stand for those with one, which must not count a second time.
            self._weighted = self._weighted.select(np.flatnonzero(self._weighted.ratings.sizes >= 2))
            self._weights = self._weights.following(self._weighted)
            voters = voters.select(np.flatnonzero(np.isin(voters.rows, self._weighted.rows)))
        self._voters = self._weighted if voters is self.people else self._weights.applied_to(voters)

    def _lone_people(self, whole: "JudgingPanel | None") -> list[int]:
        """Return the numbers of the people, who share no subject. Where there is none, the gold standard serves."""
        names, roles = self.everyone.raters, self.method.roles
        if whole:
            on_panel = set(whole.people.raters)
            return [number for number, name in enumerate(names) if name in on_panel]
        numbers = [number for number in range(len(names)) if number not in roles]
        numbers = numbers or [number for number, role in roles.items() if role == "gold"]
        if not numbers:
            message = "No rater is left to judge the candidates against. Add a person's labels, or a gold standard."
            raise refusal("/panel" if self.everyone.options.panel is not None else "", "rater_count", message)
        return numbers

    @lazy
    def by_subject(self) -> BySubject:
        return BySubject.of(self._weighted)

    def judge(self, number: int, is_corrected: bool = False) -> Candidate:
        """Judge the rater with this number. `is_corrected` gives corrected figures even if all were checked."""
        name, beside = self.everyone.raters[number], BesidePeople.of(self._weighted, self.everyone, number)
        voted = beside if self._voters is self._weighted else BesidePeople.of(self._voters, self.everyone, number)
        has_figures = bool(len(beside.given)) and self.is_representative
        judged = judgement(beside, self.method) if has_figures else Judgement(round(beside.n_rated))
        outcome = alt_test_of(self.method, beside.people, beside.given) if has_figures else None
        candidate = Candidate(
            rater=name,
            rank=None,
            coverage=beside.coverage,
            exact_agreement=beside.exact_agreement() if has_figures else None,
            **judged.fields(),
            message=None,
            alt_test=outcome,
            why_no_alt_test=None if outcome else _NO_ALT_TEST,
            against_panel=against_panel(voted.people, voted.given) if len(beside.given) else None,
            leans=leans(beside.people, beside.given, name) if has_figures else [],
            against_baseline=self._against_baseline(name, beside),
            self_agreement=self_agreement(self.method, number),
        )
        if (self._has_unchecked or is_corrected) and not self._is_unconfirmed:
            weights = self._weights if self.is_representative else self.checks
            candidate.corrected = corrected(self.everyone, number, self.by_subject, weights, is_corrected)
        if self.is_representative or not candidate.against_panel:
            return candidate.replace(message=in_words(candidate, judged, beside.people))
        counts = without_selected_figures(candidate.against_panel, keeps_precision=self.checks.chosen_by == [name])
        return candidate.replace(against_panel=counts, message=self._why_not_judged(name))

    def _why_not_judged(self, name: Name) -> str:
        return (not_confirmed if self._is_unconfirmed else not_representative)(name, self.people)

    def _against_baseline(self, name: Name, beside: BesidePeople) -> AgainstBaseline | None:
        asked = self.everyone.options.baseline
        baseline = next((rater for rater in self.method.named("candidate") if str(rater) == str(asked)), None)
        if asked is None or baseline is None or baseline == name:
            return None
        if not self.is_representative:
            confidence = self.everyone.options.confidence
            return AgainstBaseline.undecided(baseline, confidence, self._why_not_judged(name))
        other = BesidePeople.of(self._weighted, self.everyone, self.everyone.raters.index(baseline))
        return against_baseline(beside, other, self.method, (name, baseline))


def self_agreement(method: Method, candidate: int) -> SelfAgreement | None:
    """Return the agreement between a candidate's runs, on all the subjects that it rated more than once."""
    if method.everyone.study.rounds is None:
        return None
    runs = rounds_as_raters(method.everyone.study.keeping_raters([candidate]))[0]
    if len(runs.ratings) < 2:
        return None
    context = Context(without_lone_clusters(runs.without_idle_raters()))
    estimator = ESTIMATORS["conger"] if method.estimator.two_raters else method.estimator
    among_runs = replace(method, context=context, estimator=estimator).with_interval()
    return SelfAgreement(
        n_subjects=len(runs.ratings),
        n_runs=int(runs.ratings.sizes.max()),
        kappa=among_runs.kappa,
        bootstrap_ci=among_runs.bootstrap_ci,
        exact_agreement=context.exact_agreement,
    )


def alt_test_of(method: Method, people: Study, given: Ints) -> AltTest | None:
    """Run the alternative annotator test, or return None if no person shares enough subjects for it.

    Nearness is the share of equal ratings, the root mean squared difference, or for sets the MASI distance.
    """
    if not people.has_overlap:
        return None
    distance, epsilon = method.everyone.distance, method.everyone.options.epsilon
    if people.is_ordered:
        distance = metrics.quadratic(people.positions)
    elif people.is_categorical:
        distance = Nominal(len(people.levels))
    outcome = alt_test.alt_test(people.ratings, given, distance, epsilon, people.n_in_rows, people.clusters)
    return outcome and AltTest(**outcome._asdict(), epsilon=epsilon, passes=outcome.winning_rate >= 0.5)


def rank(candidates: list[Candidate]) -> None:
    """Rank the candidates by their difference from the people, since they may have rated different subjects.

    Where none has a difference, they are ranked by their kappas.
    """
    by_kappa = all(candidate.difference is None for candidate in candidates)
    scores = [candidate.kappa_candidate if by_kappa else candidate.difference for candidate in candidates]
    for candidate, score in zip(candidates, scores, strict=True):
        if score is not None:
            candidate.rank = 1 + sum(other is not None and other > score + 1e-12 for other in scores)
