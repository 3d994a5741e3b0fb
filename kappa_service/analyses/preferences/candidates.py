"""Candidates' votes against the people's, by the code of `judges`."""

from collections.abc import Iterator
from dataclasses import replace

import numpy as np
from msgspec.structs import asdict

from kappa_service.analyses.judges.against_panel import against_panel
from kappa_service.analyses.judges.baseline import against_baseline
from kappa_service.analyses.judges.beside_people import BesidePeople
from kappa_service.analyses.judges.leans import leans
from kappa_service.analyses.judges.panel import alt_test_of, rank
from kappa_service.analyses.judges.stand_in import Judgement, judgement
from kappa_service.analyses.judges.wording import in_words
from kappa_service.analyses.method import Method
from kappa_service.analyses.preferences.systems import kendall_tau, strengths
from kappa_service.problems import show
from kappa_service.results.base import Name
from kappa_service.results.judges import Lean
from kappa_service.results.preferences import Habits, System, VotingCandidate
from kappa_service.stats.estimators.votes import OUTCOME, SIDE
from kappa_service.study.kinds.categories import Categories
from kappa_service.study.kinds.votes import CHOICES
from kappa_service.study.shapes import find_rater
from kappa_service.study.votes import PreferenceVotes

_LEAST_LENGTH_GAP = 0.05


def candidates(
    votes: PreferenceVotes, people: Method, habits: list[Habits], systems: list[System]
) -> list[VotingCandidate]:
    """Judge each of the request's candidates. `habits` are those of all the raters, and `systems` the people's."""

    def lined_up(name: Name) -> tuple[int, BesidePeople]:
        number = find_rater(name, votes.raters, "/candidates")
        return number, BesidePeople.of(people.context.study, votes.study, number)

    baseline = None if votes.options.baseline is None else lined_up(votes.options.baseline)
    listed = []
    for number, beside in map(lined_up, votes.options.candidates or ()):
        own_systems = strengths(votes.take(votes.rater == number))[0]
        candidate = _judged(votes.raters[number], beside, people, habits[number])
        candidate.systems, candidate.systems_tau = own_systems, kendall_tau(systems, own_systems)
        if baseline and baseline[0] != number:
            names = candidate.rater, votes.raters[baseline[0]]
            candidate.against_baseline = against_baseline(beside, baseline[1], people, names)
        listed.append(candidate)
    rank([*listed])
    return listed


def _judged(name: Name, beside: BesidePeople, people: Method, habits: Habits) -> VotingCandidate:
    meets = bool(len(beside.given))
    judged, seen = judgement(beside, people) if meets else Judgement(), _as_the_candidate_saw(beside)
    candidate = VotingCandidate(
        rater=name,
        rank=None,
        coverage=beside.coverage,
        exact_agreement=seen.exact_agreement(),
        **judged.fields(),
        message=None,
        alt_test=alt_test_of(people, beside.people, beside.given),
        against_panel=against_panel(seen.people, seen.given) if meets else None,
        leans=[*(_position_leans(name, seen) if meets else ()), *_length_lean(name, habits)],
        **asdict(habits),
        systems=[],
        systems_tau=None,
    )
    return candidate.replace(message=in_words(candidate, judged, beside.people))


def _as_the_candidate_saw(beside: BesidePeople) -> BesidePeople:
    """Turn every vote to the candidate's order of the two answers. A ranking has none, so it counts half in each."""
    side = SIDE[beside.given]
    ranked = np.flatnonzero(side == 0)
    rows = np.concatenate([np.arange(len(side)), ranked])
    turn = np.concatenate([np.where(side, side, 1), -np.ones_like(ranked)])
    ratings = beside.people.ratings.take(rows)
    ratings = replace(
        ratings,
        level=1 - ratings.each(turn) * OUTCOME[ratings.level],
        n_levels=len(CHOICES),
        frequency=ratings.frequency / (1 + (side[rows] == 0)),
    )
    people = replace(beside.people.on_rows(ratings, rows), kind=Categories([*CHOICES], np.arange(1.0, 4)))
    return replace(beside, people=people, given=1 - turn * OUTCOME[beside.given[rows]])


def _position_leans(name: Name, seen: BesidePeople) -> Iterator[Lean]:
    for lean in leans(seen.people, seen.given, name):
        habit = "calls a tie" if lean.level == "tie" else f"picks the answer that it saw {lean.level}"
        message = f"{show(name)} {habit} in {lean.candidate:.0%} of its votes, and the people do in {lean.panel:.0%}."
        yield lean.replace(message=message)


def _length_lean(name: Name, habits: Habits) -> Iterator[Lean]:
    gap, share = habits.longer_than_people, habits.longer_share or 0
    if gap and abs(gap.difference) >= _LEAST_LENGTH_GAP and (gap.lower or 0) * (gap.upper or 0) > 0:
        kind, more = ("longer", "more") if gap.difference > 0 else ("shorter", "less")
        message = (
            f"{show(name)} picks the longer answer {abs(100 * gap.difference):.0f} points {more} often than the people "
            "do on the same comparisons."
        )
        yield Lean(kind=kind, level=None, candidate=share, panel=share - gap.difference, message=message)
