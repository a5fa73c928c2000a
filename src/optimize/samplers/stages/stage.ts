import type { Scored, Search } from "../../box.js";

/** A search that comes to an end of its own, after which it must not be asked again. */
export interface Stage extends Search {
  readonly state: { done: boolean };
}

/** Whether `cost` trails the best point of earlier stages by more than this stage still stands to gain. */
export function isHopeless(cost: number, gainInSight: number, rival?: Scored): boolean {
  return rival?.violation === 0 && cost - rival.cost > gainInSight;
}
