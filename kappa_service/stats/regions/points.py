"""Points in two or three dimensions, which match within a radius."""

from dataclasses import dataclass

import numpy as np

from kappa_service.arrays import Floats, Ints
from kappa_service.stats.regions.shapes import Shapes

AT_THE_RADIUS = 0.5  # the closeness of two points that only just match


@dataclass(frozen=True, eq=False)
class Points(Shapes):
    """Closeness, 1 - distance / (2 radius), takes the place of IoU, so the most IoU is the least distance.

    Points that are too far apart to match, but within twice the radius, are then like regions with other bounds.
    """

    coordinates: Floats  # a row for each point
    radius: float

    @classmethod
    def within(cls, radius: float, coordinates: Floats) -> "Points":
        on_plane = coordinates[:, :2].T
        return cls(np.vstack([on_plane - radius, on_plane + radius]), coordinates, radius)

    def take(self, chosen: Ints) -> "Points":
        return Points(self.bounds.take(chosen, axis=1), self.coordinates[chosen], self.radius)

    def features(self) -> Floats:
        return self.coordinates.T

    def greatest_iou(self, first: Ints, second: Ints) -> Floats:
        distance = np.linalg.norm(self.coordinates[first] - self.coordinates[second], axis=1)
        return np.asarray(1 - distance / (2 * self.radius))

    def iou(self, first: Ints, second: Ints) -> Floats:
        return self.greatest_iou(first, second)
