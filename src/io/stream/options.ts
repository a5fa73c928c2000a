import type { ReadOptions } from "../options.js";

/** What may differ between a stream's rows and the training file's. */
export type RowOptions = Pick<
  ReadOptions,
  "id" | "time" | "channel" | "value" | "dateOrder" | "decimal" | "missing"
>;
