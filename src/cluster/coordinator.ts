import { createHash } from "node:crypto";
import { setTimeout as sleep } from "node:timers/promises";
import type { Queue, QueueEvents } from "bullmq";
import * as v from "valibot";
import { InputError } from "../common/errors.js";
import type { CallLimits, Outcome, Trial } from "../optimize/evaluators/evaluator.js";
import type { ProgramFiles } from "../optimize/evaluators/program.js";
import { whenStopped } from "../optimize/evaluators/when-stopped.js";
import type { Client, Connection } from "./connection.js";
import { answerSchema, CANCELLED, JOB_VERSION, type TrialJob } from "./jobs.js";
import type { Notify } from "./options.js";
import { watchForWorkers } from "./worker-watch.js";

const RECONCILE_MS = 1000;
const TIDY_MS = 3000;
/** How long an answer waits for a search that was killed. BullMQ drops it when a later job finishes. */
const UNCLAIMED_SECONDS = 7 * 24 * 3600;
const EVENTS_KEPT = 1000;

interface Pending {
  job: TrialJob;
  report(outcome: Outcome, files: ProgramFiles): void;
  /** Ends the call that awaits it. */
  fail(error: unknown): void;
}

/**
 * A search's side of the queue. Answers come as events, which are quick but can be missed, so each second
 * it also compares what it awaits with what Redis holds. That recovers from every restart. A job's id is
 * fixed by its search and trial, and a trial is reported only while it is pending, so none counts twice.
 */
export class Coordinator {
  readonly #redis: Client;
  readonly #queue: Queue;
  readonly #events: QueueEvents;
  readonly #idPrefix: string;
  readonly #stopWatching: () => void;
  readonly #pending = new Map<string, Pending>();
  /** Jobs that were reported, and so checkpointed, but are still in Redis. */
  #answered: string[] = [];
  /** How many trials the queue's workers can run at once. */
  workers = 0;

  constructor(connection: Connection, name: string, search: string, notify: Notify) {
    const { bull, redis, options } = connection;
    this.#redis = redis;
    this.#idPrefix = `${search}@`;
    this.#queue = new bull.Queue(name, { ...options, streams: { events: { maxLen: EVENTS_KEPT } } });
    // From the oldest event kept, since the first answers may come before this starts to listen.
    this.#events = new bull.QueueEvents(name, { ...options, lastEventId: "0" });
    this.#events.on("completed", ({ jobId, returnvalue }) => {
      // An old refusal must not end a resumed search. One that still stands is found in its job.
      if (!("refused" in Object(returnvalue))) this.#take(jobId, returnvalue);
    });
    // These are lost connections, which `connect` reports. A command that fails rejects its own promise.
    this.#queue.on("error", () => {});
    this.#events.on("error", () => {});
    this.#stopWatching = watchForWorkers(this.#queue, connection, notify, (count) => {
      this.workers = count;
    });
  }

  async evaluate(
    trials: readonly Trial[],
    report: (index: number, outcome: Outcome, files: ProgramFiles) => void,
    signal: AbortSignal,
    { timeout, files }: CallLimits,
  ): Promise<void> {
    let end: (error?: unknown) => void = () => {};
    const ended = new Promise<unknown>((resolve) => {
      end = resolve;
    });
    let left = trials.length;
    const ids = trials.map(({ number, x, inactive }, index) => {
      const point = createHash("sha256").update(JSON.stringify(x)).digest("hex").slice(0, 12);
      // A job left by a killed search that checked its workers does not serve one that does not, nor the reverse.
      const id = `${this.#idPrefix}${number}-${point}${files ? "" : "-any"}`;
      this.#pending.set(id, {
        job: { version: JOB_VERSION, number, x, inactive, timeout, files },
        report(outcome, workerFiles): void {
          report(index, outcome, workerFiles);
          if (--left === 0) end();
        },
        fail: end,
      });
      return id;
    });
    const unwatch = whenStopped(signal, undefined, () => end());
    const call = new AbortController();
    if (!signal.aborted) this.#reconcileUntil(ids, call.signal).catch(end);
    const error = await ended;
    call.abort();
    unwatch();
    for (const id of ids) this.#pending.delete(id);
    if (error) throw error;
  }

  /** Withdraws what is left of this search, as far as Redis answers in time, and disconnects. */
  async close(): Promise<void> {
    this.#stopWatching();
    if (this.#redis.status === "ready") {
      await Promise.race([this.#withdraw().catch(() => {}), sleep(TIDY_MS, undefined, { ref: false })]);
    }
    void Promise.allSettled([this.#events.close(), this.#queue.close()]);
    this.#redis.disconnect();
  }

  #take(id: string, answer: unknown): void {
    const pending = this.#pending.get(id);
    if (!pending) return;
    if (!v.is(answerSchema, answer)) {
      pending.fail(
        new Error(`The answer to trial ${pending.job.number} did not come from a curveswarm worker.`),
      );
    } else if ("refused" in answer) {
      pending.fail(new InputError(`A worker refused trial ${pending.job.number}: ${answer.refused}`));
    } else {
      this.#pending.delete(id);
      const { files = {}, ...outcome } = answer;
      pending.report(outcome, files);
      this.#answered.push(id);
    }
  }

  async #reconcileUntil(ids: string[], done: AbortSignal): Promise<void> {
    while (!done.aborted) {
      await this.#reconcile(ids.filter((id) => this.#pending.has(id)));
      await sleep(RECONCILE_MS, undefined, { signal: done });
    }
  }

  /** Collects answers that no event brought, adds the jobs that Redis lacks, and removes those that are done. */
  async #reconcile(ids: string[]): Promise<void> {
    const found = await Promise.all(ids.map((id) => this.#queue.getJob(id)));
    const missing = ids.flatMap((jobId, k) => {
      if (found[k]?.finishedOn) this.#take(jobId, found[k].returnvalue);
      const data = found[k] ? undefined : this.#pending.get(jobId)?.job;
      const opts = { jobId, removeOnComplete: { age: UNCLAIMED_SECONDS }, removeOnFail: true };
      return data ? [{ name: "trial", data, opts }] : [];
    });
    if (missing.length > 0) await this.#queue.addBulk(missing);
    await Promise.all(this.#answered.splice(0).map((id) => this.#queue.remove(id)));
  }

  /** A running job cannot be removed, so it is marked for its worker to stop and drop. */
  async #withdraw(): Promise<void> {
    const ids = await this.#queue.getRanges(["waiting", "active", "completed"], 0, -1);
    const ours = ids.filter((id) => id.startsWith(this.#idPrefix));
    await Promise.all(
      ours.map(async (id) => {
        if (!(await this.#queue.remove(id))) await (await this.#queue.getJob(id))?.updateData(CANCELLED);
      }),
    );
  }
}
