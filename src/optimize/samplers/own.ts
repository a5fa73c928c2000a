import { InputError } from "../../common/errors.js";
import type { Random } from "../../common/random.js";
import { clamp } from "../../math/bounds.js";
import type { Box } from "../box.js";
import type { Settings } from "../settings.js";
import type { Constraints, GenerationalMethod } from "./generational.js";
import type { Problem } from "./sampler.js";

/** A researcher's own method. */
export interface AskTell {
  /** The next points: an array of points, or one flat Float64Array of rows. They are clamped to the bounds. */
  ask(): readonly ArrayLike<number>[] | Float64Array;
  /** One cost per point, lower being better. A failure is Infinity. */
  tell(costs: number[]): unknown;
  /** Needed for checkpoints only. What it returns comes back as the factory's `state`. */
  toJSON?(): unknown;
}

/** What a factory is told of the problem, beside the settings that the caller gave. */
export interface MethodContext extends Settings {
  bounds: [number, number][];
  seed: number;
  /** Seeded and uniform on [0, 1). Checkpoints keep its state. */
  random: () => number;
  /** Points already evaluated, best first. */
  known: { x: number[]; value: number }[];
  /** When resuming, what `toJSON` returned. */
  state?: unknown;
}

/** An optimiser, a function that makes one, or a class. */
export type OwnMethod =
  AskTell | ((context: MethodContext) => AskTell) | (new (context: MethodContext) => AskTell);

interface State {
  random: Random;
  seed: number;
  points: Float64Array | null;
  json: string;
}

/** Every infeasible point is told a cost above this, which grows with its violation. */
const INFEASIBLE = 1e100;

export function isOwnMethod(method: unknown): method is OwnMethod {
  return typeof method === "function" || isAskTell(method);
}

function isAskTell(value: unknown): value is AskTell {
  const candidate = value as Partial<AskTell> | null | undefined;
  return typeof candidate?.ask === "function" && typeof candidate.tell === "function";
}

/** Drives a researcher's own optimiser as a generational method. */
export class CustomMethod implements GenerationalMethod {
  readonly #optimizer: AskTell;
  readonly #box: Box;
  readonly #random: Random;
  readonly #seed: number;
  readonly #canResume: boolean;
  #points: Float64Array | null;

  constructor(method: OwnMethod, { box, settings, random, known }: Problem, saved?: State) {
    this.#box = box;
    this.#random = saved?.random ?? random;
    this.#seed = saved?.seed ?? random.seed();
    this.#points = saved?.points ?? null;
    // A factory may draw numbers as it sets up, and on resuming those must not advance the saved stream.
    let stream = random;
    this.#optimizer = instantiate(method, {
      ...settings,
      bounds: Array.from(box.lower, (lower, d) => [lower, box.upper[d]]),
      seed: this.#seed,
      random: () => stream.uniform(),
      known: known.map(({ point, cost, violation }) => ({ x: [...point], value: merit(cost, violation) })),
      state: saved && JSON.parse(saved.json),
    });
    stream = this.#random;
    this.#canResume = typeof method === "function" && typeof this.#optimizer.toJSON === "function";
  }

  get state(): State {
    if (!this.#canResume) {
      throw new InputError(
        "To be saved, your own method must be a factory or class whose optimiser has toJSON() and starts from the `state` that it is given.",
      );
    }
    return {
      random: this.#random,
      seed: this.#seed,
      points: this.#points,
      json: JSON.stringify(this.#optimizer),
    };
  }

  ask(): Float64Array {
    this.#points ??= flatten(this.#optimizer.ask(), this.#box);
    return this.#points;
  }

  tell(costs: Float64Array, constraints?: Constraints): void {
    this.#points = null;
    this.#optimizer.tell(Array.from(costs, (cost, row) => merit(cost, constraints?.violations[row] ?? 0)));
  }
}

/** One number that ranks as cost and violation do together. */
function merit(cost: number, violation: number): number {
  return violation > 0 && cost < Infinity
    ? INFEASIBLE * (1 + INFEASIBLE * Math.min(violation, INFEASIBLE))
    : cost;
}

function instantiate(method: OwnMethod, context: MethodContext): AskTell {
  if (isAskTell(method)) return method;
  const made: unknown = isAskTell(method.prototype)
    ? Reflect.construct(method, [context])
    : Reflect.apply(method, undefined, [context]);
  if (isAskTell(made)) return made;
  throw new InputError("Your own method must return an object with ask() and tell(costs).");
}

function flatten(asked: ReturnType<AskTell["ask"]>, { lower, upper }: Box): Float64Array {
  const dimensions = lower.length;
  const expected = `Your own method's ask() must return one or more points of ${dimensions} finite numbers`;
  const wellShaped =
    asked instanceof Float64Array
      ? asked.length % dimensions === 0
      : Array.isArray(asked) && asked.every((point) => point?.length === dimensions);
  if (!wellShaped || asked.length === 0) throw new InputError(`${expected}.`);
  const points = asked instanceof Float64Array ? asked.slice() : new Float64Array(asked.length * dimensions);
  if (Array.isArray(asked)) for (const [row, point] of asked.entries()) points.set(point, row * dimensions);
  for (let k = 0; k < points.length; k++) {
    if (!Number.isFinite(points[k])) throw new InputError(`${expected}, but gave ${points[k]}.`);
    points[k] = clamp(points[k], lower[k % dimensions], upper[k % dimensions]);
  }
  return points;
}
