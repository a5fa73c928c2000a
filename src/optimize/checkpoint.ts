import { type EnvelopeErrors, seal, unseal } from "../common/envelope.js";
import { Random } from "../common/random.js";

const FILE = { format: "curveswarm-checkpoint", version: 2, key: "run" } as const;

type Json = null | boolean | number | string | Json[] | { [key: string]: Json };

/** A search, saved as plain JSON. */
export interface Checkpoint {
  format: "curveswarm-checkpoint";
  version: number;
  /** Of `run`. A changed checkpoint could not resume exactly, so it is refused. */
  checksum: string;
  run: Json;
}

const NOT_JSON = "The checkpoint is not valid JSON; it may have been cut short.";
const ERRORS: EnvelopeErrors = {
  empty: NOT_JSON,
  truncated: NOT_JSON,
  notJson: NOT_JSON,
  otherFormat: "This is not a curveswarm checkpoint.",
  newerVersion: (version) =>
    `The checkpoint has version ${version}, and this release reads up to version ${FILE.version}. Update curveswarm.`,
  noVersion: "The checkpoint was edited or damaged: it has no valid version.",
  undecodable: "The checkpoint was edited or damaged: it is not plain JSON.",
  checksum: "The checkpoint was edited or damaged: its checksum does not match.",
};

export function writeCheckpoint(run: object): Checkpoint {
  return seal(FILE, pack(run)) as Checkpoint;
}

/** What was given to `writeCheckpoint`, from a checkpoint or its JSON text. */
export function readCheckpoint(source: unknown): unknown {
  const { version, content } = unseal(FILE, source, ERRORS);
  const run = unpack(content as Json);
  return version === 1 ? fromVersion1(run as Version1) : run;
}

interface Version1 {
  state: { firstTrial: number; outcomes: unknown[]; failures: number };
}

/** Version 1 numbered its open trials in a row, and took every failure for an error. */
function fromVersion1({ state: { firstTrial, ...state }, ...run }: Version1): object {
  const numbers = state.outcomes.map((_, row) => firstTrial + row);
  return { ...run, state: { ...state, numbers, errors: state.failures } };
}

/** Whatever JSON cannot hold becomes `{ $: [kind, content] }`. */
function pack(value: unknown): Json {
  if (typeof value === "number") {
    if (Object.is(value, -0)) return { $: ["number", "-0"] };
    return Number.isFinite(value) ? value : { $: ["number", String(value)] };
  }
  if (typeof value !== "object" || value === null) return (value ?? null) as Json;
  if (value instanceof Random) return { $: ["random", [...value.state]] };
  if (value instanceof Float64Array) return { $: ["float64", Array.from(value, pack)] };
  if (value instanceof Int32Array) return { $: ["int32", [...value]] };
  if (Array.isArray(value)) return Array.from(value, pack);
  const defined = Object.entries(value).filter(([, item]) => item !== undefined);
  return Object.fromEntries(defined.map(([key, item]) => [key, pack(item)]));
}

function unpack(value: Json): unknown {
  if (typeof value !== "object" || value === null) return value;
  if (Array.isArray(value)) return value.map(unpack);
  if (!Array.isArray(value.$)) {
    return Object.fromEntries(Object.entries(value).map(([key, item]) => [key, unpack(item)]));
  }
  const [kind, content] = value.$;
  if (kind === "number") return Number(content);
  const numbers = unpack(content) as number[];
  if (kind === "random") return new Random(numbers);
  return kind === "int32" ? Int32Array.from(numbers) : Float64Array.from(numbers);
}
