// Step 4: what to find out.

import { ANALYSES, baselineOf, candidatesOf, holdsRegions, holdsVotes, ratersAreSampled } from "./analyses.js";
import { button, chips, field, form, numberInput, select, step, textInput, tick } from "./controls.js";
import { h } from "./dom.js";
import { assign, rolesIn } from "./roles.js";
import { ask, changeSettings, update } from "./state.js";
import { firstUnsettled } from "./study.js";
import { comparisonView } from "./view-comparison.js";
import { obstacleView } from "./view-status.js";

const PERIODS = [
  [undefined, "Each value"],
  ["day", "Dates, by day"],
  ["week", "Dates, by week"],
  ["month", "Dates, by month"],
];
const OVERLAPS = [
  [undefined, "Half overlap"],
  [1, "Are exactly the same"],
  [0.75, "Three quarters overlap"],
  [0, "Overlap at all"],
];
// By the id of what stands in the way.
const FIRST = {
  obstacle: "First settle what is marked above.",
  scale: "First say what the ratings are, in step 3.",
  doubts: "First settle the labels marked in step 3.",
  order: "First confirm the order of the grades, in step 3.",
};

export const barField = (settings) =>
  field(
    "A bar to test against",
    numberInput(settings.bar, (bar) => changeSettings({ bar }), { min: -0.99, max: 0.99, placeholder: "Such as 0.6" }),
  );

export function analysisView(study) {
  const { question, scheme, obstacle } = study;
  const isRefused = obstacle && obstacle.reply.status !== "waiting";
  const open = isRefused ? "obstacle" : scheme.unsettled;
  const run = (analysis) => {
    if (isRefused) return update({ focus: "obstacle" });
    const unsettled = firstUnsettled(study, analysis);
    if (!unsettled) return ask(analysis);
    if (unsettled.question !== question) changeSettings({ question: unsettled.question.name });
    update({ focus: unsettled.scheme.unsettled });
  };
  const waits = { "aria-disabled": String(Boolean(open)), "aria-describedby": open && "open" };
  const action = ([analysis, { action }]) => {
    const text = action?.(study);
    if (analysis === "report") return h("button", { id: "analyse", form: "choices", ...waits }, text);
    return text && button(text, () => run(analysis), { key: analysis, ...waits });
  };
  const needsAttention = isRefused && obstacle.step === "analysis";
  return [
    step(
      { id: "analysis", number: 4, title: "Choose what to find out", gist: gistOf(study), needsAttention },
      form({ id: "choices" }, () => run("report"), choicesOf(study)),
    ),
    h("div", { id: "actions", class: "row actions" }, Object.entries(ANALYSES).map(action)),
    open && h("p", { id: "open", class: "muted" }, FIRST[open]),
  ];
}

function matchField({ question, settings }) {
  const overlap = select(settings.overlap, OVERLAPS, (overlap) => changeSettings({ overlap }));
  const radius = numberInput(settings.radius, (radius) => changeSettings({ radius }), {
    min: 0,
    placeholder: "Such as 10 pixels",
  });
  return question.of_points ? field("Points match within a radius of", radius) : field("Regions match if they", overlap);
}

function choicesOf(study) {
  const { settings, found } = study;
  const areSampled = ratersAreSampled(study);
  return [
    h(
      "div",
      { class: "fields" },
      holdsRegions(study) ? matchField(study) : !holdsVotes(study) && barField(settings),
      found.raters.length > 0 && ratersFields(study),
    ),
    candidatesOf(study) && candidatesView(study),
    study.whole.fields.length > 0 && selectionView(study),
    obstacleView("analysis", study),
    comparisonView(study),
    areSampled !== undefined &&
      tick(
        "checkbox",
        "These raters stand for a larger pool, so the interval should hold for others too",
        areSampled,
        (ratersAreSampled) => changeSettings({ ratersAreSampled }),
      ),
  ];
}

function gistOf(study) {
  const { settings, groups, filter } = study;
  const { gold } = rolesIn(study);
  const chosen = [
    study.question.of_points && settings.radius !== "" && `Within ${settings.radius}`,
    settings.bar !== "" && !holdsRegions(study) && !holdsVotes(study) && `A bar of ${settings.bar}`,
    gold !== undefined && !holdsVotes(study) && `Gold: ${gold}`,
    candidatesOf(study) && `Candidates: ${candidatesOf(study).join(", ")}`,
    baselineOf(study) !== undefined && `Baseline: ${baselineOf(study)}`,
    groups.length > 0 && `By ${groups.join(" and ")}`,
    filter?.values.length > 0 && `Only ${filter.values.join(" or ")}`,
    ratersAreSampled(study) && "For a larger pool",
  ];
  const first = holdsVotes(study) ? "A model to judge" : `${holdsRegions(study) ? "Matching" : "A bar"}, known answers`;
  return chosen.filter(Boolean).join(". ") || `${first}, groups and more`;
}

function ratersFields(study) {
  const roles = rolesIn(study);
  const [gold, candidates] = [roles.gold?.toString(), roles.candidates.map(String)];
  const free = [...study.found.raters, ...study.found.models]
    .map(String)
    .filter((name) => name !== gold && !candidates.includes(name));
  const among = (names, none) => [[undefined, none], ...names.map((name) => [name, name])];
  const pickGold = (name) => (name === undefined ? assign(gold, "raters", study) : assign(name, "gold", study));
  const margin = numberInput(study.settings.margin, (margin) => changeSettings({ margin }), {
    min: 0,
    max: 1,
    placeholder: "Automatic: 0.1 at most",
  });
  return [
    !holdsVotes(study) &&
      field("Gold (known answers)", select(gold, among(gold === undefined ? free : [gold, ...free], "None"), pickGold)),
    !holdsRegions(study) &&
      field(
        "A model or new hire to judge",
        select(undefined, among(free, candidates.length ? "Add another" : "None"), (name) =>
          assign(name, "candidates", study),
        ),
      ),
    candidatesOf(study)?.length > 1 &&
      field(
        "The baseline, such as the prompt in use",
        select(baselineOf(study)?.toString(), among(candidates, "None"), (baseline) => changeSettings({ baseline })),
      ),
    candidatesOf(study) && field("A candidate may be worse by", margin),
  ];
}

const candidatesView = (study) =>
  chips("Candidates:", candidatesOf(study).map(String), "Do not judge", (name) => assign(name, "raters", study));

// Adds one of a column's values to those `chosen`. It is typed only where there are too many to list.
function valuePicker({ whole }, column, chosen, onChange) {
  const add = (value) => value && onChange([...chosen, value]);
  const values = whole.field_values?.[column]?.filter((value) => value !== "" && !chosen.includes(value));
  if (values)
    return select(
      undefined,
      [[undefined, chosen.length ? "Add another" : "Choose"], ...values.map((value) => [value, value])],
      add,
    );
  const typed = (value, input) => {
    input.value = "";
    add(value);
  };
  return textInput("", typed, { placeholder: "One value at a time" });
}

// The groups, and the rows to keep. What the server refuses of them is shown right below.
function selectionView(study) {
  const { settings, whole, groups, filter } = study;
  const names = whole.fields.map((name) => [name, name]);
  const shown = groups.join(" and ") || undefined;
  const others = shown && !whole.fields.includes(shown) ? [[shown, shown]] : [];
  const groupBy = (name) => changeSettings({ groups: name === undefined ? [] : [name], dates: {} });
  const filterBy = (column) => changeSettings({ filter: column && { column, values: [] } });
  const keep = (values) => changeSettings({ filter: { ...filter, values: [...new Set(values)] } });
  return h(
    "div",
    { id: "selection" },
    h(
      "div",
      { class: "fields" },
      field("Break down by", select(shown, [[undefined, "Nothing"], ...others, ...names], groupBy)),
      groups.length > 0 &&
        field(
          "A group is",
          select(settings.dates.period, PERIODS, (period) => changeSettings({ dates: { ...settings.dates, period } })),
        ),
      field("Keep only some rows, by", select(filter?.column, [[undefined, "Keep all"], ...names], filterBy)),
      filter && field(`Keep ${filter.column}`, valuePicker(study, filter.column, filter.values, keep)),
    ),
    filter?.values.length > 0 &&
      chips("Kept:", filter.values, "Do not keep", (value) => keep(filter.values.filter((other) => other !== value))),
  );
}
