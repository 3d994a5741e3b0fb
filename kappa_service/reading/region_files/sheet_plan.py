"""Which column of a sheet of regions is which."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any

import numpy as np

from kappa_service.problems import Choice, Refusal, refusal, show, show_some
from kappa_service.reading.choices import ask
from kappa_service.reading.files import bad_file
from kappa_service.reading.frame import (
    FILE,
    Frame,
    as_text,
    combined,
    constant,
    count_distinct,
    is_constant_within,
    is_filled,
    is_free_text,
    names_in,
)
from kappa_service.reading.headings import has_role, is_attribute_name, is_id_name, is_rater_name, is_unnamed, words
from kappa_service.reading.paths import REST, PathParts, owners_of, with_path_columns
from kappa_service.reading.region_files.bounds import Bounds, fitting_bounds, rising_pairs
from kappa_service.reading.source import FileRules

_OF_A_REGION = {"span", "region", "box", "bbox", "entity", "annotation", "ann", "label", "class", "category", "object"}
_LABELS = {"label", "labels", "class", "category", "type", "tag", "code", "entity", "event", "behavior", "behaviour"}
_LABELS |= {"landmark", "keypoint", "bodypart", "joint"}
_SUBJECTS = {"file", "filename", "recording", "doc", "document", "image", "sentence", "paragraph", "page", "frame"}
_SUBJECTS |= {"scan", "slide"}


@dataclass(frozen=True)
class RegionPlan:
    bounds: Bounds
    rater: str
    subject: list[str]  # none where the sheet is of one subject
    label: str | None
    question: str | None
    others: list[str]  # columns with no role yet; one of them may hold the text

    @property
    def columns(self) -> dict[str, Any]:
        """The plan in the form of the option `columns`."""
        single = {key: name for key, name in (("label", self.label), ("question", self.question)) if name}
        return {"subject": self.subject, "rater": self.rater} | _as_option(self.bounds) | single


def is_of_a_region(name: str) -> bool:
    """Tell whether a heading describes one region, as `span_id` and `label` do."""
    return not (_OF_A_REGION | _LABELS).isdisjoint(words(name))


def names_subjects(name: str) -> bool:
    return is_id_name(name) or has_role(name, "condition") or not _SUBJECTS.isdisjoint(words(name))


def _free_columns(top: Frame, rules: FileRules) -> list[str]:
    """List the columns to which the caller gave no role."""
    given = {top.find(name, f"/columns/{key}") for key, names in rules.columns.items() for name in names_in(names)}
    return [name for name in top.columns if name not in given]


def choose_bounds(top: Frame, rules: FileRules) -> Bounds:
    free = _free_columns(top, rules)
    fitting = fitting_bounds(top, free, rules) or (rising_pairs(top, free) if len(top.columns) > 3 else [])
    if not fitting:
        raise bad_file(
            f"The file holds no regions that are read: of its columns, {show_some(list(top.columns))}, none are a "
            "start and an end, a box's corners or a point. If some are, name them in `columns.start` and "
            "`columns.end`, or in `columns.point`. For labels on whole subjects, use /v1/report."
        )
    if len(fitting) > 1:
        choices = (
            _choice(show_some([name for names in bounds.values() for name in names]), _as_option(bounds))
            for bounds in fitting
        )
        raise ask("Several columns could say where a region lies.", choices)
    return fitting[0]


def _as_option(bounds: Bounds) -> dict[str, Any]:
    return {key: names[0] if len(names) == 1 else names for key, names in bounds.items()}


def _choice(label: str, columns: dict[str, Any]) -> Choice:
    return Choice(label, {"columns": columns})


class Planner:
    """`frame` has all the rows, since a sheet that is sorted by rater shows no shared subject in its first ones."""

    def __init__(self, frame: Frame, bounds: Bounds, rules: FileRules, paths: PathParts) -> None:
        self.frame, self.bounds, self.rules, self._paths = frame, bounds, rules, paths
        given = {key: names for key, names in rules.columns.items() if key != "ignore"}
        taken = {REST, *names_in(bounds), *(frame.find(name, "") for name in names_in(given))}
        self.free = [name for name, cells in frame.columns.items() if name not in taken and any(cells.values)]

    def plan(self) -> RegionPlan:
        rater = self._given("rater") or self._rater()
        self.free = [name for name in self.free if not (name == FILE and rater in self._paths)]
        label, question = self._label(), self._given("question") or self._take(self._questions())
        if "subject" in self.rules.columns:
            subject = [self.frame.find(name, "/columns/subject") for name in self.rules.columns["subject"]]
        else:
            subject = self._subject(rater, has_label=label is not None)
        if rater in self._paths:
            rater, subject = self._by_paths(subject)
        self._check_one_round(rater, subject, [name for name in (label, question) if name])
        if label is None:
            self._check_no_label_is_left(subject, rater)
        return RegionPlan(self.bounds, rater, subject, label, question, [n for n in self.free if n not in subject])

    def _by_paths(self, subject: list[str]) -> tuple[str, list[str]]:
        """Find the part of the paths that names the rater. The rest names the subject, where its columns do not."""
        files = self.frame.columns[FILE].mapped(self._paths[FILE].names.index)
        subjects = combined(constant(None, len(self.frame)), *(self.frame.columns[name] for name in subject))
        owners = owners_of(self._paths, np.array(files.values)[files.codes], subjects, self._given("rater"))
        self.frame = with_path_columns(self.frame, self._paths, {"rater": owners.part})
        recur = count_distinct(subjects, self.frame.columns[owners.part]) < count_distinct(subjects, files)
        return owners.part, [*subject, REST] if recur and "subject" not in self.rules.columns else subject

    def _given(self, key: str) -> str | None:
        name = self.rules.columns.get(key)
        if type(name) is list and len(name) > 1:
            raise refusal(f"/columns/{key}", "invalid", f"A region has one {key}, so name one column.")
        return None if name is None else self.frame.find(name[0] if type(name) is list else name, f"/columns/{key}")

    def _take(self, names: Iterable[str]) -> str | None:
        name = next(iter(names), None)
        if name is not None:
            self.free.remove(name)
        return name

    def _varying(self) -> list[str]:
        return [name for name in self.free if len(self.frame.columns[name].values) > 1]

    def _different(self, names: Iterable[str]) -> list[str]:
        """Of columns that group the rows alike, such as an id and a name, keep the first."""
        columns, kept = self.frame.columns, list[str]()
        for name in names:
            n = len(columns[name].values)
            if not any(n == len(columns[o].values) == count_distinct(columns[name], columns[o]) for o in kept):
                kept.append(name)
        return kept

    def _one_of(self, names: list[str], key: str) -> str | None:
        if len(names := self._different(names)) > 1:
            raise self._which(names, key)
        return self._take(names)

    def _which(self, names: list[str], key: str, *more: Choice) -> Refusal:
        choices = [*(_choice(f"The {key} is {show(name)}", {key: name}) for name in names[: 8 - len(more)]), *more]
        return ask(f"Which column is the {key}? Name it in `columns.{key}`.", choices)

    def _rater(self) -> str:
        varying = self._varying()
        headed = [name for name in varying if is_rater_name(name) and not is_attribute_name(name)]
        people = [name for name in headed if not has_role(name, "condition")] or headed
        if rater := self._one_of(people, "rater") or self._take(name for name in varying if name == FILE):
            return rater
        columns = self.frame.columns
        able = [n for n in varying if is_filled(columns[n]).all() and not (is_id_name(n) or self._holds_levels(n))]
        if not able or any(has_role(name, "rater") for name in self.free):
            message = "The file has one rater. Send a column of raters, or a file for each."
            raise bad_file(message, "rater_count")
        able.sort(key=lambda name: (is_of_a_region(name), len(columns[name].values)))
        if not self._is_plainly_the_rater(able[0]):
            raise self._which(able, "rater")
        self.free.remove(able[0])
        return able[0]

    def _is_plainly_the_rater(self, name: str) -> bool:
        """One other column is left to be the subject, and in a subject these raters often mark the same bounds."""
        columns = self.frame.columns
        left = [n for n in self._varying() if n != name and not (is_of_a_region(n) or self._holds_levels(n))]
        left = [n for n in left if len(columns[n].values) < len(self.frame) and not self._is_text(n)]
        if len(left) != 1 or len(columns[left[0]].values) <= len(columns[name].values):
            return False
        place = [columns[n] for n in (left[0], *(n for names in self.bounds.values() for n in names))]
        return count_distinct(*place, columns[name]) > 1.05 * count_distinct(*place)

    def _holds_levels(self, name: str) -> bool:
        return self.rules.holds_levels(self.frame.columns[name])

    def _label(self) -> str | None:
        if given := self._given("label"):
            return given
        holding = list(filter(self._holds_levels, self.free))
        headed = [name for name in self.free if _LABELS.intersection(words(name)) and not self._is_text(name)]
        headed = [name for name in headed if not is_id_name(name)] or headed
        plain = [name for name in headed if name.casefold() == "label"]
        return self._one_of([name for name in holding if name in headed] or holding or plain or headed, "label")

    def _is_text(self, name: str) -> bool:
        return is_free_text(self.frame.columns[name]) or not {"text", "quote", "word"}.isdisjoint(words(name))

    def _check_no_label_is_left(self, subject: list[str], rater: str) -> None:
        """Ask about any column that could be the label, since without it the F1 would be of place alone."""
        columns = self.frame.columns
        record = combined(*(columns[name] for name in (*subject, rater)))
        able = [
            name
            for name in self._varying()
            if len(columns[name].values) <= len(self.frame) / 2
            and not (self._is_text(name) or is_constant_within(columns[name], record))
        ]
        if able:
            ignored = [*self.rules.columns.get("ignore", ()), *able]
            raise self._which(able, "label", _choice("The regions have no labels", {"ignore": ignored}))

    def _questions(self) -> list[str]:
        names = self._varying()
        return [
            n
            for n in names
            if n.casefold() in ("tier", "layer")
            or (has_role(n, "question") and not is_id_name(n) and not self._is_text(n))
        ]

    def _subject(self, rater: str, has_label: bool) -> list[str]:
        columns = self.frame.columns
        # A subject is shared by raters, which a row number or a region's own id is not.
        shared = [
            name
            for name in self._varying()
            if count_distinct(columns[name], columns[rater]) > len(columns[name].values)
            and is_filled(columns[name]).mean() > 0.5
            and not (is_unnamed(name) or is_of_a_region(name))
        ]
        headed = self._different(
            sorted(filter(names_subjects, shared), key=lambda name: (name == FILE, self._is_text(name)))
        )
        if not headed:
            if not shared:
                return self._no_shared_subject()
            if len(shared) == 1 and has_label:
                return shared
            whole = _choice("All the rows are of one subject", {"subject": []})
            raise self._which(self._different(shared), "subject", whole)
        if len(headed) == 1:
            return headed
        choices = [_choice(f"A subject is {show_some(headed)} together", {"subject": headed})]
        choices += [_choice(f"A subject is {show(name)}", {"subject": name}) for name in headed]
        raise ask(f"{show_some(headed)} could each name the subject. Name it in `columns.subject`.", choices)

    def _no_shared_subject(self) -> list[str]:
        """A column of subjects that no two raters share is kept, so that this is what the refusal says."""
        return [
            name
            for name in self._varying()
            if is_id_name(name) and len(self.frame.columns[name].values) < len(self.frame)
        ][:1]

    def _check_one_round(self, rater: str, subject: list[str], labels: list[str]) -> None:
        """A rater's second reading, or a second view of one region, would otherwise be added to their first."""
        columns = self.frame.columns
        record = combined(*(columns[name] for name in (*subject, rater)))
        region = combined(record, *(columns[name] for name in (*names_in(self.bounds), *labels)))
        has_copies = bool(labels) and len(region.values) < 0.9 * len(self.frame)
        for name in (name for name in self._varying() if name not in subject):
            cells = columns[name]
            parts_copies = has_copies and len(cells.values) <= 6 and count_distinct(region, cells) == len(self.frame)
            is_round = has_role(name, "round") and not is_constant_within(cells, record)
            if parts_copies or is_round:
                apart = _choice(f"Each {show(name)} is a subject of its own", {"subject": [*subject, name]})
                only = [Choice(f"Only {show(v)}", self.rules.narrowed(name, [as_text(v)])) for v in cells.values[:6]]
                ignored = _choice(f"Ignore {show(name)}", {"ignore": [*self.rules.columns.get("ignore", ()), name]})
                choices = [apart, *only] if is_round else [*only, apart]
                raise ask(f"Raters marked a subject in more than one {show(name)}.", [*choices, ignored])
