// A task's setup as it travels. It is packed once, so that sending it to each of many workers costs the caller little.
import { canShareMemory, willShare } from "./workers.js";

/** Less is quicker to copy to each thread. */
const WORTH_PACKING = { bytes: 2 ** 19, strings: 2 ** 12 };

/** Puts large typed arrays in shared memory, where that is allowed, and each long list of strings in one `String`. */
export function packSetup(setup: unknown): unknown {
  return replaceParts(setup, (part) => {
    if (isManyStrings(part)) return Object(JSON.stringify(part));
    return isLargeAndPrivate(part) && canShareMemory() ? sharedCopy(part) : undefined;
  });
}

export function unpackSetup(packed: unknown): unknown {
  return replaceParts(packed, (part) => (part instanceof String ? JSON.parse(`${part}`) : undefined));
}

function isManyStrings(part: object): boolean {
  if (!Array.isArray(part) || part.length < WORTH_PACKING.strings) return false;
  return part.findIndex((item) => typeof item !== "string" && item !== null) < 0;
}

function isLargeAndPrivate(part: object): part is Float64Array {
  return (
    ArrayBuffer.isView(part) && part.byteLength >= WORTH_PACKING.bytes && part.buffer instanceof ArrayBuffer
  );
}

function sharedCopy(array: Float64Array): Float64Array {
  willShare(array.byteLength);
  const copy = new (array.constructor as Float64ArrayConstructor)(new SharedArrayBuffer(array.byteLength));
  copy.set(array);
  return copy;
}

/** The same data, but for the parts that have a replacement. A part that occurs twice is replaced once. */
function replaceParts(whole: unknown, replacementOf: (part: object) => unknown): unknown {
  const known = new Map<object, unknown>();
  const visit = (part: unknown): unknown => {
    if (typeof part !== "object" || part === null) return part;
    if (!known.has(part)) known.set(part, replacementOf(part) ?? visitChildren(part));
    return known.get(part);
  };
  const visitChildren = (part: object): object => {
    if (Array.isArray(part)) return part.map(visit);
    if (Object.getPrototypeOf(part) !== Object.prototype) return part;
    return Object.fromEntries(Object.entries(part).map(([key, child]) => [key, visit(child)]));
  };
  return visit(whole);
}
