import { once } from "node:events";
import { hostname } from "node:os";
import type { Worker } from "node:worker_threads";
import * as v from "valibot";
import { messageOf } from "../common/errors.js";
import { callback, parseOptions, wholeNumber } from "../common/options.js";
import type { CommandObjective } from "../node/command-objective.js";
import { startThread } from "../node/threads.js";
import type { Evaluator, Outcome, Point, Trial } from "../optimize/evaluators/evaluator.js";
import { evaluatorOf } from "../optimize/evaluators/function-evaluator.js";
import { checkKeys, ResultError } from "../optimize/evaluators/outcome.js";
import { changedFile, howToVouch, type ProgramFiles } from "../optimize/evaluators/program.js";
import { whenStopped } from "../optimize/evaluators/when-stopped.js";
import type { Objective } from "../optimize/minimize.js";
import { spaceSchema } from "../optimize/option-schemas.js";
import type { PointOf, Space } from "../optimize/space.js";
import { toError } from "../parallel/pool-protocol.js";
import { parseAddress } from "./address.js";
import { admission } from "./admission.js";
import { code } from "./generated/queue-worker.js";
import type { Answer, TrialJob } from "./jobs.js";
import { LIBRARY_BASE } from "./library-base.js";
import { clusterEntries, queueName } from "./option-schemas.js";
import type { ClusterOptions, Notify } from "./options.js";
import type { FromQueue, QueueSetup, ToQueue } from "./queue-messages.js";

/** How long a leaving worker waits for Redis to take its jobs back. */
const LEAVE_MS = 3000;

export interface WorkerOptions extends ClusterOptions {
  /** How many trials run at once. The default is 1. */
  concurrency?: number;
  /** Trials outside this space are refused. */
  space?: Space;
  /** Vouches that this worker's program computes the same costs as a search's, although their files differ. */
  sameProgram?: boolean;
  /** Aborting it stops the trials under way and hands them back to the queue. */
  signal?: AbortSignal;
  onTrial?: (trial: Trial & Outcome) => void;
}

const schema = v.strictObject({
  ...clusterEntries,
  concurrency: v.optional(wholeNumber(1), 1),
  space: v.optional(spaceSchema),
  sameProgram: v.optional(v.boolean("true or false")),
  signal: v.optional(v.instance(AbortSignal, "an AbortSignal")),
  onTrial: v.optional(callback<(trial: Trial & Outcome) => void>()),
});

/** Evaluates a queue's trials, for any number of searches, until `signal` aborts. */
export function runWorker<const S extends Space>(
  objective: Objective<PointOf<S>>,
  options: WorkerOptions & { space: S },
): Promise<void>;
export function runWorker<X extends Point = number[]>(
  objective: Objective<X> | Evaluator,
  options: WorkerOptions,
): Promise<void>;
export async function runWorker(objective: unknown, options: WorkerOptions): Promise<void> {
  const evaluator = evaluatorOf(objective);
  const { command } = evaluator as Partial<CommandObjective>;
  const { redis, queue, concurrency, space, sameProgram, signal, onNotice, onTrial } = parseOptions(
    schema,
    options,
  );
  const setup = {
    address: parseAddress(redis),
    queue: queueName(queue, command),
    base: LIBRARY_BASE,
    concurrency,
  };
  const files = (): ProgramFiles => (sameProgram ? {} : (evaluator.files?.(space) ?? {}));
  const loop = new WorkerLoop(setup, {
    evaluator,
    files,
    admit: admission(command, space),
    onNotice,
    onTrial,
  });
  const unwatch = whenStopped(signal, undefined, () => loop.leave());
  try {
    await loop.finished();
  } finally {
    unwatch();
    await evaluator.close?.();
  }
}

interface WorkerContext extends Pick<WorkerOptions, "onTrial"> {
  evaluator: Evaluator;
  files(): ProgramFiles;
  admit(data: unknown): TrialJob;
  onNotice: Notify;
}

/** Evaluates the jobs that a worker's Redis thread hands over. */
class WorkerLoop {
  readonly #thread: Worker;
  readonly #running = new Map<string, { stop: AbortController; done: Promise<void> }>();
  readonly #leaving = new AbortController();
  #failure?: { error: unknown };

  constructor(
    setup: QueueSetup,
    private readonly context: WorkerContext,
  ) {
    this.#thread = startThread(code, setup);
    this.#thread
      .on("message", (message) => this.#onMessage(message))
      .on("error", (error) => this.#fail(error));
  }

  leave(): void {
    if (this.#leaving.signal.aborted) return;
    this.#leaving.abort();
    this.#post({ kind: "leave" });
    for (const { stop } of this.#running.values()) stop.abort();
  }

  /** Settles once the worker has left, and rejects if a failure made it leave. */
  async finished(): Promise<void> {
    const exited = new Promise((resolve) => this.#thread.once("exit", resolve));
    if (!this.#leaving.signal.aborted) await once(this.#leaving.signal, "abort");
    await Promise.all(Array.from(this.#running.values(), ({ done }) => done));
    const timer = setTimeout(() => this.#thread.terminate(), LEAVE_MS);
    await exited;
    clearTimeout(timer);
    if (this.#failure) throw this.#failure.error;
  }

  #onMessage(message: FromQueue): void {
    if (message.kind === "job") this.#start(message.token, message.data);
    else if (message.kind === "cancel") this.#running.get(message.token)?.stop.abort();
    else if (message.kind === "notice") this.context.onNotice(message.text);
    else this.#fail(toError(message.failure));
  }

  #start(token: string, data: unknown): void {
    const stop = new AbortController();
    if (this.#leaving.signal.aborted) stop.abort();
    const done = this.#answer(data, stop.signal)
      .catch((error) => void this.#fail(error))
      .then((answer) => {
        this.#running.delete(token);
        this.#post({ kind: "answer", token, answer });
      });
    this.#running.set(token, { stop, done });
  }

  async #answer(data: unknown, signal: AbortSignal): Promise<Answer | undefined> {
    const { evaluator, admit, onTrial } = this.context;
    let job: TrialJob;
    try {
      job = admit(data);
    } catch (error) {
      return this.#refuse(messageOf(error));
    }
    const files = job.files && this.context.files();
    const other = job.files && files && changedFile(job.files, files);
    if (other) {
      return this.#refuse(
        `"${other}" on ${hostname()} is missing, or is not the search's version. ${howToVouch()}`,
      );
    }
    const { number, x, inactive, timeout } = job;
    const outcomes: Outcome[] = [];
    // The objective may change its argument.
    const trial = { number, x: structuredClone(x), inactive };
    try {
      await evaluator.evaluate([trial], (_, outcome) => outcomes.push(outcome), signal, { timeout });
      if (outcomes.length === 0) return undefined;
      if (!("error" in outcomes[0])) checkKeys(outcomes[0]);
    } catch (error) {
      if (error instanceof ResultError) return this.#refuse(error.message);
      throw error;
    }
    const edited = files && changedFile(files, this.context.files());
    if (edited) return this.#refuse(`"${edited}" on ${hostname()} changed during the trial. ${howToVouch()}`);
    onTrial?.({ number, x, ...outcomes[0] });
    return { ...outcomes[0], files };
  }

  #refuse(reason: string): Answer {
    this.context.onNotice(`Refused a job. ${reason}`);
    return { refused: reason };
  }

  #fail(error: unknown): void {
    this.#failure ??= { error };
    this.leave();
  }

  #post(message: ToQueue): void {
    this.#thread.postMessage(message);
  }
}
