"""Many variables as one table with one methods paragraph, for a paper. The rows keep the order of the batch."""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from kappa_service import __version__
from kappa_service.analyses.report.wording import interval_source, limits_of, title
from kappa_service.problems import counted
from kappa_service.render.dots import Dot, DotPlot
from kappa_service.render.sheets import main_figure
from kappa_service.results.base import Answer, Headline
from kappa_service.results.batch import Batch, BatchResult
from kappa_service.results.estimate import Coefficient
from kappa_service.results.icc import IccAnswer
from kappa_service.results.report import Report
from kappa_service.stats.estimators import ESTIMATORS
from kappa_service.words import NO_FIGURE, decimal, for_people, listed, name_of, percent, quoted, span

N_TEXT_COLUMNS = 3  # The rest hold numbers.
_MARKUP = re.compile(r"[\\`*_\[\]<>|&~$^@]|(?<=\w):(?=//)|(?<=www)\.")


@dataclass(frozen=True)
class Variable:
    """One row: a headline, with the answer that it leads and the coefficient that it is, if it is one."""

    name: str
    headline: Headline | None = None
    answer: Answer | None = None
    figure: Coefficient | IccAnswer | None = None

    @property
    def measure(self) -> tuple[str, str]:
        """The coefficient's name, and its weights or metric."""
        if isinstance(self.figure, IccAnswer):
            return f"ICC({self.figure.form[-1]},1)", NO_FIGURE
        if self.figure is None:
            return self.headline.name if self.headline else "Not analysed", NO_FIGURE
        name, _, weights = title(self.figure).removesuffix(")").rpartition(" (")
        return name, weights.removesuffix(" weights").replace("unweighted", "none")

    @property
    def coefficient_in_words(self) -> str:
        if isinstance(self.answer, Report) and self.answer.method.coefficient:
            return self.answer.method.coefficient
        if isinstance(self.figure, IccAnswer):
            return f"the intraclass correlation {self.measure[0]} (Shrout and Fleiss 1979)"
        if self.figure:
            return f"{title(self.figure).removesuffix(')')}; {ESTIMATORS[self.figure.estimator].source})"
        return f"the figure in the table ({self.measure[0]})"

    @property
    def procedure(self) -> list[str]:
        if isinstance(self.answer, Report):
            return self.answer.method.procedure or []
        if self.figure is None or (limits := limits_of(self.figure)) is None:
            return []
        units = "clusters" if self.figure.n_clusters else "subjects"
        return [f"The interval comes from {interval_source(limits, units)}."]


def _variables_of(result: BatchResult) -> Iterator[Variable]:
    name, body = name_of(result.id), result.body
    if not (isinstance(body, Answer) and body.headlines):
        yield Variable(name)
        return
    main = main_figure(body)
    figure = main if isinstance(main, Coefficient | IccAnswer) else None
    for headline in body.headlines:
        yield Variable(name, headline, body, figure if figure and headline.name == title(figure) else None)


def variables_in(answer: Answer) -> list[Variable]:
    alone = BatchResult(id=getattr(answer, "question", None) or "Rating", status=200, body=answer)
    results = answer.results if isinstance(answer, Batch) else [alone]
    return [variable for result in results for variable in _variables_of(result)]


def paper_table(variables: Sequence[Variable]) -> list[list[str]]:
    """Return the header and the rows. The header gives the intervals' level, unless they differ in it."""
    levels = {v.headline.confidence for v in variables if v.headline and v.headline.confidence}
    interval = f"{100 * min(levels):g}% interval" if len(levels) == 1 else "Interval"
    rows = [["Variable", "Coefficient", "Weights", "Subjects", "Raters", "Exact agreement", "Estimate", interval]]
    for variable in variables:
        cells = [NO_FIGURE] * 5
        if headline := variable.headline:
            limits = span(headline.interval)
            limits += f" ({100 * headline.confidence:g}%)" if limits and headline.confidence and len(levels) > 1 else ""
            n_raters = getattr(variable.figure or variable.answer, "n_raters", None)
            exact = percent(getattr(variable.figure, "exact_agreement", None))
            raters = f"{n_raters:,}" if n_raters else NO_FIGURE
            cells = [f"{headline.n_subjects:,}", raters, exact, decimal(headline.value), limits or NO_FIGURE]
        rows.append([variable.name, *variable.measure, *cells])
    return rows


def methods_paragraph(variables: Sequence[Variable]) -> str:
    """Say each thing once, and name the variables that it holds for unless it holds for all."""
    measured = [variable for variable in variables if variable.headline and variable.headline.value is not None]
    if not measured:
        return "Agreement could not be measured on any variable."
    by_coefficient: dict[str, list[str]] = defaultdict(list)
    by_sentence: dict[str, list[str]] = defaultdict(list)
    for variable in measured:
        by_coefficient[variable.coefficient_in_words].append(variable.name)
        for sentence in variable.procedure:
            by_sentence[for_people(sentence)].append(variable.name)
    everything = list(dict.fromkeys(variable.name for variable in measured))
    uses = [f"by {words}{_which(names, everything, ' for ')}" for words, names in by_coefficient.items()]
    sentences = [f"Agreement on {counted(len(everything), 'variable')} was measured {'; '.join(uses)}."]
    for sentence, names in by_sentence.items():
        which = _which(names, everything, "For ")
        sentences.append(f"{which}, {sentence[0].lower()}{sentence[1:]}" if which else sentence)
    if undefined := list(dict.fromkeys(v.name for v in variables if v.name not in everything)):
        sentences.append(f"There was no figure for {listed(quoted(undefined), len(undefined))}.")
    if any(getattr(variable.figure, "exact_agreement", None) is not None for variable in measured):
        sentences.append("Exact agreement is how often two ratings of a subject were the same, whatever the weights.")
    return " ".join([*sentences, f"All figures were computed with kappa-service {__version__}."])


def _which(names: list[str], everything: list[str], lead: str) -> str:
    """Name some of the variables, by those that are left out if that is far shorter."""
    names = list(dict.fromkeys(names))
    if not (rest := [name for name in everything if name not in names]):
        return ""
    if len(names) > 2 * len(rest) + 1:
        return f"{lead}all but {listed(quoted(rest), len(rest))}"
    return lead + listed(quoted(names), len(names))


def paper_figure(variables: Sequence[Variable]) -> DotPlot:
    dots = [
        Dot(v.name, headline.value, headline.interval, (f"{headline.n_subjects:,}",), _measure_in_brief(v))
        if (headline := v.headline)
        else Dot(v.name, None, notes=(NO_FIGURE,), absent="not analysed")
        for v in variables
    ]
    return DotPlot("Variable", "Agreement", dots, ("Subjects",))


def _measure_in_brief(variable: Variable) -> str:
    return ", ".join(part for part in variable.measure if part not in (NO_FIGURE, "none"))


def as_markdown(answer: Answer) -> str:
    variables = variables_in(answer)
    header, *rows = ([_escaped(cell) for cell in row] for row in paper_table(variables))
    rule = ["---" if column < N_TEXT_COLUMNS else "---:" for column in range(len(header))]
    table = "".join(f"| {' | '.join(row)} |\n" for row in (header, rule, *rows))
    methods = for_people(answer.methods) if isinstance(answer, Report) else methods_paragraph(variables)
    return f"{table}\n{_escaped(methods)}\n"


def _escaped(text: str) -> str:
    """Users' text must stay text, on one line and with no control characters."""
    return _MARKUP.sub(r"\\\g<0>", re.sub(r"[\x00-\x1f\x7f-\x9f\u2028\u2029]+", " ", text))
