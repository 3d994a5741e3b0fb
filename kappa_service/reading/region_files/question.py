"""Turns the regions that a reader gathered into a question for the `regions` endpoint."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace
from typing import Any

import numpy as np

from kappa_service.problems import Choice, counted, show
from kappa_service.reading.cells import as_ids
from kappa_service.reading.frame import Frame, Spot
from kappa_service.reading.long import Keys, subjects_groups
from kappa_service.reading.slips import typed_labels
from kappa_service.reading.source import FileRules, Question
from kappa_service.results.base import Label, Notice
from kappa_service.study.coded import Coded, encode
from kappa_service.study.labels import loose
from kappa_service.study.region_records import RegionRecords
from kappa_service.study.values import is_label

_ONLY_LEVEL = "marked"  # where no region has a label
_NO_LABEL = "(no label)"  # where some have one

Locate = Callable[[int, int | None], Spot]  # finds a record, and perhaps one of its regions, in its file


def region_question(
    records: RegionRecords,
    documents: Mapping[Any, Mapping[str, Any]],
    kind: str | None,
    locate: Locate,
    levels: Sequence[Label] = (),
    notices: Sequence[Notice] = (),
) -> Question:
    """Build the question, with the `levels` that the file declares and then any others that it uses.

    An unused level changes no figure on regions, so the caller need send none.
    """

    def spot(steps: list[str]) -> Spot:
        if steps[0] != "records":
            return Spot(None, None)
        return locate(int(steps[1]), int(steps[3]) if len(steps) > 3 else None)

    labels = replace(encode(records.labels), is_text=records.is_text)
    question = Question(
        data={"records": records, "documents": dict(documents)},
        labels=labels,
        locate=spot,
        notices=list(notices),
        implied={"levels": _levels(levels, labels)} | ({"kind": kind} if kind else {}),
        of_regions=True,
        if_repeated=lambda: [Choice(f"Keep the {rule} of each", {"duplicates": rule}) for rule in ("last", "first")],
    )
    # With no levels to check the labels against, a slip would be a level of its own in silence.
    typos = [entry for entry in typed_labels(question, FileRules())[0] if entry.typo_of and entry.label not in levels]
    if listed := ", ".join(f"{show(entry.label)} for {show(entry.typo_of)}" for entry in typos[:8]):
        message = f"Each label counts as a level of its own, but these may be slips: {listed}. `merge` joins levels."
        question.notices.append(Notice("likely_typos", message))
    return question


def add_groups(
    question: Question, frame: Frame, keys: Keys, subjects: Coded, rules: FileRules, rows: Sequence[int]
) -> None:
    """Give each record its subject's group and cluster. `rows` has a row of `frame` for each record's subject."""
    records: RegionRecords = question.data["records"]
    if groups := subjects_groups(frame, keys, subjects, rules, question.notices):
        records.groups = [groups[row] for row in rows]
    if "cluster" in rules.columns:
        clusters = as_ids(frame.columns[frame.find(rules.columns["cluster"], "/columns/cluster")])
        records.clusters = [clusters[row] for row in rows]


def name_the_unlabelled(records: RegionRecords) -> list[Notice]:
    """Give a level of their own to regions that a tool let a rater leave without a label. They were still found."""
    n_unlabelled = records.labels.count(None)
    if n_unlabelled in (0, len(records.labels)):
        return []
    records.labels = [_NO_LABEL if label is None else label for label in records.labels]
    message = f"Raters gave no label to {counted(n_unlabelled, 'region')}. Each counts as the level {show(_NO_LABEL)}."
    return [Notice("export_incomplete", message)]


def _levels(declared: Sequence[Label], labels: Coded) -> list[Label]:
    """List the declared levels, then the other labels in order, each in its commonest spelling."""
    known = set(map(loose, declared))
    counts = np.bincount(labels.codes, minlength=len(labels.values))
    spellings: dict[Any, Label] = {}
    for _, label in sorted(zip(-counts, labels.values, strict=True), key=lambda pair: (pair[0], str(pair[1]))):
        if is_label(label) and loose(label) not in known:
            spellings.setdefault(loose(label), label)
    others = sorted(spellings, key=lambda key: (type(key) is str, key))
    return [*dict.fromkeys(declared), *(spellings[key] for key in others)] or [_ONLY_LEVEL]
