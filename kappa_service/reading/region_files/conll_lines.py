"""Parses a CoNLL file into sentences and columns of tags.

Tags are read as the script conlleval reads them, so BIO, IOB1, IO, BIOES and BILOU need no telling apart.
"""

import re
from array import array
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from functools import lru_cache
from itertools import chain
from typing import NamedTuple

from kappa_service.problems import counted, show
from kappa_service.reading.files import Upload, bad_file
from kappa_service.reading.region_files.gathering import bad_line
from kappa_service.reading.source import FileRules

_TAG = re.compile(r"([BIESLUM])[-_](.+)|([BI])|O", re.IGNORECASE)
_FEWEST_TAGS = 0.95  # of a column's cells; the others are then faults, and are refused by their lines


@lru_cache(4096)
def parsed_tag(cell: str) -> tuple[str, str | None] | None:
    """Split a tag such as B-PER into its letter and its label. Return None if it is no such tag."""
    tag = _TAG.fullmatch(cell)
    return tag and ((tag[1] or tag[3] or "O").upper(), tag[2])


def fields_of(line: str) -> list[str]:
    """Split a line. Where tabs separate the fields, or Label Studio's filler does, a label may hold spaces."""
    line = line.strip().replace(" -X- _ ", "\t-X-\t_\t", 1)
    return list(map(str.strip, line.split("\t"))) if "\t" in line else line.split()


def holds_tags(counts: Counter[str], rules: FileRules) -> bool:
    """Tell from how often it has each cell whether a column holds tags, with letters before their labels or bare."""
    filled = Counter({cell: n for cell, n in counts.items() if not rules.looks_missing(cell)})
    n_tags = sum(n for cell, n in filled.items() if parsed_tag(cell))
    return bool(filled) and (n_tags >= _FEWEST_TAGS * filled.total() or filled["O"] == max(filled.values()))


def _is_bare(counts: Counter[str], rules: FileRules) -> bool:
    """Tell whether most of a column's labels have no letter before them, as Stanford's tagger writes them."""
    labelled = (cell for cell in counts if cell.upper() != "O" and not rules.looks_missing(cell))
    return sum(counts[cell] * (-1 if parsed_tag(cell) else 1) for cell in labelled) > 0


class Sentence(NamedTuple):
    lines: Sequence[int]
    columns: list[str]  # each joined by tabs, which takes a tenth of the memory of a list

    def cells(self, column: int) -> list[str]:
        return self.columns[column].split("\t")


class ConllFile:
    """One file's sentences, with the column of its tokens and its columns of tags."""

    def __init__(self, upload: Upload, rules: FileRules) -> None:
        self.upload, self._rules = upload, rules
        with upload.lines() as lines:
            widths = Counter(len(fields_of(line)) for line in lines if line.strip() and not line.startswith("#"))
        with upload.lines() as lines:
            self.sentences = list(self._sentences(lines, max(widths, key=widths.__getitem__, default=0)))
        header = self._taken_header() if self.sentences else []
        self._counts = [
            self._counted(column) for column in range(len(self.sentences[0].columns) if self.sentences else 0)
        ]
        tags = [column for column, counts in enumerate(self._counts) if column and holds_tags(counts, rules)]
        if not tags:
            raise bad_file(f"{upload.title} does not have a token and a tag, such as B-PER or O, on each line.")
        is_named = len(set(header)) == len(self._counts)
        self.tags = {header[column] if is_named else f"column {column + 1}": column for column in tags}
        self._bare = {column for column in tags if _is_bare(self._counts[column], rules)}
        # The tokens follow any columns of numbers or ids, and theirs has the most different words.
        self.token = max(range(tags[0]), key=lambda column: sum(map(str.isalpha, self._counts[column])))

    def _sentences(self, lines: Iterable[str], width: int) -> Iterator[Sentence]:
        rows: dict[int, list[str]] = {}
        for number, line in enumerate(chain(lines, [""]), 1):
            fields = fields_of(line)
            if not fields or fields[0].startswith("-DOCSTART-"):
                if rows:
                    yield Sentence(array("q", rows), list(map("\t".join, zip(*rows.values(), strict=True))))
                rows = {}
            elif fields[0].startswith("#"):
                # The token # has a tag after it, or stands inside a sentence. Any other such line is a comment.
                if len(fields) == width and " = " not in line and (rows or any(map(parsed_tag, fields[1:]))):
                    rows[number] = fields
            elif len(fields) == width:
                rows[number] = fields
            elif not (len(fields) == width - 1 and parsed_tag(fields[-1])):  # a run of spaces may be kept as a token
                shown = f"{show(' '.join(fields))} has {counted(len(fields), 'field')}"
                raise bad_line(self.upload, number, f"{shown}, where other lines have {width}.")

    def _taken_header(self) -> list[str]:
        """Take the first row out of the sentences if it holds headings, and return it."""
        first = self.sentences[0]
        row, rest = zip(*(column.partition("\t")[::2] for column in first.columns), strict=True)
        has_letters = any(parsed_tag(cell) for column in rest[1:] for cell in column.split("\t") if cell != "O")
        is_headed = has_letters or len(first.lines) == 1 or {"token", "word"} & {cell.casefold() for cell in row}
        if any(map(parsed_tag, row[1:])) or not is_headed:
            return []
        self.sentences[:1] = [Sentence(first.lines[1:], list(rest))] if len(first.lines) > 1 else []
        return list(row)

    def _counted(self, column: int) -> Counter[str]:
        return Counter(chain.from_iterable(sentence.cells(column) for sentence in self.sentences))

    def labels(self, column: int) -> set[str | None]:
        return {tag[1] for tag in map(parsed_tag, self._counts[column]) if tag}

    def letters(self, sentence: Sentence) -> str:
        """Return a sentence without its spaces, which is the same however it was cut into tokens."""
        return "".join(sentence.columns[self.token].split())

    def has_seen(self, sentence: Sentence, column: int) -> bool:
        """Tell whether a column has tags for a sentence, and not only a mark such as ? for one that was not seen."""
        return not all(map(self._rules.looks_missing, set(sentence.cells(column))))

    def chunks(self, sentence: Sentence, column: int) -> Iterator[tuple[str | None, int, int]]:
        """Yield each span's label, its first token, and the token after its last."""
        first, label = None, None
        for i, cell in enumerate([*sentence.cells(column), "O"]):
            tag = ("I", cell) if column in self._bare and cell.upper() != "O" else parsed_tag(cell)
            if tag is None:
                raise bad_line(self.upload, sentence.lines[i], f"{show(cell)} is not a tag, such as B-PER, I-PER or O.")
            if first is not None and (tag[0] in "OBSU" or tag[1] != label):
                yield label, first, i
                first = None
            if first is None and tag[0] != "O":
                first, label = i, tag[1]
            if first is not None and tag[0] in "ELSU":
                yield label, first, i + 1
                first = None
