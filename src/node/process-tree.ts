import { spawnSync } from "node:child_process";
import { readdirSync, readFileSync } from "node:fs";

/** Signals the process group that `leader` started, if anything is left of it. */
export function signalGroup(leader: number, signal: NodeJS.Signals): void {
  if (process.platform === "win32") {
    spawnSync("taskkill", ["/pid", String(leader), "/t", "/f"]);
    return;
  }
  try {
    process.kill(-leader, signal);
  } catch {
    // The group has already ended.
  }
}

/**
 * The leader's process group and, on Linux, the groups that its descendants made for themselves, as
 * `timeout`, `mpirun` and `setsid` do.
 */
export function groupsUnder(leader: number): Set<number> {
  const groups = new Set([leader]);
  if (process.platform !== "linux") return groups;
  const processes = readdirSync("/proc").flatMap((name) =>
    /^\d+$/.test(name) ? statusOf(Number(name)) : [],
  );
  const family = new Set(processes.filter(({ session }) => session === leader));
  // A set's iterator also visits what is added on the way.
  for (const member of family) {
    groups.add(member.group);
    for (const child of processes) if (child.parent === member.id) family.add(child);
  }
  return groups;
}

function statusOf(id: number): { id: number; parent: number; group: number; session: number }[] {
  try {
    // proc(5): the id, the name in brackets, the state, then the three numbers wanted here.
    const line = readFileSync(`/proc/${id}/stat`, "utf8");
    const [, parent, group, session] = line
      .slice(line.lastIndexOf(")") + 2)
      .split(" ")
      .map(Number);
    return [{ id, parent, group, session }];
  } catch {
    return [];
  }
}
