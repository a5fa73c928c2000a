// The wrapper of every stored file: `{ format, version, checksum, [key]: content }`.
import { InputError } from "./errors.js";

export interface FileFormat<Key extends string = string> {
  format: string;
  /** The version that is written. Every one from 1 to this is read. */
  version: number;
  /** The key that holds the content. */
  key: Key;
}

export type Envelope<Key extends string> = { format: string; version: number; checksum: string } & Record<
  Key,
  unknown
>;

/** The message for each reason to refuse a file. */
export interface EnvelopeErrors {
  empty: string;
  /** The text begins as this format does, but is not complete JSON. */
  truncated: string;
  notJson: string;
  otherFormat: string;
  newerVersion(version: number): string;
  noVersion: string;
  /** The content cannot be written as JSON, so it has no checksum. */
  undecodable: string;
  checksum: string;
}

/** Wraps JSON values. */
export function seal<Key extends string>(
  { format, version, key }: FileFormat<Key>,
  content: unknown,
): Envelope<Key> {
  return { format, version, checksum: checksumOf(content), [key]: content } as Envelope<Key>;
}

/** Checks a file's text, or its parsed JSON, and gives its version and content. */
export function unseal(
  { format, version: newest, key }: FileFormat,
  source: unknown,
  errors: EnvelopeErrors,
): { version: number; content: unknown } {
  const file = Object(typeof source === "string" ? parse(source.trim(), format, errors) : source);
  const { version, [key]: content } = file;
  if (file.format !== format) throw new InputError(errors.otherFormat);
  if (typeof version === "number" && version > newest) throw new InputError(errors.newerVersion(version));
  if (!Number.isInteger(version) || version < 1) throw new InputError(errors.noVersion);
  let checksum: string;
  try {
    checksum = checksumOf(content);
  } catch (cause) {
    throw new InputError(errors.undecodable, { cause });
  }
  if (checksum !== file.checksum) throw new InputError(errors.checksum);
  return { version, content };
}

function parse(text: string, format: string, errors: EnvelopeErrors): unknown {
  if (text === "") throw new InputError(errors.empty);
  try {
    return JSON.parse(text);
  } catch (cause) {
    const start = text.slice(0, 200).replace(/\s/g, "");
    const expected = `{"format":"${format}"`;
    const truncated = start.startsWith(expected) || expected.startsWith(start);
    throw new InputError(truncated ? errors.truncated : errors.notJson, { cause });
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

/** 32-bit FNV-1a of the canonical text, so that reformatting a file leaves it valid. */
export function checksumOf(content: unknown): string {
  const text = canonical(content ?? null);
  let hash = 0x811c9dc5;
  for (let i = 0; i < text.length; i++) hash = Math.imul(hash ^ text.charCodeAt(i), 0x01000193);
  return (hash >>> 0).toString(16).padStart(8, "0");
}
