"""brat's standoff format: beside each text, an .ann file with lines such as `T1<tab>PER 0 4<tab>Mira`."""

import re
from bisect import bisect_left
from codecs import BOM_UTF8
from collections import Counter, defaultdict
from collections.abc import Hashable, Iterator
from itertools import pairwise
from typing import NamedTuple

from kappa_service.problems import counted, show
from kappa_service.reading.files import Upload, bad_file
from kappa_service.reading.frame import FILE
from kappa_service.reading.inputs import Inputs, Reader
from kappa_service.reading.paths import NAME_END, NAME_START, Owners, path_of
from kappa_service.reading.region_files.gathering import Gathered, bad_line, files_of, owners_of_files
from kappa_service.reading.source import ONLY_QUESTION, Source
from kappa_service.results.base import Notice

_TEXT_BOUND = re.compile(r"T\d+\S*\s+(\S+) +(\d{1,12} +\d{1,12}(?:;\d{1,12} +\d{1,12})*)(?:\s(.*))?")
_OTHER_LINE = re.compile(r"(?:([REAMN#])[A-Za-z]*\d+\S*|\*)\s")
_SKIPPED = {"R": "relation", "E": "event", "A": "attribute", "M": "attribute", "N": "normalisation", "#": "note"}
_UNSEEN = re.compile(r"^\ufeff|\r(?=\n)")  # a byte-order mark, or half of a Windows line break


class _Span(NamedTuple):
    line: int
    label: str
    fragments: list[tuple[int, int]]
    quote: str


def _read(inputs: Inputs) -> Source:
    given, notices = files_of(inputs, "a brat file", lambda file: file.suffix in (".ann", ".txt", ".conf", ".md"))
    files = [file for file in given if file.suffix == ".ann"]
    if not files:
        raise bad_file("There is no .ann file. Send a brat collection as a zip, with a folder for each rater.")
    saved = _saved_texts(files, given)
    texts = [None if text is None else _UNSEEN.sub("", text) for text in saved]
    owners = owners_of_files(files, [[document] for document in _documents(files, texts)], inputs.rules)
    gathered, n_gapped = Gathered("text"), 0
    subjects = _subjects(files, owners)
    for file, rater, subject, as_saved, text in zip(files, owners.names, subjects, saved, texts, strict=True):
        document = gathered.documents.setdefault(subject, {})
        if text is not None and document.setdefault("text", text).rstrip() != text.rstrip():
            raise bad_file(
                f"The text of {show(path_of(file))} differs from another rater's text of {show(subject)}, so their "
                "offsets cannot be compared. Send a folder for each rater, with the same names for the same texts."
            )
        gathered.seen(subject, rater, file)
        spans = list(_spans(file, gathered.skipped))
        for span in spans if as_saved is None else _aligned(file, as_saved, spans):
            gathered.records.span(span.label, min(span.fragments)[0], max(span.fragments)[1])
            gathered.lines.append(span.line)
            n_gapped += _has_gap(span, text)
    if n_gapped:
        message = f"Read {counted(n_gapped, 'discontinuous span')} from the first fragment to the last."
        gathered.notices.append(Notice("fragments_joined", message))
    summary = "A brat collection. Each document is a subject, and an empty .ann file is seen with nothing marked."
    return Source(
        "brat",
        len(gathered.documents),
        owners.raters,
        questions={},
        regions={ONLY_QUESTION: gathered.question},
        notices=notices,
        summary=f"{summary} {owners.summary}",
        options={"columns": {"rater": owners.part}},
    )


def _saved_texts(files: list[Upload], given: list[Upload]) -> list[str | None]:
    """Find the text beside each file; or else the one text of that name, where raters share a folder of texts."""
    by_path: dict[str, str] = {}
    by_name: defaultdict[str, set[str]] = defaultdict(set)
    for file in given:
        if file.suffix == ".txt":
            by_path[path_of(file)[:-4]] = text = "\ufeff" * file.start.startswith(BOM_UTF8) + file.text()
            by_name[file.stem].add(text)
    only = {name: texts.pop() for name, texts in by_name.items() if len(texts) == 1}
    return [by_path.get(path_of(file)[:-4], only.get(file.stem)) for file in files]


def _documents(files: list[Upload], texts: list[str | None]) -> list[Hashable]:
    """Give the copies of a document one key: its name and text, or its text alone where files are named by rater."""
    named: list[Hashable] = [(file.stem, text) for file, text in zip(files, texts, strict=True)]
    n_named_copies, n_copies = (len(keys) - len(set(keys)) for keys in (named, texts))
    return named if None in texts or 2 * n_named_copies >= n_copies else list(texts)


def _subjects(files: list[Upload], owners: Owners) -> list[str]:
    """Name each document by its file, or by the rest of its path where the file's name does not tell."""
    stems = [file.stem for file in files]
    are_distinct = len(set(zip(owners.names, stems, strict=True))) == len(files)
    if are_distinct and owners.part not in (FILE, NAME_START, NAME_END):
        return stems
    return [rest or "document" for rest in owners.rest]


def _spans(file: Upload, skipped: Counter[str]) -> Iterator[_Span]:
    for number, line in enumerate(re.split(r"\r\n?|\n", file.text()), 1):
        if bound := _TEXT_BOUND.fullmatch(line.lstrip()):
            offsets = list(map(int, bound[2].replace(";", " ").split()))
            yield _Span(number, bound[1], list(zip(offsets[::2], offsets[1::2], strict=True)), bound[3] or "")
        elif other := _OTHER_LINE.match(line.lstrip()):
            skipped[_SKIPPED[other[1] or "R"]] += 1
        elif line.strip():
            raise bad_line(file, number, f"{show(line)} is not a brat annotation, such as T1, a tab, and PER 0 4.")


def _aligned(file: Upload, saved: str, spans: list[_Span]) -> list[_Span]:
    """Move the spans to the text without a byte-order mark, and with plain line breaks.

    brat counts that mark, and a Windows line break as two, but a text may have been converted since. The quotes tell.
    """
    plain = _UNSEEN.sub("", saved)
    for counted_text in (saved, saved.removeprefix("\ufeff"), plain, plain.replace("\n", "\r\n")):
        if all(_is_quoted(span, counted_text) for span in spans):
            unseen = [match.start() for match in _UNSEEN.finditer(counted_text)]
            return [span._replace(fragments=[_moved(ends, unseen) for ends in span.fragments]) for span in spans]
    wrong = next(span for span in spans if not _is_quoted(span, saved))
    there = " ".join(saved[start:end] for start, end in wrong.fragments)
    message = f"The span quotes {show(wrong.quote)}, but the text has {show(there)} there. Was the text edited since?"
    raise bad_line(file, wrong.line, message)


def _moved(ends: tuple[int, int], unseen: list[int]) -> tuple[int, int]:
    return ends[0] - bisect_left(unseen, ends[0]), ends[1] - bisect_left(unseen, ends[1])


def _is_quoted(span: _Span, text: str) -> bool:
    """Compare without spaces, as old versions of brat join fragments with none. A comment may follow the quote."""
    there = "".join("".join(text[start:end].split()) for start, end in span.fragments)
    quote = span.quote.partition("\t")[0]
    return not quote.strip() or there in ("".join(quote.split()), "".join(span.quote.split()))


def _has_gap(span: _Span, text: str | None) -> bool:
    """Tell whether words lie between the fragments. brat also splits a span at each line break."""
    gaps = ((end, start) for (_, end), (start, _) in pairwise(sorted(span.fragments)))
    return any(text[end:start].strip() if text else start > end + 1 for end, start in gaps)


READER = Reader(
    "brat", lambda inputs: any(file.suffix == ".ann" for file in inputs.files), _read, frozenset({"columns.rater"})
)
