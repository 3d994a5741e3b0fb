"""Decides which of the images that COCO or CVAT files list are one subject, and who saw each.

An image's id is its file's own, so only names can tell. The names, the images' other fields and the parts of the
files' paths are columns with a row for each listed image, which `columns.subject` and `columns.rater` can name.
"""

from collections import defaultdict
from dataclasses import replace

import numpy as np

from kappa_service.problems import Choice, show, show_some
from kappa_service.reading.cells import joined_ids
from kappa_service.reading.choices import ask
from kappa_service.reading.files import bad_file
from kappa_service.reading.frame import as_text, check_cells, count_distinct, find_name, match_name
from kappa_service.reading.headings import is_rater_name
from kappa_service.reading.paths import REST, owners_of
from kappa_service.reading.region_files.gathering import parts_of
from kappa_service.reading.region_files.image_shapes import Image, ImageFile, Shape
from kappa_service.reading.same_subject import FILE_NAME, every_file_shares, without_folders
from kappa_service.reading.source import FileRules
from kappa_service.study.coded import Coded, encode

VIDEO = "video"  # the field of a frame, since every video's frames have the same names
_IMAGE = "image"


class ImageKeys:
    """The subject and the rater of each listed image, and the columns that they were taken from."""

    def __init__(self, files: list[ImageFile], rules: FileRules) -> None:
        named = rules.columns.get("rater")
        self.rows = [(file, own) for file in files for image in file.images for own in _split(image, named)]
        if not self.rows:
            raise bad_file("The files list no image. Export the annotations again, with their images' names.")
        number = {id(file): i for i, file in enumerate(files)}
        self._files = Coded(np.array([number[id(file)] for file, _ in self.rows]), files)
        self._fields = list(dict.fromkeys(key for _, image in self.rows for key in image.fields))
        check_cells(len(self._fields) * len(self.rows))
        columns = {key: encode([as_text(image.fields.get(key)) for _, image in self.rows]) for key in self._fields}
        names = encode([image.name for _, image in self.rows])
        self._columns = columns | {_IMAGE: names, _IMAGE + FILE_NAME: without_folders(names, self._files) or names}

        given = rules.columns.get("subject")
        self.subject = [find_name(key, [*self._columns, REST], "/columns/subject") for key in given or ()]
        self.subject = self.subject or self._likeliest_subject()
        self.rater, self.raters = self._raters(named)
        self.subjects = self._named_by(self.subject)
        if not given and _IMAGE in self.subject and without_folders(names, self.raters):
            apart, together = self.subject, [*self.subject[:-1], _IMAGE + FILE_NAME]
            choices = [_subject("Yes: the folders do not count", together), _subject("No: they do", apart)]
            raise ask("Raters have images of one name in different folders. Are those the same images?", choices)

    def _named_by(self, keys: list[str]) -> Coded:
        return joined_ids([self._columns[key] for key in keys if key in self._columns] or [self._columns[_IMAGE]])

    def _likeliest_subject(self) -> list[str]:
        """Folders count unless they keep a file apart from all the others, and so does a frame's video."""
        name = _IMAGE if every_file_shares(self._columns[_IMAGE], self._files) else _IMAGE + FILE_NAME
        name = name if self._columns[name] is not self._columns[_IMAGE] else _IMAGE
        videos = self._columns[VIDEO].values if VIDEO in self._columns else []
        if len(videos) < 2:
            return [name]
        if every_file_shares(self._named_by([VIDEO, name]), self._files):
            return [VIDEO, name]
        choices = [_subject("Yes: match frames by their names", [name]), _subject("No", [VIDEO, name])]
        raise ask(f"The frames are of the videos {show_some(videos)}. Are those copies of one video?", choices)

    def _raters(self, named: str | None) -> tuple[str, Coded]:
        """Take the rater from a field that tells apart the copies of an image in one file, or else from the path."""
        telling = self._telling_fields()
        if field := match_name(named, self._fields) if named else next(filter(is_rater_name, telling), None):
            return field, self._columns[field]
        if len(self._files.values) == 1 and not named:
            signed = {key for _, image in self.rows for shape in image.shapes for key in shape.attributes}
            if keys := telling + sorted(filter(is_rater_name, signed)):
                raise ask("There is one file. Which of its fields names the rater?", map(_rater, keys))
        parts = parts_of([file.upload for file in self._files.values])
        owners = owners_of(parts, self._files.codes, self._named_by(self.subject), named)
        self._columns[REST] = encode(owners.rest).take(self._files.codes)
        return owners.part, encode(owners.names).take(self._files.codes)

    def _telling_fields(self) -> list[str]:
        subjects = self._named_by(self.subject)
        n_held = count_distinct(subjects, self._files)
        return [key for key in self._fields if count_distinct(subjects, self._files, self._columns[key]) > n_held]

    def other_readings(self) -> list[Choice]:
        """List the columns that would tell apart two images of one name, as choices."""
        varying = [REST] if REST in self._columns and len(self._columns[REST].values) > 1 else []
        telling = [key for key in self._telling_fields() if key != self.rater]
        apart = [_subject(f"Each {show(key)} has its own images", [key, *self.subject]) for key in telling + varying]
        return apart + list(map(_rater, telling))


def _split(image: Image, attribute: str | None) -> list[Image]:
    """List an image once for each rater, where an attribute of its shapes says who drew them."""
    by_rater: defaultdict[str, list[Shape]] = defaultdict(list)
    if attribute is None or not any(attribute in shape.attributes for shape in image.shapes):
        return [image]
    for shape in image.shapes:
        others = dict(shape.attributes)
        by_rater[as_text(others.pop(attribute, None))].append(replace(shape, attributes=others))
    return [replace(image, fields=image.fields | {attribute: name}, shapes=own) for name, own in by_rater.items()]


def _subject(label: str, keys: list[str]) -> Choice:
    return Choice(label, {"columns": {"subject": keys}})


def _rater(key: str) -> Choice:
    return Choice(f"The rater is {show(key)}", {"columns": {"rater": key}})
