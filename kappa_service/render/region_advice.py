"""What to fix first in a project of regions: which kind of disagreement, which level or rater, which subjects."""

from collections.abc import Sequence
from statistics import median
from typing import TypeVar

from kappa_service.analyses.regions.answer import NOUNS
from kappa_service.render.advice import CLEAR_GAP, SUBJECTS_NAMED
from kappa_service.results.regions import F1, Regions
from kappa_service.words import called, decimal, listed, percent, quoted

Row = TypeVar("Row", bound=F1)


def regions_advice(answer: Regions) -> list[str]:
    if answer.labelled.f1 is None:
        return []
    sentences = [_about_faults(answer), _about_levels(answer), _about_raters(answer), _about_subjects(answer)]
    return [sentence for sentence in sentences if sentence]


def _about_faults(answer: Regions) -> str:
    if not answer.disputed:
        return f"The raters agreed on every {NOUNS[answer.kind]}."
    faults, noun = answer.disagreement, NOUNS[answer.kind]
    missed, bounds, label = (share or 0 for share in (faults.missed, faults.other_bounds, faults.other_label))
    most = max(missed, bounds, label)
    share = f"{percent(most / (missed + bounds + label))} of the disagreement"
    if most == missed:
        return f"Say what must be marked and what must not: {share} is {noun}s that another rater did not mark at all."
    if most == bounds:
        rule = "how tightly to draw a region" if answer.kind == "image" else f"where a {noun} starts and ends"
        return f"Say {rule}: {share} is {noun}s in the same place with other bounds."
    first, second = quoted(answer.confusions[0].levels)
    return f"Clarify the labels, starting with {first} against {second}: {share} is one {noun} with different labels."


def _standing_out(rows: Sequence[Row]) -> tuple[list[Row], float]:
    """Those clearly below the typical F1, the clearest first, and that F1. In any study somebody comes last."""
    values = [row.f1 for row in rows if row.f1 is not None]
    typical = max(values) if len(values) == 2 else median(values)
    low = [
        row for row in rows if row.upper is not None and row.upper < typical and (row.f1 or 0) <= typical - CLEAR_GAP
    ]
    return sorted(low, key=lambda row: row.upper or 0), typical


def _about_levels(answer: Regions) -> str:
    low, _ = _standing_out(answer.by_level)
    if not low:
        return ""
    level = low[0]
    faults = level.disagreement
    how = max(
        (faults.missed or 0, "another rater marks nothing there"),
        (faults.other_bounds or 0, "another rater gives it other bounds"),
        (faults.other_label or 0, "another rater gives it another label"),
    )[1]
    return (
        f"Clarify the level {quoted([level.level])[0]}: its F1 is {decimal(level.f1)}, against "
        f"{decimal(answer.labelled.f1)} overall, most often because {how}."
    )


def _about_raters(answer: Regions) -> str:
    if answer.against_gold:
        low_on_gold, typical = _standing_out(answer.against_gold) if any(r.f1 for r in answer.against_gold) else ([], 0)
        if low_on_gold:
            worst = low_on_gold[0]
            return (
                f"Review the work of {called(worst.rater)}: their F1 against the gold regions is {decimal(worst.f1)} "
                f"(typical: {decimal(typical)}), and they find {percent(worst.recall)} of them."
            )
    low, typical = _standing_out(answer.raters)
    if not low or answer.n_raters < 3:
        return ""
    rater, ratio = low[0], low[0].regions_ratio
    habit = ""
    if ratio and abs(ratio - 1) > 0.25:
        habit = f", and they mark {ratio:.1f} {NOUNS[answer.kind]}s for each one that others mark"
    return (
        f"Review the work of {called(rater.rater)}: their F1 with the others is {decimal(rater.f1)} "
        f"(typical: {decimal(typical)}){habit}."
    )


def _about_subjects(answer: Regions) -> str:
    names = quoted(subject.subject for subject in answer.disputed[:SUBJECTS_NAMED])
    return f"Go through the worst subjects together, starting with {listed(names)}." if names else ""
