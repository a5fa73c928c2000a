import type { Queue } from "bullmq";
import type { Connection } from "./connection.js";
import { concurrencyOf } from "./jobs.js";
import type { Notify } from "./options.js";

const CHECK_MS = 1000;
/** A worker may be starting or reconnecting, so it takes this many checks in a row to call it absent. */
const CHECKS_TO_SPEAK = 2;
const CHECKS_TO_REMIND = 60;

/**
 * Counts the trials that the queue's workers can run at once. Says when there is no worker, and again each minute,
 * until the returned function is called.
 */
export function watchForWorkers(
  queue: Queue,
  { redis, database }: Connection,
  notify: Notify,
  onCount: (trials: number) => void,
): () => void {
  let checksAlone = 0;
  let asking = false;

  async function count(): Promise<number> {
    const clients = await queue.getWorkers().catch(() => undefined);
    if (!clients?.every(({ addr }) => addr)) {
      // Some servers withhold their list of clients. There, a job under way is the sign of a worker, and one
      // job more than those shows whether another is free.
      const active = await queue.getActiveCount().catch(() => 0);
      onCount(active + 1);
      return clients?.length ?? active;
    }
    const ours = clients.filter(({ db }) => Number(db) === database);
    onCount(ours.reduce((sum, { rawname }) => sum + concurrencyOf(rawname), 0));
    return ours.length;
  }

  async function check(): Promise<void> {
    if (asking || redis.status !== "ready") return;
    asking = true;
    const workers = await count();
    asking = false;
    if (workers > 0 && checksAlone >= CHECKS_TO_SPEAK) notify("A worker has joined.");
    checksAlone = workers > 0 ? 0 : checksAlone + 1;
    if (checksAlone % CHECKS_TO_REMIND !== CHECKS_TO_SPEAK) return;
    notify(`No worker is serving queue ${queue.name}. Waiting for one with the same command or queue name.`);
  }

  void count();
  const timer = setInterval(check, CHECK_MS);
  return () => clearInterval(timer);
}
