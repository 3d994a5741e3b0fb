// Made-up ratings. Each digit of a row is one rater's level, and a dot is a gap.

import { NO_EDITS } from "./levels.js";

const sheet = (raters, levels, rows) =>
  [["item", ...raters], ...rows.split(" ").map((row, i) => [i + 1, ...[...row].map((digit) => levels[digit] ?? "")])]
    .map((cells) => cells.join("\t"))
    .join("\n");

// Each phase has two raters' counts of yes and yes, yes and no, no and yes, and no and no.
function inPhases(phases) {
  const pairs = ["yes\tyes", "yes\tno", "no\tyes", "no\tno"];
  const rows = Object.entries(phases).flatMap(([phase, counts]) =>
    counts.flatMap((count, i) => Array(count).fill(`${phase}\t${pairs[i]}`)),
  );
  return ["item\tphase\tAnn\tBo", ...rows.map((row, i) => `${i + 1}\t${row}`)].join("\n");
}

// For each system, how many answers got each set of verdicts from Ann and two prompts. Ann left most unchecked.
function spotChecked(systems) {
  const verdicts = (letters) => [...letters].map((letter) => ({ p: "pass", f: "fail" })[letter] ?? "").join("\t");
  const rows = Object.entries(systems).flatMap(([system, counts]) =>
    Object.entries(counts).flatMap(([letters, count]) => Array(count).fill(`${system}\t${verdicts(letters)}`)),
  );
  return ["item\tsystem\tAnn\told prompt\tnew prompt", ...rows.map((row, i) => `${i + 1}\t${row}`)].join("\n");
}

// Three systems meet in turn. Each word has the votes of Ann, Bo, Cy and the model on one question: 1 or 2 for the
// first or the second system of the pair, or 0 for a tie. Bo sees each pair the other way round, and the model in both
// orders; a 3 is its vote for whichever it saw first.
function pairwiseVotes(questions) {
  const pairs = ["large medium", "medium small", "small large"].map((pair) => pair.split(" "));
  const rows = questions.split(" ").flatMap((votes, i) =>
    ["Ann", "Bo", "Cy", "model", "model"].map((rater, place) => {
      const [pair, vote] = [pairs[i % 3], votes[Math.min(place, 3)]];
      const shown = place === 1 || place === 4 ? pair.toReversed() : pair;
      const winner = vote === "0" ? "tie" : vote === "3" || pair[vote - 1] === shown[0] ? "model_a" : "model_b";
      return [i + 1, rater, ...shown, winner].join("\t");
    }),
  );
  return ["question\tjudge\tmodel_a\tmodel_b\twinner", ...rows].join("\n");
}

const pasted = (name, text) => ({ way: "paste", data: { name: `${name}.tsv`, text, isRead: true } });

// COCO's run-length code of a disc in a square image: the unmarked and the marked pixels in turn, down each column.
function disc(side, [x, y, radius]) {
  const counts = [0];
  for (let pixel = 0; pixel < side * side; pixel++) {
    const isInside = (Math.floor(pixel / side) - x) ** 2 + ((pixel % side) - y) ** 2 < radius ** 2;
    if (isInside !== (counts.length % 2 === 0)) counts.push(0);
    counts[counts.length - 1]++;
  }
  return { size: [side, side], counts };
}

// Three raters mark an organ in every scan, and a lesion in some. Cy brushes lesions generously, and Bo misses a few.
function brushedScans(nScans) {
  const marked = (scan, rater) => {
    const slip = (n) => 1.5 * Math.sin(7 * scan + 11 * rater * n + n);
    const regions = [{ label: "organ", mask: disc(96, [44 + slip(1), 50 + slip(2), 26 + (scan % 7) + slip(3)]) }];
    const lesion = [25 + ((13 * scan) % 45) + slip(4), 30 + ((7 * scan) % 35) + slip(5), rater === 2 ? 11 : 8];
    const hasLesion = scan % 3 > 0 && !(rater === 1 && scan % 8 === 2);
    return hasLesion ? [...regions, { label: "lesion", mask: disc(96, lesion) }] : regions;
  };
  const records = Array.from({ length: nScans }, (_, scan) =>
    ["Ann", "Bo", "Cy"].map((rater, i) => ({ subject: `scan ${scan + 1}`, rater, regions: marked(scan, i) })),
  );
  return new File([JSON.stringify({ records: records.flat() })], "masks example.json");
}

const severity = ["none", "mild", "moderate", "severe"];

const helpfulness = ["poor", "fair", "good"];

const TRANSCRIPTS = `clip	Ann	Bo	Cy
1	please move my flight to Tuesday	please move my flight to Thursday	please move my flight to Tuesday
2	I was charged twice	I was charged twice	I was charged twice
3	the parcel never arrived	the parcel never arrived	the pass will never arrive
4	can I speak to a person	can I speak to a person	can I speak to the person
5	my number is fifteen forty	my number is fifty fourteen	my number is fifteen fourteen
6	thanks that is all for today	thanks that's all for today	thanks that is all for today
7	the screen stays black	the screen stays black	the screen stays blank
8	cancel the second order	cancel the second order	cancel the second order
9	it is too late to collect it	it is too late to correct it	it's too late to collect it
10	where do I enter the code	where do I enter the code	where do I enter the code
11	send it to my work address	send it to my work address	send it to my old address
12	I forgot my password again	I forgot my password again	I've forgotten my password again`;

// An example fills in one `way` with `data` and `settings`, and asks for its `analysis`, or else for the report.
export const EXAMPLES = [
  { name: "The prevalence paradox", way: "table", data: { counts: ["88", "5", "5", "2"] } },
  {
    name: "Four raters, graded severity",
    settings: {
      scales: { rating: "ordinal" },
      edits: { rating: { ...NO_EDITS, order: severity, confirmed: severity } },
    },
    ...pasted(
      "severity example",
      sheet(
        ["Ann", "Bo", "Cy", "Dee"],
        severity,
        "0000 0001 1112 2223 3333 0000 1111 1212 2233 0011 3333 2122 0000 1012 2222 3233 0101 1112 0000 2323 1122 0001 " +
          "3333 2223 1111 0000 1213 2222 0012 3323 1102 0001 2233 1112 0000 3333 2112 0101 1122 2223 0000 1111 3233 0002",
      ),
    ),
  },
  {
    name: "Sentiment, with gaps",
    ...pasted(
      "sentiment example",
      sheet(
        ["Ann", "Bo", "Cy"],
        ["negative", "neutral", "positive"],
        "222 000 12. 0.0 .22 111 210 00. 222 .11 011 2.2 000 121 22. .00 112 222 0.1 000 22. 101 .22 000 212 11. 222 0.0",
      ),
    ),
  },
  {
    name: "A model judge, spot-checked",
    analysis: "judges",
    settings: {
      roles: [
        ["system", "ignore"],
        ["old prompt", "candidates"],
        ["new prompt", "candidates"],
      ],
      baseline: "old prompt",
      groups: ["system"],
    },
    ...pasted(
      "model judge example",
      spotChecked({
        terse: { ppp: 70, pfp: 2, pff: 2, fpp: 3, fpf: 6, fff: 17, _pp: 1022, _pf: 84, _fp: 28, _ff: 266 },
        wordy: { ppp: 58, pfp: 1, pff: 1, fpp: 16, fpf: 8, fff: 16, _pp: 1036, _pf: 112, _fp: 14, _ff: 238 },
      }),
    ),
  },
  {
    name: "Which answer is better?",
    settings: { candidates: ["model"] },
    ...pasted(
      "preferences example",
      pairwiseVotes(
        "1111 1111 2222 1013 2222 2222 2222 1103 2223 1111 0003 2202 0103 1111 1111 1111 1211 2222 2203 1111 2222 " +
          "1111 2023 2222 1111 1111 0223 2123 1011 2222 1111 0000 2222 1101 2222 2122 0001 1113 2222 2222 1111 1013 " +
          "1111 1111 2222 1113 2203 2222",
      ),
    ),
  },
  {
    name: "A tree of topics",
    settings: { scales: { rating: "tree" } },
    ...pasted(
      "topics example",
      sheet(
        ["Ann", "Bo", "Cy"],
        ["billing > refund", "billing > charged twice", "delivery > late", "delivery > lost", "praise"],
        "000 010 111 222 232 333 444 001 223 444 110 333 222 000 323 444 101 222 042 332 000 444 223 111 011 333 222 " +
          "414 000 233 100 444 222 113 322 000 444 111 233 222 001 444",
      ),
    ),
  },
  {
    name: "Grades, and “cannot tell”",
    settings: {
      scales: { rating: "ordinal" },
      edits: { rating: { ...NO_EDITS, order: helpfulness, confirmed: helpfulness, placed: [["cannot tell", false]] } },
    },
    ...pasted(
      "helpfulness example",
      sheet(
        ["Ann", "Bo"],
        [...helpfulness, "cannot tell"],
        "00 11 22 33 01 12 22 03 11 21 00 33 22 10 11 31 22 00 12 33 11 22 01 00 22 30 11 21 22 00 33 11 12 22 00 " +
          "13 22 11 00 21 22 33 11 00 22",
      ),
    ),
  },
  { name: "Transcripts", settings: { reading: { scale: "text" } }, ...pasted("transcripts example", TRANSCRIPTS) },
  { name: "Masks on scans", way: "file", data: { files: [brushedScans(24)] } },
  {
    name: "Before and after training",
    analysis: "compare",
    settings: { groups: ["phase"], comparison: { by: "column phase", a: ["after"], b: ["before"] } },
    ...pasted("training example", inPhases({ before: [30, 11, 13, 26], after: [39, 3, 4, 34] })),
  },
  {
    name: "Planning a study",
    analysis: "sample-size",
    way: "plan",
    data: { plan: { kappa: "0.7", shares: "70, 20, 10", raters: "3", halfWidth: "0.1" } },
  },
];
