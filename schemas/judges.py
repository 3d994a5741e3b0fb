"""The request to judge candidates against a panel of people."""

from marshmallow import Schema

from kappa_service.schemas.bulk import DistinctNames
from kappa_service.schemas.fields import Between, Name
from kappa_service.schemas.requests import StudyRequest
from kappa_service.study.options import DEFAULT_EPSILON


class JudgingOptions(Schema):
    """For every request that can name a candidate."""

    panel = DistinctNames("The people. Default: every rater who is neither a candidate nor the gold standard.")
    margin = Between(
        "How far a candidate's kappa may fall below the people's, or the baseline's, and still pass. "
        "Default: 0.1, or a fifth of that kappa if that is less.",
        0,
        1,
    )
    epsilon = Between(
        "The alternative annotator test's allowance: 0.1 for a crowd, 0.15 for skilled raters, 0.2 for experts.",
        0,
        1,
        load_default=DEFAULT_EPSILON,
    )


def candidates_field(required: bool = False) -> DistinctNames:
    field = DistinctNames("Raters, such as models or new hires, to set against the people.")
    field.required = required
    return field


def baseline_field() -> Name:
    return Name("One of `candidates`, such as the prompt in use. Each of the others is tested for being no worse.")


class JudgesRequest(StudyRequest, JudgingOptions):
    candidates = candidates_field(required=True)
    baseline = baseline_field()
    gold = Name("A gold standard. It is left out of the panel, unless there is nobody else.")

    class Meta:
        exclude = ("counts", "raters_are", "benchmark", "null_kappa")
