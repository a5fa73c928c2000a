import { OptionError } from "../common/errors.js";
import { type Box, coordinatesOf } from "./box.js";
import { type Conditions, conditionsOf } from "./conditions.js";
import { type Dimension, dimensionOf } from "./dimension.js";
import type { Point } from "./evaluators/evaluator.js";
import type { Choice, Space } from "./parameter.js";

export type { Choice, Condition, Parameter, Range, Space } from "./parameter.js";
export type Bounds = readonly (readonly number[])[];

/** The object that an objective over the space receives. */
export type PointOf<S extends Space> = Flat<
  { -readonly [Name in keyof S as S[Name] extends { when: object } ? never : Name]: ValueOf<S[Name]> } & {
    -readonly [Name in keyof S as S[Name] extends { when: object } ? Name : never]?: ValueOf<S[Name]>;
  }
>;
type ValueOf<P> = P extends { choices: readonly (infer C)[] } ? C : number;
type Flat<T> = { [Name in keyof T]: T[Name] };

/** The two ways of saying where to search. */
export interface Domain {
  bounds?: Bounds;
  integers?: readonly number[];
  space?: Space;
  /** The order of the space's coordinates, if not that of its keys: stores such as databases reorder those. */
  names?: string[];
}

/** Translates between the user's points and the box of real numbers that samplers search. */
export class SearchSpace {
  readonly box: Box;
  readonly #axes: Dimension[];
  readonly #names?: string[];
  readonly #conditions?: Conditions;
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
      this.#conditions = conditionsOf(space);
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
      return this.#conditions ? this.activePart(point) : point;
    }
    const point = this.#blank.slice();
    if (this.#plain) for (let d = 0; d < axes.length; d++) point[d] = rows[at + d];
    else for (let d = 0; d < axes.length; d++) point[d] = axes[d].decode(rows[at + d]) as number;
    return point;
  }

  get conditional(): boolean {
    return this.#conditions !== undefined;
  }

  /** A copy of a point without its inactive parameters. */
  activePart(point: Point): Point {
    if (Array.isArray(point)) return [...point];
    return Object.fromEntries(Object.entries(point).filter(([name]) => this.#isActive(name, point)));
  }

  /** Where a coordinate's value stands in the user's point. */
  keyOf(coordinate: number): string {
    return this.#names?.[coordinate] ?? String(coordinate);
  }

  /** The real coordinates that are free and active at a point of the box. */
  activeReals(point: Float64Array): number[] {
    const x = this.decode(point, 0);
    return coordinatesOf(this.box, "real").filter((d) => Object.hasOwn(x, this.keyOf(d)));
  }

  /** The parameters that a point lacks, if any. */
  inactive(point: Point): string[] | undefined {
    const absent = this.#conditions && this.#names?.filter((name) => !Object.hasOwn(point, name));
    return absent?.length ? absent : undefined;
  }

  /** The box's point for one of the user's. `option` names it in errors. */
  encode(point: Point, option: string): Float64Array {
    const found = this.locate(point, option);
    if (typeof found !== "string") return found;
    throw new OptionError(
      `${option}.${found}`,
      `is ${(point as Record<string, unknown>)[found]}, which is not among that parameter's values.`,
    );
  }

  /** As `encode`, but gives the name of a parameter whose value is out of range. An inactive one lies in its middle. */
  locate(point: Point, option: string): Float64Array | string {
    const names = this.#names ?? this.#axes.map((_, d) => String(d));
    const values = point as Record<string, unknown>;
    const fits = (name: string, d: number): boolean =>
      this.#conditions?.has(name) ||
      (this.#axes[d].numeric ? typeof values[name] === "number" : Object.hasOwn(values, name));
    const given = names.filter((name) => Object.hasOwn(values, name)).length;
    if (
      Array.isArray(point) === Boolean(this.#names) ||
      Object.keys(point).length > given ||
      !names.every(fits)
    ) {
      const expected = this.#names
        ? `an object with ${names.join(", ")}`
        : `an array of ${names.length} numbers`;
      throw new OptionError(option, `must be ${expected}, not ${JSON.stringify(point)}.`);
    }
    const coordinates = this.#axes.map(({ encode, lower, upper }, d) =>
      this.#isActive(names[d], point) ? encode(values[names[d]]) : (lower + upper) / 2,
    );
    return names[coordinates.indexOf(undefined)] ?? Float64Array.from(coordinates as number[]);
  }

  /** Every point of the space, some perhaps twice, unless there are more than `most`. */
  enumerate(most: number): Float64Array[] | undefined {
    const names = this.#names ?? [];
    const rank = (d: number): number => this.#conditions?.depth(names[d]) ?? 0;
    let points = [this.box.lower];
    for (const d of [...this.#axes.keys()].sort((a, b) => rank(a) - rank(b))) {
      const { lower, upper, lattice } = this.#axes[d];
      if (lower === upper) continue;
      const next: Float64Array[] = [];
      for (const point of points) {
        next.push(point);
        if (rank(d) > 0 && !Object.hasOwn(this.decode(point, 0), names[d])) continue;
        if (!lattice) return undefined;
        for (let k = 1; lattice.neighbour(lower, k) > lattice.neighbour(lower, k - 1); k++)
          if (next.push(point.with(d, lattice.neighbour(lower, k))) > most) return undefined;
      }
      points = next;
    }
    return points.length > most ? undefined : points;
  }

  #isActive(name: string, point: Point): boolean {
    return this.#conditions?.hold(name, point as Record<string, Choice>) ?? true;
  }
}
