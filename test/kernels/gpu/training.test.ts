import { describe, expect, onTestFinished, test, vi } from "vitest";
import { compare, crossValidate, DeviceError, gpuAdapter, loadModel, train } from "../../../src/index.js";
import { openGpu } from "../../../src/kernels/gpu/device.js";
import { TRAINER_NAMES } from "../../../src/learners/network/trainers/options.js";
import { trainAndScore } from "../../../src/training/train-and-score.js";
import { useSwiftShader } from "../../support/gpu.js";
import { plane, shareRight, waves } from "../../training/cases.js";

const hasAdapter = await useSwiftShader("the tests of training on the GPU");

const { curves, labels } = waves(60);
const data = { curves, targets: labels };
const SMALL = { hidden: 3, basisSize: 4, swarmSize: 10, iterations: 4, calibrate: false, seed: 1 };
const ON_GPU = { ...SMALL, trainer: "pso", device: "gpu" };

test.each([
  [{}, /only for a process or feed-forward network/],
  [{ model: "trees" }, /only for a process or feed-forward network/],
  [{ neurons: 4, trainer: "pso" }, /only for a process or feed-forward network/],
  [{ model: "process" }, /not for a gradient trainer/],
  [{ trainer: "lbfgs" }, /not for a gradient trainer/],
  [{ learningRate: 0.1 }, /not for a gradient trainer/],
  [{ trainer: "pso", loss: () => 0 }, /loss of your own/],
  [{ trainer: "pso", device: "cuda" }, /cpu, gpu/],
])("the GPU is refused with %o", async (options, message) => {
  await expect(train(data, { device: "gpu", ...options })).rejects.toMatchObject({
    option: "device",
    message: expect.stringMatching(message),
  });
});

test("compare refuses a device, and cpu asks for no network", async () => {
  await expect(compare(data, { device: "gpu" })).rejects.toThrow(/device/);
  const model = await train(data, { device: "cpu", model: "sliding", seed: 1 });
  expect(model.training).not.toHaveProperty("adapter");
});

describe.skipIf(!hasAdapter)("training on the GPU", () => {
  /** The loss of the best point, from the kernels that other tests hold to the plain loops. */
  async function expectAsOnCpu(input, options) {
    const { training } = await train(input, { ...options, device: "gpu" });
    const expected = (await train(input, options)).training;
    expect(training.adapter).toMatch(/swiftshader.* \(software\)$/);
    expect(training.trainer).toBe(expected.trainer);
    expect(training.history).toHaveLength(expected.history.length);
    // The processor's kernel is good to about four digits.
    for (const [i, loss] of expected.history.entries()) expect(training.history[i]).toBeCloseTo(loss, 2);
  }

  test("bfgs runs too, though its finite differences turn rounding into other steps", async () => {
    const { history } = (await train(data, { ...ON_GPU, trainer: "bfgs" })).training;
    expect(history.at(-1)).toBeLessThan(history[0]);
  });

  const searches = TRAINER_NAMES.filter((name) => !["auto", "lbfgs", "backprop", "bfgs"].includes(name));
  test.each(searches)("%s takes the steps that it takes on the CPU", (trainer) =>
    expectAsOnCpu(data, { ...SMALL, trainer }),
  );

  test.each([
    { loss: "squared", decay: 0.01, hidden: [4, 3], activation: "relu" },
    { loss: "f1" },
    { loss: "error-rate", trainer: "auto" },
    { loss: { sine: { ramp: 5 } }, trainer: "auto" },
    { model: "feedforward", basisSize: undefined, hidden: 0, maxEvaluations: 25 },
  ])("so does a swarm with %o", (options) => expectAsOnCpu(data, { ...SMALL, trainer: "pso", ...options }));

  test("a race ends near the loss of a full run, and the model predicts", async () => {
    const table = plane(3000);
    const options = { hidden: 0, trainer: "qpso", swarmSize: 10, iterations: 40, calibrate: false, seed: 1 };
    const raced = await train(table, { ...options, race: true, device: "gpu" });
    const full = await train(table, options);
    expect(raced.training.history.at(-1) / full.training.history.at(-1)).toBeLessThan(1.05);
    expect(raced.predict({ rows: [{ x: 1, z: -1 }] })[0]).toBeCloseTo(5, 0);
  });

  test("calibration and cross-validation run every fold on one device and one set of shaders", async () => {
    const { device } = await openGpu();
    const compiled = vi.spyOn(device, "createShaderModule");
    const submitted = vi.spyOn(device, "createCommandEncoder");
    onTestFinished(() => vi.restoreAllMocks());
    const options = { ...ON_GPU, hidden: 5, iterations: 30, folds: 4, threads: 4, calibrate: true };
    const model = await train(data, options);
    expect(submitted).toHaveBeenCalledTimes(5 * 30);
    expect((await crossValidate(data, options)).metrics.accuracy).toBeGreaterThan(0.8);
    expect(submitted).toHaveBeenCalledTimes(9 * 30);
    expect(compiled).toHaveBeenCalledTimes(3);
    expect(shareRight(model.predict({ curves }), labels)).toBeGreaterThan(0.8);
    expect(loadModel(JSON.stringify(model)).training.adapter).toBe((await gpuAdapter()).name);
  });

  test("two jobs may share the device at once", async () => {
    const jobs = [ON_GPU, { ...ON_GPU, hidden: 2, seed: 2 }];
    const together = await Promise.all(jobs.map((options) => train(data, options)));
    for (const [k, options] of jobs.entries())
      expect(together[k].training).toEqual((await train(data, options)).training);
  });

  /** Does `harm` to the device just before its `nth` generation. */
  async function failAt(nth, harm = (device) => device.destroy()) {
    const { device } = await openGpu();
    const create = device.createCommandEncoder.bind(device);
    let calls = 0;
    vi.spyOn(device, "createCommandEncoder").mockImplementation(() => {
      if (++calls === nth) harm(device);
      return create();
    });
    onTestFinished(() => vi.restoreAllMocks());
  }

  test.each([
    ["lost", undefined, /^The GPU device was lost/],
    [
      "given faulty work",
      (device) => device.createBuffer({ size: 4, usage: 0 }),
      /^The GPU refused the work/,
    ],
  ])(
    "a device that is %s ends training with the best model so far, and the next job works",
    async (_, harm, message) => {
      await failAt(3, harm);
      const error = await train(data, { ...ON_GPU, calibrate: true }).catch((thrown) => thrown);
      expect(error).toBeInstanceOf(DeviceError);
      expect(error.message).toMatch(message);
      const twoGenerations = await train(data, { ...ON_GPU, iterations: 2 });
      expect(error.model.training).toEqual({ ...twoGenerations.training, interrupted: true });
      expect(error.model.data.members).toEqual(twoGenerations.data.members);
    },
  );

  test("a device lost before any loss leaves no model", async () => {
    await failAt(1);
    await expect(train(data, ON_GPU)).rejects.toMatchObject({ name: "DeviceError", model: undefined });
  });

  test.each([true, false])(
    "a device lost in a fold leaves the finished fit (calibrate: %s)",
    async (calibrate) => {
      await failAt(SMALL.iterations + 2);
      const error = await trainAndScore(data, { ...ON_GPU, calibrate }).catch((thrown) => thrown);
      expect(error).toBeInstanceOf(DeviceError);
      expect(error.model.training.history).toHaveLength(SMALL.iterations);
    },
  );

  test("the user's signal stops it as on the CPU", async () => {
    const controller = new AbortController();
    const model = await train(data, {
      ...ON_GPU,
      signal: controller.signal,
      onProgress: () => controller.abort(),
    });
    expect(model.training).toMatchObject({ interrupted: true, history: [expect.any(Number)] });
  });
});
