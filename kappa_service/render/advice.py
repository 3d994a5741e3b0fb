"""What to fix first, in two or three plain sentences: which level, which rater, which subjects.

A level or rater is named only where it stands out, since in any study somebody comes last.
"""

from collections.abc import Callable, Iterable
from statistics import median
from typing import TypeVar

from kappa_service.problems import counted
from kappa_service.render.charts.groups import do_groups_differ
from kappa_service.render.charts.judges import ranked_candidates
from kappa_service.render.charts.levels import uses_of
from kappa_service.render.charts.questions import lowest_questions
from kappa_service.render.charts.raters import leanings
from kappa_service.render.charts.subjects import most_doubtful
from kappa_service.render.lists import ENOUGH_TO_RANK
from kappa_service.results.base import Limits
from kappa_service.results.batch import Batch
from kappa_service.results.consensus import Consensus
from kappa_service.results.estimate import Estimate, LevelFigures
from kappa_service.results.judges import Judges
from kappa_service.results.raters import Rater, Raters
from kappa_service.results.report import Report
from kappa_service.results.retest import Repeatability, Retest
from kappa_service.words import called, decimal, listed, quoted

CLEAR_GAP = 0.1
_CLEARLY_COMMONER = 1.25
SUBJECTS_NAMED = 3

Row = TypeVar("Row", LevelFigures, Rater, Repeatability)


def report_advice(report: Report) -> list[str]:
    if report.disputed and not report.disputed.n_disputed and not (report.raters and report.raters.gold is not None):
        return ["The raters agreed on every subject, so there is no disagreement to resolve."]
    by_urgency = [
        " ".join(judges_advice(report.judges)) if report.judges else "",
        _about_raters(report) or _about_repeating(report.retest),
        _about_groups(report),
        _about_levels(report),
    ]
    return list(filter(None, [*[sentence for sentence in by_urgency if sentence][:2], _about_subjects(report)]))


def _stands_out(kappa: float, limits: Limits | None, typical: float) -> bool:
    is_beyond_noise = limits is None or limits.upper is None or limits.upper < typical
    return kappa <= typical - CLEAR_GAP and is_beyond_noise


def _clearly_low(rows: Iterable[Row], size: Callable[[Row], float]) -> tuple[list[Row], float]:
    """The rows that stand out, lowest first; and the median kappa of all but the lowest."""
    known = [(row.kappa, row) for row in rows if row.kappa is not None and size(row) >= ENOUGH_TO_RANK]
    if len(known) < 2:
        return [], 0
    known.sort(key=lambda entry: entry[0])
    typical = median(kappa for kappa, _ in known[1:])
    return [row for kappa, row in known if _stands_out(kappa, row.bootstrap_ci, typical)], typical


def _about_levels(report: Report) -> str:
    answer, confusions = report.primary, report.disputed.confusions if report.disputed else []
    if not isinstance(answer, Estimate) or not confusions:
        return ""
    low, typical = _clearly_low(answer.by_level, lambda row: uses_of(row, answer))
    # On an ordered scale the middle levels always come out lowest, since they have two neighbours.
    if low and answer.scale == "nominal":
        rivals = [other for row in confusions if low[0].level in row.levels for other in row.levels]
        name, *rival = quoted([low[0].level, *[other for other in rivals if other != low[0].level][:1]])
        confused = f", and most often confuse it with {rival[0]}" if rival and answer.metric != "masi" else ""
        return (
            f"Clarify the level {name}: raters agree on it less than on the others "
            f"({decimal(low[0].kappa)}, against a typical {decimal(typical)}){confused}."
        )
    first, second = quoted(confusions[0].levels)
    if len(answer.levels or []) == 2 and answer.metric != "masi":
        return f"Clarify where {first} ends and {second} begins, with examples of borderline cases."
    counts = [row.count or 0 for row in confusions]
    if len(counts) > 2 and counts[0] < _CLEARLY_COMMONER * median(counts):
        return "No level stands out: disagreement is spread over all of them, so go over the guidelines as a whole."
    return f"Clarify the line between {first} and {second}, which is the commonest confusion."


def _about_raters(report: Report) -> str:
    if (answer := report.raters) is None:
        return ""
    low, typical = _clearly_low((row for row in answer.raters if not row.role), lambda row: row.n_subjects)
    low = low or _holding_it_down(answer, report.primary.bootstrap_ci)
    leaning = {row.rater: how for row, how in leanings(answer) if not row.role}
    if low:
        how = leaning.get(low[0].rater) if len(low) == 1 else None
        return _about_low_raters(answer, low, typical) + (
            f" On the same subjects, {called(low[0].rater)} {how}." if how else ""
        )
    return next((f"Compare notes with {called(rater)}, who {how}." for rater, how in leaning.items()), "")


def _holding_it_down(answer: Raters, limits: Limits | None) -> list[Rater]:
    """In a small panel one careless rater lowers everybody's figure, and shows best in what the rest reach alone."""
    if answer.gold is not None or limits is None or limits.upper is None:
        return []
    bar = max(limits.upper, (answer.kappa or 0) + CLEAR_GAP / 2)
    found = [row for row in answer.raters if not row.role and (row.kappa_without or 0) > bar]
    return sorted(found, key=lambda row: -(row.kappa_without or 0))[:1]


def _about_low_raters(answer: Raters, low: list[Rater], typical: float) -> str:
    row, against = low[0], "the others" if answer.gold is None else "the known answers"
    figures = f"({decimal(row.kappa)}, against a typical {decimal(typical)})"
    if len(low) > 1:
        names = listed([called(row.rater) for row in low], most=4)
        return (
            f"Talk to {names}, who differ most from {against} "
            f"(as low as {decimal(row.kappa)}, against a typical {decimal(typical)})."
        )
    gain = ""
    if row.kappa_without is not None and answer.kappa is not None and row.kappa_without >= answer.kappa + 0.01:
        gain = f"; without them, agreement would be {decimal(row.kappa_without)} instead of {decimal(answer.kappa)}"
    return f"Talk to {called(row.rater)}, who differs most from {against} {figures}{gain}."


def _about_groups(report: Report) -> str:
    if not report.groups or not do_groups_differ(report.homogeneity):
        return ""
    judged = [group for group in report.groups if not group.reason]
    lowest, latest = min(judged, key=lambda group: group.kappa or 0), judged[-1]
    name, last_name = quoted([lowest.group, latest.group])
    if not lowest.start:
        return f"Look into {name}: the groups differ, and it has the least agreement ({decimal(lowest.kappa)})."
    if lowest is latest:
        return (
            f"Find out what changed: agreement is at its lowest in the latest period, {name} ({decimal(lowest.kappa)})."
        )
    return (
        f"Check the labels from {name}, when agreement was at its lowest ({decimal(lowest.kappa)}); "
        f"by {last_name} it was {decimal(latest.kappa)}."
    )


def _about_subjects(report: Report) -> str:
    if not report.disputed or not report.disputed.subjects:
        return ""
    n, first = report.disputed.n_disputed, report.disputed.subjects[:SUBJECTS_NAMED]
    names = listed(quoted(row.subject for row in first))
    if report.primary.levels is None:
        return f"Have the raters go over the subjects whose scores lie furthest apart, starting with {names}."
    start = ":" if n <= len(first) else ", starting with"
    return f"Have the raters go over the {counted(n, 'subject')} on which they differ{start} {names}."


def retest_advice(answer: Retest) -> list[str]:
    sentences = []
    if answer.intra and answer.inter and answer.intra.kappa is not None and answer.inter.kappa is not None:
        figures = f"({decimal(answer.intra.kappa)} against {decimal(answer.inter.kappa)})"
        sentences.append(
            f"Agree on shared rules: raters repeat themselves better than they match each other {figures}."
            if _stands_out(answer.inter.kappa, answer.inter.bootstrap_ci, answer.intra.kappa)
            else f"Raters do not repeat themselves clearly better than they match each other {figures}, "
            "so there is no sign that they follow different rules."
        )
    return list(filter(None, [*sentences, _about_repeating(answer)]))


def _about_repeating(answer: Retest | None) -> str:
    low, typical = _clearly_low(answer.raters if answer else [], lambda row: row.n_subjects)
    if not low:
        return ""
    return (
        f"Talk to {called(low[0].rater)}, whose own ratings change most between rounds "
        f"({decimal(low[0].kappa)}, against a typical {decimal(typical)})."
    )


def judges_advice(answer: Judges) -> list[str]:
    """Who can stand in for the people, who cannot, and who needs more subjects."""
    wordings = {
        True: "{} can stand in for the people.",
        False: "{} cannot stand in for the people.",
        None: "For {}, these subjects do not settle it.",
    }
    ranked = ranked_candidates(answer)
    return [
        wording.format(listed(names))
        for decision, wording in wordings.items()
        if (names := [called(candidate.rater) for candidate in ranked if candidate.can_stand_in is decision])
    ]


def consensus_advice(answer: Consensus) -> list[str]:
    n_tied = sum(row.frequency for row in answer.subjects if row.is_tied)
    n_split = sum(row.frequency for row in answer.subjects if len(row.votes) > 1 and not row.is_gold)
    if not n_split:
        return ["No final label rests on a split vote."]
    doubtful = [row.subject for row in most_doubtful(answer)[0][:SUBJECTS_NAMED]]
    ties = f", and {n_tied:,} of them tied" if n_tied else ""
    return [
        f"The raters were split on {counted(n_split, 'subject')}{ties}.",
        f"Check the most doubtful labels, starting with {listed(quoted(doubtful))}.",
    ]


def question_advice(report: Report) -> list[str]:
    """In a batch, whose candidates have a table of their own."""
    return report_advice(report.replace(judges=None))


def batch_advice(answer: Batch) -> list[str]:
    sentences = []
    if len(ranked := lowest_questions(answer)) > 1:
        (result, lowest), (_, highest) = ranked[0], ranked[-1]
        last, first = quoted([lowest.label, highest.label])
        sentences.append(
            f"Start with {last}, which has the least agreement ({decimal(lowest.value)}); "
            f"{first} has the most ({decimal(highest.value)})."
        )
        sentences += question_advice(result.body)[:1] if isinstance(result.body, Report) else []
    if answer.candidates:
        best = max(answer.candidates, key=lambda row: row.n_can_stand_in)
        sentences.append(
            f"{called(best.rater)}{' does best, and' * (len(answer.candidates) > 1)} can stand in for the people on "
            f"{best.n_can_stand_in} of {counted(len(best.criteria), 'question')}."
            if best.n_can_stand_in
            else "No candidate is shown to stand in for the people on any question."
        )
    return sentences
