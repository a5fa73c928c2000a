// Ticks on an axis of numbers. Every axis gets two at least, since a single tick gives it no scale.

/** Round values from `least` to `most`, at most about `count` of them. */
export function evenTicks(least: number, most: number, count: number, whole = false): number[] {
  const smallest = Math.max((most - least) / Math.max(2, count), Number(whole));
  const power = 10 ** Math.floor(Math.log10(smallest));
  const step = power * ([1, 2, 5].find((n) => n * power >= smallest) ?? 10);
  const first = Math.ceil(least / step);
  const ticks = Array.from({ length: Math.floor(most / step) - first + 1 }, (_, k) => (first + k) * step);
  return ticks.length < 2 && step > Number(whole)
    ? evenTicks(least, most, Math.max(2, count) + 1, whole)
    : ticks;
}

/** The longest series of round values that keep `1 / count` of a log axis apart, or else the one that comes nearest. */
export function logTicks(least: number, most: number, count: number, whole = false): number[] {
  const [low, high] = [Math.log10(least), Math.log10(most)];
  const decades = Array.from(
    { length: Math.floor(high) - Math.floor(low) + 1 },
    (_, k) => Math.floor(low) + k,
  );
  const inEachDecade = (digits: number[]): number[] =>
    decades.flatMap((power) => digits.map((digit) => Number(`${digit}e${power}`)));
  const [best = []] = [
    evenTicks(low, high, count, true).map((power) => Number(`1e${power}`)),
    inEachDecade([1, 2, 5]),
    inEachDecade([1, 3]),
    ...[count, count / 2, 2].map((each) => evenTicks(least, most, each, whole)),
  ]
    .map((ticks) => ticks.filter((tick) => tick >= least && tick <= most && (!whole || tick >= 1)))
    .filter(({ length }) => length > 1)
    .map((ticks) => {
      const closest = Math.min(...ticks.slice(1).map((tick, k) => Math.log10(tick / ticks[k])));
      const room = (closest * count) / (high - low);
      return { ticks, merit: room >= 1 ? ticks.length : room };
    })
    .sort((a, b) => b.merit - a.merit)
    .map(({ ticks }) => ticks);
  return best.length > 0 ? best : evenTicks(least, most, count, whole);
}

export function tickText(tick: number): string {
  const value = Number(tick.toPrecision(14));
  const size = Math.abs(value);
  const plain = value.toLocaleString("en", { maximumFractionDigits: 20, useGrouping: size >= 1e4 });
  const scientific = value.toExponential().replace("+", "");
  return plain.length > scientific.length + 4 || (size > 0 && size < 1e-4) ? scientific : plain;
}
