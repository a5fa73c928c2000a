import type { BaseModel } from "./select.js";

export const SEARCH = {
  /** On n held-out cases, a hyperparameter changes only if that lowers the error by this/√n of itself. */
  leastImprovement: 0.7,
};

export type Choices<S> = { [K in keyof S]?: readonly S[K][] };

/**
 * Changes one hyperparameter at a time to each of its other choices, keeping whatever lowers the held-out error.
 * A start that is not `promising` is left as it is.
 */
export async function coordinateSearch<S extends object, C extends Pick<BaseModel, "heldOut" | "error">>(
  start: S,
  choices: Choices<S>,
  tryOut: (settings: S) => Promise<C>,
  rounds: number,
  promising: (first: C) => boolean | Promise<boolean> = () => true,
): Promise<{ settings: S; result: C }> {
  let best = { settings: start, result: await tryOut(start) };
  if (!(await promising(best.result))) return best;
  const needed = 1 - SEARCH.leastImprovement / Math.sqrt(best.result.heldOut.rows);
  const tried = new Set([JSON.stringify(start)]);
  for (let round = 0; round < rounds; round++) {
    for (const key of Object.keys(choices) as (keyof S)[]) {
      for (const choice of choices[key] ?? []) {
        const settings = { ...best.settings, [key]: choice };
        if (tried.has(JSON.stringify(settings))) continue;
        tried.add(JSON.stringify(settings));
        const result = await tryOut(settings);
        if (result.error < needed * best.result.error) best = { settings, result };
      }
    }
  }
  return best;
}
