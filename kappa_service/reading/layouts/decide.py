"""The one place that picks among the layouts' proposals, or asks the caller to."""

from dataclasses import replace
from itertools import islice, product

from kappa_service.problems import Choice, Problem, Refusal, show, show_some
from kappa_service.reading.choices import MOST_CHOICES, ask
from kappa_service.reading.frame import FILE
from kappa_service.reading.layouts.plan import Branch, Plan, Proposal, Standing
from kappa_service.reading.layouts.profile import Profile, names_of, sharing_labels

_BY_HAND = (
    "To name the columns yourself, set `columns.subject`, `columns.rater` and `columns.label` for a row per rating, "
    "or `columns.raters` for a column per rater. `format` names the layout, and `columns.ignore` leaves columns out."
)


def decide(proposals: list[Proposal], profile: Profile) -> Plan:
    """Take the proposal that stands above the rest and has no doubt. Otherwise refuse, with the readings as choices."""
    ranked = sorted(proposals, key=lambda proposal: (-proposal.standing, -proposal.support))
    readings = [_readings(proposal, profile) for proposal in ranked]
    n_leading = sum(proposal.standing == ranked[0].standing for proposal in ranked)
    # The likeliest reading of each leading proposal comes before their variants, and those before the rest.
    ordered = [own[0] for own in readings[:n_leading]] + [other for own in readings[:n_leading] for other in own[1:]]
    choices = [choice for _, choice in ordered + [own[0] for own in readings[n_leading:]]]
    if not ranked or ranked[0].standing == Standing.POSSIBLE:
        code, message = _why_none_fits(profile)
        problem = Problem("/file", code, f"{message} {_BY_HAND}", choices=tuple(choices[:MOST_CHOICES]) or None)
        raise Refusal([problem])
    doubts = [fork.doubt for fork in ranked[0].forks if fork.doubt]
    if n_leading > 1:
        doubts.insert(0, f"The sheet can be read in several ways. {choices[0].label}; or: {choices[1].label}.")
    if doubts:
        raise ask(" ".join([*doubts, _BY_HAND]), choices)
    return replace(ordered[0][0], other_readings=choices[1 : len(ordered)])


def _readings(proposal: Proposal, profile: Profile) -> list[tuple[Plan, Choice]]:
    """List a proposal's whole readings, starting with those that depart least from each fork's first branch."""
    ways = product(*(enumerate(fork.branches) for fork in proposal.forks))
    nearest = sorted(islice(ways, 1000), key=lambda way: sum(place for place, _ in way))[:MOST_CHOICES]
    return [_reading(proposal.format, [branch for _, branch in way], profile) for way in nearest]


def _reading(layout: str, branches: list[Branch], profile: Profile) -> tuple[Plan, Choice]:
    columns = profile.given | {key: names for branch in branches for key, names in branch.columns.items()}
    plan = Plan(layout, columns, [notice for branch in branches for notice in branch.notices])
    label = ", and ".join(branch.label for branch in branches if branch.label)
    options = {key: value for branch in branches for key, value in branch.options.items()}
    return plan, Choice(label[:1].upper() + label[1:], plan.options | options)


def _why_none_fits(profile: Profile) -> tuple[str, str]:
    """Give the code and the message for a sheet that no layout can read."""
    rules, names = profile.rules, [name for name in profile.columns if name not in profile.paths]
    rated = profile.rating_columns(profile.free)
    wanted = f"in levels, {show_some(rules.levels)}" if rules.levels else "a number"
    if rules.format:
        return "no_ratings", f"The columns {show_some(names)} do not fit the format {show(rules.format)}."
    if FILE in profile.columns and rated:
        message = (
            "The files share no id or text, and have different numbers of rows, so their ratings cannot be matched."
        )
        return "no_overlap", f"{message} Give each subject the same id in every file."
    if len(rated) == 1 and rules.knows_ratings:
        message = (
            f"Of {show_some(names)}, only {show(rated[0].name)} holds ratings, and no column seems to name a rater."
        )
        return "no_ratings", f"{message} If each rater has a file, send the others too."
    alike = sharing_labels([column for column in profile.free if column.may_be_labels])
    if len(alike) > 1 and rules.knows_ratings:
        examples = show_some([value for value, _ in alike[0].examples], 4)
        return "unknown_label", f"{show_some(names_of(alike))} hold labels such as {examples}. None is {wanted}."
    kind = "the levels" if rules.levels else "numbers" if rules.needs_numbers else "the same labels"
    return "no_ratings", f"The file holds no ratings that can be found: of {show_some(names)}, no two hold {kind}."
