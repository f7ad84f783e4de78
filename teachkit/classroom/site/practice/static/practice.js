// An exercise page. Python judges: this forwards the answers, and shows what comes back.
import { openJson, saveJson } from "../files.js";
import { readValue, writeValue } from "../storage.js";
import { Exercise } from "./exercise.js";
import { Python } from "./python.js";
import { Workbook } from "./workbook.js";

const data = JSON.parse(document.getElementById("tk-practice").textContent);
const python = new Python(data.python);
const workbook = new Workbook(data, render);
const queue = []; // of exercises to check, the first of which is running
const page = { workbook, render, check: enqueue, stop: () => python.stop() };
const exercises = Array.from(
  document.querySelectorAll(".tk-exercise"),
  (box) => new Exercise(box, page),
);
const listUnchecked = () => exercises.filter((each) => !each.isBlank && !each.isCurrent);
const setText = (selector, text) => (document.querySelector(selector).textContent = text);

// Returns the result that counts for the answer as it is now: this page's, or else the notebook's.
function getResult(name) {
  const exercise = exercises.find((each) => each.name === name);
  if (exercise) return exercise.isCurrent ? exercise.result : null;
  const result = JSON.parse(workbook.answers.get(name).result.value);
  return result && workbook.getText(name).startsWith(result.source) ? result : null;
}

function render() {
  for (const each of exercises) each.render();
  for (const element of document.querySelectorAll(".tk-notebook-answer")) {
    const { value } = workbook.answers.get(element.dataset.name).text;
    if (value) element.querySelector("pre").textContent = value;
  }
  const sum = (getValue) => data.answers.reduce((total, answer) => total + getValue(answer), 0);
  const score = {
    points: sum(({ name }) => getResult(name)?.points ?? 0),
    maxPoints: sum((a) => a.maxPoints),
  };
  const count = listUnchecked().length;
  setText(".tk-points", score.points);
  setText(
    ".tk-pending",
    count ? `Not counted until checked: ${count} ${count > 1 ? "answers" : "answer"}.` : "",
  );
  const [key, value] = [`${data.filename}:score`, JSON.stringify(score)];
  if ((score.points || count || readValue(key)) && !document.hidden) writeValue(key, value);
}

async function enqueue(exercise) {
  if (queue.includes(exercise, 1)) return;
  exercise.setBusy(true);
  if (queue.push(exercise) > 1) return showNotice(exercise, "Waiting for Python…");
  while (queue.length) {
    const [next] = queue;
    let notice = null;
    if (!python.isLoaded)
      showNotice(next, "Loading Python. The first time, that is 10 MB or more…");
    try {
      await check(next);
    } catch (interruption) {
      notice = explainInterruption(interruption, next);
      for (const other of queue.splice(1)) finishCheck(other, null);
    }
    queue.shift();
    finishCheck(next, notice);
  }
}

function finishCheck(exercise, notice) {
  exercise.setBusy(queue.includes(exercise));
  showNotice(exercise, notice);
}

function showNotice(exercise, notice) {
  exercise.notice = notice;
  render();
}

async function check(exercise) {
  const listed = workbook.listCells();
  const [cells, own] = [
    listed.map(({ code }) => code),
    listed.findIndex(({ name }) => name === exercise.name),
  ];
  exercise.print(null);
  const reply = await python.request({ check: exercise.name, cells, own }, (event) => {
    if ("printed" in event) exercise.print(event.printed);
    else
      showNotice(
        exercise,
        "loadedMegabytes" in event
          ? `Loading Python: ${event.loadedMegabytes} MB so far…`
          : "Checking…",
      );
  });
  exercise.answer.result.write(JSON.stringify({ ...reply, cells: cells.slice(0, reply.read) }));
  // An answer may use this one, so those that were checked before it changed are checked again.
  for (const other of exercises) if (other.isUnedited && !other.isCurrent) enqueue(other);
}

function explainInterruption({ reason, runningIndex, detail, seconds }, exercise) {
  const name = workbook.listCells()[runningIndex]?.name;
  const other = name !== exercise.name && name;
  const code = other ? `Your code for ${other}, which runs too,` : "Your code";
  if (reason === "stopped") return other ? `Stopped, in your code for ${other}.` : "Stopped.";
  if (reason === "timeout")
    return `${code} ran for over ${seconds} seconds. Is there an endless loop?`;
  if (reason === "crashed") return `${code} made Python crash. It restarts when you check again.`;
  return (
    "Python could not be loaded. Check your connection and try again, or press Download my " +
    `notebook, at the end of the page, and go on in JupyterLab. ${detail ? `(${detail})` : ""}`
  );
}

// The links to the notebook give it with the answers so far, so that those are not left behind.
for (const element of document.querySelectorAll(".tk-download, .tk-elsewhere a")) {
  element.onclick = (event) => {
    event.preventDefault();
    const notebook = workbook.exportNotebook((name) => getResult(name)?.text);
    saveJson(data.filename, notebook, "application/x-ipynb+json");
  };
}

document.querySelector(".tk-open").onclick = () =>
  openJson((notebook) => {
    try {
      const count = workbook.importNotebook(notebook);
      const warning = workbook.isSaved
        ? ""
        : " It could not be stored in this browser, so keep the file.";
      setText(
        ".tk-open-status",
        `Opened, with ${count} ${count === 1 ? "answer" : "answers"}.${warning}`,
      );
    } catch (error) {
      setText(".tk-open-status", `${error.message} Nothing was changed.`);
    }
    render();
    listUnchecked().forEach(enqueue);
  });

// A tally that is looked at must equal the grade. An answer whose check was interrupted is left alone.
new IntersectionObserver((entries) => {
  if (entries.at(-1).isIntersecting && !queue.length)
    listUnchecked()
      .filter((each) => !each.notice)
      .forEach(enqueue);
}).observe(document.querySelector(".tk-points"));

addEventListener("beforeunload", (event) => workbook.isSaved || event.preventDefault());
render();
document.querySelector(".tk-starting").remove();
