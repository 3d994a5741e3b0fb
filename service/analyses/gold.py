"""Each rater against a gold standard."""

from schemas.arrays import totals
from schemas.problems import refusal, show
from service.analyses.context import Answer, Context
from service.analyses.diagnostics import MOST_LEVELS_IN_TABLE
from service.analyses.pairwise import table_kappas
from service.stats.budget import produce
from service.stats.tables import pair_tables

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
    starts, found = tables.starts, {}
    for i, figures in enumerate(table_kappas(context, tables)):
        part = slice(starts[i], starts[i + 1])
        truth, given, count = tables.first[part], tables.second[part], tables.count[part]
        n, right = count.sum(), count * (truth == given)
        if (members := context.members) is not None:
            actual, claimed, hits = (
                count @ members[truth],
                count @ members[given],
                count @ (members[truth] * members[given]),
            )
        else:
            actual, claimed, hits = (
                totals(truth, count, k)[:k],
                totals(given, count, k)[:k],
                totals(truth, right, k)[:k],
            )
        columns = {
            "sensitivity": hits / actual,
            "specificity": 1 - (claimed - hits) / (n - actual),
            "precision": hits / claimed,
            "false_positives": (claimed - hits).astype(int),
            "false_negatives": (actual - hits).astype(int),
        }
        rows = zip(levels, *(column.tolist() for column in columns.values()), strict=True)
        found[int(tables.keys[i]) % context.n_raters] = {
            "n_subjects": int(n),
            **figures,
            "accuracy": float(right.sum() / n),
            "table": totals(truth * k + given, count, k * k).reshape(k, k).astype(int).tolist() if with_table else None,
            "by_level": [dict(zip(("level", *columns), row, strict=True)) for row in rows],
        }
    return found
