"""Candidates, ranked against the people's own band."""

from kappa_service.render.axis import Axis
from kappa_service.render.charts.groups import by_group
from kappa_service.render.dots import Dot, DotPlot
from kappa_service.results.judges import Candidate, Judges
from kappa_service.words import amount, decimal, percent, rater_name, signed

DECISIONS = {True: "Can stand in", False: "Cannot stand in", None: "Not settled"}


def ranked_candidates(answer: Judges) -> list[Candidate]:
    return sorted(answer.candidates, key=lambda candidate: (candidate.rank is None, candidate.rank or 0))


def has_decisions(answer: Judges) -> bool:
    """Tell whether people's agreement with each other sets a standard, or each subject has only one person's label."""
    return answer.kappa is not None or any(candidate.kappa_others is not None for candidate in answer.candidates)


def question(answer: Judges) -> str:
    return "Can a candidate stand in for the people?" if has_decisions(answer) else "How good is the judge?"


def in_each_group(answer: Judges, candidate: Candidate) -> DotPlot:
    if has_decisions(answer):
        return by_group(candidate.groups or [], "Difference", "difference", "bootstrap_ci")
    return by_group(candidate.groups or [], "Agreement with the people", "kappa_candidate", "kappa_candidate_ci")


def against_the_band(answer: Judges) -> DotPlot:
    people = Dot(
        "The people, among themselves", answer.kappa, answer.bootstrap_ci, (f"{answer.n_subjects:,}",), is_total=True
    )
    dots = [
        Dot(
            rater_name(candidate.rater),
            candidate.kappa_candidate,
            candidate.kappa_candidate_ci,
            (f"{candidate.n_subjects:,}",),
        )
        for candidate in ranked_candidates(answer)
    ]
    dots = [people, *dots] if has_decisions(answer) else dots
    return DotPlot("Rater", "Agreement with the people", dots, ("Subjects",), band=answer.bootstrap_ci)


def against_the_margin(answer: Judges) -> DotPlot:
    """The decision rests on this difference, which is taken on the same subjects."""
    dots = [
        Dot(
            rater_name(candidate.rater),
            candidate.difference,
            candidate.bootstrap_ci,
            (decimal(candidate.margin), DECISIONS[candidate.can_stand_in]),
            margin=candidate.margin,
        )
        for candidate in ranked_candidates(answer)
    ]
    return gaps_to("the people", dots, "Decision")


def gaps_to(standard: str, dots: list[Dot], outcome: str) -> DotPlot:
    """Plot each candidate's difference from a standard, on an axis that has room for every margin."""
    widest = max(dot.margin or 0 for dot in dots)
    limits = [limit for dot in dots if dot.limits for limit in (dot.limits.lower, dot.limits.upper)]
    scale = Axis.around([-1.5 * widest, widest, *limits, *(dot.value for dot in dots)])
    return DotPlot("Candidate", f"Gap to {standard}", dots, ("Margin", outcome), scale=scale, write=signed)


def quoted_figures(answer: Judges) -> dict[str, list[str]]:
    """Return the figures that people who evaluate judges quote: by name, one for each ranked candidate."""
    candidates = ranked_candidates(answer)
    found = [candidate.against_panel for candidate in candidates]
    figures = {}
    if any(row and row.reference == "majority" for row in found):
        figures = {
            "Accuracy": [percent(row.accuracy if row else None) for row in found],
            "Macro F1": [decimal(row.macro_f1 if row else None) for row in found],
        }
    elif any(found):
        figures = {
            "Spearman": [decimal(row.spearman if row else None) for row in found],
            "Kendall": [decimal(row.kendall if row else None) for row in found],
            "Mean error": [amount(row.mae if row else None) for row in found],
        }
    if not has_decisions(answer):
        return figures
    tests = [candidate.alt_test for candidate in candidates]
    return figures | {"Could replace": [percent(test.winning_rate if test else None) for test in tests]}
