"""Decides which tasks of an export are one subject, and which users are one rater.

A tool's ids hold only within one project of one install. Teams often give each rater their own, so ids are trusted
only as far as the tasks' content bears them out.
"""

from dataclasses import dataclass
from typing import Any

import numpy as np

from kappa_service.problems import Choice, counted, refusal, show, show_some
from kappa_service.reading.cells import as_ids, joined_ids
from kappa_service.reading.choices import ask
from kappa_service.reading.frame import FILE, cells_that, combined, count_distinct, is_constant_within
from kappa_service.reading.long import ORDER, turns
from kappa_service.reading.paths import owners_of, possible_owners
from kappa_service.reading.same_subject import FILE_NAME, check_key, every_file_shares, file_name, is_shared
from kappa_service.reading.source import FileRules
from kappa_service.reading.tools.annotations import Annotations, cannot_tell, comparable
from kappa_service.results.base import Notice
from kappa_service.study.coded import Coded
from kappa_service.study.labels import as_number
from kappa_service.study.spellings import one_spelling

_USUAL_REPEATS = 0.2  # the share of tasks or annotations that may repeat others by chance, or as second tries


@dataclass
class Matched:
    """The subject and the rater of each annotation, and the fields that they were taken from."""

    subjects: Coded
    raters: Coded
    subject_fields: list[str]
    rater_field: str
    repeats_are_tries: bool  # and not a sign that the caller's `columns.subject` joins different tasks
    notices: list[Notice]


def matched(annotations: Annotations, models: list[str], rules: FileRules) -> Matched:
    if rules.columns.get("subject") == []:
        raise refusal(
            "/columns/subject", "invalid", "An export's row is an annotation. Name a field, or leave this out."
        )
    tasks = _Tasks(annotations, models)
    given = list(map(tasks.find, rules.columns.get("subject", ())))
    key = given or tasks.likeliest_key(rules.each_subject)
    subjects, repeats_are_tries = joined_ids(list(map(tasks.column, key))), True
    if "round" not in rules.columns and tasks.joins_a_raters_tasks(subjects):
        repeats_are_tries = not given or tasks.are_alike_within(subjects)
        if repeats_are_tries and annotations.id not in key:
            subjects = tasks.with_copies_apart(subjects)
            message = f"Some tasks have the same {show_some(key)}. They are matched between raters in their order."
            tasks.notices.append(cannot_tell(message))
    if "rater" in rules.columns:
        rater = annotations.find(rules.columns["rater"], "/columns/rater")
    else:
        rater = tasks.likeliest_rater(subjects, rules.columns.get("round"))
    raters = tasks.users_by(rater) if rater in annotations.paths else as_ids(_names(annotations.fields[rater]()))
    subjects, raters, respellings = one_spelling(subjects, _with_unknown_raters(raters, subjects, tasks.notices))
    return Matched(subjects, raters, key, rater, repeats_are_tries, tasks.notices + respellings)


class _Tasks:
    def __init__(self, annotations: Annotations, models: list[str]) -> None:
        self._annotations, self._tasks = annotations, annotations.tasks
        self._files, users = annotations.columns([FILE, annotations.rater])
        self._users = as_ids(_names(users))
        self._is_person = cells_that(self._users, lambda user: user is not None and user not in models)
        # Annotations by two users, or in two files, make a subject shared. Each one with no user is someone else's.
        people = np.where(self._is_person, self._users.codes, len(self._users.values) + np.arange(len(self._users)))
        self._sources = combined(Coded(people, [None] * (people.max() + 1)), self._files)
        self._of_people = np.flatnonzero(~cells_that(self._users, models.__contains__))
        self._columns: dict[str, Coded] = {}
        self.notices: list[Notice] = []

    def find(self, name: str) -> str:
        stem = name.removesuffix(FILE_NAME)
        return self._annotations.find(stem, "/columns/subject") + name[len(stem) :]

    def column(self, name: str) -> Coded:
        """Return a field in the form in which it is compared between projects."""
        if name not in self._columns:
            stem, fields = name.removesuffix(FILE_NAME), self._annotations.fields | self._annotations.whole
            cells = self._annotations.fields[name]() if name == stem else fields[stem]().mapped(file_name)
            self._columns[name] = _names(cells) if name == self._annotations.id else cells.mapped(comparable)
        return self._columns[name]

    def _key(self, names: list[str]) -> Coded:
        return combined(*map(self.column, names))

    def _n_shared(self, key: Coded) -> int:
        return int(is_shared(key.take(self._of_people), self._sources.take(self._of_people)).sum())

    def _content(self) -> list[str]:
        """List the fields that say what was rated: those shown; or else the texts, and not flags or counts."""
        about, n_tasks = self._annotations.about, len(self._tasks.values)
        if self._annotations.shown:
            return self._annotations.shown
        varied = [name for name in about if count_distinct(self._files, self.column(name)) > n_tasks / 2]
        return [name for name in varied if as_number(self.column(name).values[0]) is None] or varied or about

    def likeliest_key(self, may_share_none: bool) -> list[str]:
        """Choose the fields that name a subject: the tool's own id where it holds, or else the tasks' content."""
        own_id, about = self._annotations.id, self._annotations.about
        if own_id is None or not about:
            return [own_id] if own_id else about
        ids, is_one_file = self.column(own_id), len(self._files.values) == 1
        if is_one_file and len(ids.values) == len(self._tasks.values) and (may_share_none or self._n_shared(ids)):
            return [own_id]
        check = check_key(ids, self._key(self._content()), self._sources)
        if check.n_edited and check.holds and not self.joins_a_raters_tasks(ids):
            self.notices += check.notices(show(own_id), "export_incomplete")
            return [own_id]
        if is_one_file and len(ids.values) < len(self._tasks.values):  # a field named "id" has replaced the task's
            keys = [[own_id], *([own_id, name] for name in about), [own_id, *about]]
            return max(keys, key=lambda key: len(self._key(key).values))
        people = (column.take(self._of_people) for column in (ids, self._files, self._sources))
        if not check.n_edited and every_file_shares(*people):
            is_repeated = self._n_subjects(about) < (1 - _USUAL_REPEATS) * len(ids.values)
            return about if is_repeated else [own_id]
        return self._checked(min([[own_id]] * (not check.n_edited) + [about, self._content()], key=self._n_subjects))

    def _checked(self, key: list[str]) -> list[str]:
        """Ask where a key matches no task between raters but some single field does, and warn of unmatched tasks."""
        n_shared, n_values = self._n_shared(self._key(key)), len(self._key(key).values)
        if not n_shared:
            content = self._content()
            forms = [[name, name + FILE_NAME] for name in content] + [[str(self._annotations.id)]]
            if shared := [next(filter(self._is_shared, own)) for own in forms if any(map(self._is_shared, own))]:
                choices = [Choice(f"Match tasks on {show(name)}", {"columns": {"subject": [name]}}) for name in shared]
                raise ask(
                    f"No two raters have a task with the same {show_some(content)}. What names a subject?", choices
                )
        elif key != [self._annotations.id] and n_shared < n_values:
            alone = counted(n_values - n_shared, "task")
            self.notices.append(cannot_tell(f"Tasks are matched on {show_some(key)}. No other rater's match {alone}."))
        return key

    def _is_shared(self, name: str) -> bool:
        return self._n_shared(self.column(name)) > 0

    def are_alike_within(self, key: Coded) -> bool:
        return all(is_constant_within(self.column(name), key) for name in self._content())

    def joins_a_raters_tasks(self, key: Coded) -> bool:
        if len(key.values) == len(self._tasks.values):
            return False
        return count_distinct(key, self._users, self._files) < count_distinct(self._tasks, self._users)

    def _copies(self, key: Coded) -> Coded:
        """Number each row by which of its user's tasks with that key in its file it is, from 1."""
        visits = combined(self._tasks, self._users)
        return turns(combined(key, self._users, self._files).codes[visits.values]).take(visits.codes)

    def _n_subjects(self, names: list[str]) -> int:
        key = self._key(names)
        return count_distinct(key, self._copies(key))

    def with_copies_apart(self, subjects: Coded) -> Coded:
        copies = self._copies(subjects)
        pairs = combined(subjects, copies)
        names = [subjects[row] if copies[row] == 1 else f"{subjects[row]} ({copies[row]})" for row in pairs.values]
        return Coded(pairs.codes, names)

    def likeliest_rater(self, subjects: Coded, round_: str | None) -> str:
        """Choose between the tool's users and the files' paths. In an install of one's own, everyone is user 1."""
        annotations, rows = self._annotations, self._is_person.nonzero()[0]
        if len(self._files.values) == 1:
            return annotations.rater
        number = {name: i for i, name in enumerate(annotations.paths[FILE].names)}
        file_numbers = np.array([number[name] for name in self._files.values])[self._files.codes]
        if annotations.rater == FILE or not len(rows):
            return owners_of(annotations.paths, file_numbers, subjects).part
        rounds = [annotations.find(round_, "/columns/round")] if round_ and round_ != ORDER else []
        users, files = self._users.take(rows), self._files.take(rows)
        visits = combined(*(column.take(rows) for column in (subjects, self._users, *annotations.columns(rounds))))
        n_repeats = n_copies = count_distinct(visits, files) - len(visits.values)
        if "created_at" in annotations.fields and all((created := annotations.fields["created_at"]()).values):
            n_repeats = min(n_copies, count_distinct(visits, created.take(rows)) - len(visits.values))
        are_numbered = all(type(user) is int for user in users.values)
        has_one_user_each = n_copies > 0 and is_constant_within(users, files)
        if has_one_user_each and n_repeats and round_ != ORDER and (are_numbered or len(users.values) == 1):
            return owners_of(annotations.paths, file_numbers, subjects).part
        # With its time unchanged, an annotation in two files is from two exports of one project, or from a copy of it.
        if has_one_user_each or (are_numbered and n_repeats > _USUAL_REPEATS * len(rows)):
            owners = possible_owners(annotations.paths, file_numbers, subjects)[0]
            choices = [
                Choice("No: each file is from another install or copy", {"columns": {"rater": owners.part}}),
                Choice("Yes: each file is a round", {"columns": {"rater": annotations.rater, "round": FILE}}),
                Choice("Yes: keep their latest answers", {"columns": {"rater": annotations.rater}}),
            ]
            names = show_some(users.values)
            raise ask(f"The users {names} rated the same tasks in several files. Are they the same people?", choices)
        return annotations.rater

    def users_by(self, part: str) -> Coded:
        """Name raters by a part of the path, with the user's name where it has several. A model keeps its own."""
        owners = self._annotations.fields[part]()
        if self._annotations.rater == FILE:
            return owners
        pairs = combined(owners, self._users)
        rows = np.array(pairs.values)
        n_users = np.bincount(owners.codes[rows], self._is_person[rows])

        def name(row: int) -> Any:
            owner, user, n_of_owner = owners[row], self._users[row], n_users[owners.codes[row]]
            if not self._is_person[row] and (user is not None or n_of_owner):
                return user
            return f"{owner} / {user}" if n_of_owner > 1 else owner

        return Coded(pairs.codes, list(map(name, rows)), has_repeats=True).without_repeats()


def _names(column: Coded) -> Coded:
    if set(map(type, column.values)) <= {str, int, type(None)}:
        return column
    return column.mapped(lambda cell: None if cell is None else comparable(cell))


def _with_unknown_raters(raters: Coded, subjects: Coded, notices: list[Notice]) -> Coded:
    """Name the annotations that have no user. Two of one subject are two people's, so neither replaces the other."""
    if None not in raters.values:
        return raters
    rows = (raters.codes == raters.values.index(None)).nonzero()[0]
    seats = turns(subjects.codes[rows])
    codes = raters.codes.copy()
    codes[rows] = len(raters.values) + seats.codes
    names = [f"unknown {seat}" for seat in seats.values]
    message = (
        f"The export names no user for {counted(len(rows), 'annotation')}, as when an account is deleted. They count "
        f"as {show_some(names, 3)} on each subject. Such a name may be several people: do not judge it as one rater."
    )
    notices.append(Notice("raters_unknown", message))
    return Coded(codes, [*raters.values, *names]).trimmed()
