"""How good is a model, or a new hire, as a judge, and can it stand in for the people?"""

from collections.abc import Iterator

from msgspec.structs import asdict

from kappa_service.analyses.choice import choose
from kappa_service.analyses.common import warnings
from kappa_service.analyses.common.context import Context
from kappa_service.analyses.judges.panel import JudgingPanel, rank
from kappa_service.analyses.judges.stand_in import margin_for
from kappa_service.analyses.method import Method
from kappa_service.problems import refusal, show_some
from kappa_service.results.base import Name, Notice
from kappa_service.results.judges import Candidate, CandidateInGroup, Judged, Judges, StandIn
from kappa_service.results.method import LeftOut
from kappa_service.study.shapes import find_rater

_WEAK_PANEL = 0.2  # Landis and Koch's "slight"
# Beside one person, a subject that only a candidate rated is not left out, and runs are not matched by their round.
_ABOUT_PEOPLE_WHO_MEET = ("incomplete_subjects", "rounds_pooled")


def judges(context: Context) -> Judges:
    method = choose(context)
    answer = judge_candidates(method, by_group=method.has_groups)
    if not any(candidate.n_subjects for candidate in answer.candidates):
        raise refusal("/candidates", "no_overlap", "No candidate rated a subject that one of the people did.")
    about_input = warnings.about_input(method.context)
    if not method.people_overlap:
        about_input = (notice for notice in about_input if notice.code not in _ABOUT_PEOPLE_WHO_MEET)
    of_design = [notice for notice in method.notices() if method.people_overlap and notice not in answer.warnings]
    answer.warnings += [*of_design, *warnings.about_scale(method.everyone, method.estimator), *about_input]
    return answer


def judge_candidates(method: Method, by_group: bool = False) -> Judges:
    """Judge and rank each of the request's `candidates` against the method's panel."""
    names, raters = method.everyone.options.candidates, method.everyone.study.raters
    if not names:
        raise refusal("/candidates", "invalid", "Name one or more candidates.")
    panel = JudgingPanel(method)
    candidates = [panel.judge(find_rater(name, raters, f"/candidates/{i}")) for i, name in enumerate(names)]
    rank(candidates)
    band = method.overall() if method.people_overlap else None
    kappa, people = band.kappa if band else None, panel.people.raters
    heading = method.context.heading(method.estimator)
    heading["n_raters"], heading["estimator"] = len(people), method.name
    if not method.people_overlap:
        heading["n_subjects"] = round(panel.by_subject.ratings.frequency.sum())
        heading["n_ratings"] = round(panel.people.ratings.weight.sum())
        heading["estimator"] = "cohen" if (len(people), method.name) == (1, "conger") else method.name
    unchecked_groups = _add_groups(candidates, panel) if by_group else []
    return Judges(
        **heading,
        panel=people,
        left_out=[
            LeftOut(rater=raters[i], role=role) for i, role in sorted(method.roles.items()) if raters[i] not in people
        ],
        kappa=kappa,
        bootstrap_ci=band.bootstrap_ci if band else None,
        margin=margin_for(method, kappa),
        candidates=candidates,
        warnings=[*_about_people(method, kappa), *_about_checks(panel, unchecked_groups)],
    )


def judge_the_candidate(method: Method, name: Name) -> StandIn:
    """Judge the one rater that a request to `raters` names as its `candidate`."""
    judged = JudgingPanel(method).judge(find_rater(name, method.everyone.study.raters, "/candidate"))
    rank([judged])
    return StandIn(**asdict(judged), candidate=judged.rater)


def _add_groups(candidates: list[Candidate], whole: JudgingPanel) -> list[Name]:
    """Judge each candidate again in each group, which shows where it fails. Return the groups that nobody checked."""
    in_groups: dict[Name, list[CandidateInGroup]] = {candidate.rater: [] for candidate in candidates}
    people, unjudged = set(whole.people.raters), []
    for group, part in whole.method.by_group():
        judged = []
        if part and not people.isdisjoint(present := part.everyone.study.raters):
            panel = JudgingPanel(part, whole)
            judged = [panel.judge(present.index(c.rater), bool(c.corrected)) for c in candidates if c.rater in present]
        rank(judged := [own for own in judged if own.n_subjects])
        unjudged += [] if judged else [group.name]
        for own in judged:
            fields = {name: getattr(own, name) for name in Judged.__struct_fields__}
            in_groups[own.rater].append(CandidateInGroup(**group.fields(), **fields))
    for candidate in candidates:
        candidate.groups = in_groups[candidate.rater]
    return unjudged if any(candidate.corrected for candidate in candidates) else []


def _about_people(method: Method, kappa: float | None) -> Iterator[Notice]:
    if not method.people_overlap:
        yield Notice(
            "panel_too_small",
            "Each subject has one reference label, which is taken as right. To learn whether a candidate agrees as "
            "well as another person would, have a second person rate some of the subjects.",
        )
    elif kappa is not None and kappa < max(_WEAK_PANEL, 2 * margin_for(method, kappa)):
        yield Notice(
            "weak_panel",
            f"The people's own agreement is only {kappa:.2f}, so matching them says little of a candidate. "
            "Improve the guidelines first.",
        )


def _about_checks(panel: JudgingPanel, unchecked_groups: list[Name]) -> Iterator[Notice]:
    yield from panel.checks.notices(panel.everyone)
    if unchecked_groups:
        yield Notice(
            "groups_unchecked",
            f"No person checked a candidate in {show_some(unchecked_groups)}, so they have no figures of their own. "
            "The overall corrected figures assume that a candidate errs there as it does elsewhere.",
        )
