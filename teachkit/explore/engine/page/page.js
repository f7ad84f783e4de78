// Makes a View of each .tk-explorer on a page, and keeps its controls' values in the address.

const COVERED = { name: "covered" }; // in the address, if the sender had not uncovered it
const ADDRESS_MS = 250; // browsers limit how often the address may change
const NO_SETUP = "This explorer could not be loaded. Check your connection, and reload the page.";
const NO_SERVER =
  "Explorers cannot load in a page that is opened as a file. In the site's folder, run " +
  "“python -m http.server”, and open the address that it prints.";

// In the address a control is ?explorer.control=label, so that a link says what it shows.
const parameter = (el, control) => `${el.dataset.name}.${control.name}`;

function linkedStop(el, control) {
  const text = new URLSearchParams(location.search).get(parameter(el, control));
  return text === null ? -1 : typedStop(text, control.labels);
}

function writeAddress(el, view) {
  const address = new URL(location);
  view.setup.controls.forEach((control, c) =>
    address.searchParams.set(parameter(el, control), control.labels[view.position[c]]),
  );
  if (view.cover) address.searchParams.set(parameter(el, COVERED), "yes");
  else address.searchParams.delete(parameter(el, COVERED));
  if (!el.closest(".reveal")) address.hash = el.id; // a deck keeps its slide there
  history.replaceState(history.state, "", address);
}

// Resolves with {uncover(), setPosition(position)}. The element gets the events tk-uncover and
// tk-move, for what the user does.
async function startExplorer(el) {
  const read = fileReader(el), setup = await read("setup");
  el.replaceChildren();
  const row = add(el, "div", { className: "tk-controls" }), source = new FileSource(read, setup);
  let writing, isRemote = false;
  const controls = setup.controls.map((control, c) => {
    const linked = linkedStop(el, control);
    return (control.buttons ? choice : slider)(row, control, linked < 0 ? setup.start[c] : linked, () => {
      view.moved(c);
      if (!isRemote) el.dispatchEvent(new CustomEvent("tk-move", { detail: view.position }));
      clearTimeout(writing);
      writing = setTimeout(() => writeAddress(el, view), ADDRESS_MS);
    });
  });
  const view = (source.view = new View(el, setup, controls, source));
  setup.controls.forEach(({ play }, c) => play && controls[c].box.append(playButton(view, c)));

  // Only an explorer that is in view, or about to be, may use the line to fetch ahead.
  source.paused = true;
  const approach = (entries) => ((source.paused = !entries.at(-1).isIntersecting), source.fetchNext());
  new IntersectionObserver(approach, { rootMargin: "50%" }).observe(el);

  // A link shows what its sender saw. Otherwise a pick uncovers it, if it has a question.
  const query = new URLSearchParams(location.search);
  const isLinked = () => setup.controls.some((control) => linkedStop(el, control) >= 0);
  if (!el.dataset.question || (isLinked() && !query.has(parameter(el, COVERED)))) view.uncover();
  view.onUncover = () => {
    el.dispatchEvent(new Event("tk-uncover"));
    if (isLinked()) writeAddress(el, view);
  };
  const question = document.getElementById(el.dataset.question);
  const uncoverIfPicked = () => question?.querySelector("details[open]") && view.uncover();
  question?.addEventListener("toggle", uncoverIfPicked, true);
  uncoverIfPicked();

  // Where the panels scroll sideways, a tap brings the other one into view.
  for (const panel of view.picture.children) {
    panel.addEventListener("click", () => panel.scrollIntoView({ block: "nearest", inline: "center" }));
  }
  view.picture.tabIndex = view.picture.scrollWidth > view.picture.clientWidth ? 0 : -1;

  function setPosition(position) {
    isRemote = true;
    controls.forEach((control, c) => control.set(position[c]));
    isRemote = false;
  }
  return { uncover: () => view.uncover(), setPosition };
}

async function startExplorers() {
  const explorers = [...document.querySelectorAll(".tk-explorer")];
  const fail = (el) => {
    const textContent = location.protocol === "file:" && el.dataset.frames ? NO_SERVER : NO_SETUP;
    el.innerHTML = el.querySelector("noscript")?.textContent ?? ""; // the still picture
    add(el, "p", { className: "tk-failure", role: "alert", textContent });
  };
  await Promise.all(explorers.map((el) => (el.started = startExplorer(el).catch(() => fail(el)))));
  explorers.find((el) => `#${el.id}` === location.hash)?.scrollIntoView();
}
