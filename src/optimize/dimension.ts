import { OptionError } from "../common/errors.js";
import { clamp } from "../math/bounds.js";
import type { Lattice } from "./box.js";
import type { Choice, Parameter, Range } from "./parameter.js";

/** The fraction of a step that is put down to rounding. */
const STEP_TOLERANCE = 1e-6;

/** One parameter as a coordinate of the box. */
export interface Dimension {
  lattice?: Lattice;
  /** False for choices, which may be of any type. */
  numeric: boolean;
  lower: number;
  upper: number;
  decode(coordinate: number): Choice;
  /** Undefined for a value that the parameter cannot take. */
  encode(value: unknown): number | undefined;
}

export function dimensionOf(parameter: Parameter, option: string): Dimension {
  if ("choices" in parameter) return choiceDimension(parameter.choices);
  const { min, max, log, integer, step } = parameter;
  if (min > max) throw new OptionError(option, `has its lower bound, ${min}, above its upper bound, ${max}.`);
  if (step !== undefined) return stepDimension(parameter, step, option);
  if (log && min <= 0)
    throw new OptionError(option, `is log-scaled, so its min must be above 0, not ${min}.`);
  if (integer && Math.max(-min, max) > 1e15)
    throw new OptionError(option, "is an integer, so it must lie within ±1e15.");
  if (integer && Math.ceil(min) > Math.floor(max)) {
    throw new OptionError(option, `is an integer, but there is none from ${min} to ${max}.`);
  }
  return rangeDimension(integer ? { ...parameter, min: Math.ceil(min), max: Math.floor(max) } : parameter);
}

function rangeDimension({ min, max, log, integer }: Range): Dimension {
  // Half a step beyond each end gives the outer integers as wide an interval as the inner ones.
  const margin = integer && min < max ? 0.5 : 0;
  const toBox = (value: number): number => (log ? Math.log(value) : value);
  const [lower, upper] = [toBox(min - margin), toBox(max + margin)];
  const decode = (coordinate: number): number => {
    const value = log ? Math.exp(coordinate) : coordinate;
    const inside = clamp(integer ? Math.round(value) : value, min, max);
    // The ends hold exactly, whatever the logarithm rounded. Adding 0 turns −0 into 0.
    return (coordinate <= lower ? min : coordinate >= upper ? max : inside) + 0;
  };
  const neighbour = (coordinate: number, steps: number): number =>
    toBox(clamp(decode(coordinate) + steps, min, max));
  return {
    lattice: integer ? { kind: "integer", neighbour } : undefined,
    numeric: true,
    lower,
    upper,
    decode,
    encode(value: unknown): number | undefined {
      const valid =
        typeof value === "number" && value >= min && value <= max && (!integer || Number.isInteger(value));
      return valid ? toBox(value) : undefined;
    },
  };
}

function choiceDimension(list: readonly Choice[]): Dimension {
  const index = rangeDimension({ min: 0, max: list.length - 1, integer: true });
  return {
    ...index,
    numeric: false,
    lattice: index.lattice && { ...index.lattice, kind: "choice" },
    decode: (coordinate: number): Choice => list[index.decode(coordinate) as number],
    encode: (value: unknown): number | undefined => index.encode(list.indexOf(value as Choice)),
  };
}

/** The values min, min + step and so on, searched by their position. */
function stepDimension({ min, max, log, integer }: Range, step: number, option: string): Dimension {
  if (log)
    throw new OptionError(option, "cannot have both a step and a log scale. List its values as choices.");
  if (integer && !(Number.isInteger(min) && Number.isInteger(step)))
    throw new OptionError(option, "is an integer, so its min and step must be whole numbers.");
  if (Math.max(-min, max) / step > 1e12) throw new OptionError(option, "has a step too small for its range.");
  const index = rangeDimension({
    min: 0,
    max: Math.floor((max - min) / step + STEP_TOLERANCE),
    integer: true,
  });
  // Three steps of 0.1 are 0.3, and not 0.30000000000000004.
  const decimals = Math.max(decimalsOf(min), decimalsOf(step));
  const rounded = (value: number): number => (decimals > 100 ? value : Number(value.toFixed(decimals)));
  return {
    ...index,
    decode: (coordinate) => clamp(rounded(min + (index.decode(coordinate) as number) * step), min, max) + 0,
    encode(value: unknown): number | undefined {
      const steps = typeof value === "number" ? (value - min) / step : NaN;
      const whole = Math.round(steps) + 0;
      const valid =
        Math.abs(steps - whole) <= STEP_TOLERANCE + 4 * Number.EPSILON * (Math.max(-min, max) / step);
      return valid ? index.encode(whole) : undefined;
    },
  };
}

function decimalsOf(value: number): number {
  const [digits, exponent] = value.toExponential().split("e");
  return Math.max(0, (digits.split(".")[1]?.length ?? 0) - Number(exponent));
}
