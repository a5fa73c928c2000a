import type { Thread } from "./pool-port.js";
import { type Answer, type Reply, type Request, toError } from "./pool-protocol.js";

/** The pool that holds a worker, and hears its answers. */
export interface Holder {
  onAnswer(answer: Answer, worker: WorkerLink): void;
  fail(error: Error): void;
}

/** The calling thread's line to one worker, which outlives the pools that hold it. */
export class WorkerLink {
  state: "starting" | "failed" | "running" | "ended" = "starting";
  /** Resolves once the state is no longer "starting". */
  readonly settled: Promise<void>;
  #holder?: Holder;

  constructor(
    private readonly thread: Thread,
    onStart: () => void,
  ) {
    this.settled = new Promise((settle) => {
      thread.listen((message) => {
        const reply = message as Reply;
        if (reply.kind === "answer") this.#holder?.onAnswer(reply, this);
        else if (reply.kind === "failure") this.#holder?.fail(toError(reply.failure));
        else if (this.state === "starting") {
          this.state = "running";
          settle();
          onStart();
        }
      });
      thread.onEnd((reason) => {
        // One that never started took no work, so the other threads carry on without it.
        if (this.state === "running") this.#holder?.fail(reason);
        this.stop();
        settle();
      });
    });
    thread.hold(false);
  }

  get isFree(): boolean {
    return !this.#holder && (this.state === "starting" || this.state === "running");
  }

  /** Sends answers to `holder`. Without one the worker is idle, and lets the process exit. */
  attach(holder: Holder | undefined): void {
    this.#holder = holder;
    this.thread.hold(holder !== undefined);
  }

  send(request: Request, transfer?: ArrayBuffer[]): void {
    this.thread.post(request, transfer);
  }

  stop(): void {
    this.state = this.state === "starting" || this.state === "failed" ? "failed" : "ended";
    this.thread.stop();
  }
}
