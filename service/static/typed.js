// The requests that are typed into a form, and need no file. Each is undefined while its form is not filled in.

export const numberIn = (text) => (text === "" || text === undefined ? undefined : Number(text));

export function typedRequest({ counts, settings }) {
  if (!counts || counts.includes("")) return undefined;
  const [a, b, c, d] = counts.map(Number);
  return {
    levels: ["yes", "no"],
    raters: ["Rater A", "Rater B"],
    table: [
      [a, b],
      [c, d],
    ],
    null_kappa: numberIn(settings.bar),
  };
}
