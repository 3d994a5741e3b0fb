"""A result as one SVG image."""

from collections.abc import Iterator, Sequence

from kappa_service.analyses.report.wording import limits_of
from kappa_service.problems import counted
from kappa_service.render.charts import (
    coefficients,
    groups,
    judges,
    levels,
    questions,
    raters,
    rounds,
    scores,
    spot_checks,
)
from kappa_service.render.charts.coefficients import plain_title
from kappa_service.render.paper import paper_figure, variables_in
from kappa_service.render.svg import Drawing, caption, heading, image
from kappa_service.results.base import Notice
from kappa_service.results.batch import Batch
from kappa_service.results.estimate import Estimate
from kappa_service.results.icc import IccAnswer, Measurement
from kappa_service.results.judges import Judges
from kappa_service.results.pairwise import Pairwise
from kappa_service.results.report import Report
from kappa_service.results.retest import Retest
from kappa_service.words import called, decimal, for_people, listed, rater_name

_OF_ROUNDS = "Each rater against their own other rounds"


def estimate_chart(answer: Estimate | IccAnswer) -> str:
    return image(plain_title(answer), [*_estimate(answer, answer), *_warnings(answer.warnings)])


def report_chart(answer: Report) -> str:
    parts = list(_estimate(answer.primary, answer))
    parts += _rounds(answer.retest) if answer.retest else []
    parts += _candidates(answer.judges) if answer.judges else []
    return image(plain_title(answer.primary), parts + _warnings(answer.warnings))


def _estimate(answer: Estimate | IccAnswer, grouped: Estimate | IccAnswer | Report) -> Iterator[Drawing]:
    facts = f"{counted(answer.n_subjects, 'subject')}, {counted(answer.n_ratings, 'rating')}"
    if limits := limits_of(answer):
        facts += f"; {100 * limits.confidence:g}% intervals"
    yield from (heading(f"{plain_title(answer)}: {decimal(answer.kappa)}"), caption(facts))
    if grouped.groups and grouped.within_groups:
        trend = groups.trend(grouped.groups, grouped.within_groups, plain_title(answer))
        yield (trend or groups.forest(grouped.groups, grouped.within_groups)).drawing()
        within = f"The dashed line is agreement within groups: {decimal(grouped.within_groups.kappa)}. "
        yield caption(within + groups.verdict_on_groups(grouped.homogeneity))
        return
    yield coefficients.coefficients([answer]).drawing()
    yield caption(coefficients.verdict_on_bar(answer.test))
    if isinstance(answer, Estimate):
        yield from _levels(answer)
    else:
        yield from _bland_altman(answer.measurement, "rater")


def _levels(answer: Estimate) -> Iterator[Drawing]:
    if answer.by_level:
        yield from (heading("Each level against the rest"), levels.each_level(answer).drawing())
    if table := levels.two_raters(answer):
        yield from (heading("Subjects, by the two ratings"), table.drawing())
    elif answer.table and answer.levels and (confusions := levels.confusions_in(answer.levels, answer.table)):
        yield from (
            heading("The levels most often confused"),
            levels.top_confusions(confusions, len(confusions)).drawing(),
        )


def pairwise_chart(answer: Pairwise) -> str:
    name, summary = f"{plain_title(answer)} for each pair", answer.summary
    if not answer.pairs:
        return image(name, [heading(name), caption("No pair of raters shares enough subjects.")])
    facts = f"From {decimal(summary.min)} to {decimal(summary.max)}; the median is {decimal(summary.median)}"
    chart = raters.pair_matrix(answer) or raters.lowest_pairs(answer)
    return image(name, [heading(name), caption(facts), chart.drawing()])


def judges_chart(answer: Judges) -> str:
    return image(judges.question(answer), [*_candidates(answer), *_warnings(answer.warnings)])


def _candidates(answer: Judges) -> Iterator[Drawing]:
    band = " The shaded band is the interval of the people's own agreement." * judges.has_decisions(answer)
    yield heading(judges.question(answer))
    yield caption(f"{plain_title(answer)}, against {listed([called(person) for person in answer.panel])}.{band}")
    yield judges.against_the_band(answer).drawing()
    if band:
        yield caption("To stand in, a whole interval must lie right of the candidate's own dashed margin.")
        yield judges.against_the_margin(answer).drawing()
    if gate := spot_checks.against_the_baseline(answer):
        yield from (caption("To be no worse, a whole interval must lie right of the dashed margin."), gate.drawing())
    for candidate in spot_checks.in_detail(answer):
        plots = spot_checks.corrected_figures(candidate)
        plots += [judges.in_each_group(answer, candidate)] if candidate.groups else []
        if plots:
            yield from (heading(rater_name(candidate.rater)), *(plot.drawing() for plot in plots))


def retest_chart(answer: Retest) -> str:
    return image(_OF_ROUNDS, [*_rounds(answer), *_warnings(answer.warnings)])


def _rounds(answer: Retest) -> Iterator[Drawing]:
    yield from (heading(_OF_ROUNDS), rounds.within_and_between(answer).drawing())
    if answer.intra and answer.intra.measurement:
        yield from _bland_altman(answer.intra.measurement, "round")


def batch_chart(answer: Batch) -> str:
    name = "Agreement on each question"
    parts = [heading(name), paper_figure(variables_in(answer)).drawing()]
    if answer.candidates:
        parts += [heading("Who can stand in"), caption("Each candidate's agreement with the people, less their own.")]
        parts += [table.drawing() for table in questions.by_criteria(answer.candidates)]
    return image(name, parts + _warnings(answer.warnings))


def _bland_altman(error: Measurement, source: str) -> list[Drawing]:
    if not (pairs := error.bland_altman):
        return []
    plot = scores.bland_altman(error, pairs, source)
    return [heading("Bland-Altman plot"), caption(scores.bland_altman_caption(error, pairs)), plot.drawing()]


def _warnings(warnings: Sequence[Notice]) -> list[Drawing]:
    notes = [caption(for_people(warning.message)) for warning in warnings]
    return [heading("Read with care"), *notes] if notes else []
