"""How far apart two raters' outlines lie.

Each point of one outline has a distance to the nearest point of the other. With points weighed by the length of
outline that they stand for,

    mean          = the mean of those distances over both outlines (the average symmetric surface distance)
    hausdorff_95  = the greater of the two outlines' 95th percentiles

These are the definitions of DeepMind's surface-distance package, which the tests hold them to.
"""

import numpy as np

from kappa_service.arrays import Floats, Ints, chunks, distinct, uneven_chunks
from kappa_service.stats.regions.shapes import Contours, Shapes

_DISTANCES_IN_ALL = 3e8  # past this, each outline is measured from a sample of its points, to all of the other's
_FEWEST_POINTS = 48
_GOLDEN = (5**0.5 - 1) / 2  # its multiples spread evenly, and keep step with no pattern in an outline


def boundary_distances(shapes: Shapes, first: Ints, second: Ints) -> tuple[Floats, Floats]:
    """Return the mean distance and the 95% Hausdorff distance of each pair of masks, or of polygons."""
    detail = shapes.detail[first] + shapes.detail[second]
    n_points = max(int(_DISTANCES_IN_ALL / max(detail.sum(), 1)), _FEWEST_POINTS)
    mean, hausdorff = np.zeros((2, len(first)))
    for part in uneven_chunks(detail):
        both = np.concatenate([first[part], second[part]])
        example, source = distinct(both)
        contours = shapes.take(both[example]).contours()
        directed = _directed(contours, source, np.roll(source, len(source) // 2), n_points).reshape(2, 2, -1)
        length = np.add.reduceat(contours.length, contours.starts[:-1])[source].reshape(2, -1)
        mean[part], hausdorff[part] = np.average(directed[0], axis=0, weights=length), directed[1].max(axis=0)
    return mean, hausdorff


def _directed(contours: Contours, source: Ints, target: Ints, n_points: int) -> Floats:
    """Return rows of the mean and the 95th percentile of the distance from each source outline to its target."""
    sizes, summaries = np.diff(contours.starts), np.zeros((2, len(source)))
    longer = np.maximum(sizes[source], sizes[target])
    order = longer.argsort(kind="stable")  # outlines of like size share a batch, which is padded to its longest
    for part in uneven_chunks((longer * np.minimum(longer, n_points))[order], 1 << 20):
        batch = order[part]
        size = sizes[source[batch], None]
        n_taken = np.minimum(size, n_points)
        step = np.arange(n_taken.max())
        place = np.minimum((step + (step + 1) * _GOLDEN % 1) * size / n_taken, size - 1).astype(np.intp)
        points = contours.starts[source[batch], None] + place
        distance, weight = _to_nearest(contours, points, target[batch]), contours.length[points] * (step < n_taken)

        rising, rows = distance.argsort(axis=1), np.arange(len(batch))
        share = np.take_along_axis(weight, rising, 1).cumsum(axis=1) / weight.sum(axis=1, keepdims=True)
        percentile = distance[rows, rising[rows, (share < 0.95).sum(axis=1)]]
        summaries[:, batch] = np.average(distance, axis=1, weights=weight), percentile
    return summaries


def _to_nearest(contours: Contours, points: Ints, target: Ints) -> Floats:
    """Return the distance from each row of `points` to that row's target outline."""
    first, last = contours.starts[target, None], contours.starts[target + 1, None] - 1
    others = np.minimum(first + np.arange((last - first).max() + 1), last)
    origin = contours.centre.take(first, axis=1)
    (x, y), (u, v) = (contours.centre.take(places, axis=1) - origin for places in (points, others))
    # The squared distance less x^2 + y^2 is a product of matrices, which is several times as fast as subtracting.
    left, right = np.stack([-2 * x, -2 * y, np.ones(x.shape)], axis=2), np.stack([u, v, u * u + v * v], axis=1)
    nearest = np.empty(points.shape, np.intp)
    for rows in chunks(len(points), points.shape[1] * others.shape[1], 1 << 16):
        for columns in chunks(points.shape[1], others.shape[1], 1 << 18):
            nearest[rows, columns] = (left[rows, columns] @ right[rows]).argmin(axis=2)
    nearest += first
    gap = contours.centre.take(points, axis=1) - contours.centre.take(nearest, axis=1)
    if contours.direction is not None:
        direction, reach = contours.direction.take(nearest, axis=1), contours.length[nearest] / 2
        gap -= direction * (gap * direction).sum(axis=0).clip(-reach, reach)
    return np.asarray(np.hypot(*gap))
