import type { Observation } from "../../observation.js";
import { compareValues, normaliser, type Values, weaklyDominates } from "../../pareto/dominance.js";

export type Member = Observation & { values: Values };

/**
 * The `size` best members, better ones first. Feasible ones are taken front by front,
 * as in NSGA-II (Deb et al. 2002), and then the others by their violation.
 */
export function survivors(members: readonly Member[], size: number): Member[] {
  const kept: Member[] = [];
  let rest = members
    .filter(({ violation }) => violation === 0)
    .sort((a, b) => compareValues(a.values, b.values));
  while (rest.length > 0 && kept.length < size) {
    const front: Member[] = [];
    rest = rest.filter((member) => {
      const dominated = front.some(({ values }) => weaklyDominates(values, member.values));
      if (!dominated) front.push(member);
      return dominated;
    });
    kept.push(...leastCrowded(front, size - kept.length));
  }
  const infeasible = members
    .filter(({ violation }) => violation > 0)
    .sort((a, b) => a.violation - b.violation);
  return [...kept, ...infeasible].slice(0, size);
}

/**
 * Drops the most crowded member, again and again. A neighbour is as far away as it is worse, so a member that lags
 * behind its neighbours goes first: the shift-based density of Li, Yang and Liu (2014). Each objective's best stays.
 */
function leastCrowded(front: Member[], size: number): Member[] {
  if (front.length <= size) return front;
  const all = front.map(({ values }) => values);
  const places = all.map(normaliser(all));
  const ends = all[0].map((_, k) => places.findIndex((place) => place[k] === 0));
  const left = new Set(front.keys());
  const nearestTo = (i: number): { index: number; gap: number } => {
    let [index, gap] = [-1, Infinity];
    if (ends.includes(i)) return { index, gap };
    for (const j of left) {
      let sum = 0;
      for (let k = 0; k < places[i].length; k++) sum += Math.max(0, places[j][k] - places[i][k]) ** 2;
      if (j === i || sum >= gap) continue;
      index = j;
      gap = sum;
    }
    return { index, gap };
  };
  const nearest = front.map((_, i) => nearestTo(i));
  while (left.size > size) {
    const crowded = [...left].reduce((worst, i) => (nearest[i].gap < nearest[worst].gap ? i : worst));
    left.delete(crowded);
    for (const i of left) if (nearest[i].index === crowded) nearest[i] = nearestTo(i);
  }
  return front.filter((_, i) => left.has(i));
}
