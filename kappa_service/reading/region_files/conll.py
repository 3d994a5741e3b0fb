"""CoNLL: a token and its tags on each line, and a blank line after each sentence. A rater has a file or a column."""

import re
from bisect import bisect_left, bisect_right
from collections import Counter
from collections.abc import Iterator
from functools import partial
from itertools import accumulate
from typing import Any, NamedTuple

from kappa_service.problems import refusal, show_some
from kappa_service.reading.files import Upload, bad_file
from kappa_service.reading.frame import find_name, match_name
from kappa_service.reading.inputs import Inputs, Reader
from kappa_service.reading.region_files.conll_lines import ConllFile, Sentence, fields_of, holds_tags, parsed_tag
from kappa_service.reading.region_files.gathering import Gathered, are_packed, files_of, owners_of_files
from kappa_service.reading.source import ONLY_QUESTION, FileRules, Question, Source

_SUFFIXES = (".conll", ".conll2003", ".bio", ".iob", ".iob2")
_PHRASES = {"NP", "VP", "PP"}  # the chunks in CoNLL-2003's third column, which a tagger wrote
_SIGNS = re.compile(r"[ \t][BIESU][-_]\w|[ \t]O\r?\n\r?\n\S", re.IGNORECASE)  # a span, or the end of a sentence


class _Work(NamedTuple):
    """One column of tags, and the rater who wrote it."""

    rater: str
    file: ConllFile
    column: int


def _recognises(inputs: Inputs) -> bool:
    """Where the levels are the tags themselves, the caller wants agreement on tokens, and the file is a sheet."""
    levels = inputs.rules.levels or []
    are_tags = len(levels) > 1 and all(type(level) is str and parsed_tag(level) for level in levels)  # unlike "B-cell"
    return not (are_tags or "O" in levels) and bool(_conll_suffixes(inputs))


def _conll_suffixes(inputs: Inputs) -> set[str]:
    """List the suffixes of the CoNLL files. The first few files of any other suffix are judged by their lines."""
    named = {file.suffix for file in inputs.files}.intersection(_SUFFIXES)
    return named or {file.suffix for file in inputs.files[:20] if _looks_tagged(file, inputs.rules)}


def _looks_tagged(file: Upload, rules: FileRules) -> bool:
    if file.kind != "sheet" or not _SIGNS.search(file.head):
        return False
    rows = [fields_of(line) for line in file.head.splitlines() if line.strip() and not line.startswith("#")]
    width = max(Counter(map(len, rows)).most_common(1), default=(0, 0))[0]
    full = [row for row in rows if len(row) == width]
    columns = list(zip(*full[1:], strict=True))[1:]
    return len(full) >= 0.8 * len(rows) and any(holds_tags(Counter(column), rules) for column in columns)


def _read(inputs: Inputs) -> Source:
    rules, suffixes, is_packed = inputs.rules, _conll_suffixes(inputs), are_packed(inputs)
    uploads, notices = files_of(
        inputs, "a CoNLL file", lambda file: file.suffix in suffixes if is_packed and suffixes else file.kind == "sheet"
    )
    files = [ConllFile(upload, rules) for upload in uploads]
    if len(files) == 1 and "rater" not in rules.columns:
        raters = _rater_columns(files[0], rules)
        options: dict[str, Any] = {"raters": raters}
        work = {ONLY_QUESTION: [_Work(name, files[0], files[0].tags[name]) for name in raters]}
        about = f"The raters are the columns of tags: {show_some(raters)}."
    elif "raters" in rules.columns:
        raise refusal("/columns/raters", "invalid", "`columns.raters` is for one file with a column for each rater.")
    else:
        owners = owners_of_files(uploads, [list(map(file.letters, file.sentences)) for file in files], rules)
        work = {name: list(map(_Work, owners.names, files, own)) for name, own in _layers(files, rules).items()}
        raters, about, options = owners.raters, owners.summary, {"rater": owners.part}
    return Source(
        "conll",
        len({key for key, _, _ in _sentences_seen(next(iter(work.values())))}),
        raters,
        questions={},
        regions={name: partial(_question, columns) for name, columns in work.items()},
        notices=notices,
        summary=f"CoNLL. Each sentence is a subject, known by its text, and unseen where its tags are all ?. {about}",
        options={"columns": options},
    )


def _annotated(file: ConllFile) -> dict[str, int]:
    return {name: i for name, i in file.tags.items() if not _PHRASES & file.labels(i)} or file.tags


def _rater_columns(file: ConllFile, rules: FileRules) -> list[str]:
    names = [find_name(name, file.tags, "/columns/raters") for name in rules.columns.get("raters", ())]
    if len(names := names or list(_annotated(file))) < 2:
        message = "The file has one rater's tags. Send a file for each rater, or one file with a column for each."
        raise bad_file(message, "rater_count")
    return names


def _layers(files: list[ConllFile], rules: FileRules) -> dict[str, list[int]]:
    """Find each question's column in every file. Several columns of tags in each file are several questions."""
    is_named = match_name(rules.question, files[0].tags) is not None
    columns = [file.tags if is_named else _annotated(file) for file in files]
    if not is_named and all(len(own) == 1 for own in columns):
        return {ONLY_QUESTION: [next(iter(own.values())) for own in columns]}
    shared = [name for name in columns[0] if all(name in own for own in columns)]
    if not shared:
        raise bad_file("The files have their tags in different columns. Save them all in one layout.")
    return {name: [own[name] for own in columns] for name in shared}


def _sentences_seen(columns: list[_Work]) -> Iterator[tuple[tuple[str, int], _Work, Sentence]]:
    """Yield each sentence that a rater saw with its key: its letters, and which of those with such letters it is."""
    n_met: Counter[tuple[str, str]] = Counter()
    for work in columns:
        for sentence in work.file.sentences:
            letters = work.file.letters(sentence)
            n_met[work.rater, letters] += 1
            if work.file.has_seen(sentence, work.column):
                yield (letters, n_met[work.rater, letters]), work, sentence


def _question(columns: list[_Work]) -> Question:
    gathered = Gathered("text")
    subjects: dict[tuple[str, int], tuple[str, list[int]]] = {}  # a name, and the letters before each space
    for key, (rater, file, column), sentence in _sentences_seen(columns):
        tokens = sentence.cells(file.token)
        if key not in subjects:
            words = " ".join(tokens).split()
            subjects[key] = f"sentence {len(subjects) + 1}", list(accumulate(map(len, words)))
            gathered.documents[subjects[key][0]] = {"text": " ".join(words)}
        subject, spaces = subjects[key]
        gathered.seen(subject, rater, file.upload)
        ends = [0, *accumulate(len("".join(token.split())) for token in tokens)]
        for label, first, stop in file.chunks(sentence, column):
            start, end = ends[first], ends[stop]
            gathered.records.span(label, start + bisect_right(spaces, start), end + bisect_left(spaces, end))
            gathered.lines.append(sentence.lines[first])
    return gathered.question()


READER = Reader("conll", _recognises, _read, frozenset({"columns.rater", "columns.raters"}))
