import { coordinatesOf } from "../box.js";
import { afterSurrogates } from "./auto.js";
import { bfgs } from "./bfgs.js";
import { withCache } from "./cache.js";
import { cmaes } from "./cmaes.js";
import { cornfield } from "./cornfield.js";
import { withEpsilonConstraint } from "./epsilon-constraint.js";
import { generational, type StartMethod } from "./generational.js";
import { kennedy } from "./kennedy.js";
import { CustomMethod, type OwnMethod } from "./own.js";
import { pso } from "./pso.js";
import { qpso } from "./qpso.js";
import { randomSearch } from "./random.js";
import type { SamplerKind } from "./sampler.js";
import { scheduledStages } from "./stages/schedule.js";

/** Every sampler, under the name that the `method` option takes. */
export const SAMPLERS = {
  auto: afterSurrogates(generational(withCache(orRandom(scheduledStages)))),
  pso: generational(withEpsilonConstraint(orRandom(pso))),
  qpso: generational(withEpsilonConstraint(orRandom(qpso))),
  kennedy: generational(withEpsilonConstraint(orRandom(kennedy))),
  cornfield: generational(withEpsilonConstraint(orRandom(cornfield))),
  cmaes: generational(withEpsilonConstraint(orRandom(cmaes))),
  bfgs: generational(withCache(orRandom(bfgs))),
  random: generational(withEpsilonConstraint(randomSearch)),
} satisfies Record<string, SamplerKind>;

export type MethodName = keyof typeof SAMPLERS;
export type Method = MethodName | OwnMethod;
export const METHOD_NAMES = Object.keys(SAMPLERS) as readonly MethodName[];

export function samplerKind(method: Method): SamplerKind & { startMethod?: StartMethod } {
  if (typeof method === "string") return SAMPLERS[method];
  return generational(withEpsilonConstraint((problem, saved) => new CustomMethod(method, problem, saved)));
}

/** A box of one point has no gradient or variance to work with, so random search takes the method's place. */
function orRandom(start: StartMethod): StartMethod {
  return (problem, saved) => (coordinatesOf(problem.box).length > 0 ? start : randomSearch)(problem, saved);
}
