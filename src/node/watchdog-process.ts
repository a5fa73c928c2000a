// A process that outlives its parent by a moment, to end the commands that the parent left running.
// It reads "+id" when one starts and "-id" when it ends. Its input closes however the parent dies.
import { createInterface } from "node:readline";
import { groupsUnder, signalGroup } from "./process-tree.js";

const running = new Set<number>();
createInterface({ input: process.stdin })
  .on("line", (line) => {
    const id = Number(line);
    if (id > 0) running.add(id);
    else running.delete(-id);
  })
  .on("close", () => {
    for (const leader of running) for (const group of groupsUnder(leader)) signalGroup(group, "SIGKILL");
  });
