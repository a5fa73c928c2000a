import fc from "fast-check";
import { expect, test } from "vitest";
import { schemaOf } from "../../src/data/schema.js";
import { parseDataset } from "../../src/index.js";
import { conform } from "../../src/io/conform.js";
import { casesToTrainOn } from "../../src/training/cases.js";

const cycles = (life) => Array.from({ length: life }, (_, k) => k + 1);
/** As C-MAPSS has it: unit, cycle, a constant and two sensors, with spaces at the end of each line. */
const engines = (lives) =>
  lives
    .flatMap((life, u) => cycles(life).map((t) => `${u + 1} ${t} 100.0 ${u + t / 8} ${9.5 - t / 4}  \n`))
    .join("");
const options = { remainingLife: 6, window: 3 };
const lifeOf = ({ target }) => Array.from(target.values);

test("each window's target is the cycles that its unit has left", () =>
  fc.assert(
    fc.asyncProperty(
      fc.array(fc.integer({ min: 3, max: 15 }), { minLength: 1, maxLength: 5 }),
      fc.constantFrom(true, 4),
      async (lives, remainingLife) => {
        const expected = lives.flatMap((life) =>
          cycles(life)
            .slice(2)
            .map((t) => Math.min(life - t, remainingLife === true ? 99 : 4)),
        );
        const dataset = await parseDataset(engines(lives), { remainingLife, window: 3 });
        expect([dataset.target.kind, lifeOf(dataset)]).toEqual(["numbers", expected]);
        expect(dataset.channels.map(({ name }) => name)).not.toContain("column 2");
        const inMemory = await casesToTrainOn({ curves: lives.map(cycles) }, { remainingLife, window: 3 });
        expect([inMemory.target.kind, lifeOf(inMemory)]).toEqual(["numbers", expected]);
      },
    ),
    { seed: 1, numRuns: 30 },
  ));

test("a later file has a target only where the user gives one", async () => {
  const schema = schemaOf(await parseDataset(engines([9, 12]), options));
  const later = engines([4, 2]);
  const bare = await parseDataset(later, { schema });
  expect([bare.ids.values, bare.target]).toEqual([["1", "1", "2"], undefined]);
  expect(lifeOf(await parseDataset(later, { schema, remainingLife: true }))).toEqual([1, 0, 0]);
  expect(lifeOf(await parseDataset(later, { schema, targets: { content: "5 \n40 \n" } }))).toEqual([
    Number.NaN,
    5,
    6,
  ]);
  await expect(parseDataset(later, { schema, targets: { content: "5\n4\n3\n" } })).rejects.toThrow(
    /2 cases.*3 targets/,
  );
  await expect(parseDataset(later, { schema, remainingLife: 9 })).rejects.toThrow(/has a cap of 6/);
  const inMemory = schemaOf(await casesToTrainOn({ curves: [cycles(9)] }, options));
  expect(lifeOf(conform({ curves: [cycles(4)], targets: [2] }, inMemory))).toEqual([Number.NaN, 2]);
});

test("a file's own column of remaining life is never an input, and is the truth in a later file", async () => {
  const fileOf = (left) =>
    [
      "unit,cycle,s,RUL",
      ...[1, 2].flatMap((u) => cycles(4).map((t) => `${u},${t},${t / 8},${left(t)}`)),
    ].join("\n");
  const dataset = await parseDataset(
    fileOf((t) => 4 - t),
    options,
  );
  expect(dataset.channels.map(({ name }) => name)).toEqual(["s"]);
  const schema = schemaOf(dataset);
  expect(
    lifeOf(
      await parseDataset(
        fileOf((t) => 6.5 - t),
        { schema },
      ),
    ),
  ).toEqual([3.5, 2.5, 3.5, 2.5]);
  expect(
    lifeOf(
      await parseDataset(
        fileOf(() => 2),
        { schema },
      ),
    ),
  ).toEqual([Number.NaN, 2, Number.NaN, 2]);
});

test("on a clock, life is counted in the usual time between rows", async () => {
  const text = ["date,s", ...[1, 2, 3, 4, 7].map((day) => `2024-01-0${day},${day / 8}`)].join("\n");
  expect(lifeOf(await parseDataset(text, { remainingLife: true, window: 2 }))).toEqual([5, 4, 3, 0]);
});

test.each([
  [engines([5]), { remainingLife: true }, /window.* is needed with `remainingLife`/],
  [engines([5]), { ...options, horizon: 2 }, /does not go with `horizon`/],
  [engines([5]), { ...options, target: "3" }, /makes the target itself/],
  [engines([5]), { ...options, remainingLife: 0 }, /true, or a number above 0/],
  ["0.5 2.5\n0.1 2.1\n0.7 2.2\n0.3 2.9\n", options, /must name the column of units/],
])("remaining life is refused where it would mean nothing (%#)", (text, given, message) =>
  expect(parseDataset(text, given)).rejects.toThrow(message),
);
