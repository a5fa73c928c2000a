import { compareScores, type Score } from "./observation.js";
import type { LoggedTrial } from "./trial-log.js";

/** One of the best points so far. */
export interface Leader extends Score {
  point: Float64Array;
  number: number;
}

/** Keeps the `most` best trials, best first, in whatever order they come. */
export function admit(leaders: Leader[], most: number, trial: LoggedTrial, dimensions: number): void {
  const { cost, violation, number, rows, row } = trial;
  if (violation === Infinity) return;
  const place =
    leaders.findLastIndex((leader) => (compareScores(leader, trial) || leader.number - number) <= 0) + 1;
  if (place >= most) return;
  leaders.splice(place, 0, {
    point: rows.slice(row * dimensions, (row + 1) * dimensions),
    cost,
    violation,
    number,
  });
  if (leaders.length > most) leaders.pop();
}
