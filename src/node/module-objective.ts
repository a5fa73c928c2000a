import { basename, relative } from "node:path";
import { fileURLToPath, pathToFileURL } from "node:url";
import type { Worker } from "node:worker_threads";
import { InputError, messageOf } from "../common/errors.js";
import type { Evaluator, Outcome, Trial } from "../optimize/evaluators/evaluator.js";
import { ResultError, timedOut } from "../optimize/evaluators/outcome.js";
import { whenStopped } from "../optimize/evaluators/when-stopped.js";
import { platform } from "../parallel/pool-node.js";
import { fileDigests } from "./file-digest.js";
import { code } from "./generated/module-worker.js";
import { inLanes } from "./lanes.js";
import { startThread } from "./threads.js";

/**
 * An objective for `minimize` that calls a module's function on worker threads: `concurrency` of them,
 * by default one per core. A thread that crashes or passes `timeout` fails its trial and is replaced.
 * A relative path counts from the current folder.
 */
export function moduleObjective(module: string | URL, exportName: string = "default"): Evaluator {
  if (typeof module !== "string" && !(module instanceof URL)) {
    throw new InputError("Give the module as a path or a file URL: a function cannot be sent to a thread.");
  }
  const path = String(module).startsWith("file:") ? fileURLToPath(module) : String(module);
  const idle = new Set<Worker>();
  const digestOf = fileDigests();
  /** The version of the file that each thread loaded. */
  const versions = new WeakMap<Worker, string | null>();

  async function load(signal: AbortSignal): Promise<Worker | undefined> {
    const version = digestOf(path);
    if (!version) throw new InputError(`Cannot load the objective "${path}": there is no such file.`);
    const thread = startThread(code, { href: pathToFileURL(path).href, exportName });
    versions.set(thread, version);
    const forget = (): boolean => idle.delete(thread);
    thread.on("error", forget).on("exit", forget);
    const heard = await hear(thread, signal);
    if (heard && "crash" in heard)
      throw new InputError(`Cannot load the objective "${path}": ${heard.crash}`);
    return heard && thread;
  }

  /** A worker outlives edits of its module, and must not answer for the new version with the old code. */
  function takeIdle(): Worker | undefined {
    for (const thread of idle) {
      idle.delete(thread);
      if (versions.get(thread) === digestOf(path)) return thread;
      void thread.terminate();
    }
    return undefined;
  }

  async function attempt(trial: Trial, signal: AbortSignal, timeout?: number): Promise<Outcome | undefined> {
    const thread = takeIdle() ?? (await load(signal));
    if (!thread) return undefined;
    thread.postMessage(trial);
    const heard = await hear(thread, signal, timeout);
    if (!heard) return timeout && !signal.aborted ? timedOut(timeout) : undefined;
    if ("crash" in heard) return { error: heard.crash };
    idle.add(thread);
    const answer = heard.message as Outcome | { refused: string };
    if ("refused" in answer) throw new ResultError(answer.refused);
    return answer;
  }

  const workers = Math.min(platform.cores(), platform.mostThreads);
  return {
    fingerprint: `module ${relative("", path)} ${exportName}`,
    files: () => ({ [basename(path)]: digestOf(path) }),
    workers: () => workers,
    evaluate: inLanes(attempt, workers),
    close(): void {
      for (const thread of idle) void thread.terminate();
      idle.clear();
    },
  };
}

type Heard = { message: unknown } | { crash: string } | undefined;

/** A thread's next message, or why it died. If time runs out or `signal` aborts first, the thread is ended. */
function hear(thread: Worker, signal: AbortSignal, timeout?: number): Promise<Heard> {
  return new Promise((resolve) => {
    let unwatch: (() => void) | undefined;
    const end = (heard: Heard): void => {
      unwatch?.();
      thread.off("message", onMessage).off("error", onError).off("exit", onExit);
      resolve(heard);
    };
    const onMessage = (message: unknown): void => end({ message });
    const onError = (error: unknown): void => end({ crash: messageOf(error) });
    const onExit = (status: number): void => end({ crash: `The thread exited with status ${status}.` });
    thread.on("message", onMessage).on("error", onError).on("exit", onExit);
    unwatch = whenStopped(signal, timeout, () => {
      end(undefined);
      void thread.terminate();
    });
  });
}
