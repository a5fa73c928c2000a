// Simulated series.
import { Random } from "../../dist/common/random.js";

/** dx/dt = 0.2·x(t−17)/(1 + x(t−17)¹⁰) − 0.1·x, by Euler steps of 0.1, read at whole times after 500. */
export function mackeyGlass(count: number): number[] {
  const x: number[] = new Array(171).fill(1.2);
  while (x.length < 10 * (count + 500)) {
    const [now, then] = [x[x.length - 1], x[x.length - 171]];
    x.push(now + 0.1 * ((0.2 * then) / (1 + then ** 10) - 0.1 * now));
  }
  return Array.from({ length: count }, (_, k) => x[10 * (k + 500)]);
}

export function randomWalk(count: number, seed: number): number[] {
  const random = new Random(seed);
  let level = 0;
  return Array.from({ length: count }, () => {
    level += random.normal();
    return level;
  });
}
