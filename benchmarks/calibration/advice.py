"""Whom `advice` names: in studies with nothing wrong, and in studies with one planted fault.

A study here is a function of a random generator that returns a request. Its raters are numbered from 0.
"""

from typing import NamedTuple

import numpy as np

from benchmarks.calibration.simulation import ask, records, rows
from benchmarks.harness import table

SKEWED = (0.6, 0.2, 0.1, 0.07, 0.03)
TAGS = list("abcdef")


def guessing(rng, n, skill, prevalence=(0.5, 0.5), truth=None):
    """Raters see the true level with their `skill`, and otherwise guess in proportion to the prevalence."""
    k, shape = len(prevalence), (n, np.shape(skill)[-1])
    truth = rng.choice(k, (n, 1), p=prevalence) if truth is None else truth
    return np.where(rng.random(shape) < skill, truth, rng.choice(k, shape, p=prevalence))


def slipping(rng, n, skill, prevalence=(0.5, 0.5)):
    """Raters see the true level with their `skill`, and otherwise give any level alike."""
    k = len(prevalence)
    return guessing(rng, n, skill, even(k), rng.choice(k, (n, 1), p=prevalence))


def even(k):
    return [1 / k] * k


def scored(rng, n, noise, offset=0.0, df=None):
    """Scores with an SD of 1 between subjects. With `df`, the errors have the heavy tails of Student's t."""
    shape = (n, np.shape(noise)[-1])
    errors = rng.normal(size=shape) if df is None else rng.standard_t(df, shape)
    return rng.normal(size=(n, 1)) + offset + noise * errors


def graded(rng, n, noise, cuts=(-1, -0.2, 0.5, 1.5), offset=0.0):
    return np.searchsorted(cuts, scored(rng, n, noise, offset))


def study(labels, who=None, **options):
    """A request from a table of levels; with `who`, each subject keeps only those raters."""
    options = {"levels": list(range(max(int(labels.max()) + 1, 2))), **options}
    if who is None:
        return options | {"ratings": labels.tolist()}
    return options | {"records": records(np.take_along_axis(labels, who, 1), who)}


def scores(values, **options):
    return {"scale": "interval", "ratings": rows(values.round(3)), **options}


def some_of(rng, n, n_raters, each):
    return rng.random((n, n_raters)).argsort(1)[:, :each]


def runs(*sizes):
    """Groups or clusters of these sizes."""
    return np.arange(len(sizes)).repeat(sizes).tolist()


def ticked(rng, slips):
    truth = rng.random((200, 1, 6)) < [0.5, 0.3, 0.2, 0.1, 0.1, 0.05]
    ticks = truth ^ (rng.random((200, 4, 6)) < slips)
    ratings = [[np.array(TAGS)[own].tolist() for own in subject] for subject in ticks]
    return {"levels": TAGS, "multi_label": True, "ratings": ratings}


def crowd(rng, n_careless, n_workers=300, n=4000, each=3):
    """Workloads are very uneven. The careless workers are the first, who are also the busiest."""
    who = (rng.exponential(size=(n, n_workers)) * np.arange(10, n_workers + 10)).argsort(1)[:, :each]
    labels = guessing(rng, n, np.where(who < n_careless, 0.2, 0.9), (0.7, 0.2, 0.1))
    return {"levels": [0, 1, 2], "records": records(labels, who)}


def hard_cases(rng, missing=0.0):
    """Rater 0 is the best, and is given the hard quarter of the subjects."""
    is_hard, who = rng.random((900, 1)) < 0.25, 1 + some_of(rng, 900, 5, 3)
    who[is_hard[:, 0], 2] = 0
    request = study(guessing(rng, 900, np.where(is_hard, [0.65] + [0.5] * 5, [0.95] + [0.9] * 5)), who)
    return request | {"records": [record for record in request["records"] if rng.random() >= missing]}


def two_sites(rng, each, draw):
    """Each site has four raters, and at the second one level is rare."""
    labels = np.vstack([draw(rng, 400, [0.86] * 8, (1 - p, p)) for p in (0.5, 0.08)])
    return study(labels, some_of(rng, 800, 4, each) + 4 * np.array(runs(400, 400))[:, None])


def usual_partners(rng, skill):
    """Raters 0 and 1 share nearly all of their subjects."""
    who = np.array(([(0, 1)] * 8 + [(0, 2), (1, 3)] + [(2, 3), (4, 5), (2, 4), (3, 5), (2, 5), (3, 4)] * 3) * 32)
    return study(guessing(rng, len(who), [0.9, skill, 0.9, 0.9, 0.9, 0.9]), who)


def one_lead(rng, skill):
    """Rater 0 reads every subject, beside one of the others."""
    who = np.c_[np.zeros(600, int), rng.integers(1, 5, 600)]
    return study(guessing(rng, 600, [0.8, skill, 0.9, 0.9, 0.9]), who)


def documents(rng, skill=0.9, each=4, n_clusters=20):
    """In clusters of 25. Any rater may misread a whole cluster, and every cluster has its own prevalence."""
    skills = np.where(rng.random((n_clusters, 4)) < 0.1, 0.2, [skill, 0.9, 0.9, 0.9])
    labels = np.vstack([guessing(rng, 25, own, rng.dirichlet([2] * 4)) for own in skills])
    request = study(labels, some_of(rng, n_clusters, 4, each).repeat(25, 0))
    return request | {"records": [record | {"cluster": record["subject"] // 25} for record in request["records"]]}


def clustered_weeks(rng, skill=0.85):
    """Eight weeks of six clusters, which differ in how hard they are."""
    skills = np.where(np.arange(48) < 6, skill, 0.85) + rng.uniform(-0.15, 0.15, 48)
    labels = guessing(rng, 480, skills.repeat(10)[:, None] * np.ones(3), even(3))
    return study(labels, clusters=runs(*[10] * 48), groups=runs(*[60] * 8))


def weeks(rng, skill):
    labels = guessing(rng, 1600, [0.88] * 3, even(3))
    labels[840:880] = guessing(rng, 40, [skill] * 3, even(3))
    return study(labels, groups=runs(*[40] * 40))


def unlike_groups(rng, draw):
    sizes, shares = (600, 300, 100, 30, 30, 15), (0.05, 0.1, 0.5, 0.5, 0.03, 0.3)
    labels = np.vstack([draw(rng, n, [0.85] * 2, (1 - p, p)) for n, p in zip(sizes, shares, strict=True)])
    return study(labels, groups=runs(*sizes))


def uneven_panels(rng):
    """The small groups have two ratings of each subject, and the large ones eight."""
    labels = guessing(rng, 690, [0.8] * 8, even(3)).astype(float)
    labels[600:, 2:] = np.nan
    return {"levels": [0, 1, 2], "ratings": rows(labels), "groups": runs(300, 300, 30, 30, 30)}


def lazy_majority(rng):
    """Raters 0 and 1 mostly give one level without looking. Rater 2 is careful."""
    labels = guessing(rng, 400, [0.9] * 3)
    labels[:, :2] *= rng.random((400, 2)) < 0.15
    return study(labels)


def one_answer(rng):
    labels = slipping(rng, 600, [0.9] * 4, (0.92, 0.08))
    labels[:, 0] = 0
    return study(labels)


def confusing(rng, pairs, k=5, n_raters=2, rate=0.2, **options):
    """Raters are nearly always right, but for swapping the two levels of each of these pairs."""
    truth, other = rng.integers(k, size=(300, 1)), np.arange(k)
    for a, b in pairs:
        other[[a, b]] = b, a
    seen = np.where(rng.random((300, n_raters)) < rate, other[truth], truth)
    return study(guessing(rng, 300, [0.97] * n_raters, even(k), seen), **options)


def vague_level(rng):
    """Raters fall back on level 0 for any subject."""
    labels = guessing(rng, 300, [0.9] * 3, even(6))
    return study(labels * (rng.random(labels.shape) > 0.12))


def with_gold(rng, skill, n_misled=0, n_known=300, each=None):
    """Rater 0 is the gold standard. The first `n_misled` of the others take level 2 for level 1."""
    prevalence, m = (0.45, 0.35, 0.2), len(skill)
    truth = rng.choice(3, (300, 1), p=prevalence)
    seen = np.where((np.arange(m) < n_misled) & (truth == 2), 1, truth)
    labels = np.c_[truth, guessing(rng, 300, skill, prevalence, seen)].astype(float)
    labels[n_known:, 0] = np.nan
    if each:
        np.put_along_axis(labels, 1 + some_of(rng, 300, m, m - each), np.nan, 1)
    return {"levels": [0, 1, 2], "ratings": rows(labels), "gold": 0}


def in_rounds(rng, skill):
    labels = guessing(rng, 80, np.tile(skill, 2), even(4))
    return {
        "levels": [0, 1, 2, 3],
        "records": [
            {"subject": subject, "rater": column % len(skill), "round": column // len(skill), "label": label}
            for subject, row in enumerate(labels.tolist())
            for column, label in enumerate(row)
        ],
    }


def spans(rng, recall, by_level=(1, 1, 1), each=None, **options):
    """Each rater marks a true span with their `recall`, times that of its level. Texts differ in how hard they are."""
    marked = []
    for subject, raters in enumerate(some_of(rng, 80, len(recall), each).tolist()):
        levels, ease = rng.choice(3, rng.poisson(4), p=(0.6, 0.25, 0.15)), rng.uniform(0.5, 1.5)
        for rater in raters:
            is_seen = rng.random(len(levels)) < (recall[rater] * np.take(by_level, levels)) ** ease
            regions = [
                {"start": 9 * i, "end": 9 * i + 5, "label": TAGS[levels[i]]} for i in range(len(levels)) if is_seen[i]
            ]
            marked.append({"subject": subject, "rater": rater, "regions": regions})
    return {"levels": TAGS[:3], "records": marked, **options}


SOUND = {
    "3 raters, 20 subjects": lambda rng: study(guessing(rng, 20, [0.8] * 3, even(3))),
    "5 raters, 5 levels": lambda rng: study(guessing(rng, 100, [0.75] * 5, even(5))),
    "20 raters, a rare level": lambda rng: study(slipping(rng, 60, [0.95] * 20, (0.95, 0.05))),
    "Uneven levels, raters guess": lambda rng: study(guessing(rng, 1000, [0.8] * 3, SKEWED)),
    "Uneven levels, raters slip": lambda rng: study(slipping(rng, 1000, [0.8] * 3, SKEWED)),
    "Raters who differ a little, 2,000 subjects": lambda rng: study(guessing(rng, 2000, rng.uniform(0.8, 0.9, 6))),
    "One excellent rater of three": lambda rng: study(guessing(rng, 1000, [1, 0.7, 0.7])),
    "The best rater gets the hard subjects": hard_cases,
    "The same, with a fifth of the ratings missing": lambda rng: hard_cases(rng, 0.2),
    "The same, with two fifths missing": lambda rng: hard_cases(rng, 0.4),
    "3 raters, in pairs": lambda rng: study(guessing(rng, 150, [0.8] * 3), some_of(rng, 150, 3, 2)),
    "One lead reads beside each of the others": lambda rng: one_lead(rng, 0.9),
    "A site with a rarer level": lambda rng: two_sites(rng, 3, slipping),
    "The same, in pairs": lambda rng: two_sites(rng, 2, slipping),
    "A crowd of 300": lambda rng: crowd(rng, 0),
    "A crowd of 300, in pairs": lambda rng: crowd(rng, 0, each=2),
    "Ordered levels": lambda rng: study(graded(rng, 500, [0.5] * 4), scale="ordinal"),
    "Scores": lambda rng: scores(scored(rng, 40, [0.5] * 4)),
    "Scores with heavy tails, in groups": lambda rng: scores(
        scored(rng, 300, [0.3] * 3, df=3), groups=runs(*[30] * 10)
    ),
    "Sets of levels": lambda rng: ticked(rng, 0.04),
    "20 clusters, which any rater may misread": documents,
    "The same clusters, in pairs": lambda rng: documents(rng, each=2),
    "6 such clusters": lambda rng: documents(rng, n_clusters=6),
    "40 weeks": lambda rng: weeks(rng, 0.88),
    "8 weeks of uneven clusters": clustered_weeks,
    "Groups that differ in prevalence, raters guess": lambda rng: unlike_groups(rng, guessing),
    "Groups that differ in prevalence, raters slip": lambda rng: unlike_groups(rng, slipping),
    "Groups with 2 or 8 ratings a subject": uneven_panels,
    "Gold": lambda rng: with_gold(rng, [0.8] * 4),
    "Gold, and one rater a subject": lambda rng: with_gold(rng, [0.8] * 4, each=1),
    "Gold and groups": lambda rng: with_gold(rng, [0.6] * 4, n_known=60) | {"groups": runs(*[30] * 10)},
    "Rounds": lambda rng: in_rounds(rng, [0.8] * 4),
    "Spans": lambda rng: spans(rng, [0.8] * 4),
    "Spans, in pairs": lambda rng: spans(rng, [0.8] * 4, each=2),
    "Spans, with gold": lambda rng: spans(rng, [1, 0.8, 0.8, 0.8], gold=0),
}


class Fault(NamedTuple):
    """A study, the kind of advice that it calls for, and who is at fault: each of `names`, and perhaps `others`."""

    draw: object
    kind: str
    names: set
    others: frozenset = frozenset()


FAULTY = {
    "One careless rater of five": Fault(lambda rng: study(guessing(rng, 150, [0.5] + [0.85] * 4)), "rater", {0}),
    "Two of six": Fault(lambda rng: study(guessing(rng, 200, [0.5] * 2 + [0.85] * 4)), "rater", {0, 1}),
    "One with a usual partner": Fault(lambda rng: usual_partners(rng, 0.35), "rater", {1}),
    "One beside a lead": Fault(lambda rng: one_lead(rng, 0.4), "rater", {1}),
    "One who always gives the common level": Fault(one_answer, "rater", {0}),
    "Two of three who do not look": Fault(lazy_majority, "rater", set(), frozenset({0, 1})),
    "Ten in a crowd of 300": Fault(lambda rng: crowd(rng, 10), "rater", set(range(10))),
    "One in 20 clusters": Fault(lambda rng: documents(rng, 0.4), "rater", {0}),
    "A noisy scorer": Fault(lambda rng: scores(scored(rng, 60, [1, 0.4, 0.4, 0.4])), "rater", {0}),
    "A harsh scorer": Fault(lambda rng: scores(scored(rng, 60, [0.4] * 4, [-0.6, 0, 0, 0])), "rater", {0}),
    "A careless tagger": Fault(lambda rng: ticked(rng, np.array([[0.12], [0.04], [0.04], [0.04]])), "rater", {0}),
    "One who does not repeat themself": Fault(lambda rng: in_rounds(rng, [0.5, 0.85, 0.85]), "rater", {0}),
    "One of two, against gold": Fault(lambda rng: with_gold(rng, [0.6, 0.85]), "rater", {1}),
    "One of four, alone with gold": Fault(lambda rng: with_gold(rng, [0.4, 0.9, 0.9, 0.9], each=1), "rater", {1}),
    "One who misses spans": Fault(lambda rng: spans(rng, [0.55, 0.85, 0.85, 0.85]), "rater", {0}),
    "All raters share a mistake": Fault(lambda rng: with_gold(rng, [0.9] * 4, 4, 100), "gold", {0}),
    "All but one do": Fault(lambda rng: with_gold(rng, [0.9] * 4, 3), "gold", {0}, frozenset({1, 2, 3})),
    "Three of five do": Fault(lambda rng: with_gold(rng, [0.9] * 5, 3), "gold", {0}, frozenset({1, 2, 3})),
    "Two confused pairs of levels": Fault(lambda rng: confusing(rng, [(0, 1), (2, 3)]), "levels", {0, 1, 2, 3}),
    "One confused pair of 12 levels": Fault(lambda rng: confusing(rng, [(3, 7)], 12, 3), "levels", {3, 7}),
    "A level that raters fall back on": Fault(vague_level, "levels", {0}),
    "One blurred step": Fault(lambda rng: confusing(rng, [(2, 3)], rate=0.3, scale="ordinal"), "levels", {2, 3}),
    "A vague tag": Fault(lambda rng: ticked(rng, [0.04, 0.04, 0.15, 0.04, 0.04, 0.04]), "levels", {"c"}),
    "A level of spans that is missed": Fault(lambda rng: spans(rng, [0.93] * 3, (1, 0.5, 1)), "levels", {"b"}),
    "One collapsed week of 40": Fault(lambda rng: weeks(rng, 0.4), "group", {21}),
    "One of 8, in clusters": Fault(lambda rng: clustered_weeks(rng, 0.45), "group", {0}),
    "A group with noisy scores": Fault(
        lambda rng: scores(scored(rng, 300, np.c_[[0.8] * 50 + [0.4] * 250] * [1, 1]), groups=runs(*[50] * 6)),
        "group",
        {0},
    ),
}


def named(request):
    """Each kind of advice with each name in it, but for the subjects to go over."""
    is_of_regions = "regions" in request.get("records", [{}])[0]
    answer = ask("regions", request) if is_of_regions else ask("report", request | {"bootstrap": False})
    return {(entry.kind, name) for entry in answer.advice if entry.kind != "subjects" for name in entry.names}


def rate_of_false_alarms(studies, rng, name):
    return np.mean([bool(named(SOUND[name](rng))) for _ in range(studies)])


def rates_with_fault(studies, rng, name):
    """How often all who are at fault are named, and how often an innocent rater or one of the same kind is."""
    fault, outcomes = FAULTY[name], []
    guilty = {(fault.kind, own) for own in fault.names}
    allowed = guilty | {("rater", rater) for rater in fault.others}
    for _ in range(studies):
        names = named(fault.draw(rng))
        outcomes.append((guilty <= names, any(kind in (fault.kind, "rater") for kind, _ in names - allowed)))
    return np.mean(outcomes, axis=0)


def sound(run):
    rates = run(rate_of_false_alarms, SOUND)
    with table("Nothing wrong", "Names somebody") as row:
        for name, rate in zip(SOUND, rates, strict=True):
            row(name, f"{rate:.2f}")


def faults(run):
    rates = run(rates_with_fault, FAULTY)
    with table("One fault", "Names it", "Names an innocent") as row:
        for (name, fault), (hit, wrong) in zip(FAULTY.items(), rates, strict=True):
            row(name, f"{hit:.2f}" if fault.names else "", f"{wrong:.2f}")


PARTS = [sound, faults]
