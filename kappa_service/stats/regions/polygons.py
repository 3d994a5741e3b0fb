"""Polygons, and boxes mixed with them. This is a module of its own so that only these requests import shapely."""

from dataclasses import dataclass, field

import numpy as np
import shapely
from numpy.typing import NDArray

from kappa_service.arrays import Flags, Floats, Ints, ranges, starts_of, totals, uneven_chunks
from kappa_service.lazy import lazy
from kappa_service.stats.regions.shapes import Contours, Shapes

_STRETCHES_A_RING = 48  # at least, for measuring the distance between two outlines
_FEW_VERTICES = 64
_WORTH_REMEMBERING = 1_000  # vertices in a pair of outlines
_ROUGHNESS = 0.015  # how far a rough outline may stray, as a share of the square root of its area


@dataclass(frozen=True, eq=False)
class Polygons(Shapes):
    geometry: NDArray[np.object_]
    is_box: Flags
    # Matching and Dice ask for the same areas. The key holds a pair's identities, and the value keeps those in use.
    known: dict[tuple[int, int], tuple[float, object]] = field(default_factory=dict)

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

    @classmethod
    def of_boxes(cls, bounds: Floats) -> "Polygons":
        return cls(bounds, np.asarray(shapely.box(*bounds)), np.ones(bounds.shape[1], bool))

    @lazy
    def area(self) -> Floats:
        return np.asarray(shapely.area(self.geometry))

    @lazy
    def detail(self) -> Ints:
        n_parts = shapely.get_num_geometries(self.geometry)
        return np.asarray(shapely.get_num_coordinates(self.geometry) + _STRETCHES_A_RING * n_parts, np.intp)

    def take(self, chosen: Ints) -> "Polygons":
        return Polygons(self.bounds.take(chosen, axis=1), self.geometry[chosen], self.is_box[chosen], self.known)

    def features(self) -> Floats:
        centres = shapely.bounds(shapely.centroid(self.geometry)).T[:2]
        # Single precision hides the rounding that depends on which vertex comes first.
        measures = np.vstack([centres, self.area, shapely.length(self.geometry)]).astype(np.float32)
        return np.vstack([self.bounds, measures])

    def outline(self, index: int) -> list[list[list[float]]] | None:
        if self.is_box[index]:
            return None
        parts = _polygons_in(self.geometry[[index]])[0]
        return [shapely.get_coordinates(ring)[:-1].tolist() for ring in shapely.get_rings(parts)]

    def roughly(self) -> "Polygons":
        detailed = np.flatnonzero(shapely.get_num_coordinates(self.geometry) > _FEW_VERTICES)
        tolerance = _ROUGHNESS * np.sqrt(self.area[detailed])
        rough = shapely.make_valid(shapely.simplify(self.geometry[detailed], tolerance, preserve_topology=False))
        is_alike = abs(shapely.area(rough) / self.area[detailed] - 1) < 0.1  # a thin shape may collapse
        geometry = self.geometry.copy()
        geometry[detailed[is_alike]] = rough[is_alike]
        return Polygons(self.bounds, geometry, self.is_box)

    def shared(self, first: Ints, second: Ints) -> Floats:
        shared = self.shared_by_bounds(first, second)
        inexact = np.flatnonzero((shared > 0) & ~(self.is_box[first] & self.is_box[second]))
        detail = self.detail[first[inexact]] + self.detail[second[inexact]]
        is_costly = detail > _WORTH_REMEMBERING
        for part in uneven_chunks(detail[~is_costly]):
            pairs = inexact[~is_costly][part]
            overlaps = shapely.intersection(self.geometry[first[pairs]], self.geometry[second[pairs]])
            shared[pairs] = shapely.area(overlaps)
        for pair in inexact[is_costly]:
            one, other = self.geometry[first[pair]], self.geometry[second[pair]]
            if (id(one), id(other)) not in self.known:
                self.known[id(one), id(other)] = one.intersection(other).area, (one, other)
            shared[pair] = self.known[id(one), id(other)][0]
        return shared

    def pieces(self, layer: Ints) -> tuple["Polygons", Ints]:
        n_shapes = np.bincount(layer)
        first = starts_of(n_shapes)[:-1]
        geometry, several = self.geometry[first], np.flatnonzero(n_shapes > 1)
        if len(several):
            parts, shape = _polygons_in(self.geometry[n_shapes[layer] > 1])
            joined = np.asarray(
                shapely.multipolygons(parts, indices=np.arange(len(several)).repeat(n_shapes[several])[shape])
            )
            do_meet = ~shapely.is_valid(joined)
            joined[do_meet] = shapely.union_all(joined[do_meet, None], axis=1)
            geometry[several] = joined
        is_box = self.is_box[first] & (n_shapes == 1)
        return Polygons(shapely.bounds(geometry).T.copy(), geometry, is_box, self.known), np.arange(len(first))

    def segments(self) -> tuple[Ints, Ints, Floats, Floats]:
        """Return the sides of all the outlines, those of holes too: each side's shape and ring, and its two ends."""
        parts, shape = _polygons_in(self.geometry)
        rings, part = shapely.get_rings(parts, return_index=True)
        points, ring = shapely.get_coordinates(rings, return_index=True)
        sides = np.flatnonzero((ring[1:] == ring[:-1]) & (points[1:] != points[:-1]).any(axis=1))
        return shape[part[ring[sides]]], ring[sides], points[sides], points[sides + 1]

    def contours(self) -> Contours:
        shape, ring, start, stop = self.segments()
        step = (stop - start).T
        length = np.hypot(*step)
        n_cuts = np.ceil(_STRETCHES_A_RING * length / totals(ring, length)[ring]).astype(np.intp)
        along = (ranges(np.zeros_like(n_cuts), n_cuts) + 0.5) / n_cuts.repeat(n_cuts)
        centre = start.T.repeat(n_cuts, axis=1) + along * step.repeat(n_cuts, axis=1)
        starts = starts_of(totals(shape, n_cuts).astype(np.intp))
        return Contours(starts, centre, (length / n_cuts).repeat(n_cuts), (step / length).repeat(n_cuts, axis=1))


def _polygons_in(geometry: NDArray[np.object_]) -> tuple[NDArray[np.object_], Ints]:
    """Return the simple polygons in some shapes, and the shape of each. Mending an outline may leave stray lines."""
    members, shape = shapely.get_parts(geometry, return_index=True)
    parts, member = shapely.get_parts(members, return_index=True)  # a collection may hold a multipolygon
    has_area = shapely.area(parts) > 0
    return parts[has_area], shape[member[has_area]]
