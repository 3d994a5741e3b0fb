"""The request for final labels."""

from kappa_service.schemas.fields import Keyword, Name
from kappa_service.schemas.requests import StudyRequest


class ConsensusRequest(StudyRequest):
    method = Keyword(
        "Default for known raters: `dawid-skene` for nominal levels or up to 9 ordinal ones, and `adjusted-median` on "
        "other ordered scales. For unknown raters: `median` on an ordered scale. "
        "`medoid` for free text. Otherwise `majority`.",
        ("dawid-skene", "majority", "median", "adjusted-median", "medoid"),
    )
    gold = Name("A rater whose labels are known to be right. They are final, and show which raters to trust.")

    why_excluded = dict.fromkeys(
        ("weights", "parents", "distances"), "A vote counts only for the level that it names, so leave it out."
    )

    class Meta:
        exclude = (
            "table",
            "weights",
            "parents",
            "distances",
            "missing_rule",
            "confidence",
            "bootstrap",
            "raters_are",
            "benchmark",
            "null_kappa",
        )
