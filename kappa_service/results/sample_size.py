"""A planned study."""

from typing import Annotated, Literal

from kappa_service.results.base import Answer, ConfidenceInterval, Figure, Result, Weights


class PanelSize(Result):
    n_raters: int
    reliability: Annotated[float, "How well their vote or mean would agree with that of as many other raters."]
    of: Annotated[Literal["vote", "mean"], "A vote's is an unweighted kappa; a mean's is an ICC or a quadratic kappa."]


class Assumptions(Result, kw_only=True):
    kappa: Annotated[Figure, "The coefficient that is expected, which for scores is the ICC."]
    prevalence: Annotated[list[float] | None, "null for an ICC."]
    n_raters: int
    weights: Annotated[Weights | None, "null for an ICC."]
    offsets_share: Annotated[Figure, "For an ICC: the share of the error that is the raters' steady offsets."] = None
    raters_are: Annotated[str | None, "For an ICC: whom the interval is to hold for."] = None
    confidence: Figure
    half_width: Figure = None
    null_kappa: Figure = None
    power: Figure = None
    reliability: Figure = None
    model: str


class Pilot(Result, kw_only=True):
    n_subjects: int
    bootstrap_ci: Annotated[ConfidenceInterval | None, "Of its coefficient, which is `assumptions.kappa`."]
    n_subjects_at_lower: Annotated[
        int | None, "The subjects needed if the truth is the pilot's lower limit; null if no number would do."
    ]


class SubjectsByModel(Result, kw_only=True):
    guessing: Annotated[int, "If raters either see the true level or guess."]
    latent_score: Annotated[int, "If raters cut a noisy score into levels, so that some subjects are borderline."]
    clear_or_not: Annotated[int, "If some subjects are clear to every rater, and on the rest they all guess."]


class SampleSize(Answer, kw_only=True):
    n_subjects: Annotated[int | None, "For a kappa, the largest of `by_model`. null with `reliability` alone."]
    by_model: SubjectsByModel | None = None
    n_ratings: Figure
    raters_needed: Annotated[int | None, "With `reliability`: the smallest panel that reaches it, if any does."] = None
    panel_sizes: Annotated[list[PanelSize] | None, "With `reliability`."] = None
    assumptions: Assumptions
    pilot: Pilot | None = None
