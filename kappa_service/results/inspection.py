"""What a file holds."""

from typing import Annotated

from kappa_service.results.base import Answer, Label, Name, Result
from kappa_service.results.problems import Choice, ProblemEntry


class Place(Result, kw_only=True):
    file: Annotated[str | None, "Where there are several."] = None
    row: int | None = None
    column: str | None = None
    rater: Annotated[Name | None, "Absent where the rows do not say who rated."] = None


class LabelCount(Result, kw_only=True):
    label: Annotated[Label, "As it was typed, in its commonest spelling."]
    count: int
    spellings: Annotated[list[Label] | None, "Others that are read as this one, such as another letter case."] = None
    typo_of: Annotated[Label | None, "A far commoner label that this one is likely a slip for."] = None
    looks_not_rated: Annotated[bool, 'A word such as "n/a", which may belong in `missing`.'] = False
    first: Annotated[Place | None, "Where it first stands, so that a stray label can be found."] = None


class Question(Result, kw_only=True):
    name: str
    labels: Annotated[list[LabelCount], "The labels found. They may lack a level that nobody used, and have no order."]
    n_labels: Annotated[int, "Distinct labels; `labels` lists up to 2,000, which of scores are the lowest and highest."]
    multi_label: bool
    levels: Annotated[list[Label] | None, "Where the file or a Label Studio config lists them."]
    scale: Annotated[str | None, "From a Label Studio config."]
    off_scale: Annotated[list[Label], "The labels and levels whose names suggest that they have no place in an order."]
    holds: Annotated[str, "`labels`, `numbers` (or not rated), `sets`, `text`, `regions` or `preferences`."]
    of_points: Annotated[bool, "Whether the regions are points, which need a `radius`."] = False


class Column(Result, kw_only=True):
    name: Annotated[str, "What `columns` calls it."]
    role: Annotated[
        str,
        "The key of `columns` that holds it, such as `subject`, `raters`, `label` or `ignore`; "
        "or `gold` or `candidate`, for a rater's column that those options name.",
    ]
    cells: Annotated[list[str], "Its first cells as text, cut to 200 characters; one for each of `rows`."]


class Inspection(Answer, kw_only=True):
    format: Annotated[str | None, "Of the likeliest reading; null where none was found."]
    n_subjects: Annotated[int, "Subjects in the file, rated or not."]
    raters: list[Name]
    models: Annotated[list[Name], "Sources of predictions, which count as raters only when named."]
    questions: list[Question]
    columns: Annotated[list[Column], "Of the first file, up to 200. Empty for an export that is not a sheet."]
    rows: Annotated[list[int], "The numbers in the file of the rows shown in `columns`."]
    fields: Annotated[list[str], "What `columns.group` and `where` can name."]
    field_values: Annotated[dict[str, list[str]], "The values of each of `fields` that has up to 200 short ones."]
    choices: Annotated[list[Choice], "The questions to pick from, where an analysis would ask which is meant."]
    problems: Annotated[list[ProblemEntry], "What stands in the way of an analysis. The reading is a guess until then."]
