import type { Random } from "../../common/random.js";
import { type Lattice, type Scored, type Search, scatter, type Task } from "../search.js";
import { population } from "../stages/evolution.js";
import { discreteCoordinates, orderedCoordinates, realCoordinates } from "../stages/stage.js";
import { type Report, type Situation, Staged, type StagedState, type Step } from "../stages/staged.js";

/** The ways of exploring, and the share of the evaluations that each gets in the long run. */
const SHARES = { hops: 0.6, smallRuns: 0.15, largeRuns: 0.6, swarms: 0.25 };
type Lane = keyof typeof SHARES;

interface Notes {
  /** The lane that pays for the current stage. */
  lane: Lane;
  spent: Record<Lane, number>;
  starts: Record<Lane, number>;
  sweeps: number;
  sweepIsDue: boolean;
}

/**
 * A swarm finds a place to start and quasi-Newton descent finds the bottom of it. From then on, swarms
 * and small and large runs of CMA-ES take turns, and each new best point is polished and swept.
 */
export function auto(task: Task, saved?: StagedState<Notes>): Search {
  const none = { smallRuns: 0, largeRuns: 0, swarms: 0, hops: 0 };
  const notes: Notes = {
    lane: "swarms",
    spent: { ...none },
    starts: { ...none },
    sweeps: 0,
    sweepIsDue: false,
  };
  return new Staged(task, schedule, notes, saved);
}

function schedule(task: Task, situation: Situation<Notes>): Step {
  const { notes, best, last } = situation;
  if (!last || !best) return swarm(task);
  notes.spent[notes.lane] += last.evaluations;
  if (last.improved && last.step.kind !== "descent") notes.sweepIsDue = true;
  if (last.noisy && notes.sweeps === 0) notes.sweepIsDue = false;
  return polish(task, last, best, notes) ?? sweep(best, situation) ?? explore(task, best, situation);
}

/** Descends from the best of a swarm, or from a new best of all. The first descent begins coarsely. */
function polish({ box }: Task, last: Report, best: Scored, notes: Notes): Step | undefined {
  const { step } = last;
  const isFirst = step.kind === "scouting" && notes.starts.smallRuns + notes.sweeps === 0;
  if (isFirst && best.limits.length === 0 && orderedCoordinates(box).length > 0) {
    return { kind: "descent", from: best, coarse: true };
  }
  if (realCoordinates(box).length === 0) return undefined;
  if (isFirst || (step.kind === "descent" ? step.coarse : last.improved)) {
    return { kind: "descent", from: best, coarse: false };
  }
  const unsettled = step.kind === "scouting" || (step.kind === "evolution" && best.limits.length > 0);
  return unsettled && last.best
    ? { kind: "descent", from: last.best, coarse: false, rival: best }
    : undefined;
}

/** Sweeps alternate between whole lines and short ones with a finer grid. */
function sweep(best: Scored, { notes }: Situation<Notes>): Step | undefined {
  if (!notes.sweepIsDue) return undefined;
  notes.sweepIsDue = false;
  return { kind: "sweep", from: best, span: notes.sweeps++ % 2 === 0 ? 1 : 0.25 };
}

/** Gives a turn to the lane that is furthest behind its share. */
function explore(task: Task, best: Scored, { notes, random }: Situation<Notes>): Step {
  const isMixed = realCoordinates(task.box).length > 0 && discreteCoordinates(task.box).length > 0;
  const lanes = (Object.keys(SHARES) as Lane[]).filter((lane) => lane !== "hops" || isMixed);
  [notes.lane] = lanes.sort((a, b) => notes.spent[a] / SHARES[a] - notes.spent[b] / SHARES[b]);
  const turn = notes.starts[notes.lane]++;
  if (notes.lane === "swarms") return swarm(task);
  if (notes.lane === "hops") return hop(task, best, random);
  // CMA-ES creeps along a constraint that SQP follows in a few steps, so there it is cut short, ever later.
  const spent = Object.values(notes.spent).reduce((sum, part) => sum + part);
  const maxEvaluations = best.limits.length > 0 ? spent / 2 : undefined;
  const size = population(task, 0);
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
    return { ...run, size: 3 * population(task, maxEvaluations ? turn >> 2 : turn) };
  }
  if (turn % 2 === 1) return { ...run, start: scatter(best.point.slice(), task.box, random), sigma: 0.2 };
  return turn === 0 ? run : { ...run, sigma: 0.1 * 30 ** -random.uniform() };
}

/** Changes an integer or choice, or a few. Its worth shows only once the real coordinates have followed. */
function hop({ box }: Task, best: Scored, random: Random): Step {
  const point = best.point.slice();
  const lattices = box.lattices as Lattice[];
  for (const d of random.shuffle(discreteCoordinates(box))) {
    const { neighbour, ordered } = lattices[d];
    const reach = ordered ? 1 : box.upper[d] - box.lower[d];
    const here = neighbour(point[d], 0);
    const others = new Set(Array.from({ length: 2 * reach + 1 }, (_, k) => neighbour(here, k - reach)));
    others.delete(here);
    point[d] = [...others][random.below(others.size)];
    if (random.uniform() < 0.5) break;
  }
  return { kind: "descent", from: { ...best, point }, moved: true, coarse: false, rival: best };
}

function swarm({ box, settings }: Task): Step {
  const size = settings.swarmSize ?? 10;
  return { kind: "scouting", size, rounds: Math.ceil((2 * box.lower.length) / size) };
}
