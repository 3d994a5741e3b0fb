"""Run-length codes as masks: decoded, checked, and joined by any boxes and polygons, which become pixels too."""

from collections.abc import Callable
from typing import Any

import numpy as np

from kappa_service.arrays import Flags, Ints, ranges, starts_of, totals, uneven_chunks
from kappa_service.limits import check_limit
from kappa_service.stats.regions.masks import Masks
from kappa_service.stats.regions.runs import LONGEST_SIDE, Runs, check_runs, key_of
from kappa_service.stats.regions.shapes import Shapes
from kappa_service.study.region_records import RunLengths

Refuse = Callable[[Ints, str], None]  # refuses these regions, if there are any, for a fault

_BROKEN = "is a mask with a broken run-length code: "
_MOST_DIGITS = 8  # of one count in COCO's string, at five bits each


def check_pixels(n_pixels: float, image: str, pointer: str) -> None:
    check_limit("pixels", n_pixels, f"pixels in {image}", "Scale the masks down, or cut them into tiles.", pointer)


def image_sizes(masks: dict[int, RunLengths], subject: Ints, documents: list[dict[str, Any]], refuse: Refuse) -> Ints:
    """Return the width and the height of each region's image, from its document or else from its first mask."""
    regions = np.array(list(masks))
    own = np.array([(mask.width, mask.height) for mask in masks.values()], float)
    is_sound = ((own >= 1) & (own <= LONGEST_SIDE) & (np.floor(own) == own)).all(axis=1)
    refuse(regions[~is_sound], f"is a mask whose height or width is not a whole number from 1 to {LONGEST_SIDE:,}")
    sizes = np.array([(document.get("width") or 0, document.get("height") or 0) for document in documents], float)
    masked, first = np.unique(subject[regions], return_index=True)
    sizes[masked] = np.where(sizes[masked] > 0, sizes[masked], own[first])
    for i in np.flatnonzero((own != sizes[subject[regions]]).any(axis=1))[:1]:
        (width, height), (wanted_width, wanted_height) = own[i], sizes[subject[regions[i]]]
        advice = ". `size` is [height, width]" if (width, height) == (wanted_height, wanted_width) else ""
        image = f"its image, or another mask of it, is {wanted_width:g} wide and {wanted_height:g} high"
        refuse(regions[[i]], f"is a mask {width:g} wide and {height:g} high, but {image}{advice}")
    return np.where(sizes > 0, np.ceil(sizes), LONGEST_SIDE).clip(0, LONGEST_SIDE).astype(np.intp)[subject]


def as_masks(masks: dict[int, RunLengths], outlines: Shapes, sizes: Ints, refuse: Refuse) -> Masks:
    """Return a mask for each region: its own if it is among `masks`, and else the pixels inside its outline."""
    x1, _, x2, _ = outlines.bounds
    cost = np.nan_to_num(np.minimum(x2 - x1, sizes[:, 0]))
    cost[list(masks)] = [len(mask.counts) if hasattr(mask.counts, "__len__") else 0 for mask in masks.values()]
    parts, n_runs = [], 0
    for part in uneven_chunks(cost, 1 << 17):
        regions = np.arange(part.start, part.stop)
        kinds = [_filled(outlines, regions[outlines.area[part] > 0], sizes)]
        own = [(i, mask) for i in regions.tolist() if i in masks for mask in (masks[i], *masks[i].more)]
        for by_rows in (False, True):
            if coded := [(i, mask) for i, mask in own if mask.by_rows == by_rows]:
                runs = _decoded(np.array([i for i, _ in coded]), [mask for _, mask in coded], refuse)
                kinds.append(Runs.covering(runs.begin, runs.end).transposed() if by_rows else runs)
        mixed = Runs.end_to_end(kinds)
        parts.append(Runs.covering(mixed.begin, mixed.end))
        check_runs(n_runs := n_runs + len(parts[-1].begin))
    return Masks.of_runs(Runs.end_to_end(parts), len(sizes))


def _filled(outlines: Shapes, regions: Ints, sizes: Ints) -> Runs:
    if not len(regions):
        return Runs(regions, regions)
    from kappa_service.stats.regions.polygons import Polygons

    shapes = outlines.take(regions)
    shape, _, start, stop = (shapes if isinstance(shapes, Polygons) else Polygons.of_boxes(shapes.bounds)).segments()
    return Runs.of_segments(regions[shape], start, stop, sizes[regions[shape]])


def _decoded(regions: Ints, masks: list[RunLengths], refuse: Refuse) -> Runs:
    """Return the runs of masks whose codes all go the same way. Those that go by rows come out transposed."""
    frames = np.array([mask.window or (0, 0, mask.width, mask.height) for mask in masks], np.intp).T
    first_line, first_place, n_lines, line_length = frames[[1, 0, 3, 2]] if masks[0].by_rows else frames
    counts, n_counts = _counts([mask.counts for mask in masks], lambda bad, fault: refuse(regions[bad], fault))
    mask, n_pixels = np.arange(len(regions)).repeat(n_counts), n_lines * line_length
    refuse(regions[np.unique(mask[counts < 0])], f"{_BROKEN}a run has a negative length")
    total = totals(mask, counts, len(regions))
    for i in np.flatnonzero(total != n_pixels)[:1]:
        refuse(regions[[i]], f"{_BROKEN}its runs add up to {total[i]:,.0f} pixels, and it has {n_pixels[i]:,}")

    # Every second count is of marked pixels. A run that passes the end of a line is cut there.
    marked = np.flatnonzero((ranges(np.zeros_like(n_counts), n_counts) & 1 == 1) & (counts > 0))
    mask = mask[marked]
    end, length = counts.cumsum()[marked] - starts_of(n_pixels)[mask], line_length[mask]
    begin = end - counts[marked]
    n_touched = (end - 1) // length - (line := begin // length) + 1
    if n_touched.sum() > len(marked):
        check_runs(n_touched.sum())
        line = ranges(line, n_touched)
        mask, begin, end, length = (values.repeat(n_touched) for values in (mask, begin, end, length))
    origin, passed = key_of(regions, first_line, first_place)[mask] + key_of(0, line, 0), line * length
    return Runs(origin + np.maximum(begin - passed, 0), origin + np.minimum(end - passed, length))


def _counts(codes: list[Any], refuse: Refuse) -> tuple[Ints, Ints]:
    """Return the counts of all the codes end to end, and how many each has."""
    is_text: Flags = np.array([isinstance(code, str | bytes) for code in codes])
    texts, lists = np.flatnonzero(is_text), np.flatnonzero(~is_text)
    listed = [_whole_numbers(codes[i]) for i in lists]
    refuse(lists[[numbers is None for numbers in listed]], f"{_BROKEN}`counts` is a string, or a list of whole numbers")
    unpacked, n_unpacked = _unpacked([codes[i] for i in texts], lambda bad, fault: refuse(texts[bad], fault))
    arrays = [numbers for numbers in listed if numbers is not None]
    n_counts = np.zeros(len(codes), np.intp)
    n_counts[texts], n_counts[lists] = n_unpacked, list(map(len, arrays))
    counts, is_unpacked = np.empty(n_counts.sum(), np.intp), is_text.repeat(n_counts)
    counts[is_unpacked], counts[~is_unpacked] = unpacked, np.concatenate([unpacked[:0], *arrays])
    return counts, n_counts


def _whole_numbers(code: Any) -> Ints | None:
    if isinstance(code, np.ndarray):
        return code
    if type(code) is not list or not set(map(type, code)) <= {int, float} or not all(abs(n) < 2**40 for n in code):
        return None
    numbers = np.array(code, float)
    return None if (numbers % 1).any() else numbers.astype(np.intp)


def _unpacked(texts: list[str | bytes], refuse: Refuse) -> tuple[Ints, Ints]:
    """Decode COCO's strings into their counts, end to end, and how many each has.

    A character, less 48, holds five bits of a signed number, the lowest first, and a sixth bit if more follow. From
    the fourth on, a number is the change from the count two places before.
    """
    encoded = [text.encode(errors="replace") if isinstance(text, str) else text for text in texts]
    digits, starts = np.frombuffer(b"".join(encoded), np.uint8) - 48, starts_of(np.array(list(map(len, encoded)), int))
    stops = np.flatnonzero(digits < 32) + 1
    first, n_digits = starts_of(np.diff(stops, prepend=0)), np.diff(stops, prepend=0)
    first_number = first.searchsorted(starts).clip(0, len(stops))
    is_faulty = first[first_number[1:]] != starts[1:]
    for places in (np.flatnonzero(digits > 63), first[:-1][n_digits > _MOST_DIGITS]):
        is_faulty[starts.searchsorted(places, "right") - 1] = True
    refuse(np.flatnonzero(is_faulty)[:1], f"{_BROKEN}`counts` is cut short, or is not in COCO's characters")

    numbers = (digits[stops - 1].astype(np.intp) ^ 16) - 16  # the last digit has the sign
    for back in range(2, n_digits.max(initial=0) + 1):
        longer = np.flatnonzero(n_digits >= back)
        numbers[longer] = numbers[longer] * 32 + (digits[stops[longer] - back] & 31)
    n_counts = np.diff(first_number)
    opening, sums = first_number[:-1][n_counts > 0], np.concatenate([[0, 0], numbers])
    sums[opening + 2] = 0
    for parity in (0, 1):
        sums[parity::2] = sums[parity::2].cumsum()
    start = first_number[:-1].repeat(n_counts)
    counts = sums[2:] - sums[start + (np.arange(len(numbers)) - start & 1)]
    counts[opening] = numbers[opening]
    return counts, n_counts
