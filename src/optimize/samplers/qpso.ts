import { clamp } from "../../math/bounds.js";
import type { GenerationalMethod } from "./generational.js";
import type { Problem } from "./sampler.js";
import { Swarm, type SwarmState } from "./swarm/swarm.js";

const TURN = 2 * Math.PI;
/** In turns. No damped swarm comes near it; it keeps an undamped one finite. */
const MAX_ROTATION = 1e6;

/**
 * The double-chain quantum swarm. A particle holds one angle per coordinate, stored in turns, and
 * stands at two points: the angles' cosines and their sines, stretched over the box. A batch holds
 * all the cosine points, then all the sine points. Whichever wins, the angles are remembered as they are.
 */
class QuantumSwarm extends Swarm {
  readonly #unchosen = new Int32Array(this.dimensions);

  override ask(): Float64Array {
    this.kernel.observe();
    return super.ask();
  }

  protected override launch(): void {
    const { positions, velocities, bests, random } = this.state;
    for (let k = 0; k < positions.length; k++) positions[k] = random.uniform() - 0.5;
    bests.set(positions);
    velocities.fill((this.problem.settings.firstRotation ?? 0.01 * Math.PI) / TURN);
  }

  protected override positionOf(point: Float64Array): Float64Array {
    const { lower, upper } = this.problem.box;
    return point.map(
      (x, d) => Math.acos(clamp((2 * (x - lower[d])) / (upper[d] - lower[d]) - 1 || 0, -1, 1)) / TURN,
    );
  }

  /** The rotation gate, then the NOT gate. */
  protected override move(): void {
    super.move();
    const { mutationProbability = 0.05 } = this.problem.settings;
    for (let i = 0; i < this.size; i++)
      if (this.state.random.uniform() < mutationProbability) this.#negate(i);
  }

  /** θ ← π/2 − θ, which swaps cosine and sine, on a random half of the particle's coordinates. */
  #negate(particle: number): void {
    const { positions, random } = this.state;
    const left = this.#unchosen;
    for (let d = 0; d < left.length; d++) left[d] = particle * left.length + d;
    for (let count = left.length; count > left.length >> 1; count--) {
      const pick = random.below(count);
      const turns = 0.25 - positions[left[pick]];
      positions[left[pick]] = turns - Math.floor(turns + 0.5);
      left[pick] = left[count - 1];
    }
  }
}

export function qpso(problem: Problem, saved?: SwarmState): GenerationalMethod {
  const { c1 = 1.5, c2 = 1.5 } = problem.settings;
  return new QuantumSwarm(
    problem,
    { attraction: "angle", inertia: 0.4, c1, c2, speedFraction: MAX_ROTATION },
    saved,
  );
}
