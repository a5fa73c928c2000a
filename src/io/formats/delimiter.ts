import Papa from "papaparse";
import { isNumber } from "../../data/numbers.js";
import type { ReadPlan } from "../../data/source.js";
import { commonest, fractionOf, isBlank } from "../table/cells.js";

/** Stands for any run of spaces and tabs. */
export const SPACES = " ";

const NAMED: Record<string, string> = { tab: "\t", "\\t": "\t", space: SPACES, comma: ",", semicolon: ";" };
/** In order of preference: the later ones also occur inside cells. */
const CANDIDATES = ["\t", ";", "|", ","];
const SAMPLE_CHARACTERS = 1 << 15;

export function delimiterNamed(name: string): string {
  return Object.hasOwn(NAMED, name) ? NAMED[name] : name;
}

export function nameOfDelimiter(delimiter: string): string {
  return Object.keys(NAMED).find((name) => NAMED[name] === (delimiter.trim() || delimiter)) ?? delimiter;
}

/** The separator of `text`. A training file's is kept unless another fits better. */
export function guessDelimiter(text: string, decimalComma: boolean, trained?: ReadPlan): string {
  const sample = sampleOf(text);
  const guess = bestDelimiter(sample, decimalComma);
  if (!trained?.delimiter || guess.trim() === trained.delimiter) return guess;
  const split = (delimiter: string): string[][] =>
    rowsOf(delimiter === SPACES ? withSingleSpaces(sample) : sample, delimiter);
  const rows = split(trained.delimiter);
  const score = agreement(rows);
  const fits =
    score > 0 ? score >= agreement(split(guess)) : trained.decimal === "," && shareOfNumbers(rows) === 1;
  return fits ? trained.delimiter : guess;
}

/** The separator that splits most of the lines into the same number of cells. */
function bestDelimiter(sample: string, decimalComma: boolean): string {
  let [best, bestScore] = [",", 0];
  for (const delimiter of CANDIDATES) {
    // A quote opens a cell only right after the separator, so a space before it must be part of that.
    const spaced = sample.includes(`${delimiter} "`) ? [`${delimiter} `] : [];
    for (const candidate of [delimiter, ...spaced]) {
      const score = sample.includes(candidate) ? agreement(rowsOf(sample, candidate)) : 0;
      const wins = candidate === delimiter ? score > bestScore : score >= bestScore && score > 0;
      if (wins) [best, bestScore] = [candidate, score];
    }
  }
  if (bestScore > 0 && best !== ",") return best;
  // Commas may be decimal marks, in numbers that stand apart by spaces.
  const rows = rowsOf(withSingleSpaces(sample), SPACES);
  const [score, numbers] = [agreement(rows), shareOfNumbers(rows)];
  const beatsCommas =
    score > bestScore
      ? !sample.includes(", ")
      : score === bestScore && numbers > shareOfNumbers(rowsOf(sample, ","));
  if (score > 0 && numbers > 0 && (bestScore === 0 || decimalComma || beatsCommas)) return SPACES;
  return decimalComma && !sample.includes('"') ? ";" : ",";
}

export function withSingleSpaces(text: string): string {
  return text.replace(/[ \t]+/g, " ").replace(/^ | $/gm, "");
}

/** Whole lines from the start, enough of them to outnumber any titles. */
function sampleOf(text: string): string {
  let end = 0;
  for (let lines = 0; end >= 0 && (end < SAMPLE_CHARACTERS || lines < 5); lines++)
    end = text.indexOf("\n", end + 1);
  return end < 0 ? text : text.slice(0, end);
}

function rowsOf(text: string, delimiter: string): string[][] {
  const { data } = new Papa.Parser({ delimiter, newline: "\n" }).parse(text, 0, false);
  return (data as string[][]).filter((cells) => cells.length > 1 || !isBlank(cells[0]));
}

function shareOfNumbers(rows: string[][]): number {
  return fractionOf(
    rows.slice(-5).flatMap((cells) => cells.slice(0, 100)),
    isNumber,
  );
}

/** The fraction of rows that have the usual number of cells, or 0 if that is one. */
function agreement(rows: string[][]): number {
  const width = commonest(rows.map((cells) => cells.length));
  return width > 1 ? fractionOf(rows, (cells) => cells.length === width) : 0;
}
