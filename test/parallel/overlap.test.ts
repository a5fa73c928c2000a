import fc from "fast-check";
import { expect, test } from "vitest";
import "../../dist/index.js";
import { overlap } from "../../dist/parallel/overlap.js";

const turns = async (count) => {
  for (let k = 0; k < count; k++) await new Promise((resolve) => setImmediate(resolve));
};
const threads = fc.constantFrom(1, 4);

test("jobs see the earlier results in order, whenever they end, and run at once only with threads", async () => {
  await fc.assert(
    fc.asyncProperty(
      fc.array(fc.tuple(fc.nat(4), fc.boolean()), { minLength: 1 }),
      threads,
      async (plans, threads) => {
        let [running, most] = [0, 0];
        const jobs = plans.map(([delay, waits], k) => async (earlier) => {
          most = Math.max(most, ++running);
          while (threads > 1 && most < plans.length) await turns(1);
          await turns(delay + 1);
          if (waits) expect(await earlier).toEqual([...plans.keys()].slice(0, k));
          running--;
          return k;
        });
        expect(await overlap(jobs, threads)).toEqual([...plans.keys()]);
        expect(most).toBe(threads === 1 ? 1 : plans.length);
      },
    ),
  );
});

test("the first job's error is thrown, and only once no job is running", async () => {
  await fc.assert(
    fc.asyncProperty(fc.array(fc.nat(4), { minLength: 1 }), threads, async (delays, threads) => {
      let running = 0;
      const jobs = delays.map((delay, k) => async () => {
        running++;
        await turns(delay);
        running--;
        throw new Error(`Job ${k}.`);
      });
      await expect(overlap(jobs, threads)).rejects.toThrow("Job 0.");
      expect(running).toBe(0);
    }),
  );
});
