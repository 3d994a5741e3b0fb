"""A request on regions as arrays, checked against its levels and documents."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any
from zlib import crc32

import numpy as np

from kappa_service.arrays import Flags, Floats, Ints
from kappa_service.limits import check_limit
from kappa_service.problems import Problem, counted, refusal, refuse_any, show, show_some
from kappa_service.results.base import Label, Name, Notice
from kappa_service.results.regions import RegionKind
from kappa_service.stats.regions.marks import Marks, UnsortedMarks
from kappa_service.study.coded import Coded, encode
from kappa_service.study.data import checked_names
from kappa_service.study.labels import LabelReader
from kappa_service.study.options import Options
from kappa_service.study.region_records import RegionRecords
from kappa_service.study.region_shapes import ShapeReader
from kappa_service.study.shapes import find_rater, of_subjects, rater_order
from kappa_service.study.spellings import one_spelling, spelling_key

_SPLIT = "Split the project by subject, and send the parts one by one."


@dataclass(frozen=True, eq=False)
class RegionStudy:
    options: Options
    kind: RegionKind
    levels: list[Label]
    raters: list[Name]
    subjects: list[Name]
    documents: list[dict[str, Any]]  # by subject; empty where none was sent
    lengths: Floats  # by subject; NaN where unknown
    marks: Marks  # of the panel
    gold: int | None
    with_gold: Marks | None  # of everybody, in the subjects that the gold rater saw
    notices: list[Notice]
    groups: Coded | None  # by subject
    clusters: Coded | None
    seen: tuple[Ints, Ints]  # the subject and the rater of each of the panel's records, compared or not

    @property
    def sampling_unit(self) -> str:
        return "subject" if self.clusters is None else "cluster"

    def units(self, marks: Marks) -> Ints:
        """Number the subjects of `marks` by what was sampled independently: their cluster, or else themselves."""
        return np.arange(marks.n_subjects) if self.clusters is None else self.clusters.codes[marks.subject_ids]


def read_region_study(given: RegionRecords, options: Options, needs_overlap: bool = True) -> RegionStudy:
    if not given.subjects:
        raise refusal("/records", "wrong_shape", "The list is empty; expected a record for each subject and rater.")
    check_limit("regions", len(given.labels), "regions", _SPLIT, "/records")
    subjects, names, respellings = one_spelling(
        checked_names(encode(given.subjects), "/records/{}/subject".format),
        checked_names(encode(given.raters), "/records/{}/rater".format),
    )
    raters, rater, gold = _raters(names, options)
    if needs_overlap and len(raters) < 2:
        raise refusal("/records", "rater_count", "These data have one rater; agreement needs two or more.")
    documents = [options.documents.get(str(name), {}) for name in subjects.values]
    if respellings:
        by_key = {spelling_key(name): document for name, document in options.documents.items()}
        documents = [
            own or by_key.get(spelling_key(name), {}) for name, own in zip(subjects.values, documents, strict=True)
        ]

    reader = ShapeReader(given, subjects.codes, documents, options)
    labels = LabelReader(options.levels, [], options.merge)
    level = _levels(given, labels, reader, rater >= 0)
    shapes = reader.shapes()
    drawn = np.flatnonzero((shapes.area > 0) & (level >= 0))
    digests = np.array([crc32(str(name).encode(errors="replace")) for name in labels.levels], np.uint64)
    records = UnsortedMarks(subjects.codes, rater, reader.record[drawn], level[drawn], shapes.take(drawn), digests)

    keep, repeats = _without_repeats(records, given, options.duplicates)
    in_panel = keep & (rater != gold)
    marks, with_gold = records.marks(in_panel), None
    notices = [*respellings, *labels.notices(), *reader.notices, *repeats, *_about_unused(given, options, documents)]
    if gold is not None:
        with_gold = records.marks(keep & np.isin(subjects.codes, subjects.codes[rater == gold]))
        if not with_gold.n_subjects:
            raise refusal("/gold", "no_overlap", f"No other rater saw a subject that {show(raters[gold])} saw.")
        if not marks.n_subjects:
            marks = with_gold
            message = f"No two raters but {show(raters[gold])} share a subject, so every figure is against that rater."
            notices.append(Notice("gold_in_panel", message))
    if needs_overlap and not marks.n_subjects:
        message = (
            "No subject was seen by two raters, so there is nothing to compare. Check that raters share subject ids."
        )
        raise refusal("/records", "no_overlap", message)
    notices += _about_lone_subjects(subjects, in_panel, marks) if needs_overlap else ()
    return RegionStudy(
        options,
        reader.kind,
        labels.levels,
        raters,
        subjects.values,
        documents,
        reader.lengths,
        marks,
        gold,
        with_gold,
        notices,
        _of_subjects(subjects, given.groups, "group"),
        _of_subjects(subjects, given.clusters, "cluster"),
        (subjects.codes[in_panel], rater[in_panel]),
    )


def _of_subjects(subjects: Coded, of_records: list[Any], key: str) -> Coded | None:
    names = checked_names(encode(of_records), f"/records/{{}}/{key}".format) if of_records else None
    return of_subjects(subjects, names, key)


def _raters(ids: Coded, options: Options) -> tuple[list[Name], Ints, int | None]:
    """Return the raters in order, each record's place among them (-1 if not picked), and the gold rater's place."""
    names = ids.values
    check_limit("raters", len(names), "raters", "Check that `rater` and `subject` are not swapped.", "/records")
    order = rater_order(names, options.raters)
    gold = None if options.gold is None else find_rater(options.gold, names, "/gold")
    if gold is not None and gold not in order:
        order.append(gold)
    place = np.full(len(names), -1)
    place[order] = np.arange(len(order))
    return [names[i] for i in order], place[ids.codes], None if gold is None else int(place[gold])


def _levels(given: RegionRecords, reader: LabelReader, regions: ShapeReader, is_picked: Flags) -> Ints:
    """Return each region's level, or -1 for the regions of a rater who was not picked."""
    picked = np.flatnonzero(is_picked[regions.record])
    labels = encode(given.labels).take(picked)
    if len(reader.levels) == 1:
        only = reader.levels[0] if len(reader.merged_index) == 1 else None
        labels = labels.mapped(lambda label: only if label is None else label)

    def place(cell: int) -> str:
        return f"{regions.pointer(int(picked[cell]))}/label"

    faults = {
        code: ("required", "This region has no label.")
        if label is None
        else ("invalid", f"A region has one label, not {show(label)}. Send a region for each.")
        for code, label in enumerate(labels.values)
        if label is None or type(label) in (list, dict)
    }
    refuse_any(labels.blame(faults, place))
    level = np.full(len(given.labels), -1)
    level[picked] = reader.levels_of(Coded(labels.codes, labels.values, given.is_text), place)
    return level


def _without_repeats(records: UnsortedMarks, given: RegionRecords, rule: str) -> tuple[Flags, list[Notice]]:
    """Flag the one record that counts for each subject and picked rater, and warn of any repeats."""
    keep: Flags = records.rater >= 0
    key = records.subject * (records.rater.max() + 2) + records.rater
    order = np.flatnonzero(keep)[key[keep].argsort(kind="stable")]
    is_repeat = key[order[1:]] == key[order[:-1]]
    earlier, later = order[:-1][is_repeat], order[1:][is_repeat]
    if not len(later):
        return keep, []
    conflicts = np.sort(later[records.digests[earlier] != records.digests[later]])
    if rule == "error":
        refuse_any(
            Problem(
                f"/records/{i}",
                "duplicate_rating",
                f"Rater {show(given.raters[i])} has two records of subject {show(given.subjects[i])}, with different "
                'regions. Put all their regions in one, or set `duplicates` to "first" or "last".',
            )
            for i in conflicts
        )
    keep[earlier if rule == "last" else later] = False
    outcome = f"{len(conflicts):,} of them differed, and the {rule} was kept" if len(conflicts) else "each counts once"
    message = (
        f"{counted(len(later), 'record')} repeated a rater on a subject "
        f"(first, rater {show(given.raters[later.min()])} on {show(given.subjects[later.min()])}); {outcome}."
    )
    return keep, [Notice("duplicates_merged", message)]


def _about_unused(given: RegionRecords, options: Options, documents: list[dict[str, Any]]) -> Iterator[Notice]:
    if given.other_keys:
        message = f"Records or regions hold {show_some(sorted(given.other_keys, key=str))}, which no figure uses."
        yield Notice("keys_ignored", message)
    if any(options.documents.values()) and not any(documents):
        message = f"No document is named by a subject's id, such as {show(given.subjects[0])}, so none was used."
        yield Notice("documents_missing", message)


def _about_lone_subjects(subjects: Coded, in_panel: Flags, marks: Marks) -> Iterator[Notice]:
    is_left_out = np.ones(len(subjects.values), bool)
    is_left_out[marks.subject_ids] = False
    lone = np.flatnonzero(np.bincount(subjects.codes, in_panel) * is_left_out)
    if len(lone):
        message = (
            f"Left out {counted(len(lone), 'subject')} that only one rater saw "
            f"(first, {show(subjects.values[lone[0]])}). "
            "If another rater saw one and marked nothing, that needs a record with empty `regions`."
        )
        yield Notice("incomplete_subjects", message)
