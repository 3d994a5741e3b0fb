// The requests that are typed into a form, and need no file. Each is undefined while its form is not filled in.

export const numberIn = (text) => (text === "" || text === undefined ? undefined : Number(text));

export const typedRequest = (work) => (work.plan ? planRequest(work) : work.counts && tableRequest(work));

function planRequest({ plan: { kappa, shares, raters, aim, bar, halfWidth, areGrades } }) {
  if (!kappa || !shares) return undefined;
  return {
    kappa: Number(kappa),
    prevalence: shares
      .split(/[\s,;%]+/)
      .filter(Boolean)
      .map((percent) => Number(`${percent}e-2`)),
    n_raters: numberIn(raters),
    weights: areGrades ? "linear" : undefined,
    ...(aim === "bar" ? { null_kappa: numberIn(bar) } : { half_width: numberIn(halfWidth) }),
  };
}

function tableRequest({ counts, settings }) {
  if (counts.includes("")) return undefined;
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
