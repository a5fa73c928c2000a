// For bundlers that do not follow `new Worker(new URL(…))`, such as esbuild. Those that do are known by the
// conditions that they set, and package.json gives them start-browser.ts, which needs no `blob:`.
import { threadOf } from "../parallel/pool-browser.js";
import type { Thread } from "../parallel/pool-port.js";
import { code } from "./generated/worker-browser.js";

let address: string | undefined;

export function startWorker(): Thread {
  address ??= URL.createObjectURL(new Blob([code], { type: "text/javascript" }));
  return threadOf(new Worker(address));
}
