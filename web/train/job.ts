import type { Progress } from "curveswarm";
import type { Order, Reply, Request, Results } from "./protocol.js";

export interface Listeners<Result> {
  progress(progress: Progress): void;
  done(result: Result): void;
  failed(message: string, option?: string): void;
}

export interface Job {
  /** Asks for the best model so far. */
  stop(): void;
  /** Ends the job at once. No listener is called again. */
  discard(): void;
}

/** Runs one job in a worker of its own, whose memory and threads go with it. */
export function startJob<Kind extends keyof Results>(
  kind: Kind,
  order: Order,
  on: Listeners<Results[Kind]>,
): Job {
  const worker = new Worker(new URL("./worker.ts", import.meta.url), { type: "module" });
  const send = (request: Request): void => worker.postMessage(request);
  worker.addEventListener("message", ({ data: reply }: MessageEvent<Reply>) => {
    if (reply.kind === "progress") return on.progress(reply.progress);
    worker.terminate();
    if (reply.kind === "done") on.done(reply.result as Results[Kind]);
    else on.failed(reply.message, reply.option);
  });
  worker.addEventListener("error", ({ message }) => on.failed(message ?? "The worker could not start."));
  send({ kind, order });
  return { stop: () => send({ kind: "stop" }), discard: () => worker.terminate() };
}
