import { InputError } from "../../common/errors.js";
import { quote } from "../../common/text.js";
import { type RawCurve, sinceStart } from "../../data/channels.js";
import { checkLimit } from "../../data/limits.js";
import { isNumber, parseNumber } from "../../data/numbers.js";
import type { ReadOptions } from "../options.js";
import { fillTable } from "../table/builder.js";
import { cleanText, type Row } from "../table/cells.js";
import { inferDateOrder, readClock } from "../table/clock.js";
import { fieldsNamed } from "../table/field.js";
import { Table } from "../table/table.js";
import type { Input } from "./input.js";
import { type Counter, declaredCell, forEachRow, noteInfinities } from "./rows.js";
import { packCases, readTagged, readValues } from "./tagged.js";

/** One channel of one case. Its times are still text, since dates are read all together. */
interface Series {
  values: Float64Array;
  stamps?: string[];
}

/** A colon that is not inside a (time,value) pair. */
const OUTER_COLON = /:(?![^()]{0,200}\))/;

const TAGS =
  /^(problemname|timestamps|missing|univariate|dimensions?|equallength|serieslength|classlabel|targetlabel)$/;

/** Reads the .ts format of aeon and sktime: channels apart by colons, and the label last. */
export async function read(input: Input, options: ReadOptions): Promise<Table> {
  const { tags, data } = readTagged(input, options, /^[#%]/);
  const tagged = (name: string): string[] => tags.find(({ tag }) => tag === name)?.text.split(/\s+/) ?? [""];
  const isSet = (name: string): boolean => tagged(name)[0].toLowerCase() === "true";
  const task = isSet("classlabel") ? "classify" : isSet("targetlabel") ? "regress" : undefined;
  const locate = (i: number): string => `${input.name}, line ${data[i].line}`;

  const labels = tagged("classlabel").slice(1);
  const infinite = { count: 0 };
  const rows: Row[] = [];
  const cases: Series[][] = [];
  await forEachRow(data.length, options, (i) => {
    const { text, line } = data[i];
    const parts = text.split(text.includes("(") ? OUTER_COLON : ":");
    if (task && parts.length < 2) throw new InputError(`${locate(i)}: the case has no label after a colon.`);
    rows.push({ cells: task ? [declaredCell(`${parts.pop()}`.trim(), labels)] : [], line });
    checkLimit("channels", parts.length, locate(i));
    cases.push(parts.map((part, c) => readSeries(part, () => `${locate(i)}, channel ${c + 1}`, infinite)));
  });
  const count = Number(tagged("dimensions")[0] || tagged("dimension")[0]) || (cases[0]?.length ?? 0);

  const target = task === "classify" ? "class" : "target";
  const table = new Table(input.name, ".ts", fieldsNamed(task ? [target] : []));
  if (task) table.declared = { target, task };
  fillTable(table, rows, { ...options, decimal: "." });
  for (const { tag, line } of tags)
    if (!TAGS.test(tag))
      table.notes.push(`Skipped line ${line}: ${quote(`@${tag}`)} is not a tag of the .ts format.`);
  noteInfinities(table, infinite.count);
  if (task === "classify") checkDeclared(table, labels);
  const { curves, clock } = withTimes(cases, locate, options);
  table.curves = packCases(curves, count, locate).map((channel) => ({ ...channel, clock }));
  return table;
}

function readSeries(part: string, locate: () => string, infinite: Counter): Series {
  const text = part.trim();
  if (text === "") return { values: new Float64Array() };
  if (!text.startsWith("(")) return { values: readValues(text.split(","), locate, infinite) };
  const pairs = text.slice(1, -1).split(/\)\s*,\s*\(/);
  if (!text.endsWith(")") || pairs.some((pair) => !pair.includes(","))) {
    throw new InputError(`${locate()}: readings with times must be written (time,value),(time,value).`);
  }
  return {
    stamps: pairs.map((pair) => pair.slice(0, pair.lastIndexOf(",")).trim()),
    values: readValues(
      pairs.map((pair) => pair.slice(pair.lastIndexOf(",") + 1)),
      locate,
      infinite,
    ),
  };
}

/** Turns the text of every time into a number. Dates count from the earliest in their case. */
function withTimes(
  cases: Series[][],
  locate: (index: number) => string,
  options: ReadOptions,
): { curves: RawCurve[][]; clock?: true } {
  const own = cases.map((channels) => channels.flatMap((series) => series.stamps ?? []));
  const stamps = own.flat();
  const numbers = Float64Array.from(stamps, (stamp) => parseNumber(stamp));
  const clock = numbers.some(Number.isNaN) || undefined;
  const refuse = (k: number, problem: string): Error =>
    new InputError(`${locate(own.findIndex((texts) => texts.includes(stamps[k])))}: ${problem}`);
  const all = clock ? readClock(stamps, inferDateOrder(stamps, options), refuse).seconds : numbers;
  let next = 0;
  const curves = cases.map((channels, i) => {
    const ofCase = all.subarray(next, next + own[i].length);
    if (clock) ofCase.set(sinceStart(ofCase));
    return channels.map(({ stamps, values }): RawCurve => {
      next += stamps?.length ?? 0;
      return { values, times: stamps && all.subarray(next - stamps.length, next) };
    });
  });
  return { curves, clock };
}

/** A label that the header does not list is most likely a reading, from a line that was cut short. */
function checkDeclared(table: Table, declared: string[]): void {
  const known = new Set(declared.map((label) => cleanText(label).toLowerCase()));
  const [field] = table.fields;
  table.labels(field).forEach((label, row) => {
    if (label === null || known.size === 0 || known.has(label.toLowerCase())) return;
    const listed = isNumber(label)
      ? declared.map(Number).includes(Number(label))
      : declared.join(" ").includes(label);
    if (listed) return;
    throw new InputError(
      `${table.name}, ${table.placeOf(row)}: the label ${quote(label)} is not listed in @classLabel.`,
    );
  });
}
