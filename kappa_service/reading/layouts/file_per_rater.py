"""A file, a folder or a sheet for each rater, joined by id, by text or by row, and checked against each other."""

from collections.abc import Iterator
from dataclasses import replace
from typing import Any

import numpy as np

from kappa_service.problems import show, show_some
from kappa_service.reading.frame import FILE, Frame, count_distinct
from kappa_service.reading.headings import has_role, is_id_name, is_numbered_rater
from kappa_service.reading.layouts import keys as scoring
from kappa_service.reading.layouts.doubts import is_majority
from kappa_service.reading.layouts.keys import KeyScore
from kappa_service.reading.layouts.long import about_labels, forks_of, long_source
from kappa_service.reading.layouts.plan import OF_RATINGS, Branch, Fork, Layout, Plan, Proposal, Standing, joined
from kappa_service.reading.layouts.profile import ColumnProfile, Profile, names_of
from kappa_service.reading.layouts.rows import ROW
from kappa_service.reading.paths import REST, possible_owners
from kappa_service.reading.same_subject import check_key
from kappa_service.reading.source import FileRules, Source
from kappa_service.results.base import Notice
from kappa_service.study.coded import Coded, encode

FORMAT = "file-per-rater"


def propose(profile: Profile) -> Iterator[Proposal]:
    given = profile.given
    if not profile.paths or given.get("rater", FILE) not in profile.paths:
        return
    files = profile.columns[FILE]
    place = ColumnProfile(ROW, _places(profile.frame), profile.rules, profile.sampled_rows)
    candidates = scoring.key_candidates(profile)
    unjoined = profile.with_given({key: names for key, names in given.items() if key != "subject"})
    shared = [keys for keys in scoring.ranked_keys(unjoined, candidates, [files]) if keys.shared]
    counters = [keys.subject[0] for keys in shared if _counts_rows(keys.subject[0], place)]
    # Texts and ids that the files share are what bears a join out.
    evidence = [k.subject[0] for k in shared if not k.second and k.distinct > 0.6 and k.subject[0] not in counters]
    if profile.rules.needs_text:  # Texts that differ between the files may be the very ratings.
        evidence = [column for column in evidence if is_id_name(column.name)]
    by_row = KeyScore([place], [], files, 1, 1, 0, 0)
    if "subject" in given:
        options = scoring.ranked_keys(profile, candidates, [files]) if given["subject"] else [by_row]
    else:
        options = [keys for keys in shared if keys.distinct > 0.6 or scoring.subject_points(keys.subject[0]) > 0]
        options += [by_row] * _have_one_length(profile)
        options.sort(key=lambda keys: (bool(keys.second) or keys.distinct < 1, keys.subject[0] is place))
    # A row's place proves nothing by itself, so it must also agree with a key that names only part of a subject.
    parts = [k.subject[0] for k in shared if scoring.subject_points(k.subject[0]) > 0 or (k.second and k.distinct == 1)]
    differences = [
        _difference(profile.frame, keys, evidence + parts * (keys.subject[0] in [place, *counters])) for keys in options
    ]
    holding = [keys for keys, difference in zip(options, differences, strict=True) if not difference]
    for keys in holding[:1] or options[:3]:
        doubt = "" if holding else differences[0]
        is_by_place = keys.subject[0] in [place, *counters] and not evidence
        own = [c for c in candidates if c.n_values > 0.9 * len(profile) and scoring.subject_points(c) > 0]
        if is_by_place and own and (keys is by_row or not is_id_name(keys.subject[0].name)):
            doubt = f"No {show(own[0].name)} is in two files, so the raters may not have seen the same subjects."
        subject, labels = forks_of(profile, keys, [column for column in candidates if column not in counters])
        rated = [profile.columns[name] for name in labels.branches[0].columns.get("label", given.get("label", ()))]
        if rated:
            owners = _owners(profile, keys, rated[0])
            forks = [_join(profile, keys, doubt), subject if keys is not by_row else Fork([]), labels, owners]
            standing = _standing(profile, profile.rating_columns(rated), is_by_place, bool(own))
            rows = scoring.rows_of_some_subjects(keys.subject[0])
            support = scoring.likeness_within(rated[0], scoring.key_of(keys.subject, rows), rows) if is_by_place else 1
            yield Proposal(FORMAT, standing, [fork for fork in forks if fork.branches], support)


def _standing(profile: Profile, rated: list[ColumnProfile], is_by_place: bool, has_own_ids: bool) -> Standing:
    """Weigh this against the reading that the files are parts of one sheet, which names its raters itself."""
    if profile.rules.format or "rater" in profile.given:
        return Standing.SHOWN
    has_raters = any(
        scoring.rater_points(c) >= scoring.SURE and c.n_values > 1 for c in scoring.key_candidates(profile)
    )
    if has_raters or sum(is_numbered_rater(column.name) for column in rated) > 1 or (len(rated) > 1 and has_own_ids):
        return Standing.POSSIBLE if has_raters or is_by_place or not has_own_ids else Standing.SHOWN
    is_named = all(map(is_numbered_rater, profile.paths[FILE].names)) or any(has_role(c.name, "label") for c in rated)
    return (
        Standing.LIKELY
        if is_by_place and len(rated) > 1 and not (is_named or profile.rules.question)
        else Standing.SHOWN
    )


def _places(frame: Frame) -> Coded:
    """Give each row's place in its file, under the name of that row in the longest."""
    files = frame.columns[FILE].codes
    place = np.arange(len(frame)) - files.searchsorted(files)
    return Coded(place, [f"row {row}" for row in frame.rows[files == np.bincount(files).argmax()].tolist()])


def _counts_rows(column: ColumnProfile, place: ColumnProfile) -> bool:
    return column.holds_whole_numbers and column.n_values == place.n_values == count_distinct(column.cells, place.cells)


def _have_one_length(profile: Profile) -> bool:
    return not np.ptp(np.bincount(profile.frame.columns[FILE].codes))


def _difference(frame: Frame, keys: KeyScore, evidence: list[ColumnProfile]) -> str:
    """Quote two rows that speak against joining the files by these keys, or return a blank if none do."""
    columns = keys.subject + keys.second
    for column in evidence:
        check = check_key(scoring.key_of(columns), column.cells, frame.columns[FILE])
        if check.differing_rows and not check.holds:
            cells = [(frame.spot(row, None), column.cells[row]) for row in check.differing_rows]
            one, other = (f"row {spot.row} of {show(spot.file)} has {show(cell)}" for spot, cell in cells)
            return f"Joined {_how(names_of(columns))}, the files differ in {show(column.name)}: {one}, and {other}."
    return ""


def _how(subject: list[str]) -> str:
    return "row by row" if subject in ([], [ROW]) else f"by {joined(subject)}"


def _join(profile: Profile, keys: KeyScore, doubt: str) -> Fork:
    """Name the key that joins the files. If the caller gave it, a doubt is only a warning."""
    label = f"each rater has their own files, joined {_how(names_of(keys.subject))}"
    if "subject" in profile.given:
        return Fork([Branch(label, {}, notices=[Notice("files_differ", doubt)] if doubt else [])])
    return Fork([Branch(label, {"subject": []})], doubt)


def _owners(profile: Profile, keys: KeyScore, labels: ColumnProfile) -> Fork:
    """Say which part of the paths names the rater, and whether one of them only holds what the others settled on."""
    if "rater" in profile.given or (profile.rules.format and "subject" in profile.given):
        return Fork([])
    files, subjects = profile.frame.columns[FILE], scoring.key_of(keys.subject + keys.second)
    readings = possible_owners(profile.paths, files.codes, subjects) or [profile.paths[FILE]]
    branches = []
    for owners in readings:
        roles = {} if owners.part == FILE else {"rater": owners.part}
        # Ids that start again in each batch need the batch's name.
        raters = encode(owners.names).take(files.codes)
        if count_distinct(subjects, raters) < count_distinct(subjects, files) and keys.subject[0].name != ROW:
            branches.append(Branch(owners.label, roles | {"subject": [*names_of(keys.subject + keys.second), REST]}))
        else:
            branches.append(Branch(owners.label, roles))
    if len(readings) > 1:
        return Fork(branches, "Subjects recur in several files, so their paths do not show who the raters are.")
    names = readings[0].raters
    if profile.rules.named_raters or not 2 < len(names) <= 12:
        return Fork(branches)
    rows = np.flatnonzero(subjects.codes < 500)
    votes = np.full((len(names), 500), np.nan)
    votes[np.searchsorted(names, readings[0].names)[files.codes[rows]], subjects.codes[rows]] = labels.at(rows)
    majorities = [name for i, name in enumerate(names) if is_majority(votes[i], np.delete(votes, i, 0))]
    if len(majorities) != 1:
        return Fork(branches)
    rest = [name for name in names if name not in majorities]
    without = replace(branches[0], label=f"the raters are {show_some(rest)}", options={"raters": rest})
    return Fork(
        [without, *branches], f"Is {show(majorities[0])} a rater? Wherever the others differ, it is their majority."
    )


def read(frame: Frame, plan: Plan, rules: FileRules) -> Source:
    columns = dict[str, Any](rater=FILE) | plan.columns
    raters = show_some(frame.columns[columns["rater"]].values)
    summary = f"A file or sheet for each of the raters {raters}, joined {_how(columns['subject'])}."
    if not columns["subject"]:
        frame = frame.with_columns({ROW: _places(frame)})
        columns["subject"] = [ROW, REST] if columns["rater"] != FILE else [ROW]
    return long_source(frame, replace(plan, columns=columns), rules, f"{summary} {about_labels(columns)}")


FILE_PER_RATER = Layout(FORMAT, OF_RATINGS, propose, read)
