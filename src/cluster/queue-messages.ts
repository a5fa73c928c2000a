// What passes between a worker and its thread that talks to Redis. A token names one run of one job.
import type { Failure } from "../parallel/pool-protocol.js";
import type { Destination } from "./connection.js";
import type { Answer } from "./jobs.js";

export interface QueueSetup extends Destination {
  concurrency: number;
}

export type FromQueue =
  | { kind: "job"; token: string; data: unknown }
  | { kind: "cancel"; token: string }
  | { kind: "notice"; text: string }
  | { kind: "failure"; failure: Failure };

/** A job without an answer goes back to the queue. */
export type ToQueue = { kind: "answer"; token: string; answer?: Answer } | { kind: "leave" };
