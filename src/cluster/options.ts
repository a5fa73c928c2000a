import * as v from "valibot";
import { OptionError } from "../common/errors.js";
import { callback } from "../common/options.js";
import { fingerprintOf } from "../node/command-text.js";

export type Notify = (notice: string) => void;

export interface ClusterOptions {
  /** `redis://` or `rediss://`, with a user, password and database number where needed. */
  redis: string;
  /** The name under which a search and its workers meet. For a command it defaults to a fingerprint. */
  queue?: string;
  /** Hears of waits and lost connections. By default they go to standard error. */
  onNotice?: Notify;
}

const NAME = "1 to 100 letters, digits, dots, dashes or underscores";
export const nameSchema: v.GenericSchema<string> = v.pipe(v.string(NAME), v.regex(/^[\w.-]{1,100}$/, NAME));

export const clusterEntries = {
  // The message of a failed check would quote the value, so `parseAddress` is left to judge it.
  redis: v.pipe(v.unknown(), v.transform(String)),
  queue: v.optional(nameSchema),
  onNotice: v.optional(callback<Notify>(), () => console.warn),
};

export function queueName(queue: string | undefined, command: readonly string[] | undefined): string {
  if (queue !== undefined) return queue;
  if (command) return fingerprintOf(command);
  throw new OptionError("queue", "is required: without a command, nothing else names the objective.");
}
