// The page's few kinds of control.

import { h } from "./dom.js";
import { currentWork, update } from "./state.js";

export const button = (text, onclick, props) =>
  h("button", { type: "button", class: "plain", onclick, ...props }, text);

export const field = (label, control) => h("label", { class: "field", key: label }, h("span", null, label), control);

// `choices` are pairs of a value and its text.
export function select(value, choices, onPick, props) {
  const place = Math.max(
    0,
    choices.findIndex(([choice]) => choice === value),
  );
  return h(
    "select",
    { value: String(place), onchange: (event) => onPick(choices[event.target.value][0]), ...props },
    choices.map(([, text], i) => h("option", { value: String(i) }, text)),
  );
}

export const textInput = (value, onChange, props) =>
  h("input", {
    type: "text",
    value: value ?? "",
    onchange: (event) => onChange(event.target.value.trim(), event.target),
    ...props,
  });

export const numberInput = (value, onInput, props) =>
  h("input", {
    type: "number",
    step: "any",
    value: value ?? "",
    oninput: (event) => onInput(event.target.value),
    ...props,
  });

export const tick = (type, label, checked, onChange, props) =>
  h(
    "label",
    { class: "tick" },
    h("input", { type, checked, onchange: (event) => onChange(event.target.checked), ...props }),
    h("span", null, label),
  );

export function form(props, onSubmit, ...children) {
  const onsubmit = (event) => {
    event.preventDefault();
    onSubmit(event.target);
  };
  return h("form", { autocomplete: "off", onsubmit, ...props }, children);
}

// Chosen items, each with a button that takes it away. `verb` says what that does.
export const chips = (title, items, verb, onRemove) =>
  h(
    "p",
    { class: "row chips", key: title },
    title,
    items.map((item) => button(`${item} ✕`, () => onRemove(item), { key: item, "aria-label": `${verb} ${item}` })),
  );

// A finished step is folded to its `gist`. It unfolds when the person opens it, or when it needs them.
export function step({ id, number, title, gist, needsAttention }, ...children) {
  const work = currentWork();
  const others = () => work.folded.filter((other) => other !== id);
  if (needsAttention) work.folded = others();
  const open = !work.folded.includes(id);
  const ontoggle = ({ target }) => {
    work.folded = target.open ? others() : [...others(), id];
    update();
  };
  const heading = h("h2", { id: `${id}-title` }, h("span", null, number), title);
  return h(
    "details",
    { id, class: "step", ".open": open, ontoggle },
    h("summary", null, heading, !open && h("small", null, gist)),
    children,
  );
}

export const counted = (n, noun) => `${n.toLocaleString("en")} ${noun}${n === 1 ? "" : "s"}`;
