"""Makes one frame of an upload's tables: picks a workbook's sheets, flattens records, and stacks the files."""

from collections.abc import Callable
from dataclasses import replace
from typing import Any

from kappa_service.problems import Choice, did_you_mean, refusal, show, show_some
from kappa_service.reading.choices import ask
from kappa_service.reading.containers.nesting import flattened_table, is_nested, lists_in
from kappa_service.reading.frame import FILE, Frame, bare, constant, stacked
from kappa_service.reading.headings import has_role, is_numbered_rater, is_rater_id_name
from kappa_service.reading.layouts.profile import Profile
from kappa_service.reading.paths import PathParts, parts_of_tables
from kappa_service.reading.source import FileRules
from kappa_service.reading.tables import Table


def chosen_sheets(tables: list[Table], rules: FileRules, is_a_study: Callable[[Table], bool]) -> list[Table]:
    """Pick the sheets with ratings. Several are read together, unasked, only if each is a rater's."""
    rated = [table for table in tables if not table.workbook or _has_ratings(table, rules)] or tables
    n_books = len({table.path for table in rated})
    if n_books == len(rated):
        return rated
    by_header: dict[tuple[int, str], list[Table]] = {}
    for table in rated:
        by_header.setdefault((len(table.names), table.names[0].casefold()), []).append(table)
    alike = max(by_header.values(), key=len)
    are_raters = len(alike) > 1 and (rules.format == "file-per-rater" or all(is_numbered_rater(t.name) for t in alike))
    studies = [table for table in rated if not (are_raters and table in alike) and is_a_study(table)]
    if len(studies) == 1 and len(alike) == 1:
        return studies
    if n_books == 1 and not studies and (are_raters or alike == rated):
        return alike
    choices = [Choice(f"The sheet {show(name)}", {"sheet": name}) for name in _names(studies or rated)]
    if len(together := _names(alike)) > 1:
        all_of_them = Choice(f"The sheets {show_some(together)} together", {"sheet": together})
        choices.insert(len(choices) if alike[0] in studies else 0, all_of_them)
    message = f"The sheets {show_some(_names(rated))} hold ratings. Name one in `sheet`, or list several."
    raise ask(message, choices, most=len(choices))


def _names(tables: list[Table]) -> list[str]:
    return list(dict.fromkeys(table.name for table in tables))


def _has_ratings(table: Table, rules: FileRules) -> bool:
    columns = Profile(table.read(table.names), replace(rules, columns={})).free
    has_counts = sum(rules.is_level(column.name) for column in columns) > 1
    rated = (c for c in columns if c.may_be_labels and (c.holds_ratings or not rules.levels))
    return has_counts or any(column.n_values < column.n_rows or column.holds_numbers for column in rated)


def unnested(table: Table, rules: FileRules) -> Table:
    """Flatten records. Unless the caller names a list to expand, it is the only one that holds answers, if any."""
    if not is_nested(table):
        return table
    lists = lists_in(table.first)
    if rules.expand and rules.expand not in lists:
        message = f"The records have no list {show(rules.expand)}; {did_you_mean(rules.expand, lists)}"
        raise refusal("/expand", "invalid", message)
    answers = [path for path, members in lists.items() if _are_answers(members, rules)]
    if len(table.first) == 1:  # one object wraps the records, and its shorter lists describe them
        longest = max((path for path in lists if "." not in path), key=lambda path: len(lists[path]), default="")
        answers = [path for path in answers if len(lists[path]) >= len(lists.get(longest, ()))] or [longest]
    if rules.expand is None and len(answers) > 1:
        choices = [Choice(f"The ratings are in the list {show(path)}", {"expand": path}) for path in answers]
        raise ask(f"The lists {show_some(answers)} may each hold the ratings. Name one in `expand`.", choices)
    return flattened_table(table, next(iter(answers), None) if rules.expand is None else rules.expand)


def _are_answers(members: list[dict[str, Any]], rules: FileRules) -> bool:
    """Tell whether a list's objects have a rater or a label, or little but levels. Those of spans have neither."""
    keys = {key for member in members for key in member}
    cells = [cell for member in members[:100] for cell in member.values()]
    is_named = any(has_role(key, "rater") or has_role(key, "label") for key in keys)
    return not {"start", "end"} <= keys and (is_named or 2 * sum(map(rules.is_level, cells)) > len(cells))


def stacked_tables(tables: list[Table], rules: FileRules) -> tuple[Frame, PathParts]:
    """Put the tables' rows one below the other. With several, return the parts of their paths too."""
    frames = [table.read(table.all_names()) for table in tables]
    if len(tables) == 1:
        return frames[0], {}
    paths = parts_of_tables(tables)
    headings = {bare(name): name for frame in reversed(frames) for name in frame.columns}
    named = bare(rules.columns.get("rater", ""))
    raters = {
        key for key, name in headings.items() if key == named or has_role(name, "rater") or is_rater_id_name(name)
    }
    own = [{bare(name) for name in frame.columns} - raters for frame in frames]
    common = set.intersection(*own)
    extras = [keys - common for keys in own]
    by_title = {}
    for title, frame, extra in zip(paths[FILE].names, frames, extras, strict=True):
        columns = frame.columns
        if all(len(keys) == 1 for keys in extras):  # each file heads its labels in its own way, as by its rater's name
            columns = {headings[min(extras[0])] if bare(name) in extra else name: c for name, c in columns.items()}
        # A file without the rater's column, such as a model's beside the people's, is one rater's.
        lacking = raters - set(map(bare, columns))
        by_title[title] = replace(frame, columns=columns | {headings[k]: constant(title, len(frame)) for k in lacking})
    return stacked(by_title), paths
