import type { Random } from "../common/random.js";
import { binary } from "./generated/swarm.js";
import { POLYNOMIALS, seedGenerator } from "./sampling.js";
import { integers, Staging } from "./staging.js";

const RULES = { distance: 0, sign: 1, angle: 2 };

export interface SwarmShape {
  /** What pulls a particle: the distance to a best, the sign of that, or the angle to it in turns. */
  rule: keyof typeof RULES;
  particles: number;
  lower: Float64Array;
  upper: Float64Array;
  maxSpeed: Float64Array;
  /** The length that a sign stands for, per coordinate. */
  unit: Float64Array;
  /** What a velocity is multiplied by at a wall. */
  rebound: number;
}

/** A swarm's arrays, one row per particle, and the kernels that move them. */
export class SwarmKernel {
  readonly positions: Float64Array;
  readonly velocities: Float64Array;
  readonly bests: Float64Array;
  /** Per particle, the particle whose best it follows beside its own. */
  readonly guides: Int32Array;
  /** The state of the kernel's random numbers. */
  readonly generator: Int32Array;
  /** The points to evaluate: the positions or, for angles, what `observe` wrote. */
  readonly points: Float64Array;
  readonly #shape: SwarmShape;
  readonly #staging: Staging<
    "positions" | "velocities" | "bests" | "observed" | "guides" | "generator" | "limits" | "table"
  >;

  /** `resident` arrays are not copied for each move, but own a workspace. */
  constructor(shape: SwarmShape, random: Random, resident = false) {
    const { particles, rule } = shape;
    const size = particles * shape.lower.length;
    const lengths = [size, size, size, rule === "angle" ? 2 * size : 0];
    const [positions, velocities, bests, observed] = Staging.zeros(lengths);
    const [, guides] = integers(particles);
    const [, generator] = integers(8);
    const constants = { limits: packLimits(shape), table: POLYNOMIALS };
    this.#shape = shape;
    this.#staging = new Staging(
      binary,
      { positions, velocities, bests, observed, guides, generator, ...constants },
      resident,
    );
    const { arrays } = this.#staging;
    this.positions = arrays.positions;
    this.velocities = arrays.velocities;
    this.bests = arrays.bests;
    this.points = rule === "angle" ? arrays.observed : arrays.positions;
    [this.guides] = integers(particles, arrays.guides);
    [this.generator] = integers(8, arrays.generator);
    this.generator.set(seedGenerator(random));
  }

  move(inertia: number, c1: number, c2: number): void {
    const { rule, particles, lower, rebound } = this.#shape;
    const inputs = ["positions", "velocities", "bests", "guides", "limits", "generator"] as const;
    const args = [RULES[rule], particles, lower.length, ...inputs, inertia, c1, c2, rebound];
    this.#staging.call("move", args, inputs, ["positions", "velocities", "generator"]);
  }

  /** Writes every particle's cosine position to `points`, then every sine position. */
  observe(): void {
    const { particles, lower } = this.#shape;
    const inputs = ["positions", "limits", "table"] as const;
    this.#staging.call("observe", [particles, lower.length, ...inputs, "observed"], inputs, ["observed"]);
  }
}

/** Interleaves the per-coordinate limits in pairs, as the kernels read them. */
function packLimits({ lower, upper, maxSpeed, unit }: SwarmShape): Float64Array {
  const columns = [lower, upper, maxSpeed.map((speed) => -speed), maxSpeed, unit];
  const packed = new Float64Array(10 * Math.ceil(lower.length / 2));
  columns.forEach((column, k) => {
    for (let d = 0; d < column.length; d++) packed[10 * (d >> 1) + 2 * k + (d & 1)] = column[d];
  });
  return packed;
}
