"""CVAT for images 1.1, with a file for each rater."""

import math
import re
from array import array
from itertools import chain
from sys import intern
from xml.parsers import expat

from kappa_service.problems import Refusal, show
from kappa_service.reading.files import Upload, bad_file
from kappa_service.reading.inputs import Inputs, Reader
from kappa_service.reading.region_files.gathering import bad_line, files_of, of_kind
from kappa_service.reading.region_files.image_keys import VIDEO
from kappa_service.reading.region_files.image_shapes import Image, ImageFile, Shape
from kappa_service.reading.region_files.images import TAKES, image_source
from kappa_service.reading.source import Source
from kappa_service.study.region_records import RunLengths, turned

_NUMBERS = {
    "box": ("xtl", "ytl", "xbr", "ybr"),
    "ellipse": ("cx", "cy", "rx", "ry"),
    "mask": ("left", "top", "width", "height"),
    "polygon": (),
}
_SKIPPED = {"tag": "image tag", "track": "video track"}
_ELLIPSE_VERTICES = 64  # the polygon then has 99.8% of the area


class _Parser:
    """Parses one file as a stream, so that memory follows the shapes and not the XML."""

    def __init__(self, upload: Upload) -> None:
        self.file = ImageFile(upload)
        self._open: list[tuple[str, dict[str, str]]] = []  # the enclosing elements, with their XML attributes
        self._text: list[str] = []
        self._video: dict[str, str] = {}
        self._shape: Shape | None = None  # the one that an <attribute> would belong to
        self._groups: dict[tuple[str, str, str], Shape] = {}  # of the current image
        parser = self._parser = expat.ParserCreate()
        parser.buffer_text = True
        parser.StartElementHandler, parser.EndElementHandler = self._start, self._end
        parser.CharacterDataHandler, parser.StartDoctypeDeclHandler = self._text.append, self._refuse_doctype
        try:
            with upload.lines() as lines:
                parser.Parse(lines.read(2**20).lstrip())
                while chunk := lines.read(2**20):
                    parser.Parse(chunk)
            parser.Parse("", True)
        except expat.ExpatError as error:
            raise bad_file(f"{upload.title} is not valid XML: {error}.") from None
        if self.file.skipped and not self.file.images:
            raise bad_file(f'{upload.title} holds video tracks, which are not compared. Export "CVAT for images".')

    def _start(self, tag: str, settings: dict[str, str]) -> None:
        self._open.append((tag, settings))
        self._text.clear()
        depth = len(self._open)
        if depth == 1 and tag != "annotations":
            raise self._fault(f"CVAT's XML starts with <annotations>, not <{tag[:40]}>.")
        try:
            if depth == 2 and tag == "image":
                width, height = (float(settings.get(side) or 0) for side in ("width", "height"))
                fields = {key: settings[key] for key in ("task_id", "subset") if key in settings}
                self.file.images.append(Image(settings["name"], width, height, fields | self._video))
                self._groups.clear()
            elif depth == 3 and self._open[1][0] == "image" and tag in _NUMBERS:
                self._add(tag, settings)
            elif depth > 2 and self._open[1][0] == "image" and tag in ("points", "skeleton"):
                self._add_points(settings)
            elif (depth == 3 and self._open[1][0] == "image") or (depth == 2 and tag == "track"):
                self.file.skipped[_SKIPPED.get(tag, tag[:40])] += 1
        except KeyError as error:
            raise self._fault(f"<{tag}> has no {show(error.args[0])}.") from None
        except ValueError:
            raise self._fault(f"<{tag}> has a coordinate that is not a number, or a point that is not x,y.") from None

    def _end(self, tag: str) -> None:
        settings, text = self._open.pop()[1], "".join(self._text)
        if tag == "attribute" and self._shape:
            self._shape.attributes[intern(settings.get("name", ""))] = intern(text.strip())
        elif tag == "name" and text and [name for name, _ in self._open[-2:]] == ["labels", "label"]:
            self.file.labels.append(text)
        elif tag == "source" and all(name != "tasks" for name, _ in self._open):  # a project has one for each task
            self._video = {VIDEO: text}
        elif len(self._open) == 2:
            self._shape = None

    def _add(self, tag: str, settings: dict[str, str]) -> None:
        """Add a shape to its image. Polygons or masks with one label and one group are the parts of one object."""
        shape = self._shape = _shape(tag, settings, self._parser.CurrentLineNumber)
        if tag == "mask":
            shape.mask = self._mask(settings)
        group = settings.get("group_id", "0")
        is_part = group != "0" and tag in ("polygon", "mask")
        whole = self._groups.setdefault((tag, settings["label"], group), shape) if is_part else shape
        if whole is shape:
            self.file.images[-1].shapes.append(shape)
        else:
            whole.outlines = [*whole.outlines, *shape.outlines]
            if whole.mask and shape.mask:
                whole.mask = whole.mask._replace(more=(*whole.mask.more, shape.mask))

    def _mask(self, settings: dict[str, str]) -> RunLengths:
        """CVAT's runs go along the rows of the box that encloses a mask."""
        image = self.file.images[-1]
        left, top, width, height = (float(settings[name]) for name in _NUMBERS["mask"])
        if not (
            0 <= left < left + width <= image.width < math.inf and 0 <= top < top + height <= image.height < math.inf
        ):
            raise self._fault(f"This mask does not lie within its image, of {image.width:g} by {image.height:g}.")
        counts = list(map(int, settings["rle"].split(",")))
        return RunLengths(image.height, image.width, counts, True, (int(left), int(top), int(width), int(height)))

    def _add_points(self, settings: dict[str, str]) -> None:
        """Add each point by itself. Those of a skeleton are often just numbered, so its label goes before theirs."""
        label = ": ".join(own["label"] for _, own in self._open[2:])
        self._shape = Shape(label, {})  # it gathers the attributes, which the points share
        if "points" in settings and settings.get("outside") != "1":
            line, attributes = self._parser.CurrentLineNumber, self._shape.attributes
            self.file.images[-1].shapes += [Shape(label, attributes, point=p, line=line) for p in _points(settings)]

    def _refuse_doctype(self, *_: object) -> None:
        raise self._fault("CVAT's XML has no DOCTYPE.")

    def _fault(self, message: str) -> Refusal:
        return bad_line(self.file.upload, self._parser.CurrentLineNumber, message)


def _points(settings: dict[str, str]) -> list[tuple[float, float]]:
    pairs = (point.split(",") for point in settings["points"].strip("; ").split(";"))
    return [(float(x), float(y)) for x, y in pairs]


def _shape(tag: str, settings: dict[str, str], line: int) -> Shape:
    shape = Shape(intern(settings["label"]), {}, line=line)
    numbers, degrees = [float(settings[name]) for name in _NUMBERS[tag]], float(settings.get("rotation") or 0)
    if tag == "box":
        shape.box, shape.degrees = numbers, degrees
        return shape
    if tag == "polygon":
        points = _points(settings)
    elif tag == "mask":
        left, top, width, height = numbers
        points = [(left, top), (left + width, top + height)]  # two corners are enough for the enclosing box
    else:
        x, y, x_radius, y_radius = numbers
        angles = (math.tau * i / _ELLIPSE_VERTICES for i in range(_ELLIPSE_VERTICES))
        points = turned(((x + x_radius * math.cos(a), y + y_radius * math.sin(a)) for a in angles), degrees, (x, y))
    shape.outlines = [array("d", chain.from_iterable(points))]
    return shape


def _recognises(inputs: Inputs) -> bool:
    first = next(filter(of_kind(inputs, "xml"), inputs.files), None)
    return first is not None and re.search(r"<annotations[\s>]", first.head[:2000]) is not None


def _read(inputs: Inputs) -> Source:
    uploads, notices = files_of(inputs, "CVAT's XML", of_kind(inputs, "xml"))
    return image_source("cvat", [_Parser(upload).file for upload in uploads], inputs.rules, notices)


READER = Reader("cvat", _recognises, _read, TAKES)
