import type { Progress, Summary } from "../../src/index.js";
import type { Failure, JobKind, Jobs, Reply, Request } from "./protocol.js";

export interface Listeners<Result> {
  progress(progress: Progress): void;
  understood?(summary: Summary): void;
  done(result: Result): void;
  failed(failure: Failure): void;
}

export interface Job {
  /** Asks for the best model so far. */
  stop(): void;
  /** Ends the job at once. No listener is called again. */
  discard(): void;
}

/** Runs one job in a worker of its own, whose memory and threads go with it. */
export function startJob<Kind extends JobKind>(
  kind: Kind,
  order: Jobs[Kind]["order"],
  on: Listeners<Jobs[Kind]["result"]>,
): Job {
  const worker = new Worker(new URL("./main.ts", import.meta.url), { type: "module" });
  const send = (request: Request): void => worker.postMessage(request);
  worker.addEventListener("message", ({ data: reply }: MessageEvent<Reply<Kind>>) => {
    if (reply.kind === "progress") return on.progress(reply.progress);
    if (reply.kind === "understood") return on.understood?.(reply.summary);
    worker.terminate();
    if (reply.kind === "done") on.done(reply.result);
    else on.failed(reply.failure);
  });
  worker.addEventListener("error", ({ message = "The worker could not start." }) => {
    worker.terminate();
    on.failed({ message });
  });
  send({ kind, order });
  return { stop: () => send({ kind: "stop" }), discard: () => worker.terminate() };
}
