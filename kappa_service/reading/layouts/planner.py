"""Reads an upload's sheets: profiles their columns, gathers the layouts' proposals, and applies the one decided on."""

from contextlib import suppress
from dataclasses import replace
from functools import partial
from typing import Any

from kappa_service.problems import Problem, Refusal, pointer_to, refusal, refuse_any, show, show_some
from kappa_service.reading.containers.nesting import RECORD
from kappa_service.reading.files import bad_file
from kappa_service.reading.frame import FILE, find_name, names_in
from kappa_service.reading.headings import has_role, is_unnamed
from kappa_service.reading.inputs import Inputs
from kappa_service.reading.layouts.counts import COUNTS, ONE_HOT, TABLE
from kappa_service.reading.layouts.decide import decide
from kappa_service.reading.layouts.file_per_rater import FILE_PER_RATER
from kappa_service.reading.layouts.long import LONG
from kappa_service.reading.layouts.plan import MAY_SHARE, Layout, Plan, Proposal, Standing
from kappa_service.reading.layouts.profile import Profile
from kappa_service.reading.layouts.raters_in_rows import RATERS_IN_ROWS
from kappa_service.reading.layouts.stack import chosen_sheets, stacked_tables, unnested
from kappa_service.reading.layouts.votes import VOTES
from kappa_service.reading.layouts.wide import WIDE
from kappa_service.reading.long import ORDER
from kappa_service.reading.paths import REST, with_path_columns
from kappa_service.reading.selection import kept, without_skipped_rows
from kappa_service.reading.source import FileRules, Source
from kappa_service.reading.tables import Table, shared_options

LAYOUTS = [WIDE, LONG, FILE_PER_RATER, RATERS_IN_ROWS, VOTES, COUNTS, TABLE, ONE_HOT]
_BY_FORMAT = {layout.format: layout for layout in LAYOUTS} | {"records": LONG}  # JSON's name for a long table


def read_sheets(inputs: Inputs) -> Source:
    rules, tables = inputs.rules, inputs.required_tables()
    if rules.unanswered:
        raise refusal("/unanswered", "invalid", "A blank cell is not rated. `unanswered` is for a tool's export.")
    if inputs.config is not None:
        raise refusal("/config", "invalid", "A config is for Label Studio's exports. For a sheet, send `levels`.")
    if rules.sheet is None and any(table.workbook for table in tables):
        tables = chosen_sheets(tables, rules, partial(_is_a_study, rules))
    flat = [unnested(table, rules) for table in tables]
    profile = _profile(flat, rules)
    rules = profile.rules
    if rules.each_subject and (keys := _keys_of_one_subject(profile)):
        profile = profile.with_given(keys | profile.given)
    plan = decide(_proposals(profile), profile)
    frame = with_path_columns(profile.frame, profile.paths, plan.columns)
    source = _BY_FORMAT[plan.format].read(frame, plan, rules)
    roles = plan.roles
    made = (RECORD, REST, *profile.paths)
    names = [n for n, c in profile.columns.items() if n not in made and (c.cells.values != [""] or not is_unnamed(n))]
    sheets = [table.name for table in tables] if len(tables) > 1 == len({table.path for table in tables}) else []
    options = shared_options(flat) | ({"sheet": sheets} if tables[0].workbook and sheets else {})
    return replace(
        source,
        summary=_about_the_tables(tables, profile, plan) + source.summary + _about_the_rest(plan, names, inputs.rules),
        options=options | plan.options,
        notices=plan.notices,
        other_readings=plan.other_readings,
        roles=roles,
        fields=[name for name in names if roles.get(name, "ignore") in ("ignore", *MAY_SHARE)],
        cells_of=profile.frame.columns.__getitem__,
        tables=flat,
    )


def _profile(tables: list[Table], rules: FileRules) -> Profile:
    """Describe the rows that count: those that `skip_rows` and `where` leave."""
    frame, paths = stacked_tables(tables, rules)
    rules = _with_exact_names(rules, [*frame.columns, *paths, *[REST][: len(paths)]])
    rounds = [name for name in frame.columns if has_role(name, "round") and name not in names_in(rules.columns)]
    if rules.needs_rounds and rounds and rules.columns.keys().isdisjoint(("round", "rounds")):
        rules = replace(rules, columns=rules.columns | {"round": rounds[0]})
    frame = with_path_columns(frame, paths, rules.columns | {"where": list(rules.where)})
    frame = kept(without_skipped_rows(frame, rules), rules)
    if not len(frame):
        raise bad_file("The file holds no ratings: it has no rows of data below its header.", "no_ratings")
    if frame.columns.keys() <= set(rules.columns.get("ignore", ())):
        raise refusal("/columns/ignore", "invalid", "This leaves out every column.")
    return Profile(frame, rules, paths, any(table.may_be_turned for table in tables))


def _proposals(profile: Profile) -> list[Proposal]:
    """Ask the layout that the caller named, or else every one that has room for the roles that they gave."""
    told, given = profile.rules.format, profile.given
    if told == FILE_PER_RATER.format and not profile.paths:
        raise refusal("/format", "invalid", "This is one table. Send each rater's file, or list sheets in `sheet`.")
    layouts: list[Layout] = [_BY_FORMAT[told]] if told else LAYOUTS
    nearest = max(layouts, key=lambda layout: len(given.keys() & layout.roles))
    advice = "Leave it out, or set `format` if the sheet is laid out otherwise."
    refuse_any(
        Problem(f"/columns/{key}", "invalid", f"`columns.{key}` does not apply to a {nearest.format} sheet. {advice}")
        for key in given
        if key not in nearest.roles
    )
    return [proposal for layout in layouts if given.keys() <= layout.roles for proposal in layout.propose(profile)]


def _keys_of_one_subject(profile: Profile) -> dict[str, Any]:
    """Go by the headings in a log of a single subject, whose cells cannot show which column names it."""
    subjects, raters = ([c for c in profile.free if has_role(c.name, role)] for role in ("subject", "rater"))
    subjects = [column for column in subjects if column.n_values == 1]
    is_a_log = subjects and len(raters) == 1 and raters[0].n_values == len(profile)
    return {"subject": [subjects[0].name], "rater": raters[0].name} if is_a_log and not profile.rules.format else {}


def _is_a_study(rules: FileRules, table: Table) -> bool:
    """Tell whether a sheet has two raters by itself."""
    with suppress(Refusal):
        proposals = _proposals(_profile([table], replace(rules, format=None, raters=None, skip_rows={})))
        return any(proposal.standing > Standing.POSSIBLE for proposal in proposals)
    return False


def _with_exact_names(rules: FileRules, names: list[str]) -> FileRules:
    """Spell each column in the caller's options as the sheet does, and refuse one that is given two roles."""
    known = dict.fromkeys(names)

    def exact(given: Any, *path: Any) -> Any:
        if isinstance(given, dict):
            return {key: exact(part, *path, key) for key, part in given.items()}
        if isinstance(given, list):
            # A list of one may have been sent as a bare name, so its pointer has no index.
            return [exact(part, *path, *[i][: len(given) - 1]) for i, part in enumerate(given)]
        return given if given == ORDER and path[-1] == "round" else find_name(given, known, pointer_to(*path))

    columns = exact(rules.columns, "columns")
    role_of: dict[str, str] = {}
    refuse_any(
        Problem(f"/columns/{key}", "invalid", f"{show(name)} is in `columns.{role_of[name]}` too. Give it one role.")
        for key in columns
        for name in (names_in(columns[key]) if key not in MAY_SHARE else ())
        if role_of.setdefault(name, key) != key
        and {role_of[name], key} not in ({"raters", "gold"}, {"raters", "candidates"})
    )
    where = {exact(name, "where", name): values for name, values in rules.where.items()}
    return replace(rules, columns=columns, where=where)


def _about_the_tables(tables: list[Table], profile: Profile, plan: Plan) -> str:
    if len(tables) == 1:
        return f"From the sheet {show(tables[0].name)}. " if tables[0].workbook is not None else ""
    together = f"The rows of {show_some(profile.paths[FILE].names)} are taken together. "
    return "" if plan.format == FILE_PER_RATER.format else together


def _about_the_rest(plan: Plan, names: list[str], rules: FileRules) -> str:
    """Describe the columns that hold no rater's ratings, so that none is dropped without being named."""
    columns, roles = plan.columns, plan.roles
    wordings = {
        "frequency": "{} says how many subjects a row stands for.",
        "gold": "{} holds the known answers, and is not one of the raters.",
        "candidates": "Not among the raters, as candidates: {}.",
    } | {key: f"The {key} is {{}}." for key in ("cluster", "round") if key not in rules.columns}
    sentences = [
        wording.format(show_some(names_in(columns[key]))) for key, wording in wordings.items() if key in columns
    ]
    if ignored := [name for name in names if roles.get(name, "ignore") == "ignore" and name not in rules.where]:
        sentences.append(f"{show_some(ignored, 20)} {'is' if len(ignored) == 1 else 'are'} ignored.")
    return "".join(f" {sentence}" for sentence in sentences)
