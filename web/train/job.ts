import type { Progress, Summary } from "../../src/index.js";
import type { JobKind, Order, Reply, Request, Result } from "./protocol.js";

export interface Listeners {
  progress(progress: Progress): void;
  understood(summary: Summary): void;
  done(result?: Result): void;
  failed(message: string, option?: string): void;
}

export interface Job {
  /** Asks for the best model so far. */
  stop(): void;
  /** Ends the job at once. No listener is called again. */
  discard(): void;
}

/** Runs one job in a worker of its own, whose memory and threads go with it. */
export function startJob(kind: JobKind, order: Order, on: Listeners): Job {
  const worker = new Worker(new URL("./worker.ts", import.meta.url), { type: "module" });
  const send = (request: Request): void => worker.postMessage(request);
  worker.addEventListener("message", ({ data: reply }: MessageEvent<Reply>) => {
    if (reply.kind === "progress") return on.progress(reply.progress);
    if (reply.kind === "understood") return on.understood(reply.summary);
    worker.terminate();
    if (reply.kind === "done") on.done(reply.result);
    else on.failed(reply.message, reply.option);
  });
  worker.addEventListener("error", ({ message }) => on.failed(message ?? "The worker could not start."));
  send({ kind, order });
  return { stop: () => send({ kind: "stop" }), discard: () => worker.terminate() };
}
