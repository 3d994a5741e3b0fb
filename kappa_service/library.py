"""A function for each endpoint. They share the server's validation and analyses, so they give its answers."""

import os
from inspect import Parameter, Signature
from pathlib import Path
from typing import Any, Protocol, TypeVar, cast

from kappa_service.dispatch.catalogue import ANALYSES, analysis_of
from kappa_service.dispatch.python_data import as_request, columns_of, is_frame
from kappa_service.dispatch.uploads import answer_files
from kappa_service.problems import refusal, show
from kappa_service.reading.files import Upload
from kappa_service.reading.tables import InMemory
from kappa_service.render.page import framed
from kappa_service.results.base import Answer
from kappa_service.results.batch import Batch
from kappa_service.results.compare import Comparison
from kappa_service.results.consensus import Consensus
from kappa_service.results.disputed import Disputed
from kappa_service.results.estimate import Estimate
from kappa_service.results.icc import IccAnswer
from kappa_service.results.inspection import Inspection
from kappa_service.results.judges import Judges
from kappa_service.results.pairwise import Pairwise
from kappa_service.results.preferences import Preferences
from kappa_service.results.raters import Raters
from kappa_service.results.regions import Regions
from kappa_service.results.report import Report
from kappa_service.results.retest import Retest
from kappa_service.results.sample_size import SampleSize
from kappa_service.results.subjects import Subjects

Found_co = TypeVar("Found_co", bound=Answer, covariant=True)

_DATA = (
    "`data` is a path, a list of paths or a pandas DataFrame, read as an upload is, with the same options; or an array "
    "with a row per subject and a column per rater. Or leave it out, and give the data as a keyword."
)


class _Presenter:
    def for_notebook(self, answer: Answer) -> str | None:
        """Return HTML that shows the result in a notebook's cell, or None for one that has no picture."""
        analysis = analysis_of(answer)
        if analysis and analysis.page:
            return framed(analysis.page(answer))
        return analysis.chart(answer) if analysis and analysis.chart else None


Answer.presenter = _Presenter()


class Function(Protocol[Found_co]):
    def __call__(self, data: Any = None, /, **fields: Any) -> Found_co: ...


def analyse(endpoint: str, data: Any = None, /, **fields: Any) -> Answer:
    given = {"file": data} | {side: fields[side] for side in "ab" if side in fields and endpoint == "compare"}
    parts = {name: sources for name, value in given.items() if (sources := _sources(value))}
    if data is not None and "file" not in parts:
        if "ratings" in fields:
            raise refusal("/ratings", "invalid", "Give the ratings once: as the first argument, or as `ratings`.")
        fields["ratings"] = data
    if not parts:
        answer: Answer = ANALYSES[endpoint].answer(as_request(fields), is_disposable=True)
        return answer
    config = fields.pop("config", None)
    options = as_request({name: value for name, value in fields.items() if name not in parts})
    if config is not None and not isinstance(config, str | os.PathLike):
        raise refusal("/config", "invalid", "Give the path of the labelling config.")
    return answer_files(endpoint, parts, options, _read(Path(config), Path(config).name, "/config") if config else None)


def _sources(data: Any) -> list[Upload | InMemory]:
    """Empty for anything but paths and DataFrames. A folder stands for the files in it, as a zip does."""
    if is_frame(data):
        return [InMemory(columns_of(data, with_index=True))]
    listed = data if isinstance(data, list | tuple) else [data]
    if not (listed and all(isinstance(item, str | os.PathLike) for item in listed)):
        return []
    paths = [file for item in listed for file in _files_at(Path(os.path.abspath(os.path.expanduser(item))))]
    # Folders tell apart ann/export.json and bo/export.json.
    common = os.path.commonpath([path.parent for path in paths])
    return [_read(path, path.relative_to(common).as_posix(), "/file") for path in paths]


def _files_at(path: Path) -> list[Path]:
    inside = (file for file in path.rglob("*") if file.is_file()) if os.path.isdir(path) else ()
    return sorted(file for file in inside if "/." not in f"/{file.relative_to(path).as_posix()}") or [path]


def _read(path: Path, name: str, pointer: str) -> Upload:
    # A name may be in any encoding. Escapes keep two such names apart, which matters where each file is a rater.
    name = name.encode(errors="backslashreplace").decode().replace("\\udc", "\\x")
    try:
        return Upload(name, memoryview(path.read_bytes()))
    except (OSError, ValueError) as error:
        reason = error.strerror if isinstance(error, OSError) else "No file can have such a name"
        raise refusal(pointer, "invalid_file", f"{show(name)} cannot be read: {reason}.") from error


def _function(endpoint: str, result: type[Found_co]) -> Function[Found_co]:
    """With the request's fields in its signature and its help."""

    def function(data: Any = None, /, **fields: Any) -> Found_co:
        return cast(Found_co, analyse(endpoint, data, **fields))

    about = ANALYSES[endpoint]
    fields = about.fields
    listed = "\n".join(f"{name}: {field.metadata['description']}" for name, field in fields.items())
    parameters = [
        Parameter("data", Parameter.POSITIONAL_ONLY, default=None),
        *(Parameter(name, Parameter.KEYWORD_ONLY, default=None) for name in fields),
        Parameter("file_options", Parameter.VAR_KEYWORD),
    ]
    function.__name__ = function.__qualname__ = endpoint.replace("-", "_")
    function.__doc__ = f"{about.summary}\n\n{about.description}\n\n{_DATA}\n\n{listed}"
    function.__dict__["__signature__"] = Signature(parameters, return_annotation=result)
    return function


cohen = _function("cohen", Estimate)
scott = _function("scott", Estimate)
fleiss = _function("fleiss", Estimate)
conger = _function("conger", Estimate)
gwet = _function("gwet", Estimate)
brennan_prediger = _function("brennan-prediger", Estimate)
krippendorff = _function("krippendorff", Estimate)
icc = _function("icc", IccAnswer)
report = _function("report", Report)
pairwise = _function("pairwise", Pairwise)
raters = _function("raters", Raters)
disputed = _function("disputed", Disputed)
subjects = _function("subjects", Subjects)
compare = _function("compare", Comparison)
retest = _function("retest", Retest)
judges = _function("judges", Judges)
preferences = _function("preferences", Preferences)
consensus = _function("consensus", Consensus)
regions = _function("regions", Regions)
sample_size = _function("sample-size", SampleSize)
batch = _function("batch", Batch)
inspect = _function("inspect", Inspection)
