"""Every limit on a study. The server and the command take theirs from `KAPPA_MAX_<NAME>`; in Python, set `LIMITS`."""

import sys
from collections.abc import Callable
from dataclasses import dataclass

from kappa_service.problems import Refusal, refusal


@dataclass
class SizeLimits:
    values: int = 20_000_000
    table_cells: int = 100_000_000
    swelling: int = 200
    files: int = 2_000
    levels: int = 2_000
    raters: int = 100_000
    resamples: int = 100_000
    all_resamples: int = 1_000_000_000
    pairs: int = 500_000
    batch: int = 1_000
    groups: int = 20_000
    distinct_values: int = 4_000
    text_length: int = 10_000
    text_pairs: int = 20_000_000_000
    cells: int = 20_000_000
    regions: int = 2_000_000
    vertices: int = 5_000_000
    pixels: int = 100_000_000
    runs: int = 15_000_000
    raters_per_subject: int = 1_000
    comparisons: int = 10_000_000
    overlaps: int = 50_000_000
    subject_overlaps: int = 5_000_000
    pile: int = 100
    unpacked_bytes: int = sys.maxsize  # only a server caps bytes


LIMITS = SizeLimits()
setting_name: Callable[[str], str] = "kappa_service.LIMITS.{}".format  # how a message names what raises a limit

SEND_LESS = "Aggregate the data first, and send distinct rows with `frequencies`, or a `table`."


def past_limit(limit: str, amount: str, remedy: str, pointer: str = "", status: int = 422) -> Refusal:
    message = f"{amount}; the limit is {getattr(LIMITS, limit):,} ({setting_name(limit)}). {remedy}"
    return refusal(pointer, "limit", message, status)


def check_limit(limit: str, amount: float, what: str, remedy: str, pointer: str = "", status: int = 422) -> None:
    if amount > getattr(LIMITS, limit):
        raise past_limit(limit, f"{amount:,.0f} {what}", remedy, pointer, status)
