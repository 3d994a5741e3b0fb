"""The requests of the report, its breakdowns and comparisons."""

from kappa_service.schemas.fields import Flag, Keyword, Name, Part, Whole
from kappa_service.schemas.judges import JudgingOptions, baseline_field, candidates_field
from kappa_service.schemas.requests import Bootstrap, DataFields, StudyRequest
from kappa_service.stats.estimators import ESTIMATORS

MOST_LISTED = 100_000


def _estimator_field() -> Keyword:
    return Keyword("The coefficient. Default: chosen from the design of the study.", ESTIMATORS)


class PairwiseRequest(StudyRequest):
    bootstrap = Bootstrap("true, or options, for an interval on every pair. Off by default.", on=False)
    min_overlap = Whole("Leave out pairs that share fewer subjects.", 1, 10**15, load_default=1)

    class Meta:
        exclude = ("raters_are",)


class MethodRequest(StudyRequest, JudgingOptions):
    """For the analyses that choose a method."""

    estimator = _estimator_field()
    gold = Name("The rater whose labels are taken as true. They do not count as one of the raters.")
    candidate = Name("A rater, such as a model or a new hire, to set against the others and not to count among them.")
    candidates = candidates_field()


class RatersRequest(MethodRequest):
    class Meta:
        exclude = ("raters_are",)


class DisputedRequest(MethodRequest):
    limit = Whole("The most subjects, and the most pairs of levels, to list.", 1, MOST_LISTED, load_default=20)

    class Meta:
        exclude = ("margin", "epsilon", "raters_are")


class ReportRequest(MethodRequest):
    baseline = baseline_field()
    limit = Whole(
        "The most disputed subjects to list. Past 100 raters or 300 pairs, it lengthens those lists too.",
        1,
        MOST_LISTED,
        load_default=20,
    )
    min_overlap = Whole("Leave out pairs that share fewer subjects. Default: 1, or more in a large crowd.", 1, 10**15)


class RetestRequest(StudyRequest):
    estimator = _estimator_field()


class Side(DataFields):
    group = Name("Only the subjects of this one of the data's groups.")


class CompareRequest(MethodRequest):
    paired = Flag("Whether both sides rated the same subjects. Default: true if both read the same top-level subjects.")
    a = Part(
        "The first side's data, or just its `raters` or `group` if the data are at the top level.",
        Side(),
        required=True,
    )
    b = Part("The second side, like `a`.", Side(), required=True)

    class Meta:
        exclude = ("margin", "epsilon")
