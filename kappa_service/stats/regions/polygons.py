"""Polygons, and boxes mixed with them. This is a module of its own so that only these requests import shapely."""

from dataclasses import dataclass

import numpy as np
import shapely
from numpy.typing import NDArray

from kappa_service.arrays import Flags, Floats, Ints
from kappa_service.lazy import lazy
from kappa_service.stats.regions.shapes import Shapes


@dataclass(frozen=True, eq=False)
class Polygons(Shapes):
    geometry: NDArray[np.object_]
    is_box: Flags

    @classmethod
    def of_rings(cls, boxes: Floats, vertices: Floats, ring_sizes: Ints, ring_regions: Ints) -> "Polygons":
        """Build a shape for each row of `boxes`. A region that has rings is their union instead of its box.

        Ring i takes the next ring_sizes[i] rows of `vertices`, and belongs to the region ring_regions[i].
        """
        rings = shapely.linearrings(vertices, indices=np.arange(len(ring_sizes)).repeat(ring_sizes))
        parts = np.asarray(shapely.polygons(rings))
        crossed = ~shapely.is_valid(parts)
        parts[crossed] = shapely.make_valid(parts[crossed])  # buffer(0) would lose one half of a bow tie

        n_parts = np.bincount(ring_regions, minlength=len(boxes))
        geometry, is_box = np.empty(len(boxes), object), n_parts == 0
        geometry[is_box] = shapely.box(*boxes[is_box].T)
        geometry[ring_regions] = parts
        ends = n_parts.cumsum()
        for region in np.flatnonzero(n_parts > 1):
            geometry[region] = shapely.union_all(parts[ends[region] - n_parts[region] : ends[region]])
        return cls(shapely.bounds(geometry).T.copy(), geometry, is_box)

    @lazy
    def area(self) -> Floats:
        return np.asarray(shapely.area(self.geometry))

    def take(self, chosen: Ints) -> "Polygons":
        return Polygons(self.bounds.take(chosen, axis=1), self.geometry[chosen], self.is_box[chosen])

    def features(self) -> Floats:
        centres = shapely.bounds(shapely.centroid(self.geometry)).T[:2]
        # Single precision hides the rounding that depends on which vertex comes first.
        measures = np.vstack([centres, self.area, shapely.length(self.geometry)]).astype(np.float32)
        return np.vstack([self.bounds, measures])

    def outline(self, index: int) -> list[list[list[float]]] | None:
        if self.is_box[index]:
            return None
        parts = shapely.get_parts(shapely.get_parts(self.geometry[index]))  # a collection may hold a multipolygon
        return [shapely.get_coordinates(ring)[:-1].tolist() for ring in shapely.get_rings(parts)]

    def iou(self, first: Ints, second: Ints) -> Floats:
        iou = self.greatest_iou(first, second)
        inexact = (iou > 0) & ~(self.is_box[first] & self.is_box[second])
        first, second = first[inexact], second[inexact]
        shared = shapely.area(shapely.intersection(self.geometry[first], self.geometry[second]))
        iou[inexact] = np.minimum(shared / (self.area[first] + self.area[second] - shared), 1)
        return iou
