// Ace, set up for short Python answers. Its colors are in practice.css.

export function createEditor(element, { label, text, onEdit, onCheck }) {
  const box = Object.assign(document.createElement("div"), { className: element.className });
  const editor = ace.edit(box, {
    value: text,
    mode: "ace/mode/python",
    theme: { cssClass: "tk-colors" },
    newLineMode: "unix",
    minLines: 3,
    maxLines: Infinity,
    wrap: true,
    showPrintMargin: false,
    showFoldWidgets: false,
    highlightActiveLine: false,
    highlightGutterLine: false,
    enableKeyboardAccessibility: true, // Tab passes by, Enter goes in, and Esc comes out
    textInputAriaLabel: label,
  });
  element.replaceWith(box);
  editor.renderer.setScrollMargin(8, 8);
  editor.renderer.scroller.setAttribute("aria-label", `${label}. Enter edits, and Esc leaves.`);
  editor.renderer.$gutter.setAttribute("tabindex", -1); // it holds only line numbers
  // These would load files that the site does not have, or take keys from the browser.
  const excluded = ["find", "replace", "findnext", "findprevious", "gotoline", "showSettingsMenu"];
  editor.commands.removeCommands([...excluded, "openCommandPalette", "goToNextError"]);
  editor.commands.addCommand({ name: "check", bindKey: "Shift-Enter|Ctrl-Enter", exec: onCheck });

  let isShowing = false;
  editor.on("change", () => isShowing || onEdit(editor.getValue()));
  return function show(text) {
    isShowing = true;
    if (text !== editor.getValue()) editor.setValue(text, 1); // it can be undone
    isShowing = false;
  };
}
