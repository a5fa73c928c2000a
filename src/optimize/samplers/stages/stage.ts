import type { Observation } from "../../observation.js";
import type { GenerationalMethod } from "../generational.js";

/** A search that comes to an end of its own, after which it must not be asked again. */
export interface Stage extends GenerationalMethod {
  readonly state: { done: boolean };
}

/** Whether `cost` trails the best point of earlier stages by more than this stage still stands to gain. */
export function isHopeless(cost: number, gainInSight: number, rival?: Observation): boolean {
  return rival?.violation === 0 && cost - rival.cost > gainInSight;
}
