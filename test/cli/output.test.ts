import { spawnSync } from "node:child_process";
import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import Papa from "papaparse";
import { describe, expect, test } from "vitest";
import { MAIN, scratch } from "../support/cli.js";
import { findProgram } from "../support/programs.js";

const isLinux = process.platform === "linux";
const script = isLinux && findProgram("script", "the tests on a terminal");

/** An escape sequence, a C1 control and a right-to-left override. */
const ODD = "\x1b]0;title\x07\x9b31m\u202e";
const SHOWN = "\\u001b]0;title\\u0007\\u009b31m\\u202e";
const CONTROL = /(?!\n)[\p{Cc}\p{Bidi_Control}]/u;

const table = (count) =>
  Papa.unparse(
    Array.from({ length: count }, (_, i) => ({
      id: `case${ODD}${i}`,
      [`x${ODD}`]: (i % 2) + (i % 7) / 20,
      y: i % 2 ? `odd${ODD}` : "even",
    })),
  );

const CURVESWARM = '"$NODE" "$MAIN"';
const TRAIN = `${CURVESWARM} train a.csv --target y --id id --hidden 0 --seed 1 --threads 1`;
const PREDICT = `${CURVESWARM} predict m.json a.csv`;
const SEARCH = `${CURVESWARM} minimize --space space.json --max-evaluations 12 --seed 1`;

/** A folder with data and a search space, and ways to run shell commands in it. */
function workspace(files = {}) {
  const space = JSON.stringify({
    x: { min: 0, max: 1 },
    [`kind${ODD}`]: { choices: [`a${ODD}`, `b${ODD}`] },
  });
  const cwd = scratch({ "a.csv": table(40), "space.json": space, ...files });
  const env = { ...process.env, NODE: process.execPath, MAIN, ODD, SHELL: "/bin/sh" };
  const options = { cwd, env, encoding: "utf8", maxBuffer: 1 << 28 };
  return {
    run: (command) => spawnSync("bash", ["-o", "pipefail", "-c", command], options),
    onTerminal: (command) =>
      spawnSync(script, ["-qec", command, "/dev/null"], options).stdout.replaceAll("\r\n", "\n"),
    read: (name) => readFileSync(join(cwd, name), "utf8"),
    list: () => readdirSync(cwd).sort(),
  };
}

describe.runIf(isLinux)("a full disk", () => {
  test.each([
    ["a model", `${TRAIN} --out kept`],
    ["a report", `${TRAIN} --report kept`],
    ["predictions", `${PREDICT} --out kept`],
    ["an export", `${CURVESWARM} export m.json --format js --out kept`],
  ])("fails the write of %s, and leaves the earlier file and no other", (_, command) => {
    const { run, read, list } = workspace({ kept: "earlier" });
    const { status, stdout, stderr } = run(`${TRAIN} --out m.json &> /dev/null; ulimit -f 1; ${command}`);
    expect(stderr).toContain('error: Cannot write "kept": file too large.');
    expect([status, stdout, read("kept")]).toEqual([2, "", "earlier"]);
    expect(list()).toEqual(["a.csv", "kept", "m.json", "space.json"]);
  });

  test("stops a search at a checkpoint from which it resumes", () => {
    const { run } = workspace();
    const search = (budget) => `${SEARCH} --max-evaluations ${budget} --checkpoint c.json --json -- echo {x}`;
    expect(run(`${search(12)}; ulimit -f 1; ${search(40)}`).stderr).toContain('Cannot write "c.json"');
    expect(JSON.parse(run(search(40)).stdout).evaluations).toBe(40);
  });

  test.each([PREDICT, `${CURVESWARM} train --help`])("fails a redirected %s", (command) => {
    const { status, stderr } = workspace().run(
      `${TRAIN} --out m.json &> /dev/null; ulimit -f 1; ${command} > out`,
    );
    expect([status, stderr]).toEqual([1, "error: Cannot write standard output: file too large.\n"]);
  });
});

describe.runIf(isLinux)("standard output as a file name", () => {
  test("is added to, in order with the rest", () => {
    const { run, read } = workspace({ log: "earlier\n" });
    run(`${TRAIN} --out m.json --json > result; ${TRAIN} --out /dev/stdout --json | cat > piped`);
    run(`${TRAIN} --out /dev/stdout --json >> log; ${TRAIN} --out /dev/stdout --json > fresh`);
    const both = read("m.json") + read("result");
    expect([read("log"), read("fresh"), read("piped")]).toEqual([`earlier\n${both}`, both, both]);
  });

  test("holds a model alone, with the summary on standard error", () => {
    const { run, read } = workspace();
    run(`${TRAIN} --out m.json; ${TRAIN} --out /dev/stdout > streamed 2> said`);
    expect(read("streamed")).toBe(read("m.json"));
    expect(read("said")).toContain("Saved to /dev/stdout.");
  });

  test("gives an interrupted model the usual name", () => {
    const { run, list } = workspace();
    const train = `${TRAIN} --out /dev/fd/1 --hidden 2 --trainer pso --iterations 100000000`;
    run(`mkfifo said; ${train} 2> said & { read; kill $!; cat; } < said; wait`);
    expect(list()).toContain("model.interrupted.json");
  });

  test("waits for a slow reader", () => {
    const { run } = workspace({ "many.csv": table(10_000) });
    const predict = `${CURVESWARM} predict m.json many.csv`;
    const expected = run(`${TRAIN} --out m.json > /dev/null; ${predict}`).stdout;
    expect(expected.length).toBeGreaterThan(500_000);
    expect(run(`${predict} --out /dev/stdout | dd bs=64`).stdout).toBe(expected);
  });
});

describe.runIf(isLinux)("a closed pipe", () => {
  /** Makes descriptor 3 a pipe whose reader has already gone. */
  const CLOSED = "exec 3> >(true); wait $!;";

  test("does not end training before its model and report are saved", () => {
    const { run, list } = workspace();
    expect(run(`${CLOSED} ${TRAIN} --out m.json --report r.html >&3 2>&3`).status).toBe(0);
    expect(run(`${CLOSED} ${TRAIN} --out /dev/stdout --report s.html >&3 2>&3`).status).toBe(0);
    expect(list()).toEqual(["a.csv", "m.json", "r.html", "s.html", "space.json"]);
  });

  test("does not end a search before its log and report are saved", () => {
    const { run, read } = workspace();
    const files = "--checkpoint c.json --log log.csv --report r.html";
    expect(run(`${CLOSED} ${SEARCH} ${files} -- echo {x} >&3 2>&3`).status).toBe(0);
    expect(read("log.csv").trimEnd().split("\n")).toHaveLength(13);
    expect(read("r.html")).toContain("</html>");
  });

  test("hides no failure", () => {
    const { run } = workspace();
    expect(run(`${CLOSED} ${SEARCH} -- false >&3 2>&3`).status).toBe(1);
    expect(run(`${CLOSED} ${TRAIN} --out /dev/fd/3`).stderr).toContain(
      'Cannot write "/dev/fd/3": broken pipe.',
    );
  });

  test("ends predict quietly", () => {
    const { run } = workspace({ "many.csv": table(10_000) });
    const predict = `${CURVESWARM} predict m.json many.csv`;
    const { status, stdout, stderr } = run(`${TRAIN} --out m.json &> /dev/null; ${predict} | head -c 13`);
    expect([status, stdout, stderr]).toEqual([0, "id,prediction", ""]);
  });
});

describe.runIf(isLinux)("control characters", () => {
  /** Whole escape sequences are dropped from a program's text, so it prints single controls. */
  const FAILING = `sh -c 'echo "a\x07\b\u202e" >&2; exit 3'`;

  test.each([
    ["a file name", `${CURVESWARM} inspect "$ODD.csv"`],
    ["a flag", `${CURVESWARM} inspect a.csv "--$ODD"`],
    ["columns and labels", `${CURVESWARM} inspect a.csv --target y`],
    ["an export's layout", `${TRAIN} --out m.json && ${CURVESWARM} export m.json --out m.onnx`],
    ["choices", `${SEARCH} -- echo {x}`],
    ["a program's error", `${SEARCH} -- ${FAILING}`],
  ])("in %s are spelt out in messages, piped or not", (_, command) => {
    const { stdout, stderr } = workspace().run(command);
    expect(stdout + stderr).toContain("\\u202e");
    expect(stdout + stderr).not.toMatch(CONTROL);
  });

  test("stay exact in CSV and JSON that is piped or saved", () => {
    const { run, read } = workspace();
    const { stdout } = run(`${TRAIN} --out m.json > /dev/null; ${PREDICT} --out p.csv; ${PREDICT}`);
    expect(Papa.parse(stdout, { header: true }).data[1]).toMatchObject({
      id: `case${ODD}1`,
      prediction: `odd${ODD}`,
    });
    expect(read("p.csv")).toBe(stdout);
    expect(run(`${SEARCH} --json -- echo {x}`).stdout).toContain(JSON.stringify(`kind${ODD}`));
  });

  test.runIf(script)("are spelt out in CSV and JSON on a terminal", () => {
    const { run, onTerminal } = workspace();
    run(`${TRAIN} --out m.json`);
    for (const flags of ["", "--out /dev/stdout", "--out /dev/tty"]) {
      const shown = onTerminal(`${PREDICT} ${flags}`);
      expect(shown).toContain(`odd${SHOWN}`);
      expect(shown).not.toMatch(CONTROL);
    }
    const inspect = `${CURVESWARM} inspect a.csv --target y --json`;
    const shown = onTerminal(inspect);
    expect(shown).not.toMatch(CONTROL);
    expect(JSON.parse(shown)).toEqual(JSON.parse(run(inspect).stdout));
  });

  test.runIf(script)("of the progress bar still reach a terminal", () => {
    const shown = workspace().onTerminal(`stty cols 100; ${SEARCH} -- echo {x}`);
    expect(shown).toContain("░");
    expect(shown).toContain("\r\x1b[KThe command has no");
    expect(shown.replaceAll(SHOWN, "")).not.toContain("\\u");
    expect(shown).not.toContain("\x9b");
  });
});
