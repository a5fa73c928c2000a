import { isMissingNumber, parseNumber } from "./numbers.js";

export const MOST_LEVELS = 20;
/** A word that is no range must fill this fraction of a column to be one of its levels, and not a slip or a gap. */
const COMMON_WORD = 0.1;
const RANGE =
  /^([<>≤≥]=?\s*\d+|\d+\s*(\+|(or |and )?(more|over|above|less|fewer|under|plus))|\d+\s*(-|–|to)\s*\d+|(over|under|above|below|(more|less) than) \d+)$/i;

/** Whether whole numbers and words are together the few levels of a scale, such as 1, 2-3 and >= 6. */
export function areLevels(counts: Map<string, number>): boolean {
  if (counts.size > MOST_LEVELS) return false;
  const present = [...counts].filter(([label]) => !isMissingNumber(label));
  const cases = present.reduce((sum, [, count]) => sum + count, 0);
  if (cases < 2 * present.length) return false;
  return present.every(([label, count]) => {
    const value = parseNumber(label);
    if (!Number.isNaN(value)) return Number.isInteger(value);
    return RANGE.test(label) || (count > 2 && count >= COMMON_WORD * cases);
  });
}

/** Whether digits are codes that repeat, such as postcodes: some start with 0, and all have the same length. */
export function areCodes(counts: Map<string, number>): boolean {
  const labels = [...counts.keys()].filter((label) => !isMissingNumber(label));
  const cases = labels.reduce((sum, label) => sum + (counts.get(label) as number), 0);
  return (
    labels.some((label) => label.startsWith("0")) &&
    labels.every((label) => /^\d{3,}$/.test(label) && label.length === labels[0].length) &&
    cases >= 1.5 * labels.length
  );
}
