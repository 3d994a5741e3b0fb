"""Raters against their own other rounds, and against each other."""

from kappa_service.render.dots import Dot, DotPlot
from kappa_service.render.lists import shortlist
from kappa_service.results.retest import Retest
from kappa_service.words import rater_name


def within_and_between(answer: Retest) -> DotPlot:
    shown, cut = shortlist(
        [row for row in answer.raters if row.n_subjects],
        "raters",
        lambda row: row.kappa,
        lambda row: row.n_subjects,
        lambda row: {"rater": row.rater, "n_subjects": row.n_subjects, "kappa_between_rounds": row.kappa},
    )
    dots = [Dot(rater_name(row.rater), row.kappa, row.bootstrap_ci, (f"{row.n_subjects:,}",)) for row in shown]
    for label, total in (("All, with themselves", answer.intra), ("All, with each other", answer.inter)):
        if total:
            dots.append(Dot(label, total.kappa, total.bootstrap_ci, (f"{total.n_subjects:,}",), is_total=True))
    return DotPlot("Rater", "Intraclass correlation" if answer.levels is None else "Kappa", dots, ("Subjects",), cut)
