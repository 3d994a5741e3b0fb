"""A request's options, typed. A schema has checked them, and says which of them an analysis takes."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Any, Literal

from kappa_service.arrays import Floats
from kappa_service.limits import LIMITS
from kappa_service.results.base import Label, Name
from kappa_service.results.regions import RegionKind
from kappa_service.stats.inference.resampling import BootstrapPlan

Fields = dict[str, Any]  # a request as its schema loads it, before it is split into its `Data` and its `Options`
Weights = str | Floats  # a family, weights by distance, or a matrix

DEFAULT_BOOTSTRAP: Fields = {"method": "smoothed", "resamples": min(2000, LIMITS.resamples), "seed": 0}
DEFAULT_MISSING = ["", "NA", "NaN"]
DEFAULT_EPSILON = 0.1


def is_named(weights: Weights | None, family: str) -> bool:
    return isinstance(weights, str) and weights == family


@dataclass(frozen=True, eq=False)
class Options:
    """Each field is the request's field of that name, which `schemas/` describes. None means that it was left out."""

    # How the data are read.
    levels: list[Label] | None = None
    scale: str | None = None
    missing: Sequence[Label] = tuple(DEFAULT_MISSING)
    merge: Mapping[str, list[Label]] = field(default_factory=dict)
    multi_label: bool = False
    parents: Mapping[str, str] | None = None
    off_scale: list[Label] | None = None
    distances: Floats | None = None
    unit: Literal["characters", "words"] | None = None
    duplicates: Literal["error", "first", "last"] = "error"
    raters: list[Name] | None = None

    # Which figure is wanted.
    estimator: str | None = None
    weights: Weights | None = None
    missing_rule: Literal["paired", "gwet"] = "paired"
    method: str | None = None

    # Its interval and its test.
    confidence: float = 0.95
    bootstrap: BootstrapPlan | None = None
    raters_are: Literal["fixed", "sampled"] | None = None
    null_kappa: float | None = None
    benchmark: str | None = None

    # Who is who, and how a candidate is judged.
    gold: Name | None = None
    candidate: Name | None = None
    candidates: list[Name] | None = None
    baseline: Name | None = None
    panel: list[Name] | None = None
    margin: float | None = None
    epsilon: float = DEFAULT_EPSILON

    # How long the lists are.
    limit: int = 20
    min_overlap: int | None = None

    # For each subject's agreement.
    tolerance: float | None = None

    # For regions.
    kind: RegionKind | None = None
    overlap: float = 0.5
    radius: float | None = None
    documents: Mapping[str, dict[str, Any]] = field(default_factory=dict)

    @classmethod
    def of(cls, fields: Fields) -> "Options":
        given = {name: value for name, value in fields.items() if name in cls.__dataclass_fields__}
        if resampling := given.pop("bootstrap", None):
            given["bootstrap"] = BootstrapPlan(**resampling, confidence=given.get("confidence", cls.confidence))
        return cls(**given)

    @property
    def default_bootstrap(self) -> BootstrapPlan:
        return BootstrapPlan(**DEFAULT_BOOTSTRAP, confidence=self.confidence)

    @property
    def names_roles(self) -> bool:
        """Whether some raters are set apart from the panel."""
        return any(
            names is not None for names in (self.gold, self.candidate, self.candidates, self.baseline, self.panel)
        )

    def without_roles(self) -> "Options":
        return replace(self, gold=None, candidate=None, candidates=None, baseline=None, panel=None)
