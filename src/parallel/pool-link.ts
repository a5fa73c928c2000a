import type { Thread } from "./pool-port.js";
import { type Answer, type Reply, type Request, toError } from "./pool-protocol.js";

/** A pool, as the workers that it holds know it. */
export interface Holder {
  readonly id: number;
  onAnswer(answer: Answer, worker: WorkerLink): void;
  fail(error: Error): void;
}

/** The calling thread's line to one worker, which outlives the pools that hold it. */
export class WorkerLink {
  state: "starting" | "failed" | "running" | "ended" = "starting";
  readonly #holders = new Map<number, Holder>();
  #isExclusive = false;
  #isRetiring = false;

  constructor(
    private readonly thread: Thread,
    onStart: () => void,
  ) {
    thread.listen((message) => {
      const reply = message as Reply;
      if (reply.kind === "answer") this.#holders.get(reply.pool)?.onAnswer(reply, this);
      else if (reply.kind === "failure") this.#holders.get(reply.pool)?.fail(toError(reply.failure));
      else if (this.state === "starting") {
        this.state = "running";
        onStart();
      }
    });
    thread.onEnd((reason) => {
      // One that never started took no work, so the other threads carry on without it.
      const holders = this.state === "running" ? [...this.#holders.values()] : [];
      this.stop();
      for (const holder of holders) holder.fail(reason);
    });
    thread.hold(false);
  }

  /** How many pools it has work from. */
  get load(): number {
    return this.#holders.size;
  }

  /** Whether a pool may hold it: alone, or in a queue with others. */
  isFree(isExclusive: boolean): boolean {
    if (this.#isRetiring || this.state === "failed" || this.state === "ended") return false;
    return this.load === 0 || !(isExclusive || this.#isExclusive);
  }

  /** A worker that no pool holds lets the process exit. */
  hold(holder: Holder, isExclusive: boolean): void {
    this.#holders.set(holder.id, holder);
    this.#isExclusive = isExclusive;
    this.thread.hold(true);
  }

  release(holder: Holder): void {
    this.#holders.delete(holder.id);
    this.thread.hold(this.load > 0);
    if (this.#isRetiring) this.retire();
  }

  /** It takes no more work, and ends once no pool holds it. */
  retire(): void {
    this.#isRetiring = true;
    if (this.load === 0) this.stop();
  }

  send(request: Request, transfer?: ArrayBuffer[]): void {
    this.thread.post(request, transfer);
  }

  stop(): void {
    this.state = this.state === "starting" || this.state === "failed" ? "failed" : "ended";
    this.thread.stop();
  }
}
