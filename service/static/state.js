// Everything that the person has given or chosen. The page is drawn from this, and from the answers to it.

const freshSettings = () => ({
  reading: {}, // the options that say how to read the file
  notRated: "",
  roles: [], // pairs of a column and the role that it was given, which are laid over the reading
  gold: undefined, // this and the candidates are raters who have no column of their own
  candidates: [],
  groups: undefined, // the columns to break down by
  dates: {}, // the options that say how to read the dates in those columns
  filter: undefined, // {column, values}: the rows to keep
  question: undefined,
  scales: {}, // by question
  edits: {}, // to the levels, by question
  bar: "",
  margin: "",
  baseline: undefined,
  overlap: undefined,
  radius: "",
  ratersAreSampled: undefined,
  comparison: undefined, // {by, a, b}
});

// Each way of giving ratings keeps its own work. `asked` is what a result was asked for, with the settings of the time.
const freshWork = (data) => ({
  id: Math.random(),
  settings: freshSettings(),
  bySheet: {}, // the settings of a workbook's other sheets
  folded: [], // the ids of steps
  asked: undefined,
  replaced: undefined, // the work that this one took the place of
  ...data,
});

export const state = {
  way: "file",
  works: {
    file: freshWork({ files: [], config: undefined }),
    paste: freshWork({ text: "", isRead: false }),
    table: freshWork({ counts: ["", "", "", ""] }),
    plan: freshWork({ plan: {} }),
  },
  key: "",
  renaming: undefined,
  copied: undefined,
  focus: undefined, // the id of an element that takes the focus once it is drawn
};

export const currentWork = () => state.works[state.way];

const signatureOf = (work) => JSON.stringify([work.id, work.settings]);

// A result stands only while nothing that it rests on has changed.
export const standingRequest = (work) => (work.asked?.signature === signatureOf(work) ? work.asked : undefined);

export const changes = new EventTarget();

export function update(fields = {}) {
  Object.assign(state, fields);
  changes.dispatchEvent(new Event("change"));
}

export function changeSettings(fields, { askAgain = false } = {}) {
  const work = currentWork();
  const asked = askAgain && standingRequest(work);
  work.settings = { ...work.settings, ...fields };
  work.asked = asked ? { ...asked, signature: signatureOf(work) } : undefined;
  update({ renaming: undefined, focus: asked ? "outcome" : undefined });
}

// Another sheet holds other ratings, so each has its own settings.
export function useSheet(sheet, options) {
  const work = currentWork();
  work.bySheet[JSON.stringify(work.settings.reading.sheet)] = work.settings;
  const kept = work.bySheet[JSON.stringify(sheet)] ?? freshSettings();
  changeSettings({ ...kept, reading: { ...options, ...kept.reading, sheet } });
}

// `download` is a file to fetch beside the result: {endpoint, accept, name}.
export function ask(analysis, download) {
  const work = currentWork();
  work.asked = { analysis, download, signature: signatureOf(work) };
  if (!download && (work.files || work.isRead)) work.folded = ["data", "reading", "scheme", "analysis"];
  changes.dispatchEvent(new Event("ask"));
  update({ focus: download ? undefined : "outcome" });
}

const isEmpty = ({ files, config, text, counts, plan }) =>
  !(files?.length || config || text || counts?.some(Boolean) || Object.values(plan ?? {}).some(Boolean));

// New ratings start afresh, so that no option of the last ones applies unseen. The person's own can be brought back.
export function useData(way, data, settings) {
  const last = state.works[way];
  const replaced = last.isExample || isEmpty(last) ? last.replaced : { ...last, replaced: undefined };
  state.works[way] = freshWork({ ...data, replaced });
  Object.assign(state.works[way].settings, settings);
  update({ way, renaming: undefined, focus: undefined });
}

export function bringBack() {
  const work = currentWork();
  state.works[state.way] = {
    ...work.replaced,
    replaced: work.isExample ? undefined : { ...work, replaced: undefined },
  };
  update({ renaming: undefined, focus: undefined });
}

// A correction to the same ratings, or one file more or fewer, keeps the settings.
export function correctData(data) {
  Object.assign(currentWork(), data, { id: Math.random(), isExample: false });
  update({ focus: undefined });
}
