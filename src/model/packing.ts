import { fromBase64, toBase64 } from "@exodus/bytes/base64.js";

const ARRAYS = {
  $f64: Float64Array,
  $f32: Float32Array,
  $i32: Int32Array,
  $u32: Uint32Array,
  $i16: Int16Array,
  $u16: Uint16Array,
  $i8: Int8Array,
  $u8: Uint8Array,
};

/** Plain data as JSON values. A typed array becomes its bytes in base64, such as `{ "$f32": "AACAPw==" }`. */
export function pack(value: unknown): unknown {
  if (!ArrayBuffer.isView(value)) return mapChildren(value, pack);
  const [tag] = Object.entries(ARRAYS).find(([, type]) => value instanceof type) ?? [];
  if (!tag) throw new TypeError(`A ${value.constructor.name} cannot be saved.`);
  return { [tag]: toBase64(new Uint8Array(value.buffer, value.byteOffset, value.byteLength)) };
}

export function unpack(value: unknown): unknown {
  const [tag, text] = (isObject(value) && !Array.isArray(value) && Object.entries(value)[0]) || [];
  if (tag === undefined || !Object.hasOwn(ARRAYS, tag)) return mapChildren(value, unpack);
  const type: new (buffer: ArrayBuffer) => ArrayBufferView = ARRAYS[tag as keyof typeof ARRAYS];
  return new type(new Uint8Array(fromBase64(text as string)).buffer);
}

export function isObject(value: unknown): value is Record<string, unknown> {
  return typeof value === "object" && value !== null;
}

function mapChildren(value: unknown, change: (child: unknown) => unknown): unknown {
  if (Array.isArray(value)) return value.map(change);
  if (!isObject(value)) return value;
  const entries = Object.entries(value).filter(([, child]) => child !== undefined);
  return Object.fromEntries(entries.map(([key, child]) => [key, change(child)]));
}
