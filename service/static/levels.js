// A question's levels. The person's corrections are made first, and the scale, the order and the doubts all follow
// from the corrected labels, so that they are those of the same file corrected by hand.

const MANY_SCORES = 20;
const LONGEST_GRADING = 20;
const MOSTLY = 0.8;
const BRANCH = " > ";
const NUMBER = /^[+-]?(\d+(\.\d*)?|\.\d+)(e[+-]?\d+)?$/i;

// What a rating can be. `label` is absent where a scale is not offered, and `options` are its request's fields.
export const SCALES = {
  nominal: {
    name: "Categories",
    label: ({ holdsNumbers }) => (holdsNumbers ? "Codes for categories, in no order" : "Categories, in no order"),
    options: { scale: "nominal" },
  },
  ordinal: {
    name: "Grades",
    label: ({ holdsNumbers }) =>
      holdsNumbers ? "Grades, where a near miss counts for something" : "Grades, in the order below",
    options: { scale: "ordinal" },
  },
  interval: {
    name: "Scores",
    label: ({ holdsNumbers, scale }) => (holdsNumbers || scale === "interval") && "Scores or measurements",
    options: { scale: "interval" },
  },
  tags: {
    name: "Tags",
    label: ({ holdsNumbers, scale }, format) =>
      (scale === "tags" || !(holdsNumbers || ["counts", "table", "votes"].includes(format))) &&
      "Tags: a rating can hold several",
    options: { scale: "nominal", multi_label: true },
  },
  tree: {
    name: "A tree",
    label: ({ holdsNumbers, scale }) => (scale === "tree" || !holdsNumbers) && "A tree, such as “animal > cat”",
    options: { scale: "nominal" },
  },
  text: {
    name: "Free text",
    label: ({ holdsNumbers, scale }, format) =>
      (scale === "text" || !(holdsNumbers || ["counts", "table", "one-hot"].includes(format))) &&
      "Free text, such as transcripts",
    options: { scale: "text" },
  },
};

// `names` are pairs of a label's text and its level's name, or null for not rated. `added` are the names of levels
// that nobody used. `confirmed` is an order that the person has vouched for. `before` is what undo returns to.
// `placed` are pairs of a level's name and whether it is one of the grades. `unit` is that of free text.
export const NO_EDITS = {
  names: [],
  order: [],
  confirmed: [],
  added: [],
  accepted: [],
  placed: [],
  unit: "characters",
  before: undefined,
};

export const isNumber = (text) => NUMBER.test(text);
const total = (labels) => labels.reduce((sum, { count }) => sum + count, 0);
const loosely = (text) => (isNumber(text) ? Number(text) : text.normalize("NFKC").toLowerCase());
const alphabet = new Intl.Collator("en", { numeric: true });

export function levelsOf(question, edits, chosenScale) {
  const renamed = new Map(edits.names);
  const labels = labelsOf(question).map((label) => ({
    ...label,
    name: renamed.has(label.text) ? renamed.get(label.text) : label.text,
    isEdited: renamed.has(label.text),
  }));
  const looksUnrated = (label) => label.looks_not_rated && !label.isEdited && !isNumber(label.text);
  const rated = labels.filter((label) => label.name !== null && !looksUnrated(label));
  const holdsNumbers = ["labels", "numbers"].includes(question.holds) && areMostlyNumbers(rated);
  // Among numbers, a word such as "n/a" can only mean not rated. A number such as -99 has to be asked about.
  const byName = Map.groupBy(labels, (label) => (holdsNumbers && looksUnrated(label) ? null : label.name));
  const notRated = byName.get(null) ?? [];
  byName.delete(null);

  const scale = scaleOf(question, holdsNumbers, [...byName.keys()], chosenScale);
  if (scale === "text") return { scale, unit: edits.unit, levels: [], notRated: [], doubts: [] };
  if (scale !== "interval") for (const name of edits.added) if (!byName.has(name)) byName.set(name, []);
  // Undefined where the name suggests no grade, and the person has yet to say.
  const isGrade = (name) =>
    scale !== "ordinal" || (new Map(edits.placed).get(name) ?? (question.off_scale?.includes(name) ? undefined : true));
  const found = [...byName].map(([name, held]) => ({ name, labels: held, count: total(held), isGrade: isGrade(name) }));
  const listed = question.levels?.map(String) ?? [];
  const ordered = inOrder(found, edits.order.length && (scale === "ordinal" || listed.length) ? edits.order : listed);
  const grades = ordered.filter((level) => level.isGrade);
  const levels = [...grades, ...ordered.filter((level) => !level.isGrade)];

  const listsLevels = scale !== "interval" || listed.length > 0;
  const hasPaths = question.holds === "labels" && labels.some(({ text }) => text.includes(BRANCH));
  const scheme = { levels, grades, notRated, holdsNumbers, hasPaths, scale, listsLevels };
  const doubts = doubtsAbout(scheme, edits);
  const vouched = [edits.confirmed, question.scale === "ordinal" ? listed : []];
  const needsOrder =
    scale === "ordinal" && !rise(grades.map(gradeOf)) && !vouched.some((order) => follow(grades, order));
  // `unsettled` is the id of what the person has to see to first.
  const unsettled = !scale ? "scale" : doubts.length ? "doubts" : needsOrder ? "order" : undefined;
  return { ...scheme, doubts, needsOrder, unsettled };
}

function labelsOf(question) {
  const all = [...(question.levels ?? []).map((label) => ({ label, count: 0 })), ...question.labels];
  return [...new Map(all.map((row) => [String(row.label), row]))].map(([text, row]) => ({ ...row, text }));
}

// A stray word does not turn scores into categories.
function areMostlyNumbers(labels) {
  const numbers = labels.filter(({ name }) => isNumber(name));
  if (numbers.length === labels.length) return numbers.length > 0;
  return new Set(numbers.map(({ name }) => name)).size > 2 && total(numbers) >= MOSTLY * total(labels);
}

// Beside the labels "a" and "b", the label "a; b" may be a cell with two tags.
function someLabelListsOthers(names) {
  const known = new Set(names.map(loosely));
  const partsOf = (name) => name.split(/[|;#,]/).map((part) => part.replace(/^[\s["']+|[\s\]"']+$/g, ""));
  return names.map(partsOf).some((parts) => parts.length > 1 && parts.every((part) => known.has(loosely(part))));
}

// Undefined where the person has to say: a few numbers may be codes, grades or scores, and some words may be tags.
function scaleOf(question, holdsNumbers, names, chosen) {
  if (question.holds === "regions") return "nominal";
  if (question.holds === "sets") return "tags";
  if (question.holds === "text") return "text";
  if (chosen) return chosen;
  if (question.levels?.some((level) => String(level).includes(BRANCH))) return "tree";
  if (!holdsNumbers && question.scale === "ordinal") return "ordinal";
  if (!holdsNumbers) return someLabelListsOthers(names) ? undefined : "nominal";
  if (question.scale) return question.scale;
  return names.length > MANY_SCORES ? "interval" : names.length <= 2 ? "nominal" : undefined;
}

// The number that a level is, or was before it was given a word for a name. Otherwise NaN.
const gradeOf = ({ name, labels }) => Number([name, ...labels.map(({ text }) => text)].find(isNumber));
// A word such as "1 - poor" is placed by its number too.
const rankOf = (level) => (Number.isNaN(gradeOf(level)) ? parseFloat(level.name.replace("−", "-")) : gradeOf(level));

const rise = (numbers) => numbers.every((number, i) => number > (numbers[i - 1] ?? -Infinity));
const follow = (levels, order) => rise(levels.map(({ name }) => (order.includes(name) ? order.indexOf(name) : NaN)));

// Levels that `order` does not name go among the others by their numbers, or else after them by the alphabet.
function inOrder(levels, order) {
  const isWord = (level) => Number.isNaN(rankOf(level));
  const placed = order.flatMap((name) => levels.find((level) => level.name === name) ?? []);
  const rest = levels
    .filter((level) => !placed.includes(level))
    .sort((a, b) => isWord(a) - isWord(b) || rankOf(a) - rankOf(b) || alphabet.compare(a.name, b.name));
  if (!placed.length) return rest;
  for (const level of rest) {
    const next = placed.findIndex((other) => rankOf(other) > rankOf(level));
    placed.splice(next < 0 ? placed.length : next, 0, level);
  }
  return placed;
}

function doubtsAbout({ levels, grades, scale, holdsNumbers }, edits) {
  const levelOf = (label) => levels.find((level) => level.labels.some(({ text }) => text === String(label)));
  const doubts = levels.flatMap((level) => {
    const { name, labels, count } = level;
    if (!level.isGrade) return level.isGrade === undefined ? [{ kind: "off scale", name, level }] : [];
    const isUntouched = labels.length === 1 && !labels[0].isEdited && !edits.accepted.includes(name);
    const meant = isUntouched && labels[0].typo_of !== undefined && levelOf(labels[0].typo_of);
    const mustBeNumber = scale === "interval" || (holdsNumbers && isUntouched && count > 0);
    if (isUntouched && labels[0].looks_not_rated) return [{ kind: "not rated", name, level }];
    if (meant) return [{ kind: "typo", name, level, meant }];
    return mustBeNumber && !isNumber(name) ? [{ kind: "word", name, level }] : [];
  });
  const skipped = scale === "ordinal" ? skippedGrades(grades).filter((name) => !edits.accepted.includes(name)) : [];
  return skipped.length ? [...doubts, { kind: "skipped", name: skipped.join(", "), skipped }] : doubts;
}

// Near misses are judged by position, so a grade that nobody used still has to hold its place.
function skippedGrades(levels) {
  const grades = levels.map(gradeOf);
  const [lowest, highest] = [Math.min(...grades), Math.max(...grades)];
  if (!grades.every(Number.isInteger) || highest - lowest > LONGEST_GRADING) return [];
  const skipped = Array.from({ length: highest - lowest }, (_, i) => lowest + i).filter(
    (grade) => !grades.includes(grade),
  );
  return skipped.length < grades.length - 1 ? skipped.map(String) : [];
}

// The names that the person has given to levels, but for numbers.
export const typedWords = ({ added, names }) =>
  [...added, ...new Map(names).values()].filter((name) => name !== null && !isNumber(name));

// Each edit returns the next edits.

const after = (edits, changes) => ({ ...edits, ...changes, before: edits });

// As in a file, "Yes" is the level "yes", and "4.0" is the level 4.
const asKnown = (typed, levels) =>
  levels.find(({ name }) => loosely(name) === loosely(typed))?.name ??
  (isNumber(typed) ? String(Number(typed)) : typed);

// A level that takes another's name is merged with it, and one named null is not rated.
export function renamed(edits, { levels }, level, typed) {
  const others = levels.filter((other) => other !== level);
  const name = typed === null ? null : asKnown(typed, others);
  const isNew = name !== null && !others.some((other) => other.name === name);
  const keepsPlace = isNew && !isNumber(name) && levels.includes(level);
  const inPlace = (names) => names.map((other) => (other === level.name ? name : other));
  return after(edits, {
    names: [...edits.names, ...level.labels.map(({ text }) => [text, name])],
    added: (isNew ? inPlace(edits.added) : edits.added).filter((other) => other !== level.name),
    order: keepsPlace ? inPlace(namesOf(levels)) : edits.order.filter((other) => other !== level.name),
    confirmed: keepsPlace ? inPlace(edits.confirmed) : edits.confirmed,
    placed: edits.placed.map(([other, isGrade]) => [isNew && other === level.name ? name : other, isGrade]),
  });
}

const namesOf = (levels) => levels.map(({ name }) => name);

export function moved(edits, { levels }, from, to) {
  const order = namesOf(levels);
  order.splice(to, 0, ...order.splice(from, 1));
  return after(edits, { order });
}

export const confirmed = (edits, { levels }) => after(edits, { order: namesOf(levels), confirmed: namesOf(levels) });

export const added = (edits, { levels }, texts) =>
  after(edits, { added: [...edits.added, ...texts.map((text) => asKnown(text, levels))] });

export const accepted = (edits, doubts) =>
  after(edits, { accepted: [...edits.accepted, ...doubts.flatMap(({ name, skipped }) => skipped ?? name)] });

export const placed = (edits, { name }, isGrade) =>
  after(edits, { placed: [...edits.placed, [name, isGrade]], accepted: [...edits.accepted, name] });

export const withUnit = (edits, unit) => after(edits, { unit });

export const notRatedIn = ({ notRated }) => notRated.flatMap(({ label, spellings = [] }) => [label, ...spellings]);

// "a > b > c" lies under "a > b", and that under "a".
function parentsOf(levels) {
  const links = levels.flatMap(({ name }) => {
    const paths = name.split(BRANCH).map((_, i, steps) => steps.slice(0, i + 1).join(BRANCH));
    return paths.slice(1).map((path, i) => [path, paths[i]]);
  });
  return Object.fromEntries(links);
}

// The request's fields that say all this. An empty `parents` or `off_scale` keeps the server from deciding otherwise.
export function levelOptions({ levels, notRated, scale, unit, hasPaths, listsLevels }) {
  const typed = new Set([...levels.flatMap(({ labels }) => labels), ...notRated].map(({ text }) => loosely(text)));
  // An added level must not catch a label of the same text that now means something else.
  const unused = (name) => (typed.has(loosely(name)) ? `${name} (unused)` : isNumber(name) ? Number(name) : name);
  const members = levels.map(({ name, labels }) => [
    name,
    labels.length ? labels.map(({ label }) => label) : [unused(name)],
  ]);
  const merged = members.filter(([name, labels]) => labels.length > 1 || String(labels[0]) !== name);
  return {
    ...SCALES[scale]?.options,
    levels: listsLevels ? members.flatMap(([, labels]) => labels) : undefined,
    merge: merged.length ? Object.fromEntries(merged) : undefined,
    parents: scale === "tree" ? parentsOf(levels) : hasPaths ? {} : undefined,
    off_scale: scale === "ordinal" ? members.flatMap(([, labels], i) => (levels[i].isGrade ? [] : labels)) : undefined,
    unit,
  };
}
