import fc from "fast-check";
import { expect, test } from "vitest";
import { schemaOf } from "../../src/data/schema.js";
import { continuing } from "../../src/data/windows/continuation.js";
import { parseDataset } from "../../src/index.js";

const TIMES = {
  steps: (k) => `${k + 1}`,
  months: (k) => new Date(Date.UTC(2020, k)).toISOString().slice(0, 10),
  "days across a change of the clock": (k) =>
    `${new Date(Date.UTC(2023, 2, 20 + k)).toISOString().slice(0, 10)}T00:00+0${k < 7 ? 1 : 2}:00`,
};

/** The rows of some units from `from` to `to`. Those from `planned` on hold only the known input. */
function file(timeAt, units, from, to, planned = to) {
  const rows = units.flatMap((id) =>
    Array.from({ length: to - from }, (_, at) => {
      const k = from + at;
      return `${id},${timeAt(k)},${["tv", "none", "none", "flyer"][k % 4]},${k < planned ? id.charCodeAt(0) + k / 4 : ""}`;
    }),
  );
  return ["unique_id,ds,promo,y", ...rows].join("\n");
}

async function read(training, test) {
  const past = await parseDataset(training, { horizon: 3, known: "promo" });
  const later = (text) => parseDataset(text, { schema: schemaOf(past) });
  return { past, test: await later(test), later };
}

test.each(Object.entries(TIMES))(
  "a test file that goes on in %s is read as one with its history",
  (_, timeAt) =>
    fc.assert(
      fc.asyncProperty(
        fc.nat(10),
        fc.integer({ min: 3, max: 9 }),
        fc.nat(3),
        async (more, count, planned) => {
          const end = 16 + more;
          const { past, test, later } = await read(
            file(timeAt, ["a", "b", "c"], 0, end + planned, end),
            file(timeAt, ["c", "a"], end, end + count),
          );
          const { windows } = continuing(past, test);
          const whole = await later(file(timeAt, ["c", "a"], 0, end + count));
          expect(windows?.panel).toEqual(whole.windows?.panel);
          expect(windows?.rows).toEqual(whole.windows?.rows?.filter((row) => row >= end - 1));
        },
      ),
      { seed: 1, numRuns: 10 },
    ),
);

test.each([
  ["other series", ["x", "y"], 20],
  ["another run over the same times", ["a", "b"], 0],
  ["rows long after", ["a", "b"], 500],
])("%s get no history", async (_, units, from) => {
  const { past, test } = await read(
    file(TIMES.steps, ["a", "b"], 0, 20),
    file(TIMES.steps, units, from, from + 9),
  );
  expect(continuing(past, test)).toBe(test);
});
