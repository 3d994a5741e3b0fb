"""What every request on a study holds."""

from typing import Any

from marshmallow import Schema

from kappa_service.limits import LIMITS, check_limit
from kappa_service.schemas.bulk import CountsField, DistinctNames, Frequencies, GridField, PerRow, RecordsField
from kappa_service.schemas.fields import Between, Flag, Keyword, Labels, Levels, Merge, Missing, Parents, Part, Whole
from kappa_service.schemas.weights import DistancesField, WeightsField
from kappa_service.study.options import DEFAULT_BOOTSTRAP, DEFAULT_MISSING
from kappa_service.study.values import is_number


class Resamples(Whole):
    def read(self, value: Any) -> Any:
        if is_number(value):
            check_limit("resamples", value, "resamples", "Ask for fewer; 2,000 suit a 95% interval.")
        return super().read(value)


class BootstrapOptions(Schema):
    method = Keyword(
        "`smoothed` keeps its coverage in small studies; `percentile` and `bca` are the classic methods.",
        ("smoothed", "percentile", "bca"),
        load_default=DEFAULT_BOOTSTRAP["method"],
    )
    resamples = Resamples("How many resamples.", 10, LIMITS.resamples, load_default=DEFAULT_BOOTSTRAP["resamples"])
    seed = Whole("The same seed gives the same interval.", 0, 2**53, load_default=DEFAULT_BOOTSTRAP["seed"])


class Bootstrap(Part):
    """Options, or a switch."""

    def __init__(self, description: str, on: bool = True) -> None:
        super().__init__(description, BootstrapOptions(), load_default=lambda: on and DEFAULT_BOOTSTRAP)

    def read(self, value: Any) -> Any:
        return (value and DEFAULT_BOOTSTRAP) if type(value) is bool else super().read(value)


def weights_field() -> WeightsField:
    return WeightsField(
        "Credit for near misses: a family, a list by distance such as [1, 0.8, 0.4, 0], or a symmetric agreement "
        "matrix. Distance is by position, or by value on an interval or ratio scale. Default: unweighted."
    )


def confidence_field() -> Between:
    return Between("The level of every interval.", 0.5, 0.9999, load_default=0.95)


class DataFields(Schema):
    """Exactly one of `ratings`, `records`, `table` and `counts`."""

    ratings = GridField(
        "A row per subject with a cell per rater, or an object with a list per rater. null is not rated."
    )
    records = RecordsField("One rating each, in any order. Raters are ordered by id, and other keys are ignored.")
    table = CountsField("k x k counts for two raters, the first rater in rows.")
    counts = CountsField("A row per subject with a count per level.")
    frequencies = Frequencies("How many subjects each row of `ratings` or `counts` stands for.")
    raters = DistinctNames(
        "Names the columns or the sides of a table. Where the data name raters, picks and orders them."
    )
    subjects = DistinctNames("Names the rows of `ratings` or `counts`. Default: the row's index.")
    clusters = PerRow("A patient or document id per row. Standard errors and intervals then resample clusters.")
    groups = PerRow("A site, week or language per row. The answer then has each group's figure too.")


class StudyRequest(DataFields):
    levels = Levels("Every level in the scale's order, used or not. Required except for continuous scores and text.")
    scale = Keyword(
        "`text` is free text. Default: ordinal with `weights` or `off_scale`, else nominal.",
        ("nominal", "ordinal", "interval", "ratio", "text"),
    )
    unit = Keyword("What an edit of free text changes. Default: characters.", ("characters", "words"))
    weights = weights_field()
    missing = Missing("Values that mean not rated. null always does; a level never does.", load_default=DEFAULT_MISSING)
    missing_rule = Keyword(
        "`paired` leaves out subjects with one rating. `gwet` lets them into p_e, as irrCAC does.",
        ("paired", "gwet"),
        load_default="paired",
    )
    duplicates = Keyword(
        "What to do when a rater gave one subject two labels.", ("error", "first", "last"), load_default="error"
    )
    merge = Merge('Levels to join before computing, such as {"bad": ["poor", "awful"]}.')
    multi_label = Flag("Each rating is a list of levels, compared by the MASI distance.", load_default=False)
    parents = Parents(
        'A tree over the levels, such as {"cat": "animal"}. Levels that share an ancestor disagree only in part, and '
        "the answer adds `by_depth`."
    )
    off_scale = Labels(
        'Levels such as "cannot tell" that are real answers with no place in the order. [] says that there are none.'
    )
    distances = DistancesField("Alpha's difference between each two levels, as a symmetric matrix with 0 for a match.")
    confidence = confidence_field()
    bootstrap = Bootstrap("false, or the options of the bootstrap interval. On by default.")
    raters_are = Keyword(
        "`fixed`: the SE and the interval hold for these raters. `sampled`: for others from the same pool too. "
        "Default: fixed, but sampled for ICC2, whose model that is.",
        ("fixed", "sampled"),
    )
    benchmark = Keyword("Adds the Landis-Koch band, and the probability of each band.", ("landis-koch",))
    null_kappa = Between(
        "The bar to test against. `test.verdict` says on which side of it the interval lies. Default: 0.", -1, 1
    )
