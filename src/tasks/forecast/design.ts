import * as v from "valibot";
import { finite, nonNegative, positive, wholeNumber } from "../../common/options.js";
import { type OrdinalEncoder, ordinal } from "../../features/ordinal.js";
import { type Effects, effectsSchema, type KnownCode, knownCodeSchema, termCount } from "./effects.js";

/** How the series of one target are read. */
export interface Design {
  /** Its place among the panel's targets. */
  target: number;
  /** The most rows that are fitted, and those that global forecasters see one by one. */
  history: number;
  window: number;
  /** In whole rows, the shortest first. */
  seasons: number[];
  /** The calendar's periods in seconds. */
  cycles: number[];
  known: KnownCode[];
  effects?: Effects;
  /** For each other target and past input, what brings its steps to the size of the target's. */
  pastScales: number[];
  columns: OrdinalEncoder;
  /** Whether most training series had a negative value, and whether any held only whole numbers. */
  isSigned: boolean;
  hasCounts: boolean;
  /** Present where all series kept to one range throughout: the level to which they may return. */
  mean?: number;
  /** Taylor's law: a series of this size has this step, which grows as a power of the size, but is never below the least. */
  steps: { size: number; step: number; power: number; least: number };
}

export const designSchema: v.GenericSchema<Design> = v.pipe(
  v.object({
    target: wholeNumber(0),
    history: wholeNumber(1),
    window: wholeNumber(1),
    seasons: v.array(wholeNumber(2)),
    cycles: v.array(positive),
    known: v.array(knownCodeSchema),
    effects: v.optional(effectsSchema),
    pastScales: v.array(finite),
    columns: ordinal.schema,
    isSigned: v.boolean(),
    hasCounts: v.boolean(),
    mean: v.optional(finite),
    steps: v.object({ size: positive, step: positive, power: nonNegative, least: positive }),
  }),
  v.check(
    ({ effects, known }) =>
      !effects || (known.length > 0 && effects.weights.length === termCount(known, effects)),
  ),
);

/** The mean step of training series of this size. */
export function usualStep({ steps }: Design, size: number): number {
  return Math.max(steps.least, steps.step * (size / steps.size) ** steps.power);
}
