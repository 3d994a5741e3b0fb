"""Each subject's agreement across its questions."""

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np

from kappa_service.analyses.subjects.questions import Scored, scored
from kappa_service.arrays import Floats, Ints, distinct, totals
from kappa_service.lazy import lazy
from kappa_service.limits import check_limit
from kappa_service.problems import Refusal, pointer_to
from kappa_service.results.base import Figure, Notice, figures
from kappa_service.results.subjects import QuestionMeasure, SubjectAgreement, Subjects
from kappa_service.study.coded import Coded
from kappa_service.study.options import Fields
from kappa_service.study.submissions import Submissions

_DECIMALS = 12  # so that 3 pairs in 5 meet a caller's bar of 0.6


def read_questions(fields: Fields) -> dict[str, Scored]:
    """Score a request's one question, or each of its `questions`, whose own fields lie over those beside them."""
    shared = {name: value for name, value in fields.items() if name != "questions"}
    if "questions" not in fields:
        return {"rating": scored(shared)}
    questions = {}
    for name, own in fields["questions"].items():
        try:
            questions[name] = scored(shared | own)
        except Refusal as error:
            problems = (problem.under(pointer_to("questions", name)) for problem in error.problems)
            raise Refusal(problems, error.status) from None
    return questions


class _Roll:
    """The subjects of all the questions, in the order in which they come. 7 and "7" are one id."""

    def __init__(self, first: Sequence[Any], are_tasks: bool) -> None:
        self.names, self._are_tasks = list(first), are_tasks
        self._last = first, np.arange(len(first))

    def numbers(self, subjects: Sequence[Any]) -> Ints:
        """Return each subject's place in `names`, adding those that are new."""
        if subjects != self._last[0]:  # Most questions have the very same subjects.
            self._last = subjects, np.fromiter(map(self._place, subjects), np.intp, len(subjects))
        return self._last[1]

    @lazy
    def _number(self) -> dict[str, int]:
        return {str(name): place for place, name in enumerate(self.names)}

    def _place(self, subject: Any) -> int:
        key = str(subject)
        if key not in self._number:
            # An export's reader names each item of a task "task / item".
            if self._are_tasks and (task := key.rpartition(" / ")[0]) in self._number:
                return self._number[task]
            self._number[key] = len(self.names)
            self.names.append(subject)
        return self._number[key]


def subjects(
    questions: Mapping[str, Scored],
    submissions: Submissions | None = None,
    has_all_answers: bool = True,
    notices: Sequence[Notice] = (),
) -> Subjects:
    """List every subject with the mean of its questions' figures.

    Raters who all left a subject blank agree, unless they may have answered a question that is not among these.
    """
    if submissions is None:
        roll, submitted = _Roll(next((own.subjects for own in questions.values()), ()), are_tasks=False), []
    else:
        tasks = {str(task): task for task in [*submissions.tasks, *submissions.subject.values]}
        roll = _Roll(list(tasks.values()), are_tasks=True)
        submitted = [(roll.numbers(submissions.subject.values)[submissions.subject.codes], submissions.rater)]
    places = [(question, roll.numbers(question.subjects)) for question in questions.values()]
    n = len(roll.names)
    check_limit("cells", n * len(questions), "figures of subjects by questions", "Send the subjects in parts.")

    by_question, is_answered = np.empty((len(questions), n)), np.zeros(n, bool)
    for row, (question, place) in zip(by_question, places, strict=True):
        compared = place[question.compared]
        row[:] = totals(compared, question.figures, n) / totals(compared, None, n)
        is_answered[place[question.answered]] = True
    has_figure = ~np.isnan(by_question)
    agreement, n_raters = np.nansum(by_question, axis=0) / has_figure.sum(axis=0), _n_raters(places, submitted, n)
    agreement[(n_raters >= 2) & ~is_answered & has_all_answers] = 1

    # A million subjects are listed a column at a time, which takes a third as long as a subject at a time.
    own_figures: list[dict[str, Figure]] = [{} for _ in range(n)]
    for name, row in zip(questions, by_question, strict=True):
        for own, value in zip(own_figures, _tidied(row), strict=True):
            own[name] = value
    groups = _names_by_subject([(question.groups, place) for question, place in places], n)
    clusters = _names_by_subject([(question.clusters, place) for question, place in places], n)
    columns = roll.names, n_raters.tolist(), _tidied(agreement), own_figures, groups, clusters
    notices = [*notices, *(notice for question in questions.values() for notice in question.notices)]
    return Subjects(
        questions=[
            QuestionMeasure(question=name, measure=question.measure, n_subjects=int(count))
            for (name, question), count in zip(questions.items(), has_figure.sum(axis=1), strict=True)
        ],
        subjects=list(map(SubjectAgreement, *columns)),
        headlines=[],
        warnings=list({notice.message: notice for notice in notices}.values()),
    )


def _tidied(agreement: Floats) -> list[Figure]:
    return figures(agreement.clip(0, 1).round(_DECIMALS))


def _n_raters(places: list[tuple[Scored, Ints]], submitted: list[tuple[Ints, Coded]], n: int) -> Ints:
    """Count each subject's raters over all its questions. Unknown raters are taken to be the same in each."""
    known = submitted + [(place[own.seen], own.seen_by) for own, place in places if own.seen_by is not None]
    counts = [totals(place[own.seen], own.n_seen, n) for own, place in places if own.seen_by is None]
    number: dict[str, int] = {}
    keys = [np.zeros(0, np.intp)]
    for subject, rater in known:
        raters = np.array([number.setdefault(str(name), len(number)) for name in rater.values], np.intp)
        keys.append(raters[rater.codes] * n + subject)
    pairs = np.concatenate(keys)
    counts.append(totals(pairs[distinct(pairs, n * len(number))[0]] % n, None, n))
    return np.asarray(np.max(counts, axis=0), np.intp)


def _names_by_subject(given: list[tuple[Coded | None, Ints]], n: int) -> list[Any]:
    """List each subject's group or cluster, from whichever question has it."""
    names = np.full(n, None)
    for column, place in given:
        if column is not None:
            names[place] = np.array(column.values, object)[column.codes]
    return list(names.tolist())
