import { yieldToEventLoop } from "../common/pauses.js";
import type { Holder, WorkerLink } from "./pool-link.js";
import { type Answer, type Assignment, buffersOf, type PoolTask, takeNext } from "./pool-protocol.js";
import { packSetup } from "./setup.js";
import { countWorker, defaultThreads, freeWorkers, offerWorkers, watchWorkers } from "./workers.js";

export { type PoolTask, transferring } from "./pool-protocol.js";

/** Numbers pools and their calls. */
let serial = 0;

export interface PoolOptions {
  /** The caller and its workers together. Pools that are open at once share the same workers. */
  threads?: number;
  /** Aborting it stops the work, and rejects every call with its reason. */
  signal?: AbortSignal;
}

/** Lends `work` a pool in which each thread that takes part opens `task` with `setup`, which none may change. */
export async function withPool<Setup, Input, Output, Result>(
  task: PoolTask<Setup, Input, Output>,
  setup: Setup,
  { threads = defaultThreads(), signal }: PoolOptions,
  work: (pool: Pool<Setup, Input, Output>) => Promise<Result>,
): Promise<Result> {
  // Making a large setup and packing it each take a while.
  await yieldToEventLoop();
  signal?.throwIfAborted();
  const pool = new Pool(task, setup, threads, signal);
  const abort = (): void => pool.fail(signal?.reason);
  signal?.addEventListener("abort", abort);
  try {
    return await work(pool);
  } finally {
    signal?.removeEventListener("abort", abort);
    pool.close();
  }
}

interface Call<Output> {
  onOutput(index: number, output: Output): void;
  reject(reason: unknown): void;
}

/** The call to `each` that is under way. */
interface Sharing<Input> {
  call: number;
  inputs: readonly Input[];
  all: Assignment;
  /** The workers that have been sent it, and may not have finished. */
  workers: Set<WorkerLink>;
  isExclusive: boolean;
}

/** The calling thread, which is thread 0, and the workers that it holds. A failure on any of them fails every call. */
export class Pool<Setup, Input, Output> implements Holder {
  readonly id: number = serial++;
  readonly #handle: (input: Input) => Output | Promise<Output>;
  readonly #calls = new Map<number, Call<Output>>();
  readonly #opened = new Set<WorkerLink>();
  /** The workers that `run` addresses. */
  readonly #claimed: WorkerLink[] = [];
  #sharing?: Sharing<Input>;
  readonly #unwatch?: () => void;
  #packed?: unknown;
  #failure?: { reason: unknown };

  constructor(
    private readonly task: PoolTask<Setup, Input, Output>,
    private readonly setup: Setup,
    private readonly threads: number,
    signal?: AbortSignal,
  ) {
    this.#handle = task.open(setup, signal);
    if (threads === 1) return;
    this.#unwatch = watchWorkers(() => {
      try {
        this.#recruit();
      } catch (error) {
        this.fail(error);
      }
    });
  }

  /**
   * Holds the workers that are idle and have started, until the next claim, and gives how many threads `run` can address.
   * Other pools' lists are served first, since a claimed worker waits between rounds. No `run` may be under way.
   */
  claim(): number {
    for (const worker of this.#claimed.splice(0)) worker.release(this);
    offerWorkers();
    for (const worker of freeWorkers(this.threads, this.threads - 1, isIdle)) {
      if (worker.state !== "running") continue;
      this.#hold(worker, true);
      this.#claimed.push(worker);
    }
    return 1 + this.#claimed.length;
  }

  /**
   * Runs one input on one thread that is claimed. Thread 0 starts only when the caller next awaits, so calls
   * made together overlap in whatever order they are made.
   */
  async run(thread: number, input: Input): Promise<Output> {
    if (thread > this.#claimed.length) throw new RangeError(`Thread ${thread} is not claimed.`);
    let result: Output | undefined;
    const keep = (output: Output): void => {
      result = output;
    };
    await this.#call(1, keep, async (call) => {
      if (thread > 0) {
        const assignment = { counter: Int32Array.of(0), end: 1 };
        const request = { kind: "work", pool: this.id, call, inputs: [input], assignment } as const;
        this.#claimed[thread - 1].send(request, buffersOf(input));
      } else {
        await Promise.resolve();
        const output = await this.#handle(input);
        this.#calls.get(call)?.onOutput(0, output);
      }
    });
    return result as Output;
  }

  /**
   * Runs each input on whichever thread is free, and hands over outputs as they come, in any order. A pool takes one
   * list at a time. Workers join as they start or come free, and each is sent all the inputs, so keep them small.
   * The caller joins in `after` its other work.
   */
  async each(
    inputs: readonly Input[],
    onOutput: (output: Output, index: number) => void,
    after?: Promise<unknown>,
  ): Promise<void> {
    if (inputs.length === 0) return;
    const hasCounter = this.threads > 1 && typeof SharedArrayBuffer !== "undefined";
    const counter = new Int32Array(hasCounter ? new SharedArrayBuffer(4) : new ArrayBuffer(4));
    const all = { counter, end: inputs.length };
    const { isLong = false } = this.task;
    const share = async (call: number): Promise<void> => {
      const workers = new Set<WorkerLink>();
      this.#sharing = { call, inputs, all, workers, isExclusive: isLong || !hasCounter };
      if (after || isLong) this.#recruit();
      if (after) await after;
      // Where each long input has a worker, the caller stays free for other work.
      if (isLong && workers.size >= inputs.length) return;
      for (let index = takeNext(all); index !== undefined; index = takeNext(all)) {
        this.#recruit();
        const output = await this.#handle(inputs[index]);
        this.#calls.get(call)?.onOutput(index, output);
        await yieldToEventLoop();
      }
    };
    try {
      await this.#call(inputs.length, onOutput, share);
    } finally {
      // A worker that came too late for any input sends no answer.
      for (const worker of this.#sharing?.workers ?? []) worker.release(this);
      this.#sharing = undefined;
    }
  }

  onAnswer({ call, index, output, isLast }: Answer, worker: WorkerLink): void {
    countWorker(worker);
    this.#calls.get(call)?.onOutput(index, output as Output);
    if (!isLast || !this.#sharing?.workers.delete(worker)) return;
    worker.release(this);
    offerWorkers();
  }

  /** Rejects every call, present and future. Workers that it alone holds may be deep in work that nobody wants, so they end. */
  fail(reason: unknown): void {
    this.#failure ??= { reason };
    const sharing = this.#sharing;
    if (sharing) Atomics.store(sharing.all.counter, 0, sharing.all.end);
    for (const worker of [...this.#claimed, ...(sharing?.isExclusive ? sharing.workers : [])]) worker.stop();
    for (const call of this.#calls.values()) call.reject(reason);
    this.#calls.clear();
  }

  close(): void {
    if (this.#calls.size > 0) this.fail(new Error("The pool was closed with work under way."));
    for (const worker of this.#opened) worker.send({ kind: "close", pool: this.id });
    for (const worker of this.#claimed.splice(0)) worker.release(this);
    this.#unwatch?.();
  }

  #hold(worker: WorkerLink, isExclusive: boolean): void {
    worker.hold(this, isExclusive);
    if (this.#opened.has(worker)) return;
    this.#opened.add(worker);
    this.#packed ??= packSetup(this.setup);
    worker.send({ kind: "open", pool: this.id, name: this.task.name, setup: this.#packed });
  }

  /** Puts free workers to work on what is left. Without a shared counter each is given its part, and later some more. */
  #recruit(): void {
    if (!this.#sharing || this.threads === 1) return;
    const { call, inputs, all, workers, isExclusive } = this.#sharing;
    const left = (): number => Math.max(0, all.end - Atomics.load(all.counter, 0));
    const isFree = (worker: WorkerLink): boolean => !workers.has(worker) && worker.isFree(isExclusive);
    for (const worker of freeWorkers(this.threads, left(), isFree)) {
      if (worker.state !== "running") continue;
      let assignment = all;
      if (all.counter.buffer instanceof ArrayBuffer) {
        const first = Atomics.add(all.counter, 0, Math.ceil(left() / this.threads));
        assignment = { counter: Int32Array.of(first), end: all.counter[0] };
      }
      workers.add(worker);
      if (this.task.isLong) countWorker(worker);
      this.#hold(worker, isExclusive);
      worker.send({ kind: "work", pool: this.id, call, inputs, assignment });
    }
  }

  /** Resolves when `count` outputs have come for the call that `start` sets going. */
  #call(
    count: number,
    onOutput: (output: Output, index: number) => void,
    start: (call: number) => Promise<void>,
  ): Promise<void> {
    if (this.#failure) return Promise.reject(this.#failure.reason);
    const call = serial++;
    let missing = count;
    return new Promise((resolve, reject) => {
      this.#calls.set(call, {
        reject,
        onOutput: (index, output) => {
          try {
            onOutput(output, index);
          } catch (error) {
            this.fail(error);
          }
          if (--missing > 0) return;
          this.#calls.delete(call);
          resolve();
        },
      });
      start(call).catch((error) => this.fail(error));
    });
  }
}

function isIdle(worker: WorkerLink): boolean {
  return worker.isFree(true);
}
