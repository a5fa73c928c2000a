import { mkdirSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { expect, test } from "vitest";
import { curveswarm, scratch } from "../support/cli.js";
import { count, csv, npy, numbered, read, workbook } from "./support.js";

const CASES = count(12);
const TIMES = count(8);
const label = (i: number) => (i % 2 ? "up" : "down");
const curve = (i: number) => TIMES.map((k) => (i % 2 ? k : 7 - k) + ((i * 7 + k * k) % 13) / 16);
const long = (cells: (i: number, k: number) => (string | number)[]) =>
  CASES.flatMap((i) => TIMES.map((k) => [`c${i}`, k * 2, ...cells(i, k), label(i)]));
const wide = [["id", ...numbered("v"), "label"], ...CASES.map((i) => [`c${i}`, ...curve(i), label(i)])];
const labels = csv([["name", "label"], ...CASES.map((i) => [`c${i}`, label(i)])]);

const LAYOUTS: [string, string[], Record<string, string | Uint8Array | Promise<Uint8Array>>][] = [
  ["wide.xlsx", [], { "wide.xlsx": workbook({ Data: wide }) }],
  [
    "bare.tsv",
    [],
    {
      "bare.tsv": csv(
        CASES.map((i) => [label(i), ...curve(i)]),
        "\t",
      ),
    },
  ],
  ["long.csv", [], { "long.csv": csv([["id", "time", "x", "label"], ...long((i, k) => [curve(i)[k]])]) }],
  [
    "stacked.csv",
    [],
    {
      "stacked.csv": csv([
        ["id", "time", "channel", "value", "label"],
        ...long((i, k) => ["ab"[k % 2], curve(i)[k]]),
      ]),
    },
  ],
  [
    "table.json",
    [],
    {
      "table.json": JSON.stringify(
        CASES.map((i) => ({ mass: curve(i)[0], site: "abc"[i % 3], label: label(i) })),
      ),
    },
  ],
  [
    "a.ts",
    [],
    { "a.ts": `@classLabel true up down\n@data\n${CASES.map((i) => `${curve(i)}:${label(i)}`).join("\n")}` },
  ],
  [
    "a.arff",
    [],
    {
      "a.arff": `@attribute mass real\n@attribute way {up,down}\n@data\n${csv(CASES.map((i) => [curve(i)[0], label(i)]))}`,
    },
  ],
  [
    "x.npy",
    ["--targets", "y.txt"],
    {
      "x.npy": npy("<f8", [12, 8], Float64Array.from(CASES.flatMap(curve))),
      "y.txt": CASES.map(label).join("\n"),
    },
  ],
  [
    "columns.csv",
    ["--targets", "y.csv"],
    {
      "columns.csv": csv([
        ["time", ...CASES.map((i) => `c${i}`)],
        ...TIMES.map((k) => [k, ...CASES.map((i) => curve(i)[k])]),
      ]),
      "y.csv": labels,
    },
  ],
  [
    "runs",
    ["--targets", "y.csv"],
    {
      ...Object.fromEntries(
        CASES.map((i) => [`runs/c${i}.csv`, csv([["time", "x"], ...curve(i).map((x, k) => [k, x])])]),
      ),
      "y.csv": labels,
    },
  ],
];

test.each(LAYOUTS)("%s trains a model that predicts it", async (data, flags, files) => {
  const cwd = scratch();
  for (const [path, content] of Object.entries(files)) {
    mkdirSync(dirname(join(cwd, path)), { recursive: true });
    writeFileSync(join(cwd, path), await content);
  }
  const trained = curveswarm(
    ["train", data, ...flags, "--test", data, "--seed", "1", "--out", "m.json", "--json"],
    { cwd },
  );
  expect(trained.status, trained.stderr).toBe(0);
  expect(JSON.parse(trained.stdout)).toMatchObject({ cases: 12, metrics: { accuracy: 1 } });
  const [names, ...rows] = curveswarm(["predict", "m.json", data], { cwd })
    .stdout.trim()
    .split("\n")
    .map((line) => line.split(","));
  expect(rows.map((row) => row[names.indexOf("prediction")])).toEqual(CASES.map(label));
});

test("a message names an option as a flag or as the library does, and leaves the user's text alone", async () => {
  const text = "mass,`window`\n1,2\n2,3\n3,--id\n";
  await expect(read(text)).rejects.toThrow(
    '("`window`"): "--id" is not a number. Correct it, or give `categorical: "`window`"` if',
  );
  const cwd = scratch();
  writeFileSync(join(cwd, "data.csv"), text);
  expect(curveswarm(["inspect", "data.csv"], { cwd }).stderr).toContain(
    '("`window`"): "--id" is not a number. Correct it, or give --categorical "`window`" if',
  );
});
