import * as v from "valibot";
import { InputError } from "../common/errors.js";
import { finite, wholeNumber } from "../common/options.js";
import { schemaFormat } from "../data/schema-format.js";
import { residualsSchema, temperatureSchema } from "../ensemble/calibration.js";
import type { Member } from "../ensemble/member.js";
import { type Encoder, encodedWidth, encoderSchema } from "../features/encoder.js";
import { decoderSchema, outputCount } from "../features/targets/decoder.js";
import { ACTIVATIONS, weightCount } from "../learners/network/shape.js";
import { noveltySchema } from "../tasks/novelty/novelty.js";
import { detectorSchema } from "../tasks/novelty/task.js";
import { fromVersion1 } from "./migration.js";
import type { ModelData } from "./model-data.js";
import { isObject, pack, unpack } from "./packing.js";

const FORMAT = "curveswarm-model";
const VERSION = 2;

/** A model as JSON values. */
export interface ModelFile {
  format: string;
  version: number;
  checksum: string;
  model: unknown;
}

const memberSchema: v.GenericSchema<Member> = v.pipe(
  v.object({
    name: v.string(),
    encoders: v.pipe(v.array(encoderSchema), v.minLength(1)),
    network: v.object({
      inputs: wholeNumber(0),
      layers: v.array(
        v.object({ units: wholeNumber(1), activation: v.picklist(ACTIVATIONS), bias: v.boolean() }),
      ),
      weights: v.instance(Float32Array),
    }),
    relative: v.optional(v.boolean()),
    share: finite,
  }),
  v.check(
    ({ encoders, network }) =>
      network.inputs === encodedWidth(encoders) && network.weights.length === weightCount(network),
  ),
);

const modelSchema: v.GenericSchema<ModelData> = v.pipe(
  v.object({
    schema: schemaFormat,
    members: v.array(memberSchema),
    novelty: noveltySchema,
    detector: v.optional(detectorSchema),
    decoder: decoderSchema,
    temperature: v.optional(temperatureSchema),
    residuals: v.optional(residualsSchema),
    training: v.object({
      cases: wholeNumber(1),
      skipped: wholeNumber(0),
      seed: wholeNumber(0),
      trainer: v.string(),
      history: v.array(finite),
      interrupted: v.boolean(),
      warnings: v.array(v.string()),
      holdsCases: v.optional(v.boolean()),
    }),
  }),
  v.check((data) => partsAgree(data)),
);

function partsAgree(data: ModelData): boolean {
  const { schema, members, novelty, detector, decoder, temperature, residuals } = data;
  const takesSchema = (encoder: Encoder): boolean =>
    (!("channels" in encoder) || encoder.channels.length === schema.channels.length) &&
    (!("columns" in encoder) || encoder.columns.length === schema.columns.length);
  const calibrationFits =
    decoder.kind === "classes"
      ? temperature !== undefined || detector !== undefined
      : !temperature && (!residuals || residuals.spreads.length === decoder.means.length);
  return (
    calibrationFits &&
    (members.length > 0 || detector !== undefined) &&
    novelty.parts.every(({ encoders }) => encoders.every(takesSchema)) &&
    members.every(
      ({ encoders, network }) =>
        encoders.every(takesSchema) && network.layers.at(-1)?.units === outputCount(decoder),
    )
  );
}

export function toModelFile(data: ModelData): ModelFile {
  const model = pack(data);
  return { format: FORMAT, version: VERSION, checksum: checksumOf(model), model };
}

/** Checks and opens a model file's text, or its parsed JSON. Errors call it `name`. */
export function fromModelFile(source: unknown, name: string): ModelData {
  const file = typeof source === "string" ? parse(source, name) : source;
  if (!isObject(file) || file.format !== FORMAT) throw new InputError(`${name} is not a curveswarm model.`);
  if (typeof file.version === "number" && file.version > VERSION) {
    throw new InputError(
      `${name} has format version ${file.version}, which is newer than this release can read (${VERSION}); update curveswarm.`,
    );
  }
  if (file.version !== 1 && file.version !== VERSION)
    throw new InputError(`${name} is damaged: it has no valid format version.`);
  if (file.checksum !== attempt(() => checksumOf(file.model), name)) {
    throw new InputError(
      `${name} has been edited or damaged since it was saved: its checksum does not match.`,
    );
  }
  const result = v.safeParse(
    modelSchema,
    attempt(() => (file.version === 1 ? fromVersion1(unpack(file.model)) : unpack(file.model)), name),
    { abortEarly: true },
  );
  if (result.success) return result.output;
  throw new InputError(`${name} is damaged: "${v.getDotPath(result.issues[0]) ?? "model"}" is not valid.`);
}

function parse(text: string, name: string): unknown {
  const trimmed = text.trim();
  try {
    return JSON.parse(trimmed);
  } catch (cause) {
    const start = trimmed.slice(0, 200).replace(/\s/g, "");
    const expected = `{"format":"${FORMAT}"`;
    let problem = "is not a curveswarm model: it is not JSON";
    if (trimmed === "") problem = "is empty";
    else if (start.startsWith(expected) || expected.startsWith(start)) {
      problem = "is cut short or damaged: it is not complete JSON";
    }
    throw new InputError(`${name} ${problem}.`, { cause });
  }
}

function attempt<T>(step: () => T, name: string): T {
  try {
    return step();
  } catch (cause) {
    throw new InputError(`${name} is damaged: its contents cannot be decoded.`, { cause });
  }
}

/** FNV-1a of the value's JSON with its keys sorted, so that reformatting the file leaves it valid. */
export function checksumOf(model: unknown): string {
  const sorted = (_key: string, value: unknown): unknown =>
    isObject(value) && !Array.isArray(value)
      ? Object.fromEntries(Object.entries(value).sort(([a], [b]) => (a < b ? -1 : 1)))
      : value;
  const text = JSON.stringify(model ?? null, sorted);
  let hash = 0x811c9dc5;
  for (let i = 0; i < text.length; i++) hash = Math.imul(hash ^ text.charCodeAt(i), 0x01000193);
  return (hash >>> 0).toString(16).padStart(8, "0");
}
