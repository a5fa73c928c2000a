import { type ChildProcess, spawn } from "node:child_process";
import { once } from "node:events";
import { mkdtempSync, rmSync } from "node:fs";
import { createServer } from "node:net";
import { tmpdir } from "node:os";
import { join } from "node:path";

/** A loopback port that was open a moment ago, and is now closed. */
export async function freePort(): Promise<number> {
  const server = createServer().listen(0, "127.0.0.1");
  await once(server, "listening");
  const { port } = server.address();
  await once(server.close(), "close");
  return port;
}

/** Starts a private Redis on loopback. `settings` gives further flags for the port chosen. */
export async function startRedis(settings = (_port) => []) {
  const port = await freePort();
  const folder = mkdtempSync(join(tmpdir(), "curveswarm-redis-"));
  const flags = ["--bind", "127.0.0.1", "--port", port, "--dir", folder, "--save", "", ...settings(port)];
  let server: ChildProcess;
  let exited: Promise<unknown>;

  async function start() {
    server = spawn("redis-server", flags.map(String), { stdio: ["ignore", "pipe", "inherit"] });
    exited = once(server, "exit");
    let log = "";
    await new Promise((resolve, reject) => {
      server.stdout.on("data", (text) => {
        log += text;
        if (log.includes("Ready to accept connections")) resolve();
      });
      exited.then(() => reject(new Error(log)), reject);
    });
  }

  async function kill() {
    server.kill("SIGKILL");
    await exited;
  }

  await start();
  return {
    port,
    folder,
    url: `redis://127.0.0.1:${port}`,
    start,
    kill,
    async remove() {
      await kill();
      rmSync(folder, { recursive: true, force: true });
    },
  };
}
