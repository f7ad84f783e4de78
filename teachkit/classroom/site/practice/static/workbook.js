// The learner's notebook: the blank one, or the last that they opened, with their answers in it.
// The answers are stored apart. In the stored notebook, their cells are empty and carry their names.
import { mergeAnswers, mergeNotebooks, StoredValue } from "../storage.js";

const joinText = (text) => [text ?? ""].flat().join("");
const getAnswerName = (cell) => cell.metadata.tk_answer;
const createOutput = (text) => ({
  output_type: "display_data",
  data: { "text/plain": text },
  metadata: {},
});

export class Workbook {
  // `data` is the page's. `onChange` is called after another tab has written anything.
  constructor(data, onChange) {
    this.data = data;
    this.knownCode = new Map(data.code);
    this.stored = new StoredValue(`${data.filename}:notebook`, onChange);
    this.answers = new Map();
    this.blank = structuredClone(data.notebook);
    for (const answer of data.answers) {
      const key = `${data.filename}:${answer.name}`;
      const [text, result] = ["answer", "result"].map(
        (part) => new StoredValue(`${key}:${part}`, onChange),
      );
      const cell = this.blank.cells[answer.index];
      this.answers.set(answer.name, { ...answer, text, result, blankText: cell.source });
      markAnswer(cell, answer.name);
    }
  }

  // An exercise that the stored notebook lacks is appended, with its check.
  get notebook() {
    const notebook = this.stored.value
      ? JSON.parse(this.stored.value)
      : structuredClone(this.blank);
    const names = new Set(notebook.cells.map(getAnswerName));
    for (const { name, index, checkIndex } of this.data.answers) {
      for (const i of names.has(name) ? [] : [index, checkIndex]) {
        const id = notebook.nbformat_minor >= 5 ? `appended-${i}` : undefined;
        notebook.cells.push({ ...structuredClone(this.blank.cells[i]), id });
      }
    }
    return notebook;
  }

  get isSaved() {
    return this.stored.isSaved && this.answers.values().every((answer) => answer.text.isSaved);
  }

  getText(name) {
    const { text, blankText } = this.answers.get(name);
    return text.value ?? blankText;
  }

  // Returns each cell's plain Python, and the name of the exercise that it answers, if any.
  listCells() {
    return this.notebook.cells.map((cell) => {
      const name = getAnswerName(cell);
      if (name) return { name, code: this.answers.has(name) ? this.getText(name) : "" };
      const code =
        this.knownCode.get(cell.source) ??
        cell.source.replace(/^([%!]|tk\.(check|hint|tally)\().*/gm, "");
      return { code: cell.cell_type === "code" ? code : "" };
    });
  }

  // `getVerdict` returns the text of an exercise's current result, or nothing.
  exportNotebook(getVerdict) {
    const { notebook } = this;
    for (const cell of notebook.cells) {
      const name = getAnswerName(cell);
      if (this.answers.has(name)) cell.source = this.getText(name);
      delete cell.metadata.tk_answer;
    }
    // The grader tells the student if it awards less than these outputs show.
    for (const name of this.answers.keys()) {
      const [cell, verdict] = [findCheck(notebook, name), getVerdict(name)];
      if (cell && verdict) cell.outputs = [createOutput(verdict)];
    }
    return notebook;
  }

  // Takes in `notebook`, and returns how many answers it holds. Throws if it is not of this set.
  importNotebook(notebook) {
    if (!Array.isArray(notebook?.cells)) throw new Error("That file is not a notebook.");
    for (const cell of notebook.cells)
      [cell.source, cell.metadata] = [joinText(cell.source), cell.metadata ?? {}];
    if (!this.data.answers.some(({ name }) => findCheck(notebook, name))) {
      throw new Error("That notebook has none of this page's exercises.");
    }
    const cells = this.data.answers.map((answer) =>
      findAnswer(notebook, answer, this.data.notebook),
    );
    const texts = cells.map((cell) => cell?.source);
    let answerCount = 0;
    for (const [i, answer] of [...this.answers.values()].entries()) {
      const { name, blankText } = answer;
      const verdict = findVerdict(notebook, name);
      const isShared = cells[i] && getAnswerName(cells[i]);
      const text = isShared ? `# ${answer.variable} is in the answer to ${isShared}.` : texts[i];
      if (cells[i] && !isShared) markAnswer(cells[i], name);
      if (!text?.trim() || text.trim() === blankText.trim()) continue;
      const current = this.getText(name);
      answer.text.write(current === blankText ? text : mergeAnswers(current, text));
      if (!answer.runsOnPage)
        answer.result.write(JSON.stringify({ ...verdict, source: answer.text.value }));
      answerCount += 1;
    }
    for (const cell of notebook.cells) {
      if (cell.cell_type === "code") Object.assign(cell, { outputs: [], execution_count: null });
    }
    delete notebook.metadata?.widgets; // outputs would fill the storage, and running restores them
    const text = JSON.stringify(notebook);
    this.stored.write(this.stored.value ? mergeNotebooks(this.stored.value, text) : text);
    return answerCount;
  }
}

function markAnswer(cell, name) {
  cell.source = "";
  cell.metadata.tk_answer = name;
}

function findCheck(notebook, name) {
  const isCheck = ({ source }) =>
    [`check("${name}"`, `check('${name}'`].some((call) => source.includes(call));
  return notebook.cells.findLast((cell) => cell.cell_type === "code" && isCheck(cell));
}

// The last definition is the one that the grader sees.
function findAnswer(notebook, { variable, index }, blank) {
  const definition = new RegExp(`^((def|class) +${variable}\\b|${variable} *(:[^=\\n]*)?=)`, "m");
  const cells = notebook.cells.filter((cell) => cell.cell_type === "code");
  const { id } = blank.cells[index];
  return (
    cells.findLast((cell) => definition.test(cell.source)) ??
    cells.find((cell) => id && cell.id === id)
  );
}

function findVerdict(notebook, name) {
  const outputs = findCheck(notebook, name)?.outputs ?? [];
  const text = outputs
    .map((each) => joinText(each.data?.["text/plain"]))
    .findLast((each) => each.includes(`${name}:`));
  return { text, points: Number(text?.match(/^[✓◐] .*\((\d+)\/\d+\)/)?.[1] ?? 0) };
}
