import { Random } from "../../common/random.js";
import { clamp } from "../../math/bounds.js";
import { scatter } from "../box.js";
import { admit, type Leader } from "../leaders.js";
import { compareScores } from "../observation.js";
import type { LoggedTrial } from "../trial-log.js";
import type { Problem, Sampler } from "./sampler.js";

/** Needs no log, and suggests the same generation until it has observed it. */
export interface BatchSampler extends Sampler {
  suggest(): Float64Array;
}

interface State {
  sampler: object;
  random: Random;
  /** One for each point of the generation that was handed out: its trial, once that has finished. */
  results: (LoggedTrial | null)[];
  leaders: Leader[];
}

/**
 * Lets a sampler that needs whole generations work asynchronously. Its points go out first. While it waits for the
 * last of them, free workers get steps of differential evolution among the best points of all trials: the
 * current-to-pbest rule of Zhang and Sanderson (2009), "JADE". The sampler itself runs as it would in batches.
 */
export function asynchronously(
  start: (problem: Problem, saved?: object) => BatchSampler,
  problem: Problem,
  saved?: object,
): Sampler {
  const { box, known } = problem;
  const dimensions = box.lower.length;
  const most = clamp(4 * dimensions, 20, 100);
  const { sampler: savedSampler, ...own } = (saved as State | undefined) ?? {
    sampler: undefined,
    random: new Random(problem.random.seed()),
    results: [] as State["results"],
    leaders: known
      .slice(0, most)
      .map(({ point, cost, violation }) => ({ point, cost, violation, number: 0 })),
  };
  const { random, results, leaders } = own;
  const sampler = start(problem, savedSampler);
  const pointAt = (rows: Float64Array, row: number): Float64Array =>
    rows.subarray(row * dimensions, (row + 1) * dimensions);

  function differentialStep(): Float64Array {
    if (leaders.length < most) return scatter(new Float64Array(dimensions), box, random);
    const pick = (among: number): Float64Array => leaders[random.below(among)].point;
    const [current, best, a, b] = [pick(most), pick(Math.ceil(most / 5)), pick(most), pick(most)];
    const weight = 0.4 + 0.5 * random.uniform();
    return current.map((x, d) => {
      const moved = x + weight * (best[d] - x + a[d] - b[d]);
      const inside = clamp(moved, box.lower[d], box.upper[d]);
      return inside === moved ? moved : (x + inside) / 2;
    });
  }

  return {
    suggest(): Float64Array {
      const generation = sampler.suggest();
      if (results.length * dimensions === generation.length) return differentialStep();
      return pointAt(generation, results.push(null) - 1).slice();
    },
    observe(trials): void {
      for (const trial of trials) {
        const [rows, point] = [sampler.suggest(), pointAt(trial.rows, trial.row)];
        const row = results.findIndex((done, k) => !done && pointAt(rows, k).every((x, d) => x === point[d]));
        if (row < 0) {
          admit(leaders, most, trial, dimensions);
          continue;
        }
        results[row] = trial;
        if (results.length * dimensions < rows.length || results.includes(null)) continue;
        const generation = results.splice(0) as LoggedTrial[];
        // Only one of them, since the points of a finite difference are all but the same.
        admit(leaders, most, generation.toSorted(compareScores)[0], dimensions);
        sampler.observe?.(generation);
      }
    },
    get state(): State {
      return { ...own, sampler: sampler.state };
    },
  };
}
