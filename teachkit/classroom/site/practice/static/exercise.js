// One exercise's box: its answer, and Python's last verdict on it.
import { createEditor } from "./editor.js";

const UNSAVED_MESSAGE =
  "This answer is not saved: the browser's storage is blocked or full. " +
  "Before you leave, press Download my notebook, at the end of the page.";

export class Exercise {
  notice = null; // replaces the verdict: progress, or why there is no verdict
  #hintCount = 0;

  // `page` has the workbook, and the handlers for a check, a stop and any change.
  constructor(element, page) {
    this.workbook = page.workbook;
    this.getPart = (name) => element.querySelector(`.tk-${name}`);
    this.name = element.dataset.name;
    this.answer = this.workbook.answers.get(this.name);

    const onEdit = (text) => page.render(this.answer.text.write(text));
    const onCheck = () => page.check(this);
    const label = `Your answer to ${this.name}`;
    this.showText = createEditor(this.getPart("editor"), {
      label,
      text: this.text,
      onEdit,
      onCheck,
    });
    this.getPart("check").onclick = onCheck;
    this.getPart("stop").onclick = page.stop;
    this.getPart("hint").onclick = () => {
      this.getPart("hints").innerHTML = this.answer.hints.slice(0, ++this.#hintCount).join("<br>");
    };
    this.getPart("reset").onclick = () => {
      if (!this.isBlank && confirm("Delete your answer, and start over?"))
        onEdit(this.answer.blankText);
    };
  }

  get text() {
    return this.workbook.getText(this.name);
  }

  get isBlank() {
    return this.text === this.answer.blankText;
  }

  // The last reply to a check, with the code of the cells that it ran.
  get result() {
    return JSON.parse(this.answer.result.value);
  }

  // Whether that result is for the code that is on the page now.
  get isCurrent() {
    const cells = this.workbook.listCells();
    return (
      this.result?.cells?.every((code, index) => code.trim() === cells[index]?.code.trim()) ?? false
    );
  }

  // Whether the answer is as it was at its last check, whatever has changed around it.
  get isUnedited() {
    return this.result?.cells?.includes(this.text) ?? false;
  }

  // Appends `text` to the printed output, or clears that if it is null.
  print(text) {
    const printed = this.getPart("printed");
    printed.textContent = text === null ? "" : printed.textContent + text;
    printed.hidden = !printed.textContent;
  }

  setBusy(isBusy) {
    if (!isBusy && document.activeElement === this.getPart("stop")) this.getPart("check").focus();
    this.getPart("stop").hidden = !isBusy;
  }

  render() {
    const { result, notice, isCurrent } = this;
    const verdict = this.getPart("verdict");
    const content = document.createElement("div");
    this.showText(this.text);
    if (notice) content.textContent = notice;
    else if (result?.html) content.append(...sanitize(result.html));
    if (!notice && result && !isCurrent) {
      const subject = this.isUnedited ? "Other code" : "Your answer";
      content.append(document.createElement("br"), `${subject} has changed since. Check again.`);
    }
    verdict.dataset.status = notice ? "notice" : !result ? "" : isCurrent ? result.status : "old";
    // A screen reader speaks each rewrite, so only a change is written.
    if (verdict.innerHTML !== content.innerHTML) verdict.replaceChildren(...content.childNodes);
    const warning = this.answer.text.isSaved ? "" : UNSAVED_MESSAGE;
    if (this.getPart("unsaved").textContent !== warning)
      this.getPart("unsaved").textContent = warning;
  }
}

// Python has escaped a verdict, but a stored one may have come from someone's progress file.
function sanitize(html) {
  const { body } = new DOMParser().parseFromString(html, "text/html");
  for (const element of body.querySelectorAll("*")) {
    if (!element.matches("code, br")) element.remove();
    for (const name of element.getAttributeNames()) element.removeAttribute(name);
  }
  return body.childNodes;
}
