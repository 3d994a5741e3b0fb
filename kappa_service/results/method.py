"""How a study was analysed."""

from typing import Annotated, Literal

from kappa_service.results.base import Figure, Name, Result, Weights
from kappa_service.results.intervals import BootstrapInterval

MOST_NAMED = 1000
Role = Literal["gold", "candidate", "tie-breaker", "not on the panel"]


class LeftOut(Result, kw_only=True):
    rater: Name
    role: Role


class Panel(Result, kw_only=True):
    """Raters who share their subjects with each other, and few or none with the rest."""

    raters: Annotated[list[Name], "Up to 100 of them."]
    n_raters: int
    n_subjects: int
    kappa: Figure
    bootstrap_ci: BootstrapInterval | None


class MethodUsed(Result, kw_only=True):
    estimator: Annotated[
        str, "Its endpoint gives the same figure for the ratings of `panel`, unless a reason says not."
    ]
    weights: Annotated[Weights | None, "null for alpha and the ICC."]
    panel: Annotated[list[Name] | None, "The raters who count, up to 1,000; null where raters are unknown."]
    left_out: Annotated[list[LeftOut], "The raters who do not count, up to 1,000, and why."]
    is_crowd: Annotated[bool, "The mean rater has fewer than √n of the n subjects. No figure depends on it."]
    reasons: Annotated[list[str], "A sentence for each choice."]
    coefficient: Annotated[str | None, "In a report with a figure: its name and sources, as a paper gives them."] = None
    procedure: Annotated[
        list[str] | None, "With `coefficient`: the sentences on method that the paragraph of a batch draws on."
    ] = None
