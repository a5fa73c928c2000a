import { InputError } from "../../common/errors.js";
import { counted, quote } from "../../common/text.js";
import { defaultChannelName, packChannel, type RawCurve } from "../../data/channels.js";
import type { Channel } from "../../data/dataset.js";
import { isInfinite, isMissingNumber, parseNumber } from "../../data/numbers.js";
import type { ReadOptions } from "../options.js";
import type { Input } from "./input.js";
import type { Counter } from "./rows.js";
import { wholeText } from "./text.js";

export interface NumberedLine {
  text: string;
  line: number;
}

/** The frame that .ts and .arff share: comments, lines that start with a tag, @data, then a case a line. */
export function readTagged(
  input: Input,
  { encoding }: ReadOptions,
  comment: RegExp,
): { tags: (NumberedLine & { tag: string })[]; data: NumberedLine[] } {
  const lines = wholeText(input, encoding)
    .split("\n")
    .map((text, index) => ({ text: text.trim(), line: index + 1 }))
    .filter(({ text }) => text !== "" && !comment.test(text) && !text.startsWith("```"));
  const start = lines.findIndex(({ text }) => /^@data\b/i.test(text));
  if (start < 0)
    throw new InputError(lines.length === 0 ? `${input.name} is empty.` : `${input.name} has no @data line.`);
  const tags = lines.slice(0, start).flatMap(({ text, line }) => {
    const tag = /^@(\w+)/.exec(text)?.[1];
    return tag ? [{ tag: tag.toLowerCase(), text: text.slice(tag.length + 1).trim(), line }] : [];
  });
  return { tags, data: lines.slice(start + 1) };
}

/** Numbers, with NaN for the cells that say they are missing or infinite. */
export function readValues(cells: string[], locate: () => string, infinite: Counter): Float64Array {
  const values = new Float64Array(cells.length);
  for (let k = 0; k < cells.length; k++) {
    values[k] = parseNumber(cells[k]);
    if (!Number.isNaN(values[k])) continue;
    if (isInfinite(cells[k].trim())) infinite.count++;
    else if (!isMissingNumber(cells[k].trim())) {
      throw new InputError(`${locate()}, value ${k + 1}: ${quote(cells[k])} is not a number.`);
    }
  }
  return values;
}

/** The channels of cases that must each have `count` curves. `locate` names a case in an error. */
export function packCases(cases: RawCurve[][], count: number, locate: (i: number) => string): Channel[] {
  const uneven = cases.findIndex((curves) => curves.length !== count);
  if (uneven >= 0)
    throw new InputError(
      `${locate(uneven)}: the case has ${counted(cases[uneven].length, "channel")}, not ${count}.`,
    );
  return (cases[0] ?? []).map((_, c) => {
    const curves = cases.map((own) => own[c]);
    return { ...packChannel(defaultChannelName(c, count), curves, locate), unnamed: true };
  });
}
