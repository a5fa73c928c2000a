import { InputError } from "../common/errors.js";
import { Random } from "../common/random.js";

const FORMAT = "curveswarm-checkpoint";
const VERSION = 1;

type Json = null | boolean | number | string | Json[] | { [key: string]: Json };

/** A run, frozen as plain JSON. */
export interface Checkpoint {
  format: typeof FORMAT;
  version: number;
  /** Of `run`. A changed checkpoint could not resume exactly, so it is refused. */
  checksum: string;
  run: Json;
}

export function writeCheckpoint(run: object): Checkpoint {
  const packed = pack(run);
  return { format: FORMAT, version: VERSION, checksum: checksum(packed), run: packed };
}

/** What was given to `writeCheckpoint`, from a checkpoint or its JSON text. */
export function readCheckpoint(source: unknown): unknown {
  const checkpoint = (typeof source === "string" ? parse(source) : source) as Partial<Checkpoint> | null;
  if (checkpoint?.format !== FORMAT) throw new InputError("This is not a curveswarm checkpoint.");
  if (checkpoint.version !== VERSION) {
    throw new InputError(
      `The checkpoint has version ${checkpoint.version}, and this release reads version ${VERSION}. Update curveswarm.`,
    );
  }
  if (!checkpoint.run || checksum(checkpoint.run) !== checkpoint.checksum) {
    throw new InputError("The checkpoint was edited or damaged: its checksum does not match.");
  }
  return unpack(checkpoint.run);
}

function parse(text: string): unknown {
  try {
    return JSON.parse(text);
  } catch {
    throw new InputError("The checkpoint is not valid JSON; it may have been cut short.");
  }
}

/** JSON text that does not depend on the order of keys. */
export function canonical(value: unknown): string {
  return JSON.stringify(value, (_key, item) =>
    typeof item === "object" && item !== null && !Array.isArray(item)
      ? Object.fromEntries(Object.entries(item).sort(([a], [b]) => (a < b ? -1 : 1)))
      : item,
  );
}

/** 32-bit FNV-1a over the canonical text. */
function checksum(value: Json): string {
  const text = canonical(value);
  let hash = 0x811c9dc5;
  for (let i = 0; i < text.length; i++) hash = Math.imul(hash ^ text.charCodeAt(i), 0x01000193);
  return (hash >>> 0).toString(16).padStart(8, "0");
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
