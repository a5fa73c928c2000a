import { Random } from "../common/random.js";
import { joinRows, scatter } from "./box.js";
import type { Problem, Sampler, SamplerKind } from "./samplers/sampler.js";
import type { SearchSpace } from "./space.js";
import { type LoggedTrial, pendingTrial, type TrialLog } from "./trial-log.js";

/** A space of so many points is remembered whole. Of a larger one, only the latest points are. */
const MOST_POINTS = 5000;
const LATEST_POINTS = 500;
/** After so many suggestions without a new point, new ones are drawn at random. */
const ATTEMPTS = 10;

type Answer = Pick<LoggedTrial, "cost" | "violation" | "limits" | "values">;

interface State {
  sampler: object;
  random: Random;
  /** By the user's point; null while it is being evaluated. */
  seen: [string, Answer | null][];
  /** The sampler's points that await an answer. */
  waiting: Float64Array[];
  /** The batch that was passed on in their place. */
  batch?: Float64Array;
}

/**
 * Points of the box that round to the same values, or differ only in inactive parameters, are one point to the user.
 * This evaluates each once, answers the sampler's repeats from memory, and knows when a small space has none left.
 */
export class Distinct implements Sampler {
  readonly #sampler: Sampler;
  readonly #random: Random;
  readonly #seen: Map<string, Answer | null>;
  /** Of a small space. */
  readonly #unseen?: Map<string, Float64Array>;
  #waiting: Float64Array[];
  #batch?: Float64Array;

  static suits(space: SearchSpace): boolean {
    return space.conditional || space.enumerate(MOST_POINTS) !== undefined;
  }

  constructor(
    kind: SamplerKind,
    private readonly problem: Problem,
    private readonly log: TrialLog,
    state?: object,
  ) {
    const saved = state as State | undefined;
    this.#random = saved?.random ?? new Random(new Random([...problem.random.state]).seed());
    this.#sampler = kind.start(problem, saved?.sampler);
    // An earlier trial that failed is worth another try.
    this.#seen = new Map(
      saved?.seen ?? problem.known.map(({ point, ...answer }) => [this.#keyOf(point), answer]),
    );
    this.#waiting = saved?.waiting ?? [];
    this.#batch = saved?.batch;
    const all = log.space.enumerate(MOST_POINTS);
    this.#unseen = all && new Map(all.map((point) => [this.#keyOf(point), point]));
    for (const key of this.#seen.keys()) this.#unseen?.delete(key);
  }

  get state(): State {
    const seen = [...this.#seen];
    return {
      sampler: this.#sampler.state,
      random: this.#random,
      seen,
      waiting: this.#waiting,
      batch: this.#batch,
    };
  }

  get exhausted(): boolean {
    return this.#unseen?.size === 0;
  }

  suggest(log: TrialLog): Float64Array {
    if (this.#batch) {
      // Resumed in mid-batch, where a sampler without a history expects to be asked again.
      if (this.#waiting.length > 0) this.#sampler.suggest(log);
      return this.#batch;
    }
    if (this.exhausted && log.batch.length > 0) return new Float64Array(0);
    const points = this.#newPoints(log);
    const rows = points.length > 0 ? joinRows(points) : new Float64Array(0);
    if (!this.problem.asynchronous) this.#batch = rows;
    return rows;
  }

  observe(trials: readonly LoggedTrial[]): void {
    for (const trial of trials) {
      const { cost, violation, limits, values } = trial;
      this.#seen.set(this.#keyOf(this.log.boxPoint(trial)), { cost, violation, limits, values });
    }
    this.#batch = undefined;
    this.#answer(trials);
    for (const [key, answer] of this.#unseen ? [] : this.#seen) {
      if (this.#seen.size <= LATEST_POINTS) break;
      if (answer) this.#seen.delete(key);
    }
  }

  #newPoints(log: TrialLog): Float64Array[] {
    const { dimensions, box } = log.space;
    let points: Float64Array[] = [];
    for (let attempt = 0; attempt < ATTEMPTS; attempt++) {
      const rows = this.#sampler.suggest(log);
      points = Array.from({ length: rows.length / dimensions }, (_, row) =>
        rows.slice(row * dimensions, (row + 1) * dimensions),
      );
      this.#waiting = this.#waiting.concat(points);
      const fresh = this.exhausted ? points : points.filter((point) => this.#claim(point));
      if (this.problem.asynchronous || fresh.length === 0) this.#answer([]);
      if (fresh.length > 0) return fresh;
    }
    const unseen = this.#unseen && [...this.#unseen.values()];
    const drawn: Float64Array[] = [];
    while (drawn.length < points.length && !this.exhausted) {
      const point = unseen
        ? unseen.splice(this.#random.below(unseen.length), 1)[0]
        : scatter(new Float64Array(dimensions), box, this.#random);
      if (this.#claim(point)) drawn.push(point);
    }
    return drawn;
  }

  /** Notes a point as being evaluated, if it is new. */
  #claim(point: Float64Array): boolean {
    const key = this.#keyOf(point);
    if (this.#seen.has(key)) return false;
    this.#seen.set(key, null);
    this.#unseen?.delete(key);
    return true;
  }

  /** Tells the sampler of those of its points that have an answer. */
  #answer(finished: readonly LoggedTrial[]): void {
    const byKey = new Map(finished.map((trial) => [this.#keyOf(this.log.boxPoint(trial)), trial]));
    const answered: LoggedTrial[] = [];
    this.#waiting = this.#waiting.filter((point) => {
      const key = this.#keyOf(point);
      const answer = this.#seen.get(key);
      const { number = 0, outcome } = byKey.get(key) ?? {};
      if (answer) answered.push({ ...pendingTrial(number, point, 0), ...answer, outcome });
      return !answer;
    });
    if (answered.length > 0) this.#sampler.observe?.(answered);
  }

  #keyOf(point: Float64Array): string {
    return JSON.stringify(Object.values(this.log.space.decode(point, 0)));
  }
}
