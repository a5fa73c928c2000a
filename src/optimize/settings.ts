import * as v from "valibot";
import { finite, fraction, nonNegative, oneOf, positive, wholeNumber } from "../common/options.js";

export const TOPOLOGIES = ["global", "ring", "von-neumann", "random"] as const;
export type Topology = (typeof TOPOLOGIES)[number];

const schedule = v.strictObject({ from: finite, to: finite, iterations: v.optional(wholeNumber(1)) });

/** The methods' settings, as entries to spread into a schema. A method reads those that apply to it. */
export const settingsEntries = {
  swarmSize: v.optional(wholeNumber(1, 1_000_000)),
  /** A constant, or a straight line over `iterations` (by default, over the whole budget). */
  inertia: v.optional(v.union([finite, schedule], "a number or { from, to, iterations }")),
  /** The pull towards a particle's own best. */
  c1: v.optional(nonNegative),
  /** The pull towards the best of its neighbours. */
  c2: v.optional(nonNegative),
  /** The sign rule's steps towards those two bests: one number for both, or a pair. */
  increments: v.optional(
    v.union([nonNegative, v.strictTuple([nonNegative, nonNegative])], "a number of at least 0, or two"),
  ),
  /** The quantum swarm's first rotation angle, in radians. */
  firstRotation: v.optional(finite),
  /** The chance that a quantum particle passes the NOT gate in an iteration. */
  mutationProbability: v.optional(fraction),
  topology: v.optional(oneOf(TOPOLOGIES)),
  startAtRest: v.optional(v.boolean("true or false")),
  /** The longest step along a coordinate, in that coordinate's units. */
  maxSpeed: v.optional(positive),
  /** At a wall a particle turns back at half its speed, or stops. */
  walls: v.optional(oneOf(["bounce", "stop"])),
};

export type Settings = v.InferOutput<v.ObjectSchema<typeof settingsEntries, undefined>>;

/** The settings among a larger set of options. */
export function pickSettings(options: Settings): Settings {
  const given = Object.entries(options).filter(
    ([name, value]) => name in settingsEntries && value !== undefined,
  );
  return Object.fromEntries(given);
}
