import { Random } from "../../common/random.js";
import { clamp } from "../../math/bounds.js";
import { type Box, coordinatesOf, joinRows, scatter } from "../box.js";
import { compareScores, type Score } from "../observation.js";
import type { SearchPlan } from "../plan.js";
import type { LoggedTrial, TrialLog } from "../trial-log.js";
import { type DescentState, type Fitted, LevenbergMarquardt } from "./levenberg-marquardt.js";

/** The fraction of its cost by which the global search must beat every descent for its point to start the next. */
const LEAST_GAIN = 1e-6;

export interface DescentsState {
  random: Random;
  /** The evaluations of all descents, and the best score among them. */
  spent: number;
  best?: Score;
  descent?: DescentState;
  /** One for each point that the descent asked for, once those are handed out. */
  results?: (Fitted | null)[];
}

/**
 * Runs Levenberg–Marquardt between the batches of the global search, once an objective has returned residuals. A descent
 * starts whenever they have had under half of the evaluations: from the best point if that is new, or else from a random one.
 */
export class Descents {
  constructor(
    private readonly plan: SearchPlan,
    private readonly log: TrialLog,
    public state?: DescentsState,
  ) {}

  /** The points that a descent needs, if it is one's turn. */
  suggest(): Float64Array | undefined {
    const { state } = this;
    if (!state?.descent || (state.results && this.plan.asynchronous)) return undefined;
    state.results ??= state.descent.asked.map(() => null);
    return joinRows(state.descent.asked);
  }

  /** Takes finished trials, and returns those that are the global search's. */
  observe(trials: LoggedTrial[]): LoggedTrial[] {
    const { plan, log } = this;
    if (!log.state.fitting || plan.method !== "auto") return trials;
    this.state ??= { random: new Random(new Random(plan.seed).seed()), spent: 0 };
    const { state } = this;
    const others = trials.filter((trial) => !this.#claim(state, trial));
    if (state.descent && state.results?.every((result) => result !== null)) {
      new LevenbergMarquardt(log.space.box, state.descent).tell(state.results);
      state.results = undefined;
    }
    if (!state.descent?.asked.length) state.descent = this.#nextDescent(state, trials);
    return others;
  }

  #claim(state: DescentsState, trial: LoggedTrial): boolean {
    const { descent, results } = state;
    if (!descent || !results) return false;
    const result = this.#fitted(trial);
    const row = descent.asked.findIndex(
      (point, k) => !results[k] && point.every((x, d) => x === result.point[d]),
    );
    if (row < 0) return false;
    results[row] = result;
    state.spent++;
    if (!state.best || compareScores(result, state.best) < 0)
      state.best = { cost: result.cost, violation: result.violation };
    return true;
  }

  #nextDescent(state: DescentsState, latest: readonly LoggedTrial[]): DescentState | undefined {
    const { space } = this.log;
    const { best, evaluations } = this.log.state;
    if (!best || 2 * state.spent > evaluations) return undefined;
    const isNew =
      !state.best || compareScores({ ...best, cost: best.cost * (1 + LEAST_GAIN) }, state.best) < 0;
    const point = isNew ? space.encode(best.x, "x") : randomStart(space.box, state.random);
    const trial = isNew ? latest.find(({ number }) => number === best.trial) : undefined;
    const here = trial ? this.#fitted(trial) : { point, cost: Infinity, violation: Infinity };
    if (isNew) state.best = { cost: best.cost, violation: best.violation };
    const coordinates = space.activeReals(here.point);
    const descent = LevenbergMarquardt.from(space.box, here, coordinates).state;
    return coordinates.length > 0 && descent.asked.length > 0 ? descent : undefined;
  }

  #fitted(trial: LoggedTrial): Fitted {
    const { cost, violation, outcome } = trial;
    return { point: this.log.boxPoint(trial), cost, violation, residuals: outcome?.residuals };
  }
}

/** Bounds of one sign are mostly set as factors around a guess, so such a coordinate is uniform in its logarithm. */
function randomStart(box: Box, random: Random): Float64Array {
  const { lower, upper } = box;
  const point = scatter(new Float64Array(lower.length), box, random);
  for (const d of coordinatesOf(box, "real").filter((d) => lower[d] * upper[d] > 0))
    point[d] = clamp(lower[d] * (upper[d] / lower[d]) ** random.uniform(), lower[d], upper[d]);
  return point;
}
