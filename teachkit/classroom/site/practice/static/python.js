// The page's side of the worker. It starts on the first request, and anew after any stop.

const CELL_TIMEOUT_SECONDS = 10; // for one cell or one check, as in the grader
const LOAD_TIMEOUT_SECONDS = 60; // without any progress, which a slow phone needs to compile

export class Python {
  worker = null;
  isLoaded = false;

  constructor(archive) {
    this.archive = archive;
  }

  // Resolves with the runner's reply, or rejects with {reason, runningIndex, detail}. One at a time.
  request(request, onEvent) {
    const { promise, resolve, reject } = Promise.withResolvers();
    let timer, runningIndex;
    this.stop = (reason = "stopped", detail = "") => {
      clearTimeout(timer);
      this.worker?.terminate();
      [this.worker, this.isLoaded] = [null, false];
      reject({ reason, runningIndex, detail, seconds: CELL_TIMEOUT_SECONDS });
    };
    const fail = (detail) => this.stop(this.isLoaded ? "crashed" : "unloaded", detail);
    const restartTimer = () => {
      clearTimeout(timer);
      timer = this.isLoaded
        ? setTimeout(() => this.stop("timeout"), CELL_TIMEOUT_SECONDS * 1000)
        : setTimeout(
            () => fail(`nothing arrived for ${LOAD_TIMEOUT_SECONDS} seconds`),
            LOAD_TIMEOUT_SECONDS * 1000,
          );
    };
    this.worker ??= new Worker(new URL("worker.js", import.meta.url), { type: "module" });
    this.worker.onerror = (event) => fail(event.message);
    this.worker.onmessage = ({ data }) => {
      if ("failed" in data) return fail(data.failed);
      this.isLoaded ||= !("loadedMegabytes" in data);
      if ("reply" in data) {
        clearTimeout(timer);
        return resolve(data.reply);
      }
      runningIndex = data.running ?? runningIndex;
      if (!("printed" in data)) restartTimer();
      onEvent(data);
    };
    restartTimer();
    this.worker.postMessage({ archive: this.archive, request });
    return promise;
  }
}
