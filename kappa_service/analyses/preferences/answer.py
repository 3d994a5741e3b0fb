"""Do people prefer the same answers, does a model judge, and which system is strongest?"""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import replace
from typing import Any

import numpy as np
from msgspec.structs import asdict

from kappa_service.analyses.common.by_group import in_natural_order
from kappa_service.analyses.common.context import Context
from kappa_service.analyses.common.inference import check_intervals, kappa_figures
from kappa_service.analyses.common.roles import named_roles
from kappa_service.analyses.headlines import headline, of_judges
from kappa_service.analyses.judges.stand_in import margin_for
from kappa_service.analyses.method import Method
from kappa_service.analyses.preferences.candidates import candidates
from kappa_service.analyses.preferences.habits import habits
from kappa_service.analyses.preferences.systems import strengths
from kappa_service.analyses.raters.answer import rater_figures
from kappa_service.arrays import Ints, stable_order, starts_of
from kappa_service.problems import counted, refusal
from kappa_service.results.base import Headline, Name, Notice, Result
from kappa_service.results.judges import CandidateInGroup
from kappa_service.results.method import LeftOut, Role
from kappa_service.results.preferences import (
    Habits,
    Preferences,
    PreferencesInGroup,
    Voter,
    WithoutTies,
)
from kappa_service.results.raters import RaterInGroup
from kappa_service.stats.estimators.votes import BY_POSITION, OUTCOME
from kappa_service.study.study import Study
from kappa_service.study.votes import PreferenceVotes

_NO_KAPPA: dict[str, Any] = dict.fromkeys(("p_o", "p_e", "kappa", "se_unrestricted", "bootstrap_ci"))
_FEW_UNITS = 40


def preferences(votes: PreferenceVotes) -> Preferences:
    roles = named_roles(votes.study)
    if len(roles) == len(votes.raters):
        raise refusal("/candidates", "rater_count", "Every rater is a candidate. Leave at least one as the people.")
    answer = _analysed(votes, roles)
    if votes.groups:
        _add_groups(answer, votes, roles)
    return answer


def preferences_headlines(answer: Preferences) -> list[Headline]:
    """Lead with the people's kappa. Where no two of them meet, the candidates' come first."""
    people = headline(BY_POSITION.title, answer.kappa, answer.bootstrap_ci, answer.n_subjects)
    return [people, *of_judges(answer)] if answer.n_subjects else of_judges(answer)


def _analysed(votes: PreferenceVotes, roles: dict[int, Role]) -> Preferences:
    is_person = ~np.isin(votes.rater, list(roles))
    by_people = votes.take(is_person) if roles else votes
    study = by_people.study.without_idle_raters()
    context = Context(study)
    # A vote's side allows for any design, so there is no method to choose.
    people = Method(context, context, context, {}, BY_POSITION, False, "", 0, study.has_overlap)
    figures = _kappa(context) if study.has_overlap else _NO_KAPPA
    own_habits = habits(votes, is_person.astype(float))
    systems, notices = strengths(by_people)
    is_compared = np.isin(by_people.comparison, study.rows[study.ratings.sizes >= 2])
    n_units = len(np.unique(by_people.unit[is_compared]))
    return Preferences(
        scale="ordinal",
        weights=str(study.weights),
        metric=None,
        levels=None,
        estimator=BY_POSITION.name,
        n_subjects=study.n_subjects_compared(),
        n_comparisons=context.n_subjects,
        n_clusters=n_units if votes.has_clusters else None,
        n_raters=len(study.raters),
        n_ratings=int(is_compared.sum()),
        panel=study.raters,
        left_out=[LeftOut(rater=votes.raters[i], role=role) for i, role in sorted(roles.items())],
        **figures,
        without_ties=_without_ties(study),
        margin=margin_for(people, figures["kappa"]),
        people=habits(by_people, np.zeros(len(by_people)), pooled=True)[0],
        raters=list(_voters(people, by_people.study.subject_of, dict(zip(votes.raters, own_habits, strict=True)))),
        candidates=candidates(votes, people, own_habits, systems),
        systems=systems,
        warnings=[*_notices(figures, n_units, votes), *notices, *votes.notices],
    )


def _kappa(people: Context) -> dict[str, Any]:
    """Return the people's kappa and its interval. If one position wins every vote, it explains all, and 0/0 is 0."""
    figures = dict(kappa_figures(people, [people.fitted(BY_POSITION)])[0])
    has_wins = OUTCOME[people.paired.level].any()
    return figures | {"kappa": 0.0} if figures["kappa"] is None and has_wins else figures


def _without_ties(people: Study) -> WithoutTies:
    outcome, ratings = OUTCOME[people.ratings.level], people.ratings
    n_wins, lead = ratings.row_sums(abs(outcome)), ratings.row_sums(outcome)
    rows = np.flatnonzero(n_wins >= 2)
    agreement = (1 + (lead**2 - n_wins)[rows] / (n_wins * (n_wins - 1))[rows]) / 2
    p_o = float(np.average(agreement, weights=ratings.frequency[rows])) if len(rows) else None
    return WithoutTies(p_o=p_o, n_comparisons=len(np.unique(people.rows[rows])))


def _voters(people: Method, subject: Ints, own_habits: dict[Name, Habits]) -> Iterator[Voter]:
    study, ratings = people.context.study, people.context.study.ratings
    check_intervals(people.context, len(study.raters))
    met = (ratings.each(subject[study.rows]) * ratings.n_raters + ratings.who)[ratings.each(ratings.sizes >= 2)]
    n_subjects = np.bincount(np.unique(met) % ratings.n_raters, minlength=ratings.n_raters).tolist()
    listed = rater_figures(people).raters if people.people_overlap else [None] * len(n_subjects)
    for name, n, rater in zip(study.raters, n_subjects, listed, strict=True):
        figures: dict[str, Any] = {field: getattr(rater, field, None) for field in (*_NO_KAPPA, "kappa_without")}
        yield Voter(**asdict(own_habits[name]), rater=name, n_subjects=n, **figures)


def _notices(figures: dict[str, Any], n_units: int, votes: PreferenceVotes) -> Iterator[Notice]:
    if figures["p_o"] is None:
        yield Notice(
            "panel_too_small",
            "No two people voted on the same subject and pair of systems, so there is no agreement among them to "
            "measure. Have a second person vote on some of them.",
        )
    elif figures["p_e"] == 1:
        cause = "is a tie, so kappa is undefined" if figures["kappa"] is None else "went to one position, so kappa is 0"
        yield Notice("undefined", f"Every vote {cause}. Nothing shows that the people looked at the answers.")
    elif n_units <= _FEW_UNITS:
        units = counted(n_units, "cluster" if votes.has_clusters else "subject")
        yield Notice("small_sample", f"The people meet on only {units}. More would narrow every interval.")


def _add_groups(answer: Preferences, votes: PreferenceVotes, roles: dict[int, Role]) -> None:
    """Analyse each group's votes by themselves, and hand its figures to the study, each rater and each candidate."""
    check_intervals(Context(votes.study), len(np.unique(votes.group * len(votes.raters) + votes.rater)))
    order, starts = stable_order(votes.group), starts_of(np.bincount(votes.group, minlength=len(votes.groups)))
    role_of = {votes.raters[rater]: role for rater, role in roles.items()}
    in_groups: dict[Name, list[Any]] = defaultdict(list)
    answer.groups = []
    for group in in_natural_order(votes.groups, "/records"):
        part = votes.part(order[starts[group.code] : starts[group.code + 1]])
        own_roles = {i: role_of[name] for i, name in enumerate(part.raters) if name in role_of}
        if len(own_roles) == len(part.raters):
            continue
        present = [candidate.rater for candidate in answer.candidates if candidate.rater in part.raters]
        baseline = next((name for name in present if str(name) == str(votes.options.baseline)), None)
        options = replace(votes.options, candidates=present, baseline=baseline)
        in_group = _analysed(replace(part, options=options), own_roles)
        answer.groups.append(PreferencesInGroup(**_common_fields(in_group, PreferencesInGroup), **group.fields()))
        for entry in filter(lambda entry: entry.n_subjects, in_group.voters):
            kind = RaterInGroup if isinstance(entry, Voter) else CandidateInGroup
            in_groups[entry.rater].append(kind(**_common_fields(entry, kind), **group.fields()))
    for listed in answer.voters:
        listed.groups = in_groups[listed.rater]


def _common_fields(entry: Result, kind: type[Result]) -> dict[str, Any]:
    return {name: getattr(entry, name) for name in kind.__struct_fields__ if name in entry.__struct_fields__}
