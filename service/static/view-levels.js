// Step 3: the question, its scale, and its levels to merge, rename, order or mark as not rated.

import { button, counted, field, form, select, step, tick } from "./controls.js";
import { h } from "./dom.js";
import { SCALES, accepted, added, confirmed, isNumber, moved, placed, renamed, withUnit } from "./levels.js";
import { changeSettings, state, update } from "./state.js";
import { obstacleView } from "./view-status.js";

const MOST_DOUBTS_SHOWN = 5;
const MOST_LEVELS_IN_GIST = 8;
const MOST_RATINGS_PLACED = 2;
const SCORES_AT_EACH_END = 4;
const ABOUT_TREES =
  "Levels on one branch disagree only in part. " +
  "To put a level on a branch, edit its name to its path, with “ > ” between the steps.";

export function levelsView(study) {
  const { settings, found, question, edits, scheme } = study;
  const edit = (next) => changeSettings({ edits: { ...settings.edits, [question.name]: next } });
  const areScores = scheme.scale === "interval";
  const isText = scheme.scale === "text";
  const questions = found.questions.map(({ name }) => [name, name]);
  const needsAttention = Boolean(scheme.unsettled) || study.obstacle?.step === "scheme";
  const heading = { id: "scheme", number: 3, title: "Confirm the levels", gist: gistOf(study), needsAttention };
  const picker =
    questions.length > 1 &&
    h(
      "div",
      { class: "fields" },
      field(
        "Question",
        select(question.name, questions, (name) => changeSettings({ question: name })),
      ),
    );
  if (question.holds === "preferences")
    return step(heading, picker, h("p", { class: "muted" }, "Votes and rankings have no levels to confirm."));
  return step(
    heading,
    picker,
    question.holds !== "regions" && scaleView(study),
    obstacleView("scheme", study),
    doubtsView(study, edit),
    scheme.scale === "tree" && h("p", { class: "muted" }, ABOUT_TREES),
    isText && unitView(study, edit),
    areScores && h("p", { id: "range", class: "muted" }, `The scores run from ${rangeOf(scheme)}.`),
    !isText &&
      h(
        "ol",
        { id: "levels" },
        (areScores ? atTheEnds(scheme) : scheme.levels).map((level) => levelView(level, study, edit)),
      ),
    scheme.needsOrder &&
      h(
        "div",
        { id: "order", class: "problem question", tabindex: -1 },
        h("p", null, "Put the grades in their order with the arrows: the figure depends on it."),
        button("This order is right", () => edit(confirmed(edits, scheme))),
      ),
    scheme.notRated.length > 0 && notRatedView(study, edit),
    h(
      "div",
      { class: "row spread" },
      !areScores && !isText && addView(study, edit),
      button("Undo", () => edits.before && edit(edits.before), { id: "undo", "aria-disabled": String(!edits.before) }),
    ),
  );
}

function gistOf({ topics, question, scheme }) {
  const names = scheme.levels.map(({ name }) => name);
  const listed = names.length > MOST_LEVELS_IN_GIST ? counted(names.length, "level") : names.join(", ");
  const kind = question.holds === "regions" ? "Regions" : SCALES[scheme.scale]?.name;
  const named = topics.length > 1 ? `“${question.name}”. ` : "";
  if (question.holds === "preferences") return `${named}Preferences between answers`;
  const values = scheme.scale === "interval" ? rangeOf(scheme) : scheme.unit ? `by ${scheme.unit}` : listed;
  return `${named}${kind}: ${values}`;
}

function unitView({ edits }, edit) {
  const units = [
    ["characters", "Characters"],
    ["words", "Words"],
  ];
  const unit = select(edits.unit, units, (picked) => edit(withUnit(edits, picked)));
  return [
    h("p", { class: "muted" }, "Texts that need few edits to match get credit. Letter case and punctuation count."),
    h("div", { class: "fields" }, field("Count the edits in", unit)),
  ];
}

function rangeOf({ levels }) {
  const scores = levels.map(({ name }) => name).filter(isNumber);
  return `${Math.min(...scores)} to ${Math.max(...scores)}`;
}

// A slip, or a code such as -99, shows up at an end of the scores.
function atTheEnds({ levels, doubts }) {
  const isAtEnd = (i) => i < SCORES_AT_EACH_END || i >= levels.length - SCORES_AT_EACH_END;
  const isShown = (level, i) => isAtEnd(i) || doubts.some((doubt) => doubt.level === level);
  return levels.length <= 3 * SCORES_AT_EACH_END ? levels : levels.filter(isShown);
}

function scaleView({ settings, found, question, topics, scheme }) {
  const { holdsNumbers } = scheme;
  // Cells that were read as tags or as text can be read again, but an export's lists and texts cannot.
  const isAskedFor =
    settings.reading.multi_label || settings.reading.scale || settings.scales[question.name] === "tags";
  const isFixed = ["sets", "text"].includes(question.holds) && !isAskedFor;
  const choose = (scale) => {
    const { multi_label, scale: _, ...reading } = settings.reading;
    const stillTags = multi_label ? topics.map((topic) => [topic.question.name, "tags"]) : [];
    changeSettings({
      scales: { ...Object.fromEntries(stillTags), ...settings.scales, [question.name]: scale },
      reading,
    });
  };
  const unsaid = topics.filter((other) => !other.scheme.scale);
  const sayOfAll = () =>
    changeSettings({
      scales: { ...settings.scales, ...Object.fromEntries(unsaid.map((other) => [other.question.name, scheme.scale])) },
    });
  const radio = ([scale, { label }]) => {
    const text = label(scheme, found.format);
    const disabled = isFixed && scale !== scheme.scale;
    return text && tick("radio", text, scheme.scale === scale, () => choose(scale), { name: "scale", disabled });
  };
  return h(
    "fieldset",
    { id: "scale", class: scheme.scale ? undefined : "problem question", tabindex: -1 },
    h("legend", null, holdsNumbers ? "What are these numbers?" : "What are these labels?"),
    Object.entries(SCALES).map(radio),
    holdsNumbers &&
      scheme.scale &&
      unsaid.length > 0 &&
      button(`The same for ${counted(unsaid.length, "other question")}`, sayOfAll),
  );
}

function doubtsView({ edits, scheme }, edit) {
  const { doubts } = scheme;
  const canStay = scheme.scale !== "interval";
  const doubtView = (doubt) => {
    const { kind, name, level, meant, skipped } = doubt;
    const keep = canStay ? "It is a level" : isNumber(name) && "It is right";
    const used = level && `“${name}” (${counted(level.count, "rating")})`;
    if (kind === "off scale") return offScaleView(level, { edits, scheme }, edit);
    const [words, action, next, refusal] = {
      typo: () => [
        `${used} looks like a slip for “${meant.name}”.`,
        `Read it as “${meant.name}”`,
        renamed(edits, scheme, level, meant.name),
        keep,
      ],
      "not rated": () => [
        `${used} may mean that no rating was given.`,
        "It means not rated",
        renamed(edits, scheme, level, null),
        keep,
      ],
      word: () => [`${used} is not a number.`, "It means not rated", renamed(edits, scheme, level, null), keep],
      skipped: () => [
        `Nobody used ${name}. If the scale has it, it should keep its place.`,
        `Add ${name}`,
        added(edits, scheme, skipped),
        "Leave it out",
      ],
    }[kind]();
    return h(
      "li",
      { key: name },
      h("p", null, words, level && placeOf(level) && h("small", null, ` It is ${placeOf(level)}.`)),
      h(
        "div",
        { class: "row" },
        button(action, () => edit(next)),
        level && button("Correct it", () => update({ renaming: name, focus: "new-name" })),
        refusal && button(refusal, () => edit(accepted(edits, [doubt]))),
      ),
    );
  };
  const rest = doubts.length - MOST_DOUBTS_SHOWN;
  return (
    doubts.length > 0 &&
    h(
      "ul",
      { id: "doubts", class: "problem question", tabindex: -1, "aria-label": "Labels to check" },
      doubts.slice(0, MOST_DOUBTS_SHOWN).map(doubtView),
      rest > 0 &&
        h(
          "li",
          null,
          h("p", null, `There ${rest === 1 ? "is" : "are"} ${rest} more.`),
          canStay && button("Keep them all as they are", () => edit(accepted(edits, doubts))),
        ),
    )
  );
}

function offScaleView(level, { edits, scheme }, edit) {
  return h(
    "li",
    { key: level.name },
    h("p", null, `“${level.name}” (${counted(level.count, "rating")}) may have no place in the order.`),
    h(
      "div",
      { class: "row" },
      button("It is an answer, off the scale", () => edit(placed(edits, level, false))),
      button("It means not rated", () => edit(renamed(edits, scheme, level, null))),
      button("It is a grade", () => edit(placed(edits, level, true))),
    ),
  );
}

// Where a level's first rating stands, so that it can be looked up.
function placeOf({ labels, count }) {
  const { file, row, column, rater } = labels.length === 1 ? (labels[0].first ?? {}) : {};
  const place = [file && `“${file}”`, row && `row ${row}`].filter(Boolean).join(", ");
  const who = rater !== undefined && rater !== null ? `by “${rater}”` : column && `under “${column}”`;
  return (place || who) && [count > 1 && "first", place && `in ${place}`, who].filter(Boolean).join(" ");
}

function levelView(level, study, edit) {
  const { edits, scheme, question } = study;
  const i = scheme.levels.indexOf(level);
  const { name, labels, count } = level;
  if (state.renaming === name) return h("li", { key: name }, renameView(level, study, edit));
  const move = (sign, way, to) => {
    const isPossible = to in scheme.grades;
    return button(sign, () => isPossible && edit(moved(edits, scheme, i, to)), {
      "aria-label": `Move ${name} ${way}`,
      "aria-disabled": String(!isPossible),
    });
  };
  const others = labels.flatMap(({ text, spellings = [] }) => [text, ...spellings]).filter((text) => text !== name);
  return h(
    "li",
    { key: name },
    h(
      "div",
      { class: "named" },
      h("span", { class: "level" }, name),
      h(
        "small",
        null,
        count ? counted(count, question.holds === "regions" ? "region" : "rating") : "unused",
        level.isGrade === false && ", off the scale",
        count <= MOST_RATINGS_PLACED && placeOf(level) && `, ${placeOf(level)}`,
        others.length > 0 && `, with ${others.map((text) => `“${text}”`).join(", ")}`,
      ),
    ),
    h(
      "div",
      { class: "row" },
      scheme.scale === "ordinal" && level.isGrade && [move("↑", "up", i - 1), move("↓", "down", i + 1)],
      button("Edit", () => update({ renaming: name, focus: "new-name" }), {
        id: `edit-${i}`,
        "aria-label": `Edit ${name}`,
      }),
    ),
  );
}

function renameView(level, { edits, scheme, question }, edit) {
  const back = { renaming: undefined, focus: `edit-${Math.max(0, scheme.levels.indexOf(level) - 1)}` };
  const rename = (name) => {
    if (name !== "" && name !== level.name) edit(renamed(edits, scheme, level, name));
    update(name === null ? back : { ...back, focus: "undo" });
  };
  const others = scheme.levels.filter((other) => other !== level).map(({ name }) => [name, name]);
  const areScores = scheme.scale === "interval";
  const save = ({ elements }) => rename(others[elements.into?.value - 1]?.[0] ?? elements["new-name"].value.trim());
  return form(
    { class: "rename" },
    save,
    field(
      `${areScores ? "Correct" : "Rename"} “${level.name}”`,
      h("input", { id: "new-name", type: "text", placeholder: level.name }),
    ),
    !areScores &&
      field(
        "Or merge it into",
        h(
          "select",
          { name: "into" },
          [["", "No other level"], ...others].map(([, text], i) => h("option", { value: String(i) }, text)),
        ),
      ),
    h(
      "div",
      { class: "row" },
      h("button", null, "Save"),
      question.holds !== "regions" && button("It means not rated", () => rename(null)),
      scheme.scale === "ordinal" &&
        button(level.isGrade ? "It is off the scale" : "It is a grade", () => {
          edit(placed(edits, level, !level.isGrade));
          update({ ...back, focus: "undo" });
        }),
      button("Cancel", () => update({ renaming: undefined, focus: `edit-${scheme.levels.indexOf(level)}` })),
    ),
  );
}

function notRatedView({ edits, scheme }, edit) {
  const item = (label) => [
    h("span", null, `“${label.text}” (${counted(label.count, "cell")})`),
    button("Restore", () => edit(renamed(edits, scheme, { labels: [label] }, label.text)), {
      "aria-label": `Restore ${label.text}`,
    }),
  ];
  return h("p", { id: "not-rated", class: "row" }, h("strong", null, "Not rated:"), scheme.notRated.map(item));
}

function addView({ edits, scheme }, edit) {
  const add = (target) => {
    const text = target.elements["new-level"].value.trim();
    target.reset();
    if (text) edit(added(edits, scheme, [text]));
  };
  return form(
    { class: "row" },
    add,
    h("input", {
      id: "new-level",
      type: "text",
      required: true,
      placeholder: "An unused level",
      "aria-label": "A level that nobody used",
    }),
    h("button", { class: "plain" }, "Add"),
  );
}
