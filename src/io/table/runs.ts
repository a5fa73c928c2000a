import { SHORTEST_CURVE } from "../../data/channels.js";
import { countValues, nameKey } from "../../data/names.js";
import { looksLikeClock } from "./clock.js";
import type { Field } from "./field.js";

/** Columns whose names differ only in a number, such as ecg_1…ecg_200, or that are all dates. */
export interface ColumnRun {
  name: string;
  /** The names are bare numbers or dates. */
  unnamed: boolean;
  fields: Field[];
  /** The number in each name. Absent where the names are dates or times of day. */
  numbers?: number[];
}

const UNIT = /(?<=\d)[ _]?[([]?(nm|[µu]m|cm-1|cm\^-1|cm⁻¹|1\/cm|[km]?hz|[mµu]?s|sec|min|h|ppm|k?ev)[)\]]?$/i;
// A dash is a minus at the start or after another separator, and a separator in "lag-3".
const NUMBERED = /^(.*?)((?:(?<![\p{L}\d])-)?\d+(?:[.,]\d+)?(?:e[+-]?\d+)?)(\D*)$/iu;
const EDGES = /^[\s_.:=@#()[\]-]+|[\s_.:=@#()[\]-]+$/g;
const LONGEST_NAME = 200;

/** The number in a column's name, and the rest of the name. */
function splitName(name: string): { stem: string; number: number } | undefined {
  const match = name.length <= LONGEST_NAME ? NUMBERED.exec(name.replace(UNIT, "").normalize("NFKC")) : null;
  if (!match) return undefined;
  const stem = [match[1], match[3]]
    .map((part) => part.replace(EDGES, ""))
    .filter(Boolean)
    .join("_");
  const number = Number(match[2].replace(",", "."));
  return Number.isFinite(number) ? { stem, number } : undefined;
}

/** The runs that are long enough to be curves, or whose stem passes `isCurve`. */
export function findRuns(fields: Iterable<Field>, isCurve?: (stem: string) => boolean): ColumnRun[] {
  const runs = new Map<string, ColumnRun>();
  for (const field of fields) {
    if (field.unnamed) continue;
    const clock = looksLikeClock(field.name);
    const parts = clock ? undefined : splitName(field.name);
    if (!clock && !parts) continue;
    const key = parts ? `#${nameKey(parts.stem)}` : "clock";
    let run = runs.get(key);
    if (!run) {
      run = { name: parts?.stem || "curve", unnamed: !parts?.stem, fields: [], numbers: parts && [] };
      runs.set(key, run);
    }
    run.fields.push(field);
    if (parts) run.numbers?.push(parts.number);
  }
  const all = [...runs.values()];
  const inImage = imageTest(all);
  return all.filter((run) => isCurve?.(run.name) || (run.fields.length >= SHORTEST_CURVE && !inImage(run)));
}

/** Names such as pixel_0_0…pixel_7_7 number the rows and columns of an image, not channels and times. */
function imageTest(runs: ColumnRun[]): (run: ColumnRun) => boolean {
  const familyOf = (run: ColumnRun): string | undefined =>
    /^(.+)[_ .-]\d+$/.exec(run.name)?.[1].toLowerCase();
  const sizes = countValues(runs.map(familyOf));
  return (run) => {
    const family = familyOf(run);
    return (
      family !== undefined && (/^(pixel|pix|px)$/.test(family) || sizes.get(family) === run.fields.length)
    );
  };
}
