"""Parts an upload's options into those that say how to read the file, and the endpoint's own request."""

from collections.abc import Collection, Iterator, Mapping
from typing import Any

from kappa_service.problems import Problem, Refusal, did_you_mean, pointer_to, refuse_any, show
from kappa_service.reading.source import FileRules
from kappa_service.schemas.fields import Labels, Missing, load
from kappa_service.schemas.file_options import FileOptions
from kappa_service.study.data import SHAPES

Options = dict[str, Any]
FieldsByEndpoint = Mapping[str, Collection[str]]  # the names of the fields of each endpoint's request

TAKE_ANY_KIND = ("report", "batch", "inspect", "subjects")  # of question: labels, regions and votes
_FILE_OPTIONS = FileOptions()
_LISTS = {"levels": Labels(""), "missing": Missing("")}
_NAMING_RATERS = ("raters", "gold", "candidate", "candidates", "panel")


def without_file_options(options: Options) -> Options:
    return {key: value for key, value in options.items() if key not in _FILE_OPTIONS.fields}


def rules_of(options: Options, endpoint: str, fields: FieldsByEndpoint) -> FileRules:
    """Levels and missing values help to read the file, so they are checked before the rest of the request."""
    given, problems = load(_FILE_OPTIONS, {key: options[key] for key in _FILE_OPTIONS.fields if key in options})
    for key in _LISTS.keys() & options.keys():
        try:
            given[key] = _LISTS[key].read(options[key])
        except Refusal as error:
            problems += [problem.under(f"/{key}") for problem in error.problems]
    refuse_any([*problems, *_misplaced(options, fields)])
    if "missing" in given:
        given["missing"] = [*given["missing"], ""]
    if not given.get("levels"):
        given.pop("levels", None)
    named = {key: _names(options[key]) for key in _NAMING_RATERS if key in options}
    return FileRules(
        **given,
        multi_label=options.get("multi_label") is True,
        duplicates=options.get("duplicates"),
        raters=named.get("raters"),
        named_raters=frozenset(name for names in named.values() for name in names),
        names_gold="gold" in options,
        roles_taken=frozenset({"gold", "candidates"}).intersection(fields.get(endpoint, fields["report"])),
        needs_votes=endpoint == "preferences",
        takes_votes=endpoint in TAKE_ANY_KIND,
        needs_text=options.get("scale") == "text",
        needs_points="radius" in options,
        each_subject=endpoint == "subjects",
        needs_rounds=endpoint == "retest",
        needs_numbers=endpoint == "icc" or options.get("scale") in ("interval", "ratio"),
    )


def _names(value: Any) -> list[str]:
    return list(map(str, value if type(value) is list else [value]))


def _misplaced(options: Options, fields: FieldsByEndpoint) -> Iterator[Problem]:
    """A mistyped option is named before the file is read without it, which could raise another question."""
    known = {*_FILE_OPTIONS.fields, "questions"}.union(*fields.values())
    for key in options:
        if key in SHAPES:
            yield Problem(f"/{key}", "invalid", f"Send either a file or `{key}`, not both.")
        elif key not in known:
            message = f"{show(key)} is not a field here; {did_you_mean(key, sorted(known))}"
            yield Problem(pointer_to(key), "unknown_field", message)
