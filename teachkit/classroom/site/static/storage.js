// The learner's progress, in the browser's storage. Every tab of the site shares it.
// Each value has a key of its own, so a tab writes only what was done in it.

const PREFIX = `teachkit:${new URL("..", import.meta.url).pathname}:`; // a host may hold several sites
let isPersistenceRequested = false;

export function readValue(name) {
  try {
    return localStorage.getItem(PREFIX + name);
  } catch {
    return null; // storage is blocked, which the first write reports
  }
}

// Returns whether the value was stored.
export function writeValue(name, value) {
  try {
    localStorage.setItem(PREFIX + name, value);
    return true;
  } catch {
    return false;
  }
}

// Like writeValue, for the learner's own work, which the browser is asked not to evict.
export function writeWork(name, value) {
  if (!isPersistenceRequested) navigator.storage?.persist?.().catch(() => {});
  isPersistenceRequested = true;
  return writeValue(name, value);
}

export function readAllValues() {
  try {
    const entries = Object.entries(localStorage).filter(([key]) => key.startsWith(PREFIX));
    return Object.fromEntries(entries.map(([key, value]) => [key.slice(PREFIX.length), value]));
  } catch {
    return {};
  }
}

// Calls `listener` whenever another tab may have written. A tab that slept misses storage events.
export function watchStorage(listener) {
  addEventListener("storage", listener);
  addEventListener("pageshow", listener);
  document.addEventListener("visibilitychange", listener);
}

// One value that stays available in this tab even if it cannot be stored.
export class StoredValue {
  isSaved = true;

  // `onChange` is called after another tab has written it.
  constructor(name, onChange) {
    this.name = name;
    this.value = readValue(name);
    watchStorage(() => {
      const stored = this.isSaved ? readValue(name) : null;
      if (stored === null || stored === this.value) return;
      this.value = stored;
      onChange();
    });
  }

  write(value) {
    this.value = value;
    this.isSaved = writeWork(this.name, value);
  }
}

// Returns `incoming`, with `current` kept below it as comments unless it is contained in it.
export function mergeAnswers(current, incoming) {
  const comments = current.trim().replace(/^/gm, "# ");
  const kept = `${incoming.trimEnd()}\n\n# Your earlier answer in this browser:\n`;
  if (current.startsWith(kept)) return current; // it was merged before
  return incoming.includes(current.trim()) || incoming.includes(comments)
    ? incoming
    : kept + comments;
}

// Returns the stored notebook `incoming`, with the cells that only `current` has above its answers.
// Both are JSON. The other version of an edited cell becomes a raw cell, so that it overrides nothing.
export function mergeNotebooks(current, incoming) {
  const getId = (cell) => cell.id ?? cell.metadata.id; // Colab's is in the metadata
  const notebook = JSON.parse(incoming);
  const sources = new Set(["", ...notebook.cells.map((cell) => cell.source)]);
  const ids = new Set(notebook.cells.map(getId).filter(Boolean));
  const cells = JSON.parse(current)
    .cells.filter((cell) => !sources.has(cell.source))
    .map((cell) => ({
      ...(ids.has(getId(cell)) ? { cell_type: "raw", metadata: {}, source: cell.source } : cell),
      id: notebook.nbformat_minor >= 5 ? Math.random().toString(36).slice(2) : undefined,
    }));
  const index = notebook.cells.findIndex((cell) => cell.metadata.tk_answer);
  notebook.cells.splice(index, 0, ...cells);
  return JSON.stringify(notebook);
}
