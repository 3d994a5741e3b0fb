"""How many subjects does a study need?"""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from kappa_service.analyses.common.context import whole
from kappa_service.limits import check_limit
from kappa_service.problems import refusal, refuse_any
from kappa_service.results.base import Label, Notice
from kappa_service.results.sample_size import Assumptions, SampleSize, SubjectsByModel
from kappa_service.stats.distances.metrics import from_weights
from kappa_service.stats.inference.planning import (
    PlannedStudy,
    RaterModel,
    clear_or_not,
    guessing,
    latent_score,
    subjects_for_power,
    subjects_for_width,
)
from kappa_service.study.from_request import weight_size_problems
from kappa_service.study.options import Weights

_MODEL = (
    "The most demanding of three models. Guessing: each rater sees a subject's level with probability sqrt(kappa), "
    "and otherwise guesses by prevalence. Latent score: each rater sees a normal score with error, and cuts it into "
    "the levels in their order. Clear or not: a share kappa of the subjects is clear to all, and on the rest raters "
    "guess. Raters are interchangeable, and subjects independent."
)
_FEW = 10


@dataclass(frozen=True, eq=False)
class PlanOptions:
    """Each field is the request's field of that name. None means that it was left out."""

    prevalence: list[float]
    kappa: float
    n_raters: int
    confidence: float
    half_width: float | None = None
    null_kappa: float | None = None
    power: float | None = None
    levels: list[Label] | None = None
    weights: Weights = "unweighted"


def sample_size(options: PlanOptions) -> SampleSize:
    kappa, confidence, bar = options.kappa, options.confidence, options.null_kappa
    prevalence = np.array(options.prevalence, float) / sum(options.prevalence)
    k, weights = len(prevalence), options.weights
    refuse_any(weight_size_problems(weights, k))
    if options.levels and len(options.levels) != k:
        raise refusal("/prevalence", "wrong_shape", f"{k} shares for {len(options.levels)} levels.")
    if (options.half_width is None) == (bar is None) or (options.power and bar is None):
        raise refusal(
            "/half_width",
            "invalid" if options.half_width else "required",
            "Send either `half_width`, or `null_kappa` with `power`.",
        )
    if bar is not None and bar > kappa - 1e-4:
        raise refusal("/null_kappa", "invalid", f"The bar must be below the kappa that you expect, {kappa}.")
    check_limit("cells", 20 * k * k, "cells in the model of the raters", "Join rare levels.", "/prevalence")
    used = prevalence.nonzero()[0]
    distances = from_weights(weights, np.arange(1.0, k + 1)).between(used[:, None], used)
    if not distances.any():
        raise refusal("/weights", "invalid_weights", "These weights count all the levels that occur as full agreement.")
    power = None if bar is None else options.power or 0.8

    def subjects(model: RaterModel) -> int:
        study = PlannedStudy(prevalence[used], distances, options.n_raters, model)
        if power and bar is not None:
            return subjects_for_power(study, kappa, bar, power, confidence)
        assert options.half_width
        return subjects_for_width(study, kappa, options.half_width, confidence)

    needs = {model.__name__: subjects(model) for model in (guessing, latent_score, clear_or_not)}
    n = max(needs.values())
    assumptions = Assumptions(
        kappa=kappa,
        prevalence=prevalence.tolist(),
        n_raters=options.n_raters,
        weights=weights if isinstance(weights, str) else weights.tolist(),
        confidence=confidence,
        half_width=options.half_width,
        null_kappa=bar,
        power=power,
        model=_MODEL,
    )
    return SampleSize(
        n_subjects=n,
        n_ratings=whole(n * options.n_raters),
        by_model=SubjectsByModel(**needs),
        assumptions=assumptions,
        warnings=[*_rare_level(n * prevalence[used].min())],
    )


def _rare_level(n_rarest: float) -> Iterator[Notice]:
    if n_rarest < _FEW:
        yield Notice(
            "small_sample",
            f"At this size the rarest level has about {n_rarest:.0f} subjects, so precision will vary from study to "
            "study. Add a margin, or over-sample that level.",
        )
