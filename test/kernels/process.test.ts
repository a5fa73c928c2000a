// The built library in processes of its own, where limits and garbage collection can be set.
import { spawnSync } from "node:child_process";
import { describe, expect, test } from "vitest";

const FLAG = "--disable-wasm-trap-handler";
const url = (path) => JSON.stringify(new URL(path, import.meta.url).href);

function run(code, { gigabytes, NODE_OPTIONS = "" } = {}) {
  const input = `import { createOptimizer, loadModel, train } from ${url("../../dist/index.js")};
    import { modelKinds } from ${url("../support/model-kinds.js")};
    ${code}`;
  const node = [process.execPath, "--expose-gc", "--input-type=module"];
  const [program, ...args] = gigabytes
    ? ["sh", "-c", `ulimit -v ${gigabytes * 2 ** 20}; exec "$@"`, "sh", ...node]
    : node;
  const { stdout, stderr } = spawnSync(program, args, {
    input,
    encoding: "utf8",
    env: { NODE_OPTIONS, PATH: process.env.PATH },
  });
  return stdout.trim() || stderr;
}

test("more models and optimisers can be alive than a process may have memories, which it gets back", () => {
  const output = run(`
    const { shared } = await import(${url("../../dist/kernels/shared.js")});
    const [{ curves }, targets, options] = modelKinds()["compact model"];
    const file = (await train({ curves, targets }, { ...options, seed: 1 })).toJSON();
    let live = Array.from({ length: 14000 }, () => {
      const model = loadModel(file);
      const optimizer = createOptimizer({ bounds: [[0, 1]], method: "pso" });
      optimizer.tell(optimizer.ask().map(([x]) => x));
      return [JSON.stringify(model.predictInDetail({ curves: [curves[0]] })), model, optimizer];
    });
    const answers = new Set(live.map(([answer]) => answer)).size;
    const held = shared.size;
    live = undefined;
    for (let i = 0; i < 20 && shared.size > 2 ** 23; i++) {
      gc();
      await new Promise((resolve) => setTimeout(resolve, 10));
    }
    console.log(JSON.stringify({ answers, bounded: held <= 2 ** 28, released: shared.size <= 2 ** 23 }));`);
  expect(output).toBe(JSON.stringify({ answers: 1, bounded: true, released: true }));
});

describe.runIf(process.platform === "linux" && process.allowedNodeEnvironmentFlags.has(FLAG))(
  "under ulimit -v",
  () => {
    const FITS = `try {
    const curves = Array.from({ length: 2000 }, (_, i) => Array.from({ length: 200 }, (_, k) => Math.sin(i + k / (2 + (i % 2)))));
    const sums = [(await train({ curves, targets: curves.map((_, i) => "pq"[i % 2]) }, { threads: 8, seed: 1 })).toJSON().checksum];
    for (const [inputs, targets, options] of Object.values(modelKinds()))
      sums.push((await train({ ...inputs, targets }, { ...options, seed: 1 })).toJSON().checksum);
    console.log(sums.join());
  } catch (error) {
    console.log(error.name, error.message);
  }`;

    test("the error names a remedy", () => {
      expect(run(FITS, { gigabytes: 8 })).toMatch(
        new RegExp(`^InputError .*ulimit -v.*NODE_OPTIONS=${FLAG}`),
      );
    });

    test("with that remedy, many fits on many threads give the usual models", () => {
      const expected = run(FITS);
      expect(expected).toMatch(/^([0-9a-f]{8},?){15}$/);
      for (const gigabytes of [2, 4]) expect(run(FITS, { gigabytes, NODE_OPTIONS: FLAG })).toBe(expected);
    });
  },
);
