"""The questions in COCO or CVAT files: the shapes with their labels, their boxes, points, or an attribute."""

from collections import Counter, defaultdict
from collections.abc import Hashable
from dataclasses import replace
from functools import partial
from typing import Any

from kappa_service.problems import Choice, Problem, Refusal, show, show_some
from kappa_service.reading.choices import ask
from kappa_service.reading.frame import match_name
from kappa_service.reading.paths import path_of
from kappa_service.reading.region_files.gathering import Gathered
from kappa_service.reading.region_files.image_keys import ImageKeys
from kappa_service.reading.region_files.image_shapes import Image, ImageFile
from kappa_service.reading.region_files.question import name_the_unlabelled
from kappa_service.reading.source import ONLY_QUESTION, FileRules, Question, Source
from kappa_service.results.base import Label, Notice
from kappa_service.study.labels import as_number, loose

TAKES = frozenset({"columns.subject", "columns.rater"})

_BOXES = "boxes"  # the question that compares enclosing boxes, whatever was drawn
_POINTS = "points"  # they have no IoU with the other shapes, and so are a question of their own
_UNSET = ("", "__undefined__")  # the second is CVAT's name for a menu that was left alone

Attributes = dict[str, Counter[Any]]  # how often each attribute has each value


def image_source(format_name: str, files: list[ImageFile], rules: FileRules, notices: list[Notice]) -> Source:
    """Read the files as the one question that the caller named, which by default is the shapes with their labels."""
    keys = ImageKeys(files, rules)
    attributes: Attributes = defaultdict(Counter)
    for shape in (shape for _, image in keys.rows for shape in image.shapes):
        for name, value in shape.attributes.items():
            attributes[name][value] += 1
    if rules.question is None:
        _check_labels_are_the_question(keys, attributes)
    are_points = {bool(shape.point) for _, image in keys.rows for shape in image.shapes}
    usual = _POINTS if True in are_points and (rules.needs_points or False not in are_points) else ONLY_QUESTION
    forms = [ONLY_QUESTION, _BOXES, *[_POINTS] * (True in are_points)]
    name = match_name(rules.question, [*forms, *attributes]) or usual
    of_points = name == _POINTS or (name not in forms and usual == _POINTS)
    if len(are_points) == 2 and not of_points:
        message = f"Skipped the points. To compare those instead, set `question` to {show(_POINTS)}, with a `radius`."
        notices = [*notices, Notice("questions_skipped", message)]
    region = (
        "a point" if of_points else "the box that encloses a shape" if name == _BOXES else "a mask, an outline or a box"
    )
    if others := [key for key, values in attributes.items() if key != name and set(values) - {False, "false", *_UNSET}]:
        message = f"Skipped the attributes {show_some(others)}. To compare one as the label, name it in `question`."
        notices = [*notices, Notice("questions_skipped", message)]
    return Source(
        format_name,
        len(keys.subjects.values),
        sorted(filter(None, keys.raters.values)),
        questions={},
        regions={name: partial(_question, keys, files, name, of_points)},
        notices=notices,
        summary=(
            f"Images in the format {show(format_name)}. A subject is named by {show_some(keys.subject)}, and a rater "
            f"by {show(keys.rater)}. An image with no shapes is seen with nothing marked. A region is {region}."
        ),
        options={"columns": {"subject": keys.subject, "rater": keys.rater}},
        other_readings=[Choice(f"The question {show(key)}", {"question": key}) for key in (*forms[1:], *others)],
    )


def _check_labels_are_the_question(keys: ImageKeys, attributes: Attributes) -> None:
    """Ask where the usual question would measure little, since the class is an attribute."""
    labels = list({shape.label for _, image in keys.rows for shape in image.shapes})
    if len(labels) == 1 and (classes := [name for name, values in attributes.items() if _may_be_classes(values)]):
        choices = [Choice(f"The label is the attribute {show(name)}", {"question": name}) for name in classes[:7]]
        choices.append(Choice("Compare only where the shapes are", {"question": ONLY_QUESTION}))
        raise ask(f"Every shape has the label {show(labels[0])}. Is its class an attribute? Set `question`.", choices)


def _may_be_classes(values: Counter[Any]) -> bool:
    """Tell whether an attribute holds several words that recur, unlike a tick, a number or an id."""
    words = {value for value in values if type(value) is str and as_number(value) is None} - {"true", "false", *_UNSET}
    return len(words) > 1 and len(values) < values.total()


def _question(keys: ImageKeys, files: list[ImageFile], name: str, of_points: bool) -> Question:
    gathered = Gathered("image", skipped=sum((file.skipped for file in files), Counter()))
    by_label = name in (ONLY_QUESTION, _BOXES, _POINTS)
    for row, (file, image) in enumerate(keys.rows):
        if not (keys.raters[row] or image.shapes):
            continue  # where only the shapes name their raters, nobody is known to have seen this image
        _note_size(gathered, keys, row, image)
        gathered.seen(keys.subjects[row], keys.raters[row] or None, file.upload)
        for shape in image.shapes:
            label = shape.label if by_label else shape.attributes.get(name)
            if bool(shape.point) != of_points:
                continue
            if label is None:
                gathered.skipped[f"{show(shape.label)} shape"] += 1
            else:
                shape.add_to(gathered.records, None if label in _UNSET else label, as_box=name == _BOXES)
                gathered.lines.append(shape.line)
    gathered.notices += name_the_unlabelled(gathered.records)
    question = gathered.question(_declared_levels(files, gathered.notices) if by_label and not of_points else ())
    return replace(question, if_repeated=lambda: keys.other_readings() + question.if_repeated())


def _note_size(gathered: Gathered, keys: ImageKeys, row: int, image: Image) -> None:
    subject = keys.subjects[row]
    size = {"width": image.width, "height": image.height} if image.width > 0 and image.height > 0 else {}
    known = gathered.documents[subject] = gathered.documents.get(subject) or size
    if size and size != known:
        message = (
            f"{show(subject)} is {image.width:g} by {image.height:g} in {show(path_of(keys.rows[row][0].upload))}, but "
            f"{known['width']:g} by {known['height']:g} elsewhere, so the coordinates cannot be compared. If it is "
            "one image, export it at one size."
        )
        raise Refusal([Problem("/file", "invalid_file", message, choices=tuple(keys.other_readings()) or None)])


def _declared_levels(files: list[ImageFile], notices: list[Notice]) -> list[Label]:
    """List the files' labels, each in its earliest spelling, and warn of those that some file lacks."""
    levels: dict[Hashable, list[Label]] = {}
    for file in files:
        known = set(levels)
        for label in (label for label in file.labels if loose(label) not in known):
            levels.setdefault(loose(label), []).append(label)
    lists = [set(map(loose, file.labels)) for file in files if file.labels]
    if odd := [spellings[0] for key, spellings in levels.items() if not all(key in own for own in lists)]:
        message = (
            f"Not every file lists {show_some(odd)} among its labels. If the raters' projects call one thing by "
            "different names, the F1 is too low. `merge` joins them."
        )
        notices.append(Notice("levels_differ", message))
    return [label for spellings in levels.values() for label in spellings]
