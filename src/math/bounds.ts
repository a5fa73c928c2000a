export function clamp(value: number, lower: number, upper: number): number {
  return Math.min(Math.max(value, lower), upper);
}

/** The least and the greatest value. Of none, they are Infinity and -Infinity. */
export function extentOf(values: ArrayLike<number>): [least: number, greatest: number] {
  let [least, greatest] = [Infinity, -Infinity];
  for (let k = 0; k < values.length; k++) {
    least = Math.min(least, values[k]);
    greatest = Math.max(greatest, values[k]);
  }
  return [least, greatest];
}
