/** A number to `digits` significant digits. Its whole part is never rounded, short of a trillion. */
export function amount(value: number, digits = 4): string {
  const size = Math.abs(value);
  if (!Number.isFinite(value)) return "–";
  if (size >= 1e12 || (size > 0 && size < 1e-4)) return Number(value.toPrecision(digits)).toExponential();
  if (size >= 10 ** digits) return Math.round(value).toLocaleString("en");
  return String(Number(value.toPrecision(digits)));
}

/** A score such as R², to three decimals. */
export function score(value: number): string {
  return Number(value.toFixed(3)).toFixed(3);
}

/** A fraction as a percentage. Only none is 0%, and only all is 100%. */
export function percent(fraction: number, decimals = 1): string {
  const step = 10 ** -decimals;
  const rounded = Number((100 * fraction).toFixed(decimals));
  if (rounded === 0 && fraction > 0) return `<${step}%`;
  return rounded === 100 && fraction < 1 ? `>${100 - step}%` : `${rounded}%`;
}

/** A metric in a table of text: an amount in its own units, or else three decimals. */
export function formatMetric(value: number, format: string): string {
  return format === "amount" ? String(Number(value.toPrecision(4))) : score(value);
}
