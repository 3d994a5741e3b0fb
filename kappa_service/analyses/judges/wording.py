"""What a candidate's figures mean, in sentences that name the people whom they rest on."""

from collections.abc import Sequence

from kappa_service.analyses.judges.stand_in import Judgement
from kappa_service.numerals import decimal, percent
from kappa_service.problems import counted, show, show_some
from kappa_service.results.base import Name
from kappa_service.results.judges import Corrected, Judged
from kappa_service.study.study import Study

_VERDICTS = {
    "worse": "agrees with {} less than they agree with each other",
    "better": "agrees with {} more than they agree with each other",
    "inconclusive": "cannot be told apart from {} on these data",
}


def _the_people(names: Sequence[Name]) -> str:
    return show(names[0]) if len(names) == 1 else f"the people ({show_some(names)})"


def in_words(candidate: Judged, judged: Judgement, people: Study) -> str:
    """Give the decision; or, with no agreement among people to match, say what the candidate gets right and wrong."""
    name = show(candidate.rater)
    if not judged.n_subjects:
        return f"{name} rated no subject that one of the people did."
    whom = _the_people(people.raters)
    if judged.verdict:
        sentences = [f"{name} {_VERDICTS[judged.verdict].format(whom)}", judged.decision]
    elif people.has_overlap or candidate.kappa_candidate is None:
        sentences = [f"{name} cannot be judged against {whom}: the subjects are too few, or all have the same rating"]
    else:
        sentences = [f"{name} {_agreement(candidate, whom)}", _weakest_level(candidate)]
    if candidate.coverage is not None and candidate.coverage < 1:
        sentences.append(f"It skipped {percent(1 - candidate.coverage)} of the subjects that have a person's rating")
    return " ".join(f"{sentence}." for sentence in sentences if sentence)


def _agreement(candidate: Judged, whom: str) -> str:
    interval, kappa = candidate.kappa_candidate_ci, decimal(candidate.kappa_candidate or 0)
    if interval and interval.lower is not None and interval.upper is not None:
        kappa += f" ({decimal(interval.lower)} to {decimal(interval.upper)})"
    subjects = counted(candidate.n_subjects, "subject")
    if candidate.exact_agreement is None:
        return f"has an agreement of {kappa} with {whom} on {subjects}, where 0 is chance and 1 is perfect"
    return (
        f"gives the same rating as {whom} {percent(candidate.exact_agreement)} of the time. "
        f"Its kappa on these {subjects} is {kappa}, where 0 is chance and 1 is perfect"
    )


def _weakest_level(candidate: Judged) -> str:
    """Name the level that the candidate most surely misses."""
    levels = (candidate.against_panel.by_level if candidate.against_panel else None) or ()
    missed = [(row.sensitivity_ci.upper or 0, row) for row in levels if row.sensitivity_ci and row.false_negatives]
    if not missed:
        return ""
    row = min(missed, key=lambda pair: pair[0])[1]
    right = "" if row.precision is None else f", and is right {percent(row.precision)} of the times that it says so"
    return f"It is weakest on {show(row.level)}: it finds {percent(row.sensitivity or 0)} of those subjects{right}"


def not_representative(name: Name, people: Study) -> str:
    return (
        f"{show(name)} cannot be judged against {_the_people(people.raters)}, since no subject with some of the "
        "candidates' ratings was checked. Have a random sample of those rated too."
    )


def not_confirmed(name: Name, people: Study) -> str:
    return (
        f"{show(name)} cannot be judged against {_the_people(people.raters)}, since only chosen subjects got a second "
        "person's rating. Have a random sample of the rest rated again, or name the first reader alone in `panel`."
    )


def about_correction(name: Name, corrected: Corrected) -> str:
    """Speak of the mean, or else of the level that the candidate gives most."""
    lead = corrected.lead
    if lead.lower is None or lead.upper is None:
        return f"Too few of the subjects of {show(name)} were checked to say what people would find on all."
    write, subjects = _score if corrected.mean else percent, counted(corrected.n_subjects, "subject")
    estimate = f"{write(lead.lower)} to {write(lead.upper)}"
    estimate = f"anything from {estimate}" if lead.estimate is None else f"{write(lead.estimate)} ({estimate})"
    if corrected.mean:
        finding = f"gives its {subjects} a mean of {write(lead.raw)}, and people would give {estimate}"
    else:
        level = show(getattr(lead, "level", None))
        finding = f"gives {level} to {write(lead.raw)} of its {subjects}, and people would give it to {estimate}"
    if lead.more_labels:
        halving = f" About {lead.more_labels:,} more, picked in the same way, would halve the interval."
    else:
        halving = "" if lead.estimate is None else " To halve the interval, it must rate more subjects too."
    return f"{show(name)} {finding}. That rests on the {corrected.n_checked:,} that they checked.{halving}"


def _score(value: float) -> str:
    return f"{value:,.0f}" if 1000 <= abs(value) < 1e12 else f"{value:z.{3 if abs(value) < 10 else 4}g}"
