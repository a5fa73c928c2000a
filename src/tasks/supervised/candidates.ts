import type { Candidate } from "../../ensemble/select.js";
import { compact } from "./compact.js";
import { feedForward } from "./feed-forward.js";
import { sliding } from "./sliding.js";
import { spectral } from "./spectral.js";
import { summary } from "./summary.js";
import { summaryTrees, trees } from "./trees.js";
import type { Refittable, Validation } from "./validation.js";
import { linear, rbf, tunedLinear } from "./whole-curve.js";

/** The candidates of the default model. The quickest comes first, so that an interrupted run has something to keep. */
export const CANDIDATES: Record<string, Candidate<Validation, Refittable>> = {
  linear,
  sliding,
  compact,
  spectral,
  summary,
  summaryTrees,
  tunedLinear,
  trees: trees("shallow"),
  rbf,
  deepTrees: trees("deep"),
  feedForward,
};
