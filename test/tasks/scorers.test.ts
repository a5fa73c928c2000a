import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { Random } from "../../src/common/random.js";
import { subset } from "../../src/data/dataset.js";
import { fitBinnedMeans } from "../../src/features/binned-means.js";
import { encode } from "../../src/features/encoder.js";
import { fitSteps } from "../../src/features/steps.js";
import { crossValidate, loadModel, train } from "../../src/index.js";
import { conform } from "../../src/io/conform.js";
import { toDataset } from "../../src/io/memory.js";
import { selectCovariance } from "../../src/math/covariance-selection.js";
import { stretchesOf } from "../../src/tasks/novelty/folds.js";
import { distributionOf, effectiveSize } from "../../src/tasks/novelty/limit.js";
import { anomalyScoresOf, contributionsOf, noveltyOf } from "../../src/tasks/novelty/novelty.js";
import { anomalyScores } from "../../src/tasks/novelty/scorers/scorer.js";

const count = (length) => Array.from({ length }, (_, k) => k);
const sum = (values) => values.reduce((a, b) => a + b, 0);
const fractionOf = (values, has) => values.filter(has).length / values.length;
const matrix = (rows) => ({
  rows: rows.length,
  columns: rows[0].length,
  values: Float32Array.from(rows.flat()),
});
const QUIET = { onWarning() {} };

function autoregression(length, coefficient, random) {
  let value = random.normal();
  return count(length).map(() => {
    value = coefficient * value + Math.sqrt(1 - coefficient ** 2) * random.normal();
    return value;
  });
}

const NAMES = ["flow", "pressure", "heat", "speed", "level", "power"];

/** Six sensors that follow two slow causes. */
function plant(length, seed, coefficient = 0.9) {
  const random = new Random(seed);
  const [a, b] = [0, 1].map(() => autoregression(length, coefficient, random));
  const sensor = (c) =>
    a.map((_, k) => 10 * c + Math.cos(c) * a[k] + Math.sin(c) * b[k] + 0.1 * random.normal());
  return Object.fromEntries(NAMES.map((name, c) => [name, sensor(c)]));
}
const recording = (values) => ({ curves: [{ values }] });
const rowsOf = (values) => ({
  rows: values.flow.map((_, k) =>
    Object.fromEntries(Object.keys(values).map((name) => [name, values[name][k]])),
  ),
});
const changed = (values, name, change) => ({ ...values, [name]: values[name].map(change) });
const detector = async (input, window?) =>
  loadModel(JSON.stringify(await train(input, { task: "novelty", window, seed: 1, threads: 1 })));
const alarmRate = (model, input) => fractionOf(model.predict(input, QUIET), (label) => label === "novel");

function leadingInput(model, input) {
  const { fractions } = contributionsOf(model.data.novelty, conform(input, model.schema));
  const totals = NAMES.map((_, c) => sum(fractions.map((row) => row[c])));
  return NAMES[totals.indexOf(Math.max(...totals))];
}

describe("the scorer of relations", () => {
  test("equals a naive loop at any width and number of steps", () => {
    const kinds = fc.constantFrom("relations", "levels");
    fc.assert(
      fc.property(
        kinds,
        fc.integer({ min: 1, max: 40 }),
        fc.integer({ min: 1, max: 32 }),
        fc.constantFrom(4, undefined),
        (kind, width, steps, norm) => {
          const random = new Random(width + 100 * steps);
          const noise = (rows) => count(rows).map(() => count(width).map(() => random.normal()));
          const [root, given] = [noise(width + 2), noise(steps)];
          const precision = count(width).map((j) =>
            count(width).map((k) => sum(root.map((row) => row[j] * row[k]))),
          );
          const rows =
            kind === "levels" ? [count(width).map((k) => sum(given.map((row) => row[k])) / steps)] : given;
          const products = rows.map((row) =>
            precision.map((own) => sum(own.map((entry, k) => entry * row[k]))),
          );
          const squared = sum(rows.flatMap((row, t) => row.map((value, k) => value * products[t][k])));
          const residuals = count(width).map(
            (k) => sum(products.map((own) => own[k] ** 2)) / precision[k][k],
          );
          const largest = norm ? sum(residuals.map((each) => each ** 4)) ** 0.25 : Math.max(...residuals);
          const [score] = anomalyScores(
            { kind, steps, precision: matrix(precision), norm },
            matrix([given.flat()]),
          );
          // The kernel sums in 32 bits.
          expect(score / Math.sqrt((squared + 0.5 * Math.sqrt(width) * largest) / rows.length)).toBeCloseTo(
            1,
            3,
          );
        },
      ),
      { seed: 1, numRuns: 40 },
    );
  });

  test("leaves a gap out", () => {
    // Two sensors of variance 1 and correlation 0.8. Given the first alone, the distance is its z of 2, and its
    // residual is 2 × √(1 − 0.8²).
    const precision = matrix([
      [1 / 0.36, -0.8 / 0.36],
      [-0.8 / 0.36, 1 / 0.36],
    ]);
    const blame = new Float32Array(2);
    const [score] = anomalyScores(
      { kind: "relations", steps: 1, precision },
      matrix([[2, Number.NaN]]),
      blame,
    );
    expect(score ** 2).toBeCloseTo(4 + 0.5 * Math.SQRT2 * 4 * 0.36, 4);
    expect([...blame]).toEqual([expect.closeTo(4 * 0.36, 4), expect.closeTo(0, 4)]);
  });
});

describe("covariance selection", () => {
  const chain = (size, correlation) =>
    Float64Array.from(
      count(size * size),
      (at) => correlation ** Math.abs(Math.floor(at / size) - (at % size)),
    );

  test("recovers a Markov chain whose distant covariances are off by chance", () => {
    fc.assert(
      fc.property(
        fc.integer({ min: 1, max: 12 }),
        fc.double({ min: 0.4, max: 0.7, noNaN: true }),
        (size, correlation) => {
          const truth = chain(size, correlation);
          const sample = truth.map(
            (entry, at) => entry + (Math.floor(at / size) - (at % size) > 1 ? 0.01 : 0),
          );
          const fitted = selectCovariance(sample, size, 200, 8);
          for (const [at, entry] of truth.entries()) expect(fitted[at]).toBeCloseTo(entry, 3);
        },
      ),
      { seed: 1, numRuns: 30 },
    );
  });

  test("keeps only the variances where too few rows vouch for a relation", () => {
    expect([...selectCovariance(chain(3, 0.5), 3, 10, 8)]).toEqual([1, 0, 0, 0, 1, 0, 0, 0, 1]);
  });
});

test("the scorer of covariance is the Mahalanobis distance, times the residual deviation", () => {
  // Along (0.6, 0.8) the variance is 3 + 1, and across it 1. The row lies 5 along and 2 across.
  const scorer = {
    kind: "covariance",
    mean: Float32Array.of(1, 1),
    components: matrix([[0.6, 0.8]]),
    variances: Float64Array.of(3),
    residualVariance: 1,
  };
  expect(anomalyScores(scorer, matrix([[1 + 3 - 1.6, 1 + 4 + 1.2]]))[0]).toBeCloseTo(
    Math.sqrt(25 / 4 + 4),
    5,
  );
});

describe("features", () => {
  test("the filter of an autoregression is its closed form", async () => {
    const series = autoregression(32_000, 0.6, new Random(1));
    const dataset = toDataset({ curves: count(1000).map((i) => series.slice(32 * i, 32 * i + 32)) });
    // (1, −0.6, 0) over the innovations' standard deviation of 0.8, with a standard error of 0.007.
    expect((await fitSteps(dataset, 32, 2)).channels[0].filter).toEqual(
      [1.25, -0.75, 0].map((term) => expect.closeTo(term, 1.6)),
    );
  });

  test("smoothing spreads a spike binomially", () => {
    const dataset = toDataset({ curves: [count(10).map((k) => (k === 4 ? 16 : 0))] });
    const encoder = fitBinnedMeans(dataset, [10], {
      derivative: 0,
      scatter: false,
      stretch: false,
      smoothing: 0.1,
    });
    Object.assign(encoder.channels[0], { means: new Float64Array(10), scale: 1 });
    expect([...encode([encoder], dataset).values]).toEqual([0, 0, 1, 4, 6, 4, 1, 0, 0, 0]);
  });

  test("inactivity counts runs across gaps, and no row that all channels lack", () => {
    const values = { a: [1, 2, 2, null, 2, 3], b: [5, null, null, null, 6, 7] };
    const features = encode([{ kind: "inactivity", channels: 2, columns: 0 }], toDataset(recording(values)));
    expect([...features.values]).toEqual([3, 0, 1, expect.closeTo(4 * (2 / 5), 6)]);
  });
});

describe.each([1, 10, 20, undefined])("a detector with a window of %s", async (window) => {
  const inputOf = window ? recording : rowsOf;
  const model = await detector(inputOf(plant(1500, 1)), window);
  const later = plant(3000, 2);

  test("keeps its false-alarm rate on later data", () => {
    expect(alarmRate(model, inputOf(later))).toBeLessThan(0.075);
    expect(alarmRate(model, inputOf(later))).toBeGreaterThan(0.005);
    expect(model.training.warnings).toEqual([]);
  });

  test.each([
    ["a bias within its usual range", (value) => value + 0.8],
    ["a broken relation", (value) => 40 - value],
    ["a dead sensor", () => null],
  ])("finds %s, and names the sensor", (_, change) => {
    const input = inputOf(changed(later, "heat", change));
    expect(alarmRate(model, input)).toBeGreaterThan(0.75);
    expect(leadingInput(model, input)).toBe("heat");
  });

  test("scores a case alone as it does among others, and its contributions add up to 1", () => {
    const { novelty } = model.data;
    const dataset = conform(
      inputOf(changed(later, "speed", (value, k) => (k % 7 ? value : null))),
      model.schema,
    );
    const all = contributionsOf(novelty, dataset);
    expect(all.scores).toEqual(anomalyScoresOf(novelty, dataset));
    expect(all.novelty).toEqual(noveltyOf(novelty, dataset));
    fc.assert(
      fc.property(fc.nat(dataset.size - 1), (i) => {
        const one = contributionsOf(novelty, subset(dataset, [i]));
        expect([one.scores[0], one.fractions[0]]).toEqual([all.scores[i], all.fractions[i]]);
        expect(sum(one.fractions[0])).toBeCloseTo(1, 12);
        expect(Math.min(...one.fractions[0])).toBeGreaterThanOrEqual(0);
      }),
      { seed: 1 },
    );
  });
});

describe("inactive sensors", () => {
  /** A sensor that no other predicts. */
  const withLoner = (length, seed) => ({
    ...plant(length, seed),
    power: autoregression(length, 0.5, new Random(-seed >>> 0)),
  });

  test("a sensor that freezes at its mean is named", async () => {
    const model = await detector(recording(withLoner(800, 1)), 10);
    const input = recording(changed(withLoner(200, 2), "power", () => 0));
    expect([alarmRate(model, input), leadingInput(model, input)]).toEqual([1, "power"]);
  });

  test.each([0, null])("one that was often %s in training raises no alarm", async (rest) => {
    const often = changed(withLoner(1500, 1), "power", (value, k) => (k % 100 < 30 ? rest : value));
    const model = await detector(recording(often), 10);
    expect(alarmRate(model, recording(changed(withLoner(1000, 2), "power", () => rest)))).toBeLessThan(0.075);
  });

  test("lost readings and absent rows raise no alarm", async () => {
    const model = await detector(recording(plant(1500, 1)), 10);
    const later = plant(2000, 2);
    const lost = changed(later, "heat", (value, k) => (k % 10 === 3 ? null : value));
    const absent = NAMES.reduce(
      (values, name) => changed(values, name, (value, k) => (k % 10 > 6 ? null : value)),
      later,
    );
    for (const values of [lost, absent]) expect(alarmRate(model, recording(values))).toBeLessThan(0.075);
  });

  test("readings that many sensors each lose rarely do not lift the limit above a fault", async () => {
    const random = new Random(3);
    const lossy = NAMES.reduce(
      (values, name) => changed(values, name, (value) => (random.uniform() < 0.009 ? null : value)),
      plant(2000, 1),
    );
    const model = await detector(rowsOf(lossy));
    expect(alarmRate(model, rowsOf(changed(plant(300, 2), "heat", (value) => value + 0.8)))).toBeGreaterThan(
      0.9,
    );
  });

  test("a model with a target finds them novel too, and does not ask about their units", async () => {
    const cut = (values) =>
      count(100).map((i) => ({
        values: Object.fromEntries(NAMES.map((name) => [name, values[name].slice(10 * i, 10 * i + 10)])),
      }));
    const curves = cut(withLoner(1000, 1));
    const targets = curves.map(({ values }) => sum(values.flow));
    const model = await train({ curves, targets }, { model: "feedforward", hidden: [], seed: 1, threads: 1 });
    const warnings = [];
    const frozen = { curves: cut(changed(withLoner(1000, 2), "power", () => 0)) };
    const details = model.predictInDetail(frozen, { onWarning: (message) => warnings.push(message) });
    expect(Math.min(...details.map(({ novelty }) => novelty))).toBeGreaterThan(0.99);
    expect(warnings).toEqual([
      '"power" stays at one value in every case, unlike in training. Is its sensor stuck?',
    ]);
  });
});

describe("the limit", () => {
  test.each([0, 0.5, 0.9])(
    "an autoregression of %f is worth (1 − ρ) / (1 + ρ) of its length",
    (coefficient) => {
      const size = effectiveSize(Float64Array.from(autoregression(20_000, coefficient, new Random(1))));
      // Ranks correlate a little less than values, and the sum stops before its last terms.
      expect(Math.log(size / ((20_000 * (1 - coefficient)) / (1 + coefficient)))).toBeCloseTo(0, 0.3);
    },
  );

  test("quantiles ascend, and are the plain ones only for independent cases", () => {
    fc.assert(
      fc.property(fc.integer({ min: 3, max: 300 }), fc.constantFrom(0, 0.95), (size, coefficient) => {
        const scores = Float64Array.from(autoregression(size, coefficient, new Random(size)));
        const { quantiles, independent } = distributionOf(scores, size, 999);
        const plain = scores.toSorted();
        expect(quantiles).toEqual(quantiles.toSorted());
        if (independent === size) expect(quantiles).toEqual(plain);
        else expect(quantiles.every((value, k) => value > plain[k])).toBe(true);
      }),
      { seed: 1 },
    );
  });

  test("stretches keep groups whole and in order", () => {
    fc.assert(
      fc.property(fc.array(fc.nat(12), { minLength: 1 }), (given) => {
        const stretches = stretchesOf(Int32Array.from(given), 5);
        const byGroup = [...new Set(given)].map((group) => stretches[given.indexOf(group)]);
        expect([...stretches]).toEqual(given.map((group) => stretches[given.indexOf(group)]));
        expect(byGroup).toEqual(byGroup.toSorted());
        expect(byGroup.at(-1)).toBeLessThan(5);
        expect(byGroup.at(-1) > 0).toBe(byGroup.length > 1);
      }),
      { seed: 1 },
    );
  });

  test("holds for the rows of short, slow recordings, and their score says so", async () => {
    const wander = (seed) => {
      const random = new Random(seed);
      return rowsOf(Object.fromEntries(NAMES.map((name) => [name, autoregression(400, 0.98, random)])));
    };
    const [later, stated] = [[], []];
    for (const seed of count(12)) {
      later.push(alarmRate(await detector(wander(seed)), wander(100 + seed)));
      stated.push(
        (await crossValidate(wander(seed), { task: "novelty", seed: 1, threads: 1 })).metrics.falseAlarmRate,
      );
    }
    expect(sum(later) / 12).toBeLessThan(0.1);
    expect(Math.abs(sum(later) - sum(stated)) / 12).toBeLessThan(0.06);
  });

  test("too short a recording still trains, and says how much more it needs", async () => {
    const model = await detector(recording(plant(120, 1)), 20);
    const { independent } = model.data.novelty;
    // 120 rows hold six windows side by side.
    expect(independent).toBeLessThanOrEqual(6);
    const more = Math.ceil((101 * 19) / independent) - 101;
    expect(model.training.warnings).toEqual([
      expect.stringMatching(new RegExp(`^101 cases, .* about ${more} more cases`)),
    ]);
    expect(alarmRate(model, recording(plant(3000, 2)))).toBeLessThan(0.075);
  });
});
