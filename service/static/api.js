// Calls to the public API. A call is {endpoint, accept, dataId} with {json} or {files, config, options}.
// Replies are kept by what was asked, so the page cannot show the reply to anything else.

import { state, update } from "./state.js";

const SLOW_AFTER_MS = 15_000;
const replies = new Map();

const keyOf = (call) => JSON.stringify([call.endpoint, call.accept, call.dataId, call.json, call.options]);

export const urlOf = (endpoint) => new URL(`v1/${endpoint}`, document.baseURI).href;

// Its `status` is "waiting", "answered", "refused", "locked" (it needs a key) or "failed".
export const replyTo = (call) => call && (replies.get(keyOf(call)) ?? { status: "waiting", sent: 0 });

// A reading can be answered and still have something in its way.
export const faultsOf = (reply) => reply.errors ?? reply.json?.problems ?? [];

// Sends those of the calls that are new, and drops every other call.
export function keepOnly(calls) {
  const wanted = new Map(calls.map((call) => [keyOf(call), call]));
  for (const key of replies.keys()) if (!wanted.has(key)) drop(key);
  for (const [key, call] of wanted) if (!replies.has(key)) replies.set(key, send(call));
}

export function cancel(reply) {
  reply.request.abort();
  Object.assign(reply, { status: "failed", message: "Cancelled." });
  update();
}

export function sendAgain(...statuses) {
  for (const [key, reply] of replies) if (statuses.includes(reply.status)) drop(key);
  update();
}

function drop(key) {
  replies.get(key).request.abort();
  replies.delete(key);
}

// XMLHttpRequest, because fetch cannot report an upload's progress.
function send(call) {
  const request = new XMLHttpRequest();
  const reply = { status: "waiting", sent: 0, request };
  const note = (fields) => {
    if (reply.status !== "waiting") return;
    Object.assign(reply, fields);
    update();
  };
  request.open("POST", urlOf(call.endpoint));
  request.responseType = "blob";
  request.setRequestHeader("Accept", call.accept);
  if (state.key) request.setRequestHeader("Authorization", `Bearer ${state.key.replace(/[^!-~]/g, "")}`);
  request.upload.onprogress = (event) => note({ sent: event.loaded / event.total });
  request.onload = async () => note(await outcomeOf(request, call.accept));
  request.onerror = () =>
    note({ status: "failed", message: "The server could not be reached, or a file has changed since you chose it." });
  request.send(bodyOf(call));
  setTimeout(() => note({ isSlow: true }), SLOW_AFTER_MS);
  return reply;
}

function bodyOf(call) {
  if (call.json) return JSON.stringify(call.json);
  const form = new FormData();
  form.append("options", JSON.stringify(call.options));
  if (call.config) form.append("config", call.config);
  for (const file of call.files) form.append("file", file);
  return form;
}

// A gateway may answer in the server's place, with anything at all.
async function outcomeOf({ status, response: blob }, accept) {
  const text = await blob.text();
  const json = blob.type.includes("json") ? await new Response(text).json().catch(() => undefined) : undefined;
  if (status === 200 && blob.type.startsWith(accept)) return { status: "answered", blob, text, json };
  if (status === 401) return { status: "locked" };
  if (status < 500 && json?.errors?.[0]?.message) return { status: "refused", errors: json.errors };
  if (status === 413) return { status: "failed", message: "This is more than the server takes in one upload." };
  const cause = [429, 502, 503, 504].includes(status) ? "is busy or unavailable" : "did not answer as expected";
  return { status: "failed", message: `The server ${cause} (status ${status}). Your work here is kept.` };
}
