"""The request for intraclass correlations."""

from kappa_service.schemas.fields import Keyword
from kappa_service.schemas.requests import StudyRequest


class IccRequest(StudyRequest):
    scale = Keyword("Scores are numeric.", ("interval", "ratio"), load_default="interval")

    class Meta:
        exclude = ("parents", "off_scale", "distances", "unit")
