// A deck: fits each slide, starts reveal.js, and keeps the explorers of all its windows in step.
import RevealNotes from "./reveal/notes.js";
import Reveal from "./reveal/reveal.js";

const MIN_FONT_PIXELS = 10;

function shrinkUntil(element, fits) {
  let size = parseFloat(getComputedStyle(element).fontSize);
  while (!fits() && size > MIN_FONT_PIXELS) element.style.fontSize = `${(size -= 1)}px`;
}

async function fitSlides() {
  document.body.classList.add("tk-measuring");
  void document.body.offsetHeight; // a layout, so that the formulas' fonts start to load
  await document.fonts.ready;
  for (const formula of document.querySelectorAll(".tk-body .tk-formula")) {
    shrinkUntil(formula, () => formula.scrollWidth <= formula.clientWidth);
  }
  for (const element of document.querySelectorAll(
    "section:not(.tk-explorer-slide) > :is(h2, .tk-body)",
  )) {
    shrinkUntil(element, () => element.scrollHeight <= element.clientHeight + 1);
  }
  document.body.classList.remove("tk-measuring");
}

// The speaker's window shows this page in frames of its own.
const channel = new BroadcastChannel(`teachkit:${location.pathname}`);
channel.onmessage = async ({ data: { id, position } }) =>
  (await document.getElementById(id)?.started)?.setPosition(position);
for (const explorer of document.querySelectorAll(".tk-explorer")) {
  explorer.dataset.preventSwipe = ""; // dragging a slider must not turn the slide
  explorer.addEventListener("tk-move", ({ detail }) =>
    channel.postMessage({ id: explorer.id, position: detail }),
  );
}

// A clicker sends Page Down and Page Up, or the arrows. A slider that had the focus would take them.
const leaveExplorer = () =>
  document.activeElement.closest(".tk-explorer") && document.activeElement.blur();
addEventListener("keydown", ({ key }) => key.startsWith("Page") && leaveExplorer(), true);
addEventListener("pointerup", ({ target }) => target.type !== "text" && setTimeout(leaveExplorer));

await fitSlides();
window.Reveal = Reveal; // for the speaker's window
Reveal.initialize({
  width: 1280,
  height: 720,
  margin: 0,
  center: false,
  hash: true,
  controls: false,
  slideNumber: "c/t",
  transition: "none",
  scrollActivationWidth: null, // a phone gets slides too
  plugins: [RevealNotes],
});
