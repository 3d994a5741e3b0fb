"""Run one analysis on files, and print its answer or what stands in its way."""

import csv
import gc
import io
import json
import os
import re
import shlex
import sys
from argparse import Namespace
from collections.abc import Iterable, Iterator
from contextlib import suppress
from pathlib import Path
from typing import Any

import kappa_service
from kappa_service.cli.progress import progress
from kappa_service.dispatch.analysis import CSV, HTML, JSON, MARKDOWN, SVG, XLSX
from kappa_service.dispatch.catalogue import ANALYSES, as_text, written
from kappa_service.library import analyse
from kappa_service.problems import Problem, Refusal, counted, refusal
from kappa_service.results.base import Answer, to_json
from kappa_service.results.batch import Batch
from kappa_service.results.problems import problem_document
from kappa_service.schemas.file_options import FileOptions
from kappa_service.words import decimal, name_of, span

_ANSWERED, _BELOW_BAR, _BAD_INPUT = 0, 1, 2
_LABELS_SHOWN = 40
_SAVED, _PRINTED = {XLSX: "xlsx", HTML: "html", SVG: "svg"}, {CSV: "csv", MARKDOWN: "markdown"}
_CONTROL = re.compile(r"[\x00-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069]")


def run(flags: Namespace) -> int:
    """Run the analysis that the arguments name, and return the exit status."""
    gc.disable()  # the process is short-lived, and collecting amid a half-read file costs more than reading it
    try:
        answer = _answer(flags)
    except Refusal as error:
        if flags.json:
            _write(to_json(problem_document(error)) + b"\n")
        _say(*(line for problem in error.problems for line in _explained(problem, flags)))
        return _BAD_INPUT
    if printed := [kind for kind, flag in (_PRINTED | {JSON: "json"}).items() if getattr(flags, flag)]:
        _write(written(answer, printed[0]))
    else:
        _write(_as_bytes(as_text(answer)))
    if isinstance(answer, Batch) and any(result.status != 200 for result in answer.results):
        return _BAD_INPUT
    gates = [_gate(answer, flags.require)] if flags.require is not None else []
    return max([_baseline_gate(answer, flags.options.get("baseline") is not None), *gates])


def _answer(flags: Namespace) -> Answer:
    name, files = flags.analysis, flags.files
    wanted = {kind: flag for kind, flag in (_SAVED | _PRINTED).items() if getattr(flags, flag)}
    for kind, flag in wanted.items():
        if kind not in ANALYSES[name].media_types:
            others = ", ".join(other.name for other in ANALYSES.values() if kind in other.media_types)
            raise refusal("", "invalid", f"--{flag} goes with {others}.")
    defaults = {field: value for kind in wanted for field, value in ANALYSES[name].defaults.get(kind, {}).items()}
    options = defaults | _options(flags)
    if files and len(files) == len(sides := ANALYSES[name].sides):
        files, options = [], options | dict(zip(sides, map(Path, files), strict=True))
    with progress(f"Reading and analysing {counted(len(flags.files), 'file')}"):
        answer = analyse(name, files or None, **options)
    for kind, flag in _SAVED.items():
        try:
            if path := getattr(flags, flag):
                with progress(f"Writing {Path(path).name}"):
                    Path(path).write_bytes(written(answer, kind))
        except OSError as error:
            shown = os.fsencode(path).decode(errors="backslashreplace")
            raise refusal("", "invalid", f"{shown} cannot be written: {error.strerror}.") from error
    return answer


def _options(flags: Namespace) -> dict[str, Any]:
    options: dict[str, Any] = flags.options
    return options | ({"config": flags.config} if flags.config else {})


def _explained(problem: Problem, flags: Namespace) -> Iterator[str]:
    lacks_levels = (problem.pointer, problem.code) == ("/levels", "required") and "levels" not in flags.options
    if lacks_levels and flags.files and (labels := list(_labels_found(flags))):
        yield from labels
        return
    yield problem.message if problem.pointer in ("", "/file") else f"{problem.pointer[1:]}: {problem.message}"
    if problem.choices:
        yield "Add one of these:"
    for choice in problem.choices or ():
        yield f"  # {choice.label}"
        yield f"  --options {shlex.quote(json.dumps(choice.options, ensure_ascii=False))}"


def _labels_found(flags: Namespace) -> Iterator[str]:
    reading = {*FileOptions().fields, "config", "missing", "multi_label"}
    with suppress(Refusal):
        options = {name: value for name, value in _options(flags).items() if name in reading}
        inspection = kappa_service.inspect(flags.files, **options)
        for question in inspection.questions:
            if question.n_labels > _LABELS_SHOWN:
                yield f"There are {question.n_labels:,} distinct labels. For continuous scores, add --scale interval."
                continue
            counts = ", ".join(f"{name_of(label.label)} ({label.count:,})" for label in question.labels)
            yield f"The labels found{f' for {question.name}' if len(inspection.questions) > 1 else ''}: {counts}."
            listed = io.StringIO()
            likely = (label for label in question.labels if not label.looks_not_rated and label.typo_of is None)
            csv.writer(listed).writerow(name_of(label.label) for label in likely)
            yield "List the levels in the scale's order, with any that nobody used, and without typos:"
            yield f"  --levels {shlex.quote(listed.getvalue().strip())}"


def _gate(answer: Answer, bar: float) -> int:
    figures = answer.headlines
    if not figures:
        _say("--require needs an analysis with a coefficient, such as report.")
        return _BAD_INPUT
    short = [f for f in figures if f.lower is None or f.lower <= bar]
    for figure in short:
        limits = f"the interval, {span(figure.interval)}, is not all" if span(figure.interval) else "no interval lies"
        _say(f"Not met: {figure.name} is {decimal(figure.value)}, and {limits} above {bar:g}.")
    if not short:
        _say(f"Met: {'the' if len(figures) == 1 else 'every'} interval lies above {bar:g}.")
    return _BELOW_BAR if short else _ANSWERED


def _baseline_gate(answer: Answer, is_asked: bool) -> int:
    """Every other candidate must be shown to be no worse, on every question."""
    if isinstance(answer, Batch):
        parts = [(f"{name_of(result.id)}: ", result.body) for result in answer.results]
    else:
        parts = [("", answer)]
    status = _ANSWERED
    for question, body in parts:
        candidates = getattr(getattr(body, "judges", body), "candidates", None) or ()
        verdicts = [candidate.against_baseline for candidate in candidates if candidate.against_baseline]
        _say(*(f"{'Met' if verdict.no_worse else 'Not met'}: {question}{verdict.message}" for verdict in verdicts))
        if is_asked and not verdicts:
            _say(f"Not met: {question}no candidate was set against the baseline.")
        if not all(verdict.no_worse for verdict in verdicts) or (is_asked and not verdicts):
            status = _BELOW_BAR
    return status


def _printable(line: str) -> str:
    """Users' labels must not move the cursor, or change the terminal's colours or direction."""
    return _CONTROL.sub(lambda match: ascii(match[0])[1:-1], line)


def _say(*lines: str) -> None:
    with suppress(OSError):  # With nowhere to say it, the exit status must still tell.
        _write(_as_bytes(lines), descriptor=2)


def _as_bytes(lines: Iterable[str]) -> bytes:
    encoding = sys.stdout.encoding if sys.stdout else "utf-8"
    return "".join(f"{_printable(line)}\n" for line in lines).encode(encoding, "backslashreplace")


def _write(content: bytes, descriptor: int = 1) -> None:
    with suppress(BrokenPipeError), open(descriptor, "wb", closefd=False) as output:  # as under `| head`
        output.write(content)
