import fc from "fast-check";
import { Matrix, solve } from "ml-matrix";
import { describe, expect, test } from "vitest";
import { Random } from "../../src/common/random.js";
import { findSeasons } from "../../src/data/seasons.js";
import { autoregress } from "../../src/tasks/forecast/local/autoregression.js";
import { cleaned } from "../../src/tasks/forecast/local/clean.js";
import { historyOf, LOCAL } from "../../src/tasks/forecast/local/local.js";

function series(count, valueAt, seed = 1) {
  const random = new Random(seed);
  const values: number[] = [];
  for (let k = 0; k < count; k++) values.push(valueAt(k, random.normal(), values));
  return Float64Array.from(values);
}
const near = (values, digits) => Array.from(values, (value: number) => expect.closeTo(value, digits));
const pattern = (length) =>
  fc.array(fc.integer({ min: 1, max: 50 }), { minLength: length, maxLength: length });

describe("local forecasters", () => {
  test.each(["seasonal naive", "exponential smoothing", "Theta"])("%s continues an exact cycle", (name) => {
    const cycles = fc.integer({ min: 2, max: 12 }).chain(pattern);
    fc.assert(
      fc.property(cycles, fc.nat(30), fc.boolean(), (cycle, extra, multiplies) => {
        const at = (k) => cycle[k % cycle.length];
        const length = 2 * cycle.length + extra;
        const forecast = LOCAL[name](historyOf(series(length, at), [cycle.length], 15, multiplies));
        expect([...forecast]).toEqual(
          near(
            series(15, (k) => at(length + k)),
            6,
          ),
        );
      }),
    );
  });

  test("follow a change of units, and of level where nothing multiplies", () => {
    const units = fc.constantFrom(1e-9, 0.5, 3e7);
    fc.assert(
      fc.property(fc.nat(), fc.integer({ min: 1, max: 80 }), units, (seed, length, unit) => {
        const values = series(length, (k, noise) => 3 * Math.sin((k * Math.PI) / 2) + 0.1 * k + noise, seed);
        const [plain, moved] = [values, values.map((value) => unit * (value + 100))].map((own) =>
          historyOf(own, [4], 6, false),
        );
        for (const name of ["exponential smoothing", "Theta", "autoregression"])
          expect([...LOCAL[name](moved).map((value) => value / unit - 100)]).toEqual(
            near(LOCAL[name](plain), 5),
          );
      }),
    );
  });

  test("Theta continues a line at half its slope, damped smoothing at more, and the autoregression at all of it", () => {
    const line = historyOf(
      series(40, (k) => 5 + 2 * k),
      [],
      3,
      false,
    );
    expect([...LOCAL.Theta(line)]).toEqual(near([84, 85, 86], 4));
    expect(LOCAL["exponential smoothing"](line)[2]).toSatisfy((value) => value > 86 && value < 89);
    expect([...LOCAL.autoregression(line)]).toEqual(near([85, 87, 89], 4));
  });

  test("intermittent demand is its chance times its size", () => {
    // Gains of 1/n make both running means until the tenth row.
    const demand = historyOf(Float64Array.of(0, 4, 0, 0, 2, 0, 0, 0, 6, 0), [], 2, false);
    expect([...LOCAL["intermittent demand"](demand)]).toEqual(near([1.2, 1.2], 12));
  });

  test("the autoregression of a long series is that of least squares, with errors that add up", () => {
    const values = series(20_000, (k, noise, y) =>
      k < 4 ? 0 : 0.5 * y[k - 1] + 0.2 * y[k - 2] + 0.3 * y[k - 4] + noise,
    );
    const rowAt = (t) => [2, 3, 4].map((lag) => values[t - lag] - values[t - 1]);
    const times = [...values.keys()].slice(4);
    const weights = solve(
      new Matrix(times.map(rowAt)),
      Matrix.columnVector(times.map((t) => values[t] - values[t - 1])),
    ).to1DArray();
    const next = rowAt(values.length).reduce((sum, x, j) => sum + weights[j] * x, values[values.length - 1]);
    const { forecast, errors } = autoregress(values, [], 2, false);
    expect(forecast[0]).toBeCloseTo(next, 2);
    expect([...errors]).toEqual(
      near(
        [1, Math.hypot(1, 0.5)].map((size) => size * Math.sqrt(2 / Math.PI)),
        1,
      ),
    );
  });
});

describe("a history", () => {
  test("gets its gaps from its season", () => {
    fc.assert(
      fc.property(
        pattern(7),
        fc.integer({ min: 8, max: 30 }),
        fc.integer({ min: 1, max: 20 }),
        (week, from, count) => {
          const whole = series(40, (k) => week[k % 7]);
          const holed = whole.slice().fill(Number.NaN, from, from + count);
          expect([...cleaned(holed, 7)]).toEqual(near(whole, 9));
        },
      ),
    );
  });

  test("loses an error code, but not the spikes of intermittent demand", () => {
    expect(cleaned(series(50, (k) => k).with(20, -9999))[20]).toBeCloseTo(20, 9);
    const demand = new Float64Array(50).with(10, 1).with(30, 500);
    expect(cleaned(demand)).toEqual(demand);
  });
});

describe("seasons", () => {
  const seasonsOf = (all, calendar: number[] = []) =>
    findSeasons({ series: all.map((own) => ({ targets: [own] })) } as never, calendar);

  test("are found beside a trend and noise", () => {
    fc.assert(
      fc.property(fc.constantFrom(4, 7, 12, 24, 52), fc.nat(), (season, seed) => {
        const cycle = series(season, (k, noise) => 4 * Math.sin((2 * Math.PI * k) / season) + noise, seed);
        expect(
          seasonsOf([
            series(12 * season + 50, (k, noise) => 0.05 * k + cycle[k % season] + 0.3 * noise, seed + 1),
          ]),
        ).toEqual([season]);
      }),
      { numRuns: 25 },
    );
  });

  test("may be several", () => {
    const load = (k, noise) =>
      (k % 168 < 120 ? 5 : 1) * Math.max(0, Math.sin((2 * Math.PI * k) / 24)) + 0.2 * noise;
    expect(seasonsOf([series(2000, load)])).toEqual([24, 168]);
  });

  test("are not found in random walks, unless the calendar has them and the data is too short to deny it", () => {
    const walks = (length, count) =>
      Array.from({ length: count }, (_, seed) =>
        series(length, (k, noise, y) => (y[k - 1] ?? 0) + noise, seed),
      );
    expect(walks(500, 30).flatMap((walk) => seasonsOf([walk]))).toEqual([]);
    expect(seasonsOf(walks(500, 100), [12])).toEqual([]);
    expect(seasonsOf(walks(20, 1), [12])).toEqual([12]);
  });
});
