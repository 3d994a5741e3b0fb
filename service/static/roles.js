// Which column or rater plays which part.

import { changeSettings } from "./state.js";

const ONE_COLUMN = ["rater", "question", "round", "cluster", "frequency", "gold", "polygon", "text"];
ONE_COLUMN.push("first", "second", "choice", "winner", "ranking", "first_length", "second_length");

// A role is given to a column of the sheet, or to a rater by name. Raters whom the present reading lacks have none.
export function rolesIn({ settings, found, options }) {
  const { gold, candidates = [] } = options.columns ?? {};
  const named = (name) => [...found.raters, ...found.models].find((rater) => String(rater) === name);
  return {
    gold: gold ?? named(settings.gold),
    candidates: [...new Set([...candidates, ...settings.candidates.map(named)])].filter((rater) => rater !== undefined),
  };
}

// While a reading is awaited or refused, a column shows the role that it was given.
export function roleOf({ name, role }, { settings, obstacle, groups }) {
  if (groups.includes(name)) return "group";
  const given = obstacle && settings.roles.findLast(([column]) => column === name)?.[1];
  return given ?? (role === "group" ? "ignore" : role);
}

// A group is a column that holds no ratings, and by which the answer is broken down.
export function giveRole(name, role, { settings, groups }) {
  const others = groups.filter((other) => other !== name);
  changeSettings({
    roles: [...settings.roles.filter(([column]) => column !== name), [name, role === "group" ? "ignore" : role]],
    ...((role === "group" || groups.includes(name)) && {
      groups: role === "group" ? [...others, name] : others,
      dates: {},
    }),
    ...(role === "gold" && { gold: undefined }),
  });
}

// A reading's options, with each of the pairs of a column and its role laid over them in turn.
export function withRoles({ question, ...options }, roles, found) {
  const place = (name) => found.columns.findIndex((column) => column.name === name);
  let columns = options.columns ?? {};
  for (const [name, role] of roles) {
    const formerGold = role === "gold" && columns.gold !== name ? columns.gold : undefined;
    const add = (names, more) => [names ?? [], more].flat().sort((a, b) => place(a) - place(b));
    columns = without(name, columns);
    columns[role] = ONE_COLUMN.includes(role) ? name : add(columns[role], name);
    if (formerGold && columns.raters) columns.raters = add(columns.raters, formerGold);
  }
  return { ...options, columns };
}

function without(name, columns) {
  const left = {};
  for (const [role, held] of Object.entries(columns)) {
    if (role === "questions" || role === "rounds") {
      const others = (byRater) => Object.fromEntries(Object.entries(byRater).filter(([, column]) => column !== name));
      left[role] = Object.fromEntries(Object.entries(held).map(([question, byRater]) => [question, others(byRater)]));
      continue;
    }
    const others = [held].flat().filter((column) => column !== name);
    // An empty subject says that each row is one.
    if (others.length || role === "subject") left[role] = ONE_COLUMN.includes(role) ? held : others;
  }
  return left;
}

const hasColumn = ({ found }, name) => found.format === "wide" && found.columns.some((column) => column.name === name);

// `role` is "gold", "candidates" or "raters".
export function assign(name, role, study) {
  const { settings, options } = study;
  const { gold, candidates = [] } = options.columns ?? {};
  if (hasColumn(study, name) || [gold, ...candidates].includes(name))
    return giveRole(name, role === "raters" && !hasColumn(study, name) ? "ignore" : role, study);
  changeSettings({
    gold: role === "gold" ? name : settings.gold === name ? undefined : settings.gold,
    candidates: [...settings.candidates.filter((other) => other !== name), ...(role === "candidates" ? [name] : [])],
  });
}
