// The result, its downloads, and the same request as commands.

import { ANALYSES } from "./analyses.js";
import { urlOf } from "./api.js";
import { asCurl, asPython } from "./commands.js";
import { button } from "./controls.js";
import { h } from "./dom.js";
import { ask, state, update } from "./state.js";
import { statusView } from "./view-status.js";

const WORKBOOK = "application/vnd.openxmlformats-officedocument.spreadsheetml.sheet";
// The forms in which each kind of download comes.
const FORMATS = {
  list: [
    { accept: WORKBOOK, ending: "xlsx", label: (holds) => `${holds} (Excel)` },
    { accept: "text/csv", ending: "csv", label: (holds) => `${holds} (CSV)` },
  ],
  chart: [{ accept: "image/svg+xml", ending: "svg", label: (holds) => holds }],
  text: [{ accept: "text/markdown", ending: "md", label: (holds) => `${holds} (Markdown)` }],
};

// The server's page, under a shadow root: its styles stay its own, and unlike a frame it breaks well across paper.
class ServedPage extends HTMLElement {
  // A browser looks for a link's target only in the document itself.
  connectedCallback() {
    this.onclick = (event) => {
      const link = event.composedPath().find((node) => node.matches?.('a[href^="#"]'));
      const target = link && this.shadowRoot.getElementById(link.hash.slice(1));
      if (!target) return;
      event.preventDefault();
      target.tabIndex = -1;
      target.focus({ preventScroll: true });
      target.scrollIntoView();
    };
  }

  set page(page) {
    const parsed = new DOMParser().parseFromString(page, "text/html");
    (this.shadowRoot ?? this.attachShadow({ mode: "open" })).replaceChildren(
      parsed.querySelector("style"),
      ...parsed.body.children,
    );
  }
}
customElements.define("served-page", ServedPage);

export function save(blob, name) {
  const href = URL.createObjectURL(blob);
  Object.assign(document.createElement("a"), { href, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}

// A download is named for the ratings, the question and what it holds, so that no two share a name.
function fileName({ upload, topics, question, asked }, holds, ending) {
  const stem = upload?.files[0].name.replace(/\.[^.]*$/, "") ?? "agreement";
  const parts = [stem, topics.length > 1 && asked.analysis !== "batch" && question.name, holds.toLowerCase()];
  return `${parts
    .filter(Boolean)
    .join(" ")
    .replace(/[^\p{L}\p{M}\p{N}_]+/gu, "-")}.${ending}`;
}

export function resultView(study) {
  const { asked, result, resultCall, download } = study;
  const { analysis } = asked;
  if (result.status === "waiting") return statusView(result, study);
  if (result.status !== "answered") return h("div", { id: "outcome", tabindex: -1 }, statusView(result, study));
  const { title, downloads } = ANALYSES[analysis];
  const offered = downloads(study).filter(Boolean);
  const downloadButtons = ({ endpoint, holds, kind }) =>
    FORMATS[kind].map(({ accept, ending, label }) => {
      const name = fileName(study, kind === "chart" ? `${title} chart` : holds, ending);
      return button(label(holds), () => ask(analysis, { endpoint, accept, name }));
    });
  const command = (id, title, write) => {
    const text = write(urlOf(analysis), resultCall, Boolean(state.key));
    return [
      h(
        "div",
        { class: "row spread" },
        h("h3", null, title),
        button(state.copied === text ? "Copied" : "Copy", () => copy(id)),
      ),
      h("pre", { id, tabindex: 0 }, text),
    ];
  };
  return h(
    "section",
    { id: "result", "aria-labelledby": "outcome" },
    h(
      "div",
      { class: "row spread" },
      h("h2", { id: "outcome", tabindex: -1 }, title),
      button("Print", () => print()),
    ),
    h(
      "div",
      { id: "downloads", class: "row", role: "group", "aria-label": "Download" },
      h("span", { class: "muted" }, "Download:"),
      button("This page", () => save(result.blob, fileName(study, title, "html"))),
      offered.map(downloadButtons),
    ),
    offered.some(({ kind }) => kind === "list") &&
      h(
        "p",
        { id: "about-csv", class: "muted" },
        "Excel's file keeps your text unchanged. In the CSV, text that starts with = + - or @ has a ' put before it, so that no spreadsheet runs it as a formula.",
      ),
    statusView(download, study),
    h("served-page", { id: "report", ".page": result.text }),
    h(
      "details",
      { id: "commands" },
      h("summary", null, "For developers: the same request in code"),
      command("curl", "With curl", asCurl),
      command("python", "In Python", asPython),
    ),
  );
}

async function copy(id) {
  const source = document.getElementById(id);
  getSelection().selectAllChildren(source); // the clipboard needs HTTPS; a selection works anywhere
  await navigator.clipboard?.writeText(source.textContent).then(
    () => update({ copied: source.textContent }),
    () => {},
  );
}
