import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { InputError } from "../../src/common/errors.js";
import { describeDataset } from "../../src/data/describe.js";
import { parseNumber } from "../../src/data/numbers.js";
import { count, csv, curvesOf, npy, numbered, read, readings, readPlain, workbook } from "./support.js";

const number = fc.double({ noNaN: true, noDefaultInfinity: true }).map((value) => value + 0);
const decimal = fc.integer({ min: -99_999, max: 99_999 }).map((n) => n / 100);
const reading = fc.oneof(decimal, number, fc.constant(Number.NaN));
const curve = fc.tuple(fc.array(reading, { maxLength: 6 }), decimal).map(([start, last]) => [...start, last]);
const label = fc
  .string({ unit: fc.constantFrom(..."ab1 ,;\t'\"\\%#é€\n"), maxLength: 6 })
  .map((text) => `x${text}x`);
const written = (values: number[], gap: string) =>
  values.map((value) => (Number.isNaN(value) ? gap : `${value}`));

describe("what is written is read back", () => {
  test("a number, exactly", () => {
    fc.assert(
      fc.property(number, (value) => parseNumber(`${value}`) === value),
      { numRuns: 2000 },
    );
    const digits = fc.stringMatching(/^-?\d{1,12}\.\d{1,12}$/);
    fc.assert(
      fc.property(digits, (text) => parseNumber(text.replace(".", ","), ",") === Number(text)),
      { numRuns: 2000 },
    );
  });

  test("a wide file, under any separator and line end", () => {
    const row = fc.tuple(fc.array(reading, { minLength: 7, maxLength: 7 }), decimal, label);
    const rows = fc.array(row, { minLength: 1, maxLength: 8 });
    return fc.assert(
      fc.asyncProperty(
        rows,
        fc.constantFrom(",", ";", "\t", "|"),
        fc.constantFrom("\n", "\r\n", "\r"),
        async (cases, separator, end) => {
          const lines = cases.map(([start, last, text]) => [
            ...written([...start, last], ""),
            `"${text.replaceAll('"', '""')}"`,
          ]);
          const text = csv([[...numbered("v"), "label"], ...lines], separator).replaceAll("\n", end);
          const { channels, target } = await readPlain(text, { task: "classify" });
          expect(channels.v.map(({ values }) => values)).toEqual(
            cases.map(([start, last]) => [...start, last]),
          );
          expect(target).toEqual(cases.map(([, , text]) => text));
        },
      ),
    );
  });

  test("a long file, with its rows in any order", () => {
    const times = fc.uniqueArray(decimal, { minLength: 2, maxLength: 6 });
    const shuffled = fc
      .array(times, { minLength: 1, maxLength: 5 })
      .map((cases) =>
        cases.flatMap((own, i) => own.map((time) => [i, time, time * 2 + i, "ab"[i % 2]] as const)),
      )
      .chain((rows) => fc.shuffledSubarray(rows, { minLength: rows.length }));
    return fc.assert(
      fc.asyncProperty(shuffled, async (rows) => {
        const { channels, ids } = await readPlain(
          [["id", "time", "level", "label"], ...rows.map((row) => [...row])],
          { timeOrigin: "shared" },
        );
        const expected = ids?.map((id) => {
          const own = rows.filter(([i]) => `${i}` === id).sort((a, b) => a[1] - b[1]);
          return { t: own.map((row) => row[1]), values: own.map((row) => row[2]) };
        });
        expect(channels.level).toEqual(expected);
        expect(expected?.flatMap(({ t }) => t)).toHaveLength(rows.length);
      }),
    );
  });

  test("a .ts file", () =>
    fc.assert(
      fc.asyncProperty(fc.array(fc.tuple(curve, curve, decimal), { minLength: 1 }), async (cases) => {
        const lines = cases.map(([a, b, target]) => `${written(a, "?")}:${written(b, "NaN")}:${target}`);
        const { channels, target } = await readPlain(`@targetlabel true\n@data\n${lines.join("\n")}`, {
          name: "a.ts",
        });
        expect(
          count(cases.length).map((i) => [
            channels.channel1[i].values,
            channels.channel2[i].values,
            target?.[i],
          ]),
        ).toEqual(cases);
      }),
    ));

  test("an .arff file", () =>
    fc.assert(
      fc.asyncProperty(fc.array(fc.tuple(decimal, label), { minLength: 1, maxLength: 5 }), async (cases) => {
        const escaped = (text: string) => text.replace(/['\\]/g, "\\$&").replaceAll("\n", "\\n");
        const lines = cases.map(([mass, text]) => `${mass},'${escaped(text)}'`).join("\n");
        const { columns, target } = await readPlain(
          `@attribute mass numeric\n@attribute kind string\n@data\n${lines}`,
          { name: "a.arff" },
        );
        expect(columns.mass.map((mass, i) => [mass, target?.[i]])).toEqual(cases);
      }),
    ));
});

const SAMPLES: Record<string, string | Uint8Array | Promise<Uint8Array>> = {
  "wide.csv": csv([
    ["id", ...numbered("v"), "label"],
    ...count(3).map((i) => [`"s${i}"`, ...readings(i), "ab"[i % 2]]),
  ]),
  "long.csv": "id;date;x;label\n1;2024-01-02 10:00;1,5;a\n1;2024-01-03 10:00;2;a\n2;2024-02-01 09:30;3;b\n",
  "stacked.csv": "id,time,channel,value,label\n1,0,a,1,x\n1,1,a,2,x\n1,0,b,3,x\n2,0,a,4,y\n",
  "columns.csv": "Title\n\nwavelength,a,b\n1,2,3\n2,4,5\n",
  "bare.tsv": csv(
    count(3).map((i) => [i, ...readings(i)]),
    "\t",
  ),
  "a.ts":
    "@timestamps true\n@dimensions 2\n@classLabel true a b\n@data\n(0,1),(1,?):(2,3):a\n(0,2):(1,1):b\n",
  "a.arff":
    "@attribute b relational\n@attribute t numeric\n@end b\n@attribute m real\n@attribute c {a,'b'}\n@data\n'1,2\\n3,4',1,a\n{0 '1\\n2',1 2}\n",
  "a.json": '{"curves":[[1,2],{"t":[0,2],"values":[3,4]}],"rows":[{"m":1},{"m":2}],"targets":["a","b"]}',
  "records.json": '[{"time":[1,2],"x":[3,4],"m":{"a":1},"label":"a"},\n{"time":[1],"x":[5],"label":"b"}]',
  "a.npy": npy("<f4", [2, 1, 2], Float32Array.of(1, 2, 3, 4)),
  "a.xlsx": workbook({
    Data: [
      ["mass", "label"],
      [1, "a"],
      [2, "b"],
    ],
  }),
};

const edit = fc.record({
  at: fc.nat(),
  remove: fc.oneof(fc.nat(2), fc.nat(400)),
  insert: fc.oneof(
    fc.uint8Array({ maxLength: 2 }),
    fc
      .string({ unit: fc.constantFrom(..."\n\t ,;:\"'()[]{}#@-.e019?"), maxLength: 4 })
      .map((text) => Buffer.from(text)),
  ),
});

test.each(Object.keys(SAMPLES))("a damaged %s gives a sound dataset or an error of ours", async (name) => {
  const sample = Buffer.from(await SAMPLES[name]);
  await fc.assert(
    fc.asyncProperty(fc.array(edit, { minLength: 1, maxLength: 3 }), async (edits) => {
      const damaged = edits.reduce((bytes, { at, remove, insert }) => {
        const start = at % (bytes.length + 1);
        return Buffer.concat([bytes.subarray(0, start), insert, bytes.subarray(start + remove)]);
      }, sample);
      const dataset = await read(damaged, { name }).catch((error) => {
        if (!(error instanceof InputError)) throw error;
      });
      if (!dataset) return;
      expect(describeDataset(dataset).cases).toBe(dataset.size);
      for (const { t, values } of dataset.channels.flatMap(curvesOf)) {
        expect(t).toHaveLength(values.length);
        expect(t.every((time, k) => Number.isFinite(time) && (k === 0 || time > t[k - 1]))).toBe(true);
        expect(values.some((value) => Math.abs(value) === Number.POSITIVE_INFINITY)).toBe(false);
      }
    }),
    { numRuns: 150 },
  );
});
