"""The request for intraclass correlations."""

from kappa_service.schemas.fields import Keyword
from kappa_service.schemas.requests import StudyRequest


class IccRequest(StudyRequest):
    scale = Keyword("Scores are numeric.", ("interval", "ratio"), load_default="interval")

    why_excluded = dict.fromkeys(
        ("parents", "off_scale", "distances", "unit"),
        "An intraclass correlation needs every rating to be a number. Use report or krippendorff.",
    )

    class Meta:
        exclude = ("parents", "off_scale", "distances", "unit")
