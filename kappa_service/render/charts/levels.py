"""Agreement on each level, and which levels are confused."""

from collections.abc import Sequence

import numpy as np

from kappa_service.render.axis import Axis
from kappa_service.render.dots import Dot, DotPlot
from kappa_service.render.heat_map import MOST_IN_MATRIX, Cell, HeatMap
from kappa_service.render.lists import WORST_ROWS, Cut, shortlist
from kappa_service.results.base import Label
from kappa_service.results.disputed import Confusion
from kappa_service.results.estimate import Estimate, LevelFigures
from kappa_service.words import name_of, percent, rater_name, short_names, span

Table = Sequence[Sequence[float]]

_SIDE_BY_SIDE = 18  # characters in a name; a pair of longer ones takes two lines


def uses_of(level: LevelFigures, answer: Estimate) -> float:
    return (level.prevalence or 0) * answer.n_ratings


def each_level(answer: Estimate) -> DotPlot:
    shown, cut = shortlist(
        answer.by_level,
        "levels",
        lambda row: row.kappa,
        lambda row: uses_of(row, answer),
        lambda row: {name: getattr(row, name) for name in ("level", "kappa", "prevalence", "specific_agreement")},
        "ratings",
    )
    dots = [
        Dot(
            name_of(row.level),
            row.kappa,
            row.bootstrap_ci,
            (percent(row.prevalence), percent(row.specific_agreement)),
            absent="undefined" if row.prevalence else "never used",
            last_note_span=span(row.specific_agreement_ci, percent),
        )
        for row in (shown if cut else answer.by_level)
    ]
    return DotPlot("Level", "Kappa", dots, ("Share of ratings", "Another rater agrees"), cut)


def two_raters(answer: Estimate) -> HeatMap | None:
    """Subjects by the two raters' levels."""
    raters = [row.rater for row in answer.diagnostics.rater_shares or []]
    sides = map(rater_name, raters) if len(raters) == 2 and raters != [0, 1] else ("First rater", "Second rater")
    return counts_by_level(answer.levels, answer.table, *sides)


def counts_by_level(levels: Sequence[Label] | None, table: Table | None, rows: str, columns: str) -> HeatMap | None:
    if not table or not levels or len(levels) > MOST_IN_MATRIX:
        return None
    names = short_names(map(name_of, levels))
    return HeatMap(names, names, _cells(table), rows, columns)


def pairs_of_ratings(levels: Sequence[Label] | None, table: Table | None) -> HeatMap | None:
    """Draw the pairs of ratings. The table is symmetric, so only its lower triangle is shown."""
    if table is None or not levels or len(levels) > MOST_IN_MATRIX:
        return None
    names = short_names(map(name_of, levels))
    return HeatMap(names, names, _cells([row[: i + 1] for i, row in enumerate(table)]))


def _cells(table: Table) -> list[list[Cell]]:
    """Confusions are shaded on a scale of their own, since the diagonal would leave them all pale."""
    most = max((count for i, row in enumerate(table) for j, count in enumerate(row) if i != j), default=0)

    def cell(count: float, is_agreement: bool) -> Cell:
        if is_agreement:
            return Cell.shaded(f"{count:,.0f}", 0.3)
        return Cell.shaded(f"{count:,.0f}", count / most, is_trouble=True) if count else Cell("0")

    return [[cell(count, i == j) for j, count in enumerate(row)] for i, row in enumerate(table)]


def confusions_in(levels: Sequence[Label], table: Table) -> list[Confusion]:
    """Of two raters' table, whichever rater gave which level. The commonest come first."""
    counts = np.array(table, float)
    counts = np.triu(counts + counts.T, 1)
    cells = np.argwhere(counts)[np.argsort(-counts[counts > 0], kind="stable")]
    return [Confusion(levels=[levels[i], levels[j]], count=float(counts[i, j])) for i, j in cells]


def top_confusions(confusions: Sequence[Confusion], total: int) -> DotPlot:
    shown, cut = confusions[:WORST_ROWS], None
    if len(shown) < total:
        rows = ((*map(name_of, row.levels), row.count) for row in confusions)
        note = f"The {len(shown)} commonest of {total:,} confusions."
        cut = Cut.of(note, "confusions.csv", ("level", "other_level", "count"), rows, total)
    names = short_names(name_of(level) for row in shown for level in row.levels)
    between = "\n" if max(map(len, names)) > _SIDE_BY_SIDE else " "
    dots = [
        Dot(f"{first}{between}\N{LEFT RIGHT ARROW} {second}", row.count)
        for first, second, row in zip(names[::2], names[1::2], shown, strict=True)
    ]
    scale = Axis(0, shown[0].count or 1, shown[0].count or 1)
    return DotPlot("Levels", "Times", dots, cut=cut, scale=scale, write="{:,.0f}".format, as_bars=True)
