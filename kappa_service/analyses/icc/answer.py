"""The six intraclass correlations."""

import numpy as np
from scipy.special import ndtri

from kappa_service.analyses.common.context import Context
from kappa_service.analyses.common.groups import with_groups
from kappa_service.analyses.common.inference import bar_test, benchmark, jackknife_ci, verdict
from kappa_service.analyses.common.warnings import rater_offsets
from kappa_service.analyses.icc.measurement import curve_interval, measurement_error
from kappa_service.analyses.icc.warnings import about_icc
from kappa_service.problems import refusal
from kappa_service.results.base import ConfidenceInterval, figure
from kappa_service.results.estimate import Benchmark
from kappa_service.results.icc import IccAnswer, IccForm, IccForms
from kappa_service.results.intervals import BootstrapInterval, ZTest
from kappa_service.stats.estimators.krippendorff import KRIPPENDORFF
from kappa_service.stats.inference.intervals import band_probabilities
from kappa_service.stats.scores.anova import Scores
from kappa_service.stats.scores.icc import Form, Intraclass, of_mean
from kappa_service.stats.scores.jackknife import Curve
from kappa_service.study.study import Study

MODELS = {
    "ICC1": "One-way random effects, absolute agreement, single rating: each subject may have other raters.",
    "ICC2": "Two-way random effects, absolute agreement, single rating: the raters stand for others like them.",
    "ICC3": (
        "Two-way mixed effects, consistency, single rating: only these raters matter, and their offsets are ignored."
    ),
}
MODELS |= {f"{name}k": words.replace("single rating", "mean of the ratings") for name, words in MODELS.items()}


def intraclass(study: Study) -> Intraclass:
    """Return the ICCs of a study, with nothing worked out until it is asked for. Rounds are not mixed."""
    raters_sampled = study.options.raters_are != "fixed"
    if study.rounds is None:
        return Intraclass(Scores(study.ratings, study.positions, study.clusters), raters_sampled)
    scores = Scores(study.ratings, study.positions, study.clusters, study.rounds.codes)
    return Intraclass(scores, raters_sampled, readings=len(study.rows) / len(np.unique(study.rows)))


def icc_interval(curve: Curve, confidence: float) -> BootstrapInterval | None:
    """Return the curve's interval in the shape of a kappa's, or None if it has no limits."""
    interval = jackknife_ci(curve, confidence)
    return None if interval.lower is None else interval


def icc(context: Context) -> IccAnswer:
    """Estimate each form that the design allows, with the measurement error and the warnings."""
    study, confidence = context.study, context.confidence
    _check_suits(context)
    rater_offsets(context)  # The warnings need these, and a large study has room for them only before its fits.
    fitted = intraclass(study)
    curve, is_sampled = fitted.curve, fitted.raters_sampled or fitted.form == "ICC1"
    forms: dict[str, IccForm | None] = dict.fromkeys(MODELS)
    for form in fitted.forms:
        forms[form], forms[f"{form}k"] = _single_and_mean(fitted, form, confidence)
    interval = icc_interval(curve, confidence)
    fixed = curve_interval(fitted.curve_of("ICC2", fixed_raters=True), confidence) if fitted.form == "ICC2" else None
    heading = context.heading()
    if heading["metric"] is not None:
        heading["metric"] = "interval"  # The ICC is of differences, on a ratio scale too.
    answer = IccAnswer(
        estimator="icc",
        **heading,
        form=fitted.form,
        kappa=figure(curve.estimate),
        se_unrestricted=figure(curve.se),
        bootstrap_ci=interval,
        raters_are="sampled" if is_sampled else "fixed",
        fixed_raters_ci=fixed,
        test=_test(context, curve, forms[fitted.form]),
        benchmark=benchmark_of(curve) if context.options.benchmark is not None else None,
        confidence=confidence,
        n_clusters=None if study.clusters is None else int(fitted.scores.n_units),
        k=figure(fitted.scores.k),
        icc=IccForms(**forms),
        measurement=measurement_error(study, fitted, confidence),
        warnings=[],
    )
    return answer.replace(warnings=list(about_icc(context, fitted, answer)))


def _check_suits(context: Context) -> None:
    """Refuse a study or an option for which there is no ICC."""
    study = context.study
    if study.shape == "counts":
        study.known_raters("The ICC")
    if study.options.weights is not None:
        raise refusal("/weights", "invalid", "The ICC takes no weights. For these, use fleiss.")
    if context.n_subjects < 2:
        message = "Only one subject has two ratings; the ICC compares two or more subjects."
        raise refusal(study.pointer, "invalid", message)


def _single_and_mean(fitted: Intraclass, form: Form, confidence: float) -> tuple[IccForm, IccForm]:
    """Describe a form for one rating, and for the mean of a subject's ratings."""
    curve = fitted.curve if form == fitted.form else fitted.curve_of(form)
    classic, is_clustered = fitted.f_test(form, confidence), fitted.scores.clusters is not None
    p_value = float(curve.below(np.zeros(()))) if is_clustered else classic.p_value

    def described(name: str, values: list[float]) -> IccForm:
        value, lower, upper, f_lower, f_upper = map(figure, values)
        return IccForm(
            lower,
            upper,
            value=value,
            f=figure(classic.f),
            df1=classic.df1,
            df2=classic.df2,
            p_value=figure(p_value),
            f_ci=None if is_clustered else ConfidenceInterval(f_lower, f_upper, confidence),
            model=MODELS[name],
        )

    values = [curve.estimate, *curve.limits(confidence), classic.lower, classic.upper]
    of_means = of_mean(np.array(values), fitted.scores.k)
    if values[1] < 0:  # as a single rating's lower limit stops at -1, so does the mean's, which has no bound
        of_means[1] = np.fmax(of_means[1], np.minimum(of_means[0], -1))
    return described(form, values), described(f"{form}k", of_means.tolist())


def curve_test(context: Context, curve: Curve) -> ZTest:
    """Test the curve's estimate against the request's bar, or against 0 with no verdict, as its interval does."""
    bar = context.options.null_kappa
    test = bar_test(curve.estimate, curve.se, bar or 0, context.confidence, curve.limits)
    return test.replace(verdict=None) if bar is None else test


def _test(context: Context, curve: Curve, classic: IccForm | None) -> ZTest | None:
    """Test against 0 by F where that holds. Otherwise, and against another bar, the test follows the interval."""
    bar = context.options.null_kappa
    if np.isnan(curve.se):
        return None
    if bar or not (classic and classic.f_ci):
        return curve_test(context, curve)
    side = None if bar is None else verdict(*curve.limits(context.confidence), 0)
    one_sided = classic.p_value
    p_value = None if one_sided is None else 2 * min(one_sided, 1 - one_sided)
    return ZTest(
        null_kappa=0, z=None if one_sided is None else figure(-ndtri(one_sided)), p_value=p_value, verdict=side
    )


def benchmark_of(curve: Curve) -> Benchmark | None:
    """Name the band that the estimate lies in, with the confidence that the true value lies in each band."""
    if np.isnan(curve.estimate):
        return None
    return benchmark(curve.estimate, None if np.isnan(curve.se) else band_probabilities(curve.below))


def icc_with_groups(context: Context) -> IccAnswer:
    """Return the answer of the ICC's own endpoint."""
    return with_groups(icc(context), context, KRIPPENDORFF, intraclass)
