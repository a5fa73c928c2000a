export const TOPOLOGIES = ["global", "ring", "von-neumann", "random"] as const;
export type Topology = (typeof TOPOLOGIES)[number];

/** The methods' settings. A method reads those that apply to it. */
export interface Settings {
  /** The particles in a swarm, or the points in a generation. */
  swarmSize?: number | undefined;
  /** A constant, or a straight line over `iterations` (by default, over the whole budget). */
  inertia?: number | { from: number; to: number; iterations?: number | undefined } | undefined;
  /** The pull towards a particle's own best. */
  c1?: number | undefined;
  /** The pull towards the best of its neighbours. */
  c2?: number | undefined;
  /** The sign rule's steps towards those two bests: one number for both, or a pair. */
  increments?: number | [number, number] | undefined;
  /** The quantum swarm's first rotation angle, in radians. */
  firstRotation?: number | undefined;
  /** The chance that a quantum particle passes the NOT gate in an iteration. */
  mutationProbability?: number | undefined;
  /** Which particles are neighbours. The default is "global". */
  topology?: Topology | undefined;
  /** Particles start with no velocity. */
  startAtRest?: boolean | undefined;
  /** The longest step along a coordinate, in that coordinate's units. */
  maxSpeed?: number | undefined;
  /** At a bound a particle turns back at half its speed (the default), or stops. */
  walls?: "bounce" | "stop" | undefined;
}
