import fc from "fast-check";
import { expect, test } from "vitest";
import { describeDataset } from "../../src/data/describe.js";
import { timeInWords, timeOf } from "../../src/data/windows/times.js";
import { InputError, parseDataset } from "../../src/index.js";

const COLUMNS = [
  (k) => `2024-0${k}-01`,
  (k) => `2024-03-0${k}T09:30:00.25+01:00`,
  (k) => `${k}/13/2024 ${k}:05 PM`,
  (k) => `2024-W0${k}`,
  (k) => `Q1 201${k}`,
  (k) => `20240${k}`,
  (k) => `${k} days 00:00:10`,
  (k) => `0${k}:15.5`,
  (k) => `PT${k}H`,
  (k) => `170000000${k}`,
];

test("times with a few wrong characters give a forecast's times or an InputError", async () => {
  const edit = fc.tuple(
    fc.nat(7),
    fc.nat(30),
    fc.nat(2),
    fc.constantFrom(..."0129-:./ +TQWZ", "", "999999999999"),
  );
  const options = fc.constantFrom({}, { sum: true }, { sum: "month" }, { absent: "zero" });
  const property = fc.asyncProperty(
    fc.constantFrom(...COLUMNS),
    fc.array(edit, { maxLength: 3 }),
    options,
    async (write, edits, extra) => {
      const times = [1, 2, 3, 4, 5, 6, 7, 8].map(write);
      for (const [row, at, cut, text] of edits) {
        const place = at % (times[row].length + 1);
        times[row] = times[row].slice(0, place) + text + times[row].slice(place + cut);
      }
      const text = `time,y\n${times.map((time, k) => `"${time}",${k}.5`).join("\n")}`;
      const dataset = await parseDataset(text, { target: "y", window: 1, horizon: 2, ...extra }).catch(
        (error) => {
          expect(error).toBeInstanceOf(InputError);
        },
      );
      if (!dataset) return;
      const [last, next] = [0, 2].map((lead) => timeOf(dataset.windows, dataset.size - 1, lead));
      expect(Number(next)).toBeGreaterThanOrEqual(Number(last));
      expect(
        `${timeInWords(next, dataset.windows)} ${describeDataset(dataset).calendar?.periods}`,
      ).not.toMatch(/NaN|undefined/);
    },
  );
  await fc.assert(property, { seed: 14, numRuns: 200 });
});
