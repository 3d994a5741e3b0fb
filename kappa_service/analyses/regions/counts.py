"""A study's matches, real and by chance, refused before the work starts if there would be too much of it."""

from dataclasses import dataclass

import numpy as np

from kappa_service.arrays import Flags
from kappa_service.limits import LIMITS, check_limit
from kappa_service.problems import counted, show
from kappa_service.stats.regions.chance import Scattered, SpanRoom
from kappa_service.stats.regions.marks import Marks
from kappa_service.stats.regions.sweep import Sweep
from kappa_service.stats.regions.tally import FullTally, Tally, links_of
from kappa_service.stats.regions.words import sentences_and_words
from kappa_service.study.region_study import RegionStudy

FEWER_RATERS = "Pick fewer raters with `raters`, or send the subjects in parts."
_REPEATS = "Remove repeated regions, such as a detector's boxes before non-maximum suppression."


@dataclass(frozen=True, eq=False)
class Counts:
    """The matches among some marks, as they are and with one rater's regions put elsewhere at random."""

    marks: Marks
    real: FullTally
    chance: Tally | None
    has_chance: Flags  # by subject


def count_matches(study: RegionStudy, marks: Marks) -> Counts:
    """Match the regions in `marks`, which are those of the study's panel or of everybody beside its gold rater."""
    real = FullTally(marks, study.options.overlap, with_exact=study.kind == "text")
    add_matches(study, real)
    has_chance = _can_scatter(study, marks)
    chance = _by_chance(study, real, has_chance) if marks.subject_size[has_chance].any() else None
    return Counts(marks, real, chance, has_chance)


def add_matches(study: RegionStudy, tally: Tally) -> None:
    """Fill a tally with the matches among its regions, as the raters marked them."""
    marks = tally.marks

    def check(limit: str, amount: float, what: str, subject: int, remedy: str) -> None:
        name = show(study.subjects[marks.subject_ids[subject]])
        check_limit(limit, amount, f"{what} in subject {name}", remedy, "/records")

    check("raters_per_subject", marks.n_raters.max(), "raters", int(marks.n_raters.argmax()), FEWER_RATERS)
    check_limit("comparisons", marks.n_comparisons, "pairs of raters over all subjects", FEWER_RATERS, "/records")
    if not marks.n_regions:
        return

    remedy = _REPEATS if study.options.radius is None else "Lower `radius`, or remove repeated points."
    sweep = Sweep(marks.subject, marks.shapes.bounds)
    n_pairs = sweep.n_pairs
    check("subject_overlaps", n_pairs.max(), "pairs of regions that may overlap", int(n_pairs.argmax()), remedy)
    check_limit("overlaps", n_pairs.sum(), "pairs of regions that may overlap", FEWER_RATERS, "/records")
    for links in links_of(marks, sweep):
        depth, region = links.deepest_pile()
        check("pile", depth, "regions of one rater on one place", int(marks.subject[region]), remedy)
        tally.add(links)


def _can_scatter(study: RegionStudy, marks: Marks) -> Flags:
    """Flag the subjects in which it is known where else a region could lie.

    A text's length is not enough: offsets do not show where its words are, and those can double the chance of a match.
    """
    if study.kind == "image":
        return np.full(marks.n_subjects, np.count_nonzero(marks.subject_size) >= 2)
    if study.kind == "time":
        return ~np.isnan(study.lengths[marks.subject_ids])
    return np.array(list(map(bool, _texts(study, marks))))


def _texts(study: RegionStudy, marks: Marks) -> list[str]:
    """Return each subject's text, or "" where it was not sent."""
    return [study.documents[subject].get("text") or "" for subject in marks.subject_ids.tolist()]


def _by_chance(study: RegionStudy, real: Tally, has_chance: Flags) -> Tally | None:
    """Count the matches of scattered regions, or return None where the draws pile up past the limits."""
    marks = real.marks
    if study.kind == "image":
        documents = map(study.documents.__getitem__, marks.subject_ids.tolist())
        sizes = [(document.get("width") or 0, document.get("height") or 0) for document in documents]
        scattered = Scattered(marks, np.unique(np.array(sizes, float), axis=0, return_inverse=True)[1])
    else:
        pieces = sentences_and_words(_texts(study, marks)) if study.kind == "text" else ()
        scattered = Scattered(marks, SpanRoom(np.where(has_chance, study.lengths[marks.subject_ids], np.nan), pieces))
    n_pairs = scattered.sweep.n_pairs
    if n_pairs.max() > 2 * LIMITS.subject_overlaps or n_pairs.sum() > 2 * LIMITS.overlaps:  # pairs are found both ways
        return None
    tally = Tally(marks, real.overlap, real.with_exact, scattered.n_draws)
    for links in scattered.links():
        if links.deepest_pile()[0] > LIMITS.pile:
            return None
        tally.add(links)
    return tally


def chance_model(study: RegionStudy, counts: Counts) -> str:
    """Say in words how the study's chance levels were simulated, or why there are none."""
    is_marked, needed = counts.marks.subject_size > 0, "text" if study.kind == "text" else "length"
    n_left_out = int((is_marked & ~counts.has_chance).sum())
    if not is_marked.any():
        return "There is none, since nothing is marked."
    if n_left_out == is_marked.sum():
        lacking = "a second image with regions" if study.kind == "image" else f"each subject's {needed}"
        return f"There is none without {lacking}, to show where else a region could lie."
    if counts.chance is None:
        return "There is none, since regions that are placed at random pile up past the limits."
    if study.options.radius is not None:
        return "One rater's points take the places of points from other subjects, drawn at random within each label."
    if study.kind == "image":
        return "One rater's regions take the outlines of regions from other images, drawn at random within each label."
    steps = "whole sentences or words if they hold those" if study.kind == "text" else "the step that all bounds lie on"
    model = f"One rater's spans are moved to random places in their subject, by {steps}."
    return model + f" This leaves out {counted(n_left_out, 'subject')} whose {needed} was not sent." * (n_left_out > 0)
