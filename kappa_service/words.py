"""Figures, names and messages, as a person reads them."""

import json
import re
from collections import Counter
from collections.abc import Callable, Iterable, Sequence

from kappa_service import numerals
from kappa_service.results.base import Figure, Limits, Name, Value

NO_FIGURE = "\N{EN DASH}"
_LONGEST_NAME = 100

_QUOTED = re.compile(r'"(?:[^"\\\x00-\x1f]|\\["\\/bfnrt]|\\u[0-9a-f]{4})*"')
_CODE = re.compile("`|/v1/")
_SENTENCE = re.compile(rf"(?:{_QUOTED.pattern}|`[^`]*`|[^.?!]|[.?!](?!\s))+[.?!]?")


def decimal(value: Figure) -> str:
    return NO_FIGURE if value is None else _with_minus(numerals.decimal(value))


def signed(value: Figure) -> str:
    return f"+{decimal(value)}" if value is not None and round(value, 2) > 0 else decimal(value)


def percent(share: Figure) -> str:
    return NO_FIGURE if share is None else _with_minus(numerals.percent(share))


def amount(value: Figure) -> str:
    """Write a figure in the scores' own units, which may be of any size."""
    if value is None:
        return NO_FIGURE
    return _with_minus(f"{value:,.0f}" if 100 <= abs(value) < 1e12 else f"{value:z.3g}")


def p_value(value: float) -> str:
    return "p < 0.001" if value < 0.001 else f"p = {value:.{2 if value >= 0.1 else 3}f}"


def span(limits: Limits | None, write: Callable[[Figure], str] = decimal) -> str:
    if limits is None or limits.lower is None or limits.upper is None:
        return ""
    return f"{write(limits.lower)} to {write(limits.upper)}"


def _with_minus(number: str) -> str:
    return number.replace("-", "\N{MINUS SIGN}")


def name_of(label: Value | Name) -> str:
    """Write a level, a set of levels or an id, in full."""
    if isinstance(label, list):
        return " + ".join(map(name_of, label)) or "(none)"
    if isinstance(label, bool):
        return str(label).lower()
    return f"{label:.15g}" if isinstance(label, float) else str(label)


def rater_name(rater: Name) -> str:
    return f"rater {rater}" if isinstance(rater, int) else rater


def short_names(names: Iterable[str]) -> list[str]:
    """Very long names lose their middle, unless two would then read the same."""
    full = list(names)
    short = {name: name if len(name) <= _LONGEST_NAME else f"{name[:65]}…{name[-30:]}" for name in full}
    uses = Counter(short.values())
    return [short[name] if uses[short[name]] == 1 else name for name in full]


def quoted(names: Iterable[Value | Name]) -> list[str]:
    return [f"“{name}”" for name in short_names(map(name_of, names))]


def called(rater: Name) -> str:
    """Name a rater within a sentence."""
    return rater_name(rater) if isinstance(rater, int) else quoted([rater])[0]


def listed(words: Sequence[str], most: int = 6, last: str = "and") -> str:
    if len(words) > most:
        return f"{', '.join(words[: most - 1])} {last} {len(words) - most + 1:,} others"
    return f" {last} ".join(filter(None, [", ".join(words[:-1]), *words[-1:]]))


def for_people(message: str) -> str:
    """Strip a message of its advice to programmers: the later sentences that name an option or an endpoint.

    Users' own names stand in double quotes, as JSON, and keep whatever they hold.
    """
    sentences = _SENTENCE.findall(message)
    kept = sentences[:1] + [sentence for sentence in sentences[1:] if not _CODE.search(_QUOTED.sub("", sentence))]
    return re.sub(
        f"{_QUOTED.pattern}|`", lambda match: "" if match[0] == "`" else f"“{json.loads(match[0])}”", "".join(kept)
    )
