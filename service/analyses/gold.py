"""Each rater against a gold standard."""

from schemas.arrays import Floats, Ints, totals
from schemas.problems import refusal, show
from service.analyses.context import Answer, Context
from service.analyses.diagnostics import MOST_LEVELS_IN_TABLE
from service.analyses.figures import as_rows
from service.analyses.pairwise import table_figures
from service.stats.budget import produce
from service.stats.pairs import pair_tables

_MOST_TABLE_CELLS = 2_000_000


def against_gold(context: Context, gold: int) -> dict[int, Answer]:
    """By rater, for those who share a subject with the gold standard. Tables have the gold in rows."""
    study, levels = context.study, context.study.levels or []
    tables, k = pair_tables(context.paired, against=gold), len(levels)
    if not len(tables.keys):
        name = show((study.raters or [])[gold])
        raise refusal("/gold", "no_overlap", f"No other rater rated a subject that {name} did.")
    with_table = study.is_categorical and k <= MOST_LEVELS_IN_TABLE and len(tables.keys) * k * k <= _MOST_TABLE_CELLS
    produce(len(tables.keys) * k * (12 + k * with_table))
    found = {}
    for i, figures in enumerate(as_rows(table_figures(context, tables))):
        part = slice(tables.starts[i], tables.starts[i + 1])
        truth, given, count = tables.first[part], tables.second[part], tables.count[part]
        found[int(tables.keys[i]) % context.n_raters] = {
            "n_subjects": int(tables.n[i]),
            **figures,
            "accuracy": float(count @ (truth == given) / tables.n[i]),
            "table": totals(truth * k + given, count, k * k).reshape(k, k).astype(int) if with_table else None,
            "by_level": _errors_by_level(context, truth, given, count) if k else [],
        }
    return found


def _errors_by_level(context: Context, truth: Ints, given: Ints, count: Floats) -> list[Answer]:
    levels, members = context.study.levels or [], context.members
    if members is None:
        cells = (truth, count), (given, count), (truth, count * (truth == given))
        actual, claimed, hits = (totals(level, weight, len(levels)) for level, weight in cells)
    else:
        in_truth, in_given = members[truth], members[given]
        actual, claimed, hits = count @ in_truth, count @ in_given, count @ (in_truth * in_given)
    columns = {
        "sensitivity": hits / actual,
        "specificity": 1 - (claimed - hits) / (count.sum() - actual),
        "precision": hits / claimed,
        "false_positives": (claimed - hits).astype(int),
        "false_negatives": (actual - hits).astype(int),
    }
    return as_rows({"level": levels} | {name: column.tolist() for name, column in columns.items()})
