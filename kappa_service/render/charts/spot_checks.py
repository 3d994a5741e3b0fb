"""A candidate beside its baseline, its corrected figures, and its errors on each level."""

from collections.abc import Sequence
from dataclasses import replace

from kappa_service.render.axis import Axis
from kappa_service.render.charts.judges import gaps_to, ranked_candidates
from kappa_service.render.charts.levels import counts_by_level
from kappa_service.render.dots import Dot, DotPlot
from kappa_service.render.heat_map import HeatMap
from kappa_service.render.lists import Cut, shortlist
from kappa_service.results.base import Label, Result
from kappa_service.results.judges import Candidate, CorrectedMean, CorrectedShare, Judges, LevelErrors
from kappa_service.words import NO_FIGURE, amount, decimal, name_of, percent, quoted, rater_name

VERDICTS = {True: "No worse", False: "Worse", None: "Not settled"}
MOST_IN_DETAIL = 4

Estimate = CorrectedShare | CorrectedMean


def in_detail(answer: Judges) -> list[Candidate]:
    """Return the best few candidates, which get charts of their own."""
    return ranked_candidates(answer)[:MOST_IN_DETAIL]


def against_the_baseline(answer: Judges) -> DotPlot | None:
    gaps = [(candidate.rater, gap) for candidate in ranked_candidates(answer) if (gap := candidate.against_baseline)]
    if not gaps:
        return None
    dots = [
        Dot(rater_name(name), gap.difference, gap, (decimal(gap.margin), VERDICTS[gap.no_worse]), margin=gap.margin)
        for name, gap in gaps
    ]
    return gaps_to(rater_name(gaps[0][1].baseline), dots, "Verdict")


def corrected_figures(candidate: Candidate) -> list[DotPlot]:
    """Plot the mean, the share of each level, and then in each group the figure that the candidate's message has."""
    if not (whole := candidate.corrected):
        return []
    plots = [_plot("Mean", [("All subjects", whole.mean, whole.n_checked)])] if whole.mean else []
    if whole.by_level:
        levels, cut = shortlist(
            whole.by_level, "levels", lambda row: -row.raw, lambda _: whole.n_checked, Result.to_dict
        )
        rows = [(name_of(row.level), row, whole.n_checked) for row in (levels if cut else whole.by_level)]
        plots.append(_plot("Each level", rows, cut and replace(cut, note=cut.note.replace("lowest", "commonest"))))
    lead = whole.lead
    place = whole.by_level.index(lead) if isinstance(lead, CorrectedShare) else 0
    groups = [
        (name_of(group.group), own.mean or own.by_level[place], own.n_checked)
        for group in candidate.groups or ()
        if (own := group.corrected)
    ]
    if groups:
        lowest, cut = shortlist(
            groups,
            "groups",
            lambda row: row[1].estimate,
            lambda row: row[2],
            lambda row: {"group": row[0], **row[1].to_dict()},
        )
        title = f"{quoted([lead.level])[0] if isinstance(lead, CorrectedShare) else 'Mean'} by group"
        plots.append(_plot(title, lowest if cut else groups, cut))
    return plots


def _plot(label_title: str, rows: Sequence[tuple[str, Estimate, int]], cut: Cut | None = None) -> DotPlot:
    is_mean = isinstance(rows[0][1], CorrectedMean)
    write = amount if is_mean else percent
    dots = [
        Dot(label, row.estimate, row, (write(row.raw), f"{n_checked:,}", _count(row.more_labels)), absent="not known")
        for label, row, n_checked in rows
    ]
    ends = (end for _, row, _ in rows for end in (row.lower, row.upper, row.raw))
    return DotPlot(
        label_title,
        "People would give",
        dots,
        ("It gives", "Checked", "More to halve it"),
        cut,
        scale=Axis.around(ends) if is_mean else Axis(0, 1, 0.25),
        write=write,
        write_limits=write,
        tick_name=Axis.tick_name if is_mean else percent,
    )


def _count(number: int | None) -> str:
    return NO_FIGURE if number is None else f"{number:,}"


def errors_by_level(candidate: Candidate) -> tuple[Sequence[LevelErrors], Cut | None]:
    """Return the levels that either side gave; of many, those that the candidate misses most."""
    levels = (candidate.against_panel.by_level if candidate.against_panel else None) or []
    used = [row for row in levels if row.sensitivity is not None or row.precision is not None]
    lowest, cut = shortlist(
        used,
        "levels",
        lambda row: row.sensitivity_ci.upper if row.sensitivity_ci else None,
        lambda _: candidate.n_subjects,
        lambda row: {name: getattr(row, name) for name in ("level", "sensitivity", "specificity", "precision")},
    )
    return lowest if cut else used, cut


def confusion_table(levels: Sequence[Label] | None, candidate: Candidate) -> HeatMap | None:
    table = candidate.against_panel.table if candidate.against_panel else None
    return counts_by_level(levels, table, "The people", rater_name(candidate.rater))


def against_themselves(answer: Judges) -> DotPlot | None:
    dots = [
        Dot(rater_name(candidate.rater), own.kappa, own.bootstrap_ci, (f"{own.n_runs:,}", f"{own.n_subjects:,}"))
        for candidate in ranked_candidates(answer)
        if (own := candidate.self_agreement)
    ]
    return DotPlot("Candidate", "Agreement with itself", dots, ("Runs", "Subjects")) if dots else None
