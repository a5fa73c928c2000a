import { spawnSync } from "node:child_process";
import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { loadModel } from "../../../src/index.js";
import { MAIN, scratch } from "../../support/cli.js";
import { useSwiftShader } from "../../support/gpu.js";
import { plane } from "../../training/cases.js";

const hasAdapter = await useSwiftShader("the tests of --device gpu");

const { rows, targets } = plane(50);
const TABLE = `x,z,y\n${rows.map(({ x, z }, i) => `${x},${z},${targets[i]}\n`).join("")}`;
const TRAIN =
  "train data.csv --target y --trainer pso --hidden 2 --iterations 5 --device gpu --out model.json";

/** Runs the command after the module `first`. It must exit by itself. */
function run({ first = "", flags = [], env = {} }) {
  const cwd = scratch({ "data.csv": TABLE, "first.mjs": first });
  const args = ["--import", "./first.mjs", MAIN, ...TRAIN.split(" "), ...flags];
  const options = { cwd, env: { ...process.env, ...env }, encoding: "utf8", timeout: 120_000 };
  return { ...spawnSync(process.execPath, args, options), path: (name) => join(cwd, name) };
}

test("without the package webgpu, the command says what to install", () => {
  const hook = `export const resolve = (name, context, next) => next(name === "webgpu" ? "./absent.js" : name, context)`;
  const first = `import { register } from "node:module"; register(${JSON.stringify(`data:text/javascript,${encodeURIComponent(hook)}`)});`;
  const { status, stderr, path } = run({ first });
  expect(stderr).toMatch(/^error: .*npm install webgpu/m);
  expect(status).toBe(1);
  expect(existsSync(path("model.json"))).toBe(false);
});

describe.skipIf(!hasAdapter)("--device gpu", () => {
  test("trains, cross-validates, names the adapter and exits", () => {
    const { status, stdout } = run({});
    expect(stdout).toMatch(/^GPU: .*swiftshader.* \(software\)\.\nCross-validated/m);
    expect(status).toBe(0);
    expect(JSON.parse(run({ flags: ["--json"] }).stdout).adapter).toMatch(/\(software\)$/);
  });

  test("with no adapter, says so and trains nothing", () => {
    const { status, stderr, path } = run({ env: { VK_ICD_FILENAMES: "absent.json" } });
    expect(stderr).toMatch(/^error: No GPU adapter was found/m);
    expect(status).toBe(1);
    expect([path("model.json"), path("model.interrupted.json")].filter(existsSync)).toEqual([]);
  });

  test("saves the best model so far when the device is lost", () => {
    const first = `
      import { createRequire } from "node:module";
      const { globals } = await import(createRequire(${JSON.stringify(MAIN)}).resolve("webgpu"));
      const { prototype } = globals.GPUDevice;
      const create = prototype.createCommandEncoder;
      let calls = 0;
      prototype.createCommandEncoder = function () {
        if (++calls === 4) this.destroy();
        return create.call(this);
      };`;
    const { status, stderr, path } = run({ first });
    expect(stderr).toMatch(
      /The GPU device was lost.* The best model so far is saved as model\.interrupted\.json/,
    );
    expect(status).toBe(1);
    expect(existsSync(path("model.json"))).toBe(false);
    const { training } = loadModel(readFileSync(path("model.interrupted.json"), "utf8"));
    expect(training.history).toHaveLength(3);
  });
});
