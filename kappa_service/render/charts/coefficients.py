"""The headline figure, and those that stand beside it."""

from collections.abc import Sequence

from kappa_service.analyses.report.wording import limits_of, title
from kappa_service.render.dots import Dot, DotPlot
from kappa_service.results.base import Heading
from kappa_service.results.estimate import Coefficient, Estimate
from kappa_service.results.icc import IccAnswer
from kappa_service.results.intervals import ZTest
from kappa_service.results.judges import Judges
from kappa_service.results.pairwise import Pairwise
from kappa_service.words import percent, span

_VERDICTS = {
    "above": "Agreement clears the bar of {}: its whole interval lies above it.",
    "below": "Agreement falls short of the bar of {}: its whole interval lies below it.",
    "inconclusive": "It is not settled whether agreement clears the bar of {}, which lies inside its interval.",
}
_CREDITED = {"masi": "sets that overlap", "tree": "levels on the same branch"}
_CREDITED |= {"character-edit": "texts that differ by few characters", "word-edit": "texts that differ by few words"}
_LIKE_CHANCE = {
    "brennan-prediger": "Takes every level as equally likely by chance",
    "gwet": "Expects little by chance where one level prevails",
}


def plain_title(answer: Coefficient | IccAnswer | Pairwise | Judges) -> str:
    return in_plain_words(title(answer))


def in_plain_words(coefficient: str) -> str:
    return coefficient.replace("MASI distance", "for sets of labels")


def verdict_on_bar(test: ZTest | None) -> str:
    if test is None or test.verdict is None:
        return ""
    return _VERDICTS[test.verdict].format(f"{test.null_kappa or 0:g}")


def is_exact(answer: Heading) -> bool:
    """Tell whether only exact matches count as agreement."""
    return answer.weights == "unweighted" or answer.metric == "nominal"


def credit_of(answer: Heading) -> str:
    """Return what counts as agreement, as the start of a sentence."""
    if is_exact(answer):
        return "Counting exact matches"
    return f"With credit for {_CREDITED.get(answer.metric or str(answer.weights), 'near misses')}"


def about_agreement(answer: Coefficient) -> str:
    """Give the interval of the observed agreement, and say so if more than exact matches count."""
    credit = "" if is_exact(answer) else credit_of(answer)
    return ". ".join(filter(None, [span(getattr(answer, "p_o_ci", None), percent), credit]))


def coefficients(answers: Sequence[Coefficient | IccAnswer]) -> DotPlot:
    has_shares = all(isinstance(answer, Coefficient) for answer in answers)
    dots = [
        Dot(
            plain_title(answer),
            answer.kappa,
            limits_of(answer),
            (percent(answer.p_o), percent(answer.p_e)) if has_shares and isinstance(answer, Coefficient) else (),
            _meaning(answer),
        )
        for answer in answers
    ]
    notes, test = ("Raters agreed", "Expected by chance") if has_shares else (), answers[0].test
    return DotPlot("Coefficient", "Value", dots, notes, rule=test.null_kappa if test and test.verdict else None)


def each_depth(answer: Estimate) -> DotPlot:
    dots = [
        Dot(f"Depth {row.depth}", row.kappa, row.bootstrap_ci, (f"{row.n_levels:,}", percent(row.p_o)))
        for row in answer.by_depth or []
    ]
    return DotPlot("Labels cut to", "Kappa", dots, ("Levels", "Raters agreed"))


def _meaning(answer: Coefficient | IccAnswer) -> str:
    if isinstance(answer, IccAnswer):
        return "The share of the variance that lies between subjects"
    if answer.estimator in _LIKE_CHANCE:
        return _LIKE_CHANCE[answer.estimator]
    return "With more credit for near misses" if answer.weights == "quadratic" else credit_of(answer)
