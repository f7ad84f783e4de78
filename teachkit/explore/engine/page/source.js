// Frames from files (frames.py): a folder beside the page, or a table inside it.

const AT_ONCE = 2; // files fetched ahead together. More would hold up the one that is needed now
const RETRY_MS = 2000;
const NOT_LOADED = "This picture could not be loaded. Check your connection. Trying again…";

// Returns a function from a file's name to its data. Each file is fetched once, and kept packed.
function fileReader(el) {
  const table = JSON.parse(el.querySelector("script")?.textContent ?? "null"), packed = new Map();
  async function download(name) {
    if (table) return new Blob([Uint8Array.from(atob(table[name]), (c) => c.charCodeAt())]);
    const response = await fetch(`${el.dataset.frames}/${name}.bin`);
    if (!response.ok) throw new Error(response.statusText);
    return response.blob();
  }
  return async (name) => {
    if (!packed.has(name)) packed.set(name, download(name));
    try {
      const stream = (await packed.get(name)).stream();
      return await new Response(stream.pipeThrough(new DecompressionStream("gzip"))).json();
    } catch (error) {
      packed.delete(name);
      throw error;
    }
  };
}

// Set `view` before the first file arrives. While `paused`, nothing is fetched ahead.
class FileSource {
  silent = "This picture is still on its way.";
  wanted = [];
  loading = new Set();

  constructor(read, { along, length }) {
    Object.assign(this, { read, along, length });
  }

  file(position) {
    return position.map((i, c) => (c === this.along ? i - (i % this.length) : i)).join("-");
  }

  request(positions) {
    this.wanted = positions;
    queueMicrotask(() => this.fetchNext());
  }

  fetchNext() {
    const needed = this.file(this.view.position);
    for (const name of new Set(this.wanted.map((at) => this.file(at)))) {
      const room = !this.paused && this.loading.size < AT_ONCE;
      if (!this.loading.has(name) && (room || name === needed)) this.load(name);
    }
  }

  async load(name) {
    this.loading.add(name);
    const frames = await this.read(name).catch(() => null);
    this.loading.delete(name);
    const inFile = (at) => this.file(at) === name, here = this.view.position;
    const arrived = this.wanted.filter(inFile);
    this.wanted = this.wanted.filter((at) => !inFile(at));
    if (frames) for (const at of arrived) this.view.receive(at, frames[at[this.along] % this.length]);
    else if (inFile(here) && !this.view.cache.has(String(here))) this.fail(here);
    this.fetchNext();
  }

  fail(position) {
    this.view.receive(position, { layers: [], caption: NOT_LOADED, failed: true });
    this.view.cache.delete(String(position)); // so that it is asked for again
    clearTimeout(this.retry);
    this.retry = setTimeout(() => this.view.ask(true), RETRY_MS);
  }
}
