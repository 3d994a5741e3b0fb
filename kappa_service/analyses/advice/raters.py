"""Which raters to talk to."""

from collections.abc import Iterator, Mapping, Sequence

import numpy as np

from kappa_service.analyses.advice.leanings import leanings
from kappa_service.analyses.advice.rows import paired_rows
from kappa_service.analyses.method import Method
from kappa_service.arrays import Flags
from kappa_service.results.advice import Advice
from kappa_service.results.base import Name
from kappa_service.results.raters import Raters
from kappa_service.stats.advice.excess import furthest_first
from kappa_service.stats.advice.raters import LowRaters, Work, among_colleagues, disagreements
from kappa_service.words import called, decimal, listed

WITH_OTHERS = "with the others is clearly lower than theirs with each other"


def talk_to(
    low: LowRaters, names: Sequence[Name], lower: str, more: Mapping[Name, str] | None = None
) -> Iterator[Advice]:
    """Write the advice on raters who stand out, the furthest first.

    `lower` goes on from "whose agreement". `more` holds further sentences on each rater, for one who is named alone.
    """
    if not (raters := furthest_first(low.gap)):
        return
    named = [names[rater] for rater in raters]
    gap = "up to " * (len(named) > 1) + decimal(low.gap[raters[0]])
    sentences = [f"Talk to {listed([*map(called, named)], most=4)}, whose agreement {lower} (by {gap})."]
    if more and len(named) == 1:
        sentences.append(more.get(named[0], ""))
    if not low.is_on_same_subjects[raters].all():
        sentences.append("That compares different subjects, so first check that theirs were no harder.")
    yield Advice("rater", [*named], " ".join(filter(None, sentences)))


def about_colleagues(method: Method, figures: Raters, spared: set[Name]) -> Iterator[Advice]:
    """Point to the raters, other than the `spared`, who agree less with their colleagues than those do."""
    context, names = method.context, method.context.study.raters
    leaning = {row.rater: f"{called(row.rater)} {how}." for row, how in leanings(figures) if not row.role}
    if context.n_raters == 2:
        # Nothing says which of two raters is right, so neither is named.
        for sentence in [*leaning.values()][:1]:
            yield Advice("rater", [], f"Have the two raters compare notes: {sentence}")
        return
    ratings, cluster, group = paired_rows(context)
    work = Work(
        ratings.row,
        ratings.who,
        len(names),
        ratings.weight,
        None if cluster is None else ratings.each(cluster),
        *disagreements(ratings, context.distance_for(method.estimator)),
    )
    leans = np.array([name in leaning for name in names]) if leaning else None
    low = among_colleagues(work, None if group is None else ratings.each(group), leans)
    if not low.gap.any():
        return
    is_named = _holds_kappa_down(method, work, low) & [name not in spared for name in names]
    more = {name: f"On the same subjects, {sentence}" for name, sentence in leaning.items()}
    for row in figures.raters:
        if row.kappa_without is not None and figures.kappa is not None and row.kappa_without >= figures.kappa + 0.01:
            gain = f"Without them, agreement would be {decimal(row.kappa_without)} instead of {decimal(figures.kappa)}."
            more[row.rater] = f"{gain} {more.get(row.rater, '')}".strip()
    yield from talk_to(low._replace(gap=low.gap * is_named), names, WITH_OTHERS, more)


def _holds_kappa_down(method: Method, work: Work, low: LowRaters) -> Flags:
    """Flag the raters without whom the headline rises by at least half of what their gap implies.

    It does not rise where the others only agree because they all give one level: then the one who differs may be the
    only one who looks.
    """
    part_of_subject = work.frequency / work.n_on_subject
    share = np.bincount(work.rater, part_of_subject, work.n_raters) / part_of_subject.sum()
    return np.asarray(method.without_each_rater - method.kappa() >= share * low.gap)
