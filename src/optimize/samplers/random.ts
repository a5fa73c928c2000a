import type { Random } from "../../common/random.js";
import { scatter } from "../box.js";
import type { GenerationalMethod } from "./generational.js";
import type { Problem } from "./sampler.js";
import { DEFAULT_SWARM_SIZE } from "./swarm/swarm.js";

interface State {
  random: Random;
  points: Float64Array;
}

/** Uniform random points, which learn nothing: the control that any method should beat. */
export function randomSearch({ box, settings, random }: Problem, saved?: State): GenerationalMethod {
  const length = (settings.swarmSize ?? DEFAULT_SWARM_SIZE) * box.lower.length;
  const state = saved ?? { random, points: scatter(new Float64Array(length), box, random) };
  return { state, ask: () => state.points, tell: () => void scatter(state.points, box, state.random) };
}
