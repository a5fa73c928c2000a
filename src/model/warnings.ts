import { printable } from "../common/printable.js";
import type { Warning } from "../data/misfit.js";
import type { Schema } from "../data/schema.js";

/** For each model, the keys of the warnings that the console has shown. */
const shown = new WeakMap<Schema, Set<string>>();

/** Gives every warning to `onWarning`. Without it, shows each on the console once, so that no server's log floods. */
export function warn(warnings: Warning[], schema: Schema, onWarning?: (message: string) => void): void {
  const keys = shown.get(schema) ?? new Set();
  shown.set(schema, keys);
  for (const { key, message } of warnings) {
    if (onWarning) onWarning(message);
    else if (!keys.has(key)) {
      keys.add(key);
      console.warn(`curveswarm: ${printable(message)}`);
    }
  }
}
