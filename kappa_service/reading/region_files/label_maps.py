"""PNG label maps, in a folder for each rater: a pixel's value is its label, unless it is that of the background."""

import re
import zlib
from collections import Counter, defaultdict
from collections.abc import Iterator
from contextlib import contextmanager
from io import BytesIO
from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import NDArray

from kappa_service.arrays import Flags, Ints, ranges, totals
from kappa_service.problems import Choice, Refusal, counted, show, show_some
from kappa_service.reading.choices import ask
from kappa_service.reading.files import Upload, bad_file
from kappa_service.reading.frame import match_name
from kappa_service.reading.inputs import Inputs, Reader
from kappa_service.reading.paths import Owners, path_of
from kappa_service.reading.region_files.gathering import DATA_SUFFIXES, Gathered, files_of, owners_of_files
from kappa_service.reading.source import ONLY_QUESTION, FileRules, Question, Source
from kappa_service.stats.regions.runs import check_runs
from kappa_service.study.region_masks import check_pixels
from kappa_service.study.region_records import RunLengths

if TYPE_CHECKING:
    from PIL.Image import Image

_OBJECTS, _FOREGROUND, _BRIGHT = "objects", "foreground", "bright"
_MEANINGS = {
    ONLY_QUESTION: "Each value but the background is a label, and each connected patch of it is a region",
    _FOREGROUND: "Every value but the background is the same label",
    _OBJECTS: "Each value but the background is one object, and all have the same label",
    _BRIGHT: "Values are shades, and those over half as far from the background as the farthest are marked",
}
_USUAL_LABELS = 16  # more values than this may be objects' numbers, or the shades of a soft edge
_MOST_COLOURS = 256
_PIXEL_VALUE = re.compile(r"[0-9]+|#[0-9a-f]{6}", re.IGNORECASE)
_CLEAR = 0  # the colour of every transparent pixel


def _is_png(file: Upload) -> bool:
    return file.suffix == ".png" or (not file.suffix and file.start.startswith(b"\x89PNG"))


def _recognises(inputs: Inputs) -> bool:
    """Images beside a sheet or an export are what was rated, and one image alone is no study."""
    has_data = any(file.suffix in DATA_SUFFIXES for file in inputs.files)
    return not has_data and sum(map(_is_png, inputs.files)) > 1


def _read(inputs: Inputs) -> Source:
    files, notices = files_of(inputs, "a PNG label map", _is_png)
    owners = owners_of_files(files, [[file.stem] for file in files], inputs.rules)
    subjects = [rest or file.stem for rest, file in zip(owners.rest, files, strict=True)]
    if not any(owners.rest):
        subjects = subjects[:1] * len(files)
    name = match_name(inputs.rules.question, _MEANINGS) or ONLY_QUESTION
    question = _question(files, owners, subjects, name, inputs.rules)
    return Source(
        "png",
        len(set(subjects)),
        owners.raters,
        questions={},
        regions={name: lambda: question},
        notices=notices,
        summary=f"PNG label maps. {_MEANINGS[name]}. {owners.summary} A rater with no file did not see the image.",
        options={"columns": {"rater": owners.part}},
        other_readings=[_choice(other) for other in _MEANINGS if other != name],
    )


def _choice(name: str) -> Choice:
    return Choice(_MEANINGS[name], {"question": name})


def _question(files: list[Upload], owners: Owners, subjects: list[str], meaning: str, rules: FileRules) -> Question:
    gathered, doubts, by_index, n_runs = Gathered("image"), _Doubts(), _have_indexes_in_common(files), 0
    for file, rater, subject in zip(files, owners.names, subjects, strict=True):
        own = _Map(*_pixels(file, by_index, may_have_shades=meaning == _BRIGHT), rules)
        size = gathered.documents.setdefault(subject, {"width": own.width, "height": own.height})
        if size != {"width": own.width, "height": own.height}:
            other = f"another rater's map of {show(subject)} is {size['width']} by {size['height']}"
            sides = f"{own.width} by {own.height} pixels"
            raise bad_file(f"{show(path_of(file))} is {sides}, but {other}. Save them at one size.")
        begin, end, value = own.marked_runs(meaning)
        check_runs(n_runs := n_runs + len(begin))
        if rules.question is None:
            if len(begin) > own.n_pixels / 2 and len(own.labels) > _USUAL_LABELS:
                raise _photograph(file)
            doubts.add(rater, own)
        gathered.seen(subject, rater, file)
        region = value if meaning == _OBJECTS else _patches(begin, end, value, own.width)
        order = region.argsort(kind="stable")
        for runs in np.split(order, np.flatnonzero(np.diff(region[order])) + 1) if len(order) else ():
            label = own.labels[value[runs[0]]] if meaning == ONLY_QUESTION else None
            counts = np.diff(np.column_stack([begin[runs], end[runs]]).ravel(), prepend=0, append=own.n_pixels)
            gathered.records.mask(label, RunLengths(own.height, own.width, counts, by_rows=True))
            gathered.lines.append(0)
    doubts.check_background(rules)
    doubts.check_values_are_labels()
    return gathered.question()


class _Map:
    """One map, as the runs of one value along each row. A run's `value` is its place in `labels`."""

    def __init__(self, pixels: NDArray[Any], is_colour: bool, rules: FileRules) -> None:
        (self.height, self.width), self.n_pixels = pixels.shape, pixels.size
        is_first = np.ones(pixels.shape, bool)
        np.not_equal(pixels[:, 1:], pixels[:, :-1], out=is_first[:, 1:])
        self.begin = np.flatnonzero(is_first)
        values, self.value = np.unique(pixels.ravel()[self.begin], return_inverse=True)
        self._channels = (values.view(np.uint8) if is_colour else values).reshape(len(values), -1).astype(float)
        self.labels = [_label(value, is_colour) for value in values.tolist()]

        is_background = np.array([is_colour and value == _CLEAR for value in values.tolist()])
        if _names_backgrounds(rules):
            is_background |= list(map(rules.is_missing, self.labels))
        elif not is_background.any():  # On a transparent ground, black is a colour like any other.
            is_background = np.array(self.labels) == "0"
        self.is_marked: Flags = ~is_background
        border = np.concatenate([pixels[0], pixels[-1], pixels[:, 0], pixels[:, -1]])
        self.on_border = totals(values.searchsorted(border), None, len(values))

    def marked_runs(self, meaning: str) -> tuple[Ints, Ints, Ints]:
        """Return where each marked run begins and ends, and its value. Where all are one label, that is 0."""
        is_marked = self.is_marked
        if meaning == _BRIGHT:
            background = 0 if is_marked.all() else self._channels[is_marked.argmin()]
            shade = abs(self._channels - background).max(axis=1) * is_marked
            is_marked = shade > shade.max() / 2
        value = np.where(is_marked[self.value], self.value * (meaning in (ONLY_QUESTION, _OBJECTS)), -1)
        is_first = (np.diff(value, prepend=-1) != 0) | (self.begin % self.width == 0)
        begin, value = self.begin[is_first], value[is_first]
        return begin[value >= 0], np.append(begin[1:], self.n_pixels)[value >= 0], value[value >= 0]


def _names_backgrounds(rules: FileRules) -> bool:
    """Tell whether `missing` lists a pixel's value, and not only words such as "NA" that are meant for sheets."""
    return any(_PIXEL_VALUE.fullmatch(str(value)) for value in rules.missing)


class _Doubts:
    """Counts over all the maps, which show where their values may not be labels on a background of 0."""

    def __init__(self) -> None:
        self._used: defaultdict[str, set[str]] = defaultdict(set)  # by rater
        self._on_border: defaultdict[str, Counter[str | None]] = defaultdict(Counter)  # None is the background
        self._thinness: Counter[str] = Counter()  # by label: its runs of one pixel, less its longer ones

    def add(self, rater: str, own: _Map) -> None:
        thinness = totals(own.value, np.where(np.diff(own.begin, append=own.n_pixels) == 1, 1, -1))
        for label, is_marked, n_on_border, thin in zip(own.labels, own.is_marked, own.on_border, thinness, strict=True):
            self._on_border[rater][label if is_marked else None] += int(n_on_border)
            if is_marked:
                self._used[rater].add(label)
                self._thinness[label] += int(thin)

    def check_background(self, rules: FileRules) -> None:
        """Ask where a label runs round most of a rater's maps. Raters agree on a background, which would lift Dice."""
        for rater, counts in self._on_border.items():
            ((label, count),) = counts.most_common(1)
            if label is not None and count > counts.total() / 2:
                listed = [*filter(lambda value: value != "", rules.missing)] if _names_backgrounds(rules) else []
                choices = [Choice(f"{show(label)} is a background", {"missing": [*listed, label]})]
                message = (
                    f"Most of the border of the maps of {show(rater)} is {show(label)}. If that is a background, list "
                    "it in `missing`; no value can be one rater's background and another's label."
                )
                raise ask(message, [*choices, _choice(ONLY_QUESTION)])

    def check_values_are_labels(self) -> None:
        values, used = self._thinness.keys(), self._used
        thin = [label for label, thinness in self._thinness.items() if thinness > 0 and label != "255"]
        if thin and len(values) > 1:
            message = f"The values {show_some(thin)} lie mostly in single pixels, as on a soft edge. Set `question`."
            raise ask(message, map(_choice, (_BRIGHT, ONLY_QUESTION, _OBJECTS)))
        if len(values) > _USUAL_LABELS:
            message = f"The maps hold {counted(len(values), 'value')}. What do they mean? Set `question`."
            raise ask(message, map(_choice, (ONLY_QUESTION, _OBJECTS, _BRIGHT)))
        for rater, own in used.items():
            if len(used) > 1 and all(own.isdisjoint(other) for name, other in used.items() if name != rater):
                message = f"The maps of {show(rater)} hold {show_some(sorted(own))}, and nobody else's do."
                raise ask(f"{message} Set `question`.", map(_choice, (_FOREGROUND, ONLY_QUESTION)))
        if values >= {"1", "255"}:
            void = Choice("255 is no label, like Pascal VOC's void", {"missing": ["0", "255"]})
            message = 'The maps hold both 1 and 255, which may be one label, or a label and "void". Set `question`.'
            raise ask(message, [_choice(_FOREGROUND), void, _choice(ONLY_QUESTION)])


@contextmanager
def _opened(file: Upload) -> Iterator["Image"]:
    """Read a file's header, and leave its pixels packed until their number is known to be within the limit."""
    from PIL.PngImagePlugin import PngImageFile

    try:
        with PngImageFile(BytesIO(file.whole())) as image:
            check_pixels(image.width * image.height, show(path_of(file)), "/file")
            yield image
    except Refusal:
        raise
    except (OSError, SyntaxError, ValueError, EOFError, zlib.error):
        raise bad_file(f"{show(path_of(file))} is not a PNG image, or is damaged.") from None


def _have_indexes_in_common(files: list[Upload]) -> bool:
    """Tell whether a palette's index means the same in every file, with 0 for a black or transparent background.

    A program that shrinks files renumbers their colours, and a file in full colour has no index.
    """
    palettes = set()
    for file in files:
        with _opened(file) as image:
            palette = bytes(image.palette.palette) if image.mode == "P" and image.palette else b""
            if image.mode in ("RGB", "RGBA") or (any(palette[:3]) and image.info.get("transparency") != 0):
                return False
            palettes.add(palette)
    longest = max(palettes, key=len)
    return all(map(longest.startswith, palettes))


def _pixels(file: Upload, by_index: bool, may_have_shades: bool) -> tuple[NDArray[Any], bool]:
    """Return each pixel's value, and whether the values are colours."""
    with _opened(file) as image:
        is_grey = image.mode in ("1", "L") and "transparency" not in image.info
        if is_grey or image.mode.startswith("I") or (image.mode == "P" and by_index):
            return np.asarray(image.convert("L") if image.mode == "1" else image), False
        coloured = image.convert("RGBA")
        if coloured.getcolors(_MOST_COLOURS) is None and not may_have_shades:
            raise _photograph(file)
    pixels = np.asarray(coloured).view("<u4")[..., 0]  # red is the lowest byte, and opacity the highest
    is_opaque = pixels >> 24 > (pixels.max() >> 24) // 2  # A whole overlay may be translucent.
    return np.where(is_opaque, pixels | np.uint32(0xFF000000), _CLEAR), True


def _photograph(file: Upload) -> Refusal:
    return bad_file(
        f"{show(path_of(file))} looks like a photograph, not a label map, in which each label has one flat colour or "
        'value. Send the masks without the images. If it is a mask with a soft edge, set `question` to "bright".'
    )


def _label(value: int, is_colour: bool) -> str:
    """Name a grey by its number, as in a file without colours, and any other colour as in CSS."""
    if not is_colour:
        return str(value)
    red, green, blue, _ = value.to_bytes(4, "little")
    return str(red) if red == green == blue else f"#{red:02x}{green:02x}{blue:02x}"


def _patches(begin: Ints, end: Ints, value: Ints, width: int) -> Ints:
    """Number each run by its patch: the runs of one value that touch, if only at a corner."""
    from scipy.sparse import coo_array
    from scipy.sparse.csgraph import connected_components

    row = begin // width
    begin, end = begin + row, end + row  # a gap after each row keeps its last run from the next row's first
    first_below = end.searchsorted(begin + width + 1)
    n_below = begin.searchsorted(end + width + 1, "right") - first_below
    above, below = np.arange(len(begin)).repeat(n_below), ranges(first_below, n_below)
    is_joined = value[above] == value[below]
    graph = coo_array((np.ones(is_joined.sum()), (above[is_joined], below[is_joined])), shape=(len(begin),) * 2)
    return np.asarray(connected_components(graph, directed=False)[1], np.intp)


READER = Reader("png", _recognises, _read, frozenset({"columns.rater"}))
