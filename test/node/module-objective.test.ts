import { spawnSync } from "node:child_process";
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { expect, test } from "vitest";
// The built package, because threads run one of its files.
import { minimize } from "../../dist/index.js";
import { moduleObjective } from "../../dist/node/index.js";
import { scratch } from "../support/cli.js";

const moduleOf = (source) => join(scratch({ "cost.mjs": source }), "cost.mjs");
const options = {
  bounds: [
    [-5, 5],
    [-5, 5],
  ],
  seed: 1,
  maxEvaluations: 300,
};

test("threads give the result of the plain function", async () => {
  const url = pathToFileURL(
    moduleOf("export const cost = async ([a, b]) => ({ cost: a * a + b, inequalities: [1 - b] });"),
  );
  const expected = await minimize((await import(url)).cost, options);
  for (const concurrency of [1, 3]) {
    expect(await minimize(moduleObjective(url, "cost"), { ...options, concurrency })).toEqual(expected);
  }
});

test("a throw, a NaN, a crash and an endless loop each fail one trial", async () => {
  const path = moduleOf(`export default (x, { trial }) => {
    if (trial === 1) throw new Error("Diverged.");
    if (trial === 2) return NaN;
    if (trial === 3) process.exit(9);
    if (trial === 4) return new Promise(() => setTimeout(() => { throw new Error("Late."); }));
    while (trial === 5);
    return trial;
  }`);
  const errors = [];
  const onTrial = ({ number, error }) => errors.splice(number - 1, 0, error);
  const result = await minimize(moduleObjective(path), {
    ...options,
    maxEvaluations: 6,
    concurrency: 1,
    timeout: 1,
    onTrial,
  });
  expect(result).toMatchObject({ evaluations: 6, failures: 5, value: 6 });
  expect(errors).toEqual([
    "Diverged.",
    "The cost is NaN, not a finite number.",
    "The thread exited with status 9.",
    "Late.",
    "Timed out after 1 s.",
    undefined,
  ]);
});

test("a signal stops threads that never yield", async () => {
  const objective = moduleObjective(moduleOf("export default () => { for (;;); }"));
  const result = await minimize(objective, { ...options, signal: AbortSignal.timeout(200) });
  expect(result).toMatchObject({ evaluations: 0, stopReason: "signal" });
});

test("a module that cannot be used ends the search", async () => {
  const search = (path) => minimize(moduleObjective(path), options);
  await expect(search("absent.mjs")).rejects.toThrow(
    /Cannot load the objective "absent.mjs": there is no such file/,
  );
  await expect(search(moduleOf("export const f = 1;"))).rejects.toThrow('"default" is not a function');
  await expect(search(moduleOf("export default ("))).rejects.toThrow("Cannot load the objective");
  expect(() => moduleObjective(() => 1)).toThrow("a function cannot be sent to a thread");
});

test("a checkpoint of an edited module resumes only when vouched for", async () => {
  const path = moduleOf("export default () => 1");
  const saved = [];
  const onCheckpoint = (take) => saved.push(take());
  await minimize(moduleObjective(path), { ...options, maxEvaluations: 2, onCheckpoint });
  writeFileSync(path, "export default () => 1.0");
  const resume = (more) =>
    minimize(moduleObjective(path), { resume: saved.at(-1), maxEvaluations: 4, ...more });
  await expect(resume()).rejects.toThrow('another version of "cost.mjs"');
  expect(await resume({ sameProgram: true })).toMatchObject({ evaluations: 4, value: 1 });
});

test("a script given by -e can use threads, and exits afterwards", () => {
  const script = `
    import { minimize } from "curveswarm";
    import { moduleObjective } from "curveswarm/node";
    const objective = moduleObjective(process.argv[1]);
    process.stdout.write(String((await minimize(objective, { bounds: [[0, 1]], maxEvaluations: 9 })).value));`;
  const args = ["--input-type=module", "-e", script, moduleOf("export default () => 42")];
  expect(spawnSync(process.execPath, args, { encoding: "utf8", timeout: 60_000 })).toMatchObject({
    status: 0,
    stdout: "42",
  });
});
