// The ways to make a new point from a parent and its mates.

import type { Random } from "../../../common/random.js";
import { clamp } from "../../../math/bounds.js";
import type { Box } from "../../box.js";

/** The distribution index of simulated binary crossover. */
const CROSSOVER_INDEX = 15;
/** A mutation's size, as a fraction of the range, is spread evenly over the decades from this to 1. */
const LEAST_MUTATION = 1e-2;

export interface Family {
  parent: Float64Array;
  /** Draws another member of the population. */
  mate(): Float64Array;
  /** Draws a point that was lately dropped from it. */
  dropped(): Float64Array;
}

export interface Breeding {
  box: Box;
  /** The coordinates that have room to move. */
  free: readonly number[];
  random: Random;
}

type Operator = (family: Family, breeding: Breeding) => Float64Array;

export const OPERATORS: readonly Operator[] = [crossover, differential(1), differential(0.2), mutation];

/** Simulated binary crossover: Deb and Agrawal (1995). */
function crossover({ parent, mate }: Family, { random }: Breeding): Float64Array {
  const other = mate();
  return parent.map((x, d) => {
    if (random.uniform() < 0.5) return x;
    const u = random.uniform();
    const spread = (u < 0.5 ? 2 * u : 1 / (2 - 2 * u)) ** (1 / (CROSSOVER_INDEX + 1));
    return (x + other[d]) / 2 + ((random.uniform() < 0.5 ? spread : -spread) * (x - other[d])) / 2;
  });
}

/**
 * Differential evolution, which moves each coordinate with the given probability. Half of the differences start at a
 * dropped point and so lead on towards the front, as in JADE (Zhang and Sanderson 2009).
 */
function differential(rate: number): Operator {
  return ({ parent, mate, dropped }, { random }) => {
    const [to, from] = [mate(), random.uniform() < 0.5 ? dropped() : mate()];
    const weight = 0.1 + 0.9 * random.uniform();
    return parent.map((x, d) => (random.uniform() < rate ? x + weight * (to[d] - from[d]) : x));
  };
}

function mutation({ parent }: Family, breeding: Breeding): Float64Array {
  return mutated(parent, breeding);
}

/** Changes one coordinate: a real by a step of any size, an integer by at least 1, and a choice to any other. */
export function mutated(point: Float64Array, { box, free, random }: Breeding): Float64Array {
  if (free.length === 0) return point;
  const d = free[random.below(free.length)];
  const [lower, upper, lattice] = [box.lower[d], box.upper[d], box.lattices?.[d]];
  if (lattice?.kind === "choice") {
    const count = Math.round(upper - lower);
    return point.with(d, (lattice.neighbour(point[d], 0) + 1 + random.below(count - 1)) % count);
  }
  const step = (upper - lower) * LEAST_MUTATION ** random.uniform() * random.normal();
  const along = (by: number): number => {
    const moved = clamp(point[d] + by, lower, upper);
    if (!lattice) return moved;
    const rounded = lattice.neighbour(moved, 0);
    return rounded === lattice.neighbour(point[d], 0) ? lattice.neighbour(point[d], Math.sign(by)) : rounded;
  };
  return point.with(d, along(step) === point[d] ? along(-step) : along(step));
}

/** Brings a child within the bounds and onto the lattices. Choices have no order, so a changed one is a mate's. */
export function inBox(child: Float64Array, { parent, mate }: Family, { box }: Breeding): Float64Array {
  return child.map((x, d) => {
    const lattice = box.lattices?.[d];
    const inside =
      lattice?.kind === "choice" && x !== parent[d] ? mate()[d] : clamp(x, box.lower[d], box.upper[d]);
    return lattice ? lattice.neighbour(inside, 0) : inside;
  });
}
