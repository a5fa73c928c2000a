import { range, takeRows } from "../../common/matrix.js";
import { Random } from "../../common/random.js";
import { type Dataset, subset } from "../../data/dataset.js";
import { encode, encodedWidth } from "../../encoding/encoder.js";
import { gainFor, moments } from "../../encoding/scaling.js";
import { type Novelty, nearestDistances } from "../../model/novelty.js";
import { rank } from "../calibrate.js";
import { timelineOf } from "../timeline.js";
import { type Effort, watchesOf } from "./watches.js";

const FEWEST_CENTRES = 8;
/** A lone recording is held out in this many stretches. */
const STRETCHES = 5;

/**
 * Keeps some cases as centres, and ranks cases by how far they lie from the centres that a new case would
 * have no special tie to: those of other groups, or of other stretches of a lone recording.
 */
export function fitNovelty(dataset: Dataset, groups: Int32Array, seed: number, effort: Effort): Novelty {
  const random = new Random(seed);
  const cases = random.shuffle(range(0, dataset.size)).slice(0, effort.cases);
  const sample = subset(dataset, cases);
  const watches = watchesOf(sample, effort, random);
  const width = encodedWidth(watches.flatMap(({ encoders }) => encoders));
  const count = Math.min(
    cases.length,
    Math.max(FEWEST_CENTRES, Math.min(effort.centres, Math.floor(effort.numbers / width))),
  );
  const mayUse = strangers(sample, groups, cases, count);

  const strangeness = new Float64Array(cases.length);
  const lookouts = watches.map(({ encoders, weight }) => {
    const rows = encode(encoders, sample);
    const centres = takeRows(rows, range(0, count));
    const distances = nearestDistances(centres, rows, mayUse);
    const { mean, spread } = moments(distances);
    // Where all cases are equally far apart, a little further is not yet strange.
    const gain = weight * gainFor(Math.max(spread, mean / 20) || 1);
    for (const [i, distance] of distances.entries()) strangeness[i] += (distance - mean) * gain;
    return { encoders, centres, mean, gain };
  });
  return { lookouts, ranked: rank(strangeness, effort.ranks), tail: moments(strangeness).spread || 1 };
}

/** Whether a case of the sample may be measured against a centre. One with no stranger may use any other. */
function strangers(
  sample: Dataset,
  groups: Int32Array,
  cases: Int32Array,
  centres: number,
): (i: number, centre: number) => boolean {
  const timeline = timelineOf(sample, groups, 2);
  let isApart = (i: number, k: number): boolean => groups[cases[i]] !== groups[cases[k]];
  if (timeline) {
    const { from, to } = timeline;
    const stretches = new Int32Array(sample.size);
    for (const [place, i] of range(0, sample.size)
      .sort((a, b) => to[a] - to[b])
      .entries())
      stretches[i] = (place * STRETCHES) / sample.size;
    isApart = (i, k) => stretches[i] !== stretches[k] && (to[i] < from[k] || to[k] < from[i]);
  }
  const all = range(0, centres);
  const hasStranger = Array.from(cases, (_, i) => all.some((k) => isApart(i, k)));
  return (i, k) => (hasStranger[i] ? isApart(i, k) : i !== k);
}
