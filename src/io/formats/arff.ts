import { InputError } from "../../common/errors.js";
import { counted, quote } from "../../common/text.js";
import { packChannel, type RawCurve, SHORTEST_CURVE } from "../../data/channels.js";
import type { Channel } from "../../data/dataset.js";
import { checkLimit, checkSparse } from "../../data/limits.js";
import type { ReadOptions } from "../options.js";
import type { Row } from "../table/cells.js";
import { fieldsNamed } from "../table/field.js";
import { findRuns } from "../table/runs.js";
import { Table } from "../table/table.js";
import { namesSensor, namesTarget } from "../vocabulary.js";
import { type Attribute, isoDate, readAttributes, splitValues, unquote } from "./arff-header.js";
import { namesAxis } from "./columns.js";
import type { Input } from "./input.js";
import { type Counter, declaredCell, fillRows, noteInfinities } from "./rows.js";
import { packCases, readTagged, readValues } from "./tagged.js";

/** One case's value of a relational attribute: a row of numbers for each of its lines. */
type Bag = Float64Array[];

/** Reads Weka's format, dense or sparse. A relational attribute holds curves. */
export async function read(input: Input, options: ReadOptions): Promise<Table> {
  const { tags, data } = readTagged(input, options, /^%/);
  const attributes = readAttributes(tags, input.name);
  const given = data.reduce(
    (sum, { text }) => sum + (text.startsWith("{") ? text.split(",").length : text.length),
    0,
  );
  checkSparse(data.length, attributes.length, given, input.name);
  const locate = (i: number): string => `${input.name}, line ${data[i].line}`;
  const plain = attributes.filter(({ type }) => type !== "relational");
  const table = new Table(input.name, "ARFF", fieldsNamed(plain.map(({ name }) => name)));
  for (const field of table.fields) field.categorical = plain[field.index].type === "nominal";
  const last = table.fields.at(-1);
  const inCurve = findRuns(table.fields).some((run) => run.fields.at(-1) === last);
  const target = table.fields.find(({ name }) => namesTarget(name)) ?? (inCurve ? undefined : last);
  if (target)
    table.declared = {
      target: target.name,
      task: plain[target.index].type === "numeric" ? "regress" : "classify",
    };

  const bags: Bag[][] = attributes.map(() => []);
  const infinite = { count: 0 };
  const weights = new Set<number>();
  const rowAt = (i: number): Row => {
    const { values, weight } = readRecord(data[i].text, attributes, () => locate(i));
    weights.add(weight);
    const cells: string[] = [];
    for (const [c, attribute] of attributes.entries()) {
      if (attribute.type === "relational") bags[c][i] ??= readBag(values[c], () => locate(i), infinite);
      else
        cells.push(
          attribute.pattern
            ? isoDate(values[c], attribute, () => locate(i))
            : declaredCell(values[c], attribute.values),
        );
    }
    return { cells, line: data[i].line };
  };
  await fillRows(table, data.length, rowAt, { ...options, decimal: "." });
  for (const field of table.fields) if (plain[field.index].type === "numeric") table.checkNumbers(field);
  if (weights.size > 1) table.notes.push("The weights in braces are not used: every case counts alike.");
  noteInfinities(table, infinite.count);
  table.curves = curvesOf(attributes, bags, locate);
  return table;
}

function readRecord(
  text: string,
  attributes: Attribute[],
  locate: () => string,
): { values: string[]; weight: number } {
  if (text.startsWith("{")) return readSparse(text, attributes, locate);
  // A case's weight may follow its values, in braces.
  const weightOf = (cells: string[]): number =>
    /^\{.*\}$/.test(cells.at(-1) ?? "") ? Number(cells.pop()?.slice(1, -1)) : 1;
  // Commas alone come first, since other programs leave a value with spaces unquoted, or a missing one empty.
  let cells = splitValues(text, locate, /,/);
  let weight = weightOf(cells);
  if (cells.length !== attributes.length || cells.at(-1)?.endsWith("}")) {
    cells = splitValues(text, locate);
    weight = weightOf(cells);
  }
  if (cells.length === attributes.length) return { values: cells.map(unquote), weight };
  throw new InputError(
    `${locate()}: the row has ${counted(cells.length, "value")}, not ${attributes.length}.`,
  );
}

function readSparse(
  text: string,
  attributes: Attribute[],
  locate: () => string,
): { values: string[]; weight: number } {
  const values = attributes.map(({ zero }) => zero);
  const [, inner, weight = "1"] = /^\{(.*?)\}(?:[\s,]*\{([\d.]+)\})?\s*(?:%[^'"]*)?$/.exec(text) ?? [];
  if (inner === undefined) throw new InputError(`${locate()}: a sparse row must end with "}".`);
  for (const entry of inner.trim() === "" ? [] : splitValues(inner, locate, /,/)) {
    const [, index, value] = /^(\d+)\s+(.*)$/.exec(entry) ?? [];
    if (!(Number(index) < values.length)) {
      throw new InputError(`${locate()}: ${quote(entry)} must be an attribute's number and its value.`);
    }
    values[Number(index)] = unquote(value);
  }
  return { values, weight: Number(weight) };
}

function readBag(text: string, locate: () => string, infinite: Counter): Bag {
  const lines = text === "?" ? [] : text.split("\n").filter((line) => line.trim() !== "");
  return lines.map((line, k) => {
    const place = (): string => `${locate()}, inner line ${k + 1}`;
    return readValues(splitValues(line, place, line.includes(",") ? /,/ : undefined), place, infinite);
  });
}

function curvesOf(attributes: Attribute[], bags: Bag[][], locate: (i: number) => string): Channel[] {
  const relational = attributes.flatMap((attribute, c) =>
    attribute.type === "relational" ? [{ ...attribute, bags: bags[c] }] : [],
  );
  const byLine = relational.filter(({ inner, bags }) => hasChannelOnEachLine(inner, bags));
  const cases = (byLine[0]?.bags ?? []).map((_, i) =>
    byLine.flatMap(({ bags }) => bags[i].map((values) => ({ values }))),
  );
  checkLimit("channels", cases[0]?.length ?? 0, cases[0] ? locate(0) : "");
  const named = relational
    .filter((attribute) => !byLine.includes(attribute))
    .flatMap(({ name, inner, bags }) =>
      channelsOfColumns(inner, bags, relational.length > 1 ? `${name}.` : "", locate),
    );
  return [...packCases(cases, cases[0]?.length ?? 0, locate), ...named];
}

/**
 * In Weka's layout each inner attribute is a channel, and each line a time. The UEA archive has them the other
 * way round, and shows it by numbering its attributes as the points of a curve.
 */
function hasChannelOnEachLine(inner: Attribute[], bags: Bag[]): boolean {
  const stems = new Set(inner.map(({ name }) => /^(.*\D|)\d+$/.exec(name)?.[1]));
  const [stem] = stems;
  if (inner.length === 0) return true;
  if (stems.size > 1 || stem === undefined) return false;
  const lines = bags[0]?.length ?? 0;
  if (inner.length > lines) return true;
  return inner.length >= SHORTEST_CURVE && !namesSensor(stem) && bags.every(({ length }) => length === lines);
}

function channelsOfColumns(
  inner: Attribute[],
  bags: Bag[],
  prefix: string,
  locate: (i: number) => string,
): Channel[] {
  for (const [i, bag] of bags.entries()) {
    const line = bag.find(({ length }) => length !== inner.length);
    if (line)
      throw new InputError(
        `${locate(i)}: an inner line has ${counted(line.length, "value")}, not ${inner.length}.`,
      );
  }
  const axis = inner.length > 1 ? inner.findIndex(({ name }) => namesAxis(name)) : -1;
  const untimed = axis < 0 ? -1 : bags.findIndex((bag) => bag.some((line) => Number.isNaN(line[axis])));
  if (untimed >= 0)
    throw new InputError(`${locate(untimed)}: an inner line has no ${quote(inner[axis].name)}.`);
  const column = (bag: Bag, c: number): Float64Array => Float64Array.from(bag, (line) => line[c]);
  return inner.flatMap(({ name }, c) => {
    if (c === axis) return [];
    const curves = bags.map(
      (bag): RawCurve => ({ values: column(bag, c), times: axis < 0 ? undefined : column(bag, axis) }),
    );
    return [packChannel(prefix + name, curves, locate)];
  });
}
