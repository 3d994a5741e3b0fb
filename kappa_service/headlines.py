"""The figures that an answer leads with: what the command prints first, and holds to `--require`."""

from typing import NamedTuple

from kappa_service.analyses.report.wording import limits_of, title
from kappa_service.results.base import Answer, ConfidenceInterval, Figure, Limits
from kappa_service.results.batch import Batch
from kappa_service.results.estimate import Coefficient
from kappa_service.results.icc import IccAnswer
from kappa_service.results.judges import Judges
from kappa_service.results.regions import Regions
from kappa_service.results.report import Report
from kappa_service.results.retest import Retest
from kappa_service.words import name_of, rater_name


class Headline(NamedTuple):
    name: str
    value: Figure
    interval: Limits | None


def headlines(answer: Answer) -> list[Headline]:
    """Empty for an answer that is not about one study's agreement, such as a list of disputes."""
    match answer:
        case Coefficient() | IccAnswer():
            return [Headline(title(answer), answer.kappa, limits_of(answer))]
        case Report():
            return headlines(answer.primary)
        case Judges():
            return [
                Headline(
                    f"{rater_name(model.rater)} against the people", model.kappa_candidate, model.kappa_candidate_ci
                )
                for model in answer.candidates
            ]
        case Regions(labelled=f1):
            interval = ConfidenceInterval(f1.lower, f1.upper, f1.confidence)
            return [Headline("F1 of the regions, with their labels", f1.f1, interval)]
        case Retest():
            parts = {"Agreement within raters": answer.intra, "Agreement between raters": answer.inter}
            return [Headline(name, part.kappa, part.bootstrap_ci) for name, part in parts.items() if part]
        case Batch():
            return [
                figure._replace(name=f"{name_of(result.id)}: {figure.name}")
                for result in answer.results
                if isinstance(result.body, Answer)
                for figure in headlines(result.body)
            ]
    return []
