"""What each endpoint does with files."""

from collections.abc import Mapping, Sequence
from pathlib import PureWindowsPath

from kappa_service.dispatch.catalogue import ANALYSES
from kappa_service.dispatch.each_question import every_question
from kappa_service.dispatch.each_subject import every_subject
from kappa_service.dispatch.file_request import FileRequest
from kappa_service.dispatch.inspection import inspect
from kappa_service.dispatch.sides import Parts, compare_files
from kappa_service.problems import Problem, did_you_mean, pointer_to, refusal, refuse_any, show
from kappa_service.reading.choices import choices_over
from kappa_service.reading.files import Upload
from kappa_service.reading.options import Options
from kappa_service.results.base import Answer
from kappa_service.schemas.json_text import check_value_count, parse_json


def answer_upload(endpoint: str, parts: Mapping[str, Sequence[Upload]], defaults: Options | None = None) -> Answer:
    """Answer the parts of a form. One that is empty, as a browser sends for a field left blank, is absent."""
    files = {name: given for name, uploads in parts.items() if (given := _filled(name, uploads))}
    single = {name: files.pop(name) for name in ("options", "config") if name in files}
    refuse_any(Problem(f"/{name}", "invalid", f"Send one `{name}` part.") for name in single if len(single[name]) > 1)
    options = _parsed(single["options"][0]) if "options" in single else {}
    return answer_files(endpoint, files, options, single["config"][0] if "config" in single else None, defaults)


def _filled(part: str, uploads: Sequence[Upload]) -> list[Upload]:
    is_file = part not in ("options", "config")
    return [file for file in uploads if file.start.strip() or file.size > len(file.start) or (is_file and file.name)]


def _parsed(part: Upload) -> Options:
    text = bytes(part.content)
    check_value_count(text, pointer="/options")
    options = parse_json(text, "`options`")
    if type(options) is not dict:
        raise refusal("/options", "invalid", f"Expected a JSON object, not {show(options)}.")
    return options


def answer_files(
    endpoint: str,
    parts: Parts,
    options: Options,
    config: Upload | None = None,
    defaults: Options | None = None,
) -> Answer:
    """`parts` has the files under "file", or for `compare` under "a" and "b". `defaults` lie under the options."""
    known = ["file", *ANALYSES[endpoint].sides]
    refuse_any(
        Problem(
            pointer_to(name),
            "unknown_field",
            f"{show(name)} is not a part here; {did_you_mean(name, [*known, 'options', 'config'])} "
            "Options go in `options`, as JSON.",
        )
        for name in parts
        if name not in known
    )
    options = {key: value for key, value in options.items() if value is not None}
    answer = _answered(endpoint, parts, options, config, defaults or {})
    # A Windows path may have either kind of slash.
    names = [PureWindowsPath(file.name).name for part in parts.values() for file in part if isinstance(file, Upload)]
    return answer.replace(reading=answer.reading and answer.reading.replace(files=list(filter(None, names)) or None))


def _answered(endpoint: str, parts: Parts, options: Options, config: Upload | None, defaults: Options) -> Answer:
    if endpoint == "compare":
        return compare_files(parts, options, config)
    if "file" not in parts:
        raise refusal("/file", "required", "Send the file in a part named `file`.")
    with choices_over(options):
        per_question = options.pop("questions", {}) if endpoint in ("batch", "subjects") else {}
        request = FileRequest(endpoint, parts["file"], options, config)
        if endpoint == "inspect":
            return inspect(request).replace(headlines=[])
        if endpoint == "batch":
            return every_question(request, per_question)
        if endpoint == "subjects":
            return every_subject(request, per_question)
        name = request.question_name()
        request.keep_only(name)
        return request.answer(endpoint, name, defaults).replace(reading=request.reading(name))
