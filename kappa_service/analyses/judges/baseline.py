"""Is a candidate, such as a new prompt, no worse than the baseline? Both kappas are taken on the same subjects."""

import numpy as np
from scipy.special import stdtrit

from kappa_service.analyses.common.inference import difference, verdict
from kappa_service.analyses.judges.beside_people import BesidePeople
from kappa_service.analyses.judges.stand_in import FEWEST_UNITS, fit_beside, joint_context, margin_for, more_subjects
from kappa_service.analyses.method import Method
from kappa_service.numerals import decimal, percent
from kappa_service.problems import counted, show
from kappa_service.results.base import Name, figure
from kappa_service.results.judges import AgainstBaseline
from kappa_service.stats.estimators.candidate import beside_people
from kappa_service.stats.inference.intervals import degrees_of_freedom
from kappa_service.stats.influence import Fit, on_same_units

_FEWEST_DF = 4  # as in the jackknife of scores


def against_baseline(
    candidate: BesidePeople, baseline: BesidePeople, method: Method, names: tuple[Name, Name]
) -> AgainstBaseline:
    """Compare two candidates that stand beside one study of the people. `names` are theirs, in that order."""
    name, of_baseline = show(names[0]), f"the baseline, {show(names[1])}"
    unknown = f"{name} cannot be set against {of_baseline}"
    answer = AgainstBaseline.undecided(names[1], method.everyone.confidence, unknown)
    sides = [candidate.on_subjects_of(baseline), baseline.on_subjects_of(candidate)]
    if not len(sides[0].given):
        return answer.replace(message=f"{unknown}: no subject has both of them and a person.")
    contexts = [joint_context(side, method) for side in sides]
    new, old = (fit_beside(context, beside_people(method.estimator)[0], method) for context in contexts)
    compared = difference(contexts[0], new, old, paired=True)
    gap, interval, n = compared["difference"], compared["bootstrap_ci"], contexts[0].heading()["n_subjects"]
    answer = answer.replace(
        n_subjects=n, kappa=figure(new.kappa[0]), kappa_baseline=figure(old.kappa[0]), difference=gap
    )
    is_too_few = min(new.n_informative[0], old.n_informative[0]) < FEWEST_UNITS
    if gap is None or interval is None or interval.lower is None or interval.upper is None or is_too_few:
        return answer.replace(message=f"{unknown}: the subjects are too few, or all have the same rating.")

    if interval.method == "jackknife":
        interval.lower = min(interval.lower, gap - _reach_of_far_misses(new, old, interval.confidence))
    margin = margin_for(method, answer.kappa_baseline)
    answer = answer.replace(lower=interval.lower, upper=interval.upper, margin=margin)
    side = verdict(interval.lower, interval.upper, -margin)
    figures = (
        f"its kappa differs by {gap:+z.2f} ({decimal(interval.lower)} to {decimal(interval.upper)}), "
        f"where the margin is {margin:.2g}"
    )
    if side == "below":
        return answer.replace(no_worse=False, message=f"{name} is worse than {of_baseline}: {figures}.")
    # A prompt that fails to answer the hard subjects must not pass on the easy ones.
    if (skipped := 1 - candidate.n_rated / baseline.n_rated) > margin + 1e-9:
        why = f"it rated {percent(skipped)} fewer of the people's subjects. Have it rate those too"
        return answer.replace(message=f"{name} is not shown to be as good as {of_baseline}: {why}.")
    if side == "above":
        how = "better" if interval.lower > 0 else "no worse"
        return answer.replace(no_worse=True, message=f"{name} is {how} than {of_baseline}: {figures}.")
    more = more_subjects(n, gap, interval, margin)
    settle = f"About {counted(more, 'more subject')} would settle it" if more else "More would not settle it"
    message = f"{name} may or may not be worse than {of_baseline}: {figures}. {settle}."
    return answer.replace(more_subjects=more, message=message)


def _reach_of_far_misses(new: Fit, old: Fit, confidence: float) -> float:
    """Return how far below the difference its lower limit lies, with Johnson's (1978) allowance for skew.

    On scores, two prompts may differ only by a few far misses. Their difference is then much more skewed than either
    kappa, and a study with fewer misses than usual would pass too easily.
    """
    new, old = on_same_units(new, old)
    influence = new.influence - old.influence
    variance, third = (float(new.total(influence**power)[0]) for power in (2, 3))
    t = float(stdtrit(max(degrees_of_freedom([(new, influence)])[0], _FEWEST_DF), (1 + confidence) / 2))
    return float(t * np.sqrt(variance) - third / variance * (2 * t**2 + 1) / 6) if variance > 0 else 0
