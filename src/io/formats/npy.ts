import { parse } from "npyjs";
import { InputError, messageOf } from "../../common/errors.js";
import { defaultChannelName, gridChannel, positions } from "../../data/channels.js";
import { checkLimit } from "../../data/limits.js";
import type { ReadOptions } from "../options.js";
import { fieldsNamed } from "../table/field.js";
import { Table } from "../table/table.js";
import { bufferOf, type Input } from "./input.js";
import { dropInfinities, fillWithValues } from "./rows.js";

type Item = number | bigint | boolean | string;

interface Parsed {
  shape: number[];
  dtype: string;
  fortranOrder: boolean;
  data: ArrayLike<Item>;
}

interface NumpyArray {
  shape: number[];
  count: number;
  /** The k-th item in row-major order. */
  at(k: number): Item;
}

/**
 * Reads a NumPy array of cases × times, or of cases × channels × times. With `layout: "table"` the
 * second axis is plain columns, and a one-dimensional array is a single column.
 */
export async function read(input: Input, options: ReadOptions): Promise<Table> {
  const array = decode(input);
  const { shape, at } = array;
  const [size] = shape;
  if (shape.length === 3 || (shape.length === 2 && options.layout !== "table")) {
    if (typeof at(0) === "string")
      throw new InputError(`${input.name} holds text, but curves must be numbers.`);
    const [count, length] = shape.length === 3 ? shape.slice(1) : [1, shape[1]];
    checkLimit("channels", count, input.name);
    const table = new Table(input.name, "NumPy array", [], "row");
    checkLimit("cases", size, input.name);
    const items = new Float64Array(array.count);
    for (let k = 0; k < items.length; k++) items[k] = Number(at(k));
    dropInfinities(table, items);
    const times = positions(length);
    table.size = size;
    table.curves = Array.from({ length: count }, (_, c) => ({
      ...gridChannel(defaultChannelName(c, count), times, items, {
        size,
        offset: c * length,
        stride: count * length,
      }),
      positional: true,
      unnamed: true,
    }));
    if (count > length) {
      table.notes.push(
        `Read as ${count} channels of ${length} readings: the last axis of the array is time.`,
      );
    }
    return table;
  }
  const width = shape[1] ?? 1;
  checkLimit("columns", width, input.name);
  const table = new Table(input.name, "NumPy array", fieldsNamed(new Array(width).fill("")), "row");
  table.headerless = true;
  const itemAt = (i: number, c: number): Item => {
    const item = at(i * width + c);
    return typeof item === "boolean" ? Number(item) : item;
  };
  return fillWithValues(table, size, itemAt, options);
}

function decode(input: Input): NumpyArray {
  checkLimit("delimitedBytes", input.size, input.name);
  const { shape, dtype, fortranOrder, data } = parseArray(input);
  const count = shape.reduce((product, length) => product * length, 1);
  if (dtype.startsWith("c"))
    throw new InputError(`${input.name} holds complex numbers; save their parts as channels.`);
  if (
    shape.length < 1 ||
    shape.length > 3 ||
    !shape.every((length) => Number.isInteger(length) && length > 0)
  ) {
    throw new InputError(
      `${input.name} has the shape (${shape.join(", ")}); it needs one to three axes, none empty.`,
    );
  }
  if (data.length !== count) {
    throw new InputError(
      `${input.name} is damaged: its shape needs ${count} values, and it holds ${data.length}.`,
    );
  }
  checkLimit("cells", count, input.name);
  const indexOf = fortranOrder ? columnMajorIndex(shape) : (k: number): number => k;
  return { shape, count, at: (k) => data[indexOf(k)] };
}

function parseArray(input: Input): Parsed {
  try {
    const buffer = bufferOf(input);
    const view = new DataView(buffer);
    const start = view.getUint8(6) > 1 ? 12 + view.getUint32(8, true) : 10 + view.getUint16(8, true);
    const header = new TextDecoder("latin1").decode(buffer.slice(0, start));
    const type = /(?<='descr':\s{0,9}')([<>|])([a-zA-Z])(\d+)/.exec(header);
    if (!type) throw new Error("it holds records or Python objects");
    const [, order, kind, size] = type;
    const width = kind === "U" ? 4 : Number(size);
    const bytes = order === ">" ? littleEndian(buffer, type.index, start, width) : buffer;
    if (kind !== "U" && kind !== "S") return parse(bytes) as unknown as Parsed;
    // The library miscounts characters beyond U+FFFF and knows no byte strings, so it is given the header alone.
    const bare = new Uint8Array(bytes.slice(0, start));
    bare.set(new TextEncoder().encode("<U1".padEnd(type[0].length, " ")), type.index);
    return { ...parse(bare.buffer), data: textsOf(bytes.slice(start), kind, Number(size)) };
  } catch (cause) {
    throw new InputError(
      `${input.name} is not a whole .npy file of plain numbers or text (${messageOf(cause)}). ` +
        "Save it with numpy.save(path, array.astype(float)), or astype(str) for labels.",
      { cause },
    );
  }
}

/** Texts of `length` code points ("U") or bytes ("S") each, padded with zeros. */
function textsOf(buffer: ArrayBuffer, kind: "U" | "S", length: number): string[] {
  const units = kind === "U" ? new Uint32Array(buffer) : new Uint8Array(buffer);
  const decoder = new TextDecoder("utf-8", { fatal: true });
  return Array.from({ length: length > 0 ? Math.floor(units.length / length) : 0 }, (_, i) => {
    const text = units.subarray(i * length, (i + 1) * length).filter(Boolean);
    return kind === "U"
      ? Array.from(text, (code) => String.fromCodePoint(code)).join("")
      : decoder.decode(text);
  });
}

/** The library takes little-endian numbers only, so the others are turned round in a copy. */
function littleEndian(buffer: ArrayBuffer, orderAt: number, start: number, width: number): ArrayBuffer {
  const bytes = new Uint8Array(buffer.slice(0));
  bytes[orderAt] = "<".charCodeAt(0);
  for (let at = start; width > 1 && at < bytes.length; at += width) bytes.subarray(at, at + width).reverse();
  return bytes.buffer;
}

/** Where the k-th item in row-major order lies in an array stored first axis fastest. */
function columnMajorIndex([first, second = 1, third = 1]: number[]): (k: number) => number {
  return (k) =>
    Math.floor(k / (second * third)) + first * ((Math.floor(k / third) % second) + second * (k % third));
}
