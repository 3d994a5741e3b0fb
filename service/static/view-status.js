// A reply that is not an answer: the wait, a refusal with its choices, a failure, or the want of a key.

import { cancel, faultsOf, sendAgain } from "./api.js";
import { button, counted, field, form } from "./controls.js";
import { h } from "./dom.js";
import { changeSettings, state, useSheet } from "./state.js";

const MOST_ERRORS = 3;
// For the refusals that speak only of options, which the page calls by other names.
const IN_THE_PAGES_WORDS = { "/period": "That column holds no dates, so a group can only be each value." };
const QUOTED = String.raw`"(?:[^"\\\x00-\x1f]|\\["\\/bfnrt]|\\u[0-9a-f]{4})*"`;
const SENTENCE = new RegExp(`(?:${QUOTED}|\`[^\`]*\`|[^.?!]|[.?!](?!\\s))+[.?!]?`, "g");

// Later sentences that name an option or an endpoint are for programmers. Users' own names stand in quotes, as JSON.
export function forPeople(message) {
  const sentences = message.match(SENTENCE) ?? [];
  const kept = sentences.filter(
    (sentence, i) => i === 0 || !/`|\/v1\//.test(sentence.replace(new RegExp(QUOTED, "g"), "")),
  );
  return kept
    .join("")
    .replace(new RegExp(`${QUOTED}|\``, "g"), (found) => (found === "`" ? "" : `“${JSON.parse(found)}”`));
}

export function statusView(reply, study) {
  return (
    reply && { waiting, refused, locked, failed }[faultsOf(reply).length ? "refused" : reply.status]?.(reply, study)
  );
}

// What stands in the way of reading the file is shown in the step whose controls can mend it.
export const obstacleView = (step, study) =>
  study.obstacle?.step === step && h("div", { id: "obstacle", tabindex: -1 }, statusView(study.obstacle.reply, study));

function waiting(reply) {
  const isUploading = reply.sent < 1 && reply.sent > 0;
  const words = isUploading
    ? `Uploading: ${Math.floor(100 * reply.sent)}%`
    : reply.isSlow
      ? "The server is taking a long time."
      : "Working…";
  return h(
    "div",
    { class: "busy" },
    h("progress", { key: isUploading, "aria-label": "Progress", ...(isUploading && { value: reply.sent }) }),
    h("span", { role: "status" }, words),
    button("Cancel", () => cancel(reply)),
  );
}

// Each of a choice's options goes to the setting that shows it.
function take({ question, period, date_order, radius, ...options }, { settings, obstacle }) {
  if (radius) return changeSettings({ radius: String(radius) }, { askAgain: true });
  const { reading, roles } = settings;
  if (options.sheet && String(options.sheet) !== String(reading.sheet)) return useSheet(options.sheet, options);
  const dates = { ...settings.dates, ...(period && { period }), ...(date_order && { date_order }) };
  const taken = { ...reading, ...options };
  // A choice's columns are a whole reading. They hold the roles that it was offered under, but never the groups.
  if (options.columns && settings.groups) taken.columns = { ...options.columns, group: undefined };
  const keepsRoles = !options.columns && !options.format;
  changeSettings(
    { question: question ?? settings.question, dates, reading: taken, roles: keepsRoles ? roles : [] },
    { askAgain: !obstacle },
  );
}

export function choicesView(choices, study) {
  return h(
    "div",
    { class: "choices" },
    choices.map(({ label, options, n_subjects, n_raters }) => {
      const size = [n_subjects && counted(n_subjects, "subject"), n_raters && counted(n_raters, "rater")];
      const text = [forPeople(label), " ", h("small", null, size.filter(Boolean).join(", "))];
      return button(text, () => take(options, study));
    }),
  );
}

function refused(reply, study) {
  const errors = faultsOf(reply);
  const choices = errors.find((error) => error.choices?.length)?.choices;
  return h(
    "div",
    { class: choices ? "problem question" : "problem", role: "alert" },
    h("strong", null, choices ? "Which is right?" : "This needs fixing first"),
    errors
      .slice(0, MOST_ERRORS)
      .map(({ pointer, message, row, excerpt }) => [
        h("p", null, IN_THE_PAGES_WORDS[pointer] ?? forPeople(message)),
        excerpt && h("pre", null, row ? `Row ${row}:  ${excerpt}` : excerpt),
      ]),
    errors.length > MOST_ERRORS && h("p", null, "There are more like these."),
    choices && choicesView(choices, study),
  );
}

const failed = ({ message }) =>
  h(
    "div",
    { class: "problem", role: "alert" },
    h("p", null, message),
    button("Try again", () => sendAgain("failed")),
  );

function locked() {
  const useKey = ({ elements }) => {
    state.key = elements.key.value;
    sendAgain("locked");
  };
  return form(
    { id: "key-form", class: "problem question" },
    useKey,
    h(
      "p",
      { role: "alert" },
      state.key
        ? "The server did not accept that key."
        : "This server asks for a key. Whoever runs it can give you one.",
    ),
    h(
      "div",
      { class: "row" },
      field("Access key", h("input", { id: "key", type: "password", required: true })),
      h("button", null, "Continue"),
    ),
  );
}
