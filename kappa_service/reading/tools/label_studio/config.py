"""A labelling config: the controls, their levels, and the task fields that annotators were shown."""

import re
from collections.abc import Collection
from dataclasses import dataclass, field
from typing import Any
from xml.etree import ElementTree

from kappa_service.lazy import lazy
from kappa_service.limits import LIMITS
from kappa_service.problems import Refusal, refusal, show
from kappa_service.study.labels import as_number

PATH_SEPARATOR = " > "
_LONGEST_PATH = 2_000  # characters; every level repeats those of its parents
_VARIABLE = re.compile(r"\$([^\s$.\[]+)")


@dataclass(eq=False)
class Option:
    """A <Choice> or a <Label>."""

    value: str
    parent: "Option | None"
    is_leaf: bool = True


@dataclass
class Control:
    name: str
    tag: str  # in lower case, as a result gives its type
    settings: dict[str, str]
    options: list[Option] = field(default_factory=list)

    def is_set(self, setting: str) -> bool:
        return self.settings.get(setting, "").casefold() == "true"

    @property
    def is_multiple(self) -> bool:
        return self.tag == "choices" and self.settings.get("choice", "").casefold() == "multiple"

    @property
    def scale(self) -> str:
        return {"rating": "ordinal", "number": "interval"}.get(self.tag, "nominal")

    def levels(self, chosen: Collection[Any] = ()) -> list[Any]:
        """List the levels, or none where the config does not have them all. A config may hold millions in all.

        A taxonomy's inner nodes only sort its leaves, so they are levels only if they were `chosen`.
        """
        if self.tag == "pairwise":
            return ["left", "right"]
        if self.tag == "rating":
            top = as_number(self.settings.get("maxrating", "5"))
            if top is None or not 2 <= top <= LIMITS.levels:
                raise _bad_config(f"The maxRating of {show(self.name)} must be from 2 to {LIMITS.levels:,}.")
            return list(range(1, int(top) + 1))
        if "$" in self.settings.get("value", "") or "apiurl" in self.settings:  # each task, or a server, adds its own
            return []
        options = [option for option in self.options if option.is_leaf or not self.is_set("leafsonly")]
        if len(options) > LIMITS.levels:  # the caller then sends those in use
            return []
        if self.tag == "taxonomy":
            paths = ((self._path(option), option.is_leaf) for option in options)
            return list(dict.fromkeys(path for path, is_leaf in paths if is_leaf or path in chosen))
        has_paths = self.is_set("allownested")
        return list(dict.fromkeys(self._path(option) if has_paths else option.value for option in options))

    def _path(self, option: Option) -> str:
        path = option.value
        while option.parent:
            option = option.parent
            path = option.value + PATH_SEPARATOR + path
            if len(path) > _LONGEST_PATH:
                raise _bad_config(f"{show(self.name)} nests choices into a path of over {_LONGEST_PATH:,} characters.")
        return path


@dataclass(frozen=True)
class Shown:
    """A tag that shows task fields, such as <Text name="review" value="$body"/>."""

    tag: str
    fields: list[str]
    settings: dict[str, str]


@dataclass
class Config:
    controls: dict[str, Control] = field(default_factory=dict)
    objects: dict[str, Shown] = field(default_factory=dict)
    shown_fields: set[str] = field(default_factory=set)

    @lazy
    def folded(self) -> dict[str, str]:
        """Map the lower case of each control's name to that name."""
        return {name.casefold(): name for name in self.controls}

    def control(self, name: str) -> Control | None:
        """Find a result's control. In a <Repeater>, "tone_{{idx}}" gives the results "tone_0", "tone_1" and so on."""
        return self.controls.get(name) or self.controls.get(re.sub(r"(?<!\d)\d+(?=\D*$)", "{{idx}}", name[:200]))

    def object_of(self, name: str) -> Shown | None:
        """Find the text, image or recording that the control of this name annotates."""
        control = self.control(name)
        return self.objects.get(control.settings["toname"]) if control else None


def parents_in(paths: list[Any]) -> dict[str, str]:
    """Return the tree that levels such as "animal > cat" spell out, as the option `parents`."""
    parents = {}
    for path in map(str, paths):
        while (parent := path.rpartition(PATH_SEPARATOR)[0]) and path not in parents:
            parents[path], path = parent, parent
    return parents


def read_config(text: str) -> Config:
    parser = ElementTree.XMLParser(target=(builder := _ConfigBuilder()))
    try:
        parser.feed(text.strip())
        parser.close()
    except ElementTree.ParseError as error:
        raise _bad_config(f"The config is not valid XML: {error}.") from None
    return builder.config


class _ConfigBuilder:
    """Takes the parser's events, so that time follows the config's length however deep its tags nest."""

    def __init__(self) -> None:
        self.config = Config()
        self._enclosing: list[tuple[Control | None, Option | None]] = [(None, None)]

    def doctype(self, *_: str) -> None:
        raise _bad_config("The config is not valid XML: a config has no DOCTYPE.")

    def start(self, qualified_tag: str, attributes: dict[str, str]) -> None:
        tag = qualified_tag.rpartition("}")[2].casefold()
        settings = {key.casefold(): value.strip() for key, value in attributes.items()}
        control, option = self._enclosing[-1]
        if "name" in settings and "toname" in settings:
            control, option = Control(settings["name"], tag, settings), None
            self.config.controls[control.name] = control
        elif control and tag in ("choice", "label") and (value := settings.get("alias") or settings.get("value")):
            if option:
                option.is_leaf = False
            option = Option(value, option)
            control.options.append(option)
        elif fields := _VARIABLE.findall(settings.get("value") or settings.get("valuelist") or ""):
            self.config.shown_fields.update(fields)
            self.config.objects[settings.get("name", "")] = Shown(tag, fields, settings)
        self._enclosing.append((control, option))

    def end(self, _tag: str) -> None:
        self._enclosing.pop()


def _bad_config(message: str) -> Refusal:
    return refusal("/config", "invalid_file", message)
