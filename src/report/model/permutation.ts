import { yieldToEventLoop } from "../../common/pauses.js";
import { timeRange } from "../../data/channels.js";
import { type Channel, curveAt, type Dataset, subset } from "../../data/dataset.js";
import { commonTimes, evenTimes, readingsAt } from "../../data/readings.js";
import { interpolate } from "../../math/interpolation.js";
import { dot, mean } from "../../math/statistics.js";

export const MOST_STRETCHES = 21;
/** A model that takes less than this fraction of a channel's effect from its mean level is blind to that level. */
const BLIND_TO_LEVEL = 0.2;

export interface Input {
  kind: "channels" | "columns";
  index: number;
}

/** A channel's effect, split among the stretches around each time. The fractions sum to 1. */
export interface EffectOverTime {
  channel: number;
  times: number[];
  fractions: number[];
}

/** Pairs up an even number of cases, and measures how their outputs move as they trade inputs. */
export class Permuter {
  /** How far the outputs move when all the inputs are traded. */
  readonly fullMovement: number;
  readonly #partners: Dataset;
  readonly #scores: Float64Array;

  constructor(
    private readonly respond: (dataset: Dataset) => Float64Array,
    private readonly cases: Dataset,
  ) {
    this.#partners = subset(
      cases,
      Array.from({ length: cases.size }, (_, i) => i ^ 1),
    );
    this.#scores = this.respond(cases);
    this.fullMovement = sizeOf(this.respond(this.#partners).map((score, k) => score - this.#scores[k]));
  }

  /** The movement from trading these inputs, as a fraction of the full one. */
  async effect(inputs: readonly Input[]): Promise<number> {
    const changed = { ...this.cases, channels: [...this.cases.channels], columns: [...this.cases.columns] };
    for (const { kind, index } of inputs) changed[kind][index] = this.#partners[kind][index];
    return sizeOf(await this.#moves(changed)) / this.fullMovement;
  }

  /**
   * Turns each curve into its partner's, stretch by stretch from the start, and credits each stretch with
   * the part of the outputs' whole way that it covers. Trading one stretch alone would leave two seams that
   * no real curve has, and the model would answer mostly to those.
   */
  async overTime(index: number): Promise<EffectOverTime> {
    const { channels } = this.cases;
    const span = timeRange(channels[index]);
    const count = Math.min(MOST_STRETCHES, commonTimes(channels[index]).length);
    const times = Array.from(evenTimes(span, count));
    const width = (span.end - span.start) / Math.max(1, count - 1);
    const splice = splicer(channels[index], this.#partners.channels[index], width);
    const movesAt = (until: number, levelled: boolean): Promise<Float64Array> =>
      this.#moves({ ...this.cases, channels: channels.with(index, splice(until, levelled)) });
    const way = await movesAt(Infinity, false);
    const covered = (moves: Float64Array): number => dot(moves, way) / (dot(way, way) || 1);

    // Levelling the two curves shrinks the one seam that is left, and costs nothing where level is ignored.
    const byLevel = covered(await movesAt(-Infinity, true));
    const levelled = Math.abs(byLevel) < BLIND_TO_LEVEL;
    const steps = [levelled ? byLevel : 0];
    for (const until of times.slice(0, -1)) steps.push(covered(await movesAt(until, levelled)));
    return {
      channel: index,
      times,
      fractions: steps.map((step, k) => ((steps[k + 1] ?? 1) - step) / (1 - steps[0])),
    };
  }

  async #moves(changed: Dataset): Promise<Float64Array> {
    await yieldToEventLoop();
    return this.respond(changed).map((score, k) => score - this.#scores[k]);
  }
}

/**
 * Makes channels in which each curve is its partner's until a given time, and then fades over `width` into
 * its own, which `levelled` first moves to its partner's mean level. Times and gaps stay its own.
 */
function splicer(
  channel: Channel,
  partners: Channel,
  width: number,
): (until: number, levelled: boolean) => Channel {
  const valueStart = new Uint32Array(channel.length.length);
  for (let i = 1; i < valueStart.length; i++) valueStart[i] = valueStart[i - 1] + channel.length[i - 1];
  const curves = Array.from(valueStart, (_, i) => {
    const { times: stamps, values, origin } = curveAt(channel, i);
    const times = stamps.map((time) => time - origin);
    const partner = readingsAt(partners, i);
    const given = partner.times.length > 0 ? interpolate(partner, times) : values;
    const rise = mean(given.map((value, k) => value - values[k]).filter(Number.isFinite));
    return { times, values, given, rise };
  });
  const total = channel.length.reduce((sum, length) => sum + length, 0);
  return (until, levelled) => {
    const spliced = new Float64Array(total);
    curves.forEach(({ times, values, given, rise }, i) => {
      for (let k = 0; k < times.length; k++) {
        const past = times[k] <= until ? 0 : Math.min(1, (times[k] - until) / width);
        const own = values[k] + (levelled ? rise : 0);
        spliced[valueStart[i] + k] = own + Math.cos((Math.PI / 2) * past) ** 2 * (given[k] - own);
      }
    });
    return { ...channel, values: spliced, valueStart };
  };
}

function sizeOf(moves: Float64Array): number {
  return Math.sqrt(dot(moves, moves));
}
