"""The advice of a report, the most urgent first."""

from kappa_service.analyses.advice.subjects import about_disputes
from kappa_service.analyses.method import Method
from kappa_service.results.advice import Advice
from kappa_service.results.report import Report


def report_advice(method: Method, report: Report) -> list[Advice]:
    """What to fix first in a study, given its method and the rest of its report."""
    return list(about_disputes(report.disputed))
