// Permutation importance: what a model relies on, found from the outside so that it holds for every kind of model: give each
// case part of another case's inputs, and see how far its outputs move.

import { Random } from "../../common/random.js";
import { type Dataset, subset } from "../../data/dataset.js";
import { encodedWidth } from "../../features/encoder.js";
import { mean } from "../../math/statistics.js";
import type { ModelData } from "../../model/model-data.js";
import { taskKind } from "../../tasks/tasks.js";
import { sampleOf } from "../statistics.js";
import { type EffectOverTime, type Input, MOST_STRETCHES, Permuter } from "./permutation.js";

/** The readings and cells that all the trials together should pass through the model, and at most may. */
const USUAL_WORK = 4e5;
const MOST_WORK = 2e7;
/** A wide network costs time however short the curves: about as much as one reading for this many inputs. */
const FEATURES_PER_READING = 100;
const FEWEST_CASES = 24;
const MOST_CASES = 300;
/** More inputs than this are tried in as many batches, of which the best quarter is looked into further. */
const MOST_TRIED_SINGLY = 64;
const TIMED_CHANNELS = 4;

/** An effect is the RMS movement of the outputs, as a fraction of their movement when all inputs are swapped. */
export interface Importance {
  cases: number;
  /** Greatest effect first. Among very many inputs, only the leading ones are listed. */
  inputs: (Input & { effect: number })[];
  /** For the leading channels. */
  overTime: EffectOverTime[];
}

/** Undefined where the cases are too large to try, or all get the same outputs. */
export async function measureImportance(
  predictor: ModelData,
  dataset: Dataset,
): Promise<Importance | undefined> {
  const all = (["channels", "columns"] as const).flatMap((kind) =>
    dataset[kind].map((_, index) => ({ kind, index })),
  );
  const count = casesToTry(predictor, dataset, all.length);
  const respond = taskKind(predictor.task.kind).responses?.(predictor);
  if (!respond || count < 2) return undefined;
  const cases = new Random(1).shuffle(sampleOf([...Array(dataset.size).keys()], count));
  const permuter = new Permuter(respond, subset({ ...dataset, target: undefined }, cases));
  if (!(permuter.fullMovement > 0)) return undefined;
  const inputs = await rank(permuter, all);
  const overTime: EffectOverTime[] = [];
  const channels = inputs.filter(({ kind, effect }) => kind === "channels" && effect > 0);
  for (const { index } of channels.slice(0, TIMED_CHANNELS)) overTime.push(await permuter.overTime(index));
  return { cases: count, inputs, overTime: overTime.filter(({ times }) => times.length > 1) };
}

/** The places of up to `most` of the `count` channels or columns: those that matter most first. */
export function leading(
  importance: Importance | undefined,
  kind: Input["kind"],
  count: number,
  most: number,
): number[] {
  const ranked = importance?.inputs.filter((input) => input.kind === kind).map(({ index }) => index) ?? [];
  return [...new Set([...ranked, ...Array(count).keys()])].slice(0, Math.min(count, most));
}

/** An even number, since cases swap in pairs. */
function casesToTry({ members }: ModelData, { size, channels, columns }: Dataset, inputs: number): number {
  const rounds = Math.max(1, 1 + Math.ceil(Math.log(inputs / MOST_TRIED_SINGLY) / Math.log(4)));
  const trials =
    rounds * Math.min(inputs, MOST_TRIED_SINGLY) + Math.min(channels.length, TIMED_CHANNELS) * MOST_STRETCHES;
  const readings = channels.reduce((sum, { length }) => sum + mean(length), columns.length);
  const features = members.reduce((sum, { encoders }) => sum + encodedWidth(encoders), 0);
  const work = trials * (readings + features / FEATURES_PER_READING);
  const count = Math.min(size, MOST_CASES, Math.max(FEWEST_CASES, Math.floor(USUAL_WORK / work)));
  const affordable = Math.min(count, Math.floor(MOST_WORK / work));
  return affordable - (affordable % 2);
}

async function rank(permuter: Permuter, inputs: Input[]): Promise<Importance["inputs"]> {
  const size = Math.ceil(inputs.length / MOST_TRIED_SINGLY);
  const batches: { batch: Input[]; effect: number }[] = [];
  for (let start = 0; start < inputs.length; start += size) {
    const batch = inputs.slice(start, start + size);
    batches.push({ batch, effect: await permuter.effect(batch) });
  }
  batches.sort((a, b) => b.effect - a.effect);
  if (size === 1) return batches.map(({ batch, effect }) => ({ ...batch[0], effect }));
  return rank(
    permuter,
    batches.slice(0, MOST_TRIED_SINGLY / 4).flatMap(({ batch }) => batch),
  );
}
