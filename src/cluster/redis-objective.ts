import { randomUUID } from "node:crypto";
import * as v from "valibot";
import { parseOptions } from "../common/options.js";
import { commandFiles } from "../node/command-files.js";
import { commandSchema } from "../node/command-schema.js";
import { fingerprintOf } from "../node/command-text.js";
import type { Evaluator } from "../optimize/evaluators/evaluator.js";
import { presentFiles } from "../optimize/evaluators/program.js";
import { parseAddress } from "./address.js";
import { connect, isRefusal, unusable } from "./connection.js";
import { Coordinator } from "./coordinator.js";
import { LIBRARY_BASE } from "./library-base.js";
import { clusterEntries, nameSchema, queueName } from "./option-schemas.js";
import type { ClusterOptions } from "./options.js";

export interface RedisObjectiveOptions extends ClusterOptions {
  /** The command that the workers run. It is never run here, but they must match the files that it names here. */
  command?: readonly string[];
  /**
   * Tells this search's jobs from others in the queue; random by default. Keep one with a checkpoint and
   * give it again on resuming, to collect the trials that finished while the search was down.
   */
  search?: string;
}

const schema = v.strictObject({
  ...clusterEntries,
  command: v.optional(commandSchema),
  search: v.optional(nameSchema, () => randomUUID()),
});

/** An objective for `minimize` whose trials are evaluated by workers, on any machines that reach Redis. */
export function redisObjective(options: RedisObjectiveOptions): Evaluator {
  const { redis, queue, command, search, onNotice } = parseOptions(schema, options);
  const address = parseAddress(redis);
  const name = queueName(queue, command);
  const localFiles = command && commandFiles(command);
  let coordinator: Coordinator | undefined;
  let connecting: Promise<Coordinator> | undefined;
  return {
    fingerprint: command ? fingerprintOf(command) : `queue ${name}`,
    // This machine need not have the program.
    files: (space) => presentFiles(localFiles?.(space) ?? {}),
    workers: () => coordinator?.workers ?? 0,
    async evaluate(trials, report, signal, limits): Promise<void> {
      connecting ??= connect({ address, queue: name, base: LIBRARY_BASE }, onNotice).then(
        (connection) => new Coordinator(connection, name, search, onNotice),
      );
      coordinator = await connecting;
      await coordinator.evaluate(trials, report, signal, limits).catch((error) => {
        throw isRefusal(error) ? unusable(address, error) : error;
      });
    },
    async close(): Promise<void> {
      await coordinator?.close();
      coordinator = undefined;
      connecting = undefined;
    },
  };
}
