// The two sides of a comparison: two groups, two questions, or two sets of raters.

import { levelOptions } from "./levels.js";
import { rolesIn } from "./roles.js";

// The ways to form the sides that a study allows. Each has an `id`, a `name`, the `items` to pick a side from, and
// `side`, which gives the request's fields for what was picked.
export function waysToCompare(study) {
  const { found, topics, question } = study;
  if (["regions", "preferences"].includes(question.holds)) return [];
  const ofGroups = Object.entries(found.field_values ?? {})
    .filter(([column]) => study.whole.fields.includes(column))
    .map(([column, values]) => ({
      id: `column ${column}`,
      name: `Two groups, by ${column}`,
      column,
      items: values.filter((value) => value !== ""),
      side: ([group]) => ({ group }),
    }));
  const alike = topics.filter((topic) => haveOneScale(topic, study)).map((topic) => topic.question.name);
  const ofQuestions = { id: "questions", name: "Two questions", items: alike, side: ([question]) => ({ question }) };
  const { gold, candidates } = rolesIn(study);
  const people = found.raters.filter((rater) => rater !== gold && !candidates.includes(rater));
  const ofRaters = {
    id: "raters",
    name: "Two sets of raters",
    items: people,
    perSide: 2,
    side: (raters) => ({ raters }),
  };
  return [...ofGroups, ofQuestions, ofRaters].filter(({ items, perSide = 1 }) => items.length > perSide);
}

// One request has one list of levels, so two questions can be compared only if they were given the same.
function haveOneScale(...topics) {
  const [first, second] = topics.map(({ scheme, question }) =>
    JSON.stringify([
      question.holds === "regions",
      levelOptions(scheme),
      scheme.notRated.map(({ text }) => text).sort(),
    ]),
  );
  return first === second;
}

// What was picked, as far as the study still has it. `sides` are the request's, and absent until both are picked.
export function comparisonOf(study) {
  const { comparison } = study.settings;
  const way = waysToCompare(study).find(({ id }) => id === comparison?.by);
  // Two groups are those of the breakdown, so they go when it does.
  if (!way || (way.column && (String(study.groups) !== way.column || study.settings.dates.period))) return {};
  const [a, b] = [comparison.a, comparison.b].map((picked) => picked.filter((item) => way.items.includes(item)));
  const isPicked = Math.min(a.length, b.length) >= (way.perSide ?? 1) && String(a) !== String(b);
  return { way, a, b, sides: isPicked ? { a: way.side(a), b: way.side(b) } : undefined };
}
