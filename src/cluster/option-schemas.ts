import * as v from "valibot";
import { OptionError } from "../common/errors.js";
import { callback } from "../common/options.js";
import { fingerprintOf } from "../node/command-text.js";
import type { Notify } from "./options.js";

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
