// In step 1: a study to plan, before there are any ratings.

import { field, form, numberInput, select, tick } from "./controls.js";
import { h } from "./dom.js";
import { ask, correctData } from "./state.js";

const AIMS = [
  [undefined, "An interval this narrow"],
  ["bar", "To show that a bar is cleared"],
  ["raters", "A vote or mean this reliable"],
];
const RATINGS = [
  [undefined, "Labels or grades"],
  ["scores", "Scores, such as measurements"],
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
  const { areScores, aim } = plan;
  const forRaters = aim === "raters";
  const goals = {
    bar: () => number("The bar", "bar", { min: 0, max: 0.99, placeholder: "Such as 0.6" }),
    raters: () => number("The reliability wanted", "reliability", { min: 0.01, max: 0.99, placeholder: "Such as 0.8" }),
    width: () =>
      number(`${areScores ? "ICC" : "Kappa"}, plus or minus`, "halfWidth", {
        min: 0.001,
        max: 1,
        placeholder: "Such as 0.1",
      }),
  };
  const ticked = (label, name) => tick("checkbox", label, plan[name] ?? false, (value) => set({ [name]: value }));
  const grades = forRaters
    ? "The levels are grades in this order, to be averaged, and the kappa has quadratic weights"
    : "The levels are grades in this order, where a near miss counts for something";
  const offsets = { min: 0, max: 99, placeholder: "0", required: false };
  return form(
    { id: "way-plan" },
    () => ask("sample-size"),
    h(
      "div",
      { class: "fields" },
      field(
        "The ratings will be",
        select(areScores, RATINGS, (areScores) => set({ areScores })),
      ),
      number(`The ${areScores ? "ICC" : "kappa"} that you expect`, "kappa", {
        min: 0,
        max: 0.99,
        placeholder: "Such as 0.7",
      }),
      !areScores && field("Each level's share, in percent", shares),
      areScores && !forRaters && number("Percent of the error from strict or lenient raters", "offsets", offsets),
      !forRaters && number("Raters for each subject", "raters", { min: 2, step: 1, placeholder: "2", required: false }),
      field(
        "The aim",
        select(aim, AIMS, (aim) => set({ aim })),
      ),
      goals[aim ?? "width"](),
    ),
    !areScores && ticked(grades, "areGrades"),
    areScores && !forRaters && ticked("The interval need hold only for these raters, not others like them", "areFixed"),
    h("div", { class: "row actions" }, h("button", null, forRaters ? "How many raters?" : "How many subjects?")),
  );
}
