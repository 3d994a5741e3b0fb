// In step 1: a study to plan, before there are any ratings.

import { field, form, numberInput, select, tick } from "./controls.js";
import { h } from "./dom.js";
import { ask, correctData } from "./state.js";

const AIMS = [
  [undefined, "An interval this narrow"],
  ["bar", "To show that a bar is cleared"],
];

export function planView({ plan }) {
  const set = (fields) => correctData({ plan: { ...plan, ...fields } });
  const number = (label, name, props) =>
    field(
      label,
      numberInput(plan[name], (value) => set({ [name]: value }), { required: true, ...props }),
    );
  const shares = h("input", {
    type: "text",
    value: plan.shares ?? "",
    oninput: ({ target }) => set({ shares: target.value }),
    required: true,
    pattern: String.raw`\s*\d*\.?\d+\s*%?([\s,;]+\d*\.?\d+\s*%?)+[\s,;]*`,
    title: "Two or more percentages, such as 70, 20, 10",
    placeholder: "Such as 70, 20, 10",
  });
  return form(
    { id: "way-plan" },
    () => ask("sample-size"),
    h(
      "div",
      { class: "fields" },
      number("The kappa that you expect", "kappa", { min: 0, max: 0.99, placeholder: "Such as 0.7" }),
      field("Each level's share, in percent", shares),
      number("Raters for each subject", "raters", { min: 2, step: 1, placeholder: "2", required: false }),
      field(
        "The aim",
        select(plan.aim, AIMS, (aim) => set({ aim })),
      ),
      plan.aim === "bar"
        ? number("The bar", "bar", { min: 0, max: 0.99, placeholder: "Such as 0.6" })
        : number("Kappa, plus or minus", "halfWidth", { min: 0.001, max: 1, placeholder: "Such as 0.1" }),
    ),
    tick(
      "checkbox",
      "The levels are grades in this order, where a near miss counts for something",
      plan.areGrades ?? false,
      (areGrades) => set({ areGrades }),
    ),
    h("div", { class: "row actions" }, h("button", null, "How many subjects?")),
  );
}
