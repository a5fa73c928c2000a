// The entry file of the thread that talks to Redis for a worker. It is apart from the objective, so that
// a function that computes for minutes without yielding cannot make its job look abandoned.
import { type MessagePort, parentPort, workerData } from "node:worker_threads";
import type { Job } from "bullmq";
import { toFailure } from "../parallel/pool-protocol.js";
import { connect, isRefusal, unusable } from "./connection.js";
import { type Answer, workerName } from "./jobs.js";
import type { FromQueue, QueueSetup, ToQueue } from "./queue-messages.js";

/** A dead worker's job is free again after the lock, plus at most two checks. */
const LOCK_MS = 10_000;
const STALL_CHECK_MS = 2000;
const CANCEL_CHECK_MS = 1000;
const RETRY_MS = 500;
/** A trial during which this many workers died is taken to be what killed them. */
const DEATHS_TO_FAIL = 5;

/** BullMQ's ways of saying that a job is no longer this worker's, as after a restart of Redis. */
const LOST_JOB = /^(Missing (lock|key)|Lock mismatch|could not renew lock) for job /;

const port = parentPort as MessagePort;
const post = (message: FromQueue): void => port.postMessage(message);
const fail = (error: unknown): void => post({ kind: "failure", failure: toFailure(error) });
const answering = new Map<string, (answer?: Answer) => void>();

async function serve(setup: QueueSetup): Promise<void> {
  const { address, queue, concurrency } = setup;
  const { bull, redis, options } = await connect(setup, (text) => post({ kind: "notice", text }));

  async function work(job: Job): Promise<Answer> {
    if (job.stalledCounter >= DEATHS_TO_FAIL)
      return { error: `${DEATHS_TO_FAIL} workers died on this trial.` };
    const token = job.token as string;
    let cancelled = isCancelled(job);
    const timer = setInterval(async () => {
      cancelled ||= isCancelled(await bull.Job.fromId(worker, job.id as string).catch(() => undefined));
      if (cancelled) post({ kind: "cancel", token });
    }, CANCEL_CHECK_MS);
    const answer = cancelled ? undefined : await ask(token, job.data);
    clearInterval(timer);
    if (cancelled) throw new bull.UnrecoverableError("The search has stopped.");
    if (answer) return answer;
    // This worker is leaving, and another can take the job at once.
    await job.moveToWait(token);
    throw new bull.WaitingError();
  }

  const worker = new bull.Worker(queue, work, {
    ...options,
    name: workerName(concurrency),
    concurrency,
    lockDuration: LOCK_MS,
    stalledInterval: STALL_CHECK_MS,
    maxStalledCount: DEATHS_TO_FAIL,
    runRetryDelay: RETRY_MS,
  });
  let lastProblem = "";
  worker.on("error", (error) => {
    if (isRefusal(error)) return fail(unusable(address, error));
    const { message } = error;
    const text = LOST_JOB.test(message)
      ? "Redis no longer holds a trial for this worker. If its search still needs it, it will run again."
      : `Redis: ${message}`;
    // `connect` reports lost connections.
    if (redis.status !== "ready" || text === lastProblem) return;
    lastProblem = text;
    post({ kind: "notice", text });
  });
  port.on("message", (message: ToQueue) => {
    if (message.kind === "answer") answering.get(message.token)?.(message.answer);
    else void worker.close().finally(() => process.exit());
  });
  await worker.waitUntilReady();
  post({ kind: "notice", text: `Serving queue ${queue} at ${address.name}.` });
}

function ask(token: string, data: unknown): Promise<Answer | undefined> {
  post({ kind: "job", token, data });
  return new Promise<Answer | undefined>((resolve) => answering.set(token, resolve)).finally(() =>
    answering.delete(token),
  );
}

function isCancelled(job: Job | undefined): boolean {
  return job?.data?.cancelled === true;
}

serve(workerData).catch(fail);
