// Whenever the state changes or a reply comes, the calls that follow from it are made and the whole page is drawn.

import { keepOnly, sendAgain } from "./api.js";
import { patch } from "./dom.js";
import { changes, currentWork, state, update } from "./state.js";
import { studyOf } from "./study.js";
import { analysisView } from "./view-analysis.js";
import { dataView, dropFiles, examplesView } from "./view-data.js";
import { levelsView } from "./view-levels.js";
import { readingView } from "./view-reading.js";
import { resultView, save } from "./view-result.js";

function draw() {
  const studies = Object.values(state.works).map(studyOf);
  keepOnly(studies.flatMap((study) => study.calls)); // of every tab, so that each carries on while another is shown
  studies.forEach(saveDownload);

  const study = studyOf(currentWork());
  // Until the person has answered the server's first question, its reading is only a guess.
  const isGuess = study.obstacle?.reply.json && study.calls.length === 1;
  const focused = document.activeElement;
  patch(document.querySelector("main"), [
    examplesView(),
    dataView(study),
    study.upload && readingView(study),
    study.question && !isGuess && [levelsView(study), analysisView(study)],
    study.asked && resultView(study),
  ]);
  if (document.activeElement !== focused) focused.focus(); // an element that moves loses the focus
  moveFocus();
}

function saveDownload({ download, asked }) {
  if (download?.status !== "answered") return;
  save(download.blob, asked.download.name);
  asked.download = undefined;
}

function moveFocus() {
  const target = state.focus && document.getElementById(state.focus);
  if (!target) return;
  state.focus = undefined;
  target.focus({ preventScroll: true });
  target.scrollIntoView({ block: target.id === "outcome" ? "start" : "nearest" });
}

document.ondragover = (event) => {
  if (!event.dataTransfer.types.includes("Files")) return;
  event.preventDefault();
  document.body.className = "dragging";
};
document.ondragleave = () => (document.body.className = "");
document.ondrop = (event) => {
  if (!event.dataTransfer.files.length) return;
  event.preventDefault();
  document.body.className = "";
  dropFiles([...event.dataTransfer.files]);
};

// What was typed or pasted stays with this entry of the tab's history, for someone who leaves and comes back.
// Files cannot, so the API reference opens in a tab of its own. The key does not stay.
window.onbeforeunload = () => {
  const { file, ...works } = state.works;
  history.replaceState({ way: state.way, works }, "");
};
window.onpageshow = ({ persisted }) => persisted && sendAgain("waiting", "failed"); // leaving may have cut a call off
const cameBack = performance.getEntriesByType("navigation")[0]?.type === "back_forward";

changes.addEventListener("change", draw);
changes.addEventListener("ask", () => sendAgain("failed"));
const kept = (cameBack && history.state) || {};
update({ ...kept, works: { ...state.works, ...kept.works } });
