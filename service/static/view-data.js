// Step 1: files, pasted cells or a typed table.

import { button, form, numberInput, step } from "./controls.js";
import { h } from "./dom.js";
import { EXAMPLES } from "./examples.js";
import { ask, bringBack, correctData, state, update, useData } from "./state.js";
import { barField } from "./view-analysis.js";
import { planView } from "./view-plan.js";

const WAYS = {
  file: { name: "Upload files", view: filesView, yours: "files" },
  paste: { name: "Paste cells", view: cellsView, yours: "cells" },
  table: { name: "Type a 2 × 2 table", view: tableView, yours: "table" },
  plan: { name: "Plan a study", view: planView, yours: "plan" },
};
const MOST_ROWS_CORRECTED = 2;

export function dataView({ work, upload }) {
  const tab = ([way, { name }]) =>
    h(
      "label",
      null,
      h("input", {
        type: "radio",
        name: "way",
        checked: state.way === way,
        onchange: () => update({ way, focus: undefined }),
      }),
      name,
    );
  return step(
    { id: "data", number: 1, title: "Your ratings", gist: upload?.files.map(({ name }) => name).join(", ") },
    h(
      "fieldset",
      { class: "tabs" },
      h("legend", { class: "unseen" }, "How to give the ratings"),
      Object.entries(WAYS).map(tab),
    ),
    WAYS[state.way].view(work),
  );
}

export function examplesView() {
  const { replaced } = state.works[state.way];
  return h(
    "p",
    { id: "examples" },
    h("span", { class: "muted" }, "Try an example:"),
    EXAMPLES.map((example) => button(example.name, () => useExample(example))),
    replaced && button(`↩ Bring back my earlier ${WAYS[state.way].yours}`, bringBack, { id: "bring-back" }),
  );
}

// A Label Studio config goes in a part of its own. Other XML files hold ratings.
async function sorted(chosen) {
  const isConfig = async (file) => /\.xml$/i.test(file.name) && /<View[\s>]/.test(await file.slice(0, 2000).text());
  const marks = await Promise.all(chosen.map(isConfig));
  return { files: chosen.filter((_, i) => !marks[i]), config: chosen[marks.lastIndexOf(true)] };
}

function add({ files, config }) {
  const work = state.works.file;
  update({ way: "file" });
  correctData({ files: [...work.files, ...files], config: config ?? work.config });
}

// Other ratings start afresh, but a config and its export belong together, whichever comes first.
export async function dropFiles(chosen) {
  const given = await sorted(chosen);
  const { files, config } = state.works.file;
  if (!given.files.length || (config && !files.length)) add(given);
  else useData("file", given);
}

function filesView({ files, config }) {
  const all = [...files, config].filter(Boolean);
  const picker = (id, take) => {
    const onchange = ({ target }) => {
      const chosen = [...target.files];
      target.value = ""; // so that the same file can be chosen again, once it is fixed
      if (chosen.length) take(chosen);
    };
    return h("input", { id, class: "unseen", type: "file", multiple: true, onchange });
  };
  const remove = (file) =>
    all.length > 1
      ? correctData({ files: files.filter((other) => other !== file), config: config === file ? undefined : config })
      : useData("file", { files: [] });
  const item = (file) =>
    h(
      "li",
      null,
      h("span", null, file.name),
      button("✕", () => remove(file), { "aria-label": `Remove ${file.name}` }),
    );
  return h(
    "div",
    { id: "way-file" },
    h(
      "label",
      { id: "drop", class: all.length ? "small" : undefined },
      picker("file", dropFiles),
      h("strong", null, files.length ? "Start again with another file" : "Drop files here, or choose them"),
      !all.length &&
        h(
          "span",
          { class: "muted" },
          "A spreadsheet, a file for each rater, or the export of a labelling tool such as Label Studio, Argilla or doccano",
        ),
    ),
    all.length > 0 &&
      h(
        "ul",
        { id: "files" },
        all.map(item),
        h(
          "li",
          { class: "add" },
          h(
            "label",
            { class: "plain" },
            picker("more-files", (chosen) => sorted(chosen).then(add)),
            "Add a file",
          ),
        ),
      ),
    config &&
      !files.length &&
      h("p", { class: "muted" }, "This is a labelling config. Add the export that holds the ratings."),
  );
}

function cellsView({ text }) {
  const oninput = ({ target: { value } }) => {
    const rows = new Set(value.split("\n"));
    const isCorrection = text && text.split("\n").filter((row) => !rows.has(row)).length <= MOST_ROWS_CORRECTED;
    if (isCorrection) correctData({ text: value, isRead: false, name: undefined });
    else useData("paste", { text: value, isRead: false });
  };
  const placeholder = "item\tann\tbo\n1\tyes\tyes\n2\tno\tyes";
  return form(
    { id: "way-paste" },
    () => correctData({ isRead: true }),
    h("label", { for: "cells" }, "Cells from a spreadsheet, such as a row per subject and a column per rater"),
    h("textarea", {
      id: "cells",
      rows: 7,
      wrap: "off",
      spellcheck: "false",
      required: true,
      placeholder,
      value: text,
      oninput,
    }),
    h("button", null, "Read these cells"),
  );
}

function tableView({ counts, settings }) {
  const cell = (i, name) =>
    h(
      "td",
      null,
      numberInput(counts[i], (count) => correctData({ counts: counts.with(i, count) }), {
        min: 0,
        step: 1,
        required: true,
        "aria-label": name,
      }),
    );
  const heading = (scope, text) => h("th", { scope }, text);
  return form(
    { id: "way-table" },
    () => ask("report"),
    h(
      "table",
      null,
      h("tr", null, h("td"), heading("col", "Rater B: yes"), heading("col", "Rater B: no")),
      h("tr", null, heading("row", "Rater A: yes"), cell(0, "Both say yes"), cell(1, "A says yes, B says no")),
      h("tr", null, heading("row", "Rater A: no"), cell(2, "A says no, B says yes"), cell(3, "Both say no")),
    ),
    h("div", { class: "fields" }, barField(settings)),
    h("button", null, "Show the report"),
  );
}

function useExample({ way, data, settings, analysis = "report" }) {
  useData(way, { ...data, isExample: true }, settings);
  ask(analysis);
}
