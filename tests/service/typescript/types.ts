// Each line compiles only while the spec types it. tsc fails on a @ts-expect-error that meets no error.
import createClient from "openapi-fetch";
import type { components, paths } from "./kappa.js";

type Schemas = components["schemas"];
const client = createClient<paths>({ baseUrl: "http://127.0.0.1:8000" });
const study = { levels: ["yes", "no"], table: [[60, 10], [15, 15]] };

const { data: estimate } = await client.POST("/v1/cohen", { body: study });
const headline: number | null = estimate!.headlines[0].value;
const codes: Schemas["WarningCode"][] = estimate!.warnings.map((warning) => warning.code);
// @ts-expect-error: a misspelt warning
estimate!.warnings.some((warning) => warning.code === "smal_sample");
// @ts-expect-error: a verdict on a candidate, and not on a bar
estimate!.test?.verdict === "worse";
// @ts-expect-error: no such scale
const scale: Schemas["Scale"] = "ordered";
// @ts-expect-error: no such verdict
const verdict: Schemas["Candidate"]["verdict"] = "fine";

const { error } = await client.POST("/v1/cohen", { body: { table: study.table } });
const fault: Schemas["ErrorCode"] = error!.errors[0].code;

const records: Schemas["RatingRecord"][] = ["ann", "bo"].map((rater) => ({ subject: 1, rater, label: "yes" }));
const { data: batch } = await client.POST("/v1/batch", {
  body: {
    requests: [
      { endpoint: "cohen", body: study },
      { endpoint: "subjects", body: { questions: { tone: { records } } } },
      { endpoint: "icc", body: {} },
    ],
  },
});
const results = batch!.results.map((result) => {
  if (result.status !== 200) return result.body.errors[0].code;
  if (result.endpoint === "subjects") return result.body.subjects[0].by_question.tone;
  return result.endpoint === "cohen" ? result.body.kappa : result.body.headlines[0].value;
});
// @ts-expect-error: `tolerance` is no field of this request
const item: Schemas["BatchItem"] = { endpoint: "cohen", body: { ...study, tolerance: 1 } };

const sheet = await client.POST("/v1/cohen", { body: study, headers: { Accept: "text/csv" }, parseAs: "text" });
console.log(JSON.stringify({ headline, codes, fault, results, column: sheet.data!.split(",")[0] }));
