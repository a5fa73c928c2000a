import fc from "fast-check";
import { expect, test } from "vitest";
import { packChannel } from "../../src/data/channels.js";
import { borrowReadings } from "../../src/data/readings.js";

test("borrowed readings are a curve's own, shifted and without gaps, whatever was borrowed before", () => {
  const reading = fc.option(fc.integer({ min: -9, max: 9 }), { nil: Number.NaN });
  const curves = fc.array(fc.array(reading, { maxLength: 200, size: "max" }), { minLength: 1, maxLength: 6 });
  const check = (given) => {
    const raw = given.map((values) => ({ values: Float64Array.from(values) }));
    const shifts = Float64Array.from(given.keys());
    const channel = { ...packChannel("x", raw, String), origin: shifts, offset: shifts };
    given.forEach((own, i) => {
      const present = [...own.keys()].filter((k) => !Number.isNaN(own[k]));
      const { times, values } = borrowReadings(channel, i);
      expect([...times]).toEqual(present.map((k) => k - i));
      expect([...values]).toEqual(present.map((k) => own[k] - i));
    });
  };
  fc.assert(fc.property(curves, check), { seed: 1, numRuns: 50 });
});
