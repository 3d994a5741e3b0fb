"""The whole analysis."""

from typing import Annotated

from kappa_service.results.advice import AdviceField
from kappa_service.results.base import Answer, ConfidenceInterval, Figure
from kappa_service.results.disputed import Disputed
from kappa_service.results.estimate import Coefficient, Estimate
from kappa_service.results.groups import GroupsField, HomogeneityField, WithinGroupsField
from kappa_service.results.icc import IccAnswer
from kappa_service.results.judges import Judges
from kappa_service.results.method import MethodUsed, Panel
from kappa_service.results.pairwise import Pairwise
from kappa_service.results.raters import Raters
from kappa_service.results.retest import Retest
from kappa_service.results.sample_size import PanelSize


class SampledRaters(ConfidenceInterval, kw_only=True):
    se: Figure


class ListedPairs(Pairwise, kw_only=True):
    """Of more than 300 pairs, those with the lowest kappas. Of more than 100 raters, those in a listed pair."""

    n_not_listed: Annotated[int, "Pairs that are in `summary`, but were cut from the list."] = 0


class Report(Answer, kw_only=True):
    primary: Annotated[
        Estimate | IccAnswer,
        "The headline figure; the ICC for continuous scores. On a sparse table its `test.p_value` is `test.p_exact`.",
    ]
    advice: AdviceField
    rationale: Annotated[str, "Why this coefficient."]
    method: MethodUsed
    sampled_raters: Annotated[
        SampledRaters | None, "For a crowd or ten raters or more: the interval for others from the same pool."
    ] = None
    panels: Annotated[list[Panel] | None, "Where raters form separate panels: each, or the 100 with the lowest."] = None
    n_panels: int | None = None
    others: Annotated[list[Coefficient | Estimate | IccAnswer], "Figures to read beside it."]
    panel_sizes: Annotated[list[PanelSize] | None, "For single levels and scores, where raters beat chance."] = None
    pair_table: Annotated[list[list[float]] | None, "Pairs of ratings of one subject, by their two levels; up to 200."]
    pairwise: Annotated[ListedPairs | None, "null where raters are unknown."]
    raters: Annotated[Raters | None, "null where raters are unknown."]
    disputed: Disputed | None
    retest: Annotated[Retest | None, "With rounds: each rater against themself."] = None
    judges: Annotated[Judges | None, "With `candidates`."] = None
    groups: GroupsField = None
    within_groups: WithinGroupsField = None
    homogeneity: HomogeneityField = None
    methods: Annotated[str, "A few sentences for a paper."]
    version: str
    question: Annotated[str | None, "The question that was read, if a file named it."] = None
