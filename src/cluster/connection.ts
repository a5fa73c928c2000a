import type { Cluster, Redis, RedisOptions } from "ioredis";
import { InputError } from "../common/errors.js";
import { PASSWORD_VARIABLE } from "../node/command-objective.js";
import type { Address } from "./address.js";
import type { Notify } from "./options.js";

/** Keeps this package's keys apart from other users of the server. */
const KEY_PREFIX = "curveswarm";
const FIRST_ANSWER_MS = 5000;
const RECONNECT_MS = 500;
/** Longer than any blocking read, so that only a dead line stays silent for this long. */
const SILENCE_MS = 15_000;
/** What ioredis's `reconnectOnError` returns to have the command sent again. */
const RESEND = 2;

const CLIENT_OPTIONS: RedisOptions = {
  maxRetriesPerRequest: null,
  retryStrategy: () => RECONNECT_MS,
  socketTimeout: SILENCE_MS,
  disconnectTimeout: 0,
  // That check needs INFO, which Redis counts as dangerous, so a server that is still loading is known by its error.
  enableReadyCheck: false,
  reconnectOnError: ({ message }) => message.startsWith("LOADING") && RESEND,
};

type Bull = typeof import("bullmq");
export type Client = Redis | Cluster;

export interface Destination {
  address: Address;
  queue: string;
  /** The file from which the optional libraries are found. */
  base: string;
}

export interface Connection {
  bull: Bull;
  redis: Client;
  database: number;
  /** For each of BullMQ's classes. Its check of the version needs INFO. */
  options: { connection: Client; prefix: string; skipVersionCheck: true };
}

/**
 * Loads the optional libraries and connects. A server that is absent at the start is an error; one that
 * goes away later is waited for, and `notify` hears of it.
 */
export async function connect({ address, queue, base }: Destination, notify: Notify): Promise<Connection> {
  const [bull, ioredis] = loadLibraries(base);
  const { host, port, db = 0, ...credentials } = address.options;
  let redis: Client = new ioredis.Redis({ ...address.options, ...CLIENT_OPTIONS });
  let prefix = KEY_PREFIX;
  let problem = await firstProblem(redis, prefix);
  if (problem && /^(CROSSSLOT|CLUSTERDOWN)/.test(problem.message)) {
    redis.disconnect();
    redis = new ioredis.Cluster([{ host, port }], {
      redisOptions: { ...credentials, ...CLIENT_OPTIONS },
      clusterRetryStrategy: () => RECONNECT_MS,
      retryDelayOnClusterDown: RECONNECT_MS,
      retryDelayOnFailover: RECONNECT_MS,
    });
    // A hash tag keeps a queue's keys in one slot, as BullMQ's scripts need.
    prefix = `${KEY_PREFIX}:{${queue}}`;
    problem = await firstProblem(redis, prefix);
  }
  if (problem) {
    redis.disconnect();
    throw unusable(address, problem);
  }
  let lost = false;
  redis.on("reconnecting", () => {
    if (!lost) notify(`Lost Redis at ${address.name}. Waiting for it to come back.`);
    lost = true;
  });
  redis.on("ready", async () => {
    if ((await probe(redis, prefix)) || !lost) return;
    notify(`Redis at ${address.name} is back.`);
    lost = false;
  });
  return { bull, redis, database: db, options: { connection: redis, prefix, skipVersionCheck: true } };
}

/** They are required at run time, so that bundlers leave them and their native code where they are installed. */
function loadLibraries(base: string): [Bull, typeof import("ioredis")] {
  const load = process.getBuiltinModule("node:module").createRequire(base);
  try {
    return [load("bullmq"), load("ioredis")];
  } catch (error) {
    if ((error as NodeJS.ErrnoException).code !== "MODULE_NOT_FOUND") throw error;
    throw new InputError(
      "A search through Redis needs two optional packages beside curveswarm. Run: npm install bullmq ioredis",
    );
  }
}

/** Gives the error of an empty script on two keys. A cluster refuses it unless they share a hash tag. */
function probe(redis: Client, prefix: string): Promise<Error | undefined> {
  return redis.eval("return 0", 2, `${prefix}:a`, `${prefix}:b`).then(
    () => undefined,
    (error) => error,
  );
}

function firstProblem(redis: Client, prefix: string): Promise<Error | undefined> {
  return new Promise((resolve) => {
    const fail = (reason: string): void => resolve(new Error(reason));
    setTimeout(fail, FIRST_ANSWER_MS, `no answer within ${FIRST_ANSWER_MS / 1000} s.`).unref();
    redis.once("ready", () => probe(redis, prefix).then(resolve));
    const closed = redis.isCluster
      ? "its cluster is down, or announces no address that can be reached from here. See CLUSTER SLOTS."
      : "it closed the connection. A server that uses TLS needs rediss://.";
    redis.once("close", () => fail(closed));
    redis.on("error", resolve);
  });
}

/** Whether Redis forbids a command to this user, which waiting will not cure. The second form comes from scripts. */
export function isRefusal(error: unknown): error is Error {
  return (
    error instanceof Error && /^NOPERM|^ERR (The user executing the script|ACL failure)/.test(error.message)
  );
}

/** Only the error's message is passed on: the object carries the command that failed, password and all. */
export function unusable(address: Address, error: Error): Error {
  return new Error(`Cannot use Redis at ${address.name}: ${explain(error)}`);
}

function explain(error: NodeJS.ErrnoException): string {
  const { code, message } = error;
  if (code === "ECONNREFUSED") return "the connection was refused. Is redis-server running?";
  if (message.startsWith("NOAUTH"))
    return `it needs a password. Put it in the URL, or in ${PASSWORD_VARIABLE}.`;
  if (isRefusal(error)) return `${message}. The ACL rules "~${KEY_PREFIX}:* +@all -@dangerous" are enough.`;
  return message;
}
