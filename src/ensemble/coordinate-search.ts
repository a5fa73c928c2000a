import type { Candidate } from "../tasks/supervised/validation.js";

/** On n held-out cases, a gain below this/√n of the error may well be luck. */
const LUCK = 0.7;

/** How hard to look: a view whose first try has an error above `giveUpAbove` is not refined. */
export interface Effort {
  rounds: number;
  giveUpAbove?: number;
}

/**
 * Changes one setting at a time to each of its other choices, keeping whatever lowers the held-out error.
 * It goes round the settings until none helps, for at most `rounds` rounds.
 */
export async function climb<S extends object, C extends Pick<Candidate, "heldOut" | "error">>(
  start: S,
  choices: { [K in keyof S]?: readonly S[K][] },
  tryOut: (settings: S) => Promise<C>,
  { rounds, giveUpAbove = Infinity }: Effort,
): Promise<{ settings: S; result: C }> {
  let best = { settings: start, result: await tryOut(start) };
  if (best.result.error > giveUpAbove) return best;
  const needed = 1 - LUCK / Math.sqrt(best.result.heldOut.rows);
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
