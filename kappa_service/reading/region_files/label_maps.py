"""PNG label maps, in a folder for each rater: a pixel's value is its label, and 0 is the background."""

import zlib
from collections import defaultdict
from collections.abc import Iterator
from contextlib import contextmanager
from io import BytesIO
from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import NDArray

from kappa_service.arrays import Ints, ranges
from kappa_service.problems import Choice, Refusal, counted, show, show_some
from kappa_service.reading.choices import ask
from kappa_service.reading.files import Upload, bad_file
from kappa_service.reading.frame import match_name
from kappa_service.reading.inputs import Inputs, Reader
from kappa_service.reading.paths import Owners, path_of
from kappa_service.reading.region_files.gathering import DATA_SUFFIXES, Gathered, files_of, owners_of_files
from kappa_service.reading.source import ONLY_QUESTION, Question, Source
from kappa_service.stats.regions.runs import check_runs
from kappa_service.study.region_masks import check_pixels
from kappa_service.study.region_records import RunLengths

if TYPE_CHECKING:
    from PIL.Image import Image

_OBJECTS, _FOREGROUND, _BRIGHT = "objects", "foreground", "bright"
_MEANINGS = {
    ONLY_QUESTION: "Each value but 0 is a label, and each connected patch of it is a region",
    _FOREGROUND: "Every value but 0 is the same label",
    _OBJECTS: "Each value but 0 is one object, and all have the same label",
    _BRIGHT: "Values are shades, and those above half of the brightest are marked",
}
_USUAL_LABELS = 16  # more values than this may be objects' numbers, or the shades of a soft edge
_MOST_COLOURS = 256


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
    question = _question(files, owners, subjects, name, may_ask=inputs.rules.question is None)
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


def _question(files: list[Upload], owners: Owners, subjects: list[str], meaning: str, may_ask: bool) -> Question:
    gathered, by_index, n_runs = Gathered("image"), _share_a_palette(files), 0
    used: defaultdict[str, set[str]] = defaultdict(set)
    for file, rater, subject in zip(files, owners.names, subjects, strict=True):
        pixels, is_colour = _pixels(file, by_index)
        height, width = pixels.shape
        size = gathered.documents.setdefault(subject, {"width": width, "height": height})
        if size != {"width": width, "height": height}:
            other = f"another rater's map of {show(subject)} is {size['width']} by {size['height']}"
            raise bad_file(f"{show(path_of(file))} is {width} by {height} pixels, but {other}. Save them at one size.")
        if meaning in (_FOREGROUND, _BRIGHT):
            shades = pixels & 255 if is_colour and meaning == _BRIGHT else pixels
            pixels = shades > (shades.max() / 2 if meaning == _BRIGHT else 0)
        begin, end, value = _runs(pixels)
        check_runs(n_runs := n_runs + len(begin))
        if len(begin) > pixels.size / 2 and len(np.unique(value)) > _USUAL_LABELS and may_ask:
            raise _photograph(file)
        gathered.seen(subject, rater, file)
        region = value if meaning == _OBJECTS else _patches(begin, end, value, width)
        order = region.argsort(kind="stable")
        for runs in np.split(order, np.flatnonzero(np.diff(region[order])) + 1) if len(order) else ():
            label = _label(int(value[runs[0]]), is_colour)
            used[rater].add(label)
            counts = np.diff(np.column_stack([begin[runs], end[runs]]).ravel(), prepend=0, append=pixels.size)
            gathered.records.mask(label if meaning == ONLY_QUESTION else None, RunLengths(height, width, counts, True))
            gathered.lines.append(0)
    if may_ask:
        _check_values_are_labels(used)
    return gathered.question()


def _check_values_are_labels(used: dict[str, set[str]]) -> None:
    """Ask where the values that each rater `used` may not be labels, as when one saved 1 and another 255."""
    values = set().union(*used.values())
    if len(values) > _USUAL_LABELS:
        message = f"The maps hold {counted(len(values), 'value')} beside 0. What do they mean? Set `question`."
        raise ask(message, map(_choice, (ONLY_QUESTION, _OBJECTS, _BRIGHT)))
    for rater, own in used.items():
        if len(used) > 1 and all(own.isdisjoint(other) for name, other in used.items() if name != rater):
            message = f"The maps of {show(rater)} hold {show_some(sorted(own))}, and nobody else's do. Set `question`."
            raise ask(message, map(_choice, (_FOREGROUND, ONLY_QUESTION)))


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


def _share_a_palette(files: list[Upload]) -> bool:
    """Tell whether an index has one colour in every file. A program that shrinks files renumbers their colours."""
    palettes = set()
    for file in files:
        with _opened(file) as image:
            palettes.add(bytes(image.palette.palette) if image.mode == "P" and image.palette else b"")
    longest = max(palettes, key=len)
    return all(map(longest.startswith, palettes))


def _pixels(file: Upload, by_index: bool) -> tuple[NDArray[Any], bool]:
    """Return each pixel's value, with 0 for the background, and whether the values are colours."""
    with _opened(file) as image:
        if image.mode == "1":
            return np.asarray(image.convert("L")), False
        if len(image.getbands()) == 1 and (image.mode != "P" or by_index):
            return np.asarray(image), False
        coloured = image.convert("RGBA")
        if coloured.getcolors(_MOST_COLOURS) is None:
            raise _photograph(file)
    pixels = np.asarray(coloured).view("<u4")[..., 0]  # red is the lowest byte, and opacity the highest
    is_opaque = pixels >= 1 << 31
    # On a transparent ground, black is a colour like any other.
    is_marked = is_opaque if not is_opaque.all() else pixels << 8 > 0
    return (pixels | np.uint32(0xFF000000)) * is_marked, True


def _photograph(file: Upload) -> Refusal:
    return bad_file(
        f"{show(path_of(file))} looks like a photograph, not a label map, in which each label has one flat colour or "
        "value. Send the masks without the images."
    )


def _label(value: int, is_colour: bool) -> str:
    """Name a grey by its number, as in a file without colours, and any other colour as in CSS."""
    if not is_colour:
        return str(value)
    red, green, blue, _ = value.to_bytes(4, "little")
    return str(red) if red == green == blue else f"#{red:02x}{green:02x}{blue:02x}"


def _runs(pixels: NDArray[Any]) -> tuple[Ints, Ints, Ints]:
    """Return where each run of one value along a row begins and ends, and that value, but not for the background."""
    is_first = np.ones(pixels.shape, bool)
    np.not_equal(pixels[:, 1:], pixels[:, :-1], out=is_first[:, 1:])
    begin = np.flatnonzero(is_first)
    value = pixels.ravel()[begin].astype(np.intp)
    return begin[value > 0], np.append(begin[1:], pixels.size)[value > 0], value[value > 0]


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
