import { type ChildProcess, spawn } from "node:child_process";
import { once } from "node:events";
import type { Readable } from "node:stream";
import { whenStopped } from "../optimize/evaluators/when-stopped.js";
import { commandLine } from "./command-line.js";
import { groupsUnder, signalGroup } from "./process-tree.js";
import type { Watchdog } from "./watchdog.js";

/** How many characters at the end of each output stream are kept. */
const TAIL_LENGTH = 1 << 20;
/** The time between SIGTERM and SIGKILL, in which a program may tidy up. */
const GRACE_MS = 1000;
/** How long a program's children may keep its output open after it has exited. */
const LINGER_MS = 200;

export interface Exit {
  /** The exit status, or the signal that ended the program. */
  status: number | NodeJS.Signals;
  stdout: string;
  stderr: string;
}

export interface ChildOptions {
  env: NodeJS.ProcessEnv;
  signal: AbortSignal;
  timeout?: number;
  watchdog: Watchdog;
}

/**
 * Runs a program without a shell, and leaves none of its processes behind. Gives nothing if `signal` or
 * `timeout` cut it short, and throws the system's error if it cannot start.
 */
export async function runChild(
  command: string[],
  { env, signal, timeout, watchdog }: ChildOptions,
): Promise<Exit | undefined> {
  const detached = process.platform !== "win32";
  const { program, args, ...quoting } = commandLine(command, env);
  const child = spawn(program, args, { ...quoting, env, detached, stdio: ["ignore", "pipe", "pipe"] });
  const leader = child.pid;
  if (leader === undefined) throw (await once(child, "error"))[0];
  const release = watchdog.watch(leader);
  const [stdout, stderr] = [tailOf(child.stdout), tailOf(child.stderr)];

  let groups = new Set([leader]);
  let cutShort = false;
  let timer: NodeJS.Timeout | undefined;
  const stop = (): void => {
    unwatch?.();
    groups = groupsUnder(leader);
    for (const group of groups) signalGroup(group, "SIGTERM");
    timer = setTimeout(() => abandon(child, groups), GRACE_MS);
  };
  let unwatch: (() => void) | undefined;
  unwatch = whenStopped(signal, timeout, () => {
    cutShort = true;
    stop();
  });
  child.on("exit", () => {
    unwatch?.();
    timer ??= setTimeout(stop, LINGER_MS);
  });

  const [status, fatalSignal] = await once(child, "close");
  clearTimeout(timer);
  if (detached) for (const group of groups) signalGroup(group, "SIGKILL");
  release();
  return cutShort ? undefined : { status: status ?? fatalSignal, stdout: stdout(), stderr: stderr() };
}

/** Kills what ignored SIGTERM, and stops listening to whatever else holds the pipes. */
function abandon(child: ChildProcess, groups: Set<number>): void {
  for (const group of groups) signalGroup(group, "SIGKILL");
  child.stdout?.destroy();
  child.stderr?.destroy();
}

/** Reads a stream in bounded memory. The returned function gives the end of what came. */
function tailOf(stream: Readable): () => string {
  let tail = "";
  stream.setEncoding("utf8").on("data", (text: string) => {
    tail += text;
    if (tail.length > 2 * TAIL_LENGTH) tail = tail.slice(-TAIL_LENGTH);
  });
  return () => tail;
}
