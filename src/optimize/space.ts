import { OptionError } from "../common/errors.js";
import { type Box, clamp, type Lattice } from "./box.js";
import type { Point } from "./evaluators/evaluator.js";

export type Choice = string | number | boolean | null;
export interface Range {
  readonly min: number;
  readonly max: number;
  /** Search the logarithm, so that each decade gets equal attention. */
  readonly log?: boolean;
  readonly integer?: boolean;
}
export type Parameter = Range | { readonly choices: readonly Choice[] };
export type Space = Readonly<Record<string, Parameter>>;
export type Bounds = readonly (readonly number[])[];

/** The object that an objective over the space receives. */
export type PointOf<S extends Space> = {
  -readonly [Name in keyof S]: S[Name] extends { choices: readonly (infer C)[] } ? C : number;
};

/** The two ways of saying where to search. */
export interface Domain {
  bounds?: Bounds;
  integers?: readonly number[];
  space?: Space;
  /** The order of the space's coordinates, if not that of its keys: stores such as databases reorder those. */
  names?: string[];
}

/** One parameter as a coordinate of the box. */
interface Dimension {
  lattice?: Lattice;
  lower: number;
  upper: number;
  decode(coordinate: number): Choice;
  /** Undefined for a value that the parameter cannot take. */
  encode(value: unknown): number | undefined;
}

/** Translates between the user's points and the box of real numbers that samplers search. */
export class SearchSpace {
  readonly box: Box;
  readonly #axes: Dimension[];
  readonly #names?: string[];
  readonly #plain: boolean;
  /** Copying an array that already holds fractions is the quickest way to make one. */
  readonly #blank: number[] = [];

  constructor({ bounds, integers = [], space, names }: Domain) {
    if (bounds && space) throw new OptionError("space", "cannot be given together with bounds.");
    if (space) {
      if (integers.length > 0)
        throw new OptionError("integers", 'goes with bounds; in a space, write "integer": true.');
      this.#names = names ?? Object.keys(space);
      this.#axes = this.#names.map((name) => dimensionOf(space[name], `space.${name}`));
    } else if (bounds) {
      const outside = integers.find((index) => index >= bounds.length);
      if (outside !== undefined) {
        throw new OptionError(
          "integers",
          `holds ${outside}, but the bounds are numbered from 0 to ${bounds.length - 1}.`,
        );
      }
      const whole = new Set(integers);
      this.#axes = bounds.map(([min, max], d) =>
        dimensionOf({ min, max, integer: whole.has(d) }, `bounds.${d}`),
      );
    } else {
      throw new OptionError("bounds", "or a space is required.");
    }
    if (this.#axes.length === 0) throw new OptionError(space ? "space" : "bounds", "must not be empty.");
    this.#plain = !space && integers.length === 0;
    for (const _ of this.#axes) this.#blank.push(0.5);
    this.box = {
      lower: Float64Array.from(this.#axes, (axis) => axis.lower),
      upper: Float64Array.from(this.#axes, (axis) => axis.upper),
      lattices: this.#axes.map((axis) => axis.lattice),
    };
  }

  get dimensions(): number {
    return this.#axes.length;
  }

  /** A fresh point, made from one row of a batch. */
  decode(rows: Float64Array, row: number): Point {
    const axes = this.#axes;
    const at = row * axes.length;
    if (this.#names) {
      const point: Record<string, Choice> = {};
      for (let d = 0; d < axes.length; d++) point[this.#names[d]] = axes[d].decode(rows[at + d]);
      return point;
    }
    const point = this.#blank.slice();
    if (this.#plain) for (let d = 0; d < axes.length; d++) point[d] = rows[at + d];
    else for (let d = 0; d < axes.length; d++) point[d] = axes[d].decode(rows[at + d]) as number;
    return point;
  }

  /** The box's point for one of the user's. `option` names it in errors. */
  encode(point: Point, option: string): Float64Array {
    const names: (string | number)[] = this.#names ?? this.#axes.map((_, d) => d);
    const values = point as Record<string | number, unknown>;
    if (Array.isArray(point) === Boolean(this.#names) || Object.keys(point).length !== names.length) {
      const expected = this.#names
        ? `an object with ${names.join(", ")}`
        : `an array of ${names.length} numbers`;
      throw new OptionError(option, `must be ${expected}, not ${JSON.stringify(point)}.`);
    }
    return Float64Array.from(names, (name, d) => {
      const coordinate = this.#axes[d].encode(values[name]);
      if (coordinate !== undefined) return coordinate;
      throw new OptionError(
        `${option}.${name}`,
        `is ${values[name]}, which is not among that parameter's values.`,
      );
    });
  }
}

function dimensionOf(parameter: Parameter, option: string): Dimension {
  if ("choices" in parameter) return choiceDimension(parameter.choices);
  const { min, max, log, integer } = parameter;
  if (min > max) throw new OptionError(option, `has its lower bound, ${min}, above its upper bound, ${max}.`);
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
    lattice: index.lattice && { ...index.lattice, kind: "choice" },
    decode: (coordinate: number): Choice => list[index.decode(coordinate) as number],
    encode: (value: unknown): number | undefined => index.encode(list.indexOf(value as Choice)),
  };
}
