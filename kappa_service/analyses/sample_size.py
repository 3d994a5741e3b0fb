"""How many subjects does a study need?"""

from collections.abc import Iterator
from functools import partial

import numpy as np

from kappa_service.analyses.common.context import whole
from kappa_service.analyses.common.endpoint import Endpoint
from kappa_service.limits import check_limit
from kappa_service.problems import refusal, refuse_any
from kappa_service.results.base import Notice
from kappa_service.results.sample_size import Assumptions, SampleSize, SubjectsByModel
from kappa_service.schemas.sample_size import SampleSizeRequest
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
from kappa_service.study.study import Request

_MODEL = (
    "The most demanding of three models. Guessing: each rater sees a subject's level with probability sqrt(kappa), "
    "and otherwise guesses by prevalence. Latent score: each rater sees a normal score with error, and cuts it into "
    "the levels in their order. Clear or not: a share kappa of the subjects is clear to all, and on the rest raters "
    "guess. Raters are interchangeable, and subjects independent."
)
_FEW = 10


def sample_size(request: Request) -> SampleSize:
    kappa, confidence, bar = request["kappa"], request["confidence"], request.get("null_kappa")
    prevalence = np.array(request["prevalence"], float) / sum(request["prevalence"])
    k, weights = len(prevalence), request.get("weights", "unweighted")
    refuse_any(weight_size_problems(weights, k))
    if len(request.get("levels", prevalence)) != k:
        raise refusal("/prevalence", "wrong_shape", f"{k} shares for {len(request['levels'])} levels.")
    if ("half_width" in request) == (bar is not None) or ("power" in request and bar is None):
        raise refusal(
            "/half_width",
            "invalid" if "half_width" in request else "required",
            "Send either `half_width`, or `null_kappa` with `power`.",
        )
    if bar is not None and bar > kappa - 1e-4:
        raise refusal("/null_kappa", "invalid", f"The bar must be below the kappa that you expect, {kappa}.")
    check_limit("cells", 20 * k * k, "cells in the model of the raters", "Join rare levels.", "/prevalence")
    used = prevalence.nonzero()[0]
    distances = from_weights(weights, np.arange(1.0, k + 1)).between(used[:, None], used)
    if not distances.any():
        raise refusal("/weights", "invalid_weights", "These weights count all the levels that occur as full agreement.")
    power = None if bar is None else request.get("power", 0.8)

    def subjects(model: RaterModel) -> int:
        study = PlannedStudy(prevalence[used], distances, request["n_raters"], model)
        if power is None:
            return subjects_for_width(study, kappa, request["half_width"], confidence)
        return subjects_for_power(study, kappa, request["null_kappa"], power, confidence)

    needs = {model.__name__: subjects(model) for model in (guessing, latent_score, clear_or_not)}
    n = max(needs.values())
    assumptions = Assumptions(
        kappa=kappa,
        prevalence=prevalence.tolist(),
        n_raters=request["n_raters"],
        weights=weights if isinstance(weights, str) else weights.tolist(),
        confidence=confidence,
        half_width=request.get("half_width"),
        null_kappa=bar,
        power=power,
        model=_MODEL,
    )
    return SampleSize(
        n_subjects=n,
        n_ratings=whole(n * request["n_raters"]),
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


ENDPOINTS = {
    "sample-size": Endpoint(
        "How many subjects?",
        "The subjects needed for an interval's half-width, or for power against a bar.",
        SampleSizeRequest(),
        SampleSize,
        lambda request: partial(sample_size, request),
    )
}
