// The evaluations that end a search: repeats of its best points, which show noise and measure through it.

import { option } from "../common/errors.js";
import { clamp } from "../math/bounds.js";
import { mean } from "../math/statistics.js";
import { coordinatesOf } from "./box.js";
import type { Point } from "./evaluators/evaluator.js";
import { admit, type Leader } from "./leaders.js";
import { compareScores, type Score } from "./observation.js";
import type { SearchPlan } from "./plan.js";
import { type Best, copyPoint, type LoggedTrial, type TrialLog } from "./trial-log.js";

const MOST_REPEATS = 400;
const LEADERS = 16;
/** A smaller budget has no evaluation to spare for a check. */
const LEAST_CHECKED_BUDGET = 20;
/** A relative difference that the order of a sum may cause. */
const ROUNDING = 1e-9;

export interface Repeat {
  number: number;
  x: Point;
  score?: Score;
  residuals?: number[];
}

export interface RepeatsState {
  leaders: Leader[];
  /** Absent while the search goes on. */
  race?: Race;
  /** The evaluations before which a noisy search does not trust its target again. */
  targetFrom?: number;
}

interface Race {
  /** The candidates that are left, each with the repeats by which it is judged. */
  candidates: { x: Point; repeats: Repeat[] }[];
  /** The evaluations of each round of selection, and of the winner. */
  perRound: number;
  freshCount: number;
  /** The winner's repeats. They had no part in choosing it, so their mean is unbiased. */
  fresh: Repeat[];
}

export type Findings = Partial<Best> & { standardError?: number; warnings?: string[] };

/**
 * The lowest of many noisy costs is mostly luck. So a noisy search chooses among its best points and their centre by
 * successive halving (Karnin, Koren and Somekh 2013), and then measures the winner afresh. Otherwise the default method
 * repeats its best point once, as a check; a method that was asked for by name runs as published.
 */
export class Repeats {
  readonly state: RepeatsState;

  constructor(
    private readonly plan: SearchPlan,
    private readonly log: TrialLog,
    saved?: RepeatsState,
  ) {
    this.state = saved ?? { leaders: [] };
  }

  /** How much of a budget is kept for repeats. */
  reserve(budget: number): number {
    if (this.plan.noisy) return Math.min(budget - 1, clamp(Math.floor(budget / 4), 2, MOST_REPEATS));
    return Number(this.plan.method === "auto" && !this.plan.objectives && budget >= LEAST_CHECKED_BUDGET);
  }

  /** Takes a finished trial of the search, which outdates any repeats. */
  consider(trial: LoggedTrial): void {
    this.state.race = undefined;
    if (this.plan.noisy && trial.cost < Infinity)
      admit(this.state.leaders, LEADERS, trial, this.log.space.dimensions);
  }

  get pending(): Repeat[] {
    const { candidates = [], fresh = [] } = this.state.race ?? {};
    const all = [...candidates.flatMap(({ repeats }) => repeats), ...fresh];
    return all.filter(({ score }) => !score).sort((a, b) => a.number - b.number);
  }

  /** The repeats to evaluate next, if any. With `spendAll`, they go on to the end of the budget. */
  next(budget: number, spendAll: boolean): Repeat[] {
    const { best, evaluations } = this.log.state;
    if (this.pending.length > 0 || !best) return this.pending;
    if (!this.plan.noisy && (!spendAll || best.trial === 0)) return [];
    const left = budget - evaluations;
    this.state.race ??= this.#startRace(
      best.x,
      Math.min(left, clamp(Math.ceil(evaluations / 3), 2, MOST_REPEATS)),
    );
    const { race } = this.state;
    if (race.candidates.length > 1 && race.candidates[0].repeats.length > 0) {
      race.candidates.sort((a, b) => compareScores(meanScore(a.repeats), meanScore(b.repeats)));
      race.candidates.length /= 2;
    }
    const { candidates, perRound, fresh, freshCount } = race;
    if (candidates.length === 1) {
      const count = spendAll ? left : Math.max(0, freshCount - fresh.length);
      for (const number of this.log.takeNumbers(count)) fresh.push({ number, x: candidates[0].x });
    } else {
      for (const [k, number] of this.log.takeNumbers(perRound).entries()) {
        const { x, repeats } = candidates[k % candidates.length];
        repeats.push({ number, x });
      }
    }
    return this.pending;
  }

  /** Whether the repeats show that a target was reached by luck. If so, the next check waits for twice the evaluations. */
  refute(target: number): boolean {
    const { value, feasible } = this.findings();
    if (value === undefined || (feasible && (this.plan.maximize ? value >= target : value <= target)))
      return false;
    this.state.targetFrom = 2 * this.log.state.evaluations;
    return true;
  }

  /** What the repeats change in the result. */
  findings(): Findings {
    const { best } = this.log;
    const fresh = this.state.race?.fresh ?? [];
    const values = successes(fresh).map(({ cost }) => (this.plan.maximize ? -cost : cost));
    if (!best) return {};
    if (!this.plan.noisy) {
      const change = fresh[0]?.score && changeOf(best, fresh[0].score, values[0]);
      if (!change) return {};
      const advice = `Search with ${option("noisy", true)} for a value that can be trusted.`;
      return { warnings: [`The objective is noisy: the best point ${change} when repeated. ${advice}`] };
    }
    if (values.length === 0)
      return {
        warnings: [
          "No fresh repeat measured the best point, so its value is the luckiest of the noisy ones.",
        ],
      };
    const [value, count, { violation }] = [mean(values), values.length, meanScore(fresh)];
    const squares = values.reduce((sum, each) => sum + (each - value) ** 2, 0);
    return {
      x: copyPoint(fresh[0].x),
      value,
      feasible: violation === 0,
      violation,
      ...(count > 1 && { standardError: Math.sqrt(squares / (count - 1) / count) }),
    };
  }

  /** Up to two thirds of `count` go to selection, in which each candidate gets at least two repeats a round. */
  #startRace(best: Point, count: number): Race {
    const points = this.plan.noisy ? this.#candidates(best) : [best];
    const selection = Math.floor((2 * count) / 3);
    const rounds = [3, 2, 1].find((n) => 2 ** n <= points.length && 2 * n * 2 ** n <= selection) ?? 0;
    const perRound = rounds && Math.floor(selection / rounds);
    const candidates = points.slice(0, 2 ** rounds).map((x) => ({ x, repeats: [] }));
    return { candidates, perRound, freshCount: count - rounds * perRound, fresh: [] };
  }

  /** Distinct points, the most promising first. The centre of the leaders averages their luck out. */
  #candidates(best: Point): Point[] {
    const { leaders } = this.state;
    const { space } = this.log;
    const { lower, upper } = space.box;
    const centreOf = (group: Leader[]): Float64Array => {
      const centre = group[0].point.slice();
      for (const d of coordinatesOf(space.box, "real", "integer"))
        centre[d] = clamp(mean(group.map(({ point }) => point[d])), lower[d], upper[d]);
      return centre;
    };
    const others = [
      centreOf(leaders.slice(0, LEADERS / 4)),
      centreOf(leaders),
      ...leaders.slice(1).map(({ point }) => point),
    ];
    const points = [best, ...others.map((point) => space.decode(point, 0))];
    return [...new Map(points.map((x) => [space.encode(x, "x").join(), x])).values()];
  }
}

/** How a repeat differs from the best trial, if it does. Its `value` is absent if it failed. */
function changeOf(best: Best, { violation }: Score, value?: number): string | undefined {
  if (value === undefined) return `gave ${best.value}, and failed`;
  if (Math.abs(value - best.value) > ROUNDING * Math.abs(best.value))
    return `gave ${best.value}, and ${value}`;
  return best.feasible && violation > 0 ? `met the constraints, and missed them by ${violation}` : undefined;
}

function successes(repeats: readonly Repeat[]): Score[] {
  return repeats.flatMap(({ score }) => (score && score.cost < Infinity ? [score] : []));
}

function meanScore(repeats: readonly Repeat[]): Score {
  const scores = successes(repeats);
  if (scores.length === 0) return { cost: Infinity, violation: Infinity };
  return {
    cost: mean(scores.map(({ cost }) => cost)),
    violation: mean(scores.map(({ violation }) => violation)),
  };
}
