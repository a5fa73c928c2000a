import { Random } from "../../dist/common/random.js";
import { loadPeer, runPython } from "../support/peers.js";
import type { Cost } from "./bbob.js";

/** Each Python peer, and the module that it needs. */
export const PYTHON_PEERS: Record<string, string> = {
  pycma: "cma",
  "lq-CMA-ES": "cma",
  "pygmo pso": "pygmo",
  "pygmo sade": "pygmo",
  "SciPy dual_annealing": "scipy",
  "SciPy differential_evolution": "scipy",
};

export function askPython<Output>(peer: string, job: object): Output | undefined {
  const python = {
    variable: "OPTIMIZERS_PYTHON",
    modules: [PYTHON_PEERS[peer]],
    script: "minimize/peers.py",
  };
  return runPython<Output>(python, { peer, ...job });
}

interface NpmPso {
  Optimizer: new () => {
    rng: { random(): number };
    setObjectiveFunction(fitness: (x: number[]) => number): void;
    init(particles: number, domain: { start: number; end: number }[]): void;
    step(): void;
  };
}

export type Minimiser = (cost: Cost, dimensions: number, budget: number, seed: number) => unknown;

/** The `pso` package, which maximises, with 30 particles. */
export function npmPso(): Minimiser | undefined {
  const pso = loadPeer<NpmPso>("pso");
  if (!pso) return undefined;
  return (cost, dimensions, budget, seed) => {
    const swarm = new pso.Optimizer();
    const random = new Random(seed);
    swarm.rng.random = () => random.uniform();
    swarm.setObjectiveFunction((x) => -cost(x));
    swarm.init(30, new Array(dimensions).fill({ start: -5, end: 5 }));
    for (let spent = 0; spent < budget; spent += 30) swarm.step();
  };
}
