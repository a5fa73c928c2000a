// Known inputs that are given in memory as text.
import { findAllNamed } from "../data/names.js";
import { isNumber } from "../data/numbers.js";
import type { WindowOptions } from "../data/windows/windowing.js";
import { type CurveInput, isList, isRecord } from "./memory-curves.js";

/**
 * The curves with each channel of text as positions among its levels, and those levels by the channel's name.
 * Numbers that were left as strings are no text, unless `known` names their channel.
 */
export function codeText(
  curves: readonly CurveInput[],
  known: WindowOptions["known"],
): { curves: CurveInput[]; levels: Map<string, string[]> } {
  const listsOf = (curve: unknown): [string, ArrayLike<unknown>][] =>
    Object.entries(isRecord(curve) && isRecord(curve.values) ? curve.values : {}).filter(
      (entry): entry is [string, ArrayLike<unknown>] => isList(entry[1]),
    );
  const codes = new Map<string, Map<string, number>>();
  for (const [name, list] of curves.flatMap(listsOf)) {
    const isNamed = findAllNamed([{ name }], known || []).found.length > 0;
    const isText = (cell: unknown): boolean =>
      typeof cell === "boolean" ||
      (typeof cell === "string" && (isNamed || (known === undefined && !isNumber(cell))));
    const holdsNumbers = (): boolean =>
      Array.from(list).some((cell) => Number.isFinite(cell) || isNumber(`${cell}`));
    if (Array.isArray(list) && list.some(isText) && (isNamed || !holdsNumbers())) codes.set(name, new Map());
  }
  const coded = curves.map((curve) => {
    const texts = listsOf(curve).flatMap(([name, list]) => {
      const own = codes.get(name);
      if (!own) return [];
      const codeOf = (text: string): number => own.get(text) ?? own.set(text, own.size).size - 1;
      return [[name, Array.from(list, (cell) => codeOf(Number.isNaN(cell) ? "" : `${cell ?? ""}`))]];
    });
    if (texts.length === 0) return curve;
    return { ...curve, values: { ...(curve as { values: object }).values, ...Object.fromEntries(texts) } };
  });
  return { curves: coded, levels: new Map(Array.from(codes, ([name, own]) => [name, [...own.keys()]])) };
}
