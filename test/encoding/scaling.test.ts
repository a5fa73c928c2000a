import { expect, test } from "vitest";
import { withoutWild } from "../../src/encoding/scaling.js";
import { train } from "../../src/index.js";

test("only cases far beyond the rest are wild", () => {
  const tame = [3, 1, 4, 1, 5, 9, 2, 6, 5, 3, 50];
  expect(withoutWild([-9999, ...tame], (value) => [value])).toEqual(tame);
  const sparse = [...new Array(20).fill(0), 7];
  expect(withoutWild(sparse, (value) => [value])).toEqual(sparse);
});

test.each(["process", "feedforward"] as const)(
  "one wild curve does not blind a %s network",
  async (model) => {
    const curves = Array.from({ length: 40 }, (_, i) =>
      Array.from({ length: 12 }, (_, k) => Math.sin(k / 2 + (i % 2)) + Math.cos(i * k) / 5),
    );
    const targets = curves.map((_, i) => "ab"[i % 2]);
    const training = {
      curves: [curves[0].map((value) => value * 1e6), ...curves],
      targets: ["a", ...targets],
    };
    const trained = await train(training, { model, seed: 1, threads: 1, calibrate: false });
    expect(trained.predict({ curves })).toEqual(targets);
  },
);
