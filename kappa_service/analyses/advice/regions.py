"""What to fix first in a project of regions: which kind of disagreement, which rater or level, which subjects.

Two raters' unmatched regions are their observed disagreement, and all their regions take the place of chance. The kappa
of stats/advice/ is then the labelled F1.
"""

from collections.abc import Iterator

import numpy as np

from kappa_service.analyses.advice.gold import GoldAdvice, gold_advice
from kappa_service.analyses.advice.levels import clarify
from kappa_service.analyses.advice.raters import WITH_OTHERS, talk_to
from kappa_service.analyses.advice.subjects import SUBJECTS_NAMED
from kappa_service.analyses.regions.counts import Counts
from kappa_service.arrays import Floats, Ints, distinct, totals
from kappa_service.results.advice import Advice
from kappa_service.results.regions import Regions
from kappa_service.stats.advice.levels import Disputes, among_parts
from kappa_service.stats.advice.raters import OwnErrors, Work, among_colleagues
from kappa_service.stats.regions.marks import Marks
from kappa_service.study.region_study import RegionStudy
from kappa_service.words import listed, percent, quoted

_CLEAR_HABIT = 0.25  # how many more, or fewer, regions than others a rater marks before that is mentioned


def regions_advice(
    study: RegionStudy, counts: Counts, with_gold: Counts | None, answer: Regions, noun: str
) -> list[Advice]:
    """List what to fix first, given the panel's matches and those `with_gold`. `noun` is what a region is called."""
    advice, spared = _about_gold(study, with_gold)
    if answer.labelled.f1 is None:
        return advice
    if not answer.disputed:
        return [*advice, Advice("subjects", [], f"The raters agreed on every {noun}.")]
    marks, (unmatched, regions) = counts.marks, _against_the_rest(counts)
    weight = marks.weight[marks.record_subject]
    ones, cluster = np.ones(len(weight)), _clusters(study, marks, marks.record_subject)
    low = among_colleagues(
        Work(marks.record_subject, marks.rater, len(study.raters), ones, cluster, weight * unmatched, weight * regions)
    )
    low = low._replace(gap=low.gap * [name not in spared for name in study.raters])
    habits = {
        row.rater: f"They mark {row.regions_ratio:.1f} {noun}s for each one that others mark."
        for row in answer.raters
        if row.regions_ratio is not None and abs(row.regions_ratio - 1) > _CLEAR_HABIT
    }
    worst = [subject.subject for subject in answer.disputed[:SUBJECTS_NAMED]]
    return [
        *advice,
        *talk_to(low, study.raters, WITH_OTHERS, habits),
        Advice("levels", [], _about_faults(answer, noun)),
        *_about_levels(study, counts, answer),
        Advice("subjects", [*worst], f"Go through the worst subjects together, starting with {listed(quoted(worst))}."),
    ]


def _clusters(study: RegionStudy, marks: Marks, subjects: Ints) -> Ints | None:
    return None if study.clusters is None else study.units(marks)[subjects]


def _against_the_rest(counts: Counts) -> tuple[Floats, Floats]:
    """Return for each record the unmatched regions, and all the regions, in its comparisons with the other raters."""
    marks, subject = counts.marks, counts.marks.record_subject
    regions = ((marks.n_raters[subject] - 2) * marks.size + marks.subject_size[subject]).astype(float)
    return regions - 2 * totals(marks.record, counts.real.labelled, len(regions)), regions


def _about_gold(study: RegionStudy, counts: Counts | None) -> GoldAdvice:
    """Hold each rater against the gold standard, which saw every subject of these `counts`."""
    if counts is None or study.gold is None or not counts.marks.n_regions:
        return GoldAdvice([], set())
    marks = counts.marks
    own = np.flatnonzero(marks.rater != study.gold)
    subject = marks.record_subject[own]
    golden = np.flatnonzero(marks.rater == study.gold)[subject]
    regions = (marks.size[own] + marks.size[golden]).astype(float)
    matches = counts.real.by_comparison[marks.comparison(np.minimum(own, golden), np.maximum(own, golden))]
    unmatched = regions - 2 * matches
    to_others = (_against_the_rest(counts)[0][own] - unmatched) / np.maximum(marks.n_raters[subject] - 2, 1)
    cluster = _clusters(study, marks, subject)
    work = Work(subject, marks.rater[own], len(study.raters), np.ones(len(own)), cluster, unmatched, regions)
    return gold_advice(OwnErrors(work), to_others, study.raters, study.raters[study.gold])


def _about_faults(answer: Regions, noun: str) -> str:
    """Say which part of the guidelines would remove the largest kind of disagreement."""
    faults = answer.disagreement
    missed, bounds, label = (share or 0 for share in (faults.missed, faults.other_bounds, faults.other_label))
    most = max(missed, bounds, label)
    share = f"{percent(most / (missed + bounds + label))} of the disagreement"
    if most == missed:
        return f"Say what must be marked and what must not: {share} is {noun}s that another rater did not mark at all."
    if most == bounds and answer.radius is not None:
        return f"Say just where a point belongs: {share} is points that lie between one and two radii apart."
    if most == bounds:
        rule = "how tightly to draw a region" if answer.kind == "image" else f"where a {noun} starts and ends"
        return f"Say {rule}: {share} is {noun}s in the same place with other bounds."
    return f"Clarify what the labels mean: {share} is one {noun} with different labels."


def _about_levels(study: RegionStudy, counts: Counts, answer: Regions) -> Iterator[Advice]:
    """Point to the levels that hold more than their share of the unmatched regions."""
    marks, k = counts.marks, len(answer.levels)
    examples, cell = distinct(marks.subject * k + marks.level, marks.n_subjects * k)
    unmatched = totals(cell, 1 - counts.real.labelled * marks.weight[marks.subject])
    cluster = _clusters(study, marks, np.arange(marks.n_subjects))
    disputes = Disputes(marks.subject[examples], marks.level[examples], unmatched, np.ones(marks.n_subjects), cluster)
    share = totals(marks.level, None, k) / marks.n_regions
    # A slip of the label leaves two regions unmatched: one of the right level, and one of any level alike.
    slips = (answer.disagreement.other_label or 0) / 2 / (1 - (answer.labelled.f1 or 0))
    if distinctions := among_parts(disputes, share, (1 - slips) * share + slips * (share > 0) / (share > 0).sum()):
        level = answer.by_level[distinctions[0].levels[0]]
        how = max(
            (level.disagreement.missed or 0, "marks nothing there"),
            (level.disagreement.other_bounds or 0, "gives it other bounds"),
            (level.disagreement.other_label or 0, "gives it another label"),
        )[1]
        yield clarify(distinctions, answer.levels, f"With {quoted([level.level])[0]}, another rater most often {how}.")
