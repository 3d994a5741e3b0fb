"""Each answer in a few paragraphs of plain text, to stand under its headlines."""

from collections.abc import Iterable, Iterator, Sequence

from kappa_service.problems import counted
from kappa_service.render import advice
from kappa_service.render.charts import spot_checks
from kappa_service.render.charts.judges import has_decisions
from kappa_service.results.base import Answer, Figure, Heading, Headline, Limits
from kappa_service.results.batch import Batch
from kappa_service.results.compare import Comparison
from kappa_service.results.consensus import Consensus
from kappa_service.results.disputed import Disputed
from kappa_service.results.estimate import Estimate
from kappa_service.results.icc import IccAnswer
from kappa_service.results.inspection import Inspection
from kappa_service.results.judges import Candidate, Judged, Judges
from kappa_service.results.pairwise import Pairwise
from kappa_service.results.raters import Raters
from kappa_service.results.regions import LevelF1, Regions
from kappa_service.results.report import Report
from kappa_service.results.retest import Retest
from kappa_service.words import amount, decimal, name_of, percent, rater_name, signed, span

_ROWS_SHOWN = 12

Paragraphs = Iterator[Iterable[str]]  # The first goes on from the headlines, with no blank line.
Scored = tuple[str, Figure, Limits | None]


def summary(answer: Answer, paragraphs: Iterable[Iterable[str]]) -> Iterator[str]:
    """Yield the lines of a whole summary: the headlines, these paragraphs, the reading and the warnings."""
    first, *rest = map(list, paragraphs)
    whole = [
        [*map(_headline, answer.headlines), *first],
        *rest,
        [answer.reading.summary] if answer.reading else [],
        [f"Warning: {warning.message}" for warning in answer.warnings],
    ]
    for i, lines in enumerate(filter(None, whole)):
        yield from ([""] if i else []) + lines


def of_estimate(answer: Estimate) -> Paragraphs:
    yield from (_size(answer), _by_level(answer), _by_group(answer))


def of_icc(answer: IccAnswer) -> Paragraphs:
    yield from (_size(answer), _by_group(answer))


def of_report(answer: Report) -> Paragraphs:
    yield _size(answer.primary)
    yield _by_level(answer.primary) if isinstance(answer.primary, Estimate) else ()
    yield from _each_rater(answer.raters) if answer.raters and len(answer.raters.raters) > 2 else ()
    yield _against_themselves(answer.retest) if answer.retest else ()
    yield from (*_candidates(answer.judges), _candidates_by_group(answer.judges)) if answer.judges else ()
    yield from (_by_group(answer), advice.on_report(answer))


def of_raters(answer: Raters) -> Paragraphs:
    yield from (_size(answer), *_each_rater(answer))
    yield _scored(
        "By rater and group",
        [
            (f"{rater_name(rater.rater)}, {name_of(group.group)}", group.kappa, group.bootstrap_ci)
            for rater in answer.raters
            for group in rater.groups or ()
        ],
    )


def of_pairs(answer: Pairwise) -> Paragraphs:
    pairs = [(" and ".join(map(rater_name, pair.raters)), pair.kappa, pair.bootstrap_ci) for pair in answer.pairs]
    yield from (_size(answer), _scored("By pair", pairs))


def of_retest(answer: Retest) -> Paragraphs:
    groups = [(name_of(g.group), g.intra.kappa, g.intra.bootstrap_ci) for g in answer.groups or () if g.intra]
    yield from (_size(answer), _against_themselves(answer), _scored("Within raters, by group", groups))
    yield advice.messages(answer)


def of_regions(answer: Regions) -> Paragraphs:
    yield _size(answer)
    yield _scored("By level", [(name_of(row.level), row.f1, Limits(row.lower, row.upper)) for row in answer.by_level])
    rows: list[tuple[str, Regions | LevelF1]] = [("All", answer)]
    rows += [(name_of(row.level), row) for row in answer.by_level if len(answer.levels) > 1]
    yield _scored("Dice", [(name, d.value, Limits(d.lower, d.upper)) for name, row in rows if (d := row.dice)])
    yield table("Boundary distance", [(name, amount(row.boundary.mean)) for name, row in rows if row.boundary])
    yield table("Mean distance", [(name, amount(row.mean_distance)) for name, row in rows if row.mean_distance_ci])
    groups = [(name_of(group.group), group.labelled) for group in answer.groups or ()]
    yield _scored("By group", [(name, f1.f1, Limits(f1.lower, f1.upper)) for name, f1 in groups])
    yield advice.messages(answer)


def of_judges(answer: Judges) -> Paragraphs:
    yield from (_size(answer), *_candidates(answer), _candidates_by_group(answer), advice.on_judges(answer))


def _candidates_by_group(answer: Judges) -> Iterator[str]:
    return _scored(
        "Against the people, by group",
        [
            (f"{rater_name(candidate.rater)}, {name_of(group.group)}", group.kappa_candidate, group.kappa_candidate_ci)
            for candidate in answer.candidates
            for group in candidate.groups or ()
        ],
    )


def of_comparison(answer: Comparison) -> Paragraphs:
    sides = {"a": answer.a, "b": answer.b}
    yield (f"{name}: {_with_interval(side.kappa, side.bootstrap_ci)}" for name, side in sides.items())
    yield _scored("By group", [(name_of(g.group), g.difference, g.bootstrap_ci) for g in answer.groups or ()])


def of_disputes(answer: Disputed) -> Paragraphs:
    rows = [
        (name_of(subject.subject), ", ".join(f"{name_of(votes.level)} x{votes.count}" for votes in subject.votes))
        for subject in answer.subjects
    ]
    yield from (_size(answer), table(f"{counted(answer.n_disputed, 'subject')} disputed; the worst first", rows))


def of_consensus(answer: Consensus) -> Paragraphs:
    doubtful = sorted(answer.subjects, key=lambda subject: subject.support)[:_ROWS_SHOWN]
    labels = [(name_of(s.subject), name_of(s.label), f"support {decimal(s.support)}") for s in doubtful]
    yield from (_size(answer), [answer.rationale], table("The most doubtful labels (--csv gives them all)", labels))
    yield advice.messages(answer)


def of_inspection(answer: Inspection) -> Paragraphs:
    yield [f"{answer.format}: {counted(answer.n_subjects, 'subject')}, {counted(len(answer.raters), 'rater')}"]
    for question in answer.questions:
        yield table(question.name, [(name_of(row.label), f"{row.count:,}") for row in question.labels])
    yield [problem.message for problem in answer.problems]


def of_batch(answer: Batch) -> Paragraphs:
    yield ()
    for result in answer.results:
        if isinstance(result.body, Answer):
            yield [f"{name_of(result.id)}: {line}" for line in advice.messages(result.body)[:1]]
        else:
            yield [f"{name_of(result.id)} was refused: {result.body.errors[0].message}"]
    yield advice.on_batch(answer)


def _headline(figure: Headline) -> str:
    return f"{figure.name}: {_with_interval(figure.value, figure.interval)}"


def _with_interval(value: Figure, limits: Limits | None) -> str:
    if value is None:
        return "undefined"
    if not (reach := span(limits)):
        return decimal(value)
    confidence = getattr(limits, "confidence", None)
    level = f"{100 * confidence:g}% " if confidence else ""
    return f"{decimal(value)} ({level}interval {reach})"


def _size(study: Heading | Regions | Consensus) -> Iterator[str]:
    agreement = ""
    if isinstance(study, Estimate) and study.weights == "unweighted" and study.p_o is not None:
        agreement = f"; observed agreement {percent(study.p_o)}"
    yield f"{counted(study.n_subjects, 'subject')}, {counted(study.n_raters, 'rater')}{agreement}"


def _by_level(answer: Estimate) -> Iterator[str]:
    rows = [(name_of(row.level), row.kappa, row.bootstrap_ci) for row in answer.by_level]
    yield from _scored("By depth", [(str(row.depth), row.kappa, row.bootstrap_ci) for row in answer.by_depth or []])
    yield from _scored("By level", rows if len(rows) > 2 else [])


def _by_group(answer: Estimate | IccAnswer | Report) -> Iterator[str]:
    groups = answer.groups or []
    yield from _scored(
        "By group", [(name_of(g.group) + " (not judged)" * bool(g.reason), g.kappa, g.bootstrap_ci) for g in groups]
    )
    if within := answer.within_groups:
        yield f"Within groups: {_with_interval(within.kappa, within.bootstrap_ci)}"
    if answer.homogeneity and answer.homogeneity.p_value is not None:
        yield f"Test that the groups differ: p = {answer.homogeneity.p_value:.2g}"


def _each_rater(answer: Raters) -> Paragraphs:
    heading = "Each rater against " + ("the rest" if answer.gold is None else name_of(answer.gold))
    yield _scored(heading, [(rater_name(row.rater), row.kappa, row.bootstrap_ci) for row in answer.raters])
    yield [answer.stand_in.message] if answer.stand_in and answer.stand_in.message else []


def _against_themselves(answer: Retest) -> Iterator[str]:
    rows = [(rater_name(row.rater), row.kappa, row.bootstrap_ci) for row in answer.raters]
    return _scored("Each rater against themself", rows)


def _candidates(answer: Judges) -> Paragraphs:
    if has_decisions(answer):
        yield [f"The people among themselves: {_with_interval(answer.kappa, answer.bootstrap_ci)}"]
        cells = [
            (rater_name(c.rater), signed(c.difference), span(c.bootstrap_ci), _decision(c)) for c in answer.candidates
        ]
        yield table("Each candidate's agreement with them, less their own", cells)
    for candidate in spot_checks.in_detail(answer):
        yield from _in_detail(candidate, with_errors=not has_decisions(answer))
    runs = [(rater_name(c.rater), own.kappa, own.bootstrap_ci) for c in answer.candidates if (own := c.self_agreement)]
    yield _scored("Each candidate against itself", runs)
    yield [lean.message for candidate in answer.candidates[:_ROWS_SHOWN] for lean in candidate.leans[:1]]


def _in_detail(candidate: Candidate, with_errors: bool) -> Paragraphs:
    name = rater_name(candidate.rater)
    errors = [
        (name_of(row.level), *map(percent, (row.sensitivity, row.specificity, row.precision)))
        for row in spot_checks.errors_by_level(candidate)[0]
    ]
    yield table(f"{name}: sensitivity, specificity and precision", errors if with_errors else [])
    for plot in spot_checks.corrected_figures(candidate):
        rows = [(label, plot.figure(dot), plot.interval(dot), f"(it gives {dot.notes[0]})") for label, dot in plot.rows]
        yield table(f"{name}, corrected to what people would give: {plot.label_title}", rows)


def _decision(candidate: Judged) -> str:
    if candidate.can_stand_in is not None:
        return "can stand in" if candidate.can_stand_in else "cannot stand in"
    return f"needs about {counted(candidate.more_subjects, 'more subject')}" if candidate.more_subjects else "not known"


def _scored(heading: str, rows: Sequence[Scored]) -> Iterator[str]:
    """A list too long to show keeps its lowest figures."""
    if len(rows) > _ROWS_SHOWN:
        heading, rows = f"{heading}, the lowest first", sorted(rows, key=lambda row: (row[1] is None, row[1]))
    return table(heading, [(name, decimal(value), span(limits)) for name, value, limits in rows])


def table(heading: str, rows: Sequence[Sequence[str]]) -> Iterator[str]:
    shown = rows[:_ROWS_SHOWN]
    widths = [max(map(len, column)) for column in zip(*shown, strict=True)]
    yield from [heading] if rows else ()
    for row in shown:
        yield "  " + "  ".join(map(str.ljust, row, widths)).rstrip()
    if len(rows) > len(shown):
        yield f"  and {len(rows) - len(shown):,} more (--json has them)"
