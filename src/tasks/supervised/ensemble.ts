// The default model for classes and quantities.
import { InputError, OptionError, option } from "../../common/errors.js";
import { Random } from "../../common/random.js";
import { counted } from "../../common/text.js";
import { take } from "../../data/dataset.js";
import type { Fold } from "../../data/splits.js";
import { type Fit, type Problem, subProblem } from "../../ensemble/problem.js";
import { type SelectionRules, selectEnsemble, tryCandidates, weightsOf } from "../../ensemble/select.js";
import { fitColumns } from "../../features/columns.js";
import { encodedWidth } from "../../features/encoder.js";
import { type Algebra, withAlgebra } from "../../kernels/algebra.js";
import { spreadCases } from "../../math/matrix.js";
import type { EnsembleSpecification } from "../specification.js";
import { CANDIDATES } from "./candidates.js";
import { DEFAULTS } from "./defaults.js";
import { type Refittable, someFolds, Validation } from "./validation.js";

/** Working in blocks needs an inputs × inputs matrix. */
const MOST_BLOCK_INPUTS = 5000;

const RULES: SelectionRules<Refittable> = {
  penalties(models) {
    const favoured = models.find(({ isFavoured }) => isFavoured);
    const least = Math.min(...models.map(({ error }) => error));
    return models.map((model) => {
      if (!favoured) return DEFAULTS.weightPenalty * least;
      return model === favoured ? 0 : DEFAULTS.othersPenalty * favoured.error;
    });
  },
};

/** Fits the candidates, and blends those that help on held-out cases. */
export function fitEnsemble(problem: Problem, specification: EnsembleSpecification): Promise<Fit> {
  return withAlgebra(async (algebra) => {
    if (problem.dataset.size > DEFAULTS.exactCases) return fitMany(problem, specification, algebra);
    const validation = new Validation(problem, specification, algebra);
    return selectEnsemble(await baseModels(validation), problem, validation.cases, RULES);
  });
}

function baseModels(validation: Validation): Promise<Refittable[]> {
  const { specification, problem } = validation;
  const { candidates: names = Object.keys(CANDIDATES), neurons } = specification;
  const candidates = names.map((name) => CANDIDATES[name]);
  if (specification.candidates && candidates.some(({ applies }) => applies?.(validation) === false))
    throw new OptionError(
      neurons ? "neurons" : "model",
      "needs curves to slide along, and this data is a table.",
    );
  return tryCandidates(candidates, validation, problem);
}

/** Tunes the candidates on a sample, and then refits the promising ones to all the cases. */
async function fitMany(
  problem: Problem,
  specification: EnsembleSpecification,
  algebra: Algebra,
): Promise<Fit> {
  const columns = fitColumns(problem.dataset);
  checkWidth(encodedWidth([columns]));
  const fold = holdOut(problem);
  const sample = new Random(problem.seed)
    .shuffle(fold.training.slice())
    .slice(0, DEFAULTS.sampleCases)
    .sort();
  const validation = new Validation(subProblem(problem, sample), specification, algebra, columns);
  const sampled = await baseModels(validation);
  try {
    const weights = weightsOf(sampled, validation.wanted, RULES);
    const refitted: Refittable[] = [];
    for (const [k, model] of sampled.entries())
      if (weights[k] > 0 || model.gainsFromCases)
        refitted.push({ ...model, ...(await model.refit(problem, fold)) });
    return await selectEnsemble(refitted, problem, fold.heldOut, RULES);
  } catch (error) {
    if (!problem.signal?.aborted) throw error;
    return {
      ...(await selectEnsemble(sampled, validation.problem, validation.cases, RULES)),
      heldOut: undefined,
    };
  }
}

/** One fold, of which only enough cases are scored. */
function holdOut(problem: Problem): Fold {
  const { size } = problem.dataset;
  const count = Math.min(Math.max(5, Math.ceil(size / DEFAULTS.heldOutCases)), 20);
  const folds = someFolds(problem, count);
  const misfit = ({ heldOut }: Fold): number => Math.abs(Math.log((heldOut.length * count) / size));
  const { training, heldOut } = problem.timeline
    ? folds[0]
    : folds.reduce((a, b) => (misfit(b) < misfit(a) ? b : a));
  return { training, heldOut: take(heldOut, spreadCases(heldOut.length, DEFAULTS.heldOutCases)) };
}

function checkWidth(inputs: number): void {
  if (inputs <= MOST_BLOCK_INPUTS) return;
  throw new InputError(
    `With more than ${counted(DEFAULTS.exactCases, "case")}, the automatic model has a limit of ${counted(MOST_BLOCK_INPUTS, "input")} from plain columns, and these give ${inputs}; use ${option("ignore")}, or ${option("model", "feedforward")}.`,
  );
}
