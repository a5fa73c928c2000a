// The default model for classes and quantities.

import { InputError, OptionError, option } from "../../common/errors.js";
import { yieldToEventLoop } from "../../common/pauses.js";
import { sharedProgress } from "../../common/progress.js";
import { Random } from "../../common/random.js";
import { counted } from "../../common/text.js";
import { take } from "../../data/dataset.js";
import type { Fold } from "../../data/splits.js";
import { firstFolds, heldOutBy } from "../../data/splits.js";
import { type Fit, type Problem, subProblem } from "../../ensemble/problem.js";
import { type SelectionRules, selectEnsemble, tryCandidates, weightsOf } from "../../ensemble/select.js";
import { encodedWidth } from "../../features/encoder.js";
import { clamp } from "../../math/bounds.js";
import { spreadCases } from "../../math/matrix.js";
import { overlap } from "../../parallel/overlap.js";
import type { EnsembleSpecification } from "../specification.js";
import { CANDIDATES } from "./candidates.js";
import { DEFAULTS } from "./defaults.js";
import { onOneScale, type Refittable, someFolds, Validation } from "./validation.js";

/** Working in blocks needs an inputs × inputs matrix. */
const MOST_BLOCK_INPUTS = 5000;

const RULES: SelectionRules<Refittable> = {
  penalties(models) {
    // A later favourite has been compared with the earlier one, and takes its place.
    const favoured = models.filter(({ isFavoured }) => isFavoured).at(-1);
    const least = Math.min(...models.map(({ error }) => error));
    return models.map((model) => {
      if (!favoured) return DEFAULTS.weightPenalty * least;
      return model === favoured ? 0 : DEFAULTS.othersPenalty * favoured.error;
    });
  },
};

/** Fits the candidates, and blends those that help on held-out cases. */
export async function fitEnsemble(problem: Problem, specification: EnsembleSpecification): Promise<Fit> {
  const needsSample = specification.candidates?.some((name) => !CANDIDATES[name].takesAnySize) ?? true;
  if (needsSample && problem.dataset.size > DEFAULTS.exactCases) return fitMany(problem, specification);
  const validation = await Validation.of(problem, specification);
  return selectEnsemble(await baseModels(validation), problem, validation.cases, RULES);
}

async function baseModels(validation: Validation): Promise<Refittable[]> {
  const { specification, problem } = validation;
  const { candidates: names = Object.keys(CANDIDATES), neurons } = specification;
  const candidates = names.map((name) => CANDIDATES[name]);
  if (specification.candidates && candidates.some(({ applies }) => applies?.(validation) === false))
    throw new OptionError(
      neurons ? "neurons" : "model",
      "needs curves to slide along, and this data is a table.",
    );
  return onOneScale(await tryCandidates(candidates, validation, problem), problem, validation.cases);
}

/** Tunes the candidates on a sample, and then refits the promising ones to all the cases. */
async function fitMany(problem: Problem, specification: EnsembleSpecification): Promise<Fit> {
  await yieldToEventLoop();
  const folds = holdOut(problem);
  await yieldToEventLoop();
  const sample = subProblem(problem, sampleOf(problem, folds[0].training));
  const validation = await Validation.of(sample, specification, problem.dataset);
  checkWidth(encodedWidth(validation.columns()));
  const sampled = await baseModels(validation);
  try {
    const weights = weightsOf(sampled, validation.wanted, RULES);
    const promising = sampled.filter(
      (model, k) =>
        weights[k] > 0 || (model.gainsFromCases && validation.lag(model, sampled) < DEFAULTS.mostLag),
    );
    const reports = sharedProgress(problem.onProgress, "fitting all cases", promising.length);
    const refitted = await overlap<Refittable>(
      promising.map((model, k) => async () => {
        const refit = await model.refit({ ...problem, onProgress: reports[k] }, folds);
        reports[k]({ fraction: 1 });
        return { ...model, ...refit };
      }),
      problem.threads,
    );
    const cases = heldOutBy(folds);
    const favoured = refitted.filter(({ isFavoured }) => isFavoured);
    const scaled: Refittable[] = [];
    for (const model of refitted) {
      scaled.push(onOneScale([model, ...favoured], problem, cases)[0]);
      await yieldToEventLoop();
    }
    return await selectEnsemble(scaled, problem, cases, RULES);
  } catch (error) {
    if (!problem.signal?.aborted) throw error;
    return {
      ...(await selectEnsemble(sampled, validation.problem, validation.cases, RULES)),
      heldOut: undefined,
    };
  }
}

/** Some of the `cases`, with enough of each class, since what is chosen without a rare one may be blind to it. */
function sampleOf({ classes, targets, seed }: Problem, cases: Int32Array): Int32Array {
  const shuffled = new Random(seed).shuffle(cases.slice());
  const quotas = new Array<number>(targets.columns).fill(DEFAULTS.sampleCases / (10 * targets.columns));
  const first = new Set(shuffled.filter((i) => classes !== undefined && quotas[classes[i]]-- > 0));
  return Int32Array.from(
    [...first, ...shuffled.filter((i) => !first.has(i))].slice(0, DEFAULTS.sampleCases),
  ).sort();
}

/** Folds that hold out enough cases. Curves get one, since each fold costs their ridge regression another solve. */
function holdOut(problem: Problem): Fold[] {
  const { size, channels } = problem.dataset;
  const count = clamp(Math.ceil(size / DEFAULTS.heldOutCases), 5, 20);
  const misfit = ({ heldOut }: Fold): number => Math.abs(Math.log((heldOut.length * count) / size));
  const folds = someFolds(problem, count);
  if (!problem.timeline) folds.sort((a, b) => misfit(a) - misfit(b));
  return firstFolds(folds, channels.length > 0 ? 1 : 5 * DEFAULTS.heldOutCases).map(
    ({ training, heldOut }) => ({
      training,
      heldOut: take(heldOut, spreadCases(heldOut.length, DEFAULTS.heldOutCases)),
    }),
  );
}

function checkWidth(inputs: number): void {
  if (inputs <= MOST_BLOCK_INPUTS) return;
  throw new InputError(
    `With more than ${counted(DEFAULTS.exactCases, "case")}, the automatic model has a limit of ${counted(MOST_BLOCK_INPUTS, "input")} from plain columns, and these give ${inputs}; use ${option("ignore")}, or ${option("model", "feedforward")}.`,
  );
}
