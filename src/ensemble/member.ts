import * as v from "valibot";
import { finite } from "../common/options.js";
import { type Dataset, subset } from "../data/dataset.js";
import { type Encoder, encode, encodedWidth, encoderSchema } from "../features/encoder.js";
import { TRANSFORMS, type Transform, transformed } from "../features/transforms.js";
import { type Learner, learnerKind, learnerSchema } from "../learners/learner.js";
import type { Network } from "../learners/network/shape.js";
import { type Matrix, range, zeros } from "../math/matrix.js";

/** Cases are encoded in blocks of about this many numbers, which bounds the memory used. */
const BLOCK_SIZE = 2 ** 16;
/** Every block is encoded here, since each thread would otherwise hold tens of megabytes of garbage. */
let room = new Float32Array(0);

/** One model of an ensemble: its encoders' matrices, side by side, feed its learner. */
export interface Member {
  /** A few words for people, such as "sliding neurons". */
  name: string;
  transform?: Transform;
  encoders: Encoder[];
  learner: Learner;
  /** The weights of an ensemble's members sum to 1. */
  weight: number;
}

export const memberSchema: v.GenericSchema<Member> = v.pipe(
  v.object({
    name: v.string(),
    transform: v.optional(v.picklist(Object.keys(TRANSFORMS) as Transform[])),
    encoders: v.pipe(v.array(encoderSchema), v.minLength(1)),
    learner: learnerSchema,
    weight: finite,
  }),
  v.check(({ encoders, learner }) => learnerKind(learner).size(learner).inputs === encodedWidth(encoders)),
);

/** The weighted sum of the members' outputs, `width` for each case. The dataset has the inputs of training. */
export function outputsOf(members: readonly Member[], dataset: Dataset, width: number): Matrix {
  const outputs = zeros(dataset.size, width);
  for (const { transform, encoders, learner, weight } of members) {
    const { size, predict } = learnerKind(learner);
    const { inputs, widest } = size(learner);
    const step = Math.min(dataset.size, Math.ceil(BLOCK_SIZE / widest));
    if (room.length < step * inputs) room = new Float32Array(step * inputs);
    for (let start = 0; start < dataset.size; start += step) {
      const end = Math.min(start + step, dataset.size);
      const block = end - start === dataset.size ? dataset : subset(dataset, range(start, end));
      const { values } = predict(learner, encode(encoders, transformed(block, transform), room));
      for (let k = 0, at = start * width; k < values.length; k++) outputs.values[at++] += weight * values[k];
    }
  }
  return outputs;
}

export function describeMembers(members: readonly Pick<Member, "name" | "weight">[]): string {
  if (members.length === 1) return members[0].name;
  return members.map(({ name, weight }) => `${name} (${Math.round(100 * weight)}%)`).join(" + ");
}

export function networkMember(name: string, encoders: Encoder[], network: Network): Member {
  return { name, encoders, learner: { kind: "network", ...network }, weight: 1 };
}
