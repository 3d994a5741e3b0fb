"""Continuous scores: measurement error, the Bland-Altman plot, and the forms of the intraclass correlation."""

from collections.abc import Iterator

from kappa_service.render import svg
from kappa_service.render.axis import Axis
from kappa_service.render.dots import Dot, DotPlot
from kappa_service.render.svg import BLUE, INK, ORANGE
from kappa_service.render.xy_plot import XyPlot
from kappa_service.results.base import Figure
from kappa_service.results.icc import BlandAltman, IccAnswer, LimitsOfAgreement, Measurement
from kappa_service.words import NO_FIGURE, amount, called, decimal, span

_BAND = "#fdf3e7"
_LARGEST_DOT = 10
_SEM, _CHANGE = "Standard error of measurement", "Smallest detectable change"
Row = tuple[str, str, str, str]  # a figure's name, its meaning, its value and its interval


def _factor(value: Figure) -> str:
    """Write a ratio with enough digits to show how far it is from 1."""
    if value is None:
        return NO_FIGURE
    return f"\N{MULTIPLICATION SIGN}{value:.4f}" if abs(value - 1) < 0.05 else f"\N{MULTIPLICATION SIGN}{value:.3g}"


def measurement_error(error: Measurement, source: str = "rater") -> Iterator[Row]:
    """List the figures of measurement error. A score's `source` is a rater or a round."""
    yield from _sizes_of_error(error)
    variance = error.variance
    for name, meaning, value, limits in (
        ("Variance between subjects", "Real differences", variance.subjects, variance.subjects_ci),
        (f"Variance between {source}s", "Steady offsets", variance.raters, variance.raters_ci),
        ("Residual variance", "The rest of the disagreement", variance.residual, variance.residual_ci),
    ):
        if value is not None:
            yield name, meaning, amount(value), span(limits, amount)
    if error.ccc is not None:
        yield "Lin's concordance", "1 where the two scores are always equal", decimal(error.ccc), span(error.ccc_ci)


def _sizes_of_error(error: Measurement) -> Iterator[Row]:
    """List the SEM and the smallest detectable change, in the form that holds for scores of every size."""
    if error.by_size:
        for part in error.by_size:
            meaning = f"For scores from {amount(part.lowest)} to {amount(part.highest)}"
            change, limits = part.smallest_detectable_change, part.smallest_detectable_change_ci
            yield _CHANGE, meaning, amount(change), span(limits, amount)
        return
    ratio = error.ratio if error.error_is == "proportional" else None
    size, write, unit = (ratio, _factor, ", as a factor up or down") if ratio else (error, amount, "")
    if size.sem is not None:
        yield _SEM, f"How far one score typically is from the truth{unit}", write(size.sem), span(size.sem_ci, write)
        change, limits = size.smallest_detectable_change, size.smallest_detectable_change_ci
        yield (
            _CHANGE,
            f"A smaller change between two scores may be only noise{unit}",
            write(change),
            span(limits, write),
        )


def _ratios(error: Measurement) -> LimitsOfAgreement | None:
    """Return the limits of agreement as ratios, if those are the ones to show."""
    return error.ratio.bland_altman if error.ratio and error.error_is == "proportional" else None


def limits_of_agreement(error: Measurement, pairs: BlandAltman) -> Iterator[Row]:
    """List the figures that the Bland-Altman plot draws as lines."""
    ratios = _ratios(error)
    limits, write, middle = (ratios, _factor, "Mean ratio") if ratios else (pairs, amount, "Mean difference")
    yield "Upper limit", "", write(limits.upper_limit), span(limits.upper_limit_ci, write)
    yield middle, "", write(limits.bias), span(limits.bias_ci, write)
    yield "Lower limit", "", write(limits.lower_limit), span(limits.lower_limit_ci, write)


def bland_altman_caption(error: Measurement, pairs: BlandAltman) -> str:
    if ratios := _ratios(error):
        lines = (
            "The differences grow with the scores, so the lines are ratios of the first score to the second. The solid "
            f"one is the mean ratio, {_factor(ratios.bias)}. About 95% of pairs lie between the dashed limits, "
            f"{_factor(ratios.lower_limit)} and {_factor(ratios.upper_limit)}"
        )
    else:
        lines = (
            f"The solid line is the mean difference, {amount(pairs.bias)}. About 95% of differences lie between the "
            f"dashed limits, {amount(pairs.lower_limit)} and {amount(pairs.upper_limit)}"
        )
    notes = (
        ["The error depends on the size of the scores, so the limits hold only on average."] if error.by_size else []
    )
    if (n_shown := sum(count for _, _, count in pairs.points)) < pairs.n_pairs:
        notes.append(f"The dots are {n_shown:,.0f} of {pairs.n_pairs:,}, with the furthest apart among them.")
    return " ".join([f"A dot for each pair of scores. {lines}; the shading is each limit's interval.", *notes])


def bland_altman(error: Measurement, pairs: BlandAltman, source: str = "rater") -> XyPlot:
    """Plot each pair's difference against its mean. Limits that are ratios fan out from 0."""
    ratios = _ratios(error)
    limits, x_axis = ratios or pairs, Axis.around(mean for mean, _, _ in pairs.points)

    def ends(value: float) -> tuple[float, float]:
        """Return the height of a line at the left and at the right of the plot."""
        if not ratios:
            return value, value
        slope = 2 * (value - 1) / (value + 1)
        return slope * x_axis.low, slope * x_axis.high

    bands = [
        (ends(interval.lower), ends(interval.upper))
        for interval in (limits.lower_limit_ci, limits.upper_limit_ci)
        if interval and interval.lower is not None and interval.upper is not None
    ]
    lines = [
        (*ends(value), is_limit)
        for value, is_limit in ((limits.lower_limit, True), (limits.bias, False), (limits.upper_limit, True))
        if value is not None
    ]
    heights = [height for line in (*lines, *(edge for band in bands for edge in band)) for height in line[:2]]
    y_axis = Axis.around([0, *heights, *(difference for _, difference, _ in pairs.points)])
    x, y = x_axis.x, y_axis.y
    # A polygon takes no percentages, so the bands lie in a frame of 100 by 100 that is stretched over the plot.
    shading = "".join(
        f'<polygon points="0,{y(lower[0])} 100,{y(lower[1])} 100,{y(upper[1])} 0,{y(upper[0])}"/>'.replace("%", "")
        for lower, upper in bands
    )
    dots = "".join(
        f'<circle cx="{x(mean)}" cy="{y(difference)}" r="{min(3 * count**0.5, _LARGEST_DOT):.2g}"/>'
        for mean, difference, count in pairs.points
    )
    strokes = "".join(
        svg.line("0", y(left), "100%", y(right), ORANGE if is_limit else INK, 1.5, dashed=is_limit)
        for left, right, is_limit in lines
    )
    first, second = map(called, pairs.raters) if source == "rater" else (f"{source} {name}" for name in pairs.raters)
    return XyPlot(
        x_axis,
        y_axis,
        [(tick, x_axis.tick_name(tick)) for tick in x_axis.ticks],
        "The mean of the two scores",
        f"Difference: {first} less {second}",
        f'<svg viewBox="0 0 100 100" preserveAspectRatio="none" fill="{_BAND}">{shading}</svg>',
        f'<g fill="{BLUE}" fill-opacity=".55">{dots}</g>{strokes}',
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
