"""A function for each endpoint. They share the server's validation and analyses, so they give its answers."""

from collections.abc import Callable, Iterator, Mapping
from inspect import Parameter, Signature
from typing import Any

import numpy as np

from kappa_service.dispatch.analysis import Analysis
from kappa_service.dispatch.array_layouts import laid_out
from kappa_service.dispatch.catalogue import ANALYSES
from kappa_service.dispatch.presenter import LibraryPresenter
from kappa_service.dispatch.python_data import as_request, by_rater
from kappa_service.dispatch.python_files import is_file, sources_in, uploads_of
from kappa_service.dispatch.uploads import answer_files
from kappa_service.problems import refusal
from kappa_service.results.base import Answer, Result
from kappa_service.schemas.file_options import FileOptions

_DATA = (
    "`data` is a path, an open file, a list of those, a frame or a list of dicts, read as an upload is; or an array "
    "with a row per subject and a column per rater; or a sequence for each rater. Or leave it out, and give the data "
    "as a keyword."
)

Answer.presenter = LibraryPresenter()


def analyse(endpoint: str, /, *data: Any, **fields: Any) -> Answer:
    sides = ANALYSES[endpoint].sides
    if len(data) == len(sides) and fields.keys().isdisjoint(sides):
        data, fields = (), fields | dict(zip(sides, data, strict=True))
    first = _as_one(data)
    given = {"file": first} | {side: fields[side] for side in sides if side in fields}
    parts = {name: sources for name, value in given.items() if (sources := sources_in(value))}
    is_array = isinstance(fields.get("ratings"), np.ndarray)
    if first is not None and "file" not in parts:
        if fields.get("ratings") is not None:
            raise refusal("/ratings", "invalid", "Give the ratings once: as the first argument, or as `ratings`.")
        fields["ratings"], is_array = first, True
    if not parts:
        request = laid_out(as_request(fields)) if is_array else as_request(fields)
        answer: Answer = ANALYSES[endpoint].answer(request, is_disposable=True)
        return answer
    config = fields.pop("config", None)
    options = as_request({name: value for name, value in fields.items() if name not in parts})
    if config is not None and not is_file(config):
        raise refusal("/config", "invalid", "Give the labelling config as a path or an open file.")
    return answer_files(endpoint, parts, options, uploads_of([config], "/config")[0] if config else None)


def _as_one(data: tuple[Any, ...]) -> Any:
    """Several arguments are several files, or a sequence for each rater."""
    if len(data) < 2:
        return next(iter(data), None)
    return data if all(map(is_file, data)) else by_rater(data)


def keywords_of(analysis: Analysis[Any, Any]) -> dict[str, Mapping[str, Any]]:
    """Return the JSON Schema of each keyword of an analysis' function."""
    of_report = ANALYSES["report"].fields
    keywords = {name: field.metadata for name, field in (analysis.fields or of_report).items()}
    if analysis.name == "batch":  # Given a file, it reports on every question.
        keywords |= {name: field.metadata for name, field in of_report.items()}
        keywords["questions"] = {"description": "With a file: each question's own options, by name."}
    # These serve to read a file, whether or not the analysis takes them.
    reading = {name: of_report[name] for name in ("levels", "missing")} | FileOptions().fields
    keywords |= {name: field.metadata for name, field in reading.items() if name not in keywords}
    return keywords | {"config": {"description": "A Label Studio labelling config, which supplies the levels."}}


def _function(analysis: Analysis[Any, Any]) -> Callable[..., Answer]:
    """Make an analysis' function, with its keywords in its signature and its help."""

    def function(*data: Any, **fields: Any) -> Answer:
        return analyse(analysis.name, *data, **fields)

    keywords = keywords_of(analysis)
    listed = "\n".join(f"{name}: {spec['description']}" for name, spec in keywords.items())
    parameters = [Parameter(name, Parameter.KEYWORD_ONLY, default=None) for name in keywords]
    function.__module__ = "kappa_service"
    function.__name__ = function.__qualname__ = analysis.name.replace("-", "_")
    function.__doc__ = f"{analysis.summary}\n\n{analysis.description}\n\n{_DATA}\n\n{listed}"
    function.__dict__["__signature__"] = Signature(
        [Parameter("data", Parameter.VAR_POSITIONAL), *parameters], return_annotation=analysis.result
    )
    return function


def _kinds_of(result: type[Result]) -> Iterator[type[Result]]:
    yield result
    for kind in result.__subclasses__():
        yield from _kinds_of(kind)


FUNCTIONS = {function.__name__: function for function in map(_function, ANALYSES.values())}
# A refusal's own choices are not results, so that name is left out.
RESULTS = {kind.__name__: kind for kind in _kinds_of(Result) if kind.__name__[0] != "_" and kind.__name__ != "Choice"}
