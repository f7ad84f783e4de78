// The controls, as plain HTML. Each returns what a View takes: {get(), set(index), focus()}.

function slider(row, { label, labels }, start, changed) {
  const box = add(row, "div", { className: "tk-slider" });
  add(box, "span", { textContent: label });
  const range = add(box, "input", { type: "range", max: labels.length - 1, ariaLabel: label });
  const readout = add(box, "input", { type: "text", ariaLabel: `Type a value for ${label}` });
  readout.size = Math.max(...labels.map((text) => text.length));
  readout.spellcheck = false;
  range.autocomplete = readout.autocomplete = "off"; // a reload restores them from the address

  let index = start;
  function show() {
    range.value = index;
    range.ariaValueText = readout.value = labels[index];
  }
  function set(to) {
    const moved = to >= 0 && to !== index;
    if (moved) index = to;
    show();
    if (moved) changed();
  }
  range.oninput = () => set(range.valueAsNumber);
  readout.onfocus = () => readout.select();
  readout.onchange = () => set(typedStop(readout.value, labels));
  readout.addEventListener("keydown", ({ key }) => key === "Escape" && show());
  show();
  return { box, get: () => index, set, focus: () => range.focus({ preventScroll: true }) };
}

function choice(row, { label, labels }, start, changed) {
  const box = add(row, "div", { className: "tk-choice", role: "group", ariaLabel: label });
  add(box, "span", { textContent: label });
  let index = start;
  const buttons = labels.map((textContent, i) =>
    add(box, "button", { className: "tk-button", textContent, onclick: () => set(i) }),
  );
  const show = () => buttons.forEach((button, i) => (button.ariaPressed = i === index));
  function set(to) {
    if (to === index) return;
    index = to;
    show();
    changed();
  }
  show();
  return { box, get: () => index, set, focus: () => buttons[index].focus({ preventScroll: true }) };
}
