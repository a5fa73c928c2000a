import type { Redis } from "ioredis";
import { InputError } from "../common/errors.js";
import { PASSWORD_VARIABLE } from "../node/command-objective.js";
import type { Address } from "./address.js";
import type { Notify } from "./options.js";

/** Keeps this package's keys apart from other users of the server. */
export const KEY_PREFIX = "curveswarm";
const FIRST_ANSWER_MS = 5000;
const RECONNECT_MS = 500;
/** Longer than any blocking read, so that only a dead line stays silent for this long. */
const SILENCE_MS = 15_000;

type Bull = typeof import("bullmq");

export interface Connection {
  bull: Bull;
  redis: Redis;
}

/**
 * Loads the optional libraries and connects. A server that is absent at the start is an error; one that
 * goes away later is waited for, and `notify` hears of it.
 */
export async function connect(address: Address, notify: Notify): Promise<Connection> {
  const [bull, { Redis: Client }] = await loadLibraries();
  const redis = new Client({
    ...address.options,
    maxRetriesPerRequest: null,
    retryStrategy: () => RECONNECT_MS,
    socketTimeout: SILENCE_MS,
    disconnectTimeout: 0,
  });
  const problem = await firstProblem(redis);
  if (problem !== undefined) {
    redis.disconnect();
    throw new Error(`Cannot use Redis at ${address.name}: ${problem}`);
  }
  let lost = false;
  redis.on("reconnecting", () => {
    if (!lost) notify(`Lost Redis at ${address.name}. Waiting for it to come back.`);
    lost = true;
  });
  redis.on("ready", () => {
    notify(`Redis at ${address.name} is back.`);
    lost = false;
  });
  return { bull, redis };
}

async function loadLibraries(): Promise<[Bull, { Redis: typeof Redis }]> {
  try {
    return await Promise.all([import("bullmq"), import("ioredis")]);
  } catch (error) {
    if ((error as NodeJS.ErrnoException).code !== "ERR_MODULE_NOT_FOUND") throw error;
    throw new InputError(
      "A search through Redis needs two optional packages beside curveswarm. Run: npm install bullmq ioredis",
    );
  }
}

/** Only an error's message is passed on: the object carries the command that failed, password and all. */
function firstProblem(redis: Redis): Promise<string | undefined> {
  return new Promise((resolve) => {
    setTimeout(resolve, FIRST_ANSWER_MS, `no answer within ${FIRST_ANSWER_MS / 1000} s.`).unref();
    redis.once("ready", () => resolve(undefined));
    redis.once("close", () => resolve("it closed the connection. A server that uses TLS needs rediss://."));
    redis.on("error", (error) => resolve(explain(error)));
  });
}

function explain({ code, message }: NodeJS.ErrnoException): string {
  if (code === "ECONNREFUSED") return "the connection was refused. Is redis-server running?";
  if (message.startsWith("NOAUTH"))
    return `it needs a password. Put it in the URL, or in ${PASSWORD_VARIABLE}.`;
  return message;
}
