// How a file is read, in stages: as it comes, with the person's roles, with their rows and groups, and as tags.
// Each stage is one call to `inspect` on top of the last, so a refused choice takes away only what rests on it.

import { faultsOf, replyTo } from "./api.js";
import { withRoles } from "./roles.js";

// The last reading of the same data stays on show while another is awaited or refused, so that it can be put right.
const lastReadings = new WeakMap();

// `found` is what the file holds, and `options` pin that reading. `obstacle` is a stage that is awaited or refused.
export function readingOf(work) {
  const { settings } = work;
  const upload = uploadOf(work);
  const calls = [];
  if (!upload) return { calls };

  let known, obstacle;
  const inspect = (step, options) => {
    const call = { ...upload, endpoint: "inspect", accept: "application/json", options };
    const reply = replyTo(call);
    calls.push(call);
    obstacle = reply.json && !faultsOf(reply).length ? undefined : { step, reply, options };
    return reply.json && { found: reply.json, options: { ...options, ...reply.json.reading?.options } };
  };

  known = inspect("reading", { ...settings.reading, missing: missingOf(settings) });
  const roles = settings.roles.filter(([name]) => known?.found.columns.some((column) => column.name === name));
  if (roles.length) {
    const options = withRoles(known.options, roles, known.found);
    known = inspect("reading", options) ?? { ...known, options };
  }
  const whole = known?.found; // before any rows are left out
  const selection = known && selectionOf(settings, known);
  if (!obstacle && selection.options) {
    const selected = inspect("analysis", selection.options);
    if (!obstacle) known = selected;
  }
  const isTagged = ({ name, holds }) => settings.scales[name] === "tags" && holds !== "sets";
  if (!obstacle && known.found.questions.some(isTagged)) {
    const asTags = inspect("scheme", { ...known.options, multi_label: true })?.found.questions ?? [];
    const either = (question) => (isTagged(question) && asTags.find(({ name }) => name === question.name)) || question;
    known = { ...known, found: { ...known.found, questions: known.found.questions.map(either) } };
  }

  const last = lastReadings.get(work)?.id === work.id ? lastReadings.get(work) : undefined;
  const shown = last && (!known || obstacle?.reply.status === "waiting") ? last : { ...known, whole, id: work.id };
  if (shown.found) lastReadings.set(work, shown);
  const { groups, filter } = shown.found ? selectionOf(settings, shown) : {};
  return { upload, calls, obstacle, found: shown.found, whole: shown.whole, options: shown.options, groups, filter };
}

function uploadOf({ id: dataId, files, config, text, isRead, name = "pasted cells.tsv" }) {
  if (files?.length) return { dataId, files, config };
  return isRead ? { dataId, files: [Object.assign(new File([text], name), { pasted: text })] } : undefined;
}

// Only a blank is not rated unasked. "NA" may be a level, so it is listed with the other labels.
export const missingOf = ({ reading, notRated }, marked = []) => [
  ...new Set(["", ...(reading.missing ?? []), ...notRated.split(",").map((word) => word.trim()), ...marked]),
];

// The groups and the filter that name columns which the file has. `options` are absent where they change nothing.
function selectionOf(settings, { found, options }) {
  const exists = (name) => found.fields.includes(name) || found.columns.some((column) => column.name === name);
  const { group = [], ignore, ...columns } = options.columns ?? {};
  const groups = (settings.groups ?? [group].flat()).filter(exists);
  const filter = exists(settings.filter?.column) ? settings.filter : undefined;
  const where = filter?.values.length ? { ...options.where, [filter.column]: filter.values } : undefined;
  if (!where && !groups.length && ![group].flat().length) return { groups, filter };
  columns.group = groups.length ? groups : undefined;
  columns.ignore = ignore && [ignore].flat().filter((name) => !groups.includes(name));
  const dates = groups.length ? settings.dates : {};
  return { groups, filter, options: { ...options, ...dates, columns, where: where ?? options.where } };
}
