import type { Observation } from "../../observation.js";
import type { GenerationalMethod } from "../generational.js";

/** A method that stops by itself, after which it must not be asked again. */
export interface Stage extends GenerationalMethod {
  readonly state: { done: boolean; noisy?: boolean };
}

/** Whether `cost` trails the incumbent, the best point of earlier stages, by more than this stage may still gain. */
export function shouldPrune(cost: number, possibleGain: number, incumbent?: Observation): boolean {
  return incumbent?.violation === 0 && cost - incumbent.cost > possibleGain;
}
