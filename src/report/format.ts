const LONGEST_NAME = 80;

/** A name, label or id of the user's, cut short where it would swamp the page. */
export function nameOf(value: unknown): string {
  const text = String(value);
  return text.length > LONGEST_NAME ? `${text.slice(0, LONGEST_NAME - 1)}…` : text;
}

/** The significant digits that two values need, to show two digits of their difference. */
export function digitsToTellApart(a: number, b: number): number {
  return a === b ? 4 : Math.min(15, Math.max(4, 2 + Math.ceil(Math.log10(Math.abs(a / (a - b))))));
}

/** Says that only some things are shown, or nothing if all are. */
export function shownOf(shown: number, all: number, things: string): string {
  return shown < all
    ? ` Showing ${shown.toLocaleString("en")} of ${all.toLocaleString("en")} ${things}.`
    : "";
}
