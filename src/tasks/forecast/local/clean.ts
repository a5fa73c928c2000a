// A history without gaps or error codes.

/** A lone reading is an error code if it jumps out and back by this many times the mean step. */
const SPIKE = 30;

/** Whether a reading is an error code, by the sizes of its steps out and back. */
type SpikeTest = (out: number, back: number) => boolean;

/** The readings from the first on, in a copy if any gaps or error codes are filled in. Without any reading it is one 0. */
export function cleaned(readings: Float64Array, season = 1): Float64Array {
  const first = readings.findIndex((value) => !Number.isNaN(value));
  if (first < 0) return Float64Array.of(0);
  const given = first > 0 ? readings.subarray(first) : readings;
  const { isSpike, hasGaps } = inspect(given);
  if (!isSpike && !hasGaps) return given;
  const values = given.slice();
  for (let t = 1; isSpike && t + 1 < values.length; t++) {
    const [out, back] = [values[t] - values[t - 1], values[t] - values[t + 1]];
    if (out * back > 0 && isSpike(Math.abs(out), Math.abs(back))) values[t] = Number.NaN;
  }
  for (let start = 1; start < values.length; start++) {
    if (!Number.isNaN(values[start])) continue;
    let end = start;
    while (Number.isNaN(values[end])) end++;
    fill(values, start, end, start > season ? season : 0);
    start = end;
  }
  return values;
}

/** The value a season earlier, moved by a straight line that meets the readings on either side of the gap. */
function fill(values: Float64Array, start: number, end: number, season: number): void {
  const earlier = (t: number): number => (season > 1 ? values[t - season] : 0);
  const before = values[start - 1] - earlier(start - 1);
  const least = values[start - 1] >= 0 && !(values[end] < 0) ? 0 : -Infinity;
  let known = end;
  while (season > 1 && known - season >= start) known -= season;
  const after = end < values.length ? values[end] - earlier(known) : before;
  for (let t = start; t < end; t++) {
    const shift = before + ((after - before) * (t - start + 1)) / (end - start + 1);
    const source = season > 1 ? start + ((t - start) % season) : t;
    values[t] = Math.max(least, earlier(source) + shift);
  }
}

/**
 * Whether there are gaps and, if any step is large enough, the test for spikes. In a series
 * that mostly stands still, such as intermittent demand, spikes are the signal.
 */
function inspect(values: Float64Array): { hasGaps: boolean; isSpike?: SpikeTest } {
  let hasGaps = false;
  let total = 0;
  let moves = 0;
  let largest = 0;
  for (let t = 1; t < values.length; t++) {
    const step = Math.abs(values[t] - values[t - 1]);
    if (!(step > 0)) {
      hasGaps ||= step !== 0;
      continue;
    }
    total += step;
    moves++;
    if (step > largest) largest = step;
  }
  if (2 * moves < values.length || moves < 10) return { hasGaps };
  const isSpike = spikeTest(total, moves);
  return isSpike(largest, largest) ? { hasGaps, isSpike } : { hasGaps };
}

function spikeTest(total: number, moves: number): SpikeTest {
  return (out, back) => Math.min(out, back) > SPIKE * ((total - out - back) / (moves - 2));
}
