// The landing page: where to continue, each lesson's progress, and all of it as one file.
import { openJson, saveJson } from "./files.js";
import {
  mergeAnswers,
  mergeNotebooks,
  readAllValues,
  readValue,
  watchStorage,
  writeWork,
} from "./storage.js";

const FORMAT = "teachkit-progress-1";
const status = document.querySelector(".tk-progress-status");

function readJson(name) {
  try {
    return JSON.parse(readValue(name));
  } catch {
    return null;
  }
}

function showProgress() {
  const position = readJson("position");
  const links = [...document.querySelectorAll("#tk-menu a")];
  const isOnSite = links.some((link) => link.getAttribute("href") === position?.url?.split("#")[0]);
  const paragraph = document.querySelector(".tk-continue");
  paragraph.hidden = !isOnSite;
  if (isOnSite) {
    Object.assign(paragraph.firstChild, {
      href: position.url,
      textContent: `Continue: ${position.title}`,
    });
  }
  for (const row of document.querySelectorAll(".tk-course tbody tr")) {
    const { page, questions, exercises } = row.dataset;
    const ids = questions.split(" ").filter(Boolean);
    const pickCount = ids.filter((id) => readValue(`${page}:${id}`) !== null).length;
    const score = readJson(`${exercises}:score`);
    const parts = [];
    if (pickCount || readValue(`${page}:visited`)) {
      parts.push(ids.length ? `${pickCount} of ${ids.length} questions` : "opened");
    }
    if (score) parts.push(`${score.points} of ${score.maxPoints} points`);
    row.querySelector(".tk-progress").textContent = parts.join(" · ");
  }
}

function loadProgress(data) {
  if (data?.format !== FORMAT || !data.values) {
    status.textContent = "That is not a file from “Save my progress”. Nothing was changed.";
    return;
  }
  let isStored = true;
  for (const [name, value] of Object.entries(data.values)) {
    const merge = { answer: mergeAnswers, notebook: mergeNotebooks }[name.split(":").at(-1)];
    const current = merge && readValue(name);
    isStored &&= writeWork(name, current ? merge(current, String(value)) : value);
  }
  status.textContent = isStored
    ? "Your progress is loaded."
    : "Not all of it could be stored: the browser's storage is blocked or full. Keep the file.";
  showProgress();
}

document.querySelector(".tk-save-progress").onclick = () =>
  saveJson("teachkit-progress.json", { format: FORMAT, values: readAllValues() });
document.querySelector(".tk-load-progress").onclick = () => openJson(loadProgress);
watchStorage(showProgress);
showProgress();
