"""The coordinates of regions as shapes: checked, kept within their documents, and trimmed of whitespace."""

from typing import Any

import numpy as np

from kappa_service.arrays import Flags, Floats, Ints, starts_of
from kappa_service.limits import check_limit
from kappa_service.problems import Choice, Problem, Refusal, counted, refusal, refuse_any, show
from kappa_service.results.base import Notice
from kappa_service.results.codes import WarningCode
from kappa_service.results.regions import RegionKind
from kappa_service.stats.regions.points import AT_THE_RADIUS, Points
from kappa_service.stats.regions.shapes import Shapes
from kappa_service.study.options import Options
from kappa_service.study.region_masks import as_masks, check_pixels, image_sizes
from kappa_service.study.region_records import RegionRecords

LARGEST_COORDINATE = 1e13  # milliseconds since 1970 fit
_OVERRUN = {"text": 5, "time": 1}  # how far outside its document a span may reach, as by a line break or by rounding


def _has_fraction(numbers: Floats) -> Flags:
    return np.floor(numbers) < numbers


class ShapeReader:
    def __init__(self, given: RegionRecords, subject: Ints, documents: list[dict[str, Any]], options: Options) -> None:
        """`subject` holds the subject of each record, and `documents` the document of each subject."""
        self._given, self._documents, self._options = given, documents, options
        self._starts = starts_of(np.array(given.sizes, np.intp))
        self.record = np.arange(len(given.sizes)).repeat(given.sizes)
        self._subject = subject[self.record]
        self._texts: list[str | None] = [document.get("text") for document in documents]
        lengths = [
            d.get("length") if text is None else len(text) for d, text in zip(documents, self._texts, strict=True)
        ]
        self.lengths: Floats = np.array(lengths, float)
        self.kind = self._kind(options.kind)
        self.notices: list[Notice] = []

    def pointer(self, region: int) -> str:
        record = self.record[region]
        return f"/records/{record}/regions/{region - self._starts[record]}"

    def shapes(self) -> Shapes:
        """Return a shape for each region. The caller must leave out those with no area."""
        given = self._given
        if given.points:
            return self._points()
        if given.labels and self._options.radius is not None:
            raise refusal("/radius", "invalid", "`radius` is for points, and these regions match by `overlap`.")
        shapes = self._outlines() if self.kind == "image" else self._spans()
        shapes = self._masks(shapes) if given.masks else shapes
        is_empty = ~(shapes.area > 0)
        is_empty[list(given.masks)] = False  # an empty mask is the usual way to say that nothing is there
        advice = "an accidental click, or only whitespace" if self.kind == "text" else "an accidental click"
        self._note(is_empty, "empty_regions", "Left out {} with no length or area, such as " + advice)
        return shapes

    def _kind(self, asked: RegionKind | None) -> RegionKind:
        given = self._given
        if given.spans and given.boxes:
            message = "Spans are mixed with regions of images, and a span has no IoU with those. Send each kind apart."
            raise refusal("/records", "invalid", message)
        if given.points and (given.spans or given.boxes):
            message = "Points are mixed with other regions, and a point has no IoU with those. Send each kind apart."
            raise refusal("/records", "invalid", message)
        is_image = bool(given.boxes or given.points)
        has_text = any(text is not None for text in self._texts)
        if asked and given.labels and (asked == "image") != is_image:
            held = "those of images" if is_image else "spans"
            raise refusal("/kind", "invalid", f"The regions are {held}, which do not fit {show(asked)}.")
        if asked or is_image:
            return asked or "image"
        return "text" if has_text or not _has_fraction(np.frombuffer(given.spans)).any() else "time"

    def _spans(self) -> Shapes:
        bounds = np.frombuffer(self._given.spans).reshape(-1, 2)
        self._check_range(bounds, np.arange(len(bounds)))
        start, end = bounds.T.copy()
        self._refuse(end < start, "ends before it starts")
        if self.kind == "text":
            self._refuse(
                _has_fraction(start) | _has_fraction(end),
                'has a bound inside a character. For seconds, set `kind` to "time"',
            )
        length, overrun = self.lengths[self._subject], _OVERRUN[self.kind]
        self._refuse(start < (0 if self.kind == "text" else -overrun), "starts before 0")
        unit = "code points" if self.kind == "text" else "the unit of `length`"
        self._refuse(end > length + overrun, f"ends far past the end of its document. Offsets count {unit}")
        self._note((start < 0) | (end > length), "regions_clipped", "Cut {} that ran just outside the document")
        start, end = np.fmin(start.clip(0), length), np.fmin(end.clip(0), length)
        if self.kind == "text" and any(self._texts):
            self._trim(start, end)
        return Shapes.of_spans(start, end)

    def _trim(self, starts: Floats, ends: Floats) -> None:
        """Move the bounds off any whitespace, since in some browsers a double click takes the space after a word."""
        is_trimmed = np.zeros(len(starts), bool)
        texts = map(self._texts.__getitem__, self._subject.tolist())
        spans = zip(texts, starts.astype(int).tolist(), ends.astype(int).tolist(), strict=True)
        for region, (text, start, end) in enumerate(spans):
            if text and start < end and (text[start].isspace() or text[end - 1].isspace()):
                while start < end and text[start].isspace():
                    start += 1
                while start < end and text[end - 1].isspace():
                    end -= 1
                starts[region], ends[region], is_trimmed[region] = start, end, start < end
        self._note(is_trimmed, "whitespace_trimmed", "Trimmed whitespace from the ends of {}")

    def _outlines(self) -> Shapes:
        given = self._given
        boxes = np.frombuffer(given.boxes).reshape(-1, 4)
        self._check_range(boxes, np.arange(len(boxes)))
        self._refuse(
            (boxes[:, 2] < boxes[:, 0]) | (boxes[:, 3] < boxes[:, 1]),
            "ends before it starts. A box is [x1, y1, x2, y2], not [x, y, width, height]",
        )
        if not given.ring_sizes:
            return Shapes(boxes.T.copy())

        from kappa_service.stats.regions.polygons import Polygons

        vertices, sizes = np.frombuffer(given.vertices).reshape(-1, 2), np.array(given.ring_sizes)
        check_limit("vertices", len(vertices), "vertices", "Simplify the outlines, or send boxes.", "/records")
        regions = np.array(given.ring_regions)
        self._check_range(vertices, regions.repeat(sizes))
        has_area = sizes >= 3  # a tool may save an outline that was begun and never finished
        if not has_area.any():
            return Shapes(boxes.T.copy())
        return Polygons.of_rings(boxes, vertices[has_area.repeat(sizes)], sizes[has_area], regions[has_area])

    def _masks(self, outlines: Shapes) -> Shapes:
        def refuse(regions: Ints, fault: str) -> None:
            if len(regions):
                self._refuse(np.bincount(regions) > 0, fault)

        masks = self._given.masks
        sizes = image_sizes(masks, self._subject, self._documents, refuse)
        largest = max(masks, key=lambda region: masks[region].width * masks[region].height)
        check_pixels(sizes[largest].prod(), f"the {self._describe(largest)}", self.pointer(largest))
        for subject, (width, height) in {self._subject[region]: sizes[region].tolist() for region in masks}.items():
            self._documents[subject] = {"width": width, "height": height}
        return as_masks(masks, outlines, sizes, refuse)

    def _points(self) -> Points:
        points, radius = self._given.points, self._options.radius
        n_axes = np.array(list(map(len, points)))
        self._refuse(n_axes != n_axes[0], f"does not have {n_axes[0]} coordinates, as the first point does")
        coordinates = np.array(points, float)
        self._check_range(coordinates, np.arange(len(points)))
        if self._options.overlap != AT_THE_RADIUS:
            raise refusal("/overlap", "invalid", "Points have no area to overlap. They match within `radius`.")
        if radius is None:
            extent = np.ptp(coordinates, axis=0).max() or 100
            radii = dict.fromkeys(float(f"{extent * share:.1g}") for share in (0.02, 0.01, 0.05, 0.1))
            choices = tuple(Choice(f"Within {radius:g}", {"radius": radius}) for radius in radii)
            message = "How far apart may two raters' points be, and still match? Set `radius`, in the points' units."
            raise Refusal([Problem("/radius", "required", message, choices=choices)])
        shapes = Points.within(radius, coordinates)
        if not (shapes.area > 0).all():
            raise refusal("/radius", "invalid", "`radius` must be above 0, and not lost in the coordinates' rounding.")
        return shapes

    def _check_range(self, points: Floats, region: Ints) -> None:
        is_faulty = np.zeros(len(self.record), bool)
        is_faulty[region[(~(abs(points) <= LARGEST_COORDINATE)).nonzero()[0]]] = True
        self._refuse(is_faulty, f"has a coordinate that is not a number within {LARGEST_COORDINATE:.0e} of 0")

    def _refuse(self, is_faulty: Flags, fault: str) -> None:
        refuse_any(
            Problem(self.pointer(region), "invalid_region", f"The {self._describe(region)} {fault}.")
            for region in map(int, np.flatnonzero(is_faulty))
        )

    def _note(self, applies: Flags, code: WarningCode, sentence: str) -> None:
        if applies.any():
            what = sentence.format(counted(int(applies.sum()), "region"))
            self.notices.append(Notice(code, f"{what} (first, the {self._describe(int(applies.argmax()))})."))

    def _describe(self, region: int) -> str:
        given, record = self._given, self.record[region]
        shape = "point" if given.points else "region"
        if given.spans:
            shape = f"span from {given.spans[2 * region]:.12g} to {given.spans[2 * region + 1]:.12g}"
        return f"{shape} by {show(given.raters[record])} in {show(given.subjects[record])}"
