"""The request to plan a study."""

from typing import Any

from marshmallow import Schema

from kappa_service.limits import LIMITS
from kappa_service.problems import Problem, refusal, refuse_any, show
from kappa_service.schemas.fields import Between, Levels, Strict, Whole, invalid
from kappa_service.schemas.requests import confidence_field, weights_field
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


class SampleSizeRequest(Schema):
    prevalence = Prevalence(
        "The expected share of each level.", {"type": "array", "items": {"type": "number"}}, required=True
    )
    kappa = Between("The kappa that you expect.", 0, 0.999, required=True)
    n_raters = Whole("Ratings per subject.", 2, LIMITS.raters, load_default=2)
    half_width = Between("Plan for an interval of kappa plus or minus this.", 0.0001, 1)
    null_kappa = Between("Plan to show that kappa is above this bar.", 0, 0.999)
    power = Between("With `null_kappa`: the chance of showing it. Default: 0.8.", 0.5, 0.9999)
    confidence = confidence_field()
    levels = Levels("Optional names, one for each share.")
    weights = weights_field()
