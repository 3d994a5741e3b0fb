"""An answer in a few lines, for a terminal."""

import re
from collections.abc import Iterator, Sequence

from kappa_service.headlines import headlines
from kappa_service.problems import counted
from kappa_service.render.advice import advice
from kappa_service.results.base import Answer, Figure, Heading, Limits
from kappa_service.results.batch import Batch
from kappa_service.results.compare import Comparison
from kappa_service.results.consensus import Consensus
from kappa_service.results.disputed import Disputed
from kappa_service.results.estimate import Estimate
from kappa_service.results.icc import IccAnswer
from kappa_service.results.inspection import Inspection
from kappa_service.results.judges import Candidate, Judges
from kappa_service.results.pairwise import Pairwise
from kappa_service.results.problems import ProblemDocument
from kappa_service.results.raters import Raters
from kappa_service.results.regions import Regions
from kappa_service.results.report import Report
from kappa_service.results.retest import Retest
from kappa_service.results.sample_size import SampleSize
from kappa_service.words import decimal, name_of, percent, rater_name, signed, span

_ROWS_SHOWN = 12
_CONTROL = re.compile(r"[\x00-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069]")

Scored = tuple[str, Figure, Limits | None]


def printable(line: str) -> str:
    """Users' labels must not move the cursor, or change the terminal's colours or direction."""
    return _CONTROL.sub(lambda found: ascii(found[0])[1:-1], line)


def summary(answer: Answer) -> Iterator[str]:
    paragraphs = [
        [f"{figure.name}: {_with_interval(figure.value, figure.interval)}" for figure in headlines(answer)]
        + list(_size(answer)),
        *(list(part) for part in _details(answer)),
        list(_groups(answer)),
        advice(answer),
        [answer.reading.summary] if answer.reading else [],
        [f"Warning: {warning.message}" for warning in answer.warnings],
    ]
    for i, lines in enumerate(filter(None, paragraphs)):
        yield from ([""] if i else []) + lines


def _with_interval(value: Figure, limits: Limits | None) -> str:
    if value is None:
        return "undefined"
    if not (reach := span(limits)):
        return decimal(value)
    confidence = getattr(limits, "confidence", None)
    level = f"{100 * confidence:g}% " if confidence else ""
    return f"{decimal(value)} ({level}interval {reach})"


def _size(answer: Answer) -> Iterator[str]:
    study = answer.primary if isinstance(answer, Report) else answer
    if isinstance(study, Heading | Regions | Consensus):
        agreement = ""
        if isinstance(study, Estimate) and study.weights == "unweighted":
            agreement = f"; observed agreement {percent(study.p_o)}"
        yield f"{counted(study.n_subjects, 'subject')}, {counted(study.n_raters, 'rater')}{agreement}"


def _groups(answer: Answer) -> Iterator[str]:
    if not (isinstance(answer, Estimate | IccAnswer | Report) and answer.groups):
        return
    names = [name_of(group.group) + " (not judged)" * bool(group.reason) for group in answer.groups]
    yield from _scored(
        "By group", [(name, g.kappa, g.bootstrap_ci) for name, g in zip(names, answer.groups, strict=True)]
    )
    if within := answer.within_groups:
        yield f"Within groups: {_with_interval(within.kappa, within.bootstrap_ci)}"
    if answer.homogeneity and answer.homogeneity.p_value is not None:
        yield f"Test that the groups differ: p = {answer.homogeneity.p_value:.2g}"


def _details(answer: Answer) -> Iterator[Iterator[str] | list[str]]:
    match answer:
        case Report():
            yield from _details(answer.primary)
            yield from _details(answer.raters) if answer.raters and len(answer.raters.raters) > 2 else ()
            yield from _details(answer.retest) if answer.retest else ()
            yield from _details(answer.judges) if answer.judges else ()
        case Estimate() if len(answer.by_level) > 2:
            yield _scored("By level", [(name_of(row.level), row.kappa, row.bootstrap_ci) for row in answer.by_level])
        case Raters():
            heading = "Each rater against " + ("the rest" if answer.gold is None else name_of(answer.gold))
            yield _scored(heading, [(rater_name(row.rater), row.kappa, row.bootstrap_ci) for row in answer.raters])
            yield [answer.stand_in.message] if answer.stand_in and answer.stand_in.message else []
        case Pairwise():
            pairs = [(" and ".join(map(rater_name, p.raters)), p.kappa, p.bootstrap_ci) for p in answer.pairs]
            yield _scored("By pair", pairs)
        case Retest():
            rows = [(rater_name(row.rater), row.kappa, row.bootstrap_ci) for row in answer.raters]
            yield _scored("Each rater against themself", rows)
        case Regions():
            yield _scored("By level", [(name_of(r.level), r.f1, Limits(r.lower, r.upper)) for r in answer.by_level])
        case Judges():
            yield [f"The people among themselves: {_with_interval(answer.kappa, answer.bootstrap_ci)}"]
            cells = [
                (rater_name(c.rater), signed(c.difference), span(c.bootstrap_ci), _decision(c))
                for c in answer.candidates
            ]
            yield _table("Each candidate's agreement with them, less their own", cells)
            yield [lean.message for candidate in answer.candidates[:_ROWS_SHOWN] for lean in candidate.leans[:1]]
        case Comparison():
            sides = {"a": answer.a, "b": answer.b}
            yield [
                f"{name}: {f.name}: {_with_interval(f.value, f.interval)}"
                for name, side in sides.items()
                for f in headlines(side)
            ]
            yield [f"a less b: {_with_interval(answer.difference, answer.bootstrap_ci)}"]
        case Disputed():
            yield _table(
                f"{counted(answer.n_disputed, 'subject')} disputed; the worst first",
                [
                    (name_of(s.subject), ", ".join(f"{name_of(v.level)} x{v.count}" for v in s.votes))
                    for s in answer.subjects
                ],
            )
        case Consensus():
            doubtful = sorted(answer.subjects, key=lambda subject: subject.support)[:_ROWS_SHOWN]
            yield [answer.rationale]
            labels = [(name_of(s.subject), name_of(s.label), f"support {decimal(s.support)}") for s in doubtful]
            yield _table("The most doubtful labels (--csv gives them all)", labels)
        case SampleSize():
            yield [
                f"{counted(answer.n_subjects, 'subject')} with {counted(answer.assumptions.n_raters, 'rating')} each"
            ]
            needs = answer.by_model
            yield [
                f"{needs.guessing:,} if raters guess when unsure; {needs.latent_score:,} if subjects are borderline; "
                f"{needs.clear_or_not:,} if each subject is either clear or a guess."
            ]
        case Inspection():
            yield [f"{answer.format}: {counted(answer.n_subjects, 'subject')}, {counted(len(answer.raters), 'rater')}"]
            for question in answer.questions:
                yield _table(question.name, [(name_of(row.label), f"{row.count:,}") for row in question.labels])
        case Batch():
            for result in answer.results:
                if isinstance(result.body, ProblemDocument):
                    yield [f"{name_of(result.id)} was refused: {result.body.errors[0].message}"]
                else:
                    yield [f"{name_of(result.id)}: {line}" for line in advice(result.body)[:1]]


def _decision(candidate: Candidate) -> str:
    if candidate.can_stand_in is not None:
        return "can stand in" if candidate.can_stand_in else "cannot stand in"
    return f"needs about {counted(candidate.more_subjects, 'more subject')}" if candidate.more_subjects else "not known"


def _scored(heading: str, rows: Sequence[Scored]) -> Iterator[str]:
    """A list too long to show keeps its lowest figures."""
    if len(rows) > _ROWS_SHOWN:
        heading, rows = f"{heading}, the lowest first", sorted(rows, key=lambda row: (row[1] is None, row[1]))
    return _table(heading, [(name, decimal(value), span(limits)) for name, value, limits in rows])


def _table(heading: str, rows: Sequence[Sequence[str]]) -> Iterator[str]:
    shown = rows[:_ROWS_SHOWN]
    widths = [max(map(len, column)) for column in zip(*shown, strict=True)]
    yield from [heading] if rows else ()
    for row in shown:
        yield "  " + "  ".join(map(str.ljust, row, widths)).rstrip()
    if len(rows) > len(shown):
        yield f"  and {len(rows) - len(shown):,} more (--json has them)"
