"""Preferences as a page, a chart, a sheet and a summary."""

from collections.abc import Iterator, Sequence
from types import SimpleNamespace

from msgspec.structs import asdict

from kappa_service.problems import counted
from kappa_service.render import advice, svg
from kappa_service.render.axis import Axis
from kappa_service.render.charts import judges
from kappa_service.render.dots import Dot, DotPlot
from kappa_service.render.lists import MOST_ROWS, Cut, shortlist
from kappa_service.render.page import render_page
from kappa_service.render.sheets import Row
from kappa_service.render.summaries import Paragraphs, table
from kappa_service.results.base import Name
from kappa_service.results.preferences import Habits, Preferences, System, Voter, VotingCandidate
from kappa_service.words import called, decimal, for_people, name_of, percent, rater_name, signed, span

_TITLE = "Agreement on preferences"
_LISTED_FIGURES = ("rater", "n_votes", "kappa", "first_share", "tie_share", "swap_consistency", "longer_share")


def preferences_page(answer: Preferences) -> str:
    raters, cut = _lowest_raters(answer)
    dots = [Dot(rater_name(row.rater), row.kappa, row.bootstrap_ci, (f"{row.n_votes:,}",)) for row in raters]
    return render_page(
        "preferences.html",
        answer,
        advice=list(_decisions(answer)),
        judges=judges,
        strengths=_strengths,
        raters=DotPlot("Rater", "Agreement with the rest", dots, ("Votes",), cut),
        voters=_habits(answer, raters if answer.n_raters > 1 else ()),
    )


def preferences_chart(answer: Preferences) -> str:
    facts = f"{counted(answer.n_comparisons, 'comparison')} with two or more people's votes"
    parts = [svg.heading(f"{_TITLE}: {decimal(answer.kappa)}"), svg.caption(facts)]
    if answer.systems:
        parts += [svg.heading("The systems, by the people's votes"), _strengths(answer.systems).drawing()]
    if answer.candidates:
        parts += [svg.heading("Candidates against the people"), judges.against_the_band(answer).drawing()]
    return svg.image(_TITLE, parts + [svg.caption(for_people(warning.message)) for warning in answer.warnings])


def preferences_rows(answer: Preferences) -> list[Row]:
    """List each system's strength from the people's votes, then from each candidate's, then in each group."""
    lists: list[tuple[Name, Name | None, list[System]]] = [("people", None, answer.systems)]
    lists += [(candidate.rater, None, candidate.systems) for candidate in answer.candidates]
    lists += [("people", group.group, group.systems) for group in answer.groups or ()]
    return [
        SimpleNamespace(**{"votes_of": who, "group": group, "system": None, "strength": None} | asdict(entry))
        for who, group, systems in lists
        for entry in systems
    ]


def preferences_lines(answer: Preferences) -> Paragraphs:
    yield [f"{counted(answer.people.n_votes, 'vote')} by {counted(answer.n_raters, 'rater')}"]
    systems = [(name_of(entry.system), signed(entry.strength), span(entry, signed)) for entry in answer.systems]
    yield table("Strengths, by the people's votes", systems)
    shares = [(name, percent(own.first_share), percent(own.tie_share)) for name, own in _habits(answer)]
    yield table("Wins for the answer shown first, and ties", shares)
    groups = [(name_of(group.group), decimal(group.kappa), span(group.bootstrap_ci)) for group in answer.groups or ()]
    yield table("By group", groups)
    yield [*_decisions(answer), *(lean.message for candidate in answer.candidates for lean in candidate.leans)]


def _habits(answer: Preferences, raters: Sequence[Voter] = ()) -> list[tuple[str, Habits | VotingCandidate]]:
    voters: list[Voter | VotingCandidate] = [*answer.candidates, *raters]
    return [("The people", answer.people), *((rater_name(voter.rater), voter) for voter in voters)]


def _decisions(answer: Preferences) -> Iterator[str]:
    """Say whether each candidate can stand in, and how it orders the systems: the last by kappa may order best."""
    yield from advice.on_judges(answer) if answer.candidates else ()
    for candidate in answer.candidates:
        if (tau := candidate.systems_tau) is not None:
            yield (
                f"{called(candidate.rater)} puts {percent((1 + tau) / 2)} of the pairs of systems in the people's "
                f"order (Kendall's tau {decimal(tau)})."
            )


def _strengths(systems: Sequence[System]) -> DotPlot:
    def detail(entry: System) -> str:
        is_open = (entry.lower is None) != (entry.upper is None)
        notes = [f"set {entry.linked_set}"] if entry.linked_set else []
        return ", ".join(notes + ["never lost" if entry.upper is None else "never won"] * is_open)

    dots = [
        Dot(
            name_of(entry.system),
            entry.strength,
            entry,
            (percent(entry.win_share), f"{entry.n_votes:,}"),
            detail(entry),
        )
        for entry in systems[:MOST_ROWS]
    ]
    cut = None
    if len(systems) > MOST_ROWS:
        header, note = ("system", "strength", "lower", "upper"), f"The {MOST_ROWS} strongest of {len(systems):,}."
        rows = ([getattr(entry, name) for name in header] for entry in systems)
        cut = Cut.of(note, "systems.csv", header, rows, len(systems))
    ends = [end for entry in systems[:MOST_ROWS] for end in (entry.lower, entry.strength, entry.upper)]
    return DotPlot("System", "Strength", dots, ("Wins", "Votes"), cut, scale=Axis.around([0, *ends]), write=signed)


def _lowest_raters(answer: Preferences) -> tuple[Sequence[Voter], Cut | None]:
    return shortlist(
        answer.raters,
        "raters",
        lambda row: row.kappa,
        lambda row: row.n_votes,
        lambda row: {name: getattr(row, name) for name in _LISTED_FIGURES},
        unit="votes",
    )
