"""The command's arguments."""

import argparse
import csv
import json
import math
from typing import Any

import kappa_service

_ANALYSES = [name.replace("_", "-") for name in kappa_service.__all__ if name.islower()]
_LISTS = {
    "levels": "every level in the scale's order, used or not",
    "missing": "the values that mean not rated",
    "raters": "only these raters",
    "candidates": "the models or new raters to judge",
    "panel": "the people; by default everyone who is not a candidate",
}
_NAMES = {
    "scale": "nominal, ordinal, interval, ratio or text",
    "weights": "credit for near misses, such as linear or quadratic",
    "question": "which question, where the file holds several",
    "gold": "the rater whose labels are taken as true",
    "baseline": "one of the candidates: exit 1 unless every other is no worse",
}
_ABOUT = """How well do raters agree?

  kappa-service report ratings.csv --levels yes,no    analyse a file (see: kappa-service report --help)
  kappa-service                                       serve the API and its page"""
_EXIT = (
    "Exit status: 0 for an answer, 1 if --require or --baseline is not met, 2 for bad input or a failed write, "
    "70 for a bug."
)


def server_flags(words: list[str]) -> argparse.Namespace:
    parser = argparse.ArgumentParser(
        prog="kappa-service", description=_ABOUT, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("--host", help="address to listen on (KAPPA_HOST; default 127.0.0.1)")
    parser.add_argument("--port", help="port to listen on (KAPPA_PORT; default 8000)")
    parser.add_argument("--workers", help="worker processes (KAPPA_WORKERS; default: one for each usable CPU)")
    parser.add_argument("--version", action="version", version=kappa_service.__version__)
    return parser.parse_args(words)


def analysis_flags(words: list[str]) -> argparse.Namespace:
    """`options` holds the request's fields, from every flag that sets one. A later flag wins."""
    parser = argparse.ArgumentParser(
        prog="kappa-service", description="Analyse ratings, with no server.", epilog=_EXIT, allow_abbrev=False
    )
    parser.add_argument("analysis", choices=_ANALYSES, metavar="ANALYSIS", help=", ".join(_ANALYSES))
    parser.add_argument("files", nargs="*", metavar="FILE", help="sheets, exports or folders; compare takes two")
    for name, about in (_LISTS | _NAMES).items():
        read, shown = (_listed, "A,B") if name in _LISTS else (str, "NAME")
        parser.add_argument(f"--{name}", type=read, action=_SetOptions, metavar=shown, help=about)
    parser.add_argument("--margin", type=_bar, action=_SetOptions, help="how far a candidate's kappa may fall short")
    parser.add_argument("--tolerance", type=float, action=_SetOptions, help="how far apart two scores still agree")
    parser.add_argument("--options", type=_object, action=_SetOptions, metavar="JSON", help="any fields of the request")
    parser.add_argument("--config", metavar="XML", help="a Label Studio labelling config, which supplies the levels")
    parser.add_argument("--require", type=_bar, metavar="BAR", help="exit 1 unless the interval lies above this")
    output = parser.add_mutually_exclusive_group()
    output.add_argument("--json", action="store_true", help="print the whole answer, as the API gives it")
    output.add_argument("--csv", action="store_true", help="print the answer's main list as a sheet")
    output.add_argument("--markdown", action="store_true", help="print a table and a methods paragraph for a paper")
    parser.add_argument("--svg", metavar="OUT", help="also write the chart")
    parser.add_argument("--html", metavar="OUT", help="also write the report as a page")
    parser.add_argument("--xlsx", metavar="OUT", help="also write the main list as a workbook, where text stays text")
    return parser.parse_intermixed_args(_with_values_attached(words), argparse.Namespace(options={}))


class _SetOptions(argparse.Action):
    def __call__(self, parser: Any, namespace: argparse.Namespace, values: Any, option_string: Any = None) -> None:
        namespace.options |= values if self.dest == "options" else {self.dest: values}


def _with_values_attached(words: list[str]) -> list[str]:
    """argparse would take the levels -1,0,1 for a flag."""
    attached: list[str] = []
    for word in words:
        if attached and attached[-1] in ("--levels", "--missing") and not word.startswith("--"):
            word = f"{attached.pop()}={word}"
        attached.append(word)
    return attached


def _listed(text: str) -> list[Any]:
    """Numbers, if all are; but codes such as 1.1 and 1.10, which would become one, stay text."""
    try:
        names = [name.strip() for name in next(csv.reader([text], skipinitialspace=True))]
    except csv.Error:
        raise argparse.ArgumentTypeError("expected names on one line, with commas between them") from None
    try:
        numbers = [json.loads(name) for name in names]
        are_numbers = all(type(number) in (int, float) and math.isfinite(number) for number in numbers)
    except (ValueError, RecursionError, OverflowError):
        return names
    return numbers if are_numbers and len(set(numbers)) == len(names) else names


def _object(text: str) -> dict[str, Any]:
    try:
        options = json.loads(text)
    except (ValueError, RecursionError) as error:
        raise argparse.ArgumentTypeError(f"not JSON: {error}") from None
    if not isinstance(options, dict):
        raise argparse.ArgumentTypeError("""expected a JSON object, such as '{"scale": "ordinal"}'""")
    return options


def _bar(text: str) -> float:
    if not -1 <= (bar := float(text)) <= 1:
        raise argparse.ArgumentTypeError("expected a number from -1 to 1")
    return bar
