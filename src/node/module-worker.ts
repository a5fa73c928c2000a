// The entry file of a thread that evaluates an objective given as a module.
import { type MessagePort, parentPort, workerData } from "node:worker_threads";
import type { Trial } from "../optimize/evaluators/evaluator.js";
import { functionEvaluator } from "../optimize/evaluators/function-evaluator.js";
import { ResultError } from "../optimize/evaluators/outcome.js";

async function serve({ href, exportName }: { href: string; exportName: string }): Promise<void> {
  const objective = (await import(href))[exportName];
  if (typeof objective !== "function") throw new Error(`its export "${exportName}" is not a function.`);

  const port = parentPort as MessagePort;
  const evaluator = functionEvaluator(objective);
  // A call is stopped by ending the whole thread.
  const { signal } = new AbortController();
  port.on("message", async (trial: Trial) => {
    try {
      await evaluator.evaluate([trial], (_, outcome) => port.postMessage(outcome), signal, {});
    } catch (error) {
      if (!(error instanceof ResultError)) throw error;
      port.postMessage({ refused: error.message });
    }
  });
  port.postMessage("loaded");
}

// A failure ends the thread, which is how its parent hears of it.
void serve(workerData);
