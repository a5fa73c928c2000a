import { mkdirSync, truncateSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { describe, expect, test } from "vitest";
import { inputPaths } from "../../src/node/data-files.js";
import { readDataset } from "../../src/node/datasets.js";
import { curveswarm, scratch } from "../support/cli.js";
import { count, csv, npy, plain, readings, savedSchema } from "./support.js";

function folderOf(files: Record<string, string | Uint8Array>) {
  const folder = scratch();
  for (const [path, content] of Object.entries(files)) {
    mkdirSync(dirname(join(folder, path)), { recursive: true });
    writeFileSync(join(folder, path), content);
  }
  return folder;
}

describe("a folder", () => {
  test("has a case in each file, labelled by its subfolder", async () => {
    const folder = folderOf({
      "worn/r10.csv": "y;time;x\n7;0;5,5\n",
      "worn/r9.csv": "time,x,y\n2,3,4\n0,1,2\n",
      "worn/.hidden.csv": "?",
      "README.txt": "?",
      "photo.png": "?",
    });
    expect(plain(await readDataset(folder))).toEqual({
      channels: {
        x: [
          { t: [0, 2], values: [1, 3] },
          { t: [0], values: [5.5] },
        ],
        y: [
          { t: [0, 2], values: [2, 4] },
          { t: [0], values: [7] },
        ],
      },
      columns: {},
      target: ["worn", "worn"],
      ids: ["worn/r9.csv", "worn/r10.csv"],
    });
    expect((await readDataset(folder, { target: "y" })).target?.kind).toBe("curve");
    await expect(readDataset(folder, { target: "z" })).rejects.toThrow(/names "z".*"x", "y"/);
  });

  test("takes its targets from a second file, which may lie inside it", async () => {
    const folder = folderOf({
      "a.txt": "900 1.5\n800 2\n",
      "b.txt": "900 3\n800 4\n",
      "fat.csv": "file,fat\nb,2.5\na.txt,1.5\n",
    });
    const targets = join(folder, "fat.csv");
    const dataset = await readDataset(folder, { targets });
    expect(plain(dataset)).toMatchObject({
      channels: { curve: [{ t: [800, 900], values: [2, 1.5] }, { values: [4, 3] }] },
      target: [1.5, 2.5],
    });
    expect(inputPaths(folder)).toContain(join(folder, "a.txt"));
    const one = await readDataset(join(folder, "a.txt"), { schema: savedSchema(dataset) });
    expect(plain(one).channels.curve).toEqual([{ t: [800, 900], values: [2, 1.5] }]);
  });

  test("may hold a column, a row or an array in each file", async () => {
    const folder = folderOf({
      "1/a.csv": "3\n1\n2\n",
      "1/b.csv": "3,1,2\n",
      "2/c.npy": npy("<f8", [3], Float64Array.of(3, 1, 2)),
    });
    expect(plain(await readDataset(folder)).channels.curve).toEqual(
      count(3).map(() => ({ t: [0, 1, 2], values: [3, 1, 2] })),
    );
    expect(plain(await readDataset(folder, { task: "regress" })).target).toEqual([1, 1, 2]);
  });

  test.each([
    [{ "a/1.csv": "time,x\n0,1\n", "a/2.csv": "time,z\n0,1\n" }, /a\/1.csv has "x" and a\/2.csv has "z"/],
    [{ "a/1.csv": "time,x\n0,1\n1,oops\n" }, /1.csv, line 3, column 2/],
    [{ "a/1.csv": "3,25\n1,5\n2,75\n" }, /"decimal" must be/],
    [{ "a/photo.png": "" }, /holds no data files/],
  ])("%j is refused", async (files, message) => {
    await expect(readDataset(folderOf(files))).rejects.toThrow(message);
  });
});

test.each([
  ["big.csv", 2_000_000_001, /limit of 2,000,000,000 bytes/],
  ["big.json", 500_000_001, /limit of 500,000,000 bytes/],
  ["big.xlsx", 100_000_001, /limit of 100,000,000 bytes/],
])("%s is refused by its size, unread", async (name, size, message) => {
  const path = join(scratch({ [name]: "" }), name);
  truncateSync(path, size);
  await expect(readDataset(path)).rejects.toThrow(message);
});

describe("inspect", () => {
  const visits =
    "id,time,age,bili,note,outcome\np1,0,50,1.5,a,died\np1,30,50,,b,died\np1,95,50,3,a,died\np2,10,61,2,a,lived\n";

  test("gives the cases, channels, classes and each column's role", () => {
    const { status, stdout } = curveswarm(["inspect", "-", "--json"], { input: visits });
    expect(status).toBe(0);
    const summary = JSON.parse(stdout);
    expect(summary).toMatchObject({
      layout: "long",
      cases: 2,
      channels: [{ name: "bili", length: { min: 1, max: 3 }, time: { start: 0, end: 95 }, gaps: 1 }],
      task: "classify",
      classes: [
        { label: "died", cases: 1 },
        { label: "lived", cases: 1 },
      ],
    });
    expect(summary.columns.map(({ role }: { role: string }) => role)).toEqual([
      "id",
      "time",
      "number",
      "curve",
      "unused",
      "target",
    ]);
  });

  test("says the same in words, and describes a recording that train would ask about", () => {
    const cwd = scratch({
      "visits.csv": visits,
      "log.csv": "timestamp,heat,label\n2024-01-01,1,a\x07\n2024-01-02,2,b\n",
    });
    expect(curveswarm(["inspect", "visits.csv", "--ignore", "age"], { cwd }).stdout).toMatch(
      /bili +1 to 3 +0 to 95 +1\n.*age +unused +ignored/s,
    );
    expect(curveswarm(["inspect", "log.csv"], { cwd }).stdout).toMatch(/a\\u0007 \(1\).*--window/s);
  });

  test.each([
    [["absent.csv"], /^error: Cannot read "absent.csv": no such file/],
    [["-", "--target", "result"], /^error: --target names "result", which is not in standard input/],
    [["-", "--layout", "round"], /^error: --layout must be one of/],
  ])("%j ends with one sentence and status 2", (args, message) => {
    const { status, stdout, stderr } = curveswarm(["inspect", ...args], { input: visits });
    expect([status, stdout, stderr.split("\n").length]).toEqual([2, "", 2]);
    expect(stderr).toMatch(message);
  });
});

test("train says what it read, and names a second measurement as an input", () => {
  const input = csv([
    [...count(8).map((k) => 850 + k), "fat", "protein"],
    ...count(12).map((i) => [...readings(i), i / 3, (i * i) % 5]),
  ]);
  const asked = curveswarm(["train", "-"], { input, cwd: scratch() });
  expect([asked.status, asked.stderr]).toEqual([
    2,
    expect.stringMatching(/--target must say.*"protein", "fat"/),
  ]);
  const { stderr } = curveswarm(
    ["train", "-", "--target", "fat", "--model", "process", "--iterations", "2"],
    { input, cwd: scratch() },
  );
  expect(stderr).toMatch(
    /^Read standard input: 12 cases, 1 channel of 8 readings from 850 to 857.*\n.*protein \(--ignore/,
  );
});

describe("--sum", () => {
  // Two sales a day at changing hours, of 1 and 2, from Monday 1 January to Sunday 31 March.
  const sales = count(182).map((k) => [
    new Date(Date.UTC(2024, 0, 1 + (k >> 1), 8 + 6 * (k % 2), (k * k * 7) % 300)).toISOString(),
    1 + (k % 2),
  ]);

  test.each([
    [[], "2024-04-01", 3],
    [["week"], "2024-04-01", 21],
  ])("%j forecasts the total of the next period", (period, day, total) => {
    const folder = folderOf({ "sales.csv": csv([["timestamp", "amount"], ...sales]) });
    const [data, model] = [join(folder, "sales.csv"), join(folder, "model.json")];
    const flags = ["--target", "amount", "--window", "2", "--horizon", "1", "--threads", "1", "--seed", "1"];
    expect(curveswarm(["train", data, "--sum", ...period, ...flags, "--out", model]).status).toBe(0);
    const [time, prediction] = curveswarm(["predict", model, data]).stdout.split("\n")[1].split(",");
    expect(time.slice(0, 10)).toBe(day);
    expect(Number(prediction)).toBeCloseTo(total, 3);
  });
});
