"""Label Studio's run-length code for a brush stroke, which packs the red, green, blue and opacity of each pixel.

The code is a stream of bits: the number of values (32 bits), the bits of one value less 1 (5), and four widths less 1
(4 each). Each block then has a bit that says whether it repeats one value, which of the widths its length has (2), its
length less 1, and its value or values.
"""

from collections.abc import Sequence

import numpy as np

from kappa_service.arrays import Ints
from kappa_service.reading.files import bad_file
from kappa_service.study.region_masks import check_pixels
from kappa_service.study.region_records import RunLengths

_CHANNELS = 4
_HEADER_BITS = 53


def brush_mask(code: Sequence[int], width: float, height: float, place: str) -> RunLengths:
    """Return the pixels that are more than half as opaque as the most opaque, since a brush has a soft edge."""
    check_pixels(width * height, place, "/file")
    try:
        bits = f"{int.from_bytes(bytes(code)):0{8 * len(code)}b}"
        if (n_pixels := int(bits[:32], 2) / _CHANNELS) != width * height:
            size = f"its image is {width:g} by {height:g}" if width * height else "the export lacks its image's size"
            raise bad_file(f"A brush mask in {place} has {n_pixels:,.0f} pixels, but {size}.")
        ends, opacity = _opacities(bits, int(n_pixels) * _CHANNELS)
    except (ValueError, IndexError):
        raise bad_file(f"A brush mask in {place} has a broken run-length code. Export the project again.") from None
    is_marked = opacity > opacity.max(initial=0) / 2
    edges = np.append(0, ends)[np.flatnonzero(np.diff(is_marked, prepend=False, append=False))]
    return RunLengths(height, width, np.diff(edges, prepend=0, append=int(n_pixels)), by_rows=True)


def _opacities(bits: str, n_values: int) -> tuple[Ints, Ints]:
    """Return the pixel at which each run of one opacity ends, and that opacity."""
    word = int(bits[32:37], 2) + 1
    widths = {f"{i:02b}": int(bits[37 + 4 * i : 41 + 4 * i], 2) + 1 for i in range(4)}
    ends, opacities, at, done = [], [], _HEADER_BITS, 0
    while done < n_values:
        is_repeated, start = bits[at] == "1", at + 3 + widths.get(bits[at + 1 : at + 3], 0)
        stop = done + int(bits[at + 3 : start], 2) + 1
        if is_repeated:
            if stop // _CHANNELS > done // _CHANNELS:
                ends.append(stop // _CHANNELS)
                opacities.append(int(bits[start : start + word], 2))
            at = start + word
        else:
            for value in range(done | 3, stop, _CHANNELS):
                ends.append(value // _CHANNELS + 1)
                opacities.append(int(bits[(first := start + (value - done) * word) : first + word], 2))
            at = start + (stop - done) * word
        done = stop
    if done > n_values or at > len(bits):
        raise ValueError
    return np.array(ends, np.intp), np.array(opacities, np.intp)
