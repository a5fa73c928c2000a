import { parse } from "npyjs";
import { InputError, messageOf } from "../../common/errors.js";
import { defaultChannelName, gridChannel, positions } from "../../data/channels.js";
import { checkLimit } from "../../data/limits.js";
import type { ReadOptions } from "../options.js";
import { fillTable } from "../table/builder.js";
import { fieldsNamed } from "../table/field.js";
import { Table } from "../table/table.js";
import { bufferOf, type Input } from "./input.js";

interface NumpyArray {
  shape: number[];
  /** In row-major order. */
  items: Float64Array | string[];
}

/**
 * Reads a NumPy array of cases × times, or of cases × channels × times. With `layout: "table"` the
 * second axis is plain columns, and a one-dimensional array is a single column.
 */
export async function read(input: Input, options: ReadOptions): Promise<Table> {
  const { shape, items } = decode(input);
  const [size] = shape;
  if (shape.length === 3 || (shape.length === 2 && options.layout !== "table")) {
    if (Array.isArray(items)) throw new InputError(`${input.name} holds text, but curves must be numbers.`);
    const [count, length] = shape.length === 3 ? shape.slice(1) : [1, shape[1]];
    checkLimit("channels", count, input.name);
    const table = new Table(input.name, "NumPy array", [], "row");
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
  const table = new Table(input.name, "NumPy array", fieldsNamed(new Array(width).fill("")), "row");
  table.headerless = true;
  const rows = Array.from({ length: size }, (_, i) => ({
    cells: [...items.slice(i * width, (i + 1) * width)],
    line: i + 1,
  }));
  return fillTable(table, rows, options);
}

function decode(input: Input): NumpyArray {
  checkLimit("delimitedBytes", input.size, input.name);
  const buffer = bufferOf(input);
  let array: ReturnType<typeof parse>;
  try {
    array = parse(littleEndian(buffer));
  } catch (cause) {
    throw new InputError(
      `${input.name} is not a whole .npy file of plain numbers (${messageOf(cause)}). ` +
        'Save it with numpy.save(path, array.astype("<f8")).',
      { cause },
    );
  }
  const { shape, dtype, fortranOrder } = array;
  const data = array.data as unknown as ArrayLike<number | bigint | boolean | string>;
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
  if (typeof data[0] === "string") return { shape, items: Array.from(data, (_, k) => `${data[indexOf(k)]}`) };
  const items = new Float64Array(count);
  for (let k = 0; k < count; k++) {
    items[k] = Number(data[indexOf(k)]);
    if (Math.abs(items[k]) === Number.POSITIVE_INFINITY) {
      throw new InputError(
        `${input.name}, row ${Math.floor((k * shape[0]) / count) + 1}: a value is infinite. Use NaN for a gap.`,
      );
    }
  }
  return { shape, items };
}

/** The parser takes little-endian numbers only, so the others are turned round in a copy. */
function littleEndian(buffer: ArrayBuffer): ArrayBuffer {
  const view = new DataView(buffer);
  const start = view.getUint8(6) > 1 ? 12 + view.getUint32(8, true) : 10 + view.getUint16(8, true);
  const header = new TextDecoder("latin1").decode(buffer.slice(0, start));
  const type = /(?<='descr':\s*')>([fiuU])(\d+)/.exec(header);
  if (!type) return buffer;
  const bytes = new Uint8Array(buffer.slice(0));
  const width = type[1] === "U" ? 4 : Math.max(1, Number(type[2]));
  bytes[type.index] = "<".charCodeAt(0);
  for (let at = start; at < bytes.length; at += width) bytes.subarray(at, at + width).reverse();
  return bytes.buffer;
}

/** Where the k-th item in row-major order lies in an array stored first axis fastest. */
function columnMajorIndex([first, second = 1, third = 1]: number[]): (k: number) => number {
  return (k) =>
    Math.floor(k / (second * third)) + first * ((Math.floor(k / third) % second) + second * (k % third));
}
