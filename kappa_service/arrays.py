"""Grouping and summing by key, in numpy."""

from collections.abc import Iterator
from itertools import pairwise
from typing import Any

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.float64]
Ints = NDArray[np.intp]
Flags = NDArray[np.bool_]
Hashes = NDArray[np.uint64]


def starts_of(sizes: Ints) -> Ints:
    """Where runs of these sizes start when laid end to end, and then where the last ends."""
    starts = np.zeros(len(sizes) + 1, np.intp)
    sizes.cumsum(out=starts[1:])
    return starts


def ranges(first: Ints, sizes: Ints) -> Ints:
    """Return the ranges first[i] .. first[i] + sizes[i], end to end."""
    starts = starts_of(sizes)
    return np.asarray(np.arange(starts[-1]) + (first - starts[:-1]).repeat(sizes))


def used_keys(keys: Ints, bound: int) -> Ints:
    """Return the distinct keys, in rising order. All are below `bound`."""
    return np.bincount(keys, minlength=bound).nonzero()[0]


def renumbered(keys: Ints, used: Ints) -> Ints:
    """Return each key's place in `used`, which rises."""
    number = np.empty(used[-1] + 1 if len(used) else 1, np.intp)
    number[used] = np.arange(len(used))
    return number.take(keys)


def distinct(keys: NDArray[Any], bound: int | None = None) -> tuple[Ints, Ints]:
    """Return a place that holds each distinct key, in rising order, and each key's rank among them.

    Whole keys from 0 to a `bound` sort in half the time. If it is small they are counted, in a tenth.
    """
    if bound is None:
        used, rank = np.unique(keys, return_inverse=True)
    elif bound <= 4 * len(keys) + 4096:
        used = used_keys(keys, bound)
        rank = renumbered(keys, used)
    else:
        order, is_new = stable_order(keys), np.ones(len(keys), bool)
        in_order, rank = keys.take(order), np.empty(len(keys), np.intp)
        is_new[1:] = in_order[1:] != in_order[:-1]
        used, rank[order] = in_order[is_new], is_new.cumsum() - 1
    places = np.empty(len(used), np.intp)
    places[rank] = np.arange(len(keys))
    return places, rank


def stable_order(keys: Ints) -> Ints:
    """Return the order that sorts these keys, none of them negative, with ties as they came.

    Sorting each key with its place in its low bits takes a fifth of the time of a stable argsort.
    """
    n_bits = len(keys).bit_length()
    if int(keys.max(initial=0)).bit_length() + n_bits > 62:
        return keys.argsort(kind="stable")
    return np.sort(np.left_shift(keys, n_bits, dtype=np.intp) | np.arange(len(keys))) & ((1 << n_bits) - 1)


def totals(keys: Ints, weights: NDArray[Any] | None, length: int = 0) -> Floats:
    """Sum the weights by key, or without weights count the keys. A `length` is above every key."""
    return np.bincount(keys, weights, length).astype(float, copy=False)


def mixed_bits(bits: Hashes) -> Hashes:
    """Hash integers with the output function of the SplitMix64 generator."""
    bits = (bits ^ (bits >> np.uint64(30))) * np.uint64(0xBF58476D1CE4E5B9)
    bits = (bits ^ (bits >> np.uint64(27))) * np.uint64(0x94D049BB133111EB)
    return bits ^ (bits >> np.uint64(31))


def chunks(length: int, cells_each: float, most: int = 1 << 20) -> Iterator[slice]:
    """Runs of items with about `most` cells in all, to bound the memory of a step."""
    step = max(1, int(most // max(cells_each, 1)))
    return (slice(start, min(start + step, length)) for start in range(0, length, step))


def uneven_chunks(cells: Ints | Floats, most: int = 1 << 18) -> Iterator[slice]:
    """Cut items into slices as `chunks` does, where each item has its own number of cells."""
    ends = cells.cumsum()
    chunk = (ends - cells) // most
    cuts = (chunk[1:] != chunk[:-1]).nonzero()[0] + 1
    return (slice(start, stop) for start, stop in pairwise([0, *cuts.tolist(), len(cells)]) if start < stop)
