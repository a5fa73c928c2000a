import type { Random } from "../../../common/random.js";
import { SwarmKernel, type SwarmShape } from "../../../kernels/swarm.js";
import { scatter } from "../../box.js";
import { isBetter } from "../../observation.js";
import { type Constraints, type GenerationalMethod, violationAt } from "../generational.js";
import type { Problem } from "../sampler.js";
import { chooseGuides } from "./topology.js";

export const DEFAULT_SWARM_SIZE = 30;

/** What sets one swarm apart from another, and its defaults for the user's settings. */
export interface SwarmRule {
  attraction: SwarmShape["rule"];
  inertia: number;
  c1: number;
  c2: number;
  /** The speed limit, as a fraction of each coordinate's range. */
  speedFraction: number;
  /** The length that a sign stands for; each coordinate's range when absent. */
  unit?: number;
}

export interface SwarmState {
  random: Random;
  round: number;
  positions: Float64Array;
  velocities: Float64Array;
  bests: Float64Array;
  generator: Int32Array;
  bestCosts: Float64Array;
  bestViolations: Float64Array;
}

/** Evaluate, remember each particle's best, move: the loop that all swarms share. */
export class Swarm implements GenerationalMethod {
  readonly state: SwarmState;
  protected readonly kernel: SwarmKernel;
  protected readonly size: number;
  protected readonly dimensions: number;

  constructor(
    protected readonly problem: Problem,
    protected readonly rule: SwarmRule,
    saved?: SwarmState,
  ) {
    const { box, settings } = problem;
    const size = settings.swarmSize ?? DEFAULT_SWARM_SIZE;
    this.size = size;
    this.dimensions = box.lower.length;
    this.kernel = new SwarmKernel(shapeOf(problem, rule, size), problem.random, problem.transient);
    const { positions, velocities, bests, generator } = this.kernel;
    const arrays = { positions, velocities, bests, generator };
    if (saved) {
      for (const name of ["positions", "velocities", "bests", "generator"] as const)
        arrays[name].set(saved[name]);
      this.state = { ...saved, ...arrays };
      return;
    }
    this.state = {
      ...arrays,
      random: problem.random,
      round: 0,
      bestCosts: new Float64Array(size).fill(Infinity),
      bestViolations: new Float64Array(size).fill(Infinity),
    };
    this.launch();
    problem.known.slice(0, size).forEach(({ point, cost, violation }, i) => {
      bests.set(this.positionOf(point), i * this.dimensions);
      this.state.bestCosts[i] = cost;
      this.state.bestViolations[i] = violation;
    });
  }

  ask(): Float64Array {
    return this.kernel.points;
  }

  tell(costs: Float64Array, constraints?: Constraints): void {
    this.#remember(costs, constraints);
    // While every evaluation has failed there is no best to move towards, so the swarm starts again.
    if (this.state.bestViolations.every((violation) => violation === Infinity)) this.launch();
    else this.move();
    this.state.round++;
  }

  /** Scatters the particles, each heading halfway to another random point unless it starts at rest. */
  protected launch(): void {
    const { positions, velocities, bests, random } = this.state;
    bests.set(scatter(positions, this.problem.box, random));
    if (this.problem.settings.startAtRest) return;
    scatter(velocities, this.problem.box, random);
    for (let k = 0; k < velocities.length; k++) velocities[k] = (velocities[k] - positions[k]) / 2;
  }

  /** The position that stands for a point of the box. */
  protected positionOf(point: Float64Array): Float64Array {
    return point;
  }

  protected move(): void {
    chooseGuides(
      this.kernel.guides,
      this.problem.settings.topology ?? "global",
      this.beats,
      this.state.random,
    );
    this.kernel.move(this.inertia(), this.rule.c1, this.rule.c2);
  }

  protected inertia(): number {
    const { inertia = this.rule.inertia } = this.problem.settings;
    if (typeof inertia === "number") return inertia;
    const rows = this.kernel.points.length / this.dimensions;
    const fraction = Math.min(1, this.state.round / (inertia.iterations ?? this.problem.horizon / rows));
    return inertia.from + fraction * (inertia.to - inertia.from);
  }

  /** Whether particle a's best is better than particle b's. */
  protected readonly beats = (a: number, b: number): boolean => {
    const { bestCosts, bestViolations } = this.state;
    return isBetter(bestCosts[a], bestViolations[a], bestCosts[b], bestViolations[b]);
  };

  #remember(costs: Float64Array, constraints?: Constraints): void {
    const { positions, bests, bestCosts, bestViolations } = this.state;
    const { size, dimensions } = this;
    for (let i = 0; i < size; i++) {
      let improved = false;
      for (let row = i; row < costs.length; row += size) {
        const violation = violationAt(row, costs, constraints);
        if (!isBetter(costs[row], violation, bestCosts[i], bestViolations[i])) continue;
        bestCosts[i] = costs[row];
        bestViolations[i] = violation;
        improved = true;
      }
      if (improved) bests.set(positions.subarray(i * dimensions, (i + 1) * dimensions), i * dimensions);
    }
  }
}

function shapeOf({ box, settings }: Problem, rule: SwarmRule, particles: number): SwarmShape {
  const { lower, upper } = box;
  const widths = upper.map((high, d) => high - lower[d]);
  return {
    rule: rule.attraction,
    particles,
    lower,
    upper,
    maxSpeed: widths.map((width) =>
      rule.attraction === "angle" ? rule.speedFraction : (settings.maxSpeed ?? rule.speedFraction * width),
    ),
    unit: widths.map((width) => rule.unit ?? width),
    rebound: settings.walls === "stop" ? 0 : -0.5,
  };
}
