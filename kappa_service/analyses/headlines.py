"""The figures that each answer leads with, in the one shape that a dashboard and the command's `--require` read."""

from kappa_service.analyses.report.wording import limits_of, title
from kappa_service.results.base import Answer, ConfidenceInterval, Figure, Headline
from kappa_service.results.batch import Batch
from kappa_service.results.compare import Comparison
from kappa_service.results.disputed import Disputed
from kappa_service.results.estimate import Coefficient
from kappa_service.results.icc import IccAnswer
from kappa_service.results.judges import Judges
from kappa_service.results.pairwise import Pairwise
from kappa_service.results.raters import Raters
from kappa_service.results.regions import Regions
from kappa_service.results.report import Report
from kappa_service.results.retest import Retest
from kappa_service.words import name_of, rater_name


def headline(name: str, value: Figure, interval: ConfidenceInterval | None, n_subjects: int) -> Headline:
    lower, upper, confidence = (interval.lower, interval.upper, interval.confidence) if interval else (None,) * 3
    return Headline(name, value, lower, upper, confidence, n_subjects)


def of_coefficient(answer: Coefficient | IccAnswer | None) -> list[Headline]:
    return [headline(title(answer), answer.kappa, limits_of(answer), answer.n_subjects)] if answer else []


def of_report(answer: Report) -> list[Headline]:
    """Lead with the coefficient or, where no two people share a subject, with each candidate's own figure."""
    if answer.primary.kappa is None and answer.judges and answer.judges.kappa is None:
        return of_judges(answer.judges)
    return of_coefficient(answer.primary)


def of_pairs(answer: Pairwise) -> list[Headline]:
    if answer.summary.median is None:
        return []
    return [headline(f"{title(answer)}, the median pair", answer.summary.median, None, answer.n_subjects)]


def of_raters(answer: Raters) -> list[Headline]:
    """Lead with each rater's figure against the gold standard if there is one, and else with the overall figure."""
    if answer.gold is None:
        return of_coefficient(answer.overall)
    return [
        headline(f"{rater_name(r.rater)} against {name_of(answer.gold)}", r.kappa, r.bootstrap_ci, r.n_subjects)
        for r in answer.raters
        if r.n_subjects
    ]


def of_disputes(answer: Disputed) -> list[Headline]:
    return of_coefficient(answer.overall)


def of_comparison(answer: Comparison) -> list[Headline]:
    sizes = answer.a.n_subjects, answer.b.n_subjects
    n_subjects = max(sizes) if answer.paired else sum(sizes)
    return [headline(f"{title(answer.a)}, a less b", answer.difference, answer.bootstrap_ci, n_subjects)]


def of_retest(answer: Retest) -> list[Headline]:
    parts = {"Agreement within raters": answer.intra, "Agreement between raters": answer.inter}
    return [headline(name, part.kappa, part.bootstrap_ci, part.n_subjects) for name, part in parts.items() if part]


def of_judges(answer: Judges) -> list[Headline]:
    return [
        headline(f"{rater_name(c.rater)} against the people", c.kappa_candidate, c.kappa_candidate_ci, c.n_subjects)
        for c in answer.candidates
    ]


def of_regions(answer: Regions) -> list[Headline]:
    f1 = answer.labelled
    name = "F1 of the regions, with their labels"
    return [Headline(name, f1.f1, f1.lower, f1.upper, f1.confidence, answer.n_subjects)]


def of_batch(answer: Batch) -> list[Headline]:
    return [
        figure.replace(name=f"{name_of(result.id)}: {figure.name}")
        for result in answer.results
        if isinstance(result.body, Answer)
        for figure in result.body.headlines
    ]
