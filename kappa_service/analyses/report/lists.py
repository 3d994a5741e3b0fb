"""The report's lists of raters, pairs and panels. A long one is cut to its lowest kappas, and says so."""

from copy import copy

import numpy as np
from msgspec.structs import asdict

from kappa_service.analyses.common.fits import fit_pairs
from kappa_service.analyses.method import Method
from kappa_service.analyses.pairwise import FAIR_OVERLAP, pair_summary, pairs_left_out, pairs_of, shared_subjects
from kappa_service.analyses.raters.answer import lowest, rater_figures
from kappa_service.analyses.retest import retest_of
from kappa_service.arrays import Floats
from kappa_service.limits import check_limit
from kappa_service.results.base import Notice
from kappa_service.results.method import Panel
from kappa_service.results.raters import Raters
from kappa_service.results.report import ListedPairs
from kappa_service.results.retest import Retest

_MOST_PAIRS = 300  # all those of 25 raters
_MOST_LISTED = 100  # raters, or panels
_MOST_LEVEL_FIGURES = 1000  # against gold: raters x levels
_MOST_THIN_PAIRS = 20_000


def _most(method: Method, by_default: int) -> int:
    return max(by_default, method.context.options.limit)


def _cut(n_listed: int, n_all: int, things: str) -> Notice:
    message = f"Of {n_all:,} {things}, the {n_listed:,} who most surely agree least are listed."
    return Notice("list_cut", f"{message} Raise `limit` for more.")


def listed_raters(method: Method) -> Raters:
    most = _MOST_LISTED
    if method.context.options.gold is not None:
        most = min(most, max(_MOST_LEVEL_FIGURES // max(len(method.context.study.levels), 1), 10))
    answer = rater_figures(method, _most(method, most))
    if answer.n_not_listed:
        answer.warnings.append(_cut(len(answer.raters), len(answer.raters) + answer.n_not_listed, "raters"))
    return answer


def listed_rounds(method: Method) -> Retest:
    answer = retest_of(method, _most(method, _MOST_LISTED))
    if answer.n_not_listed:
        answer.warnings.append(_cut(len(answer.raters), len(answer.raters) + answer.n_not_listed, "raters"))
    return answer


def listed_pairs(method: Method) -> ListedPairs:
    """List pairs of raters without intervals. The summary covers all that share enough subjects, listed or not."""
    context, most = copy(method.context), _most(method, _MOST_PAIRS)
    context.plan = None
    keys, n_shared = shared_subjects(context)
    least = context.options.min_overlap or _least_overlap(n_shared, most)
    enough = np.flatnonzero(n_shared >= least)
    if len(enough) <= most:
        answer = ListedPairs(**asdict(pairs_of(context, keys, n_shared, least)))
    else:
        check_limit("pairs", len(enough), "pairs of raters share subjects", "Raise `min_overlap`.")
        kappas = np.concatenate([fit.kappa for fit in fit_pairs(context, keys[enough])])
        kept = enough[lowest(kappas, n_shared[enough], most)]
        answer = ListedPairs(**asdict(pairs_of(context, keys[kept], n_shared[kept], least)))
        answer.n_not_listed, answer.warnings = len(enough) - most, [_cut(most, len(enough), "pairs")]
        answer.summary = pair_summary(kappas)
        if n_thin := len(keys) - len(enough):
            answer.warnings.append(pairs_left_out(n_thin, least))
    if len(answer.raters) > _MOST_LISTED:
        in_pairs = {rater for pair in answer.pairs for rater in pair.raters}
        answer.raters = [rater for rater in answer.raters if rater in in_pairs]
    return answer


def _least_overlap(n_shared: Floats, most: int) -> int:
    """Return how many subjects a listed pair must share, so that a cut list first loses pairs too thin to judge."""
    if len(n_shared) <= most:
        return 1
    least = min(int(np.partition(n_shared, -most)[-most]), FAIR_OVERLAP)
    return least + bool(least < FAIR_OVERLAP and np.count_nonzero(n_shared >= least) > _MOST_THIN_PAIRS)


def listed_panels(method: Method) -> list[Panel]:
    panels = [panel for rows in method.rows_by_panel() if (panel := method.on(rows))]
    if len(panels) > (most := _most(method, _MOST_LISTED)):
        kappas, sizes = np.array([(panel.kappa(), panel.context.n_subjects) for panel in panels]).T
        panels = [panels[i] for i in lowest(kappas, sizes, most)]
    return [
        Panel(
            raters=panel.panel[:_MOST_LISTED],
            n_raters=overall.n_raters,
            n_subjects=overall.n_subjects,
            kappa=overall.kappa,
            bootstrap_ci=overall.bootstrap_ci,
        )
        for panel, overall in ((panel, panel.with_interval()) for panel in panels)
    ]
