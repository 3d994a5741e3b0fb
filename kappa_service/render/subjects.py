"""Each subject's agreement, as the command prints it."""

from heapq import nsmallest

from kappa_service.problems import counted
from kappa_service.render.summaries import Paragraphs, table
from kappa_service.results.subjects import Subjects
from kappa_service.words import decimal, name_of

_LOWEST_SHOWN = 12


def subjects_lines(answer: Subjects) -> Paragraphs:
    compared = [subject for subject in answer.subjects if subject.agreement is not None]
    yield [f"{counted(len(answer.subjects), 'subject')}, {len(compared):,} with answers to compare"]
    yield table("Questions", [(question.question, question.measure) for question in answer.questions])
    rows = [
        (
            name_of(subject.subject),
            decimal(subject.agreement),
            ", ".join(f"{name} {decimal(own)}" for name, own in subject.by_question.items() if own is not None)
            * (len(answer.questions) > 1),
        )
        for subject in nsmallest(_LOWEST_SHOWN, compared, key=lambda subject: subject.agreement or 0)
    ]
    yield table("The least agreement (--csv gives every subject's)", rows)
