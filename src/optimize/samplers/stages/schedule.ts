import type { Random } from "../../../common/random.js";
import { clamp } from "../../../math/bounds.js";
import { type Box, coordinatesOf, scatter } from "../../box.js";
import type { Observation } from "../../observation.js";
import type { GenerationalMethod } from "../generational.js";
import type { Problem } from "../sampler.js";
import { population } from "./cma-es.js";
import type { DescentStep } from "./descent.js";
import { isAtEdge, neighbourhood } from "./neighbourhood.js";
import { type ScheduleInput, Staged, type StagedState, type StageResult, type Step } from "./staged.js";

/**
 * The global strategies (basin hopping, CMA-ES with large and small populations, PSO), in the order of their first
 * turns, and their parts of the budget.
 */
const BUDGET_WEIGHTS = { hops: 12, largeRuns: 12, smallRuns: 3, swarms: 5 };
type Strategy = keyof typeof BUDGET_WEIGHTS;

/** The schedule's state, under the names that checkpoints store. */
interface Notes {
  /** How many of `FIRST_STEPS` are done. */
  opened: number;
  /** The strategy that the current stage's evaluations count against. */
  lane: Strategy;
  spent: Record<Strategy, number>;
  turns: Record<Strategy, number>;
  /** The coordinate searches so far, and whether another is due. */
  sweeps: number;
  sweepIsDue: boolean;
}

/**
 * Quasi-Newton descent starts from the best known point, or from one that PSO finds. Then global strategies take turns, and each new best point gets
 * a descent and a coordinate search. Small and large runs of CMA-ES alternate as in BIPOP: Hansen (2009),
 * "Benchmarking a BI-population CMA-ES on the BBOB-2009 function testbed".
 */
export function scheduledStages(problem: Problem, saved?: StagedState<Notes>): GenerationalMethod {
  const none = { hops: 0, smallRuns: 0, largeRuns: 0, swarms: 0 };
  const notes = { opened: 0, spent: { ...none }, turns: { ...none }, sweeps: 0, sweepIsDue: true };
  return new Staged<Notes>(problem, schedule, { ...notes, lane: "swarms" }, saved);
}

function schedule(problem: Problem, { notes, best, last, random }: ScheduleInput<Notes>): Step {
  if (!best) return psoStart(problem, 0);
  if (last) takeNote(notes, last);
  while (notes.opened < FIRST_STEPS.length) {
    const step = FIRST_STEPS[notes.opened++](problem.box, best);
    if (step) return step;
  }
  return (
    (last && localSearch(problem.box, last, best)) ??
    coordinateSearch(problem.box, best, notes) ??
    explore(problem, best, notes, random)
  );
}

function takeNote(notes: Notes, { step, evaluations, improved, noisy }: StageResult): void {
  notes.spent[notes.lane] += evaluations;
  if (improved && step.kind !== "descent") notes.sweepIsDue = true;
  // One successful basin hop tends to lead to another, so it earns that strategy more turns.
  if (improved && notes.lane === "hops") notes.spent.hops /= 2;
  // Coordinate search would mistake noise for local minima.
  if (noisy && notes.sweeps === 0) notes.sweepIsDue = false;
}

/** What follows the first swarm or a known point, cheapest gains first. A step with nothing to work on is left out. */
const FIRST_STEPS: ((box: Box, from: Observation) => Step | false)[] = [
  (box, from) => searchAlong(coordinatesOf(box, "choice"), from, 1),
  (box, from) => coordinatesOf(box, "real", "integer").length > 0 && descend(box, from, { coarse: true }),
  (box, from) => searchAlong(coordinatesOf(box, "integer"), from, 1),
  (box, from) => coordinatesOf(box, "real").length > 0 && descend(box, from),
];

function descend(box: Box, from: Observation, how?: Partial<DescentStep>): Step {
  return { kind: "descent", from, coarse: false, within: neighbourhood(from.point, box), ...how };
}

/** A swarm gets 2·D evaluations, and `longer` more rounds where no descent can finish its work. */
function psoStart({ box, settings }: Problem, longer: number): Step {
  const size = settings.swarmSize ?? 10;
  return { kind: "scouting", size, rounds: Math.ceil((2 * box.lower.length) / size) + longer };
}

/** Descends from a new best of all, or from where a stage stopped short of a minimum. */
function localSearch(
  box: Box,
  { step, improved, best: found }: StageResult,
  best: Observation,
): Step | undefined {
  if (!found || coordinatesOf(box, "real").length === 0) return undefined;
  if (step.kind === "descent")
    return improved && isAtEdge(found.point, box, step.within) ? descend(box, best) : undefined;
  if (improved) return descend(box, best);
  const stoppedShort = step.kind === "scouting" || (step.kind === "evolution" && step.maxEvaluations);
  return stoppedShort ? descend(box, found, { rival: best }) : undefined;
}

/** Coordinate searches alternate between whole lines and short ones with a finer grid. */
function coordinateSearch(box: Box, best: Observation, notes: Notes): Step | undefined {
  if (!notes.sweepIsDue) return undefined;
  notes.sweepIsDue = false;
  return searchAlong(coordinatesOf(box), best, notes.sweeps++ % 2 === 0 ? 1 : 0.25) || undefined;
}

function searchAlong(coordinates: number[], from: Observation, span: number): Step | false {
  return coordinates.length > 0 && { kind: "sweep", coordinates, from, span };
}

/** Runs the strategy that is furthest behind its part of the budget. */
function explore(problem: Problem, best: Observation, notes: Notes, random: Random): Step {
  const { box } = problem;
  const discrete = coordinatesOf(box, "integer", "choice");
  const canHop = coordinatesOf(box, "real").length > 0 && (best.limits.length > 0 || discrete.length > 0);
  const strategies = (Object.keys(BUDGET_WEIGHTS) as Strategy[]).filter((name) => canHop || name !== "hops");
  [notes.lane] = strategies.sort(
    (a, b) => notes.spent[a] / BUDGET_WEIGHTS[a] - notes.spent[b] / BUDGET_WEIGHTS[b],
  );
  const turn = notes.turns[notes.lane]++;
  if (notes.lane === "swarms") return psoStart(problem, coordinatesOf(box, "real").length > 0 ? 0 : 20);
  if (notes.lane === "hops")
    return basinHop(box, discrete.length > 0 ? discrete : coordinatesOf(box), best, random);

  // CMA-ES is slow along a constraint and never converges among integers, while basin hopping handles both in
  // a few steps. There, each run of it is limited to a fraction of the evaluations so far.
  const spent = Object.values(notes.spent).reduce((sum, part) => sum + part);
  const maxEvaluations = canHop ? spent / (discrete.length > 0 ? 4 : 2) : undefined;
  const size = population(problem, 0);
  const run = {
    kind: "evolution",
    start: best.point,
    size,
    sigma: 0.1,
    rival: best,
    maxEvaluations,
  } as const;
  if (notes.lane === "largeRuns") {
    notes.sweepIsDue = true;
    return { ...run, sigma: 0.2, size: 3 * population(problem, canHop ? Math.floor(turn / 4) : turn) };
  }
  if (turn % 2 === 1) return { ...run, start: scatter(best.point.slice(), box, random), sigma: 0.2 };
  return {
    ...run,
    within: neighbourhood(best.point, box),
    sigma: turn === 0 ? 0.1 : 0.1 * 30 ** -random.uniform(),
  };
}

/**
 * Basin hopping (Wales and Doye, 1997), accepting only improvements: perturbs a few coordinates and descends from
 * there. With integers or constraints, a change pays only once the real coordinates are optimised again.
 */
function basinHop(box: Box, coordinates: number[], best: Observation, random: Random): Step {
  const point = best.point.slice();
  for (const d of random.shuffle(coordinates)) {
    point[d] = nearbyValue(box, d, point[d], random);
    if (random.uniform() < 0.5) break;
  }
  return descend(box, { ...best, point }, { moved: true, rival: best });
}

/** The next integer up or down, any other choice, or a real some hundredths of its range away. */
function nearbyValue({ lower, upper, lattices }: Box, d: number, here: number, random: Random): number {
  const width = upper[d] - lower[d];
  const lattice = lattices?.[d];
  if (!lattice) return clamp(here + 0.02 * width * random.normal(), lower[d], upper[d]);
  const radius = lattice.kind === "integer" ? 1 : width;
  const others = new Set(
    Array.from({ length: 2 * radius + 1 }, (_, k) => lattice.neighbour(here, k - radius)),
  );
  others.delete(lattice.neighbour(here, 0));
  return [...others][random.below(others.size)];
}
