import type { Queue } from "bullmq";
import type { Redis } from "ioredis";
import type { Notify } from "./options.js";

const CHECK_MS = 1000;
/** A worker may be starting or reconnecting, so it takes this many checks in a row to call it absent. */
const CHECKS_TO_SPEAK = 2;
const CHECKS_TO_REMIND = 60;

/** Says when the queue has no worker, and again each minute, until the returned function is called. */
export function watchForWorkers(queue: Queue, redis: Redis, notify: Notify): () => void {
  let checksAlone = 0;
  let asking = false;

  async function check(): Promise<void> {
    if (asking || redis.status !== "ready") return;
    asking = true;
    // Some servers withhold their list of clients. There, a job under way is the sign of a worker.
    const workers = await queue.getWorkers().then(
      (clients) => clients.filter(({ db }) => db === undefined || Number(db) === redis.options.db).length,
      () => queue.getActiveCount().catch(() => 0),
    );
    asking = false;
    if (workers > 0 && checksAlone >= CHECKS_TO_SPEAK) notify("A worker has joined.");
    checksAlone = workers > 0 ? 0 : checksAlone + 1;
    if (checksAlone % CHECKS_TO_REMIND !== CHECKS_TO_SPEAK) return;
    notify(`No worker is serving queue ${queue.name}. Waiting for one with the same command or queue name.`);
  }

  const timer = setInterval(check, CHECK_MS);
  return () => clearInterval(timer);
}
