"""COCO's format for object detection, with a file for each rater or a key that names them."""

import re
from array import array
from typing import Any

import msgspec

from kappa_service.problems import show
from kappa_service.reading.files import Upload, bad_file
from kappa_service.reading.inputs import Inputs, Reader
from kappa_service.reading.paths import path_of
from kappa_service.reading.region_files.gathering import files_of, of_kind
from kappa_service.reading.region_files.image_shapes import Image, ImageFile, Shape
from kappa_service.reading.region_files.images import TAKES, image_source
from kappa_service.reading.source import Source
from kappa_service.study.labels import as_number
from kappa_service.study.region_records import RunLengths
from kappa_service.study.values import is_label

_KEYS = re.compile(r'"(file_name|category_id|supercategory)"\s*:')
_BOOKKEEPING = {"area", "iscrowd", "isbbox", "num_keypoints", "rotation", "id"}


class _Image(msgspec.Struct, gc=False):
    id: int | str
    file_name: str
    width: float | None = None
    height: float | None = None


class _Category(msgspec.Struct, gc=False):
    id: int | str
    name: str | int
    keypoints: list[str | int] | None = None  # their names


class _Mask(msgspec.Struct, gc=False):
    size: tuple[float, float]
    counts: Any


class _Annotation(msgspec.Struct, gc=False):
    image_id: int | str
    category_id: int | str
    bbox: list[float] | None = None  # x, y, width, height
    segmentation: list[list[float] | float] | _Mask | None = None
    keypoints: list[float] | None = None  # x, y, and 0 if the point was not placed
    attributes: Any = None


class _Dataset(msgspec.Struct):
    images: list[dict[str, Any]]
    annotations: list[msgspec.Raw]  # parsed one at a time, since a list of floats takes four times an array's memory
    categories: list[_Category]


def _recognises(inputs: Inputs) -> bool:
    file = next(filter(of_kind(inputs, "json"), inputs.files), None)
    if file is None or not file.head.lstrip().startswith("{") or not _KEYS.search(file.head):
        return False
    try:
        return {"images", "annotations"} <= msgspec.json.decode(file.utf8(), type=dict[str, msgspec.Raw]).keys()
    except (msgspec.DecodeError, RecursionError, UnicodeError):
        return False


def _read(inputs: Inputs) -> Source:
    uploads, notices = files_of(inputs, "COCO's JSON", of_kind(inputs, "json"))
    return image_source("coco", list(map(_image_file, uploads)), inputs.rules, notices)


def _image_file(upload: Upload) -> ImageFile:
    """Parse one file. Converters write 1.0 and "640" too, so types are not strict."""
    place = f"In {show(path_of(upload))},"
    with upload.parsing():
        dataset = msgspec.json.decode(upload.utf8(), type=_Dataset, strict=False)
        labels = {category.id: category.name for category in dataset.categories}
        categories = {category.id: category for category in dataset.categories}
        n_skeletons = sum(bool(category.keypoints) for category in dataset.categories)
        images = {
            image.id: Image(image.file_name, image.width or 0, image.height or 0, _other_keys(fields, image))
            for fields, image in zip(
                dataset.images, msgspec.convert(dataset.images, list[_Image], strict=False), strict=True
            )
        }
        if len(images) < len(dataset.images):
            raise bad_file(f"{place} two images have one id, so their annotations cannot be told apart. Renumber them.")
        file = ImageFile(upload, list(images.values()), list(labels.values()))
        for fields in map(msgspec.json.decode, dataset.annotations):
            annotation = msgspec.convert(fields, _Annotation, strict=False)
            for what, key, known in (
                ("image", annotation.image_id, images),
                ("category", annotation.category_id, labels),
            ):
                if key not in known:
                    raise bad_file(f"{place} an annotation has the {what} id {show(key)}, which is not listed.")
            image = images[annotation.image_id]
            fault = f"{place} an annotation of {show(image.name)}"
            if annotation.keypoints:
                image.shapes += _points(categories[annotation.category_id], n_skeletons, annotation, fields, fault)
            if annotation.bbox or annotation.segmentation or not annotation.keypoints:
                image.shapes.append(_shape(labels[annotation.category_id], annotation, fields, fault))
    return file


def _other_keys(fields: dict[str, Any], parsed: msgspec.Struct) -> dict[str, Any]:
    others = (key for key in fields if key not in parsed.__struct_fields__ and key not in _BOOKKEEPING)
    return {key: fields[key] for key in others if is_label(fields[key])}


def _points(
    category: _Category, n_skeletons: int, annotation: _Annotation, fields: dict[str, Any], place: str
) -> list[Shape]:
    """List the keypoints that were placed, in sight or not. Each is labelled by its name, or else by its number."""
    numbers = annotation.keypoints or []
    names = category.keypoints or range(1, len(numbers) // 3 + 1)
    if len(numbers) != 3 * len(names):
        raise bad_file(f"{place} has `keypoints` that are not an x, a y and a visibility for each of its category's.")
    labels = [name if category.keypoints and n_skeletons == 1 else f"{category.name}: {name}" for name in names]
    keys = _other_keys(fields | (annotation.attributes if type(annotation.attributes) is dict else {}), annotation)
    placed = zip(labels, numbers[::3], numbers[1::3], numbers[2::3], strict=True)
    return [Shape(label, dict(keys), point=(x, y)) for label, x, y, visibility in placed if visibility]


def _shape(label: str | int, annotation: _Annotation, fields: dict[str, Any], place: str) -> Shape:
    attributes = annotation.attributes if type(annotation.attributes) is dict else {}
    drawn = annotation.segmentation
    shape = Shape(label, _other_keys(fields | attributes, annotation))
    if isinstance(drawn, _Mask):
        shape.mask = RunLengths(*drawn.size, drawn.counts)
    if type(drawn) is list and any(drawn):
        outlines: list[Any] = drawn if type(drawn[0]) is list else [drawn]  # some tools leave out the outer list
        if any(type(outline) is not list or len(outline) % 2 or list in map(type, outline) for outline in outlines):
            raise bad_file(f"{place} has a `segmentation` that is not lists of x and y in turn.")
        shape.outlines = [array("d", outline) for outline in outlines]
    if annotation.bbox and len(annotation.bbox) == 4:
        x, y, width, height = annotation.bbox
        # CVAT writes a turned box as it was before the turn, with the angle among its attributes.
        shape.box, shape.degrees = (x, y, x + width, y + height), as_number(attributes.get("rotation")) or 0
    elif not (shape.outlines or shape.mask):
        raise bad_file(f"{place} has no `bbox` of x, y, width and height.")
    return shape


READER = Reader("coco", _recognises, _read, TAKES)
