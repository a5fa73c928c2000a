import { weightBox } from "../../dist/learners/network/trainers/range.js";
import { SWARM_SCALE } from "../../dist/learners/network/trainers/swarm.js";
import type { Problem } from "./networks.js";
import { runPython } from "./peers.js";

/** For each job: the milliseconds per generation, the mean final loss over the seeds, and the device that ran. */
export function jaxSwarms(
  jobs: { problem: Problem; particles: number; iterations: number }[],
  { gpu = false, seeds = [1] } = {},
): { ms: number; loss: number; device: string }[] | undefined {
  const encode = (values: ArrayLike<number>): string =>
    Buffer.from(Float32Array.from(values).buffer).toString("base64");
  return runPython(
    { variable: "JAX_PYTHON", modules: ["jax"], script: "swarm_jax.py" },
    {
      gpu,
      seeds,
      jobs: jobs.map(({ problem, particles, iterations }) => ({
        width: problem.shape.inputs,
        hidden: problem.shape.layers[0].units,
        particles,
        iterations,
        inputs: encode(problem.inputs.values),
        targets: encode(problem.targets.values),
        limits: encode(weightBox(problem, undefined, SWARM_SCALE).upper),
      })),
    },
  );
}
