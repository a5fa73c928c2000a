export type { ClusterOptions } from "./options.js";
export { type RedisObjectiveOptions, redisObjective } from "./redis-objective.js";
export { runWorker, type WorkerOptions } from "./run-worker.js";
