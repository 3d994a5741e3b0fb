"""The page of each kind of result."""

from kappa_service.render import advice, paper
from kappa_service.render.charts import (
    coefficients,
    groups,
    judges,
    levels,
    questions,
    raters,
    rounds,
    scores,
    sides,
    spot_checks,
    subjects,
)
from kappa_service.render.lists import worst
from kappa_service.render.page import render_page
from kappa_service.render.plans import panel_sizes_plot
from kappa_service.results.base import Answer
from kappa_service.results.batch import Batch
from kappa_service.results.compare import Comparison
from kappa_service.results.consensus import Consensus
from kappa_service.results.judges import Judges
from kappa_service.results.report import Report
from kappa_service.results.retest import Retest

_ABOUT_LEANINGS = ("rater_bias", "rater_offset")
_CHARTS = {
    "coefficients": coefficients,
    "groups": groups,
    "judges": judges,
    "levels": levels,
    "questions": questions,
    "raters": raters,
    "rounds": rounds,
    "scores": scores,
    "sides": sides,
    "spot_checks": spot_checks,
    "subjects": subjects,
}


def _page(template: str, answer: Answer, **more: object) -> str:
    return render_page(template, answer, charts=_CHARTS, **more)


def _with_fewer_warnings(answer: Report) -> Report:
    """Where the page speaks of raters who lean, it need not warn of them too."""
    if not any(raters.leanings(answer.raters)):
        return answer
    return answer.replace(warnings=[notice for notice in answer.warnings if notice.code not in _ABOUT_LEANINGS])


def report_page(answer: Report) -> str:
    if answer.primary.kappa is None and answer.judges and answer.judges.kappa is None:
        # Beside one person, several candidates have a figure each and none together.
        return judges_page(answer.judges.replace(reading=answer.reading))
    panels = panel_sizes_plot(answer.panel_sizes) if answer.panel_sizes else None
    return _page("report.html", _with_fewer_warnings(answer), advice=advice.on_report(answer), panels=panels)


def judges_page(answer: Judges) -> str:
    return _page("judges.html", answer, advice=list(advice.on_judges(answer)))


def retest_page(answer: Retest) -> str:
    return _page("retest.html", answer)


def consensus_page(answer: Consensus) -> str:
    return _page("consensus.html", answer)


def comparison_page(answer: Comparison) -> str:
    return _page("compare.html", answer)


def batch_page(answer: Batch) -> str:
    details = [
        (
            dot.label,
            [
                *filter(None, [coefficients.verdict_on_bar(report.primary.test)]),
                *(entry.message for entry in report.advice),
            ],
            [warning for warning in _with_fewer_warnings(report).warnings if warning not in answer.warnings],
        )
        for result, dot in worst(questions.lowest_questions(answer))
        if isinstance(report := result.body, Report)
    ]
    return _page("batch.html", answer, advice=advice.on_batch(answer), details=details, paper=paper)
