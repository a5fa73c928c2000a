import { spawnSync } from "node:child_process";
import { Worker } from "node:worker_threads";
import fc from "fast-check";
import { afterEach, describe, expect, test, vi } from "vitest";
import { InputError, OptionError } from "../../src/common/errors.js";
import { countThreads, startWorkersWith, transferring, withPool } from "../../src/parallel/pool.js";
import { threadOf } from "../../src/parallel/pool-node.js";
import { probe } from "./probe.js";

// The pool's workers run a test entry file, which serves `probe`.
startWorkersWith(() => threadOf(new Worker(new URL("probe.js", import.meta.url), { workerData: "serve" })));
afterEach(() => vi.unstubAllGlobals());

const withThreads = (threads, work, signal) =>
  withPool(probe, { scale: 3 }, { threads, signal }, async (pool) => {
    expect(await pool.started()).toBe(threads);
    return work(pool);
  });

async function map(pool, inputs) {
  const outputs = [];
  await pool.each(inputs, (output, index) => {
    outputs[index] = output;
  });
  return outputs;
}

describe.each(["with", "without"])("%s shared memory", (memory) => {
  const hideSharedMemory = () => memory === "without" && vi.stubGlobal("SharedArrayBuffer", undefined);

  test("any number of threads maps like a loop", async () => {
    hideSharedMemory();
    await fc.assert(
      fc.asyncProperty(fc.array(fc.integer()), fc.integer({ min: 1, max: 3 }), async (numbers, threads) => {
        const outputs = await withThreads(threads, (pool) =>
          map(
            pool,
            numbers.map((times) => ({ times })),
          ),
        );
        expect(outputs).toEqual(numbers.map((number) => 3 * number));
      }),
    );
  });

  test("a spared caller leaves all the work to a worker", async () => {
    hideSharedMemory();
    const { result, threads } = await countThreads(() =>
      withPool(probe, {}, { threads: 1, sparesCaller: true }, (pool) =>
        map(pool, [{ count: true }, { count: true }]),
      ),
    );
    expect({ result, threads }).toEqual({ result: [1, 2], threads: 2 });
  });

  test("the caller and a worker work at the same time", async () => {
    const meet = new Int32Array(new SharedArrayBuffer(4));
    hideSharedMemory();
    const threads = await withThreads(2, (pool) => map(pool, [{ meet }, { meet }]));
    expect(threads.toSorted()).toEqual(["caller", "worker"]);
  });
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

test("pools do not nest, on a worker or on the caller", async () => {
  await withThreads(2, async (pool) => {
    expect(await pool.run(1, { nest: true })).toBe(1);
    expect(await withPool(probe, {}, { threads: 2 }, (inner) => inner.started())).toBe(1);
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
    console.log(await withPool({ name: "none", open: () => {} }, {}, { threads: 2 }, (pool) => pool.started()));
    await withPool({ name: "none", open: () => {} }, {}, { threads: 3 }, async () => {});`;
  const run = spawnSync(process.execPath, ["--input-type=module", "-e", script], {
    encoding: "utf8",
    timeout: 60_000,
  });
  expect(run).toMatchObject({ status: 0, stdout: "2\n" });
});

test("work that resumes on a worker's answer lets due timers run in its next pause", async () => {
  await withThreads(2, async (pool) => {
    await pool.run(1, { times: 1 });
    const timer = vi.fn();
    setTimeout(timer, 1);
    // Blocks until the timer is due.
    Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, 5);
    await new Promise((resolve) => setImmediate(resolve));
    expect(timer).toHaveBeenCalled();
  });
});
