// What follows from one way's work: the calls to make, their replies, and the levels.

import { ANALYSES } from "./analyses.js";
import { replyTo } from "./api.js";
import { NO_EDITS, levelsOf, typedWords } from "./levels.js";
import { readingOf } from "./reading.js";
import { standingRequest } from "./state.js";
import { typedRequest } from "./typed.js";

export function studyOf(work) {
  const { settings } = work;
  const reading = readingOf(work);
  const topics = reading.found?.questions.map((question) => topicOf(question, settings)) ?? [];
  const topic = topics.find(({ question }) => question.name === settings.question) ?? topics[0];
  const study = { work, settings, ...reading, topics, ...topic };

  const standing = standingRequest(work);
  const wordCalls = topics.flatMap(({ words }) => words.map(callOnWord));
  const isRead = topic && !study.obstacle && wordCalls.every((call) => replyTo(call).status !== "waiting");
  const isReady = () => typedRequest(work) || (isRead && !firstUnsettled(study, standing.analysis));
  const asked = standing && isReady() ? standing : undefined;
  const resultCall = asked && callTo(asked.analysis, "text/html", study);
  const downloadCall = asked?.download && callTo(asked.download.endpoint, asked.download.accept, study);
  const calls = [...reading.calls, ...wordCalls, resultCall, downloadCall].filter(Boolean);
  return { ...study, asked, calls, resultCall, result: replyTo(resultCall), download: replyTo(downloadCall) };
}

// A question with what the person has said of it.
function topicOf(question, settings) {
  const own = (byName) => (Object.hasOwn(byName, question.name) ? byName[question.name] : undefined);
  const edits = own(settings.edits) ?? NO_EDITS;
  const scale = own(settings.scales);
  const words = (scale ?? question.scale) === "ordinal" ? typedWords(edits) : [];
  const doubted = words.filter((word) => replyTo(callOnWord(word)).json?.questions[0]?.off_scale.length);
  const off_scale = [...question.off_scale, ...doubted];
  return { question, edits, words, scheme: levelsOf({ ...question, off_scale }, edits, scale) };
}

// The server knows which names suggest no grade, so a typed name goes to it as the one label of a small sheet.
function callOnWord(word) {
  const cell = `"${word.replaceAll('"', '""')}"`;
  const files = [new File([`a,b\n${cell},${cell}\n`], "level.csv")];
  const options = { format: "wide", header: true, missing: [""], columns: { subject: [], raters: ["a", "b"] } };
  return { endpoint: "inspect", accept: "application/json", dataId: word, files, options };
}

// A question that the person must say more of before the analysis can run.
export const firstUnsettled = (study, analysis) =>
  [study, ...(ANALYSES[analysis].topics?.(study) ?? [])].find(({ scheme }) => scheme.unsettled);

// What the person has seen and checked is what is analysed.
function callTo(endpoint, accept, study) {
  if (!study.upload) return { endpoint, accept, json: plain(typedRequest(study.work)) };
  const options = plain({ ...study.options, ...ANALYSES[endpoint].options(study) });
  return { ...study.upload, endpoint, accept, options };
}

const plain = (options) => JSON.parse(JSON.stringify(options));
