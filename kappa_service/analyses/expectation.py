"""What a plan starts from: a kappa with its levels' shares, an ICC, or a pilot that gives either."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace

import numpy as np

from kappa_service.analyses.choice import choose
from kappa_service.analyses.common.context import Context
from kappa_service.analyses.icc.answer import intraclass
from kappa_service.analyses.method import Method
from kappa_service.analyses.panel_sizes import OneRating, one_rating
from kappa_service.arrays import Floats, Ints
from kappa_service.limits import check_limit
from kappa_service.problems import Problem, refusal, refuse_any
from kappa_service.results.base import ConfidenceInterval, Notice, Weights
from kappa_service.results.sample_size import Pilot
from kappa_service.stats.distances.metrics import from_weights
from kappa_service.study.data import Data
from kappa_service.study.from_request import read_study, weight_size_problems
from kappa_service.study.options import Fields, Options, is_named

_OF_A_PILOT = ["scale", "merge", "parents", "off_scale", "subjects", "frequencies"]
_OF_A_PILOT += ["raters", "gold", "candidates", "panel"]
_HIGHEST = 0.999


@dataclass(frozen=True)
class PlanOptions:
    """Each field is the request's field of that name. None means that it was left out."""

    confidence: float
    n_raters: int | None = None
    raters_are: str | None = None
    half_width: float | None = None
    null_kappa: float | None = None
    power: float | None = None
    reliability: float | None = None

    @property
    def asks_for_subjects(self) -> bool:
        return self.half_width is not None or self.null_kappa is not None

    @property
    def wanted_power(self) -> float | None:
        return None if self.null_kappa is None else self.power or 0.8


@dataclass(frozen=True, eq=False)
class ExpectedKappa:
    prevalence: Floats
    distances: Floats  # between the levels that occur
    weights: Weights | None


@dataclass(frozen=True, eq=False)
class Expectation:
    options: PlanOptions
    value: float  # the kappa or the ICC
    n_raters: int
    single: OneRating | None
    labels: ExpectedKappa | None = None  # None for an ICC
    offsets_share: float = 0.0
    tails: float = 1.0
    pilot: Pilot | None = None
    notices: Sequence[Notice] = ()


def read_expectation(fields: Fields) -> Expectation:
    goal = PlanOptions(**{name: fields[name] for name in PlanOptions.__dataclass_fields__ if name in fields})
    has_both = goal.half_width is not None and goal.null_kappa is not None
    if has_both or (goal.power and goal.null_kappa is None) or not (goal.asks_for_subjects or goal.reliability):
        message = "Send either `half_width`, or `null_kappa` with `power`; or `reliability`, to plan the raters."
        raise refusal("/half_width", "invalid" if goal.half_width else "required", message)
    if Data.of(fields).shapes:
        _refuse_unused(fields, "a pilot's data", "kappa", "prevalence", "icc", "offsets_share")
        expected = _of_pilot(goal, fields)
    elif "icc" in fields:
        _refuse_unused(fields, "`icc`", "kappa", "prevalence", "weights", "levels", *_OF_A_PILOT)
        single = OneRating(fields["icc"]) if fields["icc"] else None
        expected = Expectation(goal, fields["icc"], goal.n_raters or 2, single, None, fields.get("offsets_share", 0.0))
    else:
        _refuse_unused(fields, "`kappa`", "offsets_share", *_OF_A_PILOT)
        expected = _of_kappa(goal, fields)
    if expected.labels and goal.raters_are == "sampled":
        raise refusal("/raters_are", "invalid", "A kappa is planned for fixed raters only.")
    if goal.reliability and not expected.single:
        message = "A vote needs an unweighted kappa above 0, and a mean needs an ICC or a quadratic kappa above 0."
        raise refusal("/reliability", "invalid", message)
    return expected


def _refuse_unused(fields: Fields, start: str, *names: str) -> None:
    refuse_any(
        Problem(f"/{name}", "invalid", f"`{name}` does not go with {start}.") for name in names if name in fields
    )


def _labels(prevalence: Floats, between: Callable[[Ints, Ints], Floats], weights: Weights | None) -> ExpectedKappa:
    check_limit(
        "cells", 20 * len(prevalence) ** 2, "cells in the model of the raters", "Join rare levels.", "/prevalence"
    )
    used = prevalence.nonzero()[0]
    if not (distances := between(used[:, None], used)).any():
        raise refusal("/weights", "invalid_weights", "These weights count all the levels that occur as full agreement.")
    return ExpectedKappa(prevalence, distances, weights)


def _of_kappa(goal: PlanOptions, fields: Fields) -> Expectation:
    refuse_any(
        Problem(f"/{name}", "required", f"`{name}` is required, unless you send `icc` or a pilot's data.")
        for name in ("prevalence", "kappa")
        if name not in fields
    )
    kappa, weights = fields["kappa"], fields.get("weights", "unweighted")
    prevalence = np.array(fields["prevalence"], float) / sum(fields["prevalence"])
    k = len(prevalence)
    refuse_any(weight_size_problems(weights, k))
    if len(fields.get("levels", prevalence)) != k:
        raise refusal("/prevalence", "wrong_shape", f"{k} shares for {len(fields['levels'])} levels.")
    shown = weights if isinstance(weights, str) else weights.tolist()
    labels = _labels(prevalence, from_weights(weights, np.arange(1.0, k + 1)).between, shown)
    single = None
    if kappa and (k == 2 or is_named(weights, "unweighted")):
        single = OneRating(kappa, prevalence)
    elif kappa and is_named(weights, "quadratic"):
        single = OneRating(kappa)
    return Expectation(goal, kappa, goal.n_raters or 2, single, labels)


def _of_pilot(goal: PlanOptions, fields: Fields) -> Expectation:
    """Take the coefficient, weights and raters that a report on the pilot would."""
    options = replace(Options.of(fields), null_kappa=None, raters_are=None)
    method = choose(Context(read_study(Data.of(fields), replace(options, bootstrap=options.default_bootstrap))))
    context, study = method.context, method.context.study
    if not (method.uses_icc or study.is_categorical):
        raise refusal("/scale", "invalid", "A plan needs a `scale` of single levels, or scores by known raters.")
    if study.clusters is not None and goal.asks_for_subjects:
        raise refusal(study.pointer, "invalid", "A plan is for independent subjects, with no clusters or rounds.")
    estimate = method.overall()
    if estimate is None or estimate.kappa is None or not 0 <= estimate.kappa <= _HIGHEST:
        message = "A plan needs a pilot whose raters do better than chance, and sometimes differ. Send what you expect."
        raise refusal(study.pointer, "invalid", message)
    interval = getattr(estimate, "fixed_raters_ci", None) or estimate.bootstrap_ci
    limits = interval and ConfidenceInterval(interval.lower, interval.upper, interval.confidence)
    expected = Expectation(
        goal,
        estimate.kappa,
        goal.n_raters or round(context.n_ratings / context.n_subjects),
        one_rating(method, [estimate]) if goal.reliability else None,
        pilot=Pilot(n_subjects=estimate.n_subjects, bootstrap_ci=limits, n_subjects_at_lower=None),
        notices=[*study.notices, *method.notices()],
    )
    if method.uses_icc:
        return _with_scores_of(method, expected)
    between = context.distance_for(method.estimator).between
    return replace(expected, labels=_labels(context.pooled.mean_shares, between, estimate.weights))


def _with_scores_of(method: Method, expected: Expectation) -> Expectation:
    """Add how far the pilot's raters differ, and how much its tails widen an interval."""
    fitted = intraclass(method.context.study)
    form, scores = fitted.form, fitted.scores
    normal = fitted.normal_variance_of_means(form) + fitted.normal_variance_of_error(form)
    tails = float(np.fmax(scores.count @ fitted.influence(form) ** 2 / normal, 1))
    if not scores.is_two_way:
        return replace(expected, tails=tails, options=replace(expected.options, raters_are="fixed"))
    share = 1 - scores.anova.two_way.residual / scores.anova.two_way.within
    return replace(expected, tails=tails, offsets_share=float(np.clip(share, 0, 0.99)))
