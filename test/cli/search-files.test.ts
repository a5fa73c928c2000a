import { spawnSync } from "node:child_process";
import {
  cpSync,
  existsSync,
  mkdirSync,
  readdirSync,
  readFileSync,
  rmSync,
  symlinkSync,
  writeFileSync,
} from "node:fs";
import { delimiter, join } from "node:path";
import { describe, expect, test } from "vitest";
import { MAIN, scratch } from "../support/cli.js";
import { launch, linesOf, until } from "../support/processes.js";

const SPACE = '{ "x": { "min": -5, "max": 5 } }';
const PROGRAM = "#!/bin/sh\nwhile [ -e hold-$1 ]; do touch held; sleep 0.05; done; echo $2\n";
const COMMAND = ["sh", "cost.sh", "{trial}", "{x}"];
const BOTH = "--checkpoint run.json --log log.csv";
const refusal = (message) => ({ status: 2, stdout: "", stderr: expect.stringContaining(message) });

function project(files = {}) {
  const cwd = scratch({ "space.json": SPACE, "cost.sh": PROGRAM, ...files });
  const path = (name) => join(cwd, name);
  const args = (budget, flags, command = COMMAND) => [
    ...`minimize --space space.json --seed 1 --method pso --json --max-evaluations ${budget} ${flags} --`.split(
      " ",
    ),
    ...command,
  ];
  const options = {
    cwd,
    encoding: "utf8",
    env: { ...process.env, PATH: cwd + delimiter + process.env.PATH },
  };
  return {
    cwd,
    path,
    text: (name) => readFileSync(path(name), "utf8"),
    write: (name, text) => writeFileSync(path(name), text, { mode: 0o755 }),
    run: (...given) => spawnSync(process.execPath, [MAIN, ...args(...given)], options),
    /** On a disk that takes files of so many blocks of 512 bytes. */
    runWithin: (blocks, ...given) =>
      spawnSync(
        "sh",
        ["-c", `ulimit -f ${blocks}; exec "$@"`, "sh", process.execPath, MAIN, ...args(...given)],
        options,
      ),
    /** Starts a search, and waits until a file "hold-N" holds it in trial N. */
    async hold(context, ...given) {
      const search = launch(context, args(...given), options);
      await until(() => existsSync(path("held")));
      return search;
    },
  };
}

describe("a program", () => {
  test.each([
    ["cost.sh", COMMAND],
    ["simulate", ["./simulate", "{trial}", "{x}"]],
    ["simulate", ["simulate", "{trial}", "{x}"]],
    ["simulate", ["sh", "-c", "./simulate {trial} {x} | tail -n 1"]],
  ])("whose %s was edited does not resume %j", (name, command) => {
    const { run, write, text } = project();
    write(name, PROGRAM);
    run(3, BOTH, command);
    const before = [text("run.json"), text("log.csv")];
    write(name, PROGRAM.replace("$2", "7"));
    expect(run(3, BOTH, command)).toMatchObject(refusal(`another version of "${name}"`));
    expect([text("run.json"), text("log.csv")]).toEqual(before);
    write(name, PROGRAM);
    expect(run(6, BOTH, command).stdout).toBe(project().run(6, BOTH).stdout);
  });

  test.each([
    ["sub/simulate", ["sh", "-c", "cd sub && ./simulate {x}"]],
    ["sub/simulate", ["env", "-C", "sub", "./simulate", "{x}"]],
    ["sub/simulate", ["sh", "-c", "$PWD/sub/simulate {x}"]],
    ["sim.py", ["sh", "-c", "python3 -m sim {x}"]],
    ["plain", ["bash", "-o", "pipefail", "plain", "{x}"]],
  ])("is announced as %s, and its edit is found, in %j", (file, command) => {
    const { run, write, path } = project();
    const [name, start] = [file.replace("sub/", ""), file === "plain" ? "" : "#!/bin/sh\n"];
    mkdirSync(path("sub"));
    write("python3", '#!/bin/sh\nexec sh "$2.py" "$3"');
    write(file, `${start}echo $1`);
    expect(run(2, BOTH, command)).toMatchObject({
      status: 0,
      stderr: expect.stringContaining(`contents of "${name}".`),
    });
    write(file, `${start}echo 7`);
    expect(run(4, BOTH, command)).toMatchObject(refusal(`another version of "${name}"`));
  });

  test("without files is announced once", () => {
    expect(
      project()
        .run(3, BOTH, ["echo", "{x}"])
        .stderr.match(/Found no script/g),
    ).toHaveLength(1);
  });

  test.each([1, 3])("may rewrite a script left by an earlier run, with %i jobs", (jobs) => {
    const { run, write } = project({ "params.m": "left over" });
    write("gen", "#!/bin/sh\nsleep 0.02; echo $1 > $2; echo $1");
    const search = (budget) => run(budget, `${BOTH} --jobs ${jobs}`, ["./gen", "{x}", "params.m"]);
    for (const budget of [6, 7, 9]) expect(JSON.parse(search(budget).stdout).evaluations).toBe(budget);
    write("gen", "#!/bin/sh\necho 7");
    expect(search(12)).toMatchObject(refusal('another version of "gen"'));
  });

  test("whose helper is edited in the first trial is not taken to have written it", async (context) => {
    const { hold, write, path } = project({ "hold-1": "", "helper.py": "" });
    const search = await hold(context, 6, BOTH, [...COMMAND, "helper.py"]);
    write("helper.py", "edited");
    rmSync(path("hold-1"));
    expect(await search.ended).toMatchObject(refusal('"helper.py" changed during the search'));
  });

  test("that is vouched for resumes, and is from then on the checkpoint's", () => {
    const { run, write } = project();
    const moved = COMMAND.with(1, "moved.sh");
    run(3, BOTH);
    write("moved.sh", `${PROGRAM}# A comment.\n`);
    expect(run(4, BOTH, moved)).toMatchObject(refusal("--same-program"));
    expect(run(4, `${BOTH} --same-program`, moved).status).toBe(0);
    expect(run(6, BOTH, moved).stdout).toBe(project().run(6, BOTH).stdout);
    write("moved.sh", PROGRAM);
    expect(run(7, BOTH, moved)).toMatchObject(refusal('another version of "moved.sh"'));
  });

  test("that is edited during a search stops it, and no cost of the new version is kept", async (context) => {
    const { hold, run, write, path, text } = project({ "hold-3": "" });
    const search = await hold(context, 6, BOTH);
    write("cost.sh", PROGRAM.replace("$2", "-9"));
    rmSync(path("hold-3"));
    expect(await search.ended).toMatchObject(refusal('"cost.sh" changed during the search'));
    expect(linesOf(path("log.csv"))).toHaveLength(3);
    write("cost.sh", PROGRAM);
    const whole = project();
    expect([run(6, BOTH).stdout, text("log.csv")]).toEqual([
      whole.run(6, BOTH).stdout,
      whole.text("log.csv"),
    ]);
  });

  test("stays the same when its outputs or its interpreter change", () => {
    const { run, write } = project({ "cost.sh": "echo $1 >> $2; echo $1 > $3; echo $1", "out.txt": "" });
    const command = ["python3", "cost.sh", "{x}", "out.txt", "result.m"];
    for (const budget of [3, 6]) {
      write("python3", `#!/bin/sh\n# Update ${budget}\nexec sh "$@"`);
      expect(JSON.parse(run(budget, BOTH, command).stdout)).toMatchObject({
        evaluations: budget,
        failures: 0,
      });
    }
  });

  // Left by release 0.1.0 after five trials of PROGRAM. They must never be regenerated.
  test("resumes a checkpoint and log that hold no digests, and is then known", () => {
    const [{ run, write, text, cwd }, whole] = [project(), project()];
    cpSync("test/fixtures/checkpoints/command-version-1", cwd, { recursive: true });
    expect([run(9, BOTH).stdout, text("log.csv")]).toEqual([
      whole.run(9, BOTH).stdout,
      whole.text("log.csv"),
    ]);
    write("cost.sh", "echo 7");
    expect(run(9, BOTH)).toMatchObject(refusal('another version of "cost.sh"'));
  });
});

describe("a lock", () => {
  test("refuses a second search on the checkpoint or the log, under any name", async (context) => {
    const { hold, run, path, text, cwd } = project({ "hold-1": "" });
    symlinkSync("run.json", path("link.json"));
    const first = await hold(context, 6, BOTH);
    const other = ["echo", "{x}"];
    for (const flags of [BOTH, "--checkpoint link.json", "--checkpoint new.json --log ./log.csv"]) {
      expect(run(6, flags, other)).toMatchObject(refusal("is in use by another search"));
    }
    rmSync(path("hold-1"));
    const whole = project();
    expect([(await first.ended).stdout, text("log.csv")]).toEqual([
      whole.run(6, BOTH).stdout,
      whole.text("log.csv"),
    ]);
    expect(readdirSync(cwd).filter((name) => /lock|new/.test(name))).toEqual([]);
  });

  test("is free as soon as its search is killed", async (context) => {
    const { hold, run, path } = project({ "hold-3": "" });
    const doomed = await hold(context, 6, BOTH);
    doomed.kill("SIGKILL");
    await doomed.ended;
    rmSync(path("hold-3"));
    expect(run(6, BOTH).stdout).toBe(project().run(6, BOTH).stdout);
  });
});

describe("on a full disk", () => {
  test("the search fails, and the log ends with a whole row", () => {
    const [{ runWithin, text }, whole] = [project(), project()];
    whole.run(30, "--log log.csv");
    expect(runWithin(1, 30, "--log log.csv")).toMatchObject(refusal('Cannot write "log.csv"'));
    expect(text("log.csv")).toBe(
      whole
        .text("log.csv")
        .slice(0, 512)
        .replace(/[^\n]*$/, ""),
    );
  });

  test("a search with several jobs resumes with every trial in its log once", () => {
    const { run, runWithin, path } = project();
    const flags = `${BOTH} --jobs 4 --swarm-size 4`;
    expect(runWithin(8, 300, flags)).toMatchObject(refusal('Cannot write "log.csv"'));
    expect(run(300, flags).status).toBe(0);
    const numbers = linesOf(path("log.csv"))
      .slice(1)
      .map((row) => Number.parseInt(row, 10));
    expect(numbers.sort((a, b) => a - b)).toEqual(Array.from({ length: 300 }, (_, k) => k + 1));
  });

  test("a first row that was never written is written on resuming", async (context) => {
    const [{ hold, run, write, path, text }, whole] = [project({ "hold-2": "" }), project()];
    const doomed = await hold(context, 4, BOTH);
    doomed.kill("SIGKILL");
    await doomed.ended;
    write("log.csv", "");
    rmSync(path("hold-2"));
    expect([run(4, BOTH).stdout, text("log.csv")]).toEqual([
      whole.run(4, BOTH).stdout,
      whole.text("log.csv"),
    ]);
  });
});
