import type { Fit } from "../../ensemble/problem.js";
import type { Job } from "../fitter.js";
import type { Backtest } from "./backtest.js";
import type { Forecaster, WindowModel } from "./forecasters.js";

export interface Trained extends WindowModel, Pick<Fit, "run"> {
  forecaster: Forecaster;
}

/** What a forecaster may learn from: some rows of the table, which leave out the last `back` rows of each series. */
export interface Past {
  rows: Int32Array;
  back: number;
  /** The rows that are held out after them, and the candidate's fit at the latest cutoff, if this is another. */
  next: Int32Array;
  earlier?: Trained;
}

export interface ForecastCandidate {
  /** Its part of the blend before any backtest, relative to the others'. */
  prior: number;
  /** It is given up after one cutoff unless it beats the base forecast there. */
  isCostly?: boolean;
  applies?(backtest: Backtest): boolean;
  /** Gives nothing where the past is too short. */
  fit(backtest: Backtest, past: Past, job: Job<unknown>): Promise<Trained | undefined>;
}
