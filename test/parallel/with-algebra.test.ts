import { afterEach, expect, test, vi } from "vitest";
import { withAlgebra } from "../../src/parallel/with-algebra.js";
import { renewWorkers } from "../../src/parallel/workers.js";

vi.mock("../../src/parallel/workers.js");
vi.useFakeTimers();
afterEach(() => {
  vi.runAllTimers();
  vi.clearAllMocks();
});

const using = (bytes) =>
  withAlgebra(async (algebra) => {
    algebra.workspace.reserve(bytes);
    return algebra;
  });

test("a memory serves for as long as it is needed, and small work does not keep a large one", async () => {
  const large = await using(2 ** 24);
  for (const bytes of [2 ** 24, 2 ** 23, 64]) {
    vi.advanceTimersByTime(6000);
    expect(await using(bytes)).toBe(large);
  }
  vi.advanceTimersByTime(6000);
  expect(await using(64)).not.toBe(large);
});

test("work at the same time gets another memory, and later work the largest", async () => {
  const [small, large] = await Promise.all([using(64), using(2 ** 20)]);
  expect(small).not.toBe(large);
  expect(await using(64)).toBe(large);
});

test("a shared memory whose work failed is not lent again, and the workers let go of it", async () => {
  const first = await using(64);
  const failing = withAlgebra(async ({ workspace }) => {
    workspace.reserveAll({ shared: true });
    throw new Error("Enough.");
  });
  await expect(failing).rejects.toThrow("Enough.");
  expect(renewWorkers).toHaveBeenCalledOnce();
  expect(await using(64)).not.toBe(first);
});
