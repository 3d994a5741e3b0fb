// In step 4: the two sides to compare.

import { comparisonOf, waysToCompare } from "./comparison.js";
import { chips, field, select } from "./controls.js";
import { h } from "./dom.js";
import { changeSettings } from "./state.js";

const SIDES = { a: "First", b: "Second" };

export function comparisonView(study) {
  const ways = waysToCompare(study);
  const { way, ...picked } = comparisonOf(study);
  const pickWay = (id) => {
    const { column, items = [], perSide } = ways.find((other) => other.id === id) ?? {};
    const [a, b] = perSide ? [[], []] : [items.slice(0, 1), items.slice(1, 2)];
    changeSettings({ comparison: id && { by: id, a, b }, ...(column && { groups: [column], dates: {} }) });
  };
  const set = (side, items) => changeSettings({ comparison: { ...study.settings.comparison, [side]: items } });
  const choices = (items) => items.map((item) => [item, String(item)]);
  const sideField = ([side, name]) => {
    if (!way.perSide)
      return field(
        `${name} side`,
        select(
          picked[side][0],
          [...(picked[side].length ? [] : [[undefined, "Choose"]]), ...choices(way.items)],
          (item) => set(side, [item]),
        ),
      );
    const free = way.items.filter((item) => !picked[side].includes(item));
    const add = (item) => set(side, [...picked[side], item]);
    return field(`${name} side`, select(undefined, [[undefined, "Add two raters or more"], ...choices(free)], add));
  };
  const sideChips = ([side, name]) =>
    picked[side].length > 0 &&
    chips(`${name} side:`, picked[side], `Take off the ${name.toLowerCase()} side`, (gone) =>
      set(
        side,
        picked[side].filter((item) => item !== gone),
      ),
    );
  return (
    ways.length > 0 &&
    h(
      "div",
      { id: "comparison" },
      h(
        "div",
        { class: "fields" },
        field(
          "Test a difference between",
          select(way?.id, [[undefined, "Nothing"], ...ways.map(({ id, name }) => [id, name])], pickWay),
        ),
        way && Object.entries(SIDES).map(sideField),
      ),
      way?.perSide && Object.entries(SIDES).map(sideChips),
    )
  );
}
