"""The `value` of one result: a label, a region, or a label on a region. Its keys tell which."""

from enum import Enum
from zlib import crc32

import msgspec

from kappa_service.reading.tools.label_studio.config import PATH_SEPARATOR
from kappa_service.reading.tools.shapes import Label

Number = int | float
Path = list[str | int]

# The kinds of result that are not analysed, by their type, less a closing "labels".
UNREAD = {
    "datetime": "dates",
    "chatmessage": "chat messages",
    "bitmask": "masks saved as pictures",
    "ellipse": "ellipses",
    "vector": "vector paths",
    "videorectangle": "video tracks",
    "timeline": "video frames",
}
_READ = {"choices", "taxonomy", "rating", "number", "pairwise", "", "hypertext", "paragraph", "timeseries"}
_READ |= {"rectangle", "polygon", "brush", "magicwand", "keypoint", "ranker", "textarea"}


def unread_kind(tag: str) -> str | None:
    """Say in words what a control or a result of this type holds, or return None if that is analysed."""
    stem = tag.casefold().removesuffix("labels")
    return None if stem in _READ else UNREAD.get(stem, tag[:40])


class Unplaced(Exception):
    """CSV and JSON_MIN list a control's several answers without saying what each is about."""


class ValueSite(Enum):
    """Where a value lies. One <Labels> control can label any of them."""

    TASK = "the whole task"
    SPAN = "spans"
    HTML = "spans of HTML"
    PARAGRAPHS = "spans of paragraphs"
    BOX = "boxes"
    POLYGON = "polygons"
    MASK = "masks"
    KEYPOINT = "keypoints"
    ELLIPSE = "ellipses"
    TRACK = "video tracks"
    DATES = "stretches between dates"
    XPATH = "spans of HTML without globalOffsets"


class GlobalOffsets(msgspec.Struct, gc=False):
    start: int
    end: int


class Value(msgspec.Struct, gc=False):
    choices: list[Label | Path] | None = None
    taxonomy: list[Label | Path] | None = None
    rating: Number | str | None = None
    number: Number | str | None = None
    selected: str | None = None
    ranker: dict[str, list[str | int]] | None = None  # the items' ids, under the control's name or by bucket
    labels: list[Label] | None = None
    hypertextlabels: list[Label] | None = None
    htmllabels: list[Label] | None = None
    paragraphlabels: list[Label] | None = None
    timeserieslabels: list[Label] | None = None
    rectanglelabels: list[Label] | None = None
    polygonlabels: list[Label] | None = None
    brushlabels: list[Label] | None = None
    keypointlabels: list[Label] | None = None
    start: Number | str | None = None  # an offset, a time, a paragraph's number or an XPath
    end: Number | str | None = None
    start_offset: int | None = msgspec.field(name="startOffset", default=None)
    end_offset: int | None = msgspec.field(name="endOffset", default=None)
    global_offsets: GlobalOffsets | None = msgspec.field(name="globalOffsets", default=None)
    text: str | list[str] | None = None  # a span's quote; a list is what was typed into a <TextArea>
    channel: int | None = None
    x: float | None = None  # in percent of the image
    y: float | None = None
    width: float | None = None
    height: float | None = None
    rotation: float | None = None
    points: list[tuple[float, float]] | None = None
    radius_x: float | None = msgspec.field(name="radiusX", default=None)
    rle: list[int] | None = None
    sequence: list[msgspec.Raw] | None = None
    # The JSON export has these beside the value. CSV and JSON_MIN move the image's size into it, and lose the rest.
    original_width: float | None = None
    original_height: float | None = None
    original_length: float | None = None
    item_index: int | None = None

    @property
    def answer(self) -> Label | list[Label] | None:
        """Return what was chosen, rated or typed. Several choices are a list, and so is none."""
        if isinstance(self.text, list):
            return " ".join(self.text)
        chosen = self.taxonomy if self.choices is None else self.choices
        if chosen is None:
            return next((given for given in (self.rating, self.number, self.selected) if given is not None), None)
        labels = [PATH_SEPARATOR.join(map(str, path)) if isinstance(path, list) else path for path in chosen]
        return labels[0] if len(labels) == 1 else labels

    @property
    def region_labels(self) -> list[Label]:
        own = self.labels or self.rectanglelabels or self.polygonlabels or self.hypertextlabels or self.htmllabels
        if labels := own or self.paragraphlabels or self.timeserieslabels or self.brushlabels or self.keypointlabels:
            return labels
        answer = self.answer
        return answer if isinstance(answer, list) else [] if answer is None else [answer]

    @property
    def is_result(self) -> bool:
        """Tell a result from some other JSON, whose keys were all passed over."""
        return self.answer is not None or bool(self.region_labels or self.ranker) or self.original_width is not None

    @property
    def is_timed(self) -> bool:
        is_recorded = self.channel is not None or self.original_length is not None or bool(self.timeserieslabels)
        return is_recorded or (self.text is None and float in (type(self.start), type(self.end)))

    @property
    def place(self) -> ValueSite:
        if self.start is not None and self.end is not None:
            return self._stretch
        if self.radius_x is not None:
            return ValueSite.ELLIPSE
        if self.x is not None:
            return ValueSite.KEYPOINT if None in (self.y, self.width, self.height) else ValueSite.BOX
        if self.points is not None:
            return ValueSite.POLYGON
        if self.sequence is not None:
            return ValueSite.TRACK
        return ValueSite.TASK if self.rle is None else ValueSite.MASK

    @property
    def _stretch(self) -> ValueSite:
        if self.global_offsets:
            return ValueSite.HTML
        if self.start_offset is not None:
            return ValueSite.PARAGRAPHS if all(_is_index(end) for end in (self.start, self.end)) else ValueSite.XPATH
        return ValueSite.DATES if str in (type(self.start), type(self.end)) else ValueSite.SPAN

    @property
    def part(self) -> str | None:
        """Name the item or the region that an answer is about, within its task."""
        if self.global_offsets:
            bounds: tuple[object, ...] = (self.global_offsets.start, self.global_offsets.end)
        else:
            bounds = (self.start, self.start_offset, self.end, self.end_offset, self.x, self.y, self.width, self.height)
        bounds += (crc32(str(self.rle).encode()),) if self.rle else ()
        numbers = (self.item_index, *bounds, *(number for point in self.points or () for number in point))
        return ",".join(str(round(n, 3) if isinstance(n, float) else n) for n in numbers if n is not None) or None


def _is_index(paragraph: object) -> bool:
    return str(paragraph).isdecimal() and len(str(paragraph)) < 7
