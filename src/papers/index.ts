export { type CompareOptions, compare } from "./compare.js";
export type { Comparison, Spread, TrainerResult } from "./compare-summary.js";
export {
  type Convergence,
  type MethodReport,
  type ReproduceOptions,
  type Reproduction,
  reproduce,
} from "./reproduce.js";
