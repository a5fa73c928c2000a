import { expect, test } from "vitest";
import { train } from "../../src/index.js";
import { conform } from "../../src/io/conform.js";
import { toDataset } from "../../src/io/memory.js";
import { count, plain, read, savedSchema } from "./support.js";

const rows = count(30).map((i) => ({
  heat: (i * 7) % 11,
  when: new Date(Date.UTC(1970, 0, 1 + i)),
  load: 2e9 + i,
}));
const file = [
  ["heat", "when", "load", "label"],
  ...rows.map(({ heat, when, load }, i) => [heat, when.toISOString(), load + (i % 3) / 2, "ok"]),
];
const namesOf = ({ columns }) => columns.map(({ name }) => name);

test("a model knows which inputs were dates, whatever their size", async () => {
  const schema = savedSchema(toDataset({ rows, targets: count(30) }));
  expect(schema.columns.map(({ dated }) => dated)).toEqual([undefined, true, undefined]);
  const later = { heat: 1, when: "1970-01-03", load: 2e9 };
  expect(plain(conform({ rows: [later] }, schema)).columns.when).toEqual([172_800]);
  expect(plain(await read("heat,when,load\n1,1970-01-03,2\n", { schema })).columns.when).toEqual([172_800]);
  expect(() => conform({ rows: [{ ...later, load: "2024-01-03" }] }, schema)).toThrow(
    /"load".*must be a number/,
  );
});

test("a detector takes no dates, since every later one would be novel", async () => {
  expect(namesOf(await read(file))).toEqual(["heat", "when", "load"]);
  expect(namesOf(await read(file, { task: "novelty" }))).toEqual(["heat", "load"]);
  for (const cases of [{ rows }, await read(file)]) {
    const { schema } = await train(cases, { task: "novelty", seed: 1, threads: 1 });
    expect(namesOf(schema)).toEqual(["heat", "load"]);
  }
});
