// The requests that are typed into a form, and need no file. Each is undefined while its form is not filled in.

export const numberIn = (text) => (text === "" || text === undefined ? undefined : Number(text));

export const typedRequest = (work) => (work.plan ? planRequest(work) : work.counts && tableRequest(work));

function planRequest({ plan }) {
  const { areScores, kappa, shares, offsets, raters, aim, bar, halfWidth, reliability, areGrades, areFixed } = plan;
  if (!kappa || !(shares || areScores)) return undefined;
  const expected = areScores
    ? {
        icc: Number(kappa),
        offsets_share: offsets ? Number(`${offsets}e-2`) : undefined,
        raters_are: areFixed ? "fixed" : undefined,
      }
    : {
        kappa: Number(kappa),
        prevalence: shares
          .split(/[\s,;%]+/)
          .filter(Boolean)
          .map((percent) => Number(`${percent}e-2`)),
        weights: areGrades ? (aim === "raters" ? "quadratic" : "linear") : undefined,
      };
  if (aim === "raters") return { ...expected, reliability: numberIn(reliability) };
  const goal = aim === "bar" ? { null_kappa: numberIn(bar) } : { half_width: numberIn(halfWidth) };
  return { ...expected, n_raters: numberIn(raters), ...goal };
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
