import type { Thread } from "./pool-port.js";
import { type Reply, type Request, toError } from "./pool-protocol.js";

/** Who hears a worker's answers. */
export interface Listener {
  onOutput(call: number, index: number, output: unknown): void;
  onFailure(error: Error): void;
}

/** The calling thread's hold on one worker, which outlives the pools that borrow it. */
export class WorkerLink {
  state: "starting" | "running" | "ended" = "starting";
  /** Resolves once the state is no longer "starting". */
  readonly settled: Promise<void>;
  private listener?: Listener;

  constructor(private readonly thread: Thread) {
    this.settled = new Promise((settle) => {
      thread.listen((message) => {
        this.hear(message as Reply);
        settle();
      });
      thread.onEnd((reason) => {
        // One that never started took no work, so the other threads carry on without it.
        if (this.state === "running") this.listener?.onFailure(reason);
        this.stop();
        settle();
      });
    });
    thread.hold(false);
  }

  /** Sends answers to `listener`. Without one the worker is idle, and lets the process exit. */
  attach(listener: Listener | undefined): void {
    this.listener = listener;
    this.thread.hold(listener !== undefined);
  }

  send(request: Request, transfer?: ArrayBuffer[]): void {
    this.thread.post(request, transfer);
  }

  stop(): void {
    this.state = "ended";
    this.thread.stop();
  }

  private hear(reply: Reply): void {
    if (reply.kind === "output") this.listener?.onOutput(reply.call, reply.index, reply.output);
    else if (reply.kind === "failure") this.listener?.onFailure(toError(reply.failure));
    else if (this.state === "starting") this.state = "running";
  }
}
