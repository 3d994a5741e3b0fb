"""A study's matches, real and by chance, refused before the work starts if there would be too much of it."""

from dataclasses import dataclass

import numpy as np

from kappa_service.limits import LIMITS, check_limit
from kappa_service.problems import show
from kappa_service.stats.regions.chance import Scattered, SpanRoom
from kappa_service.stats.regions.marks import Marks
from kappa_service.stats.regions.sweep import Sweep
from kappa_service.stats.regions.tally import FullTally, Tally, links_of
from kappa_service.stats.regions.words import Words
from kappa_service.study.region_study import RegionStudy

FEWER_RATERS = "Pick fewer raters with `raters`, or send the subjects in parts."
_REPEATS = "Remove repeated regions, such as a detector's boxes before non-maximum suppression."


@dataclass(frozen=True, eq=False)
class Counts:
    """The matches among some marks, as they are and with one rater's regions put elsewhere at random."""

    marks: Marks
    real: FullTally
    chance: Tally | None


def count_matches(study: RegionStudy, marks: Marks) -> Counts:
    """Match the regions in `marks`, which are those of the study's panel or of everybody beside its gold rater."""
    real = FullTally(marks, study.options.overlap, with_exact=study.kind == "text")
    add_matches(study, real)
    return Counts(marks, real, _by_chance(study, real) if marks.n_regions else None)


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


def _by_chance(study: RegionStudy, real: Tally) -> Tally | None:
    """Count the matches of scattered regions.

    Return None where no other image can lend its outlines, or where the draws pile up past the limits.
    """
    marks, is_image = real.marks, study.kind == "image"
    if is_image and np.count_nonzero(marks.subject_size) < 2:
        return None
    scattered = Scattered(marks, None if is_image else _room_for_spans(study, marks))
    n_pairs = scattered.sweep.n_pairs
    if n_pairs.max() > 2 * LIMITS.subject_overlaps or n_pairs.sum() > 2 * LIMITS.overlaps:  # pairs are found both ways
        return None
    tally = Tally(marks, real.overlap, real.with_exact, scattered.n_draws)
    for links in scattered.links():
        if links.deepest_pile()[0] > LIMITS.pile:
            return None
        tally.add(links)
    return tally


def _room_for_spans(study: RegionStudy, marks: Marks) -> SpanRoom:
    """Return each subject's length, and in a text its words.

    An unknown length is taken to be the end of the subject's last span, or the median of those ends if that is greater.
    """
    reach = np.zeros(marks.n_subjects)
    np.maximum.at(reach, marks.subject, marks.shapes.bounds[2])
    lengths = study.lengths[marks.subject_ids]
    lengths = np.where(np.isnan(lengths), np.maximum(reach, np.ceil(np.median(reach[reach > 0]))), lengths)
    return SpanRoom(lengths, Words(_texts(study, marks)) if study.kind == "text" else None)


def _texts(study: RegionStudy, marks: Marks) -> list[str]:
    """Return each subject's text, or "" where it was not sent."""
    return [study.documents[subject].get("text") or "" for subject in marks.subject_ids.tolist()]


def chance_model(study: RegionStudy) -> str:
    """Say in words how the study's chance levels were simulated."""
    if study.options.radius is not None:
        return "One rater's points take the places of points from other subjects, drawn at random within each label."
    if study.kind == "image":
        return "One rater's regions take the outlines of regions from other images, drawn at random within each label."
    model = "One rater's spans are moved to random places in their subject, keeping their lengths and labels."
    if study.kind == "text":
        texts = _texts(study, study.marks)
        if any(texts):
            model += " A span of whole words moves by words, and keeps its number of words."
        if "" in texts:
            model += " Without its text, a span moves by characters, which understates chance if raters mark words."
    if np.isnan(study.lengths[study.marks.subject_ids]).any():
        model += " Lengths that were not sent are judged from the spans, which tends to overstate chance."
    return model
