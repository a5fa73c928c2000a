import { type ChildProcess, spawn } from "node:child_process";
import { code } from "./generated/watchdog-process.js";

/**
 * Commands run in process groups of their own, which a closed terminal or a `kill -9` of this process
 * does not reach. The watchdog ends them then, so that a resumed trial never runs beside its old self.
 */
export class Watchdog {
  #process?: ChildProcess;

  /** Watches a command until the returned function is called. */
  watch(leader: number): () => void {
    this.#process ??= start();
    const { stdin } = this.#process;
    stdin?.write(`+${leader}\n`);
    return () => stdin?.write(`-${leader}\n`);
  }

  /** For when no command is running. */
  close(): void {
    this.#process?.kill("SIGKILL");
    this.#process = undefined;
  }
}

function start(): ChildProcess {
  const child = spawn(process.execPath, ["--eval", code], {
    detached: true,
    stdio: ["pipe", "ignore", "ignore"],
  });
  // The search does not depend on its watchdog, and goes on if that is lost.
  child.on("error", () => {}).stdin?.on("error", () => {});
  child.unref();
  return child;
}
