import * as v from "valibot";
import { type Envelope, seal, unseal } from "../common/envelope.js";
import { InputError } from "../common/errors.js";
import { finite, wholeNumber } from "../common/options.js";
import { schemaFormat } from "../data/schema-format.js";
import { memberSchema } from "../ensemble/member.js";
import type { Encoder } from "../features/encoder.js";
import { learnerKind } from "../learners/learner.js";
import { noveltySchema } from "../tasks/novelty/novelty.js";
import { type TaskName, taskKind, taskSchema } from "../tasks/tasks.js";
import { fromVersion1 } from "./migration.js";
import type { ModelData } from "./model-data.js";
import { pack, unpack } from "./packing.js";

const FORMAT = { format: "curveswarm-model", version: 2, key: "model" } as const;

/** A model as JSON values. */
export type ModelFile = Envelope<"model">;

const modelSchema: v.GenericSchema<ModelData> = v.pipe(
  v.object({
    schema: schemaFormat,
    task: taskSchema,
    members: v.array(memberSchema),
    novelty: noveltySchema,
    training: v.object({
      cases: wholeNumber(1),
      skipped: wholeNumber(0),
      seed: wholeNumber(0),
      trainer: v.string(),
      adapter: v.optional(v.string()),
      history: v.array(finite),
      interrupted: v.boolean(),
      warnings: v.array(v.string()),
      holdsCases: v.optional(v.boolean()),
    }),
  }),
  v.check((data) => partsAgree(data)),
);

function partsAgree({ schema, task, members, novelty }: ModelData): boolean {
  const count = (inputs: number | unknown[]): number => (typeof inputs === "number" ? inputs : inputs.length);
  const takesSchema = (encoder: Encoder): boolean =>
    (!("channels" in encoder) || count(encoder.channels) === schema.channels.length) &&
    (!("columns" in encoder) || count(encoder.columns) === schema.columns.length);
  return (
    [...members, ...novelty.parts].every(({ encoders }) => encoders.every(takesSchema)) &&
    members.every(
      ({ learner }) => learnerKind(learner).size(learner).outputs === taskKind(task.kind).outputs(task),
    )
  );
}

export function toModelFile(data: ModelData): ModelFile {
  return seal(FORMAT, pack(data));
}

/** Checks and opens a model file's text, or its parsed JSON. Errors call it `name`. */
export function fromModelFile(source: unknown, name: string, task?: TaskName): ModelData {
  const undecodable = `${name} is damaged: its contents cannot be decoded.`;
  const { version, content } = unseal(FORMAT, source, {
    empty: `${name} is empty.`,
    truncated: `${name} is cut short or damaged: it is not complete JSON.`,
    notJson: `${name} is not a curveswarm model: it is not JSON.`,
    otherFormat: `${name} is not a curveswarm model.`,
    newerVersion: (newer) =>
      `${name} has format version ${newer}, which is newer than this release can read (${FORMAT.version}); update curveswarm.`,
    noVersion: `${name} is damaged: it has no valid format version.`,
    undecodable,
    checksum: `${name} has been edited or damaged since it was saved: its checksum does not match.`,
  });
  let stored: unknown;
  try {
    stored = version === 1 ? fromVersion1(unpack(content) as object) : unpack(content);
  } catch (cause) {
    throw new InputError(undecodable, { cause });
  }
  const { success, output, issues } = v.safeParse(modelSchema, stored, { abortEarly: true });
  if (!success)
    throw new InputError(`${name} is damaged: "${v.getDotPath(issues[0]) ?? "model"}" is not valid.`);
  if (task && task !== output.task.kind)
    throw new InputError(`${name} has the task ${output.task.kind}, not ${task}.`);
  return output;
}
