// Every page: the theme switch and, on a lesson, the learner's picks and reading position.
import { readValue, writeValue, writeWork } from "./storage.js";

const POSITION_DELAY_MS = 500;
const { dataset } = document.body;

document.querySelector(".tk-theme").onclick = () => {
  dataset.theme = dataset.theme === "dark" ? "light" : "dark";
  try {
    localStorage.setItem("theme", dataset.theme);
  } catch {
    // The choice then holds for this page only.
  }
};

// The first pick is what is kept: opening the other options afterwards is only reading.
for (const question of document.querySelectorAll(".tk-question")) {
  const key = `${dataset.page}:${question.id}`;
  const options = [...question.querySelectorAll("details")];
  const markPick = () => options[readValue(key)]?.setAttribute("data-picked", "");
  options[readValue(key)]?.setAttribute("open", "");
  markPick();
  options.forEach((option, index) =>
    option.addEventListener("toggle", () => {
      if (option.open && readValue(key) === null) writeWork(key, index);
      markPick();
    }),
  );
}

for (const explorer of document.querySelectorAll(".tk-explorer")) {
  const key = `${dataset.page}:uncovered:${explorer.dataset.name}`;
  explorer.addEventListener("tk-uncover", () => writeWork(key, "1"));
  if (readValue(key)) explorer.started?.then((controller) => controller?.uncover());
}

function savePosition() {
  const blocks = [...document.querySelectorAll("article > [id]")];
  const anchor = blocks.find((block) => block.getBoundingClientRect().bottom > 80)?.id ?? "";
  const url = `${encodeURI(dataset.page)}.html${scrollY ? `#${anchor}` : ""}`;
  writeValue("position", JSON.stringify({ url, title: dataset.title }));
}

if ("tracked" in dataset) {
  let timer;
  const saveSoon = () => {
    clearTimeout(timer);
    timer = setTimeout(savePosition, POSITION_DELAY_MS);
  };
  addEventListener("scroll", saveSoon, { passive: true });
  addEventListener("pagehide", savePosition);
  saveSoon();
  writeValue(`${dataset.page}:visited`, "1");
}
