import type { PoolTask } from "../parallel/pool-protocol.js";
import type { Fitted, Job } from "../tasks/fitter.js";
import type { Task } from "../tasks/tasks.js";

export type Port = InstanceType<typeof MessageChannel>["port1"];

/** Fits a whole job on a worker. Progress goes out by the port, and any message that comes in aborts the job's signal. */
export const fitTask: PoolTask<Job<Task>, { port: Port }, Fitted<Task>> = {
  name: "fit",
  open:
    (job) =>
    async ({ port }) => {
      const controller = new AbortController();
      port.addEventListener("message", () => controller.abort());
      port.start();
      const { taskFitter } = await import("../tasks/fitters.js");
      const specification = {
        ...job.specification,
        signal: controller.signal,
        onProgress: (progress: object) => port.postMessage(progress),
      };
      return taskFitter(job.task.kind).fit({ ...job, specification });
    },
};
