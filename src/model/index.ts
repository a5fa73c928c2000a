export type { Forecast } from "../tasks/forecast/task.js";
export type { DetectionMetrics } from "../tasks/novelty/task.js";
export type { ClassMetrics, RegressionMetrics } from "../tasks/regress/metrics.js";
export type { Evaluation, ScoredCase } from "../tasks/scoring.js";
export { loadModel, Model } from "./model.js";
export type { Training } from "./model-data.js";
export type { Prediction, PredictOptions, Value } from "./predict.js";
export type { SlidingNeuron } from "./sliding-neurons.js";
export type { ProcessNeuron } from "./weight-functions.js";
