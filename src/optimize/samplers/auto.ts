import type { Random } from "../../common/random.js";
import { type Box, clamp, coordinatesOf, scatter } from "../box.js";
import type { Observation } from "../observation.js";
import type { GenerationalMethod } from "./generational.js";
import type { Problem } from "./sampler.js";
import { population } from "./stages/cma-es.js";
import { type Report, type Situation, Staged, type StagedState, type Step } from "./stages/staged.js";

/** The ways of exploring, and how the evaluations are shared among them. */
const SHARES = { hops: 12, smallRuns: 3, largeRuns: 12, swarms: 5 };
type Lane = keyof typeof SHARES;

interface Notes {
  /** How much of the opening is over. */
  opened: number;
  /** The lane that pays for the current stage. */
  lane: Lane;
  spent: Record<Lane, number>;
  turns: Record<Lane, number>;
  sweeps: number;
  sweepIsDue: boolean;
}

/**
 * A swarm finds a place to start and quasi-Newton descent finds the bottom of it. From then on, swarms
 * and small and large runs of CMA-ES take turns, and each new best point is polished and swept.
 */
export function auto(problem: Problem, saved?: StagedState<Notes>): GenerationalMethod {
  const none = { hops: 0, smallRuns: 0, largeRuns: 0, swarms: 0 };
  const notes = { opened: 0, spent: { ...none }, turns: { ...none }, sweeps: 0, sweepIsDue: true };
  return new Staged<Notes>(problem, schedule, { ...notes, lane: "swarms" }, saved);
}

function schedule(problem: Problem, { notes, best, last, random }: Situation<Notes>): Step {
  if (!last || !best) return swarm(problem, 0);
  notes.spent[notes.lane] += last.evaluations;
  if (last.improved && last.step.kind !== "descent") notes.sweepIsDue = true;
  // One good hop tends to lead to another, so it earns its lane more turns.
  if (last.improved && notes.lane === "hops") notes.spent.hops /= 2;
  // A sweep would mistake noise for dips.
  if (last.noisy && notes.sweeps === 0) notes.sweepIsDue = false;
  while (notes.opened < OPENING.length) {
    const step = OPENING[notes.opened++](problem.box, best);
    if (step) return step;
  }
  return (
    polish(problem.box, last, best) ??
    sweep(problem.box, best, notes) ??
    explore(problem, best, notes, random)
  );
}

/** What follows the first swarm, cheapest gains first. A step with nothing to work on is left out. */
const OPENING: ((box: Box, from: Observation) => Step | false)[] = [
  (box, from) => sweepOf(coordinatesOf(box, "choice"), from, 1),
  (box, from) =>
    from.limits.length === 0 &&
    coordinatesOf(box, "real", "integer").length > 0 && { kind: "descent", from, coarse: true },
  (box, from) => sweepOf(coordinatesOf(box, "integer"), from, 1),
  (box, from) => coordinatesOf(box, "real").length > 0 && { kind: "descent", from, coarse: false },
];

/** A swarm gets 2·D evaluations, and `longer` more rounds where no descent can finish its work. */
function swarm({ box, settings }: Problem, longer: number): Step {
  const size = settings.swarmSize ?? 10;
  return { kind: "scouting", size, rounds: Math.ceil((2 * box.lower.length) / size) + longer };
}

/** Descends from a new best of all, or from where a stage stopped short of a minimum. */
function polish(box: Box, { step, improved, best: found }: Report, best: Observation): Step | undefined {
  if (step.kind === "descent" || !found || coordinatesOf(box, "real").length === 0) return undefined;
  if (improved) return { kind: "descent", from: best, coarse: false };
  const stoppedShort = step.kind === "scouting" || (step.kind === "evolution" && step.maxEvaluations);
  return stoppedShort ? { kind: "descent", from: found, coarse: false, rival: best } : undefined;
}

/** Sweeps alternate between whole lines and short ones with a finer grid. */
function sweep(box: Box, best: Observation, notes: Notes): Step | undefined {
  if (!notes.sweepIsDue) return undefined;
  notes.sweepIsDue = false;
  return sweepOf(coordinatesOf(box), best, notes.sweeps++ % 2 === 0 ? 1 : 0.25) || undefined;
}

function sweepOf(coordinates: number[], from: Observation, span: number): Step | false {
  return coordinates.length > 0 && { kind: "sweep", coordinates, from, span };
}

/** Gives a turn to the lane that is furthest behind its share. */
function explore(problem: Problem, best: Observation, notes: Notes, random: Random): Step {
  const { box } = problem;
  const discrete = coordinatesOf(box, "integer", "choice");
  const canHop = coordinatesOf(box, "real").length > 0 && (best.limits.length > 0 || discrete.length > 0);
  const lanes = (Object.keys(SHARES) as Lane[]).filter((lane) => canHop || lane !== "hops");
  [notes.lane] = lanes.sort((a, b) => notes.spent[a] / SHARES[a] - notes.spent[b] / SHARES[b]);
  const turn = notes.turns[notes.lane]++;
  if (notes.lane === "swarms") return swarm(problem, coordinatesOf(box, "real").length > 0 ? 0 : 20);
  if (notes.lane === "hops")
    return hop(box, discrete.length > 0 ? discrete : coordinatesOf(box), best, random);

  // CMA-ES creeps along a constraint and never comes to rest among integers. It would starve the hops,
  // which deal with both in a few steps, so there it is cut short, ever later.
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
    return { ...run, size: 3 * population(problem, canHop ? Math.floor(turn / 4) : turn) };
  }
  if (turn % 2 === 1) return { ...run, start: scatter(best.point.slice(), box, random), sigma: 0.2 };
  return turn === 0 ? run : { ...run, sigma: 0.1 * 30 ** -random.uniform() };
}

/**
 * Changes one of the coordinates, or a few, and descends from there. With integers or constraints
 * a change shows its worth only once the real coordinates have followed.
 */
function hop(box: Box, coordinates: number[], best: Observation, random: Random): Step {
  const point = best.point.slice();
  for (const d of random.shuffle(coordinates)) {
    point[d] = nearbyValue(box, d, point[d], random);
    if (random.uniform() < 0.5) break;
  }
  return { kind: "descent", from: { ...best, point }, moved: true, coarse: false, rival: best };
}

/** The next integer up or down, any other choice, or a real some hundredths of its range away. */
function nearbyValue({ lower, upper, lattices }: Box, d: number, here: number, random: Random): number {
  const width = upper[d] - lower[d];
  const lattice = lattices?.[d];
  if (!lattice) return clamp(here + 0.02 * width * random.normal(), lower[d], upper[d]);
  const reach = lattice.kind === "integer" ? 1 : width;
  const others = new Set(Array.from({ length: 2 * reach + 1 }, (_, k) => lattice.neighbour(here, k - reach)));
  others.delete(lattice.neighbour(here, 0));
  return [...others][random.below(others.size)];
}
