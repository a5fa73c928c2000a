import { spawn, spawnSync } from "node:child_process";
import { mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { Queue } from "bullmq";
import { Redis } from "ioredis";
import { describe, expect, test } from "vitest";
import { redisObjective, runWorker } from "../../dist/cluster/index.js";
import { minimize } from "../../dist/index.js";
import { moduleObjective } from "../../dist/node/index.js";
import { isRunning, launch, linesOf, until } from "../support/processes.js";
import { findProgram } from "../support/programs.js";
import { freePort, startRedis } from "../support/redis.js";

const space = { x: { min: -5, max: 5 } };
const SEARCH = { space, method: "pso", swarmSize: 8, seed: 1, maxEvaluations: 24 };
const FLAGS = "--space space.json --method pso --swarm-size 8 --seed 1 --max-evaluations 24 --json".split(
  " ",
);
const TRIALS = Array.from({ length: 24 }, (_, k) => k + 1);
// It notes each call, and waits while a file "hold-N" names its trial. Its cost is its argument.
const PROGRAM = "echo $1 >> calls; while [ -e hold-$1 ]; do echo $$ > held; sleep 0.05; done; echo $2";
const COMMAND = ["--", "sh", "cost.sh", "{trial}", "{x}"];
const onOneMachine = await minimize(({ x }) => x, SEARCH);
const quiet = () => {};

/** A Redis and a folder of one test's own, and ways to start searches and workers on them. */
async function cluster(context, settings) {
  const server = await startRedis(settings);
  const cwd = mkdtempSync(join(tmpdir(), "curveswarm-"));
  const leave = new AbortController();
  const workers = [];
  context.onTestFinished(async () => {
    leave.abort();
    await Promise.all(workers);
    await server.remove();
    rmSync(cwd, { recursive: true, force: true });
  });
  const path = (name) => join(cwd, name);
  writeFileSync(path("space.json"), JSON.stringify(space));
  writeFileSync(path("cost.sh"), PROGRAM);
  const start = (args, env) => launch(context, args, { cwd, env: { ...process.env, ...env } });
  const numbers = (name) =>
    linesOf(path(name))
      .map((line) => Number.parseInt(line, 10))
      .filter(Boolean)
      .sort((a, b) => a - b);
  const shared = { redis: server.url, onNotice: quiet };
  return {
    server,
    path,
    start,
    numbers,
    hold: (trial) => writeFileSync(path(`hold-${trial}`), ""),
    release: (trial) => rmSync(path(`hold-${trial}`)),
    held: () => until(() => linesOf(path("held"))[0]),
    worker: (...flags) => start(["worker", "--redis", server.url, ...flags, ...COMMAND]),
    /** A worker in a folder of its own, whose cost.sh is `program` or else absent. */
    workerWith(program, ...flags) {
      const folder = mkdtempSync(path("machine-"));
      if (program) writeFileSync(join(folder, "cost.sh"), program);
      return launch(context, ["worker", "--redis", server.url, ...flags, ...COMMAND], { cwd: folder });
    },
    search: (...flags) =>
      start(["minimize", "--redis", server.url, "--log", "log.csv", ...FLAGS, ...flags, ...COMMAND]),
    serve: (objective, options) =>
      workers.push(runWorker(objective, { ...shared, signal: leave.signal, ...options })),
    remote: (queue) => redisObjective({ ...shared, queue }),
    async ask(question) {
      const client = new Redis(server.url);
      return question(client).finally(() => client.disconnect());
    },
    async expectSameResult(search) {
      const { status, stdout } = await search.ended;
      expect(status).toBe(0);
      expect(JSON.parse(stdout)).toEqual(onOneMachine);
      expect(numbers("log.csv")).toEqual(TRIALS);
    },
  };
}

const jobKeys = (client) => client.keys("*@*");

describe.runIf(findProgram("redis-server", "the cluster tests")).concurrent("through Redis", () => {
  test("a killed worker's job runs again on another", async (context) => {
    const c = await cluster(context);
    c.hold(10);
    const [doomed, search] = [c.worker(), c.search()];
    await c.held();
    doomed.kill("SIGKILL");
    await doomed.ended;
    c.release(10);
    c.worker();
    await c.expectSameResult(search);
    expect(c.numbers("calls")).toEqual(TRIALS.toSpliced(9, 0, 10));
  });

  test("a function that blocks for longer than a job's lock runs once", async (context) => {
    const c = await cluster(context);
    const script = `
      import { appendFileSync } from "node:fs";
      import { runWorker } from "curveswarm/cluster";
      await runWorker(() => {
        appendFileSync(process.argv[2], "1\\n");
        Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, 15000);
        return 3;
      }, { redis: process.argv[1], queue: "slow" });`;
    const worker = spawn(process.execPath, [
      "--input-type=module",
      "-e",
      script,
      c.server.url,
      c.path("calls"),
    ]);
    context.onTestFinished(() => void worker.kill("SIGKILL"));
    expect((await minimize(c.remote("slow"), { space, maxEvaluations: 1 })).value).toBe(3);
    expect(c.numbers("calls")).toEqual([1]);
  });

  test("a search waits aloud for its own workers, runs each trial once and leaves no job", async (context) => {
    const c = await cluster(context);
    await c.start(["worker", "--redis", c.server.url, "--", "echo", "-99"]).says("Serving");
    const search = c.search();
    await search.says("No worker is serving");
    c.worker();
    c.worker("--jobs", "3");
    await c.expectSameResult(search);
    expect(c.numbers("calls")).toEqual(TRIALS);
    expect(await c.ask(jobKeys)).toEqual([]);
  });

  test("a worker that is told to leave hands its job back", async (context) => {
    const c = await cluster(context);
    c.hold(3);
    const [leaver, search] = [c.worker("--queue", "q"), c.search("--queue", "q")];
    const held = await c.held();
    leaver.kill("SIGTERM");
    expect((await leaver.ended).status).toBe(0);
    expect(isRunning(held)).toBe(false);
    expect(await c.ask((client) => client.llen("curveswarm:q:active"))).toBe(0);
    c.release(3);
    c.worker("--queue", "q");
    await c.expectSameResult(search);
  });

  test.for(["nothing", "an old snapshot", "everything"])("Redis restarts with %s", async (kept, context) => {
    const c = await cluster(context, () => (kept === "everything" ? ["--appendonly", "yes"] : []));
    c.hold(1);
    c.hold(12);
    const worker = c.worker();
    const search = c.search();
    await c.held();
    if (kept === "an old snapshot") await c.ask((client) => client.save());
    c.release(1);
    await until(() => c.numbers("calls").includes(12));
    await c.server.kill();
    await search.says("Lost Redis");
    c.release(12);
    await c.server.start();
    await c.expectSameResult(search);
    if (kept === "nothing") await worker.says("Redis no longer holds a trial");
  });

  test("a killed search resumes, and collects what finished meanwhile", async (context) => {
    const c = await cluster(context);
    c.hold(11);
    const worker = c.worker();
    const doomed = c.search("--checkpoint", "run.json");
    await c.held();
    doomed.kill("SIGKILL");
    await doomed.ended;
    c.release(11);
    await worker.says("Trial 16:");
    await c.expectSameResult(c.search("--checkpoint", "run.json"));
    expect(c.numbers("calls")).toEqual(TRIALS);
    expect(await c.ask(jobKeys)).toEqual([]);
  });

  test("Ctrl-C stops the search's trials on the workers, and one machine can finish it", async (context) => {
    const c = await cluster(context);
    c.hold(11);
    c.worker();
    const search = c.search("--checkpoint", "run.json");
    const held = await c.held();
    search.kill("SIGINT");
    expect((await search.ended).status).toBe(1);
    await until(async () => !isRunning(held) && (await c.ask(jobKeys)).length === 0);
    c.release(11);
    await c.expectSameResult(
      c.start(["minimize", "--log", "log.csv", "--checkpoint", "run.json", ...FLAGS, ...COMMAND]),
    );
  });

  test("Ctrl-C ends a search and a worker while Redis is away", async (context) => {
    const c = await cluster(context);
    c.hold(1);
    const both = [c.worker(), c.search()];
    await c.held();
    await c.server.kill();
    for (const one of both) await one.says("Lost Redis").then(() => one.kill("SIGINT"));
    expect(await Promise.all(both.map(async (one) => (await one.ended).status))).toEqual([0, 1]);
  });

  test("the search's time-out holds on the workers", async (context) => {
    const c = await cluster(context);
    c.hold(2);
    c.worker();
    const { stdout } = await c.search("--timeout", "2").ended;
    expect(JSON.parse(stdout)).toMatchObject({
      evaluations: 24,
      failures: 1,
      firstError: "Timed out after 2 s.",
    });
  });

  test("a worker whose program is missing leaves without spoiling the search", async (context) => {
    const c = await cluster(context);
    const search = c.search("--queue", "q");
    const broken = await c.start(["worker", "--redis", c.server.url, "--queue", "q", "--", "./absent"]).ended;
    expect(broken).toMatchObject({ status: 2, stderr: expect.stringContaining('Cannot start "./absent"') });
    c.worker("--queue", "q");
    await c.expectSameResult(search);
  });

  test.for([
    ["another script", "echo -99", []],
    ["another script in a named queue", "echo -99", ["--queue", "q"]],
    ["no script", undefined, []],
  ])("a worker with %s does not answer", async ([, program, flags], context) => {
    const c = await cluster(context);
    c.workerWith(program, ...flags);
    expect(await c.search(...flags).ended).toMatchObject({
      status: 2,
      stderr: expect.stringMatching(/"cost.sh" on .* is not the search's version.*--same-program/),
    });
    expect(c.numbers("log.csv")).toEqual([]);
  });

  test.for(["worker", "search"])("the %s can vouch for another script", async (side, context) => {
    const c = await cluster(context);
    const flags = (own) => (own === side ? ["--same-program"] : []);
    c.workerWith("echo $2", ...flags("worker"));
    await c.expectSameResult(c.search(...flags("search")));
  });

  test("a search without the program keeps to that of its first worker, also on resuming", async (context) => {
    const c = await cluster(context);
    rmSync(c.path("cost.sh"));
    const search = (budget) => c.search("--checkpoint", "run.json", "--max-evaluations", budget);
    const first = c.workerWith(PROGRAM);
    expect((await search("3").ended).status).toBe(0);
    first.kill("SIGTERM");
    await first.ended;
    const other = c.workerWith("echo -99");
    expect(await search("24").ended).toMatchObject({
      status: 2,
      stderr: expect.stringContaining('"cost.sh"'),
    });
    other.kill("SIGTERM");
    await other.ended;
    c.workerWith(PROGRAM);
    await c.expectSameResult(search("24"));
  });

  test("a script edited during a trial stops the search, and its worker serves the next", async (context) => {
    const c = await cluster(context);
    c.hold(1);
    c.worker();
    const search = c.search();
    await c.held();
    writeFileSync(c.path("cost.sh"), `${PROGRAM}\n`);
    c.release(1);
    expect(await search.ended).toMatchObject({
      status: 2,
      stderr: expect.stringContaining("changed during the trial"),
    });
    await c.expectSameResult(c.search());
  });

  test("a worker answers with its module as it is now, not as it was loaded", async (context) => {
    const c = await cluster(context);
    c.serve(moduleObjective(c.path("cost.mjs")), { queue: "q" });
    for (const cost of [1, 2]) {
      writeFileSync(c.path("cost.mjs"), `export default () => ${cost}`);
      expect((await minimize(c.remote("q"), { space, maxEvaluations: 1 })).value).toBe(cost);
    }
  });

  test.for([
    ["several objectives", ({ x }) => [x * x, (x - 2) ** 2], { objectives: 2 }, "front"],
    ["residuals", ({ x }) => ({ residuals: [x - 1, x - 3] }), {}, "standardErrors"],
  ])("%s give the same result as on one machine", async ([, objective, extra, field], context) => {
    const c = await cluster(context);
    c.serve(objective, { queue: "q" });
    const options = { space, seed: 1, maxEvaluations: 40, ...extra };
    const result = await minimize(c.remote("q"), options);
    expect(result).toHaveProperty(field);
    expect(result).toEqual(await minimize(objective, options));
  });

  test("a misnamed key ends the search, and not the worker", async (context) => {
    const c = await cluster(context);
    c.serve(({ x }) => (x > 0 ? { cost: x, constraints: [1] } : x), { queue: "q" });
    const tryAt = (x) => minimize(c.remote("q"), { space, start: { x }, maxEvaluations: 1 });
    await expect(tryAt(1)).rejects.toThrow(/unknown key "constraints".*"inequalities"/);
    expect((await tryAt(-1)).value).toBe(-1);
  });

  test("a trial on which five workers died counts as failed", async (context) => {
    const c = await cluster(context);
    const search = minimize(c.remote("q"), { space, maxEvaluations: 1 });
    const key = await until(async () => (await c.ask(jobKeys))[0]);
    // BullMQ's count of stalls. Five real deaths would take a minute.
    await c.ask((client) => client.hset(key, "stc", 5));
    c.serve(() => 1, { queue: "q" });
    expect(await search).toMatchObject({ failures: 1, firstError: "5 workers died on this trial." });
  });

  test("searches of functions share a server and a queue without mixing", async (context) => {
    const c = await cluster(context);
    const functions = {
      bowl: ([a, b]) => (a > 4 ? Infinity : { cost: a * a + b * b, inequalities: [1 - a] }),
      slope: ([a, b]) => a + b,
    };
    for (const [queue, objective] of Object.entries(functions)) c.serve(objective, { queue, concurrency: 4 });
    const searches = [
      ["bowl", 1],
      ["bowl", 1],
      ["bowl", 2],
      ["slope", 1],
    ].map(async ([queue, seed]) => {
      const options = {
        bounds: [
          [-5, 5],
          [-5, 5],
        ],
        seed,
        maxEvaluations: 150,
      };
      expect(await minimize(c.remote(queue), options)).toEqual(await minimize(functions[queue], options));
    });
    await Promise.all(searches);
  });

  test("a worker runs no job that is malformed or outside its space", async (context) => {
    const c = await cluster(context);
    const seen = [];
    c.serve(({ x }) => seen.push(x), { queue: "q", space });
    const queue = new Queue("q", {
      connection: { host: "127.0.0.1", port: c.server.port },
      prefix: "curveswarm",
    });
    for (const data of [null, "text", { version: 1, number: 1, x: { x: 1 }, command: ["echo"] }])
      await queue.add("trial", data);
    await queue.close();
    const wider = { space: { x: { min: 6, max: 7 } }, maxEvaluations: 1 };
    await expect(minimize(c.remote("q"), wider)).rejects.toThrow(
      "A worker refused trial 1: Its point is outside",
    );
    await minimize(c.remote("q"), { space, start: { x: 2 }, maxEvaluations: 1 });
    expect(seen).toEqual([2]);
  });

  test.runIf(findProgram("openssl", "the TLS test"))(
    "TLS and passwords work, and no password is shown",
    async (context) => {
      const password = "s3cr/et#word";
      const keys = mkdtempSync(join(tmpdir(), "curveswarm-"));
      context.onTestFinished(() => rmSync(keys, { recursive: true }));
      const request =
        "req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes -keyout key -out cert -subj /CN=test -addext subjectAltName=IP:127.0.0.1";
      expect(spawnSync("openssl", request.split(" "), { cwd: keys }).status).toBe(0);
      const c = await cluster(context, (port) => [
        ...["--port", 0, "--tls-port", port, "--tls-auth-clients", "no", "--requirepass", password],
        ...["--tls-cert-file", join(keys, "cert"), "--tls-key-file", join(keys, "key")],
      ]);
      const trust = { NODE_EXTRA_CA_CERTS: join(keys, "cert") };
      const url = (secret) => `rediss://:${encodeURIComponent(secret)}@127.0.0.1:${c.server.port}/2`;
      const search = (redis, env) =>
        c.start(
          [
            "minimize",
            "--redis",
            redis,
            "--log",
            "log.csv",
            "--checkpoint",
            "run.json",
            ...FLAGS,
            ...COMMAND,
          ],
          env,
        );

      const [untrusted, wrong] = [
        await search(url(password)).ended,
        await search(url("s3cr-wrong"), trust).ended,
      ];
      expect(untrusted).toMatchObject({
        status: 1,
        stderr: expect.stringContaining("self-signed certificate"),
      });
      expect(wrong).toMatchObject({ status: 1, stderr: expect.stringContaining("WRONGPASS") });
      expect((await search(url(""), trust).ended).stderr).toContain("it needs a password");
      writeFileSync(c.path("cost.sh"), `env > seen; ${PROGRAM}`);
      const worker = c.start(["worker", "--redis", url(""), ...COMMAND], {
        ...trust,
        CURVESWARM_REDIS_PASSWORD: password,
      });
      const right = search(url(password), trust);
      await c.expectSameResult(right);
      const files = ["run.json", "log.csv", "seen"].map((name) => readFileSync(c.path(name), "utf8"));
      expect(JSON.stringify([untrusted, wrong, right.output, worker.output, files])).not.toContain("s3cr");
    },
  );
});

describe.runIf(findProgram("redis-server", "the cluster tests")).concurrent("other servers", () => {
  const user = (rules) => () => ["--user", "ada", "on", ">secret", ...rules.split(" ")];
  const asUser = (c, words) =>
    c.start([...words, "--redis", c.server.url.replace("//", "//ada:secret@"), ...COMMAND]);
  const SEARCHING = ["minimize", "--log", "log.csv", ...FLAGS];

  test.for([
    ["a user without dangerous commands", user("~curveswarm:* +@all -@dangerous")],
    ["a user without INFO and CLIENT", user("~* +@all -info -client")],
    ["a server without INFO", () => [...user("~* +@all")(), "--rename-command", "INFO", ""]],
  ])("%s serves a search", async ([, settings], context) => {
    const c = await cluster(context, settings);
    const worker = asUser(c, ["worker"]);
    await worker.says("Serving");
    const search = asUser(c, SEARCHING);
    await c.expectSameResult(search);
    expect(JSON.stringify([search.output, worker.output])).not.toMatch(/NOPERM|INFO/);
  });

  test.for([
    ["~* +@all -@scripting", SEARCHING],
    ["~other:* +@all", SEARCHING],
    ["~* +@all -@hash", SEARCHING],
    ["~* +@all -@stream", SEARCHING],
    ["~* +@all -@scripting", ["worker"]],
    ["~* +@all -@blocking", ["worker"]],
    ["~* +@all -@list", ["worker"]],
  ])("a user with %s is told what is lacking", async ([rules, words], context) => {
    const { status, stderr } = await asUser(await cluster(context, user(rules)), words).ended;
    expect(stderr).toMatch(/error: Cannot use Redis at .* The ACL rules .* are enough/);
    expect(stderr).not.toContain("secret");
    expect(status).toBe(1);
  });

  test("a server that is still loading is waited for", async (context) => {
    const slowly = ["--key-load-delay", 2000, "--loading-process-events-interval-bytes", 1024];
    const c = await cluster(context, () => [...slowly, "--rdbcompression", "no"]);
    await c.ask((client) => client.mset(Array.from({ length: 2000 }, (_, k) => `${k}`.padEnd(200))));
    await c.ask((client) => client.save());
    c.hold(12);
    c.worker();
    const search = c.search();
    await c.held();
    await c.server.kill();
    await search.says("Lost Redis");
    c.release(12);
    await c.server.start();
    await c.expectSameResult(search);
    expect((await search.ended).stderr.match(/is back/g)).toHaveLength(1);
  });

  test("a cluster that is down is called so", async (context) => {
    const bus = await freePort();
    const c = await cluster(context, () => ["--cluster-enabled", "yes", "--cluster-port", bus]);
    expect(await c.search().ended).toMatchObject({
      status: 1,
      stderr: expect.stringContaining("its cluster is down"),
    });
  });

  test("a Redis Cluster serves a search, from whichever node is named", async (context) => {
    const buses = [await freePort(), await freePort()];
    const nodes = [];
    for (const [k, bus] of buses.entries()) {
      const node = await cluster(context, () => ["--cluster-enabled", "yes", "--cluster-port", bus]);
      await node.ask((client) => client.call("cluster", "addslotsrange", 8192 * k, 8192 * k + 8191));
      nodes.push(node);
    }
    const [c, other] = nodes;
    await c.ask((client) => client.call("cluster", "meet", "127.0.0.1", other.server.port, buses[1]));
    for (const { ask } of nodes) {
      while (!(await ask((client) => client.cluster("INFO"))).includes("cluster_state:ok")) await sleep(100);
    }
    const worker = c.start(["worker", "--redis", other.server.url, ...COMMAND]);
    await worker.says("Serving");
    c.hold(3);
    const search = c.search();
    await c.held();
    // Long enough for the search to miss a worker that it cannot see.
    await sleep(3500);
    c.release(3);
    await c.expectSameResult(search);
    expect((await search.ended).stderr).not.toContain("No worker");
    worker.kill("SIGTERM");
    expect((await worker.ended).stderr).not.toContain("Redis:");
  });
});

describe.runIf(findProgram("redis-server", "the cluster tests"))("an asynchronous search", () => {
  test("fills every worker's jobs", async (context) => {
    const { serve, remote } = await cluster(context);
    let [underWay, most] = [0, 0];
    // Nothing finishes until all five jobs have a trial.
    const cost = async ({ x }) => {
      most = Math.max(most, ++underWay);
      await until(() => most >= 5);
      underWay--;
      return x;
    };
    for (const concurrency of [2, 3]) serve(cost, { queue: "q", concurrency });
    const { evaluations } = await minimize(remote("q"), { ...SEARCH, swarmSize: 2, asynchronous: true });
    expect([evaluations, most]).toEqual([24, 5]);
  });

  test("goes past a slow trial, and resumes after a kill", async (context) => {
    const { hold, release, worker, search, numbers } = await cluster(context);
    const flags = ["--asynchronous", "--checkpoint", "run.json"];
    hold(3);
    worker("--jobs", "2");
    const first = search(...flags);
    await until(() => numbers("log.csv").length === 23);
    first.kill("SIGKILL");
    await first.ended;
    release(3);
    expect((await search(...flags).ended).status).toBe(0);
    expect([numbers("log.csv"), numbers("calls")]).toEqual([TRIALS, TRIALS]);
  });
});
