// Known inputs that hold text. A channel holds each level's position in a list, and a panel holds indicators.
import { InputError } from "../../common/errors.js";
import { quote } from "../../common/text.js";
import { type Channel, curveAt, type Recording } from "../dataset.js";
import { nameKey, respeller } from "../names.js";
import type { Levels } from "./windowing.js";

/** Rarer levels, and those past this many, count as one. */
const MOST_LEVELS = 32;
const FEWEST_ROWS = 2;
/** An empty cell is a level, as on the days that are no holiday, if this fraction of the rows have one. */
const OFTEN_EMPTY = 0.1;

function levelKey(text: string): string {
  return nameKey(text).replace(/(?<=.)\.$/, "");
}

/** A text channel's levels in the rows up to each unit's last value of `target`. */
export function levelsOf(channel: Channel, target: Channel): Levels {
  const texts = channel.levels ?? [];
  const counts = new Float64Array(texts.length);
  channel.length.forEach((_, unit) => {
    const [{ times, values }, own] = [curveAt(channel, unit), curveAt(target, unit)];
    const end = own.times[own.values.findLastIndex((value) => !Number.isNaN(value))];
    for (let k = 0; times[k] <= end; k++) counts[values[k]]++;
  });
  // Spellings of one level count as the commonest of them.
  const usual = new Map<string, number>();
  for (const code of Array.from(texts.keys()).sort((a, b) => counts[b] - counts[a])) {
    const first = usual.get(levelKey(texts[code]));
    if (first === undefined) usual.set(levelKey(texts[code]), code);
    else [counts[first], counts[code]] = [counts[first] + counts[code], 0];
  }
  const fewestEmpty = OFTEN_EMPTY * counts.reduce((a, b) => a + b, 0);
  const levels = Array.from(usual.values())
    .filter((code) => texts[code] !== "" || counts[code] >= fewestEmpty)
    .sort((a, b) => counts[b] - counts[a] || (texts[a] < texts[b] ? -1 : 1))
    .filter((code, rank) => rank === 0 || (counts[code] >= FEWEST_ROWS && rank < MOST_LEVELS));
  return { name: channel.name, levels: levels.map((code) => texts[code]) };
}

/** Makes the function that gives a text's position among the levels. Any other text lies just past them. */
export function levelCoder({ levels }: Levels): (text: string) => number {
  const keys = levels.map(levelKey);
  const respell = respeller(keys);
  return (text) => {
    const code = keys.indexOf(respell(levelKey(text)));
    if (code >= 0) return code;
    return text === "" ? Number.NaN : levels.length;
  };
}

/** The recording with the readings of these text channels as positions among their levels. */
export function withTrainedLevels<R extends Recording>(recording: R, all: Levels[]): R {
  const channels = recording.units.channels.map((channel) => {
    const trained = all.find(({ name }) => name === channel.name);
    if (channel.levels && !trained)
      throw new InputError(`${quote(channel.name)} held numbers in training, but now holds text.`);
    return trained ? withLevels(channel, trained) : channel;
  });
  return { ...recording, units: { ...recording.units, channels } };
}

/** Numbers are taken as the text that spells them. */
function withLevels(channel: Channel, trained: Levels): Channel {
  const codeOf = levelCoder(trained);
  const codes = new Map<number, number>();
  const values = channel.values.map((value) => {
    if (!codes.has(value))
      codes.set(value, codeOf(Number.isNaN(value) ? "" : (channel.levels?.[value] ?? `${value}`)));
    return codes.get(value) as number;
  });
  return { ...channel, values, levels: trained.levels };
}

/** The first indicator is 1 for any level but the commonest, so that a new holiday still counts as one. */
export function indicatorNames({ name, levels }: Levels): string[] {
  return [name, ...(levels.length > 2 ? levels.slice(1).map((level) => `${name}=${level}`) : [])];
}

export function indicators(codes: Float64Array, levels: Levels): Float64Array[] {
  return indicatorNames(levels).map((_, k) =>
    codes.map((code) => (Number.isNaN(code) ? code : Number(k === 0 ? code > 0 : code === k))),
  );
}
