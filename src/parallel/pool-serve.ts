import { platform } from "#pool";
import { buffersOf, indicesOf, type PoolTask, type Reply, type Request, toFailure } from "./pool-protocol.js";

type Handler = (input: unknown) => unknown;

/** The whole body of a worker's entry file: answers the pool's requests for `tasks`, in order. */
export function serve(tasks: PoolTask<never, never, unknown>[]): void {
  const port = platform.parent();
  const reply = (message: Reply, transfer?: ArrayBuffer[]): void => port.post(message, transfer);
  let handler: Handler | undefined;

  async function answer(request: Request): Promise<void> {
    if (request.kind !== "work") {
      handler = request.kind === "open" ? open(tasks, request.name, request.setup) : undefined;
      return;
    }
    const { call, inputs, assignment } = request;
    try {
      for (const index of indicesOf(assignment, inputs.length)) {
        const output = await handler?.(inputs[index]);
        reply({ kind: "output", call, index, output }, buffersOf(output));
      }
    } catch (error) {
      reply({ kind: "failure", failure: toFailure(error) });
    }
  }

  let queue = Promise.resolve();
  port.listen((request) => {
    queue = queue.then(() => answer(request as Request));
  });
  reply({ kind: "started" });
}

/** Nobody waits for a task to open, so a failure to do so is kept for its first input. */
function open(tasks: PoolTask<never, never, unknown>[], name: string, setup: unknown): Handler {
  try {
    const task = tasks.find((candidate) => candidate.name === name);
    if (!task) throw new Error(`The worker entry file does not serve the task "${name}".`);
    return task.open(setup as never) as Handler;
  } catch (error) {
    return () => Promise.reject(error);
  }
}
