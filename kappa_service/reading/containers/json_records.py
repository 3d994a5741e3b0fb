"""Reads JSON and JSON Lines. A list is split without parsing its items, so few records are alive at a time."""

from collections.abc import Collection, Iterator, Sequence
from itertools import chain, islice, repeat
from typing import Any

import jiter
import msgspec
import numpy as np

from kappa_service.lazy import lazy
from kappa_service.reading.files import Upload, bad_file
from kappa_service.reading.frame import Frame, check_table_size, check_width, concatenated, constant, unnamed
from kappa_service.reading.tables import TOP_ROWS, InMemory, Table, abridged
from kappa_service.study.coded import Coded, encode

_ENVELOPES = ("records", "tasks", "items", "data", "results", "examples")
_BATCH_ROWS = 512
_KEY = "key"  # the column made of an object's keys


def frame_of_records(
    records: Iterator[tuple[int, dict[str, Any]]], names: Sequence[str] | None = None, abridge: Collection[str] = ()
) -> Frame:
    """Turn numbered records into the named columns, or into a column for every key that any of them has."""
    numbers: list[int] = []
    parts: dict[str, list[Coded]] = {name: [encode([])] for name in names or ()}
    while batch := list(islice(records, _BATCH_ROWS)):
        batch_numbers, rows = zip(*batch, strict=True)
        for name in dict.fromkeys(chain.from_iterable(rows)) if names is None else ():
            if name not in parts:
                parts[name] = [constant(None, len(numbers))] if numbers else []
        numbers += batch_numbers
        check_width(len(parts))
        check_table_size(len(numbers) * len(parts))
        for name, column in parts.items():
            cells = map(dict.get, rows, repeat(name))
            column.append(encode(list(map(abridged, cells) if name in abridge else cells)))
    return Frame({name: concatenated(parts.pop(name)) for name in list(parts)}, np.array(numbers, np.intp))


class JsonRecords(Table):
    def __init__(self, file: Upload, items: list[msgspec.Raw] | None) -> None:
        """Without `items`, the file has a record a line."""
        self.name, self.title, self._file, self._items = file.stem, file.title, file, items

    @lazy
    def names(self) -> list[str]:
        return list(dict.fromkeys(chain.from_iterable(self.first)))

    @property
    def options(self) -> dict[str, Any]:
        return {} if self._file.is_utf8 else {"encoding": self._file.text_encoding}

    def all_names(self) -> list[str]:
        return self._all_names

    @lazy
    def _all_names(self) -> list[str]:
        return list(dict.fromkeys(chain.from_iterable(keys for _, keys in self.records(dict[str, msgspec.Raw]))))

    @lazy
    def top(self) -> Frame:
        return frame_of_records(islice(self.records(), TOP_ROWS), self.names)

    def read(self, names: Sequence[str], abridge: Collection[str] = (), verbatim: bool = False) -> Frame:
        return frame_of_records(self.records(), names, abridge)

    def dicts(self) -> Iterator[tuple[int, dict[str, Any]]]:
        return self.records()

    def records(self, kind: Any = dict) -> Iterator[tuple[int, Any]]:
        decode = msgspec.json.Decoder(kind).decode
        for number, text in self._texts():
            try:
                yield number, decode(text)
            except (msgspec.DecodeError, RecursionError, UnicodeError):
                with self._file.parsing(f", {'line' if self._items is None else 'item'} {number},"):
                    raise

    def _texts(self) -> Iterator[tuple[int, msgspec.Raw | str]]:
        if self._items is not None:
            yield from enumerate(self._items, 1)
            return
        with self._file.lines() as lines:
            n_blank = 0
            for number, line in enumerate(lines, 1):
                if not line.isspace():
                    yield number, line
                elif (n_blank := n_blank + 1) > 2**20 + number // 2:
                    raise bad_file(f"{self.title} is mostly empty lines. Remove them.")


def json_table(file: Upload) -> Table:
    text = file.utf8()
    if file.head.lstrip().startswith("["):
        with file.parsing():
            items = msgspec.json.decode(text, type=list[msgspec.Raw])
        return _of_lists(file) if _starts(items, b"[") else _of_items(file, items)
    with file.parsing():
        try:
            fields = msgspec.json.decode(text, type=dict[str, msgspec.Raw])
        except msgspec.DecodeError as error:
            if "trailing characters" in str(error):
                return JsonRecords(file, None)
            raise
    if {"columns", "data"} <= fields.keys() <= {"columns", "data", "index"}:
        return _of_split(file)
    for key in _ENVELOPES:
        if key in fields and _starts([fields[key]], b"["):
            items = msgspec.json.decode(fields[key], type=list[msgspec.Raw])
            if _starts(items, b"{"):
                return _of_items(file, items)
    return _keyed(file, text, list(fields.values())) or JsonRecords(file, [msgspec.Raw(text)])


def _starts(items: Sequence[msgspec.Raw], bracket: bytes) -> bool:
    return bool(items) and memoryview(items[0])[:1] == bracket


def _of_items(file: Upload, items: list[msgspec.Raw]) -> Table:
    if not _starts(items, b"{"):
        raise bad_file(f"{file.title} should hold a list of objects, or one object a line: records, or an export.")
    return JsonRecords(file, items)


def _of_lists(file: Upload) -> Table:
    """Read a list of lists, each of which is a row."""
    rows = file.json(list[list[Any]])
    if len(set(map(len, rows))) > 1:
        return _in_memory(file, {"votes": rows})
    return _in_memory(file, {unnamed(i): cells for i, cells in enumerate(zip(*rows, strict=True))}, has_header=False)


def _of_split(file: Upload) -> Table:
    """Read what pandas writes with orient="split"."""
    parts = file.json(dict[str, list[Any]])
    names, rows = list(map(str, parts["columns"])), parts["data"]
    if len(set(names)) < len(names) or not rows or any(type(row) is not list or len(row) != len(names) for row in rows):
        raise bad_file(f"{file.title} should have distinct `columns`, and a cell for each in every row of `data`.")
    index = {"index": parts["index"]} if len(parts.get("index", ())) == len(rows) and "index" not in names else {}
    return _in_memory(file, index | dict(zip(names, zip(*rows, strict=True), strict=True)))


def _keyed(file: Upload, text: memoryview, values: list[msgspec.Raw]) -> Table | None:
    """Read an object whose values are all objects, all lists or all plain cells. Return None for any other."""
    brackets = {start if (start := bytes(memoryview(value)[:1])) in b"[{" else b"" for value in values}
    if len(brackets) != 1 or (brackets == {b"["} and any(b"{" in bytes(memoryview(v)[:100]) for v in values)):
        return None
    try:  # the usual rule for a repeated key, that the last one wins, would drop cells in silence
        outer = jiter.from_json(bytes(text), catch_duplicate_keys=True)
    except ValueError as error:
        raise bad_file(f"{file.title} is not valid JSON: {str(error)[:200]}.") from None
    keys, inner = list(outer), list(outer.values())
    if brackets == {b""}:
        return _in_memory(file, {_KEY: keys, "label": inner})
    if brackets == {b"["}:
        if len(set(map(len, inner))) == 1 and len(inner[0]) >= len(keys):
            return _in_memory(file, outer)
        return _in_memory(file, {_KEY: keys, "votes": inner})
    inner_keys = list(dict.fromkeys(chain.from_iterable(inner)))
    check_table_size(len(keys) * len(inner_keys))
    key = _KEY if _KEY not in keys and _KEY not in inner_keys else f"({_KEY})"
    if len(keys) <= len(inner_keys):
        columns = {key: inner_keys} | {name: list(map(outer[name].get, inner_keys)) for name in keys}
    else:
        columns = {key: keys} | {name: [record.get(name) for record in inner] for name in inner_keys}
    return _in_memory(file, columns, may_be_turned=True)


def _in_memory(file: Upload, columns: dict[str, Any], has_header: bool = True, may_be_turned: bool = False) -> Table:
    coded = {name: encode(cells) for name, cells in columns.items()}
    return InMemory(coded, file.stem, file.title, has_header, may_be_turned)
