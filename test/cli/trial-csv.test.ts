import fc from "fast-check";
import { expect, test } from "vitest";
import { headerLine, parseTrials, trialLine } from "../../src/cli/trial-csv.js";

test("trials that are written are read back", async () => {
  const number = fc.double({ noNaN: true, noDefaultInfinity: true }).map((n) => n + 0);
  const awkward = fc.constantFrom("", "=1", "-O2", 'a,"b"\r\n', " ", 2, null, true);
  const choices = fc.uniqueArray(fc.oneof(awkward, fc.stringMatching(/^[a-z;, ]*$/)), {
    minLength: 1,
    selector: String,
  });
  await fc.assert(
    fc.asyncProperty(choices, number, number, async (kinds, rate, cost) => {
      const space = { rate: { min: -1, max: 1 }, error: { choices: kinds } };
      const trials = kinds.map((kind, k) => ({
        number: k + 1,
        x: { rate, error: kind },
        ...(k % 3 === 2
          ? { feasible: false, error: 'It said "no",\ntwice.' }
          : { feasible: k % 3 === 0, cost }),
      }));
      const text = headerLine(space) + trials.map((trial) => trialLine(trial, space)).join("");
      expect(await parseTrials(text, space)).toEqual(trials);
    }),
  );
});
