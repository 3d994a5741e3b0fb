"""Flattens records with objects inside them. An inner key is named by its path, as `meta.site` is."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from itertools import chain
from typing import Any

from kappa_service.problems import counted
from kappa_service.reading.containers.json_records import frame_of_records
from kappa_service.reading.tables import InMemory, Table

Record = dict[str, Any]
RECORD = "(record)"  # the column that names the object whose list an expanded row came from
_DEEPEST = 6


def is_nested(table: Table) -> bool:
    cells = () if table.is_sheet else (cell for record in table.first for cell in record.values())
    return any(type(cell) is dict or _are_objects(cell) for cell in cells)


def _are_objects(cell: Any) -> bool:
    return type(cell) is list and bool(cell) and all(type(member) is dict for member in cell)


def lists_in(records: list[Record], prefix: str = "") -> dict[str, list[Record]]:
    """Find what could be expanded into rows, and return its members by its path.

    That is a list of objects, or an object whose keys change from record to record, as the ids of a crowd do.
    """
    by_key: defaultdict[str, list[Any]] = defaultdict(list)
    for key, cell in chain.from_iterable(record.items() for record in records if prefix.count(".") < _DEEPEST):
        by_key[key].append(cell)
    lists: dict[str, list[Record]] = {}
    for key, cells in by_key.items():
        objects = [cell for cell in cells if type(cell) is dict]
        has_changing_keys = len(set(chain.from_iterable(objects))) > max(3 * max(map(len, objects), default=0), 20)
        if members := [
            member for cell in cells if has_changing_keys or _are_objects(cell) for member in _members(cell)
        ]:
            lists[prefix + key] = members
        lists |= lists_in(members or objects, f"{prefix}{key}.")
    return lists


def _members(cell: Any) -> list[Record]:
    if type(cell) is dict:
        return [{"rater": key} | (value if type(value) is dict else {"label": value}) for key, value in cell.items()]
    return cell if _are_objects(cell) else []


def flattened_table(table: Table, expand: str | None) -> Table:
    """Give each inner key a column. With `expand`, give a row to each member of the list at that path."""

    def rows() -> Iterator[tuple[int, Record]]:
        for number, record in table.dicts():
            own = {RECORD: f"record {number}"} if expand else {}
            yield from ((number, row) for row in _rows(record, own, "", expand or ""))

    frame = frame_of_records(rows())
    flat = InMemory(frame.columns, table.name, table.title, may_be_turned=table.may_be_turned, rows=frame.rows)
    flat.pinned = table.options | ({"expand": expand} if expand else {})
    flat.path = table.path
    return flat


def _rows(record: Record, shared: Record, prefix: str, expand: str) -> Iterable[Record]:
    cells, path, inner = shared | {}, "", None
    for name, cell in _flat(record, prefix, expand):
        if name == expand or (expand.startswith(f"{name}.") and _are_objects(cell)):
            path, inner = name, _members(cell)
        else:  # another list is kept as its size, so that the summary names it among what is ignored
            cells[name] = f"({counted(len(cell), 'object')})" if _are_objects(cell) else cell
    if not inner:
        return [cells]
    if path == expand:
        return (cells | row for member in inner for row in _rows(member, {}, f"{path}.", ""))
    parts = ((member, cells | {RECORD: f"{cells[RECORD]}, part {i}"}) for i, member in enumerate(inner, 1))
    return (row for member, own in parts for row in _rows(member, own, f"{path}.", expand))


def _flat(record: Record, prefix: str, expand: str) -> Iterator[tuple[str, Any]]:
    for key, cell in record.items():
        if type(cell) is dict and prefix + key != expand and prefix.count(".") < _DEEPEST:
            yield from _flat(cell, f"{prefix}{key}.", expand)
        else:
            yield prefix + key, cell
