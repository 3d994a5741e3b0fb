"""Each subject's own agreement."""

from typing import Annotated

from kappa_service.results.base import Answer, Figure, Name, Result


class SubjectAgreement(Result, gc=False):
    subject: Name
    n_raters: Annotated[int, "Those who answered any of its questions, or submitted the task."]
    agreement: Annotated[Figure, "From 0 to 1: the mean over its questions. null until two raters have answered."]
    by_question: Annotated[dict[str, Figure], "null with fewer than two ratings, or where nobody marked a region."]
    group: Name | None = None
    cluster: Name | None = None


class QuestionMeasure(Result, kw_only=True):
    question: str
    measure: Annotated[str, "How two answers were compared. For a person; its wording may change."]
    n_subjects: Annotated[int, "Subjects with a figure for it."]


class Subjects(Answer, kw_only=True):
    questions: list[QuestionMeasure]
    subjects: Annotated[list[SubjectAgreement], "Every subject, in the order sent."]
