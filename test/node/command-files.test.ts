import { spawnSync } from "node:child_process";
import { chmodSync, mkdirSync, rmSync, writeFileSync } from "node:fs";
import { delimiter, dirname, join } from "node:path";
import fc from "fast-check";
import { expect, onTestFinished, test, vi } from "vitest";
import { commandFiles } from "../../src/node/command-files.js";
import { presentFiles } from "../../src/optimize/evaluators/program.js";
import { scratch } from "../support/cli.js";

const BINARY = "\x7fELF and so on";
const FILES = {
  simulate: BINARY,
  run: "#!/bin/sh\n",
  bare: "echo 1",
  "sim.py": "",
  "my model.py": "",
  "a/main.py": "",
  "b/main.py": "",
  "model.c": "",
  "data.csv": "MZ,DZ\n",
  "out.txt": "",
  "tools/solver": BINARY,
  "tools/python3": BINARY,
  "venv/bin/python": BINARY,
  time: BINARY,
};

/** Works in a folder where every file is marked executable, as on a Windows share, with tools/ on PATH. */
function enterProject() {
  const [before, folder] = [process.cwd(), scratch()];
  process.chdir(folder);
  vi.stubEnv("PATH", join(folder, "tools") + delimiter + process.env.PATH);
  onTestFinished(() => {
    process.chdir(before);
    vi.unstubAllEnvs();
  });
  for (const [name, content] of Object.entries(FILES)) {
    mkdirSync(dirname(name), { recursive: true });
    writeFileSync(name, content);
    chmodSync(name, 0o755);
  }
}

test.each([
  [["./simulate", "data.csv", "out.txt", "{x}"], ["simulate"]],
  [["./simulate", "--metric", "R", "out.txt"], ["simulate"]],
  [
    ["./simulate", "--model=sim.py", "--hook", "run"],
    ["run", "sim.py", "simulate"],
  ],
  [["./time"], ["time"]],
  [["solver", "{x}"], ["solver"]],
  [["timeout", "9", "solver", "sort"], ["solver"]],
  [["python3", "-u", "sim.py", "--backend", "solver"], ["sim.py"]],
  [["venv/bin/python", "my model.py"], ["my model.py"]],
  [["python3", "-m", "a.main"], ["main.py"]],
  [
    ["python3", "{folder}/main.py"],
    ["a/main.py", "b/main.py"],
  ],
  [["env", "A=1", "sh", "bare", "out.txt"], ["bare"]],
  [
    ["sh", "-c", "python3 'my model.py' {x} <data.csv | ./run >out.txt"],
    ["my model.py", "run"],
  ],
  [["sh", "-c", "cc -DX={x} model.c -o simulate && ./simulate"], ["model.c"]],
  [["sh", "-c", "./run {x} > sim.py; python3 sim.py"], ["run"]],
  [["sh", "-c", "cd a && python3 main.py {x}"], ["main.py"]],
  [["sh", "-c", 'cd venv; cd ../tools; "$PWD"/solver {x}'], ["solver"]],
  [["sh", "-c", "$(pwd)/tools/solver {x}"], ["solver"]],
  [["sh", "-c", "D=tools; $D/solver {x}"], ["solver"]],
  [["env", "--chdir={folder}", "python3", "-m", "main", "out.txt"], ["main.py"]],
  [["sh", "-c", "PYTHONPATH=a python3 -m main"], ["main.py"]],
  [["python3", "-c", "print(1)", "out.txt"], []],
  [["sh", "-c", "true && ./bare {x} out.txt"], ["bare"]],
  [
    ["./run", "python3", "-m", "sim"],
    ["run", "sim.py"],
  ],
  [["awk", "BEGIN { print {x} }", "data.csv"], []],
])("%j is known by %j", (command, names) => {
  enterProject();
  const files = commandFiles(command)({ x: { min: 0, max: 1 }, folder: { choices: ["a", "b"] } });
  expect(Object.keys(presentFiles(files)).sort()).toEqual(names);
});

test("a named pipe is never opened, and no other argument is kept", () => {
  enterProject();
  expect(spawnSync("mkfifo", ["pipe"]).status).toBe(0);
  const files = commandFiles(["sh", "-c", "KEY=hush python3 sim.py", "pipe"])();
  expect(Object.keys(files)).toEqual(["sim.py"]);
});

test("digests are equal exactly when contents are, and a removed script has none", () => {
  enterProject();
  const files = commandFiles(["python3", "sim.py"]);
  const digest = (content) => {
    writeFileSync("sim.py", `${"#".repeat(70_000)}${content}`);
    return files()["sim.py"];
  };
  const text = fc.string({ unit: fc.constantFrom("a", "b"), maxLength: 2 });
  fc.assert(fc.property(text, text, (a, b) => (digest(a) === digest(b)) === (a === b)));
  rmSync("sim.py");
  expect(files()).toEqual({ "sim.py": null });
});
