"""What each endpoint's result can be drawn as. The server, the library and the command all look here."""

from collections.abc import Callable
from typing import Any

from kappa_service.render.images import (
    batch_chart,
    estimate_chart,
    judges_chart,
    pairwise_chart,
    report_chart,
    retest_chart,
)
from kappa_service.render.lists import MOST_IN_DOWNLOAD
from kappa_service.render.page import framed
from kappa_service.render.regions import regions_chart, regions_page
from kappa_service.render.reports import batch_page, consensus_page, judges_page, report_page, retest_page
from kappa_service.results.base import Answer
from kappa_service.results.batch import Batch
from kappa_service.results.consensus import Consensus
from kappa_service.results.estimate import Estimate
from kappa_service.results.icc import IccAnswer
from kappa_service.results.judges import Judges
from kappa_service.results.pairwise import Pairwise
from kappa_service.results.regions import Regions
from kappa_service.results.report import Report
from kappa_service.results.retest import Retest
from kappa_service.stats.estimators import ESTIMATORS

HTML, SVG = "text/html", "image/svg+xml"

# By the result's type, since `report` on a file may answer with regions.
_DRAWERS: dict[type[Answer], dict[str, Callable[[Any], str]]] = {
    Estimate: {SVG: estimate_chart},
    IccAnswer: {SVG: estimate_chart},
    Pairwise: {SVG: pairwise_chart},
    Report: {HTML: report_page, SVG: report_chart},
    Judges: {HTML: judges_page, SVG: judges_chart},
    Retest: {HTML: retest_page, SVG: retest_chart},
    Consensus: {HTML: consensus_page},
    Regions: {HTML: regions_page, SVG: regions_chart},
    Batch: {HTML: batch_page, SVG: batch_chart},
}
_RESULTS: dict[str, type[Answer]] = dict.fromkeys(ESTIMATORS, Estimate) | {
    "icc": IccAnswer,
    "pairwise": Pairwise,
    "report": Report,
    "judges": Judges,
    "retest": Retest,
    "consensus": Consensus,
    "regions": Regions,
    "batch": Batch,
}

MEDIA_TYPES = {endpoint: tuple(_DRAWERS[result]) for endpoint, result in _RESULTS.items()}
# Request fields to put under the caller's own for a page, which offers the rest of a list as a download.
PAGE_DEFAULTS = {"report": {"limit": MOST_IN_DOWNLOAD}}


def draw(answer: Answer, media_type: str) -> str:
    """`media_type` is one of the endpoint's `MEDIA_TYPES`."""
    return _DRAWERS[type(answer)][media_type](answer)


def for_notebook(answer: Answer) -> str | None:
    """HTML that shows the result in a notebook's cell; None for one that has no picture."""
    drawers = _DRAWERS.get(type(answer), {})
    if HTML in drawers:
        return framed(drawers[HTML](answer))
    return drawers[SVG](answer) if SVG in drawers else None
