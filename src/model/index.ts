export type { DetectionMetrics } from "./detector.js";
export type { Evaluation, ScoredCase } from "./evaluation.js";
export type { Forecast } from "./forecast.js";
export type { ClassMetrics, RegressionMetrics } from "./metrics.js";
export { loadModel, Model } from "./model.js";
export type { Training } from "./model-data.js";
export type { Prediction, PredictOptions, Value } from "./predict.js";
export type { SlidingNeuron } from "./sliding-neurons.js";
export type { ProcessNeuron } from "./weight-functions.js";
