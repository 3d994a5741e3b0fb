"""The two sides of a comparison."""

from typing import Any

from kappa_service.analyses.report.wording import limits_of
from kappa_service.render.dots import Dot, DotPlot
from kappa_service.results.compare import Comparison
from kappa_service.words import listed, name_of, quoted, rater_name


def names_of(answer: Comparison) -> tuple[str, str]:
    """Name the sides by what differs between them: their group, question, sheet, rows, file or raters."""
    reading = answer.reading
    own: list[dict[str, Any]] = [reading.options.get(side, {}) if reading else {} for side in "ab"]
    candidates = [[name_of(side.get(key, "")) for side in own] for key in ("group", "question", "sheet")]
    candidates.append([", ".join(map(name_of, side.get("where", {}).values())) for side in own])
    if reading and len(reading.files or ()) == 2 and own[0].get("raters") == own[1].get("raters"):
        candidates.append(reading.files or [])
    candidates.append(
        [listed(list(map(rater_name, used.panel or [])), 4) for used in (answer.method_a, answer.method_b)]
    )
    return next(((a, b) for a, b in candidates if a and b and a != b), ("Side A", "Side B"))


def verdict(answer: Comparison) -> str:
    limits, (first, second) = answer.bootstrap_ci, quoted(names_of(answer))
    if limits is None or limits.lower is None or limits.upper is None:
        return ""
    if limits.lower <= 0 <= limits.upper:
        return "The difference could be chance: its interval holds 0."
    higher, lower = (first, second) if limits.lower > 0 else (second, first)
    return f"Agreement is higher for {higher} than for {lower}, by more than chance explains."


def each_side(answer: Comparison) -> DotPlot:
    sides = zip(names_of(answer), (answer.a, answer.b), strict=True)
    dots = [
        Dot(name, side.kappa, limits_of(side), (f"{side.n_subjects:,}", f"{side.n_raters:,}")) for name, side in sides
    ]
    return DotPlot("Side", "Agreement", dots, ("Subjects", "Raters"))
