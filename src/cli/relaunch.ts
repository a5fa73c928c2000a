import { type StdioOptions, spawn } from "node:child_process";
import { once } from "node:events";
import { existsSync } from "node:fs";
import { addressSpaceLimit } from "../parallel/pool-node.js";

/** Makes V8 check WebAssembly's bounds in code, not with 10 GB of guard pages around each memory. */
const FLAG = "--disable-wasm-trap-handler";
/** Room for a hundred guarded memories, and for threads that each hold a few. */
const AMPLE_BYTES = 2 ** 40;
const SIGNALS = ["SIGINT", "SIGTERM", "SIGHUP", "SIGQUIT"] as const;

/** Under `ulimit -v`, runs the command in a Node that has the flag, and ends as that does. Otherwise returns. */
export async function relaunchIfLimited(): Promise<void> {
  if (addressSpaceLimit >= AMPLE_BYTES) return;
  if (process.execArgv.includes(FLAG)) return endWithParent();
  if (process.env.NODE_OPTIONS?.includes(FLAG) || !process.allowedNodeEnvironmentFlags.has(FLAG)) return;

  // In a process group of its own, the child hears a terminal's Ctrl-C once, from here.
  const child = spawn(process.execPath, [FLAG, ...process.execArgv, ...process.argv.slice(1)], {
    stdio: descriptors(),
    detached: true,
  });
  for (const name of SIGNALS) process.on(name, () => child.kill(name));
  const [status, signal] = await once(child, "exit");
  if (signal) process.removeAllListeners(signal).kill(process.pid, signal);
  process.exit(status ?? 1);
}

/** The standard streams, those that arguments name as a shell's `<(…)` does, and a line to the parent. */
function descriptors(): StdioOptions {
  const named = process.argv.flatMap((word) => /\/(?:dev|proc\/self)\/fd\/(\d+)$/.exec(word)?.[1] ?? []);
  const kept = [0, 1, 2, ...named.map(Number)].filter((fd) => existsSync(`/proc/self/fd/${fd}`));
  return [
    ...Array.from({ length: Math.max(...kept) + 1 }, (_, fd) => (kept.includes(fd) ? fd : "ignore")),
    "ipc",
  ];
}

/** A parent that is killed outright can pass nothing on. */
function endWithParent(): void {
  process.on("disconnect", () => process.kill(process.pid, "SIGKILL"));
  process.channel?.unref();
}
