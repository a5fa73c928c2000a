import { takeRows } from "../common/matrix.js";
import { type Dataset, subset, type Target, take } from "../data/dataset.js";
import type { Decoder } from "../encoding/decoder.js";
import type { Encoder } from "../encoding/encoder.js";
import { spreadCases } from "../encoding/readings.js";
import { encodeTargets } from "../encoding/targets.js";
import type { Readout } from "../model/model-data.js";
import { outputsOf } from "../model/predict.js";
import { CALIBRATION_CASES, calibrate, type HeldOut } from "./calibrate.js";
import type { Fit } from "./fit.js";
import { fitNetwork } from "./fit-network.js";
import { renumber } from "./groups.js";
import type { TrainSettings } from "./options.js";
import type { Fold } from "./splits.js";

/** Cases that all have a target, and how to fit them. It is plain data but for the user's own functions. */
export interface Job {
  dataset: Dataset;
  groups: Int32Array;
  settings: TrainSettings;
  /** That of all the cases. Each fold learns its own scaling, but keeps these outputs. */
  decoder: Decoder;
  /** Given where an option speaks of single weights, so that every fold must have the same inputs. */
  encoders?: Encoder[];
}

export interface Fitted {
  fit: Fit;
  /** Calibrated if the fit has held-out outputs of its own. */
  readout: Readout;
}

export async function fitModel({ dataset, groups, settings, decoder: like, encoders }: Job): Promise<Fitted> {
  const { seed, threads, signal, onProgress } = settings;
  const encoded = encodeTargets(dataset.target as Target, { like });
  const problem = { dataset, ...encoded, groups, seed, threads, signal, onProgress };
  const fit = await fitNetwork(problem, settings, encoders);
  const { decoder } = encoded;
  const cases = spreadCases(dataset.size, CALIBRATION_CASES);
  const heldOut = fit.heldOut ? [{ cases, outputs: takeRows(fit.heldOut, cases), readout: { decoder } }] : [];
  return { fit, readout: calibrate(decoder, fit.members, dataset, heldOut) };
}

export async function fitFold(job: Job, { training, heldOut }: Fold): Promise<HeldOut> {
  const groups = renumber(take(job.groups, training));
  const { fit, readout } = await fitModel({ ...job, dataset: subset(job.dataset, training), groups });
  job.settings.signal?.throwIfAborted();
  return { cases: heldOut, outputs: outputsOf(fit.members, subset(job.dataset, heldOut)), readout };
}
