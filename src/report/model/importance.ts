// What a model relies on, found from the outside so that it holds for every kind of model: give each
// case part of another case's inputs, and see how far its outputs move.
import { type Matrix, rowOf } from "../../common/matrix.js";
import { breathe } from "../../common/progress.js";
import { Random } from "../../common/random.js";
import { type Channel, curveAt, type Dataset, subset } from "../../data/dataset.js";
import { evenTimes, interpolate, readingsAt, timeRange } from "../../encoding/readings.js";
import type { Member } from "../../model/member.js";
import type { Predictor } from "../../model/model-data.js";
import { outputsOf } from "../../model/predict.js";
import type { Layer } from "../../network/shape.js";
import { mean, sampleOf } from "../statistics.js";

/** The readings and cells that all the trials together should pass through the model, and at most may. */
const USUAL_WORK = 1e6;
const MOST_WORK = 4e7;
/** A wide network costs time however short the curves: about as much as one reading for this many inputs. */
const FEATURES_PER_READING = 100;
const FEWEST_CASES = 16;
const MOST_CASES = 300;
/** More inputs than this are tried in as many batches, of which the best quarter is looked into further. */
const MOST_TRIED_SINGLY = 64;
const TIMED_CHANNELS = 6;
const MOST_STRETCHES = 21;

export interface Input {
  kind: "channels" | "columns";
  index: number;
}

/** An effect is the RMS movement of the outputs, as a share of their movement when all inputs are swapped. */
export interface Importance {
  cases: number;
  /** Greatest effect first. Among very many inputs, only the leading ones are listed. */
  inputs: (Input & { effect: number })[];
  /** For the leading channels: the effect of the stretch around each time. */
  stretches: { channel: number; times: number[]; effects: number[] }[];
}

/** Undefined where the cases are too large to try, or all get the same outputs. */
export async function measureImportance(
  predictor: Predictor,
  dataset: Dataset,
): Promise<Importance | undefined> {
  const all = (["channels", "columns"] as const).flatMap((kind) =>
    dataset[kind].map((_, index) => ({ kind, index })),
  );
  const count = casesToTry(predictor, dataset, all.length);
  if (count < 2) return undefined;
  const cases = new Random(1).shuffle(sampleOf([...Array(dataset.size).keys()], count));
  const swapper = new Swapper(predictor, subset({ ...dataset, target: undefined }, cases));
  if (!(swapper.fullMovement > 0)) return undefined;
  const inputs = await rank(swapper, all);
  const stretches: Importance["stretches"] = [];
  for (const { index } of inputs.filter(({ kind }) => kind === "channels").slice(0, TIMED_CHANNELS)) {
    stretches.push({ channel: index, ...(await swapper.alongTime(index)) });
  }
  return { cases: count, inputs, stretches: stretches.filter(({ times }) => times.length > 1) };
}

/** The places of up to `most` of the `count` channels or columns: those that matter most first. */
export function leading(
  importance: Importance | undefined,
  kind: Input["kind"],
  count: number,
  most: number,
): number[] {
  const ranked = importance?.inputs.filter((input) => input.kind === kind).map(({ index }) => index) ?? [];
  return [...new Set([...ranked, ...Array(count).keys()])].slice(0, most);
}

function casesToTry({ members }: Predictor, { size, channels, columns }: Dataset, inputs: number): number {
  const rounds = Math.max(1, 1 + Math.ceil(Math.log(inputs / MOST_TRIED_SINGLY) / Math.log(4)));
  const trials =
    rounds * Math.min(inputs, MOST_TRIED_SINGLY) + Math.min(channels.length, TIMED_CHANNELS) * MOST_STRETCHES;
  const readings = channels.reduce((sum, { length }) => sum + mean(length), columns.length);
  const features = members.reduce((sum, { network }) => sum + network.inputs, 0);
  const work = trials * (readings + features / FEATURES_PER_READING);
  const count = Math.min(size, MOST_CASES, Math.max(FEWEST_CASES, Math.floor(USUAL_WORK / work)));
  return count * work > MOST_WORK ? 0 : count;
}

async function rank(swapper: Swapper, inputs: Input[]): Promise<Importance["inputs"]> {
  const size = Math.ceil(inputs.length / MOST_TRIED_SINGLY);
  const batches: { batch: Input[]; effect: number }[] = [];
  for (let start = 0; start < inputs.length; start += size) {
    const batch = inputs.slice(start, start + size);
    batches.push({ batch, effect: await swapper.whole(batch) });
  }
  batches.sort((a, b) => b.effect - a.effect);
  if (size === 1) return batches.map(({ batch, effect }) => ({ ...batch[0], effect }));
  return rank(
    swapper,
    batches.slice(0, MOST_TRIED_SINGLY / 4).flatMap(({ batch }) => batch),
  );
}

/** Gives each case inputs of the next one, its donor. */
class Swapper {
  readonly fullMovement: number;
  readonly #donors: Dataset;
  readonly #members: Member[];
  readonly #outputs: Matrix;

  constructor(
    private readonly predictor: Predictor,
    private readonly cases: Dataset,
  ) {
    this.#members = predictor.members.map(unsquashed);
    this.#donors = subset(
      cases,
      Array.from({ length: cases.size }, (_, i) => (i + 1) % cases.size),
    );
    this.#outputs = outputsOf(this.#members, cases);
    this.fullMovement = this.#movement(this.#donors);
  }

  whole(inputs: readonly Input[]): Promise<number> {
    const changed = { ...this.cases, channels: [...this.cases.channels], columns: [...this.cases.columns] };
    for (const { kind, index } of inputs) changed[kind][index] = this.#donors[kind][index];
    return this.#effect(changed);
  }

  async alongTime(index: number): Promise<{ times: number[]; effects: number[] }> {
    const { channels } = this.cases;
    const span = timeRange(channels[index]);
    const count = span.end > span.start ? Math.min(MOST_STRETCHES, Math.max(...channels[index].length)) : 0;
    const times = Array.from(evenTimes(span, count));
    const blend = blender(channels[index], this.#donors.channels[index]);
    const effects: number[] = [];
    for (const time of times) {
      const channel = blend(time, (span.end - span.start) / (count - 1));
      effects.push(await this.#effect({ ...this.cases, channels: channels.with(index, channel) }));
    }
    return { times, effects };
  }

  async #effect(changed: Dataset): Promise<number> {
    await breathe();
    return this.#movement(changed) / this.fullMovement;
  }

  #movement(changed: Dataset): number {
    const outputs = outputsOf(this.#members, changed);
    let squares = 0;
    for (let i = 0; i < outputs.rows; i++) {
      const before = rowOf(this.#outputs, i);
      const moves = rowOf(outputs, i).map((value, k) => value - before[k]);
      // Raising every class's score alike changes nothing.
      const common = this.predictor.decoder.kind === "classes" ? mean(moves) : 0;
      for (const move of moves) squares += (move - common) ** 2;
    }
    return Math.sqrt(squares);
  }
}

/** Probabilities near 0 or 1 hardly move, and would hide what the scores behind them answer to. */
function unsquashed(member: Member): Member {
  const { layers } = member.network;
  const last: Layer = { ...layers[layers.length - 1], activation: "linear" };
  return { ...member, network: { ...member.network, layers: layers.with(-1, last) } };
}

/**
 * Makes channels in which each curve fades into its donor's at `centre`, and out again within `reach`.
 * A sudden join would add an edge that neither curve has, and the model would answer to that.
 */
function blender(channel: Channel, donors: Channel): (centre: number, reach: number) => Channel {
  const valueStart = new Uint32Array(channel.length.length);
  for (let i = 1; i < valueStart.length; i++) valueStart[i] = valueStart[i - 1] + channel.length[i - 1];
  const curves = Array.from(valueStart, (_, i) => {
    const { times: stamps, values, origin } = curveAt(channel, i);
    const times = stamps.map((time) => time - origin);
    const donor = readingsAt(donors, i);
    return { times, values, given: donor.times.length > 0 ? interpolate(donor, times) : values };
  });
  const total = channel.length.reduce((sum, length) => sum + length, 0);
  return (centre, reach) => {
    const blended = new Float64Array(total);
    curves.forEach(({ times, values, given }, i) => {
      blended.set(values, valueStart[i]);
      for (let k = 0; k < times.length; k++) {
        const distance = Math.abs(times[k] - centre) / reach;
        if (distance < 1)
          blended[valueStart[i] + k] += Math.cos((Math.PI / 2) * distance) ** 2 * (given[k] - values[k]);
      }
    });
    return { ...channel, values: blended, valueStart };
  };
}
