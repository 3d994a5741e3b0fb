"""Which groups, or which dates, to look into."""

from collections.abc import Iterator
from statistics import median

import numpy as np

from kappa_service.analyses.advice.rows import paired_rows
from kappa_service.analyses.common.context import Context
from kappa_service.results.advice import Advice
from kappa_service.results.base import Name
from kappa_service.results.groups import Group, Homogeneity
from kappa_service.stats.advice.excess import furthest_first
from kappa_service.stats.advice.groups import low_groups
from kappa_service.stats.distances import Distance
from kappa_service.words import decimal, listed, quoted


def clearly_low_groups(context: Context, distance: Distance, judged: list[Name]) -> list[Name]:
    """Name those of the `judged` groups whose raters disagree more and whose kappa is lower, the lowest first."""
    ratings, cluster, group = paired_rows(context, by_rater=False)
    if group is None or context.study.groups is None or len(judged) < 2:
        return []
    names, can_be_named = context.study.groups.names, set(judged)
    rows = np.flatnonzero(np.array([name in can_be_named for name in names])[group])
    gap = low_groups(ratings.take(rows), distance, group[rows], len(names), None if cluster is None else cluster[rows])
    return [names[i] for i in furthest_first(gap)]


def about_groups(groups: list[Group] | None, test: Homogeneity | None) -> Iterator[Advice]:
    """Point to the groups that stand out, or say that the groups differ though none does."""
    if groups is None or test is None:
        return
    judged = [group for group in groups if not group.reason]
    kappa, low = {group.group: group.kappa or 0 for group in judged}, test.low_groups
    if not low:
        if test.p_value is not None and test.p_value < 0.05:
            yield Advice(
                "group",
                [],
                f"Compare the groups' subjects and instructions: agreement runs from {decimal(min(kappa.values()))} to "
                f"{decimal(max(kappa.values()))}, though no one group is clearly at fault. It is also lower where "
                "subjects are more alike.",
            )
        return
    typical = median(own for name, own in kappa.items() if name not in low)
    names, latest = listed(quoted(low), most=4), judged[-1]
    lowest = "as low as " * (len(low) > 1) + decimal(min(kappa[name] for name in low))
    figures = f"{lowest}, against a typical {decimal(typical)}"
    if not latest.start:
        message = f"Look into {names}, where agreement is clearly lower than in the rest ({figures})."
    elif latest.group in low:
        period = "which is" if len(low) == 1 else "which include"
        message = f"Find out what changed: agreement is clearly lower in {names}, {period} the latest ({figures})."
    else:
        message = (
            f"Check the labels from {names}, when agreement was clearly lower ({figures}); "
            f"by {quoted([latest.group])[0]} it was {decimal(latest.kappa)}."
        )
    yield Advice("group", [*low], message)
