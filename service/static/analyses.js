// What the page can find out, by endpoint. An entry has:
//   title      the heading of its result
//   action     its button's text, or nothing where it does not apply to the study
//   options    its request's fields, beside those that say how to read the file
//   topics     any questions that it needs settled, beside the one on show
//   downloads  the lists and charts that come with its result

import { comparisonOf } from "./comparison.js";
import { levelOptions, notRatedIn } from "./levels.js";
import { missingOf } from "./reading.js";
import { rolesIn } from "./roles.js";
import { numberIn } from "./typed.js";

const EVERY_SUBJECT = 100_000;
const PLANNED_SCALES = ["nominal", "ordinal", "interval"];

const list = (endpoint, holds) => ({ endpoint, holds, kind: "list" });
const chart = (endpoint) => ({ endpoint, holds: "Chart", kind: "chart" });

export const holdsRegions = ({ question }) => question.holds === "regions";
export const holdsVotes = ({ question }) => question?.holds === "preferences";
const holdsLabels = (study) => !holdsRegions(study) && !holdsVotes(study);
const listsSubjects = (study) => study.question && holdsLabels(study) && study.found.format !== "table";
const peopleIn = (study) => study.found.raters.filter((rater) => !rolesIn(study).candidates.includes(rater));
const hasPanel = (study) => !candidatesOf(study) || peopleIn(study).length > 1;
const answered = ({ topics }) => topics.filter((topic) => topic.question.n_labels > 0 || holdsVotes(topic));

export const ANALYSES = {
  report: {
    title: "Report",
    action: () => "Show the report",
    options: (study) => ({ ...named(study), ...reportOptions(study) }),
    downloads: (study) => [
      listsSubjects(study) && list("disputed", "Disputed subjects"),
      holdsVotes(study) && list("preferences", "Strengths"),
      chart("report"),
    ],
  },
  batch: {
    title: "Every question",
    action: ({ topics }) => topics.length > 1 && `Compare all ${topics.length} questions`,
    options: (study) => ({
      question: undefined,
      questions: Object.fromEntries(
        answered(study).map((topic) => [topic.question.name, reportOptions({ ...study, ...topic })]),
      ),
    }),
    topics: answered,
    downloads: () => [
      list("batch", "Figures by question"),
      chart("batch"),
      { endpoint: "batch", holds: "Table for a paper", kind: "text" },
    ],
  },
  judges: {
    title: "Candidates",
    action: (study) => holdsLabels(study) && candidatesOf(study) && "Judge the candidates",
    options: (study) => ({ ...named(study), ...ratingOptions(study), ...judgingOptions(study) }),
    downloads: () => [list("judges", "Figures by candidate"), chart("judges")],
  },
  consensus: {
    title: "Final labels",
    action: (study) => listsSubjects(study) && hasPanel(study) && "Get the final labels",
    options: (study) => ({ ...named(study), ...ratingOptions(study), ...withoutCandidates(study), parents: undefined }),
    downloads: () => [list("consensus", "Final labels")],
  },
  compare: {
    title: "Comparison",
    action: (study) => comparisonOf(study).sides && "Compare the two sides",
    options: (study) => {
      const { sides } = comparisonOf(study);
      const { null_kappa, margin, baseline, ...options } = reportOptions(study);
      return {
        ...(sides?.a.question ? { question: undefined } : named(study)),
        ...options,
        ...sides,
      };
    },
    topics: (study) => {
      const { a, b } = comparisonOf(study).sides ?? {};
      return study.topics.filter(({ question }) => [a?.question, b?.question].includes(question.name));
    },
    downloads: () => [],
  },
  "sample-size": {
    title: "Plan",
    action: (study) =>
      holdsLabels(study) && hasPanel(study) && PLANNED_SCALES.includes(study.scheme.scale) && "Plan a larger study",
    options: (study) => {
      const { margin, baseline, raters_are, ...options } = reportOptions(study);
      return {
        ...named(study),
        ...options,
        ...withoutGroups(study),
        raters_are: study.scheme.scale === "interval" ? raters_are : undefined,
        half_width: options.null_kappa === undefined ? 0.05 : undefined,
        reliability: 0.8,
      };
    },
    downloads: () => [],
  },
  preferences: { options: (study) => ({ ...named(study), ...reportOptions(study) }) },
  disputed: {
    options: (study) => ({
      ...named(study),
      ...ratingOptions(study),
      candidates: candidatesOf(study),
      limit: EVERY_SUBJECT,
    }),
  },
};

const named = ({ topics, question }) => (topics.length > 1 ? { question: question.name } : {});

export function candidatesOf(study) {
  const { candidates } = rolesIn(study);
  return candidates.length && !holdsRegions(study) ? candidates : undefined;
}

// A baseline holds only while it is one of several candidates.
export function baselineOf(study) {
  const candidates = candidatesOf(study) ?? [];
  return candidates.length > 1 ? candidates.find((name) => String(name) === study.settings.baseline) : undefined;
}

// Whether the interval is to hold for other raters too; undefined where the page does not ask.
// Scores start as sampled, which is the model of the usual intraclass correlation.
export function ratersAreSampled(study) {
  const areScores = study.scheme.scale === "interval";
  const isAsked = holdsLabels(study) && study.found.raters.length >= (areScores ? 2 : 3);
  return isAsked ? (study.settings.ratersAreSampled ?? areScores) : undefined;
}

// The fields that say what one question's ratings are.
function ratingOptions(study) {
  const { settings, scheme } = study;
  const shared = { ...levelOptions(scheme), gold: rolesIn(study).gold };
  if (study.question.of_points) return { ...shared, scale: undefined, radius: numberIn(settings.radius) };
  if (holdsRegions(study)) return { ...shared, scale: undefined, overlap: settings.overlap };
  return { ...shared, missing: missingOf(settings, notRatedIn(scheme)) };
}

function reportOptions(study) {
  if (holdsVotes(study)) return { ...judgingOptions(study) };
  if (holdsRegions(study)) return ratingOptions(study);
  return {
    ...ratingOptions(study),
    ...judgingOptions(study),
    null_kappa: numberIn(study.settings.bar),
    raters_are: { true: "sampled", false: "fixed" }[ratersAreSampled(study)],
  };
}

const judgingOptions = (study) =>
  candidatesOf(study) && {
    candidates: candidatesOf(study),
    baseline: baselineOf(study),
    margin: numberIn(study.settings.margin),
  };

function withoutCandidates(study) {
  const { gold, candidates } = rolesIn(study);
  const people = peopleIn(study);
  return candidates.length > 0 && { raters: [...new Set([...people, gold ?? people[0]])] };
}

// A plan is for the study as a whole.
const withoutGroups = ({ options, settings }) => ({
  ...Object.fromEntries(Object.keys(settings.dates).map((option) => [option, undefined])),
  columns: options.columns && { ...options.columns, group: undefined },
});
