import { OptionError } from "../../common/errors.js";
import { type Dataset, subset, type Target, take } from "../../data/dataset.js";
import { renumber } from "../../data/groups.js";
import type { Fold } from "../../data/splits.js";
import { timelineOf } from "../../data/timeline.js";
import { isForecast } from "../../data/windows/windowing.js";
import { calibrate, type HeldOut } from "../../ensemble/calibrate.js";
import type { Fit, Problem } from "../../ensemble/problem.js";
import type { Encoder } from "../../features/encoder.js";
import type { Decoder } from "../../features/targets/decoder.js";
import { encodeTargets } from "../../features/targets/encode.js";
import type { Readout } from "../../model/model-data.js";
import { outputsOf } from "../../model/predict.js";
import { settingsEntries } from "../../optimize/option-schemas.js";
import { givenNetworkOptions, type TrainSettings } from "../../training/options.js";
import { fitForecast } from "../forecast/fit.js";
import { fitAuto } from "./ensemble.js";
import { fitNetwork } from "./network.js";

/** The options of the swarm that may tune a compact model. */
const TUNING_OPTIONS = ["trainer", "iterations", ...Object.keys(settingsEntries)];

/** These say only when to stop, so alone they do not ask for a network. */
const BUDGET_OPTIONS = ["iterations", "maxEvaluations", "targetLoss"];

/** With fewer units, the choices within a fit are made forward in time. */
const UNITS_TO_CHOOSE_BY = 3;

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
  const timeline = timelineOf(dataset, groups, UNITS_TO_CHOOSE_BY);
  const problem = { dataset, ...encoded, groups, timeline, seed, threads, signal, onProgress };
  const fit = await fitMembers(problem, settings, encoders);
  const { decoder } = encoded;
  const heldOut = fit.heldOut ? [{ ...fit.heldOut, readout: { decoder } }] : [];
  return { fit, readout: calibrate(decoder, fit.members, dataset, heldOut) };
}

function fitMembers(problem: Problem, settings: TrainSettings, encoders?: Encoder[]): Promise<Fit> {
  const oneNetwork = wantsOneNetwork(settings);
  const fit = (part: Problem): Promise<Fit> =>
    oneNetwork ? fitNetwork(part, settings, encoders) : fitAuto(part, settings);
  if (!isForecast(problem.dataset)) return fit(problem);
  if (typeof settings.trainer === "object") throw oneOptimiserError("used for a forecast");
  const isChosen = oneNetwork || settings.model !== "auto" || settings.neurons !== undefined;
  return fitForecast(problem, isChosen ? { fit, hasFixedInputs: encoders !== undefined } : undefined);
}

/** One optimiser object would carry what it had learned from one fit into the next. */
export function oneOptimiserError(use: string): OptionError {
  return new OptionError(
    "trainer",
    `must be a function or class to be ${use}, since each fit needs an optimiser of its own.`,
  );
}

/** An option that describes one network leaves nothing to choose, and so asks for that network. */
function wantsOneNetwork(settings: TrainSettings): boolean {
  const { model, neurons } = settings;
  const given = givenNetworkOptions(settings);
  if (model === "process" || model === "feedforward") {
    if (neurons === undefined) return true;
    throw new OptionError("neurons", "counts sliding neurons; give a network's size with --hidden.");
  }
  if (model === "auto" && neurons === undefined) {
    if (given.length === 0 || given.some((option) => !BUDGET_OPTIONS.includes(option)))
      return given.length > 0;
    throw new OptionError(
      given[0],
      "limits a network's training, and the default model has no such limit: leave it out, or add --model or --trainer.",
    );
  }
  const stray = given.find((option) => neurons === undefined || !TUNING_OPTIONS.includes(option));
  if (stray === undefined) return false;
  if (TUNING_OPTIONS.includes(stray))
    throw new OptionError(stray, "tunes sliding neurons only with --neurons.");
  throw new OptionError(stray, "does not apply to sliding neurons; use --model process.");
}

export async function fitFold(job: Job, { training, heldOut }: Fold): Promise<HeldOut> {
  const groups = renumber(take(job.groups, training));
  const { fit, readout } = await fitModel({ ...job, dataset: subset(job.dataset, training), groups });
  job.settings.signal?.throwIfAborted();
  return { cases: heldOut, outputs: outputsOf(fit.members, subset(job.dataset, heldOut)), readout };
}
