import { enableThreads } from "./threads/enable.js";

// Bundlers keep this call because package.json lists this file under `sideEffects`.
enableThreads();

export { InputError, OptionError } from "./common/errors.js";
export type { Progress } from "./common/progress.js";
export * from "./export/index.js";
export * from "./io/index.js";
export * from "./model/index.js";
export * from "./optimize/index.js";
export * from "./papers/index.js";
export * from "./report/index.js";
export * from "./training/index.js";
