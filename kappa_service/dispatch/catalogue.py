"""Every analysis. The routes, the library, the command, the batch and the spec follow from this list."""

from collections.abc import Iterator
from functools import partial
from typing import Any, NoReturn

from kappa_service.analyses import headlines
from kappa_service.analyses.common.context import Context
from kappa_service.analyses.compare.answer import compare
from kappa_service.analyses.compare.sides import read_sides
from kappa_service.analyses.consensus import consensus
from kappa_service.analyses.disputed import disputed
from kappa_service.analyses.estimate.answer import read_for, textbook_estimate
from kappa_service.analyses.expectation import read_expectation
from kappa_service.analyses.icc.answer import icc_with_groups
from kappa_service.analyses.judges.answer import judges
from kappa_service.analyses.pairwise import pairwise
from kappa_service.analyses.preferences.answer import preferences, preferences_headlines
from kappa_service.analyses.raters.answer import raters
from kappa_service.analyses.regions.answer import regions
from kappa_service.analyses.report.answer import read_for_report, report
from kappa_service.analyses.retest import retest
from kappa_service.analyses.sample_size import sample_size
from kappa_service.analyses.subjects.answer import read_questions, subjects
from kappa_service.dispatch import examples
from kappa_service.dispatch.analysis import CSV, HTML, XLSX, Analysis
from kappa_service.dispatch.batch import batch
from kappa_service.problems import refusal
from kappa_service.render import images, reports, sheets, summaries
from kappa_service.render.lists import MOST_IN_DOWNLOAD
from kappa_service.render.paper import as_markdown
from kappa_service.render.plans import plan_lines, plan_page
from kappa_service.render.preferences import preferences_chart, preferences_lines, preferences_page, preferences_rows
from kappa_service.render.regions import regions_chart, regions_page
from kappa_service.render.subjects import subjects_lines
from kappa_service.results.base import Answer
from kappa_service.results.batch import Batch
from kappa_service.results.compare import Comparison
from kappa_service.results.consensus import Consensus
from kappa_service.results.disputed import Disputed
from kappa_service.results.estimate import Estimate
from kappa_service.results.icc import IccAnswer
from kappa_service.results.inspection import Inspection
from kappa_service.results.judges import Judges
from kappa_service.results.pairwise import Pairwise
from kappa_service.results.preferences import Preferences
from kappa_service.results.raters import Raters
from kappa_service.results.regions import Regions
from kappa_service.results.report import Report
from kappa_service.results.retest import Retest
from kappa_service.results.sample_size import SampleSize
from kappa_service.results.subjects import Subjects
from kappa_service.schemas import breakdowns
from kappa_service.schemas.batch import BatchRequest
from kappa_service.schemas.consensus import ConsensusRequest
from kappa_service.schemas.judges import JudgesRequest
from kappa_service.schemas.preferences import PreferencesRequest
from kappa_service.schemas.regions import RegionsRequest
from kappa_service.schemas.requests import StudyRequest
from kappa_service.schemas.sample_size import SampleSizeRequest
from kappa_service.schemas.scores import IccRequest
from kappa_service.schemas.subjects import SubjectsRequest
from kappa_service.stats.estimators import ESTIMATORS, Estimator
from kappa_service.study.data import Data
from kappa_service.study.from_request import read_study
from kappa_service.study.options import Fields, Options
from kappa_service.study.region_study import read_region_study
from kappa_service.study.votes import read_votes


def _study(fields: Fields, needs_overlap: bool = True) -> Context:
    return Context(read_study(Data.of(fields), Options.of(fields), needs_overlap=needs_overlap))


def _needs_a_file(_: object) -> NoReturn:
    raise refusal("/file", "required", "Send the file as multipart/form-data, in a part named `file`.")


def _of_estimator(estimator: Estimator) -> Analysis[Context, Estimate]:
    return Analysis(
        name=estimator.name,
        summary=estimator.title,
        description=estimator.summary,
        request=StudyRequest(),
        result=Estimate,
        read=lambda fields: read_for(estimator, Data.of(fields), Options.of(fields)),
        run=partial(textbook_estimate, estimator),
        headlines=headlines.of_coefficient,
        lines=summaries.of_estimate,
        rows=sheets.of_figure,
        chart=images.estimate_chart,
        example=examples.OF_ESTIMATORS.get(estimator.name, examples.TABLE),
    )


_ALL: list[Analysis[Any, Any]] = [
    *map(_of_estimator, ESTIMATORS.values()),
    Analysis(
        name="icc",
        summary="Intraclass correlations",
        description="The six Shrout-Fleiss forms for numeric scores, with tests, intervals and measurement error.",
        request=IccRequest(),
        result=IccAnswer,
        read=_study,
        run=icc_with_groups,
        headlines=headlines.of_coefficient,
        lines=summaries.of_icc,
        rows=sheets.of_figure,
        chart=images.estimate_chart,
        example=examples.SCORES,
        upload="UploadWithoutLevels",
    ),
    Analysis(
        name="report",
        summary="The whole analysis",
        description="Picks the estimator, says why, and adds every breakdown. "
        "`Accept: text/html` gives a page to hand on.",
        request=breakdowns.ReportRequest(),
        result=Report,
        read=lambda fields: read_for_report(Data.of(fields), Options.of(fields)),
        run=report,
        headlines=headlines.of_report,
        lines=summaries.of_report,
        rows=sheets.of_figure,
        page=reports.report_page,
        chart=images.report_chart,
        markdown=as_markdown,
        defaults={HTML: {"limit": MOST_IN_DOWNLOAD}},  # A page offers the rest of a list as a download.
        example=examples.PANEL | {"scale": "ordinal"},
    ),
    Analysis(
        name="pairwise",
        summary="Every pair of raters",
        description="Cohen's kappa for each pair, on the subjects that it shares.",
        request=breakdowns.PairwiseRequest(),
        result=Pairwise,
        read=_study,
        run=pairwise,
        headlines=headlines.of_pairs,
        lines=summaries.of_pairs,
        rows=sheets.of_pairs,
        chart=images.pairwise_chart,
        example=examples.PANEL,
    ),
    Analysis(
        name="raters",
        summary="Each rater",
        description="Each rater against the rest or a gold standard, and whether a candidate can stand in for them.",
        request=breakdowns.RatersRequest(),
        result=Raters,
        read=_study,
        run=raters,
        headlines=headlines.of_raters,
        lines=summaries.of_raters,
        rows=sheets.of_raters,
        example=examples.PANEL | {"gold": "ann"},
    ),
    Analysis(
        name="disputed",
        summary="What to adjudicate",
        description="The subjects with the least agreement, and the levels most often confused.",
        request=breakdowns.DisputedRequest(),
        result=Disputed,
        read=_study,
        run=disputed,
        headlines=headlines.of_disputes,
        lines=summaries.of_disputes,
        rows=lambda answer: answer.subjects,
        # A sheet has no place to say that it was cut.
        defaults={kind: {"limit": breakdowns.MOST_LISTED} for kind in (CSV, XLSX)},
        example=examples.PANEL | {"limit": 3},
    ),
    Analysis(
        name="subjects",
        summary="Each subject's agreement",
        description="From 0 to 1 across all its questions, whatever other subjects are sent, so that a tool can route "
        "it for review. One subject is enough, and one rating is no error.",
        request=SubjectsRequest(),
        result=Subjects,
        read=read_questions,
        run=subjects,
        lines=subjects_lines,
        rows=lambda answer: answer.subjects,
        example=examples.TASKS,
        upload="UploadWithoutLevels",
    ),
    Analysis(
        name="compare",
        summary="Do two kappas differ?",
        description="The difference a - b with its test and interval, on the same subjects or on independent ones.",
        request=breakdowns.CompareRequest(),
        result=Comparison,
        read=read_sides,
        run=compare,
        headlines=headlines.of_comparison,
        lines=summaries.of_comparison,
        page=reports.comparison_page,
        example=examples.SIDES,
        sides=("a", "b"),
        upload="ComparedUploads",
    ),
    Analysis(
        name="retest",
        summary="Repeated readings",
        description="Each rater against their own other rounds, and agreement within and between raters.",
        request=breakdowns.RetestRequest(),
        result=Retest,
        read=partial(_study, needs_overlap=False),
        run=retest,
        headlines=headlines.of_retest,
        lines=summaries.of_retest,
        rows=sheets.of_retest,
        page=reports.retest_page,
        chart=images.retest_chart,
        example=examples.READINGS,
        upload="RetestUpload",
    ),
    Analysis(
        name="judges",
        summary="Can a model stand in for the people?",
        description="Each candidate against a panel: a decision with a margin, the alternative annotator test, "
        "and how it leans.",
        request=JudgesRequest(),
        result=Judges,
        read=_study,
        run=judges,
        headlines=headlines.of_judges,
        lines=summaries.of_judges,
        rows=sheets.of_judges,
        page=reports.judges_page,
        chart=images.judges_chart,
        example=examples.PANEL | {"candidates": ["cy"], "scale": "ordinal"},
        upload="JudgesUpload",
    ),
    Analysis(
        name="preferences",
        summary="Which of two answers is better?",
        description="Pairwise votes and rankings: the people's kappa, each rater and candidate, their habits of "
        "position and length, and the systems' Bradley-Terry strengths.",
        request=PreferencesRequest(),
        result=Preferences,
        read=lambda fields: read_votes(fields["records"], Options.of(fields)),
        run=preferences,
        headlines=preferences_headlines,
        lines=preferences_lines,
        rows=preferences_rows,
        page=preferences_page,
        chart=preferences_chart,
        markdown=as_markdown,
        example=examples.VOTES,
        upload="PreferencesUpload",
    ),
    Analysis(
        name="consensus",
        summary="A final label for every subject",
        description="The label that the votes point to, how safe it is, who voted what, and how accurate each "
        "rater seems.",
        request=ConsensusRequest(),
        result=Consensus,
        read=lambda fields: _study(fields, needs_overlap=False).study,
        run=consensus,
        lines=summaries.of_consensus,
        rows=lambda answer: answer.subjects,
        page=reports.consensus_page,
        example=examples.PANEL,
    ),
    Analysis(
        name="regions",
        summary="Agreement on spans, segments, shapes, masks and points",
        description="Matches each pair of raters' regions one to one, and gives F1 with its interval and chance level, "
        "what the disagreement consists of, and the worst subjects.",
        request=RegionsRequest(),
        result=Regions,
        read=lambda fields: read_region_study(fields["records"], Options.of(fields)),
        run=regions,
        headlines=headlines.of_regions,
        lines=summaries.of_regions,
        rows=sheets.of_regions,
        page=regions_page,
        chart=regions_chart,
        markdown=as_markdown,
        example=examples.SPANS,
        upload="RegionsUpload",
    ),
    Analysis(
        name="sample-size",
        summary="How many subjects, and how many raters?",
        description="The subjects needed for an interval's half-width, or for power against a bar; and the raters "
        "needed for a reliable vote or mean. It starts from a kappa, an ICC or a pilot's data.",
        request=SampleSizeRequest(),
        result=SampleSize,
        read=read_expectation,
        run=sample_size,
        lines=plan_lines,
        page=plan_page,
        example=examples.PLAN,
        upload="PilotUpload",
    ),
]
# A batch can hold any of the analyses above.
IN_A_BATCH = {analysis.name: analysis for analysis in _ALL}
_ALL += [
    Analysis(
        name="batch",
        summary="Many analyses at once",
        description="Each request has its own status. Given a file, reports on every question in it; "
        "`questions` in its options then holds each question's own options, by name.",
        request=BatchRequest(),
        result=Batch,
        read=lambda fields: fields["requests"],
        run=partial(batch, IN_A_BATCH),
        headlines=headlines.of_batch,
        lines=summaries.of_batch,
        rows=sheets.of_batch,
        page=reports.batch_page,
        chart=images.batch_chart,
        markdown=as_markdown,
        example=examples.BATCH,
    ),
    Analysis(
        name="inspect",
        summary="What a file holds",
        description="How it is read, and its raters, questions and labels, so that a person can confirm the levels.",
        request=None,
        result=Inspection,
        read=_needs_a_file,
        run=_needs_a_file,
        lines=summaries.of_inspection,
        upload="UploadWithoutLevels",
    ),
]
ANALYSES = {analysis.name: analysis for analysis in _ALL}
_BY_RESULT = {analysis.result: analysis for analysis in _ALL}


def analysis_of(answer: Answer) -> Analysis[Any, Any] | None:
    """Return the analysis that gives such an answer, which for `report` on a file may be `regions` or `preferences`.

    A part of an answer, such as one of a report's `others`, may have none.
    """
    return next((_BY_RESULT[kind] for kind in type(answer).__mro__ if kind in _BY_RESULT), None)


def written(answer: Answer, media_type: str) -> bytes:
    """Write an analysis' answer as JSON, or as one of that analysis' `media_types`."""
    return _BY_RESULT[type(answer)].written(answer, media_type)


def as_text(answer: Answer) -> Iterator[str]:
    """Yield the lines of an analysis' answer, as the command prints them."""
    return summaries.summary(answer, _BY_RESULT[type(answer)].lines(answer))
