"""Agreement on what raters marked inside a subject: spans of text, stretches of time, shapes, masks and points."""

from collections.abc import Iterator

import numpy as np

from kappa_service import __version__
from kappa_service.analyses.advice.regions import regions_advice
from kappa_service.analyses.regions.breakdowns import Breakdowns
from kappa_service.analyses.regions.coefficients import confusions, extent_agreement, label_agreement
from kappa_service.analyses.regions.counts import chance_model, count_matches
from kappa_service.analyses.regions.disputed import disputed_subjects
from kappa_service.problems import counted, show_some
from kappa_service.results.base import Notice
from kappa_service.results.regions import RegionKind, Regions
from kappa_service.stats.regions.masks import Masks
from kappa_service.study.region_study import RegionStudy

_NOUNS = {"text": "span", "time": "segment", "image": "region"}
_FEW_SUBJECTS = 10  # the fewest at which the intervals' coverage is known


def noun_for(kind: RegionKind, radius: float | None) -> str:
    """Return what a region is called in sentences."""
    return _NOUNS[kind] if radius is None else "point"


def regions(study: RegionStudy) -> Regions:
    """Match the raters' regions, and return every figure with its warnings."""
    marks = study.marks
    counts = count_matches(study, marks)
    breakdowns, with_gold, against_gold = Breakdowns(study, counts), None, None
    if study.with_gold and study.gold is not None:
        with_gold = counts if study.with_gold is marks else count_matches(study, study.with_gold)
        against_gold = Breakdowns(study, with_gold).against(study.gold)
    labelled, raters = breakdowns.overall(lambda tally: tally.labelled), breakdowns.raters()
    pairs, min_overlap, n_pairs_left_out = breakdowns.pairs()
    answer = Regions(
        kind=study.kind,
        levels=study.levels,
        overlap=study.options.overlap if study.options.radius is None else None,
        radius=study.options.radius,
        panel=[rater.rater for rater in raters],
        n_subjects=marks.n_subjects,
        n_raters=len(raters),
        n_regions=marks.n_regions,
        labelled=labelled,
        found=breakdowns.overall(lambda tally: tally.any_label),
        exact=breakdowns.overall(lambda tally: tally.exact) if study.kind == "text" else None,
        mean_iou=breakdowns.mean_iou(),
        **breakdowns.measures.by_part(np.zeros(marks.n_subjects, np.intp), 1)[0],
        chance_model=chance_model(study, counts),
        disagreement=breakdowns.faults(np.zeros(marks.n_regions, np.intp), 1)[0],
        labels=label_agreement(study, counts.real),
        confusions=confusions(study, counts.real),
        extent=extent_agreement(study),
        by_level=breakdowns.by_level(),
        pairs=pairs,
        min_overlap=min_overlap,
        raters=raters,
        gold=None if study.gold is None else study.raters[study.gold],
        against_gold=against_gold,
        disputed=disputed_subjects(study, counts.real),
        n_clusters=None if study.clusters is None else len(np.unique(study.units(marks))),
        groups=None if study.groups is None else breakdowns.by_group(study.groups),
        advice=[],
        methods="",
        version=__version__,
        warnings=[],
    )
    answer.methods = " ".join([_methods(study, answer), *_on_measures(study, answer)])
    answer.warnings = [*_about_figures(study, answer, n_pairs_left_out), *study.notices]
    answer.advice = regions_advice(study, counts, with_gold, answer, noun_for(answer.kind, answer.radius))
    return answer


def _methods(study: RegionStudy, answer: Regions) -> str:
    """Write the sentences that a paper's methods section needs."""
    overlap, marks, labelled = study.options.overlap, study.marks, answer.labelled
    rule = {0.0: "any overlap", 1.0: "equal bounds"}.get(overlap, f"an intersection over union of {overlap:g} or more")
    rule = rule if answer.radius is None else f"a distance of {answer.radius:g} or less"
    noun = noun_for(answer.kind, answer.radius)
    sentence = (
        f"{counted(answer.n_raters, 'rater')} marked {counted(marks.n_regions, noun)} in "
        f"{counted(marks.n_subjects, 'subject')}. For each pair of raters these were matched one to one within "
        f"each label, given {rule}."
    )
    if labelled.f1 is None:
        return sentence
    details = []
    if labelled.lower is not None:
        limits = f"{labelled.lower:.2f} to {labelled.upper:.2f}"
        details.append(f"{labelled.confidence * 100:g}% CI {limits}, over {study.sampling_unit}s")
    if labelled.chance is not None:
        details.append(f"{labelled.chance:.2f} expected by chance")
    details.append(f"kappa-service {__version__}")
    return f"{sentence} The pairwise F1 was {labelled.f1:.2f} ({'; '.join(details)})."


def _on_measures(study: RegionStudy, answer: Regions) -> Iterator[str]:
    """Write the methods' sentences on Dice and on distances."""
    if answer.mean_distance is not None:
        yield f"Matched points lay {answer.mean_distance:.3g} apart on average."
    if (dice := answer.dice) and dice.value is not None:
        limits = "" if dice.lower is None else f" ({dice.lower:.2f} to {dice.upper:.2f})"
        yield f"Dice, pooled over images and labels, was {dice.value:.2f}{limits}."
    if (boundary := answer.boundary) and boundary.mean is not None:
        yield (
            f"Where two raters both marked a label, their outlines lay {boundary.mean:.3g} apart on average, with a "
            f"mean 95% Hausdorff distance of {boundary.hausdorff_95:.3g}."
        )
    if isinstance(study.marks.shapes, Masks):
        yield "All regions were compared as pixels."


def _about_figures(study: RegionStudy, answer: Regions, n_pairs_left_out: int) -> Iterator[Notice]:
    """Yield a warning for each thing that makes the answer's figures undefined, rough or partial."""
    marks, labelled = study.marks, answer.labelled
    if labelled.f1 is None:
        message = "Nobody marked anything in the subjects that two raters saw, so each F1 is 0/0, and is undefined."
        yield Notice("undefined", message)
        return
    if (n_marked := len(np.unique(study.units(marks)[marks.subject_size > 0]))) < _FEW_SUBJECTS:
        outcome = "there is no interval" if n_marked == 1 else "the intervals are rough"
        advice = (
            ""
            if study.kind == "image" or study.clusters
            else " Cut long ones into parts, such as paragraphs or minutes."
        )
        yield Notice(
            "small_sample", f"Regions lie in only {counted(n_marked, study.sampling_unit)}, so {outcome}.{advice}"
        )
    elif labelled.chance is not None and labelled.lower is not None and labelled.lower <= labelled.chance:
        message = (
            f"The F1 of {labelled.f1:.2f} is not clearly above the {labelled.chance:.2f} that regions placed at random "
            "reach. Check that the raters' subjects are the same ones, with coordinates in the same units."
        )
        yield Notice("near_chance", message)
    if unused := [level.level for level in answer.by_level if not level.n_regions]:
        yield Notice("unused_levels", f"Nobody marked {show_some(unused)}. That changes no other figure.")
    if idle := [r.rater for r in answer.raters if r.regions_ratio == 0 and r.n_subjects >= _FEW_SUBJECTS]:
        message = (
            f"{show_some(idle)} marked nothing in any subject, and others did. If they never did the work, leave them "
            "out. A record with no regions means seen; `raters` picks the others."
        )
        yield Notice("constant_rater", message)
    n_unknown = int(np.isnan(study.lengths[marks.subject_ids]).sum())
    if answer.extent and n_unknown:
        message = (
            f"Agreement on which parts are marked leaves out {counted(n_unknown, 'subject')} of unknown length. "
            "Give each one's text or length in `documents`."
        )
        yield Notice("documents_missing", message)
    if n_pairs_left_out:
        message = (
            f"The list of pairs leaves out {counted(n_pairs_left_out, 'pair')} of raters who share fewer than "
            f"{counted(answer.min_overlap, 'subject')}. They count in every other figure. "
            "`min_overlap` sets that number."
        )
        yield Notice("pairs_left_out", message)
