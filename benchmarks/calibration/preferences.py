"""Votes between systems: the intervals of kappa, of a twin's gap to the people, of the habits and of the strengths."""

from dataclasses import dataclass
from itertools import combinations

import numpy as np

from benchmarks.calibration.simulation import ask, covers, width
from benchmarks.harness import table

_KEYS = ("subject", "rater", "first", "second", "choice", "first_length", "second_length")


@dataclass(frozen=True)
class Design:
    """A system's worth on a prompt is its strength plus noise, and a rater sees the gap with noise of their own."""

    name: str
    n_subjects: int
    n_systems: int = 6
    n_shown: int = 2  # on each subject; every pair of them is compared
    n_raters: int = 3  # of each subject
    pool: int = 3
    is_shuffled: bool = True
    is_ranked: bool = False
    lean: float = 0.3  # towards the answer shown first

    def records(self, rng, n=None, twin=True):
        strengths, records = np.linspace(-0.8, 0.8, self.n_systems), []
        for subject in range(n or self.n_subjects):
            shown = rng.choice(self.n_systems, self.n_shown, replace=False)
            worth = strengths[shown] + 0.7 * rng.normal(size=self.n_shown)
            raters = rng.choice(self.pool, self.n_raters, replace=False).tolist()
            for rater in raters + ["twin"] * twin:
                seen = dict(zip(shown.tolist(), worth + 0.5 * rng.normal(size=self.n_shown), strict=True))
                records += [{"subject": subject, "rater": rater, **vote} for vote in self._votes(rng, seen)]
        return records

    def _votes(self, rng, seen):
        if self.is_ranked:
            yield {"ranking": sorted(seen, key=seen.get, reverse=True)}
            return
        for pair in combinations(seen, 2):
            first, second = pair[::-1] if self.is_shuffled and rng.random() < 0.5 else pair
            lead = seen[first] - seen[second] + self.lean
            yield {
                "first": first,
                "second": second,
                "choice": "first" if lead > 0.3 else "second" if lead < -0.3 else "tie",
            }


DESIGNS = [
    Design("20 prompts, 3 raters", 20),
    Design("60 prompts, 3 raters", 60),
    Design("60 prompts, one order for all", 60, is_shuffled=False),
    Design("60 prompts, a strong liking for the first", 60, lean=1.2),
    Design("200 prompts, 2 of 150 workers each", 200, n_raters=2, pool=150),
    Design("12 prompts, every pair of 6 systems", 12, n_shown=6),
    Design("30 rankings of 4 systems", 30, n_shown=4, is_ranked=True),
    Design("40 prompts, 2 systems", 40, n_systems=2),
]


def _measure(studies, rng, design):
    """The truth is the answer on about 100,000 votes."""
    n = 200_000 // (design.n_raters * design.n_shown * (design.n_shown - 1))
    truth = ask("preferences", {"records": design.records(rng, n, twin=False), "bootstrap": False})
    strength = {entry.system: entry.strength for entry in truth.systems}
    answers = [ask("preferences", {"records": design.records(rng), "candidates": ["twin"]}) for _ in range(studies)]
    kappas, twins = [answer.bootstrap_ci for answer in answers], [answer.candidates[0] for answer in answers]
    systems = [entry for answer in answers for entry in answer.systems]
    # A limit that the votes leave open holds any value.
    is_held = [(s.lower or -np.inf) <= strength[s.system] <= (s.upper or np.inf) for s in systems]
    first_shares = [answer.people.first_share_ci for answer in answers]
    return (
        f"{truth.kappa:.2f}",
        f"{np.mean([answer.kappa for answer in answers]) - truth.kappa:+.3f}",
        f"{covers(kappas, truth.kappa):.2f} ({width(kappas):.2f})",
        f"{covers([twin.bootstrap_ci for twin in twins], 0):.2f}",
        "" if design.is_ranked else f"{covers(first_shares, truth.people.first_share):.2f}",
        f"{np.mean(is_held):.2f} ({width(systems):.2f})",
    )


def intervals(run):
    with table("Design", "Kappa", "Bias", "Kappa covers (width)", "A twin's gap", "First share", "Strengths") as row:
        for design, cells in zip(DESIGNS, run(_measure, DESIGNS), strict=True):
            row(design.name, *cells)


def _swayed(rng, n, taste):
    """Two people and a judge who sees both orders. All like the longer answer, and the judge more so by `taste`."""
    records = []
    for subject in range(n):
        lead, lengths = rng.normal(), rng.uniform(100, 900, 2).tolist()
        for rater, order in (("ann", rng.choice([1, -1])), ("bo", rng.choice([1, -1])), ("judge", 1), ("judge", -1)):
            liking = (0.3 + taste * (rater == "judge")) * np.sign(lengths[0] - lengths[1])
            seen = order * (lead + liking) + 0.3 + 0.7 * rng.normal()
            choice = "first" if seen > 0.3 else "second" if seen < -0.3 else "tie"
            cells = (subject, rater, *"xy"[::order], choice, *lengths[::order])
            records.append(dict(zip(_KEYS, cells, strict=True)))
    return ask("preferences", {"records": records, "candidates": ["judge"]}).candidates[0]


def _measure_habits(studies, rng, case):
    truth, judges = _swayed(rng, 20_000, case[1]), [_swayed(rng, *case) for _ in range(studies)]
    return [
        f"{covers([judge.bootstrap_ci for judge in judges], truth.difference):.2f}",
        f"{covers([judge.swap_consistency_ci for judge in judges], truth.swap_consistency):.2f}",
        f"{covers([judge.longer_than_people for judge in judges], truth.longer_than_people.difference):.2f}",
        f"{np.mean([any(lean.kind in ('longer', 'shorter') for lean in judge.leans) for judge in judges]):.2f}",
    ]


def habits(run):
    cases = [(40, 0), (150, 0), (150, 0.5)]
    with table("Prompts", "Extra liking for length", "Gap covers", "Swap", "Length", "Said to lean") as row:
        for case, cells in zip(cases, run(_measure_habits, cases), strict=True):
            row(*case, *cells)


PARTS = [intervals, habits]
