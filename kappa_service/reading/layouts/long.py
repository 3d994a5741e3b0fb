"""A row per rating: the subject, the rater if known, and a column for each question."""

from collections.abc import Callable, Iterator
from dataclasses import replace
from functools import partial
from itertools import islice

import numpy as np

from kappa_service.problems import counted, refusal, show, show_some
from kappa_service.reading.frame import (
    Frame,
    combined,
    concatenated,
    constant,
    count_distinct,
    is_constant_within,
    is_filled,
    match_name,
)
from kappa_service.reading.headings import (
    has_role,
    is_about_ratings,
    is_attribute_name,
    is_id_name,
    is_numbered_label,
    is_numbered_rater,
    is_reference_name,
    is_unnamed,
)
from kappa_service.reading.layouts import keys as scoring
from kappa_service.reading.layouts.keys import CLEAR_LEAD, SURE, KeyScore, rater_points, subject_points
from kappa_service.reading.layouts.plan import (
    OF_RATINGS,
    Branch,
    Fork,
    Layout,
    Plan,
    Proposal,
    Roles,
    Standing,
    joined,
    settled,
    subject_clause,
)
from kappa_service.reading.layouts.profile import FEW_VALUES, ColumnProfile, Profile, names_of
from kappa_service.reading.layouts.rows import ORIGIN, RATER, by_question, special_raters
from kappa_service.reading.long import Keys, raters_in, ratings_in
from kappa_service.reading.source import FileRules, Question, Source
from kappa_service.study.coded import Coded

_REPEATS = 1.5  # rows for each value, from which a column is taken to recur


def propose(profile: Profile, layout: str | None = None) -> Iterator[Proposal]:
    """Propose the likeliest keys with a rater's column, and those without. `layout` is one that builds on this."""
    rules, given = profile.rules, profile.given
    is_told = bool(rules.format or layout) or "rater" in given or "label" in given
    is_per_file = given.get("rater") in profile.paths and not (rules.format or layout)
    if given.get("subject") == [] or is_per_file:
        return
    candidates = scoring.key_candidates(profile)
    recurring = [column for column in candidates if column.n_values * _REPEATS <= len(profile)]
    named = [c for c in profile.free[:60] if rater_points(c) >= SURE and (c in candidates or c.n_values == 1)]
    named = [column for column in named if column.n_values > 1 or not profile.paths]
    rated = names_of(profile.rating_columns(profile.at_either_end))
    if not is_told and sum(is_numbered_rater(name) or (is_numbered_label(name) and not named) for name in rated) > 1:
        return
    raters = profile.of_role("rater") or named or sorted(recurring, key=lambda column: -rater_points(column))[:6]
    if is_pinned(profile) and "rater" not in given:
        raters = []
    is_named = bool(named) or "rater" in given
    ranked = scoring.ranked_keys(profile, candidates if is_named else recurring, raters)
    # A crowd's workers do repeat themselves, whereas a few labels tell most rows apart by chance.
    ranked = [k for k in ranked if is_named or (k.shared > 0.5 and k.distinct > (0.7 if _is_crowd(k) else 0.98))]
    options = list(islice(scoring.different_keys(ranked), 4))
    if "rater" not in given and not (is_named and options and not is_pinned(profile)):
        options += islice(scoring.different_keys(scoring.ranked_keys(profile, recurring, [None])), 1)
    for keys in options:
        forks = forks_of(profile, keys, candidates)
        if forks[-1].branches[0].columns.get("label") != []:
            standing = _standing(profile, keys, forks, is_told)
            is_rival = keys is options[0] or (keys.rater is not None and keys.score > options[0].score - CLEAR_LEAD)
            name = layout or rules.format or ("long" if profile.frame.delimiter else "records")
            # The best keys are set against the other layouts by their labels' likeness, without their headings' points.
            support = options[0].alike + keys.score - options[0].score
            yield Proposal(name, standing if is_rival else Standing.POSSIBLE, [_who(profile, keys), *forks], support)


def is_pinned(profile: Profile) -> bool:
    """Tell whether the caller has given the whole reading, so that a role which is not named is not there."""
    given = profile.given
    return bool(profile.rules.format) and "subject" in given and ("label" in given or "levels" in profile.rules.columns)


def _is_crowd(keys: KeyScore) -> bool:
    return keys.rater is not None and keys.rater.n_values > 12


def _standing(profile: Profile, keys: KeyScore, forks: list[Fork], is_told: bool) -> Standing:
    """Weigh the keys against the reading that the columns of ratings are raters."""
    labels = [profile.columns[name] for name in forks[-1].branches[0].columns.get("label", ())]
    rated = profile.rating_columns(labels)
    subject, points = keys.subject[0], rater_points(keys.rater) if keys.rater else 0
    if not is_told and profile.rules.knows_ratings and not rated:
        return Standing.POSSIBLE if points < SURE else Standing.LIKELY
    if is_told or (points >= SURE and keys.shared):
        return Standing.SHOWN
    if keys.rater is None:
        leads = subject is next(c for c in profile.free if not c.counts_rows) and subject.n_values >= 8
        is_an_id = "subject" in profile.given or subject_points(subject) > 0 or (leads and not subject_points(subject))
        is_an_id &= bool(is_filled(subject.cells).mean() > 0.5)
        is_wide = len(rated) > 1 and (len(forks[0].branches) > 1 or "question" in forks[0].branches[0].columns)
        return (
            Standing.LIKELY
            if is_an_id and (keys.shared or "round" in profile.given) and not (is_wide or profile.paths)
            else Standing.POSSIBLE
        )
    if len(rated) < 2:
        return Standing.LIKELY
    is_crossed = keys.distinct > 0.9 and keys.shared > 0.8
    return Standing.LIKELY if is_crossed and min(points, subject_points(subject)) >= 0 else Standing.POSSIBLE


def _who(profile: Profile, keys: KeyScore) -> Fork:
    subject = joined(names_of(keys.subject))
    if keys.rater is None:
        return settled(f"a row is an unnamed rater's rating of {subject}")
    name, points = keys.rater.name, rater_points(keys.rater)
    is_sure = "rater" in profile.given or points >= SURE or (points >= 0 and keys.distinct > 0.98)
    doubt = "" if is_sure else f"Each {subject} has several rows: does {show(name)} say who rated?"
    return settled(f"a row is a rating of {subject} by {show(name)}", doubt, rater=name)


def forks_of(profile: Profile, keys: KeyScore, candidates: list[ColumnProfile]) -> list[Fork]:
    """Give the subject with its second keys, and then the columns of labels."""
    given, subject = profile.given, names_of(keys.subject)
    fields = keys.subject + profile.of_role("question", "round")
    others = [column for column in candidates if column not in fields and column is not keys.rater]
    second = [] if is_pinned(profile) else keys.second
    if keys.rater and others and not is_pinned(profile):  # a few repeats may have escaped the rows that were scored
        rows = np.flatnonzero(is_filled(fields[0].cells))
        if count_distinct(*(column.cells for column in [*fields, *second, keys.rater])) < len(rows):
            second = second + scoring.second_keys(fields + second, keys.rater, others, rows)
    fork = scoring.second_key_fork(profile, subject, second)
    if not second and "subject" not in given and (second := scoring.conditions(fields, keys.rater, others)):
        fork = scoring.second_key_fork(profile, subject, second)
        whole = Branch(f"{show(second[0].name)} makes no difference", {"subject": subject})
        fork = replace(fork, branches=[*fork.branches[:-1], whole]) if fork.doubt else fork
    free = [column for column in profile.free if column not in fields + second and column is not keys.rater]
    return [fork, settled(**_label_roles(profile, free, keys, fields + second))]


def _label_roles(profile: Profile, free: list[ColumnProfile], keys: KeyScore, fields: list[ColumnProfile]) -> Roles:
    """Find the columns of labels, with the likeliest question first, and those of gold or candidates that are named."""
    rules, roles = profile.rules, Roles()
    if clusters := [column.name for column in free if has_role(column.name, "cluster")]:
        roles["cluster"] = profile.given.get("cluster", clusters[0])
    if named := [column.name for column in free if column.name in rules.named_raters and keys.rater]:
        roles["candidates"] = [*profile.given.get("candidates", ()), *named]
    if "label" in profile.given or "levels" in profile.given:
        return roles
    free = [column for column in free if column.name not in (*clusters, *named)]
    labelled = [column for column in free if column.may_be_labels]
    asked = match_name(rules.question, names_of(free)) if rules.question else None
    questions = labelled
    if len(labelled) > 1:
        subjects, rows = scoring.key_of(fields), scoring.rows_of_some_subjects(fields[0])
        some = scoring.key_of(fields, rows)
        questions = [c for c in labelled if _is_question(c, profile, subjects, keys.rater)] or labelled
        agreed = {c: scoring.likeness_within(c, some, rows) % 1 > 0.05 for c in questions[:60]}
        questions.sort(key=lambda c: (not has_role(c.name, "label"), not c.holds_worded_levels, not agreed.get(c)))
    names = names_of(questions or (free if len(free) == 1 and rules.levels else []))
    return roles | {"label": names + ([asked] if asked and asked not in names else [])}


def _is_question(column: ColumnProfile, profile: Profile, subjects: Coded, rater: ColumnProfile | None) -> bool:
    """Tell a question from a remark on one, and from a fact about the subject, the rater or the sitting."""
    name = column.name
    if has_role(name, "label"):
        return True
    if is_about_ratings(name) or is_reference_name(name):
        return False
    if column.holds_worded_levels:
        return True
    if profile.rules.needs_text and has_role(name, "wording"):  # A prompt is the same throughout its subject.
        return not is_constant_within(column.cells, subjects)
    is_named_as_a_key = is_id_name(name) or any(has_role(name, role) for role in ("rater", "round", "condition"))
    is_index = is_unnamed(name) and profile.frame.has_header and column.n_values > FEW_VALUES
    if is_index or is_attribute_name(name) or (is_named_as_a_key and column in scoring.key_candidates(profile)):
        return False
    if rater and column.n_rows > 3 * rater.n_values and is_constant_within(column.cells, rater.cells):
        return False
    is_on_the_scale = bool(profile.rules.levels) and column.share_of_ratings == 1
    return is_on_the_scale or not is_constant_within(column.cells, subjects)


def read(frame: Frame, plan: Plan, rules: FileRules) -> Source:
    columns = plan.columns
    summary = f"A row per rating. The subject is {subject_clause(columns['subject'])}, and "
    summary += f"the rater by {show(columns['rater'])}." if "rater" in columns else "the rows do not say who rated."
    return long_source(frame, plan, rules, f"{summary} {about_labels(columns)}")


def about_labels(columns: Roles) -> str:
    asked = f", and {show(columns['question'])} says to which question" if "question" in columns else ""
    return f"The labels are in {show_some(columns['label'])}{asked}."


def long_source(frame: Frame, plan: Plan, rules: FileRules, summary: str, origin: str | None = None) -> Source:
    """Read a frame with a row per rating. Every layout that can be brought to that form ends here."""
    columns = plan.columns
    keys = Keys(tuple(columns["subject"]), columns.get("rater"), origin=origin)
    if keys.rater is None and "round" in columns:  # rounds that name nobody are one person's readings
        frame, keys = frame.with_columns({RATER: constant("rater", len(frame))}), replace(keys, rater=RATER)
    special, implied = special_raters(columns, rules)
    if special and keys.rater is None:
        message = f"To set {show_some(special)} against the raters, name their column."
        raise refusal("/columns/rater", "required", message)
    rules = replace(rules, columns=columns)

    def build(name: str, rows: Frame) -> Question:
        if special:
            question = ratings_in(_with_raters(rows, keys, name, special), replace(keys, origin=ORIGIN), name, rules)
            return replace(question, implied=implied)
        return ratings_in(rows, keys, name, rules)

    questions: dict[str, Callable[[], Question]] = {}
    for name in columns["label"]:
        questions |= by_question(frame, columns, name, partial(build, name))
    raters = raters_in(frame.columns[keys.rater]) if keys.rater else []
    ids = [frame.columns[name] for name in keys.subjects]
    n_subjects = count_distinct(*ids) - (not np.logical_or.reduce(list(map(is_filled, ids))).all())
    sizes = counted(n_subjects, "subject") + (f" and {counted(len(raters), 'rater')}" if raters else "")
    return Source(plan.format, n_subjects, raters + special, questions, summary=f"{summary} There are {sizes}.")


def _with_raters(frame: Frame, keys: Keys, label: str, names: list[str]) -> Frame:
    """Add a row for each subject's answer in each of these columns, whose heading is its rater."""
    rater, rows = str(keys.rater), [np.arange(len(frame))]
    made = {rater: [frame.columns[rater]], label: [frame.columns[label]], ORIGIN: [constant(label, len(frame))]}
    for name in names:
        first = np.sort(combined(*(frame.columns[key] for key in (*keys.subjects, name))).values)
        rows.append(first := first[is_filled(frame.columns[name])[first]])
        made[label].append(frame.columns[name].take(first))
        for key in (rater, ORIGIN):
            made[key].append(constant(name, len(first)))
    return frame.take(np.concatenate(rows)).with_columns({name: concatenated(parts) for name, parts in made.items()})


LONG = Layout("long", OF_RATINGS, propose, read)
