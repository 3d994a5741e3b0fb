// Step 2: how the file was read, with each column's role to change.

import { button, counted, select, step } from "./controls.js";
import { h } from "./dom.js";
import { giveRole, roleOf } from "./roles.js";
import { changeSettings, useSheet } from "./state.js";
import { remediesView } from "./view-remedies.js";
import { choicesView, forPeople, obstacleView } from "./view-status.js";

// A role is the key of `columns` that holds the column.
const ROLES = {
  subject: "Subject",
  raters: "Rater",
  gold: "Gold (known answers)",
  candidates: "Candidate",
  rater: "Rater's name",
  label: "Rating",
  questions: "Rater, one question",
  rounds: "Rater, one round",
  levels: "Level",
  subjects: "A subject's ratings",
  question: "Question",
  group: "Group",
  round: "Round",
  cluster: "Patient or document",
  frequency: "Number of subjects",
  start: "Start",
  centre: "Centre",
  end: "End",
  last: "Last",
  size: "Size",
  polygon: "Outline",
  point: "Coordinate of a point",
  text: "Text",
  first: "Shown first",
  second: "Shown second",
  ranking: "Ranking",
  first_length: "First answer's length",
  second_length: "Second answer's length",
  ignore: "Ignored",
};
const COLUMNS_IN_VIEW = 6;
const OF_EXPORTS = ["subject", "rater", "group", "cluster"];
const ROLES_BY_LAYOUT = {
  wide: ["subject", "raters", "gold", "candidates", "group", "round", "question", "cluster", "frequency"],
  long: ["subject", "rater", "label", "gold", "candidates", "group", "round", "question", "cluster"],
  "file-per-rater": ["subject", "label", "gold", "group", "round", "question", "cluster"],
  "one-hot": ["subject", "rater", "levels", "group", "round", "question", "cluster"],
  votes: ["subject", "label", "rater", "group", "cluster"],
  counts: ["subject", "levels", "group", "cluster", "frequency"],
  table: ["levels", "label"],
  "raters-in-rows": ["rater", "subjects", "round"],
  preferences: ["subject", "rater", "first", "second", "label", "ranking", "group", "cluster"],
  regions: ["subject", "rater", "label", "start", "end", "size", "polygon", "point", "text"],
};
ROLES_BY_LAYOUT.records = ROLES_BY_LAYOUT.long;
const WITHOUT_LAYOUT = ["subject", "raters", "rater", "label", "levels", "question", "round"];

export function readingView(study) {
  const { obstacle, found, settings } = study;
  const isRead = Boolean(found?.format) && obstacle?.step !== "reading";
  const { sheet, ...changed } = settings.reading;
  const isChanged = Object.keys(changed).length > 0 || settings.notRated !== "" || settings.roles.length > 0;
  const size = isRead && [
    counted(found.n_subjects, "subject"),
    found.raters.length > 0 && counted(found.raters.length, "rater"),
  ];
  const gist = size && size.filter(Boolean).join(", ");
  const needsAttention = obstacle?.step === "reading" && obstacle.reply.status !== "waiting";
  return step(
    { id: "reading", number: 2, title: "Check how they were read", gist, needsAttention },
    isRead && h("p", { id: "summary" }, h("strong", null, `${gist}. `), forPeople(found.reading.summary)),
    isRead && found.warnings.map(({ message }) => h("p", { class: "note" }, forPeople(message))),
    obstacleView("reading", study),
    needsAttention && found?.columns.length > 0 && h("p", null, "You can also say below what each column holds."),
    found?.columns.length > 0 && columnsView(study),
    isRead &&
      !study.question &&
      h("p", { class: "problem", role: "alert" }, "No question in this file can be analysed."),
    isRead && otherReadingsView(study),
    remediesView(study),
    h(
      "div",
      { class: "row" },
      isChanged &&
        button("Undo my changes to the reading", () => changeSettings({ reading: { sheet }, notRated: "", roles: [] })),
      sheet && button("Choose another sheet", () => useSheet(undefined)),
    ),
  );
}

// Questions are picked in the next step.
function otherReadingsView(study) {
  const others = study.found.choices.filter(({ options }) => !("question" in options));
  return (
    others.length > 0 &&
    h("details", { id: "other-readings" }, h("summary", null, "Other ways to read it"), choicesView(others, study))
  );
}

function columnsView(study) {
  const { columns, rows, format } = study.found;
  const roles = columns.map((column) => roleOf(column, study));
  // Where a column is one rater's on one question or in one round, it cannot be simply a rater.
  const isCrossed = roles.includes("questions") || roles.includes("rounds");
  const ofLayout = format ? (ROLES_BY_LAYOUT[format] ?? OF_EXPORTS) : WITHOUT_LAYOUT;
  const offered = [...(isCrossed ? ["subject", "group", "cluster"] : ofLayout), "ignore"];
  const kind = (i) => (roles[i] === "ignore" ? "ignored" : undefined);
  const nameOf = (role) => (format === "preferences" && role === "label" ? "Winner" : (ROLES[role] ?? role));
  const heading = ({ name }, i) => {
    const choices = [...new Set([...offered, roles[i]])].map((role) => [role, nameOf(role)]);
    const picker = select(roles[i], choices, (role) => giveRole(name, role, study), {
      "aria-label": `Role of ${name}`,
    });
    return h("th", { scope: "col", key: name, class: kind(i) }, h("span", null, name), picker);
  };
  const row = (number, j) =>
    h(
      "tr",
      null,
      h("th", { scope: "row" }, number),
      columns.map(({ cells }, i) => h("td", { class: kind(i) }, cells[j])),
    );
  const table = h(
    "table",
    null,
    h("thead", null, h("tr", null, h("th", { scope: "col" }, "Row"), columns.map(heading))),
    h("tbody", null, rows.map(row)),
  );
  return [
    h("div", { id: "columns", role: "region", "aria-label": "The first rows", tabindex: 0 }, table),
    columns.length > COLUMNS_IN_VIEW &&
      h("p", { class: "muted hint" }, `There are ${columns.length} columns: scroll sideways to check them all.`),
  ];
}
