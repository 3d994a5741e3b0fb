"""The advice of a report, the most urgent first."""

from kappa_service.analyses.advice.gold import about_gold
from kappa_service.analyses.advice.groups import about_groups, clearly_low_groups
from kappa_service.analyses.advice.levels import about_levels
from kappa_service.analyses.advice.raters import about_colleagues
from kappa_service.analyses.advice.rounds import about_repeating
from kappa_service.analyses.advice.subjects import about_disputes
from kappa_service.analyses.method import Method
from kappa_service.results.advice import Advice
from kappa_service.results.report import Report


def report_advice(method: Method, report: Report) -> list[Advice]:
    """List what to fix first in a study, given its method and the rest of its report."""
    advice, spared = about_gold(method)
    if report.raters and method.has_figure:
        advice += about_colleagues(method, report.raters, spared)
    if report.retest:
        advice += about_repeating(method.everyone.study, method.everyone.distance_for(method.estimator))
    if report.groups and report.homogeneity:
        judged, distance = (
            [group.group for group in report.groups if not group.reason],
            method.context.distance_for(method.estimator),
        )
        report.homogeneity.low_groups = clearly_low_groups(method.context, distance, judged)
    advice += about_groups(report.groups, report.homogeneity)
    # That no level stands out is only worth saying where nothing else does.
    advice += [entry for entry in about_levels(method) if entry.names or not advice]
    return [*advice, *about_disputes(report.disputed)]
