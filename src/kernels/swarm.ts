import type { Random } from "../common/random.js";
import { binary } from "./generated/swarm.js";
import { POLYNOMIALS, seedGenerator } from "./sampling.js";
import { Workspace } from "./workspace.js";

interface Exports {
  move(...rulesAddressesAndWeights: number[]): void;
  observe(
    particles: number,
    dimensions: number,
    angles: number,
    limits: number,
    table: number,
    points: number,
  ): void;
}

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

/** A swarm's arrays in WebAssembly memory, one row per particle, and the kernels that move them. */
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
  readonly #exports: Exports;
  readonly #limits: number;
  readonly #table: number;

  constructor(shape: SwarmShape, random: Random, workspace: Workspace = new Workspace()) {
    const { particles, rule } = shape;
    const dimensions = shape.lower.length;
    const size = particles * dimensions;
    this.#shape = shape;
    this.#exports = workspace.kernels<Exports>(binary);
    this.#limits = workspace.store(packLimits(shape));
    this.#table = workspace.store(POLYNOMIALS);

    const generator = workspace.store(seedGenerator(random));
    const guides = workspace.allocate(4 * particles);
    const lengths = [size, size, size, rule === "angle" ? 2 * size : 0];
    const addresses = lengths.map((length) => workspace.allocate(8 * (length + 1)));
    const [positions, velocities, bests, observed] = addresses.map((at, k) => workspace.f64(at, lengths[k]));
    this.positions = positions;
    this.velocities = velocities;
    this.bests = bests;
    this.points = rule === "angle" ? observed : positions;
    this.guides = workspace.i32(guides, particles);
    this.generator = workspace.i32(generator, 8);
  }

  move(inertia: number, c1: number, c2: number): void {
    const { rule, particles, lower, rebound } = this.#shape;
    this.#exports.move(
      RULES[rule],
      particles,
      lower.length,
      this.positions.byteOffset,
      this.velocities.byteOffset,
      this.bests.byteOffset,
      this.guides.byteOffset,
      this.#limits,
      this.generator.byteOffset,
      inertia,
      c1,
      c2,
      rebound,
    );
  }

  /** Writes every particle's cosine position to `points`, then every sine position. */
  observe(): void {
    const { particles, lower } = this.#shape;
    const { positions, points } = this;
    this.#exports.observe(
      particles,
      lower.length,
      positions.byteOffset,
      this.#limits,
      this.#table,
      points.byteOffset,
    );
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
