import { platform } from "#pool";
import { buffersOf, type PoolTask, type Reply, type Request, takeNext, toFailure } from "./pool-protocol.js";
import { unpackSetup } from "./setup.js";

type Handler = (input: unknown) => unknown;

/** The whole body of a worker's entry file: answers the pool's requests for `tasks`, in order. */
export function serve(tasks: PoolTask<never, never, unknown>[]): void {
  const port = platform.parent();
  const reply = (message: Reply, transfer?: ArrayBuffer[]): void => port.post(message, transfer);
  const handlers = new Map<number, Handler>();

  async function answer(request: Request): Promise<unknown> {
    if (request.kind === "open") return handlers.set(request.pool, open(tasks, request.name, request.setup));
    if (request.kind === "close") return handlers.delete(request.pool);
    const { pool, call, inputs, assignment } = request;
    try {
      for (let next = takeNext(assignment); next !== undefined; ) {
        const index = next;
        const output = await handlers.get(pool)?.(inputs[index]);
        next = takeNext(assignment);
        reply({ kind: "answer", pool, call, index, output, isLast: next === undefined }, buffersOf(output));
      }
    } catch (error) {
      reply({ kind: "failure", pool, failure: toFailure(error) });
    }
  }

  let queue: Promise<unknown> = Promise.resolve();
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
    return task.open(unpackSetup(setup) as never) as Handler;
  } catch (error) {
    return () => Promise.reject(error);
  }
}
