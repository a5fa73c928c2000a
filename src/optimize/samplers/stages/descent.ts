import { clamp } from "../../../math/bounds.js";
import { coordinatesOf } from "../../box.js";
import type { Observation } from "../../observation.js";
import type { Constraints } from "../generational.js";
import { vertex } from "../local/algebra.js";
import { Lbfgs, type LbfgsState } from "../local/lbfgs.js";
import { Sqp, type SqpState } from "../local/sqp.js";
import { Stencil } from "../local/stencil.js";
import type { Problem } from "../sampler.js";
import { type Stage, shouldPrune } from "./stage.js";
import { UnitCube } from "./unit-cube.js";

/** The finite differences of a descent. Each stall moves it on to the next. */
const STENCILS = {
  // Wide ones average over noise and small local minima.
  wide: new Stencil(0.1, true),
  lessWide: new Stencil(0.02, true),
  // Forward ones cost half as much as the more exact central ones.
  forward: new Stencil(1e-9, false),
  // For a cost that is printed to a few digits, which forward differences find flat.
  rounded: new Stencil(1e-4, true),
  central: new Stencil(1e-6, true),
};
type StencilName = keyof typeof STENCILS;
const NEXT: Partial<Record<StencilName, StencilName>> = {
  wide: "lessWide",
  forward: "central",
  rounded: "central",
};

/** Progress is judged over so many steps. */
const WINDOW = 4;
/** The most probes in a batch, which keeps its size in proportion to the dimensions, not to their square. */
const MAX_BATCH = 512;

export interface DescentStep {
  from: Observation;
  /** Use wide differences, and move the integers too. */
  coarse: boolean;
  /** The point was moved after `from` was scored, so it must be evaluated first. */
  moved?: boolean;
  /** The incumbent. A descent that is converging on something worse is pruned. */
  rival?: Observation;
}

/** A cost, followed by its constraints. */
type Values = number[];

export interface DescentState {
  core: LbfgsState | SqpState;
  stencil: StencilName;
  /** The next batch lies along the proposed step; otherwise, around the point chosen on it. */
  onLine: boolean;
  /** The values at the accepted point, and at the chosen one if they are known. */
  accepted: Values;
  chosen?: Values;
  /** The values of the probes so far, and lastly of the chosen point if they were not known. */
  probed: Values[];
  /** The last few accepted values. */
  recent: Values[];
  /** The most that the cost changed over the first forward differences. Unless tiny beside a real step, it is noise. */
  jitter: number;
  noisy: boolean;
  done: boolean;
}

/** Quasi-Newton descent on finite differences: L-BFGS or, under constraints, SQP. */
export class Descent implements Stage {
  readonly state: DescentState;
  readonly #step: DescentStep;
  readonly #stepSizes: readonly number[];
  readonly #cube: UnitCube;
  readonly #core: Lbfgs | Sqp;
  readonly #rows: Float64Array;
  readonly #column: Float64Array;

  constructor({ box, settings }: Problem, step: DescentStep, saved?: DescentState) {
    const { from, coarse } = step;
    this.#step = step;
    this.#stepSizes = stepSizesFor(settings.swarmSize ?? 0);
    this.#cube = new UnitCube(
      box,
      coarse ? coordinatesOf(box, "real", "integer") : coordinatesOf(box, "real"),
      from.point,
    );
    const n = this.#cube.size;
    this.#column = new Float64Array(Math.max(Math.min(2 * n + 1, MAX_BATCH), this.#stepSizes.length));
    this.#rows = this.#cube.batch(this.#column.length);
    const unitBox = { lower: new Float64Array(n), upper: new Float64Array(n).fill(1) };
    const options = {
      box: unitBox,
      memory: 40,
      firstStep: 0.1 * Math.sqrt(n),
      maxBacktracks: coarse ? 0 : 2,
    };
    const start = saved?.core ?? this.#cube.read(from.point);
    this.#core = from.limits.length > 0 ? new Sqp(start as SqpState, options) : new Lbfgs(start, options);
    const values = [from.cost, ...from.limits];
    this.state = saved ?? {
      core: this.#core.state,
      stencil: coarse ? "wide" : "forward",
      onLine: false,
      accepted: values,
      chosen: step.moved ? undefined : values,
      probed: [],
      recent: [],
      jitter: 0,
      noisy: false,
      done: false,
    };
  }

  get #stencil(): Stencil {
    return STENCILS[this.state.stencil];
  }

  /** How many more points the gradient needs. */
  get #unprobed(): number {
    return this.#stencil.probes(this.#cube.size) + (this.state.chosen ? 0 : 1) - this.state.probed.length;
  }

  ask(): Float64Array {
    const { onLine, probed, core } = this.state;
    const column = this.#column;
    const count = onLine ? this.#stepSizes.length : Math.min(this.#unprobed, MAX_BATCH);
    for (let k = 0; k < core.x.length; k++) {
      for (let row = 0; row < count; row++)
        column[row] = onLine ? this.#along(k, this.#stepSizes[row]) : core.trial[k];
      if (!onLine) this.#stencil.displace(core.trial, k, column, probed.length);
      this.#cube.write(this.#rows, k, column, count);
    }
    return this.#rows.subarray(0, count * this.#step.from.point.length);
  }

  tell(costs: Float64Array, constraints?: Constraints): void {
    const { state } = this;
    const batch = state.onLine ? [] : state.probed;
    for (let row = 0; row < costs.length; row++) {
      batch.push(constraints ? [costs[row], ...constraints.limits[row]] : [costs[row]]);
    }
    if (state.onLine) this.#chooseStep(batch);
    else if (this.#unprobed === 0) this.#takeStep(batch.splice(0));
    if (state.core.stalled) this.#nextStencil();
  }

  /** One coordinate of the point at a multiple of the proposed step. */
  #along(k: number, stepSize: number): number {
    const { x, trial } = this.state.core;
    return stepSize === 1 ? trial[k] : clamp(x[k] + stepSize * (trial[k] - x[k]), 0, 1);
  }

  #merit(values: Values): number {
    return this.#core instanceof Sqp ? this.#core.merit(values) : values[0];
  }

  #tellCore(values: Values, gradients: Float64Array[]): void {
    if (this.#core instanceof Sqp) this.#core.tell(values, gradients);
    else this.#core.tell(values[0], gradients[0] ?? this.state.core.gradient);
  }

  /** Picks the lowest point of the line or, where the merit is smooth, the vertex of a parabola there. */
  #chooseStep(batch: Values[]): void {
    const { state } = this;
    if (state.stencil === "forward" && state.core.iterations + state.core.backtracks === 0) {
      const change = largestChange(batch, state.accepted);
      state.noisy = change > 0 && state.jitter > 1e-4 * change;
      state.done = state.noisy;
    }
    const stepSizes = [0, ...this.#stepSizes];
    const merits = [state.core.value, ...batch.map((values) => this.#merit(values))];
    const k = Math.max(0, merits.indexOf(Math.min(...merits)));
    const between = k > 0 && k < this.#stepSizes.length && this.#core instanceof Lbfgs;
    const stepSize = between
      ? vertex(stepSizes.slice(k - 1, k + 2), merits.slice(k - 1, k + 2))
      : stepSizes[k || 1];
    for (let d = 0; d < this.#cube.size; d++) state.core.trial[d] = this.#along(d, stepSize);
    state.chosen = batch[this.#stepSizes.indexOf(stepSize)];
    state.onLine = k === 0;
    if (k === 0) this.#tellCore(batch[0], []);
  }

  #takeStep(batch: Values[]): void {
    const { state } = this;
    const { core } = state;
    const centre = state.chosen ?? batch[batch.length - 1];
    const gradients = centre.map((value, k) =>
      this.#stencil.gradient(core.trial, value, (probe) => batch[probe][k]),
    );
    const isFirst = core.value === Infinity;
    const before = core.iterations;
    if (isFirst) state.accepted = centre;
    if (isFirst && state.stencil === "forward") state.jitter = largestChange(batch, centre);
    if (isFirst && centre[0] === Infinity) state.done = true;
    this.#tellCore(centre, gradients);
    state.onLine = true;
    if (core.iterations === before) return;
    state.accepted = centre;
    this.#judgeProgress();
  }

  /** Stalls when steps fall below the stencil or gain only rounding; ends when they are too many or too slow. */
  #judgeProgress(): void {
    const { state } = this;
    const { core, recent, accepted } = state;
    if (this.#step.coarse && core.reach < 0.3 * this.#stencil.step) core.stalled = true;
    if (core.iterations > 60 + 8 * this.#cube.size) state.done = true;
    if (recent.push(accepted) <= WINDOW) return;
    const gain = Math.abs(this.#merit(recent.shift() as Values) - core.value);
    if (gain <= 1e-13 * Math.abs(core.value)) core.stalled = true;
    if (shouldPrune(accepted[0], 10 * gain, this.#step.rival)) state.done = true;
  }

  /** Starts again from the accepted point with the next stencil, if there is one and the descent is not pruned. */
  #nextStencil(): void {
    const { state } = this;
    const { core, accepted } = state;
    const flat = state.stencil === "forward" && core.iterations === 0 && state.jitter === 0;
    const next = flat ? "rounded" : NEXT[state.stencil];
    if (next && (flat || !shouldPrune(accepted[0], 0, this.#step.rival))) state.stencil = next;
    else state.done = true;
    Object.assign(core, { trial: core.x.slice(), value: Infinity, stalled: false });
    if (this.#step.coarse) core.pairs = [];
    Object.assign(state, { onLine: false, chosen: accepted, recent: [] });
  }
}

/** The multiples of a proposed step that are tried at once: four, or more to fill a wider batch. */
function stepSizesFor(width: number): number[] {
  if (width <= 4) return [1 / 16, 1 / 3, 1, 3];
  const shorter = Math.floor(0.7 * width);
  return Array.from({ length: width }, (_, k) => 32 ** (k / shorter - 1));
}

function largestChange(batch: readonly Values[], from: Values): number {
  return batch.reduce(
    (most, [cost]) => (cost < Infinity ? Math.max(most, Math.abs(cost - from[0])) : most),
    0,
  );
}
