/** Each input's fraction of an anomaly score, by name. */
export type Contributions = Record<string, number>;

const MOST_LEADING = 5;
/** An input leads while it contributes at least this fraction of what the greatest does. */
export const LEADING_RATIO = 0.2;

/** The names of the leading inputs, greatest first. */
export function contributorsOf(contributions: Contributions): string[] {
  const entries = Object.entries(contributions);
  const greatest = entries.reduce((most, [, fraction]) => Math.max(most, fraction), 0);
  return entries
    .filter(([, fraction]) => fraction > 0 && fraction >= LEADING_RATIO * greatest)
    .sort((a, b) => b[1] - a[1])
    .slice(0, MOST_LEADING)
    .map(([name]) => name);
}

/** The mean of several cases' contributions, taken as they come. */
export class MeanContributions {
  readonly #sums = new Map<string, number>();
  #count = 0;

  add(contributions: Contributions): void {
    this.#count++;
    for (const [name, fraction] of Object.entries(contributions))
      this.#sums.set(name, (this.#sums.get(name) ?? 0) + fraction);
  }

  get value(): Contributions {
    return Object.fromEntries(Array.from(this.#sums, ([name, sum]) => [name, sum / this.#count]));
  }
}

/** Names joined by semicolons. One that holds a semicolon or starts with a quote is quoted, as in CSV. */
export function joinedNames(names: readonly string[]): string {
  return names.map((name) => (/;|^"/.test(name) ? `"${name.replaceAll('"', '""')}"` : name)).join(";");
}
