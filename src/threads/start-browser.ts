import { threadOf } from "../parallel/pool-browser.js";
import type { Thread } from "../parallel/pool-port.js";

export function startWorker(): Thread {
  // Bundlers find the entry file by this exact form.
  return threadOf(new Worker(new URL("./worker.js", import.meta.url), { type: "module" }));
}
