import { afterEach, expect, test, vi } from "vitest";
import { Random } from "../../src/common/random.js";
import { createOptimizer, loadModel, train } from "../../src/index.js";
import { cached, shared } from "../../src/kernels/shared.js";
import { SAMPLERS } from "../../src/optimize/samplers/registry.js";
import { modelKinds } from "../support/model-kinds.js";

afterEach(() => vi.restoreAllMocks());

const countMemories = () => {
  const { Memory } = WebAssembly;
  // biome-ignore lint/complexity/useArrowFunction: it is called with `new`.
  return vi.spyOn(WebAssembly, "Memory").mockImplementation(function (descriptor) {
    return new Memory(descriptor);
  }).mock.calls;
};

/** What a neighbour may do between two uses: leave NaN in the scratch, grow the memory, or fill the cache. */
const DISTURBANCES = [
  () => shared.scratch(2 ** 16).fill(Number.NaN),
  () => shared.scratch(shared.size / 8),
  () => {
    for (let i = 0; i < 70; i++) cached({}, (_, workspace) => [workspace.allocate(2 ** 20)]);
  },
];

test.each(Object.entries(modelKinds()))(
  "live copies of the %s share a memory, and no neighbour changes their answers",
  async (_, [inputs, targets, options]) => {
    const model = await train({ ...inputs, targets }, { ...options, seed: 1, threads: 1 });
    const expected = model.predictInDetail(inputs);
    const memories = countMemories();
    const copies = Array.from({ length: 30 }, () => loadModel(model.toJSON()));
    for (const copy of copies) expect(copy.predictInDetail(inputs)).toEqual(expected);
    expect(memories.length).toBeLessThan(5);
    for (const disturb of DISTURBANCES) {
      disturb();
      expect(copies[0].predictInDetail(inputs)).toEqual(expected);
    }
  },
);

test.each(["auto", "cmaes", "pso", "qpso"])(
  "live %s optimisers share a memory, and go as one alone does",
  (method) => {
    const start = () => createOptimizer({ bounds: new Array(3).fill([-2, 3]), method, seed: 1 });
    const step = (optimizer) => optimizer.tell(optimizer.ask().map((x) => Math.hypot(...x)));
    const alone = start();
    for (let round = 0; round < 20; round++) step(alone);
    const memories = countMemories();
    const many = Array.from({ length: 30 }, start);
    for (let round = 0; round < 20; round++) {
      many.forEach(step);
      DISTURBANCES[0]();
    }
    expect(memories.length).toBeLessThan(5);
    for (const optimizer of many) expect(optimizer.toJSON()).toEqual(alone.toJSON());
  },
);

test.each(["pso", "qpso", "kennedy", "cornfield"])(
  "a transient %s moves in a memory of its own, exactly as a kept one does",
  (method) => {
    for (const dimensions of [1, 6, 2001]) {
      const box = {
        lower: new Float64Array(dimensions).fill(-2),
        upper: new Float64Array(dimensions).fill(3),
      };
      const problem = { box, settings: { swarmSize: 7, topology: "ring" }, known: [], horizon: 70 };
      const [kept, transient] = [false, true].map((transient) =>
        SAMPLERS[method].startMethod({ ...problem, random: new Random(1), transient }),
      );
      for (let round = 0; round < 6; round++) {
        const points = kept.ask().slice();
        const costs = points.filter((_, k) => k % dimensions === 0).map(Math.abs);
        kept.tell(costs);
        const borrowed = vi.spyOn(shared, "scratch");
        expect(Buffer.from(transient.ask().slice().buffer).equals(Buffer.from(points.buffer))).toBe(true);
        transient.tell(costs);
        expect(borrowed).not.toHaveBeenCalled();
        borrowed.mockRestore();
        DISTURBANCES[0]();
      }
    }
  },
);
