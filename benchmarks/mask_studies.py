"""Made-up studies of masks and points: each image holds true objects, which raters miss and misplace."""

from dataclasses import dataclass

import numpy as np

LEVELS = ["organ", "lesion"]


def ellipse(side, x, y, half_width, half_height):
    """The run-length code of an ellipse in a square image."""
    columns = np.arange(side)
    reach = half_height * np.sqrt(np.maximum(1 - ((columns + 0.5 - x) / half_width) ** 2, 0))
    top, bottom = (np.round(y + sign * reach).clip(0, side).astype(int) for sign in (-1, 1))
    edges = (np.column_stack([top, bottom]) + side * columns[:, None])[top < bottom].ravel()
    return {"size": [side, side], "counts": np.diff(edges, prepend=0, append=side * side).tolist()}


@dataclass(frozen=True)
class Imaging:
    name: str
    n_raters: int = 2
    lesions: float = 0.6  # the share of images with one
    error: float = 0.05  # the SD of a rater's error, as a share of the object's size
    difficulty: float = 0  # the SD of the log of that, between images
    spread: float = 0.2  # the SD of the log of an object's size
    misses: float = 0  # the chance that a rater misses an object
    strays: float = 0  # the chance that a rater also marks a small patch elsewhere
    side: int = 96
    radius: float | None = None  # with one, raters click on the objects

    def request(self, n_subjects, rng):
        records, side = [], self.side
        for subject in range(n_subjects):
            error, objects = self.error * rng.lognormal(0, self.difficulty), []
            for label, share, size in zip(LEVELS, (1, self.lesions), (0.18, 0.07), strict=True):
                if rng.random() < share:
                    half = side * min(size * rng.lognormal(0, self.spread), 0.45)
                    objects.append((label, np.array([*rng.uniform(0.3, 0.7, 2) * side, half, half])))
            for rater in range(self.n_raters):
                drawn = [(label, true + rng.normal(0, error * true[2], 4)) for label, true in objects]
                drawn = [each for each in drawn if rng.random() >= self.misses]
                if rng.random() < self.strays:
                    drawn.append((rng.choice(LEVELS).item(), np.array([*rng.random(2), 0.04, 0.04]) * side))
                regions = [{"label": label} | self._shape(place) for label, place in drawn]
                records.append({"subject": f"s{subject}", "rater": f"r{rater}", "regions": regions})
        options = {"radius": self.radius} if self.radius else {}
        return {"levels": LEVELS, "records": records, "documents": {}} | options

    def _shape(self, place):
        return (
            {"point": place[:2].tolist()} if self.radius else {"mask": ellipse(self.side, *place[:2], *abs(place[2:]))}
        )
