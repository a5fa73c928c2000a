import { OptionError } from "../../../common/errors.js";
import { SAMPLERS } from "../registry.js";
import type { SamplerKind } from "../sampler.js";
import { MultiObjectiveEvolution } from "./evolution.js";

/** The samplers for several objectives, under the names that the `method` option takes. */
const MULTI_OBJECTIVE_SAMPLERS: Record<string, SamplerKind> = {
  auto: { start: (problem, saved) => new MultiObjectiveEvolution(problem, saved) },
  random: SAMPLERS.random,
};

export function multiObjectiveKind(method: string): SamplerKind {
  const kind = MULTI_OBJECTIVE_SAMPLERS[method];
  if (kind) return kind;
  const names = Object.keys(MULTI_OBJECTIVE_SAMPLERS).join(" or ");
  throw new OptionError(
    "method",
    `must be ${names} for several objectives, since the others follow one cost.`,
  );
}
