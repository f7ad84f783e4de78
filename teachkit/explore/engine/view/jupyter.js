// A View in a notebook: its sliders are ipywidgets, and its frames come from the kernel (live.py).

// A new kernel has forgotten the imports, so running this cell alone would not do. Nor would
// Run All Cells, which runs only the first cell if the kernel was shut down.
const ADVICE = "choose Kernel ▸ Restart Kernel and Run All Cells.";
const STOPPED = `The kernel has stopped. To use the controls, ${ADVICE}`;
const SILENT = `Waiting for the kernel. If it has stopped, ${ADVICE}`;

// ipywidgets lets a slider's number be edited but ignores the edit, and tells a screen reader
// neither the slider's name nor its value.
function finishSlider(element, view, c) {
  const { label, labels, play } = view.setup.controls[c], slider = view.controls[c];
  const handle = element.querySelector(".noUi-handle");
  const readout = element.querySelector(".widget-readout");
  handle.ariaLabel = label;
  handle.dataset.lmSuppressShortcuts = true; // or the up arrow would go to another cell
  const { noUiSlider } = handle.closest(".noUi-target");
  noUiSlider.on("update", ([i]) => (handle.ariaValueText = labels[i]));

  Object.assign(readout, { role: "textbox", ariaLabel: `Type a value for ${label}` });
  readout.spellcheck = false;
  readout.onfocus = () => getSelection().selectAllChildren(readout);
  readout.onblur = () => {
    const stop = typedStop(readout.textContent, labels);
    if (stop >= 0) slider.set(stop);
    readout.textContent = labels[slider.get()];
  };
  readout.dataset.lmSuppressShortcuts = true;
  readout.onkeydown = (event) => {
    if (event.key === "Escape") readout.textContent = labels[slider.get()];
    else if (event.key !== "Enter") return;
    event.preventDefault();
    slider.focus();
  };
  if (play) element.append(playButton(view, c));
}

async function render({ model, el }) {
  const manager = model.widget_manager;
  const widgets = await Promise.all(model.get("controls").map((id) => manager.get_model(id)));
  const elements = () => el.closest(".tk-explorer")?.querySelector(".tk-controls").children ?? [];
  const sliders = widgets.map((widget, c) => ({
    get: () => widget.get("index"),
    set: (index) => index !== widget.get("index") && (widget.set({ index }), widget.save_changes()),
    focus: () =>
      elements()[c]?.querySelector(".noUi-handle, button")?.focus({ preventScroll: true }),
  }));

  let received = null;
  const stop = () => view.stop(STOPPED);
  function request(wanted) {
    try {
      model.send({ wanted, received });
    } catch {
      queueMicrotask(stop);
    }
  }
  const view = new View(el, model.get("setup"), sliders, { request, silent: SILENT });
  model.on("msg:custom", ({ serial, position, frame }) => {
    received = serial;
    view.receive(position, frame);
  });
  const listeners = widgets.map((_, c) => () => view.moved(c));
  widgets.forEach((widget, c) => widget.on("change:index", listeners[c]));
  model.on("comm_live_update", () => widgets[0].comm_live || stop());
  const kernel = manager.kernel;
  kernel?.disposed?.connect(stop);

  // The question is the Markdown cell above, and an option is picked by unfolding it.
  function uncoverIfPicked() {
    const above = el.closest(".jp-Cell")?.previousElementSibling;
    if (above?.querySelector(".jp-MarkdownOutput details[open]")) view.uncover();
  }
  document.addEventListener("toggle", uncoverIfPicked, true);

  // The sliders' elements and the cell above are there only once this is on the page.
  const finished = new WeakSet();
  const onPage = new IntersectionObserver(() => {
    uncoverIfPicked();
    [...elements()].forEach((element, c) => {
      if (finished.has(element) || !element.querySelector(".noUi-handle")) return;
      finished.add(element);
      finishSlider(element, view, c);
    });
  });
  onPage.observe(view.picture);

  return () => {
    widgets.forEach((widget, c) => widget.off("change:index", listeners[c]));
    kernel?.disposed?.disconnect(stop);
    document.removeEventListener("toggle", uncoverIfPicked, true);
    onPage.disconnect();
    view.close();
  };
}

export default { render };
