import fc from "fast-check";
import { expect, test } from "vitest";
import { Random } from "../../dist/common/random.js";
import { curveAt, subset } from "../../dist/data/dataset.js";
import { windowsWithoutOutliers } from "../../dist/data/windows/select.js";
import "../../dist/index.js";
import { range } from "../../dist/math/matrix.js";
import { withPool } from "../../dist/parallel/pool.js";
import { countThreads } from "../../dist/parallel/workers.js";
import { fitDesign } from "../../dist/tasks/forecast/fit-design.js";
import { arraysOf, entriesOf } from "../../dist/tasks/forecast/table.js";
import { tableOnThreads } from "../../dist/tasks/forecast/table-on-threads.js";
import { casesToTrainOn } from "../../dist/training/cases.js";
import { startWorkers } from "../support/workers.js";

const list = (length, make) => Array.from({ length }, (_, t) => make(t));
const bytesOf = (entries) => Buffer.concat(arraysOf(entries).map(({ buffer }) => Buffer.from(buffer)));

test("a table that threads make in pieces is the one that is made whole", async () => {
  const random = new Random(1);
  const curves = [900, 30, 1400].map((length) => {
    const price = list(length, () => random.uniform());
    const sales = list(length, (t) => (t % 97 === 5 ? null : 9 + Math.sin(t) - price[t] + random.uniform()));
    return { values: { sales, price, visits: list(length, () => random.normal()) } };
  });
  const all = await casesToTrainOn({ curves }, { target: "sales", known: "price", horizon: 3 });
  const design = await fitDesign(all, 0);
  // Origins have from none to three rows.
  const wanted = range(0, 3 * all.size).filter(() => random.uniform() < 0.7);
  const rows = { cases: wanted.map((r) => Math.floor(r / 3)), leads: wanted.map((r) => r % 3) };
  await startWorkers(withPool, 2);
  const { result, threads } = await countThreads(() => tableOnThreads(design, all, rows, { threads: 2 }));
  const { dataset, design: own, cases, leads, ...entries } = result;
  expect(threads).toBe(2);
  expect(bytesOf(entries).equals(bytesOf(entriesOf(design, all)(rows)))).toBe(true);
});

test("exactly the windows that hold an error code are left out, in any order of cases", async () => {
  const places = fc.array(fc.integer({ min: 0, max: 999 }), { maxLength: 3 });
  const property = fc.asyncProperty(
    places,
    fc.integer({ min: 1, max: 30 }),
    fc.boolean(),
    async (codes, window, shuffles) => {
      const curves = [list(1000, (t) => (codes.includes(t) ? -9999 : Math.sin(t)))];
      const cut = await casesToTrainOn({ curves }, { task: "novelty", window });
      const order = range(0, cut.size);
      const dataset = subset(cut, shuffles ? new Random(window).shuffle(order) : order);
      expect(await windowsWithoutOutliers(dataset)).toEqual(
        range(0, cut.size).filter((i) => !curveAt(dataset.channels[0], i).values.includes(-9999)),
      );
    },
  );
  await fc.assert(property, { numRuns: 30 });
});
