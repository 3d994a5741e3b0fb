"""A plan in words, for its page and its summary."""

from collections.abc import Iterable, Iterator, Sequence

from kappa_service.problems import counted
from kappa_service.render.dots import Dot, DotPlot
from kappa_service.render.page import render_page
from kappa_service.render.summaries import table
from kappa_service.results.sample_size import PanelSize, SampleSize
from kappa_service.words import decimal, span


def panel_sizes_plot(sizes: Sequence[PanelSize]) -> DotPlot:
    dots = [Dot(counted(size.n_raters, "rater"), size.reliability) for size in sizes]
    return DotPlot(f"The {sizes[0].of} of", "Reliability", dots)


def plan_page(answer: SampleSize) -> str:
    plot = panel_sizes_plot(answer.panel_sizes) if answer.panel_sizes else None
    return render_page("plan.html", answer, panels=plot, about_pilot=" ".join(_about_pilot(answer)))


def plan_lines(answer: SampleSize) -> Iterator[Iterable[str]]:
    plan, sizes = answer.assumptions, answer.panel_sizes
    if answer.n_subjects:
        yield [f"{counted(answer.n_subjects, 'subject')} with {counted(plan.n_raters, 'rating')} each"]
    if needs := answer.by_model:
        yield [
            f"{needs.guessing:,} if raters guess when unsure; {needs.latent_score:,} if subjects are borderline; "
            f"{needs.clear_or_not:,} if each subject is either clear or a guess."
        ]
    if sizes:
        if answer.raters_needed:
            yield [f"{counted(answer.raters_needed, 'rater')} for a {sizes[0].of} as reliable as {plan.reliability:g}"]
        rows = [(counted(size.n_raters, "rater"), decimal(size.reliability)) for size in sizes]
        yield table(f"The reliability of a {sizes[0].of}", rows)
    yield _about_pilot(answer)


def _about_pilot(answer: SampleSize) -> Iterator[str]:
    if (pilot := answer.pilot) is None:
        return
    limits = f" ({span(pilot.bootstrap_ci)})" if span(pilot.bootstrap_ci) else ""
    yield f"The pilot of {counted(pilot.n_subjects, 'subject')} gave {decimal(answer.assumptions.kappa)}{limits}."
    if answer.n_subjects and limits:
        needed = pilot.n_subjects_at_lower
        outcome = f"the plan would need {counted(needed, 'subject')}" if needed else "no number of subjects would do"
        yield f"At its lower limit, {outcome}."
