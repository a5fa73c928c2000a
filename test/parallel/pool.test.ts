import { spawnSync } from "node:child_process";
import { Worker } from "node:worker_threads";
import fc from "fast-check";
import { afterEach, describe, expect, test, vi } from "vitest";
import { InputError, OptionError } from "../../src/common/errors.js";
import { transferring, withPool } from "../../src/parallel/pool.js";
import { threadOf } from "../../src/parallel/pool-node.js";
import { countThreads, renewWorkers, startWorkersWith } from "../../src/parallel/workers.js";
import { startWorkers } from "../support/workers.js";
import { probe } from "./probe.js";

// The pool's workers run a test entry file, which serves `probe`.
startWorkersWith(() => threadOf(new Worker(new URL("probe.js", import.meta.url), { workerData: "serve" })));
afterEach(() => vi.unstubAllGlobals());

async function withStarted(threads, work, signal?) {
  await startWorkers(withPool, threads);
  return withPool(probe, { scale: 3 }, { threads, signal }, work);
}

const withThreads = (threads, work, signal?) =>
  withStarted(threads, (pool) => pool.claim() === threads && work(pool), signal);

const newCounter = () => new Int32Array(new SharedArrayBuffer(4));

async function map(pool, inputs, after?) {
  const outputs = [];
  await pool.each(
    inputs,
    (output, index) => {
      outputs[index] = output;
    },
    after,
  );
  return outputs;
}

describe.each(["with", "without"])("%s shared memory", (memory) => {
  const hideSharedMemory = () => memory === "without" && vi.stubGlobal("SharedArrayBuffer", undefined);

  test("any number of threads maps like a loop", async () => {
    hideSharedMemory();
    await fc.assert(
      fc.asyncProperty(fc.array(fc.integer()), fc.integer({ min: 1, max: 3 }), async (numbers, threads) => {
        const outputs = await withStarted(threads, (pool) =>
          map(
            pool,
            numbers.map((times) => ({ times })),
          ),
        );
        expect(outputs).toEqual(numbers.map((number) => 3 * number));
      }),
    );
  });

  test("pools that are open at once share the workers, each with its own setup", async () => {
    hideSharedMemory();
    const jobs = fc.array(
      fc.record({ scale: fc.integer(), numbers: fc.array(fc.nat(99)), isLong: fc.boolean() }),
      { maxLength: 5 },
    );
    await withStarted(3, () => {});
    await fc.assert(
      fc.asyncProperty(jobs, async (all) => {
        const run = ({ scale, numbers, isLong }) =>
          withPool({ ...probe, isLong }, { scale }, { threads: 3 }, (pool) =>
            map(
              pool,
              numbers.map((times) => ({ times })),
            ),
          );
        const { result, threads } = await countThreads(() => Promise.all(all.map(run)));
        expect(result).toEqual(all.map(({ scale, numbers }) => numbers.map((number) => scale * number)));
        expect(threads).toBeLessThanOrEqual(3);
      }),
    );
  });

  test("workers do all the work while the caller has other work", async () => {
    hideSharedMemory();
    const inputs = [{ count: true }, { count: true }, { count: true }];
    const { result, threads } = await countThreads(() =>
      withStarted(2, (pool) => map(pool, inputs, new Promise(() => {}))),
    );
    expect({ result, threads }).toEqual({ result: [1, 2, 3], threads: 2 });
  });

  test("the caller and a worker work at the same time", async () => {
    const meet = newCounter();
    hideSharedMemory();
    const threads = await withStarted(2, (pool) => map(pool, [{ meet }, { meet }]));
    expect(threads.toSorted()).toEqual(["caller", "worker"]);
  });
});

test("a worker that comes free joins work that is under way", async () => {
  const meet = newCounter();
  let late: Promise<unknown>;
  await withThreads(2, () => {
    const open = () => (input) =>
      new Promise((resolve) => setImmediate(() => resolve(probe.open({})(input))));
    late = withPool({ ...probe, open }, {}, { threads: 2 }, (pool) => map(pool, [{ meet }, { meet }]));
  });
  expect(await late).toEqual(["caller", "worker"]);
});

test("a long input on the caller holds up no other pool", async () => {
  const stuck = new AbortController();
  const run = (open, signal?) =>
    withPool({ ...probe, isLong: true, open }, { scale: 3 }, { threads: 2, signal }, (pool) =>
      map(pool, [{ times: 2 }]),
    );
  await withThreads(2, async () => {
    const first = run(() => () => new Promise(() => {}), stuck.signal);
    expect(await run(probe.open)).toEqual([6]);
    stuck.abort(new Error("Enough."));
    await expect(first).rejects.toThrow("Enough.");
  });
});

test("a renewed worker first finishes its work, and another then takes its place", async () => {
  const counts = await withThreads(2, async (pool) => {
    const first = pool.run(1, { served: true });
    renewWorkers();
    return [await first, await pool.run(1, { served: true })];
  });
  expect(counts[1]).toBe(counts[0] + 1);
  expect(await withThreads(2, (pool) => pool.run(1, { served: true }))).toBe(1);
});

test("a setup that cannot be sent fails its own pool, also when a worker comes free later", async () => {
  let late: Promise<unknown>;
  await withThreads(2, () => {
    late = withPool(probe, { scale() {} }, { threads: 2 }, (pool) => map(pool, [{}], new Promise(() => {})));
  });
  await expect(late).rejects.toMatchObject({ name: "DataCloneError" });
});

test("a failure in one pool spares the worker of another", async () => {
  await withStarted(3, () => {});
  const never = new Promise(() => {});
  const run = (input) =>
    withPool({ ...probe, isLong: true }, { scale: 3 }, { threads: 3 }, (pool) => map(pool, [input], never));
  const [failed, kept] = await Promise.allSettled([run({ fail: "exit" }), run({ times: 2 })]);
  expect([failed.status, kept]).toEqual(["rejected", { status: "fulfilled", value: [6] }]);
});

test("each thread keeps its own state, and a new pool starts afresh", async () => {
  for (let round = 0; round < 2; round++) {
    const counts = await withThreads(3, (pool) =>
      Promise.all([1, 0, 1, 2, 1].map((k) => pool.run(k, { count: true }))),
    );
    expect(counts).toEqual([1, 1, 2, 1, 3]);
  }
});

test("marked arrays move and are not copied", async () => {
  const values = Float64Array.of(1, 2);
  const output = await withThreads(2, (pool) => pool.run(1, transferring({ values }, values)));
  expect([...output]).toEqual([3, 6]);
  expect(values).toHaveLength(0);
});

test("errors keep their class and text across threads", async () => {
  const failure = (fail) => withThreads(2, (pool) => pool.run(1, { fail })).catch((error) => error);
  expect(await failure("input")).toStrictEqual(new InputError("Bad cell."));
  expect(await failure("option")).toStrictEqual(new OptionError("seed", "is odd."));
  expect(await failure("range")).toBeInstanceOf(RangeError);
  expect((await failure("exit")).message).toMatch(/exited with status 7/);
});

test("workers start no workers, and a claimed one is lent to no other pool", async () => {
  await withThreads(2, async (pool) => {
    expect(await pool.run(1, { nest: true })).toBe(1);
    expect(await withPool(probe, {}, { threads: 2 }, (inner) => inner.claim())).toBe(1);
  });
});

test("a claim first lets another pool's list have the worker, and gets it back afterwards", async () => {
  await withThreads(2, async (pool) => {
    await withPool({ ...probe, isLong: true }, { scale: 2 }, { threads: 2 }, async (other) => {
      const outputs = map(other, [{ times: 4 }], new Promise(() => {}));
      expect(pool.claim()).toBe(1);
      expect(await outputs).toEqual([8]);
    });
    expect(pool.claim()).toBe(2);
    expect(await pool.run(1, { times: 4 })).toBe(12);
  });
});

test("an abort stops a busy worker, and the next pool is whole", async () => {
  const controller = new AbortController();
  const stuck = withThreads(
    2,
    (pool) => Promise.all([pool.run(1, { spin: true }), controller.abort(new Error("Enough."))]),
    controller.signal,
  );
  await expect(stuck).rejects.toThrow("Enough.");
  expect(await withThreads(2, (pool) => pool.run(1, { times: 2 }))).toBe(6);
});

test("importing the package lets workers start, and idle ones let the process exit", () => {
  const script = `
    import "${new URL("../../dist/index.js", import.meta.url)}";
    import { withPool } from "${new URL("../../dist/parallel/pool.js", import.meta.url)}";
    const none = { name: "none", open: () => {} };
    await withPool(none, {}, { threads: 2 }, async (pool) => {
      while (pool.claim() < 2) await new Promise((resolve) => setTimeout(resolve, 5));
      console.log(pool.claim());
    });
    await withPool(none, {}, { threads: 3 }, async (pool) => pool.claim());`;
  const run = spawnSync(process.execPath, ["--input-type=module", "-e", script], {
    encoding: "utf8",
    timeout: 60_000,
  });
  expect(run).toMatchObject({ status: 0, stdout: "2\n" });
});
