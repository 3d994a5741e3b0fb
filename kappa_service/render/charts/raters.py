"""Each rater, each pair of raters, and panels of raters."""

from collections import Counter
from collections.abc import Sequence

from kappa_service.analyses.advice.leanings import leanings as leanings
from kappa_service.problems import counted
from kappa_service.render.dots import Dot, DotPlot
from kappa_service.render.heat_map import MOST_IN_MATRIX, Cell, HeatMap
from kappa_service.render.lists import ENOUGH_TO_RANK, Cut, shortlist
from kappa_service.results.base import Figure, Name
from kappa_service.results.consensus import Consensus
from kappa_service.results.judges import LevelErrors
from kappa_service.results.method import MethodUsed, Panel
from kappa_service.results.pairwise import Pairwise
from kappa_service.results.raters import Rater, Raters
from kappa_service.words import (
    NO_FIGURE,
    called,
    decimal,
    listed,
    percent,
    rater_name,
    short_names,
)

_ROLES = {
    "gold": "the known answers",
    "candidate": "being judged",
    "tie-breaker": "called in to break ties",
    "not on the panel": "not on the panel",
}


def who_is_left_out(method: MethodUsed | None) -> str:
    by_role = {
        words: [called(row.rater) for row in method.left_out if row.role == role] if method else []
        for role, words in _ROLES.items()
    }
    left_out = [f"{listed(names, 4)} ({words})" for words, names in by_role.items() if names]
    return f"The figure leaves out {'; '.join(left_out)}." if left_out else ""


def lowest_raters(answer: Raters) -> tuple[Sequence[Rater], Cut | None]:
    beside = "kappa_without" if answer.gold is None else "accuracy"
    return shortlist(
        answer.raters,
        "raters",
        lambda row: row.kappa,
        lambda row: row.n_subjects,
        lambda row: {name: getattr(row, name) for name in ("rater", "n_subjects", "kappa", beside)},
        total=len(answer.raters) + answer.n_not_listed,
    )


def each_rater(answer: Raters) -> DotPlot:
    shown, cut = lowest_raters(answer)
    notes = {"Subjects": [f"{row.n_subjects:,}" for row in shown]}
    if answer.gold is None and shows_kappa_without(answer):
        notes["Overall without them"] = [decimal(None if row.role else row.kappa_without) for row in shown]
    dots = [
        Dot(rater_name(row.rater), row.kappa, row.bootstrap_ci, own, _ROLES.get(row.role or "", ""), "not judged")
        for row, *own in zip(shown, *notes.values(), strict=True)
    ]
    against = "the others" if answer.gold is None else "the known answers"
    return DotPlot("Rater", f"Agreement with {against}", dots, list(notes), cut)


def shows_kappa_without(answer: Raters) -> bool:
    """In a crowd no one rater moves the figure."""
    kappa = answer.kappa or 0
    return any(row.kappa_without is not None and abs(row.kappa_without - kappa) >= 0.01 for row in answer.raters)


def most_missed(row: Rater) -> LevelErrors | None:
    """Return the level of the known answers that a rater finds least often."""
    known = [level for level in row.by_level or [] if level.sensitivity is not None]
    return min(known, key=lambda level: level.sensitivity or 0, default=None)


def other_leanings(found: Sequence[tuple[Rater, str]], n_shown: int) -> Cut | None:
    note, rows = f"The {n_shown} strongest of {len(found):,}.", ((row.rater, how) for row, how in found)
    return Cut.of(note, "leanings.csv", ("rater", "leaning"), rows, len(found)) if len(found) > n_shown else None


def thin_pairs(answer: Pairwise) -> int:
    """Count the pairs that share so few subjects that their kappa is mostly noise."""
    return sum(pair.n_subjects < ENOUGH_TO_RANK for pair in answer.pairs)


def pair_matrix(answer: Pairwise) -> HeatMap | None:
    """Draw each pair of raters once, in the lower triangle of a matrix."""
    if not 2 <= len(answer.raters) <= MOST_IN_MATRIX:
        return None
    raters, names = answer.raters, short_names(map(rater_name, answer.raters))
    cells = {frozenset(pair.raters): _cell(pair.kappa) for pair in answer.pairs}
    rows = [[cells.get(frozenset((a, b)), Cell("")) for b in raters[:i]] for i, a in enumerate(raters)]
    return HeatMap(names[1:], names[:-1], rows[1:])


def _cell(kappa: Figure) -> Cell:
    return Cell(NO_FIGURE) if kappa is None else Cell.shaded(decimal(kappa), abs(kappa), is_trouble=kappa < -0.005)


def lowest_pairs(answer: Pairwise, n_not_listed: int = 0) -> DotPlot:
    """Plot the lowest of the pairs that share enough subjects to be judged, or of them all if none does."""
    pairs = [pair for pair in answer.pairs if pair.n_subjects >= ENOUGH_TO_RANK] or answer.pairs
    shown, cut = shortlist(
        pairs,
        "pairs",
        lambda pair: pair.kappa,
        lambda pair: pair.n_subjects,
        lambda pair: {
            "rater": pair.raters[0],
            "other_rater": pair.raters[1],
            "n_subjects": pair.n_subjects,
            "kappa": pair.kappa,
        },
        "subjects in common",
        len(pairs) + (n_not_listed if answer.min_overlap >= ENOUGH_TO_RANK else 0),
    )
    dots = [
        Dot(" and ".join(map(rater_name, pair.raters)), pair.kappa, pair.bootstrap_ci, (f"{pair.n_subjects:,}",))
        for pair in shown
    ]
    return DotPlot("Pair", "Agreement", dots, ("Subjects in common",), cut)


def each_panel(panels: Sequence[Panel], n_panels: int | None) -> DotPlot:
    def name(panel: Panel) -> str:
        first = list(map(rater_name, panel.raters[:3]))
        return listed(first + ([counted(panel.n_raters - 3, "other")] if panel.n_raters > 3 else []))

    shown, cut = shortlist(
        panels,
        "panels",
        lambda panel: panel.kappa,
        lambda panel: panel.n_subjects,
        lambda panel: {"raters": name(panel), "n_subjects": panel.n_subjects, "kappa": panel.kappa},
        total=n_panels,
    )
    dots = [Dot(name(panel), panel.kappa, panel.bootstrap_ci, (f"{panel.n_subjects:,}",)) for panel in shown]
    return DotPlot("Panel", "Agreement", dots, ("Subjects",), cut)


def against_final_labels(answer: Consensus) -> DotPlot:
    """Plot the share of each rater's votes that went to the final label, as counted and not as a model estimates it."""
    votes, hits = Counter[Name](), Counter[Name]()
    for subject in answer.subjects:
        for vote in subject.votes:
            for rater in vote.raters or ():
                votes[rater] += subject.frequency
                hits[rater] += subject.frequency * (vote.level == subject.label)
    shares = {rater: hits[rater] / n_votes for rater, n_votes in votes.items()}
    shown, cut = shortlist(
        answer.raters,
        "raters",
        lambda row: shares.get(row.rater),
        lambda row: row.n_subjects,
        lambda row: {"rater": row.rater, "n_subjects": row.n_subjects, "gave_final_label": shares.get(row.rater)},
    )
    dots = [Dot(rater_name(row.rater), shares.get(row.rater), None, (f"{row.n_subjects:,}",)) for row in shown]
    return DotPlot("Rater", "Gave the final label", dots, ("Subjects",), cut, write=percent, tick_name=percent)
