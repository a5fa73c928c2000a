import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { Random } from "../../../src/common/random.js";
import { checked, openGpu } from "../../../src/kernels/gpu/device.js";
import { planFor } from "../../../src/kernels/gpu/plan.js";
import { scheduleFor } from "../../../src/kernels/gpu/schedule.js";
import { SwarmLosses } from "../../../src/kernels/gpu/swarm-losses.js";
import { range } from "../../../src/math/matrix.js";
import { useSwiftShader } from "../../support/gpu.js";
import { layer, problem, problems, worstError } from "./problems.js";

const hasAdapter = await useSwiftShader("the tests of the GPU's shaders");

/** 32-bit sums, and WGSL's exp and log, are good to about six digits. */
const TOLERANCE = 1e-5;

/** A kernel on a device that claims these limits, and may be given no larger buffer. */
async function withKernel(job, limits, work) {
  const gpu = { ...(await openGpu()), ...limits };
  const { device } = gpu;
  device.createBuffer = (descriptor) => {
    if (descriptor.size > gpu.bufferBytes) throw new Error(`A buffer of ${descriptor.size} bytes.`);
    return Object.getPrototypeOf(device).createBuffer.call(device, descriptor);
  };
  const kernel = await SwarmLosses.open(gpu, job).finally(() => delete device.createBuffer);
  return work(kernel).finally(() => kernel.close());
}

async function expectNaive(description, limits = {}) {
  const { job, swarm, points, naive } = problem(description);
  await withKernel(job, limits, async (kernel) => {
    const losses = await kernel.losses(points);
    expect(losses).toHaveLength(swarm.length);
    expect(worstError(losses, swarm.map(naive))).toBeLessThan(TOLERANCE);
    expect(await kernel.losses(points)).toEqual(losses);
  });
}

describe.skipIf(!hasAdapter)("a swarm's losses on the GPU", () => {
  test("match the plain loops for any layers, activations, loss and decay", () =>
    fc.assert(
      fc.asyncProperty(problems, (description) => expectNaive(description)),
      { numRuns: 16 },
    ));

  test("match them with small buffers, and with no room for weights in workgroup memory", () =>
    fc.assert(
      fc.asyncProperty(problems, fc.constantFrom(2 ** 16, 2 ** 17), (description, bufferBytes) =>
        expectNaive(description, { bufferBytes, workgroupBytes: 0 }),
      ),
      { numRuns: 8, seed: 7 },
    ));

  test.each([
    [
      "data in ten parts, and points in batches",
      { width: 3, layers: [layer(5), layer(1)], cases: 5000, points: 120 },
      2 ** 13,
    ],
    ["a full block of units in registers", { width: 128, layers: [layer(32), layer(1)], cases: 20 }],
    ["workgroups of one thread", { width: 60, layers: [layer(2, "softmax")], cases: 23 }, 1000],
    ["more weights than workgroup memory holds", { width: 1500, layers: [layer(7), layer(1)], cases: 9 }],
    ["wide layers in a row", { width: 2, layers: [layer(600), layer(40), layer(65), layer(1)], cases: 9 }],
    [
      "more classes than a workgroup counts",
      { width: 4, layers: [layer(300, "linear")], cases: 600, loss: "counts" },
    ],
    ["cross-entropy of separate outputs", { width: 4, layers: [layer(3)], cases: 50, loss: "cross-entropy" }],
    [
      "cross-entropy of many classes",
      { width: 4, layers: [layer(40, "softmax")], cases: 50, loss: "cross-entropy" },
    ],
  ])("match them with %s", (_, description, bufferBytes) =>
    expectNaive(description, bufferBytes && { bufferBytes }),
  );

  test("stay finite where weights saturate every activation", async () => {
    const layers = [layer(3, "tanh"), layer(3, "logsig"), layer(3, "softmax")];
    const { job, swarm, points, naive } = problem({ width: 2, layers, cases: 20 });
    const huge = (weights) => weights.map((weight) => weight * 2 ** 20);
    const losses = await withKernel(job, {}, (kernel) => kernel.losses(huge(points)));
    expect(worstError(losses, swarm.map(huge).map(naive))).toBeLessThan(TOLERANCE);
  });

  test.each([
    ["whole", {}],
    ["in parts and batches", { bufferBytes: 2 ** 13 }],
  ])(
    "in a race on data %s, are exact for all that beat the leader, and estimates above it for most others",
    async (_, limits) => {
      const layers = [layer(4, "tanh"), layer(2, "linear")];
      const { job, swarm, points, naive } = problem({
        width: 3,
        layers,
        cases: 6000,
        decay: 0.05,
        points: 24,
      });
      const exact = swarm.map(naive);
      const ranked = exact.toSorted((a, b) => a - b);
      const raceOrder = new Random(1).shuffle(range(0, 6000));
      await withKernel({ ...job, raceOrder }, limits, async (kernel) => {
        expect(worstError(await kernel.losses(points), exact)).toBeLessThan(TOLERANCE);
        for (const rank of [12, 12, 3]) {
          const loss = ranked[rank];
          const raced = await kernel.losses(points, { point: swarm[exact.indexOf(loss)], loss });
          const dropped = [...exact.keys()].filter((i) => Math.abs(raced[i] - exact[i]) > TOLERANCE);
          expect(dropped.length).toBeGreaterThan(0.7 * (swarm.length - rank));
          for (const i of dropped) {
            expect(Math.min(raced[i], exact[i])).toBeGreaterThan(loss);
            expect(Math.abs(raced[i] / exact[i] - 1)).toBeLessThan(0.25);
          }
        }
      });
    },
  );

  test("in a race, a judge adds up more tiles than it has threads", async () => {
    // With tiles of 64 cases, the last judge's 16 threads see 20. The point is behind only on the last four.
    const { job } = problem({ width: 4, layers: [layer(1, "linear", false)], cases: 80 * 64, points: 1 });
    job.inputs.values.fill(0).fill(0.25, 4 * 16 * 64, 4 * 20 * 64);
    job.targets.values.fill(0);
    const raceOrder = range(0, job.inputs.rows);
    const [loss] = await withKernel({ ...job, raceOrder }, { bufferBytes: 2 ** 11 }, (kernel) =>
      kernel.losses(new Float64Array(4).fill(1), { point: new Float64Array(4), loss: 0 }),
    );
    expect(loss).toBeCloseTo(4 / 20, 6);
  });

  test("a faulty shader and a lack of memory each give one line", async () => {
    const gpu = await openGpu();
    await expect(checked(gpu, () => gpu.device.createShaderModule({ code: "no shader" }))).rejects.toThrow(
      /^The GPU refused the work: .*WGSL.*\.$/,
    );
    // Dawn's own way to fail an allocation is not open to JavaScript, so the scope's answer is made up.
    const answers = [{ message: "Allocation failed.\n at somewhere" }, null, { message: "Invalid buffer." }];
    const device = { pushErrorScope() {}, popErrorScope: async () => answers.shift() };
    await expect(checked({ ...gpu, device }, () => {})).rejects.toThrow(
      /^The GPU ran out of memory: Allocation failed\.$/,
    );
  });
});

test("the largest networks that training allows, on up to ten million cases, fit WebGPU's least limits", () => {
  const limits = { bufferBytes: 2 ** 27, workgroupBytes: 2 ** 14 };
  const sizes = fc.constantFrom(1, 8, 33, 1000, 100_000);
  fc.assert(
    fc.property(
      fc.constantFrom(1, 64, 1_000_000),
      fc.array(sizes, { minLength: 1, maxLength: 4 }),
      (inputs, units) => {
        const plan = planFor(
          { inputs, layers: units.map((n) => layer(n)), loss: "squared", race: true },
          limits,
        );
        fc.pre(plan.weights <= 2_000_000);
        const cases = Math.min(1e7, Math.floor(3e8 / Math.max(inputs, plan.outputs)));
        const { batch, tiles, parts, tileBytes, scratchBytes, dispatchTiles } = scheduleFor(
          plan,
          cases,
          1e5,
          2 ** 27,
        );
        const buffers = [
          4 * (batch + 1) * plan.weights,
          8 * (batch + 1) * tiles,
          scratchBytes,
          parts[0].end * tileBytes,
        ];
        expect(Math.max(...buffers)).toBeLessThanOrEqual(limits.bufferBytes);
        expect(Math.max(batch + 1, dispatchTiles)).toBeLessThan(2 ** 16);
        expect(16 * plan.cachedVectors).toBeLessThan(limits.workgroupBytes);
      },
    ),
  );
});

test("a race's stages cover the cases, and none is judged on fewer than 512, however narrow the tiles", () =>
  fc.assert(
    fc.property(fc.constantFrom(8, 20_000, 1_000_000), fc.integer({ min: 1, max: 5000 }), (inputs, cases) => {
      const limits = { bufferBytes: 2 ** 27, workgroupBytes: 2 ** 14 };
      const plan = planFor({ inputs, layers: [layer(1)], loss: "squared", race: true }, limits);
      const { stages, tiles, tileCases } = scheduleFor(plan, cases, 30, limits.bufferBytes);
      expect([...stages.map(({ start }) => start), tiles]).toEqual([0, ...stages.map(({ end }) => end)]);
      expect(stages.length > 1).toBe(cases > 512);
      for (const { start } of stages.slice(1)) expect(start * tileCases).toBeGreaterThanOrEqual(512);
    }),
  ));
