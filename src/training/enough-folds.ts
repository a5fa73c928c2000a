import type { Fold, Splittable } from "../data/splits.js";

/** On so many independent cases, an accuracy has a standard error of at most 1.1 points, and a class's recall of 3.5. */
const ENOUGH = { groups: 2000, ofEachClass: 200 };

/** The first folds that hold out enough groups for a score, in all and of each class, or else all the folds. */
export function foldsForScore(
  folds: Fold[],
  { groups, classes }: Pick<Splittable, "groups" | "classes">,
): Fold[] {
  const all = new Set<number>();
  const byClass = new Map(Array.from(new Set(classes), (label) => [label, new Set<number>()]));
  for (const [k, { heldOut }] of folds.entries()) {
    for (const i of heldOut) {
      all.add(groups[i]);
      if (classes) byClass.get(classes[i])?.add(groups[i]);
    }
    if (all.size >= ENOUGH.groups && [...byClass.values()].every(({ size }) => size >= ENOUGH.ofEachClass))
      return folds.slice(0, k + 1);
  }
  return folds;
}
