"""A planned study."""

from typing import Annotated

from kappa_service.results.base import Answer, Figure, Result, Weights


class Assumptions(Result, kw_only=True):
    kappa: Figure
    prevalence: list[float]
    n_raters: int
    weights: Weights
    confidence: Figure
    half_width: Figure = None
    null_kappa: Figure = None
    power: Figure = None
    model: str


class SubjectsByModel(Result, kw_only=True):
    guessing: Annotated[int, "If raters either see the true level or guess."]
    latent_score: Annotated[int, "If raters cut a noisy score into levels, so that some subjects are borderline."]
    clear_or_not: Annotated[int, "If some subjects are clear to every rater, and on the rest they all guess."]


class SampleSize(Answer, kw_only=True):
    n_subjects: Annotated[int, "The largest of `by_model`."]
    by_model: SubjectsByModel
    n_ratings: Figure
    assumptions: Assumptions
