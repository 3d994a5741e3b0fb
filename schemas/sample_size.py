"""The request to plan a study."""

from typing import Any

from kappa_service.limits import LIMITS
from kappa_service.problems import Problem, refusal, refuse_any, show
from kappa_service.schemas.breakdowns import MethodRequest
from kappa_service.schemas.fields import Between, Keyword, Levels, Strict, Whole, invalid
from kappa_service.study.values import is_number


class Prevalence(Strict):
    def read(self, value: Any) -> Any:
        if type(value) is not list or len(value) < 2:
            invalid("a list with a share for each of two or more levels", value)
        refuse_any(
            Problem(f"/{i}", "invalid", f"Expected a share from 0 to 0.999999, not {show(share)}.")
            for i, share in enumerate(value)
            if not (is_number(share) and 0 <= share <= 0.999999)
        )
        if abs(sum(value) - 1) > 0.0101 or sum(value) - max(value) < 1e-7:
            raise refusal("", "invalid", f"The shares add up to {sum(value):g}; two or more of them must add up to 1.")
        return value


class SampleSizeRequest(MethodRequest):
    """Start from `kappa` with `prevalence`, from `icc`, or from a pilot's data, which are read as a report's are."""

    prevalence = Prevalence("The expected share of each level.", {"type": "array", "items": {"type": "number"}})
    kappa = Between("The kappa that you expect.", 0, 0.999)
    icc = Between("The ICC(2,1) that you expect of scores, in place of `kappa` and `prevalence`.", 0, 0.999)
    offsets_share = Between("With `icc`: the share of the error that is raters' steady offsets. Default: 0.", 0, 0.99)
    raters_are = Keyword("For an ICC: whom its interval is to hold for. Default: sampled.", ("fixed", "sampled"))
    n_raters = Whole("Ratings per subject. Default: as many as the pilot had, or else 2.", 2, LIMITS.raters)
    half_width = Between("Plan for an interval of the coefficient plus or minus this.", 0.0001, 1)
    null_kappa = Between("Plan to show that the coefficient is above this bar.", 0, 0.999)
    power = Between("With `null_kappa`: the chance of showing it. Default: 0.8.", 0.5, 0.9999)
    reliability = Between("Find how many raters it takes for their vote or mean to be this reliable.", 0.01, 0.999)
    levels = Levels("A pilot's levels, in the scale's order; or optional names, one for each share.")

    class Meta:
        exclude = (
            *("clusters", "groups", "multi_label", "distances", "unit", "missing_rule", "estimator"),
            *("bootstrap", "benchmark", "candidate", "margin", "epsilon"),
        )
