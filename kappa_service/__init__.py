"""Inter-rater agreement, with intervals that cover.

    >>> import kappa_service
    >>> kappa_service.cohen(levels=["yes", "no"], table=[[60, 10], [15, 15]]).kappa
    0.375

There is a function for each of the service's endpoints. Bad input raises `Refusal`, a ValueError with `problems`.
"""

from importlib import import_module
from typing import Any

from kappa_service.limits import LIMITS
from kappa_service.problems import Refusal

__version__ = "1.2.0"
__all__ = [
    "LIMITS",
    "Refusal",
    "batch",
    "brennan_prediger",
    "cohen",
    "compare",
    "conger",
    "consensus",
    "disputed",
    "fleiss",
    "gwet",
    "icc",
    "inspect",
    "judges",
    "krippendorff",
    "pairwise",
    "preferences",
    "raters",
    "regions",
    "report",
    "retest",
    "sample_size",
    "scott",
    "subjects",
]


def __getattr__(name: str) -> Any:
    """Load the functions and result types on first use, so that the command can apply its settings before numpy."""
    if name in __all__ or name[:1].isupper():
        library = import_module(f"{__name__}.library")
        if member := library.FUNCTIONS.get(name) or library.RESULTS.get(name):
            return member
    raise AttributeError(f"module {__name__!r} has no attribute {name!r}")


def __dir__() -> list[str]:
    return __all__
