import fc from "fast-check";
import * as v from "valibot";
import { expect, test } from "vitest";
import { Random } from "../../src/common/random.js";
import { subset } from "../../src/data/dataset.js";
import { drawLayer, LEGENDRE } from "../../src/features/sliding/draw.js";
import { sliding } from "../../src/features/sliding/encoder.js";
import { layerSchema, neuronCount } from "../../src/features/sliding/layer.js";
import { keepOutputs } from "../../src/features/sliding/prune.js";
import { Runner } from "../../src/features/sliding/runner.js";
import { fitScaling } from "../../src/features/sliding/scaling.js";
import { toDataset } from "../../src/io/memory.js";
import { range, rowOf } from "../../src/math/matrix.js";

const SIZE = { banks: 4, neurons: 24, outputs: 120, positions: 40 };

function walks(random, lengths, channels = 1) {
  return lengths.map((length) => ({
    t: Array.from(range(0, length)),
    values: Array.from({ length: channels }, () => {
      let level = 0;
      return Array.from({ length }, () => (level += random.normal()));
    }),
  }));
}

/** The layer's outputs from its definition: one time, one neuron and one term at a time. */
function naiveOutputs({ axes, mixes, banks, typicalLength }, channels) {
  const length = channels[0].length;
  const differences = (x) => x.slice(1).map((value, t) => value - x[t]);
  const scaled = channels.map((values, c) => values.map((value) => (value - axes[c].level) * axes[c].scale));
  const mixed = mixes.map(({ first, second, weight }) =>
    scaled[first].map((x, t) => x + weight * scaled[second][t]),
  );
  const signals = [...scaled, ...mixed].flatMap((x) => [x, differences(x), differences(differences(x))]);
  return banks.flatMap(({ stride, dilation, smoothing, wiring, weights, spans, terms }) => {
    const positions = Math.ceil(length / stride);
    const read = (signal, position) => {
      if (position < 0 || position >= positions) return 0;
      const first = position * stride - Math.floor(smoothing / 2);
      return (
        Array.from({ length: smoothing }, (_, k) => signal[first + k] ?? 0).reduce((a, b) => a + b) /
        smoothing
      );
    };
    const holds = (condition, t) => {
      const n = condition >> 1;
      if (n >= wiring.length / 3) {
        const span = 2 * (condition - (2 * wiring.length) / 3);
        return t >= Math.floor(spans[span] * positions) && t < Math.ceil(spans[span + 1] * positions);
      }
      const [signal, lag, inside] = wiring.subarray(3 * n);
      const overhangs = t + lag < 4 * dilation || t + lag >= positions - 4 * dilation;
      if (inside && positions > 8 * dilation && overhangs) return false;
      let response = 0;
      for (let k = 0; k < 9; k++)
        response += weights[11 * n + k] * read(signals[signal], t + lag + (k - 4) * dilation);
      return condition % 2 === 0 ? response > weights[11 * n + 9] : response < weights[11 * n + 10];
    };
    return Array.from({ length: terms.length / 3 }, (_, j) => {
      const count = range(0, positions).filter((t) =>
        terms.subarray(3 * j, 3 * j + 3).every((c) => holds(c, t)),
      ).length;
      return Math.sqrt((count / positions) * Math.sqrt(length / typicalLength));
    });
  });
}

test("the weight functions' basis is orthonormal, and order 1 is a straight line", () => {
  LEGENDRE.forEach((a, i) => {
    LEGENDRE.forEach((b, j) => {
      expect(a.reduce((sum, value, k) => sum + value * b[k], 0)).toBeCloseTo(Number(i === j), 10);
    });
  });
  expect(LEGENDRE[1][8]).toBeCloseTo(4 / Math.sqrt(60), 12);
});

test("the kernel gives what a naive loop gives, for any lengths and channels", () => {
  const lengths = fc.array(fc.integer({ min: 1, max: 340 }), { minLength: 2, maxLength: 3 });
  fc.assert(
    fc.property(fc.nat(), lengths, fc.integer({ min: 1, max: 3 }), (seed, lengths, channels) => {
      const random = new Random(seed);
      const layer = drawLayer(
        toDataset({ curves: walks(random, [150, ...lengths], channels) }),
        SIZE,
        random,
      );
      // Stored layers also hold second differences and windows kept inside the curve, which are not drawn.
      for (const { wiring } of layer.banks) {
        for (let at = 0; at < wiring.length; at += 3) {
          if (wiring[at] % 3 === 1) wiring[at] += random.below(2);
          wiring[at + 2] = random.below(2);
        }
      }
      expect(v.is(layerSchema, layer)).toBe(true);
      const curves = walks(random, lengths, channels);
      const outputs = new Runner(layer).outputs(toDataset({ curves }));
      curves.forEach(({ values }, i) => {
        const wrong = naiveOutputs(layer, values).filter(
          (value, j) => Math.abs(value - rowOf(outputs, i)[j]) > 1e-5,
        );
        expect(wrong).toEqual([]);
      });
    }),
    { numRuns: 12 },
  );
});

test("a case's outputs are the same alone as after a longer or a shorter case", () => {
  const random = new Random(1);
  const dataset = toDataset({ curves: walks(random, [300, 7, 90, 1, 500, 64], 2) });
  const layer = drawLayer(dataset, SIZE, random);
  const together = new Runner(layer).outputs(dataset);
  for (let i = 0; i < dataset.size; i++) {
    expect(new Runner(layer).outputs(subset(dataset, [i])).values).toEqual(rowOf(together, i));
  }
});

test("gaps and uneven times are read as the broken line through the readings", () => {
  const random = new Random(2);
  const layer = drawLayer(toDataset({ curves: walks(random, [41, 41]) }), SIZE, random);
  const tent = (t) => 3 - Math.abs(t - 16) / 4;
  const even = Array.from(range(0, 41));
  const uneven = [0, 0.3, 7.25, 16, 31.5, 40];
  const outputs = new Runner(layer).outputs(
    toDataset({
      curves: [
        { t: even, values: [even.map(tent)] },
        { t: uneven, values: [uneven.map(tent)] },
        { t: even, values: [even.map((t) => (t % 8 === 0 ? tent(t) : null))] },
      ],
    }),
  );
  expect(rowOf(outputs, 1)).toEqual(rowOf(outputs, 0));
  expect(rowOf(outputs, 2)).toEqual(rowOf(outputs, 0));
});

test("a pruned encoder gives the outputs that were kept, with no neuron to spare", () => {
  fc.assert(
    fc.property(fc.nat(), fc.integer({ min: 1, max: 40 }), (seed, count) => {
      const random = new Random(seed);
      const dataset = toDataset({ curves: walks(random, [80, 60, 100]) });
      const layer = drawLayer(dataset, SIZE, random);
      const encoder = { kind: "sliding", layer, scaling: fitScaling(new Runner(layer).outputs(dataset)) };
      const kept = random.shuffle(range(0, SIZE.outputs)).slice(0, count).sort();
      const pruned = keepOutputs(encoder, kept);
      const all = rowOf(sliding.encode(encoder, dataset), 1);
      expect([...rowOf(sliding.encode(pruned, dataset), 1)]).toEqual(Array.from(kept, (j) => all[j]));
      expect(pruned.layer.banks.reduce((sum, bank) => sum + neuronCount(bank), 0)).toBeLessThanOrEqual(
        3 * count,
      );
    }),
    { numRuns: 20 },
  );
});

test("a stored layer that points outside its own arrays is refused", () => {
  const layer = drawLayer(toDataset({ curves: walks(new Random(3), [50, 50]) }), SIZE, new Random(3));
  for (const [field, place, value] of [
    ["terms", 0, 999],
    ["wiring", 0, 3],
    ["wiring", 0, -1],
    ["wiring", 1, 999],
  ]) {
    const damaged = structuredClone(layer);
    damaged.banks[0][field][place] = value;
    expect(v.is(layerSchema, damaged)).toBe(false);
  }
});

test("cases far apart in time, or one with an outlying time or value, leave the grid as fine as the readings", () => {
  const curves = walks(new Random(4), new Array(9).fill(50), 2).map(({ t, values }, i) => ({
    t: t.map((time) => 1e7 * i + time / 2),
    values,
  }));
  curves[0].values[1].fill(null);
  curves[1].t[49] += 1e5;
  curves[2].values[0][0] = 1e12;
  const { axes } = drawLayer(toDataset({ curves }), SIZE, new Random(4));
  expect(axes[0].rate).toBeCloseTo(2, 6);
  expect([axes[1].start, axes[1].rate]).toEqual([axes[0].start, axes[0].rate]);
  expect(axes[0].scale).toBeGreaterThan(0.05);
});
