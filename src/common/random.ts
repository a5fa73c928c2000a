import { uniformFloat64 } from "pure-rand/distribution/uniformFloat64";
import { xoroshiro128plus, xoroshiro128plusFromState } from "pure-rand/generator/xoroshiro128plus";
import type { JumpableRandomGenerator } from "pure-rand/types/JumpableRandomGenerator";

/** A seeded stream of random numbers whose state is plain JSON. */
export class Random {
  readonly #generator: JumpableRandomGenerator;

  /** Starts from a 32-bit seed, or goes on from an earlier `state`. */
  constructor(from: number | readonly number[]) {
    if (typeof from === "number") {
      this.#generator = xoroshiro128plus(from);
      // Small seeds all begin with nearly the same draw.
      this.#generator.jump();
    } else {
      this.#generator = xoroshiro128plusFromState(from);
    }
  }

  get state(): readonly number[] {
    return this.#generator.getState();
  }

  /** Uniform on [0, 1). */
  uniform(): number {
    return uniformFloat64(this.#generator);
  }

  /** A whole number from 0 to `count` − 1. */
  below(count: number): number {
    return Math.floor(this.uniform() * count);
  }

  /** Standard normal, by the Box–Muller transform. */
  normal(): number {
    return Math.sqrt(-2 * Math.log(1 - this.uniform())) * Math.cos(2 * Math.PI * this.uniform());
  }

  /** A seed for a stream of its own. */
  seed(): number {
    return this.below(2 ** 32);
  }

  /** Shuffles in place. */
  shuffle<T extends { length: number; [index: number]: unknown }>(items: T): T {
    for (let i = items.length - 1; i > 0; i--) {
      const j = this.below(i + 1);
      const item = items[i];
      items[i] = items[j];
      items[j] = item;
    }
    return items;
  }
}

/** A seed for a run that was given none. */
export function freshSeed(): number {
  return Math.floor(Math.random() * 2 ** 31);
}
