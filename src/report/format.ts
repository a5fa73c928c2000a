const LONGEST_NAME = 80;

/** A name, label or id of the user's, cut short where it would swamp the page. */
export function nameOf(value: unknown): string {
  const text = String(value);
  return text.length > LONGEST_NAME ? `${text.slice(0, LONGEST_NAME - 1)}…` : text;
}

/** A number to `digits` significant digits. Its whole part is never rounded, short of a trillion. */
export function amount(value: number, digits = 4): string {
  const size = Math.abs(value);
  if (!Number.isFinite(value)) return "–";
  if (size >= 1e12 || (size > 0 && size < 1e-4)) return Number(value.toPrecision(digits)).toExponential();
  if (size >= 10 ** digits) return Math.round(value).toLocaleString("en");
  return String(Number(value.toPrecision(digits)));
}

/** The significant digits that two values need, to show two digits of their difference. */
export function digitsToTellApart(a: number, b: number): number {
  return a === b ? 4 : Math.min(15, Math.max(4, 2 + Math.ceil(Math.log10(Math.abs(a / (a - b))))));
}

/** A score such as R², to three decimals. */
export function score(value: number): string {
  return Number(value.toFixed(3)).toFixed(3);
}

/** A share as a percentage. Only none is 0%, and only all is 100%. */
export function percent(share: number, decimals = 1): string {
  const step = 10 ** -decimals;
  const rounded = Number((100 * share).toFixed(decimals));
  if (rounded === 0 && share > 0) return `<${step}%`;
  return rounded === 100 && share < 1 ? `>${100 - step}%` : `${rounded}%`;
}

/** Says that only some things are shown, or nothing if all are. */
export function shownOf(shown: number, all: number, things: string): string {
  return shown < all
    ? ` Showing ${shown.toLocaleString("en")} of ${all.toLocaleString("en")} ${things}.`
    : "";
}
