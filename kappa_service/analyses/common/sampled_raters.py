"""Standard errors and intervals that hold for other raters from the same pool too."""

from kappa_service.analyses.common.context import Context
from kappa_service.analyses.common.fits import kappas_without
from kappa_service.arrays import Floats
from kappa_service.problems import counted, refusal
from kappa_service.stats.estimators import Estimator
from kappa_service.stats.fit import Studies
from kappa_service.stats.inference.sampled_raters import RaterVariance, rater_influence, variance_of_single_ratings


def are_sampled(context: Context) -> bool:
    return context.options.raters_are == "sampled"


def check_can_be_sampled(context: Context) -> None:
    """Refuse to take raters as a sample unless one can be left out, which is how their variance is measured."""
    if not are_sampled(context):
        return
    context.study.known_raters("Taking raters as a sample")
    if context.n_raters < 3:
        message = (
            f"{counted(context.n_raters, 'rater')} cannot show how agreement varies from one pair to the next. "
            "Taking raters as a sample needs three or more."
        )
        raise refusal("/raters_are", "rater_count", message)


def workloads(context: Context) -> Floats:
    """Return for each rater the number of their subjects that someone else rated too."""
    return context.paired.rater_sums(context.paired.weight)


def rating_noise(context: Context, estimator: Estimator) -> float:
    """Return the part of the coefficient's variance that comes from single ratings."""
    fit, study = context.by_pattern(estimator), Studies.one(context.paired, context.distance_for(estimator))
    return variance_of_single_ratings(study, float(fit.kappa[0]), float(fit.expected[0]), not estimator.counts_levels)


def variance_over_raters(context: Context, without_each: Floats, noise: float) -> RaterVariance:
    """Return the jackknife variance over raters, less `noise`, from the coefficient without each rater.

    A rater who shares no subject has no part in the figure, and is not one of the sample.
    """
    workload = workloads(context)
    return RaterVariance.of(rater_influence(without_each[workload > 0]), workload[workload > 0], noise)


def rater_variance(context: Context, estimator: Estimator) -> RaterVariance:
    """Return what to add to the variance over subjects, which is nothing unless the raters are a sample."""
    if not are_sampled(context):
        return RaterVariance()
    return variance_over_raters(context, kappas_without(context, estimator), rating_noise(context, estimator))
