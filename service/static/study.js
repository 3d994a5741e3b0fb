// What follows from one way's work: the calls to make, their replies, and the levels.

import { ANALYSES } from "./analyses.js";
import { replyTo } from "./api.js";
import { NO_EDITS, levelsOf } from "./levels.js";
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
  const isReady = () => typedRequest(work) || (topic && !study.obstacle && !firstUnsettled(study, standing.analysis));
  const asked = standing && isReady() ? standing : undefined;
  const resultCall = asked && callTo(asked.analysis, "text/html", study);
  const downloadCall = asked?.download && callTo(asked.download.endpoint, asked.download.accept, study);
  const calls = [...reading.calls, resultCall, downloadCall].filter(Boolean);
  return { ...study, asked, calls, resultCall, result: replyTo(resultCall), download: replyTo(downloadCall) };
}

// A question with what the person has said of it.
function topicOf(question, settings) {
  const own = (byName) => (Object.hasOwn(byName, question.name) ? byName[question.name] : undefined);
  const edits = own(settings.edits) ?? NO_EDITS;
  return { question, edits, scheme: levelsOf(question, edits, own(settings.scales)) };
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
