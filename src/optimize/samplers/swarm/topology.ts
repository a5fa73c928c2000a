import type { Random } from "../../../common/random.js";
import type { Topology } from "../../settings.js";

const RANDOM_NEIGHBOURS = 3;

/** Writes, for each particle, the best particle among itself and its neighbours. */
export function chooseGuides(
  guides: Int32Array,
  topology: Topology,
  beats: (a: number, b: number) => boolean,
  random: Random,
): void {
  const size = guides.length;
  if (topology === "global") {
    let best = 0;
    for (let i = 1; i < size; i++) if (beats(i, best)) best = i;
    guides.fill(best);
    return;
  }
  // The von Neumann grid (Kennedy and Mendes, 2002) is wound into a ring, so that any number of particles fills it.
  const row = Math.round(Math.sqrt(size));
  const offsets = topology === "ring" ? [1, size - 1] : [1, size - 1, row, size - row];
  const count = topology === "random" ? RANDOM_NEIGHBOURS : offsets.length;
  for (let i = 0; i < size; i++) {
    guides[i] = i;
    for (let k = 0; k < count; k++) {
      const neighbour = topology === "random" ? random.below(size) : (i + offsets[k]) % size;
      if (beats(neighbour, guides[i])) guides[i] = neighbour;
    }
  }
}
