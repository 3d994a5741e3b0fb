"""A row per subject, and a column per rater."""

from collections.abc import Callable, Iterator
from dataclasses import replace
from functools import partial
from statistics import fmean

import numpy as np

from kappa_service.arrays import Floats
from kappa_service.limits import LIMITS
from kappa_service.problems import counted, pointer_to, refusal, show, show_some
from kappa_service.reading.cells import labels_in
from kappa_service.reading.frame import Frame, Spot, count_distinct, is_filled, names_in
from kappa_service.reading.headings import (
    has_role,
    is_about_ratings,
    is_attribute_name,
    is_id_name,
    is_numbered_label,
    is_numbered_rater,
    is_reference_name,
    is_unnamed,
    stem,
)
from kappa_service.reading.layouts import keys as scoring
from kappa_service.reading.layouts import rows
from kappa_service.reading.layouts.crossed import crossed_fork
from kappa_service.reading.layouts.doubts import Doubt, doubts_about, uses_other_words
from kappa_service.reading.layouts.plan import (
    OF_SUBJECTS,
    Branch,
    Fork,
    Layout,
    Plan,
    Proposal,
    Roles,
    Standing,
    left_out,
    settled,
    subject_clause,
)
from kappa_service.reading.layouts.profile import ColumnProfile, Profile, likenesses
from kappa_service.reading.long import AS_ROUNDS, KEEP_LAST, ORDER, Keys, ratings_in
from kappa_service.reading.source import ONLY_QUESTION, FileRules, Question, Source
from kappa_service.study.coded import encode
from kappa_service.study.data import Grid

_RATED = ("raters", "questions", "rounds")
_OTHER_WORDS = Doubt(lambda *_: True, "It holds other labels than the rest, yet it follows them", "raters")
_OTHER_TEXTS = Doubt(lambda *_: True, "It holds texts too, but they are unlike the others'", "ignore")
_TOO_FEW = Doubt(lambda *_: True, "It has too few cells to show it, and no `levels` were sent", "raters")
_CELLS_TO_TELL = 10  # In fewer, a rater may share no label with the others by chance.


def propose(profile: Profile) -> Iterator[Proposal]:
    given, free = profile.given, profile.free
    unique = None if "subject" in given else rows.unique_id(profile, free)
    frequency = rows.frequency_column(profile, free)
    keys = [column for column in scoring.key_candidates(profile) if column.n_values < len(profile)]
    # A bare count of the rows does not show that each is a subject of its own.
    is_named = unique and (is_id_name(unique.name) or not unique.counts_rows) and not has_role(unique.name, "index")
    repeated = None if "subject" in given or is_named or frequency else _repeated_id(profile, keys, unique)
    second = _second_keys(profile, repeated, keys) if repeated else []
    free = [c for c in free if c not in (unique, repeated, frequency, *second) and not has_role(c.name, "cluster")]
    raters = settled() if given.keys() & _RATED else _raters_fork(profile, free)
    if raters is None:
        return
    roles = given | raters.branches[0].columns
    rated = [profile.columns[name] for name in names_in([roles.get(key, ()) for key in _RATED])]

    def n_ratings() -> Floats:
        return np.asarray(sum(is_filled(column.cells) for column in rated), float)

    subject = settled(subject=given.get("subject", [unique.name] if unique else []))
    if repeated:
        is_sure = (
            bool(given.keys() & _RATED)
            or sum(is_numbered_rater(c.name) or is_numbered_label(c.name) for c in rated) > 1
        )
        subject = _repeats_fork(profile, repeated, second, is_sure, subject)
    forks = [settled("a row is a subject"), raters, subject]
    forks += rows.row_forks(profile, frequency, rated, n_ratings, bool(unique or given.get("subject")))
    yield Proposal("wide", Standing.LIKELY, forks, fmean(likenesses(rated) or [0]))


def _repeated_id(profile: Profile, keys: list[ColumnProfile], index: ColumnProfile | None) -> ColumnProfile | None:
    """Find the finest id that recurs. Under any heading, a first column of many values that each recur is one."""
    first = next((column for column in profile.free if not column.counts_rows), None)
    first = first if index is None or is_unnamed(index.name) else None

    def is_an_id(column: ColumnProfile) -> bool:
        leads = column is first and 8 <= column.n_values <= len(profile) / 1.5
        is_named = is_id_name(column.name) and scoring.subject_points(column) > 0
        return is_named or (leads and column.n_values**2 >= 2 * len(profile) and scoring.subject_points(column) >= 0)

    return max(filter(is_an_id, keys), key=lambda column: column.n_values, default=None)


def _second_keys(profile: Profile, repeated: ColumnProfile, keys: list[ColumnProfile]) -> list[ColumnProfile]:
    """Find the column with the fewest values that, with the id, tells every row apart."""
    fields = [column.cells for column in [repeated, *profile.of_role("question", "round")]]
    if count_distinct(*fields) == len(profile):
        return []
    telling = [c for c in keys if 2 * c.n_values <= len(profile) and count_distinct(*fields, c.cells) == len(profile)]
    return sorted(telling, key=lambda column: column.n_values)[:1]


def _repeats_fork(
    profile: Profile, repeated: ColumnProfile, second: list[ColumnProfile], is_sure: bool, by_row: Fork
) -> Fork:
    """Say what an id that recurs means. `is_sure` tells that the columns of ratings are known to be raters."""
    subject, name = [repeated.name], show(repeated.name)
    if second:
        is_subject = is_sure or has_role(second[0].name, "condition") or is_id_name(second[0].name)
        return scoring.second_key_fork(profile, subject, second, is_subject)
    is_settled = profile.rules.duplicates in ("first", "last") or profile.given.keys() & {"question", "round"}
    if is_settled:
        return settled(subject=subject)
    if "cluster" in profile.given or profile.given.keys() & _RATED or not is_filled(repeated.cells).all():
        return by_row
    branches = [
        Branch("no two rows are one subject", by_row.branches[0].columns),
        Branch(AS_ROUNDS.lower(), {"subject": subject, "round": ORDER}),
        Branch(KEEP_LAST.lower(), {"subject": subject}, {"duplicates": "last"}),
    ]
    if len(profile) >= 1.5 * repeated.n_values:
        branches.insert(0, Branch(f"{name} is its cluster", {"subject": [], "cluster": repeated.name}))
    return Fork(branches, f"{name} has {counted(repeated.n_values, 'value')} in {len(profile):,} rows.")


def _raters_fork(profile: Profile, free: list[ColumnProfile]) -> Fork | None:
    """Say which columns are raters. Return None if there are too few."""
    rules, given = profile.rules, profile.given
    keys = {*profile.paths, *names_in({key: given[key] for key in given.keys() - {"gold", "candidates"}})}
    if rules.raters and (named := [name for name in profile.columns if name in rules.named_raters - keys]):
        return settled(raters=named)
    rated = _rated_columns(profile, free)
    remarks = [column for column in rated if is_about_ratings(column.name) and column.name not in rules.named_raters]
    raters = [column for column in rated if column not in remarks] if len(rated) - len(remarks) > 1 else rated
    if fork := crossed_fork(profile, free, raters):
        return fork
    doubts = doubts_about(profile, raters)
    for column in (column for column in profile.at_either_end if raters and column in free):
        name = column.name
        is_other = is_attribute_name(name) or is_about_ratings(name) or is_id_name(name) or is_reference_name(name)
        if is_other or column in rated:
            continue
        if rules.needs_text:
            doubts |= {column: _OTHER_TEXTS} if column.holds_texts else {}
        elif any(uses_other_words(column, rater) for rater in raters[:3]):
            doubts[column] = _OTHER_WORDS
        elif rules.each_subject and not rules.knows_ratings and column.may_be_labels:
            doubts |= {column: _TOO_FEW} if sum(n for _, n in column.examples) < _CELLS_TO_TELL else {}
    everyone = set(raters) | doubts.keys()
    least = 1 if given.keys() & {"gold", "candidates"} else 2
    if len(everyone) < least:  # candidates can be set against gold alone
        aside = names_in([given.get("gold", ()), given.get("candidates", ())])
        return settled(raters=aside) if len(aside) > 1 else None
    likeliest = {column: doubt.likeliest for column, doubt in doubts.items()}
    ways = [likeliest, *(likeliest | {c: role} for role in ("raters", "ignore", "gold") for c in doubts), {}]
    branches: dict[str, Branch] = {}
    for way in ways:
        names = [column.name for column in free if column in everyone and way.get(column, "raters") == "raters"]
        golds = [column.name for column, role in way.items() if role == "gold" and "gold" not in given]
        gold = {"gold": golds[0]} if len(golds) == 1 and not rules.names_gold else {}
        label = f"the raters are {show_some(names)}" + (
            f", with the known answers in {show(golds[0])}" * len(gold) if gold else ""
        )
        may_be_gold = all(doubt.likeliest != "ignore" for column, doubt in doubts.items() if column.name in golds)
        if len(names) >= least and may_be_gold:
            notices = left_out([c.name for c in remarks if c not in raters], "by its heading, it is about the ratings")
            branches.setdefault(label, Branch(label, {"raters": names} | gold, notices=notices))
    asked = [f"Is {show(column.name)} a rater? {doubt.reason}." for column, doubt in doubts.items()]
    is_moot = len(branches) == 1 and all(doubt.likeliest == "gold" for doubt in doubts.values())
    return Fork(list(branches.values()), "" if is_moot else " ".join(asked[:3]))


def _rated_columns(profile: Profile, free: list[ColumnProfile]) -> list[ColumnProfile]:
    """Add to the columns of ratings those whose cells had better be refused one by one than lose a rater."""
    rules, rated = profile.rules, set(profile.rating_columns(free))
    series = {stem(column.name) for column in rated if is_numbered_rater(column.name)}

    def is_mistyped(column: ColumnProfile) -> bool:
        is_a_fact = column.holds_numbers and (is_attribute_name(column.name) or is_id_name(column.name))
        has_levels = column.share_of_ratings > 0 and len(column.examples) <= 2 * len(rules.levels or ()) + 1
        is_broken = column.share(lambda cell: str(cell)[:1] + str(cell)[-1:] in ("#!", "#?")) > 0.5  # such as #REF!
        return (
            (has_levels and not is_a_fact and not column.counts_rows)
            or is_broken
            or (stem(column.name) in series and (rules.needs_text or not column.holds_texts))
        )

    return [c for c in free if c in rated or c.name in rules.named_raters or (rated and is_mistyped(c))]


def read(frame: Frame, plan: Plan, rules: FileRules) -> Source:
    columns = plan.columns
    if len(told := [key for key in _RATED if key in columns]) > 1:
        raise refusal(f"/columns/{told[1]}", "invalid", f"Send either `columns.{told[0]}` or `columns.{told[1]}`.")
    special, implied = rows.special_raters(columns, rules)
    aside = names_in([columns.get("gold", ()), columns.get("candidates", ())])
    names = [name for name in columns.get("raters", ()) if name not in aside]
    if "raters" in columns and not names and len(aside) < 2:
        raise refusal("/columns/raters", "invalid", "Beside gold and the candidates, no rater is left.")
    is_renamed = not frame.has_header and len(rules.raters or ()) == len(names)
    by_rater = dict(zip(rules.raters if is_renamed and rules.raters else names, names, strict=True))
    sets = columns.get("questions") or {ONLY_QUESTION: by_rater}

    def build(rounds: dict[str, dict[str, str]], kept: Frame) -> Question:
        rounds = {name: own | {name: name for name in special} for name, own in rounds.items()}
        question = _question(kept, rounds, columns, rules)
        return replace(question, implied=question.implied | implied)

    questions: dict[str, Callable[[], Question]] = {}
    for name, own in sets.items():
        questions |= rows.by_question(frame, columns, name, partial(build, columns.get("rounds") or {"": own}))
    crossing = columns.get("questions") or columns.get("rounds") or sets
    raters = list(dict.fromkeys(rater for own in crossing.values() for rater in own))
    summary = f"A row per subject, {subject_clause(columns['subject'])}. The raters are {show_some(raters or special)}"
    if told != ["raters"]:
        summary += f", each with a column for the {told[0]} {show_some(list(crossing))}"
    summary += f", and {show(columns['question'])} says which question a row answers." if "question" in columns else "."
    ids = [frame.columns[name] for name in columns["subject"]]
    n_subjects = count_distinct(*ids) if ids and "frequency" not in columns else rows.frequencies(frame, columns).sum()
    return Source("wide", int(n_subjects), raters + special, questions, summary=summary)


def _question(frame: Frame, rounds: dict[str, dict[str, str]], columns: Roles, rules: FileRules) -> Question:
    ids = [frame.columns[name] for name in columns["subject"]]
    # A grid holds blank cells too, so a crowd's sheet that is too large for one may still fit as records.
    is_too_large = len(frame) * sum(map(len, rounds.values())) > LIMITS.values and "frequency" not in columns
    if is_too_large or len(rounds) > 1 or "round" in columns or (ids and count_distinct(*ids) < len(frame)):
        return _as_records(frame, rounds, columns, rules)
    (by_rater,) = rounds.values()
    names = list(by_rater.values())
    labels = labels_in(frame, names, rules)
    by_step = {pointer_to(rater)[1:]: name for rater, name in by_rater.items()}

    def locate(steps: list[str]) -> Spot:
        return frame.spot(steps[2], by_step[steps[1]])

    grid = Grid(labels, np.full(len(frame), len(names)), list(by_rater))
    counts = rows.frequencies(frame, columns).repeat(len(names)) if "frequency" in columns else None
    return rows.by_rows(Question({"ratings": grid}, labels, locate, counts), frame, columns, rules)


def _as_records(frame: Frame, rounds: dict[str, dict[str, str]], columns: Roles, rules: FileRules) -> Question:
    """Make a record of each rating, since a rater may have read a subject more than once."""
    if "frequency" in columns:
        raise refusal("/columns/frequency", "invalid", "Frequencies do not go with rounds, or with ids that repeat.")
    if "round" in columns and not columns["subject"]:
        raise refusal("/columns/subject", "required", "Rounds need the subject's id. Name its column.")
    cells = [(name, rater, round_) for round_, by_rater in rounds.items() for rater, name in by_rater.items()]
    names, raters, round_names = zip(*cells, strict=True)
    frame = frame if columns["subject"] else rows.with_row_names(frame)
    long = rows.gathered(frame, names, {rows.RATER: encode(raters), rows.ROUND: encode(round_names)}, rules)
    roles = columns | ({"round": rows.ROUND} if len(rounds) > 1 else {})
    keys = Keys(tuple(columns["subject"]) or rows.ROW, rows.RATER, origin=rows.ORIGIN)
    return ratings_in(long, keys, rows.LABEL, replace(rules, columns=roles))


WIDE = Layout("wide", OF_SUBJECTS | {*_RATED, "round", "question", "frequency", "gold", "candidates"}, propose, read)
