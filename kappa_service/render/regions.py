"""The report on regions."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from functools import partial
from typing import TypeVar

from kappa_service.analyses.regions.answer import noun_for
from kappa_service.problems import counted
from kappa_service.render import region_drawings, svg
from kappa_service.render.axis import Axis
from kappa_service.render.dots import Dot, DotPlot
from kappa_service.render.lists import ENOUGH_TO_RANK, MOST_ROWS, Cut, shortlist
from kappa_service.render.page import render_page
from kappa_service.results.base import Figure, Limits
from kappa_service.results.regions import F1, DisputedRegions, MarkedRegion, MeasuredF1, Regions, RegionsInGroup
from kappa_service.words import amount, decimal, for_people, name_of, percent, rater_name

SUBJECTS_DRAWN = 10
_MEASURES_OF_A_KIND = 8
_REGIONS_LISTED = 6  # under each drawing
_FAULT_NAMES = {"missed": "Missed by a rater", "other_bounds": "Other bounds", "other_label": "Other label"}
_UNIT_SCALE = Axis(0, 1, 0.2)
Measured = Regions | MeasuredF1 | RegionsInGroup
Row = TypeVar("Row", bound=F1)


def regions_page(answer: Regions) -> str:
    charts = _Charts(answer)
    return render_page(
        "regions.html",
        answer,
        charts=charts,
        drawings=region_drawings,
        tags=region_drawings.Tags(answer.disputed[:SUBJECTS_DRAWN], may_be_cut=answer.kind != "image"),
        noun=charts.noun,
        fault_names=_FAULT_NAMES,
    )


def regions_chart(answer: Regions) -> str:
    charts = _Charts(answer)
    plots = [charts.matches(), *([charts.levels()] if len(answer.levels) > 1 else []), charts.raters()]
    plots += charts.measures()
    title = f"Agreement on {charts.noun}s"
    facts = (
        f"{counted(answer.n_subjects, 'subject')}, {counted(answer.n_raters, 'rater')}. "
        f"F1 is the share of one rater's {charts.noun}s that another matches."
    )
    parts = [svg.heading(f"{title}: {decimal(answer.labelled.f1)}"), svg.caption(facts)]
    notes = [svg.caption(for_people(warning.message)) for warning in answer.warnings]
    return svg.image(title, [*parts, *(plot.drawing() for plot in plots), *notes])


def _dot(label: str, row: F1, *notes: str, detail: str = "", is_total: bool = False) -> Dot:
    limits = Limits(row.lower, row.upper)
    return Dot(label, row.f1, limits, (decimal(row.chance), *notes), detail, absent="no regions", is_total=is_total)


def _distances(title: str, dots: list[Dot], *notes: str) -> DotPlot:
    scale = Axis.around([0, *(dot.limits.upper or dot.value for dot in dots if dot.limits)])
    return DotPlot(title, "Mean distance", dots, notes, scale=scale, write=amount, write_limits=amount)


@dataclass(frozen=True)
class _Charts:
    answer: Regions

    @property
    def noun(self) -> str:
        return noun_for(self.answer.kind, self.answer.radius)

    def measures(self) -> list[DotPlot]:
        """Plot Dice and the distances of the whole study, and of its levels, raters and groups with the lowest F1."""
        answer = self.answer
        breakdowns: list[tuple[str, list[tuple[str, Figure, Measured]]]] = [
            ("level", [(name_of(row.level), row.f1, row) for row in answer.by_level if len(answer.levels) > 1]),
            ("rater", [(rater_name(row.rater), row.f1, row) for row in answer.raters if answer.n_raters > 2]),
            ("against gold", [(rater_name(row.rater), row.f1, row) for row in answer.against_gold or ()]),
            ("group", [(name_of(row.group), row.labelled.f1, row) for row in answer.groups or ()]),
        ]
        rows: list[tuple[str, str, Measured]] = [("All", "", answer)]
        for detail, named in breakdowns:
            lowest = sorted(named, key=lambda entry: 2 if entry[1] is None else entry[1])[:_MEASURES_OF_A_KIND]
            rows += [(name, detail, row) for name, _, row in lowest]
        overlaps, outlines, points = [], [], []
        for name, detail, row in rows:
            dot = partial(Dot, name, detail=detail, absent="none", is_total=not detail)
            if row.dice and row.boundary:
                notes = (decimal(row.dice.mean), f"{row.dice.n_one_empty:,}", f"{row.dice.n_both_empty:,}")
                overlaps.append(dot(row.dice.value, Limits(row.dice.lower, row.dice.upper), notes))
                outlines.append(dot(row.boundary.mean, row.boundary.mean_ci, (amount(row.boundary.hausdorff_95),)))
            if row.mean_distance_ci:
                points.append(dot(row.mean_distance, row.mean_distance_ci))
        plots = [
            DotPlot("Area in common", "Dice", overlaps, ("By image", "One empty", "Both empty"), scale=_UNIT_SCALE),
            _distances("Between outlines", outlines, "Hausdorff 95%"),
            _distances("Between matched points", points),
        ]
        return [plot for plot in plots if any(dot.value is not None for dot in plot.dots)]

    def matches(self) -> DotPlot:
        answer = self.answer
        and_label = " and label" if len(answer.levels) > 1 else ""
        dots = [_dot("Same place, any label", answer.found)] if and_label else []
        dots.append(_dot(f"Same place{and_label}", answer.labelled, is_total=True))
        if answer.exact:
            dots.append(_dot(f"Same bounds{and_label}", answer.exact))
        return DotPlot("Counted as a match", "F1", dots, ("Chance",), scale=_UNIT_SCALE)

    def faults(self) -> DotPlot:
        shares = {name: getattr(self.answer.disagreement, fault) for fault, name in _FAULT_NAMES.items()}
        names = {"Other bounds": "Just outside the radius"} if self.answer.radius else {}
        dots = [Dot(names.get(name, name), share) for name, share in shares.items()][
            : 3 if len(self.answer.levels) > 1 else 2
        ]
        title, scale = f"Of all {self.noun}s", Axis(0, max(shares.values()), 1)
        return DotPlot("Kind of disagreement", title, dots, scale=scale, write=percent, as_bars=True)

    def coefficients(self) -> DotPlot | None:
        unit = "characters" if self.answer.kind == "text" else "moments"
        named = [
            (f"Labels of matched {self.noun}s", "Scott's pi", self.answer.labels),
            (f"Which {unit} are marked", "Krippendorff's alpha", self.answer.extent),
        ]
        dots = [Dot(label, found.kappa, found.bootstrap_ci, detail=name) for label, name, found in named if found]
        return DotPlot("Agreement beyond chance on", "Kappa", dots) if dots else None

    def levels(self) -> DotPlot:
        return self._ranked(
            "Level",
            self.answer.by_level,
            lambda row: name_of(row.level),
            (f"{self.noun.title()}s", lambda row: row.n_regions),
            {"Missed": lambda row: percent(row.disagreement.missed)},
        )

    def raters(self) -> DotPlot:
        return self._ranked(
            "Rater",
            self.answer.raters,
            lambda row: rater_name(row.rater),
            ("Subjects", lambda row: row.n_subjects),
            {"Amount": lambda row: decimal(row.regions_ratio and round(row.regions_ratio, 2))},
        )

    def pairs(self) -> DotPlot | None:
        """None for two raters, and for a crowd whose pairs meet too seldom to be ranked."""
        pairs = self.answer.pairs
        if len(pairs) < 2 or (len(pairs) > MOST_ROWS and max(pair.n_subjects for pair in pairs) < ENOUGH_TO_RANK):
            return None
        return self._ranked(
            "Pair",
            pairs,
            lambda row: " and ".join(map(rater_name, row.raters)),
            ("Subjects", lambda row: row.n_subjects),
            {},
        )

    def gold(self) -> DotPlot:
        return self._ranked(
            "Rater",
            self.answer.against_gold or [],
            lambda row: rater_name(row.rater),
            ("Subjects", lambda row: row.n_subjects),
            {"Precision": lambda row: decimal(row.precision), "Recall": lambda row: decimal(row.recall)},
        )

    @staticmethod
    def _ranked(
        title: str,
        rows: Sequence[Row],
        name: Callable[[Row], str],
        count: tuple[str, Callable[[Row], int]],
        notes: dict[str, Callable[[Row], str]],
    ) -> DotPlot:
        """Lowest first, and cut short if long."""
        unit, size = count

        def sheet(row: Row) -> dict[str, object]:
            figures = {"f1": row.f1, "lower": row.lower, "upper": row.upper, "chance": row.chance}
            return {title.lower(): name(row), **figures, unit.lower(): size(row)}

        shown, cut = shortlist(rows, f"{title.lower()}s", lambda row: row.f1, size, sheet, unit.lower())
        dots = [_dot(name(row), row, f"{size(row):,}", *(write(row) for write in notes.values())) for row in shown]
        return DotPlot(title, "F1", dots, ("Chance", unit, *notes), cut=cut, scale=_UNIT_SCALE)

    def worst_subjects(self) -> list[DisputedRegions]:
        return self.answer.disputed[:SUBJECTS_DRAWN]

    @staticmethod
    def unmatched(subject: DisputedRegions) -> list[tuple[MarkedRegion, list[str]]]:
        """The least agreed spans, those in the drawing first, each with all the raters who marked just that."""
        alike: dict[object, tuple[MarkedRegion, list[str]]] = {}
        for marks in subject.marks:
            for region in marks.regions:
                if region.fault:
                    key = region.start, region.end, name_of(region.label)
                    alike.setdefault(key, (region, []))[1].append(rater_name(marks.rater))

        def rank(found: tuple[MarkedRegion, list[str]]) -> tuple[bool, float]:
            is_drawn = subject.window[0] <= (found[0].start or 0) < subject.window[1]
            return not is_drawn, found[0].agreement

        least_agreed = sorted(alike.values(), key=rank)[:_REGIONS_LISTED]
        return sorted(least_agreed, key=lambda found: found[0].start or 0)

    def unmatched_sheet(self) -> Cut:
        disputed, rows = self.answer.disputed, list(self._unmatched_rows())
        note = f"What is unmatched in the {counted(len(disputed), 'worst subject')}, as a sheet:"
        header = ["subject", "rater", "label", "fault", "agreement", "bounds", "quote"]
        return Cut.of(note, "unmatched.csv", header, rows, len(rows))

    def _unmatched_rows(self) -> Iterator[list[object]]:
        for subject in self.answer.disputed:
            for marks in subject.marks:
                for region in marks.regions:
                    if region.fault:
                        bounds = " ".join(f"{bound:.12g}" for bound in _extremes(region))
                        who = [subject.subject, marks.rater, region.label]
                        yield [*who, region.fault, region.agreement, bounds, region.quote]


def _extremes(region: MarkedRegion) -> list[float]:
    if region.polygons:
        xs, ys = zip(*(point for ring in region.polygons for point in ring), strict=True)
        return [min(xs), min(ys), max(xs), max(ys)]
    return region.point or region.box or [region.start or 0, region.end or 0]
