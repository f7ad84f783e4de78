// Runs Python away from the page, so that an endless loop freezes nothing.
import runtime from "./runtime.js";

function fail(error) {
  postMessage({ failed: `${error?.message ?? error}`.trim().split("\n").at(-1) });
}

// Pyodide waits for ever if this fails, as it does where a host gives .wasm the wrong type.
const instantiate = WebAssembly.instantiateStreaming;
WebAssembly.instantiateStreaming = async (source, imports) => {
  try {
    const { body, status } = await source;
    const headers = { "Content-Type": "application/wasm" };
    return await instantiate(new Response(body, { status, headers }), imports);
  } catch (error) {
    fail(error);
    throw error;
  }
};

// Each download reports its progress, so that the page can tell a slow one from one that hangs.
const originalFetch = fetch;
let loadedBytes = 0;
let reportedAt = 0;
globalThis.fetch = async (...parameters) => {
  const response = await originalFetch(...parameters);
  const counter = new TransformStream({
    transform(chunk, controller) {
      loadedBytes += chunk.length;
      if (Date.now() - reportedAt > 1000) {
        reportedAt = Date.now();
        postMessage({ loadedMegabytes: Math.ceil(loadedBytes / 1e6) });
      }
      controller.enqueue(chunk);
    },
  });
  return response.ok ? new Response(response.body.pipeThrough(counter), response) : response;
};

async function start(archive) {
  const indexURL = new URL(runtime.directory, import.meta.url).href;
  const load = (name) => import(indexURL + name + runtime.suffix);
  const scripts = [load("pyodide"), load("pyodide.asm")];
  const [{ loadPyodide }, { default: createPyodideModule }] = await Promise.all(scripts);
  const packages = [runtime.wheel ? indexURL + runtime.wheel : "numpy"];
  const pyodide = await loadPyodide({ indexURL, packages, createPyodideModule });
  pyodide.unpackArchive(
    Uint8Array.from(atob(archive), (c) => c.charCodeAt(0)),
    "zip",
  );
  return pyodide.pyimport("teachkit.classroom.site.practice.runner").respond;
}

let started;
onmessage = async ({ data: { archive, request } }) => {
  try {
    const respond = await (started ??= start(archive));
    const reply = respond(JSON.stringify(request), (event) => postMessage(JSON.parse(event)));
    postMessage({ reply: JSON.parse(reply) });
  } catch (error) {
    fail(error);
  }
};
