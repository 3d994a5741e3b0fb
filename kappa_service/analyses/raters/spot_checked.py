"""Raters who meet their reference only on chosen subjects, as a model does where people checked its fails.

The plain counts would describe the chosen subjects alone. So these raters get the weights that `judges` and the
headline use, and no answer holds two figures for one comparison.
"""

from dataclasses import dataclass

import numpy as np

from kappa_service.analyses.common.context import Context
from kappa_service.analyses.judges.spot_checks import MOST_PASSED_OVER, SpotChecks
from kappa_service.analyses.method import Method
from kappa_service.results.base import Name


@dataclass(frozen=True)
class SpotChecked:
    raters: list[Name]
    reference: list[Name]  # the gold standard, or else the panel
    checks: SpotChecks

    @classmethod
    def of(cls, method: Method, gold: Name | None) -> "SpotChecked | None":
        """Find the raters whose shared subjects were chosen, if there are any."""
        everyone, counted = method.everyone.study, method.context.study
        if gold in method.panel and method.second_reads and not method.named("candidate"):
            n = everyone.n_rows_sent
            checks = SpotChecks(np.ones(n), np.full(n, method.is_unconfirmed), []).following(counted)
            return cls([name for name in method.panel if name != gold], [gold], checks)
        candidates = method.named("candidate")
        reference = [name for name in method.panel if name not in candidates] if gold is None else [gold]
        raters = [name for name in candidates if gold is not None or name not in method.panel or not method.has_figure]
        if not (raters and reference):
            return None
        checks = SpotChecks.beside(everyone, reference, candidates)
        if gold is not None and checks.share_passed_over(everyone) <= MOST_PASSED_OVER:
            raters = [name for name in everyone.raters if name != gold]  # so that people and models can be compared
        return cls(raters, reference, checks) if checks.is_weighted else None

    def weighted(self, everyone: Context) -> Context | None:
        """Return the checked subjects of the study or of a group, weighted. None if they cannot stand for the rest."""
        study, ratings = everyone.study, everyone.study.ratings
        is_rater, is_reference = (study.flagged(names)[ratings.who] for names in (self.raters, self.reference))
        rows = np.intersect1d(ratings.row[is_rater], ratings.row[is_reference])
        if not len(rows) or self.checks.share_passed_over(study) > MOST_PASSED_OVER:
            return None
        return Context(self.checks.applied_to(study.on_rows(ratings.take(rows), rows)))
