"""Continuous scores: measurement error, the Bland-Altman plot, and the forms of the intraclass correlation."""

from collections.abc import Iterator

from kappa_service.render import svg
from kappa_service.render.axis import Axis
from kappa_service.render.dots import Dot, DotPlot
from kappa_service.render.svg import BLUE, INK, ORANGE
from kappa_service.render.xy_plot import XyPlot
from kappa_service.results.icc import BlandAltman, IccAnswer, Measurement
from kappa_service.words import amount, called, decimal, span

_BAND = "#fdf3e7"
_LARGEST_DOT = 10


def measurement_error(found: Measurement, source: str = "rater") -> Iterator[tuple[str, str, str, str]]:
    """Each figure's name and meaning, its value and its interval. A score's `source` is a rater or a round."""
    variance = found.variance
    figures = [
        ("Standard error of measurement", "How far one score typically is from the truth", found.sem, found.sem_ci),
        (
            "Smallest detectable change",
            "A smaller change between two scores may be only noise",
            found.smallest_detectable_change,
            found.smallest_detectable_change_ci,
        ),
        ("Variance between subjects", "Real differences", variance.subjects, variance.subjects_ci),
        (f"Variance between {source}s", "Steady offsets", variance.raters, variance.raters_ci),
        ("Residual variance", "The rest of the disagreement", variance.residual, variance.residual_ci),
    ]
    for name, meaning, value, limits in figures:
        if value is not None:
            yield name, meaning, amount(value), span(limits, amount)
    if found.ccc is not None:
        yield "Lin's concordance", "1 where the two scores are always equal", decimal(found.ccc), span(found.ccc_ci)


def limits_of_agreement(found: BlandAltman) -> Iterator[tuple[str, str, str, str]]:
    yield "Upper limit", "", amount(found.upper_limit), span(found.upper_limit_ci, amount)
    yield "Mean difference", "", amount(found.bias), span(found.bias_ci, amount)
    yield "Lower limit", "", amount(found.lower_limit), span(found.lower_limit_ci, amount)


def bland_altman_caption(found: BlandAltman) -> str:
    n_shown = sum(count for _, _, count in found.points)
    sample = f" The dots are {n_shown:,.0f} of {found.n_pairs:,}, with the furthest apart among them."
    return (
        f"A dot for each pair of scores. The solid line is the mean difference, {amount(found.bias)}. "
        f"About 95% of differences lie between the dashed limits, {amount(found.lower_limit)} and "
        f"{amount(found.upper_limit)}; the shading is each limit's interval.{sample if n_shown < found.n_pairs else ''}"
    )


def bland_altman(found: BlandAltman, source: str = "rater") -> XyPlot:
    bands = [
        (limits.lower, limits.upper)
        for limits in (found.lower_limit_ci, found.upper_limit_ci)
        if limits and limits.lower is not None and limits.upper is not None
    ]
    differences = [difference for _, difference, _ in found.points]
    x_axis = Axis.around(mean for mean, _, _ in found.points)
    y_axis = Axis.around([0, found.lower_limit, found.upper_limit, *differences, *(end for b in bands for end in b)])
    x, y = x_axis.x, y_axis.y
    behind = [
        f'<rect y="{y(upper)}" width="100%" height="{y_axis.share(upper) - y_axis.share(lower):.2%}" fill="{_BAND}"/>'
        for lower, upper in bands
    ]
    dots = "".join(
        f'<circle cx="{x(mean)}" cy="{y(difference)}" r="{min(3 * count**0.5, _LARGEST_DOT):.2g}"/>'
        for mean, difference, count in found.points
    )
    lines = [
        svg.line("0", y(value), "100%", y(value), ORANGE if is_limit else INK, 1.5, dashed=is_limit)
        for value, is_limit in ((found.lower_limit, True), (found.bias, False), (found.upper_limit, True))
        if value is not None
    ]
    first, second = map(called, found.raters) if source == "rater" else (f"{source} {name}" for name in found.raters)
    return XyPlot(
        x_axis,
        y_axis,
        [(tick, x_axis.tick_name(tick)) for tick in x_axis.ticks],
        "The mean of the two scores",
        f"Difference: {first} less {second}",
        "".join(behind),
        f'<g fill="{BLUE}" fill-opacity=".55">{dots}</g>{"".join(lines)}',
    )


def icc_forms(answer: IccAnswer) -> DotPlot:
    forms, mean = answer.icc, f"The mean of {answer.k or 0:.3g} scores"
    agreement, consistency, one_way = "absolute agreement", "ignoring steady offsets", "raters not told apart"
    named = [
        (f"One score, {agreement}", "ICC2", forms.ICC2),
        (f"One score, {consistency}", "ICC3", forms.ICC3),
        (f"One score, {one_way}", "ICC1", forms.ICC1),
        (f"{mean}, {agreement}", "ICC2k", forms.ICC2k),
        (f"{mean}, {consistency}", "ICC3k", forms.ICC3k),
        (f"{mean}, {one_way}", "ICC1k", forms.ICC1k),
    ]
    dots = [
        Dot(label, form.value, form, detail=f"Known as {name}", is_total=name == answer.form)
        for label, name, form in named
        if form
    ]
    return DotPlot("Reliability of", "Intraclass correlation", dots)
