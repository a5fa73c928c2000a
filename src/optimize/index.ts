export type { Checkpoint } from "./checkpoint.js";
export type { CallLimits, Evaluator, Outcome, Point, Trial } from "./evaluators/evaluator.js";
export type { TrialContext } from "./evaluators/function-evaluator.js";
export type { Cost } from "./evaluators/outcome.js";
export { type BatchObjective, type MinimizeResult, minimize, type Objective } from "./minimize.js";
export { createOptimizer, type Optimizer, restoreOptimizer } from "./optimizer.js";
export type {
  KnownTrial,
  MinimizeOptions,
  MinimizeProgress,
  OptimizerOptions,
  TrialRecord,
} from "./options.js";
export type { FrontPoint } from "./pareto/front.js";
export type { AskTell, MethodContext, OwnMethod } from "./samplers/own.js";
export { METHOD_NAMES, type Method, type MethodName } from "./samplers/registry.js";
export type { Settings } from "./settings.js";
export type { Bounds, Condition, Parameter, PointOf, Space } from "./space.js";
export type { StopReason } from "./stopping.js";
export type { Best } from "./trial-log.js";
