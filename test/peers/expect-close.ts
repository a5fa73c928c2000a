import { expect } from "vitest";

/** Expects as many numbers as the peer gave, each within `tolerance` of its own. */
export function expectClose(ours: ArrayLike<number>, theirs: readonly number[], tolerance: number) {
  const digits = -Math.log10(2 * tolerance);
  expect(Array.from(ours)).toEqual(theirs.map((value) => expect.closeTo(value, digits)));
}
