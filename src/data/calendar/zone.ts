/** A series' offsets from UTC in seconds, each with the time from which it holds. The last one holds on. */
export type Zone = { since: number; offset: number }[];

export function offsetAt(zone: Zone | undefined, time: number): number {
  if (!zone?.length) return 0;
  let [low, high] = [0, zone.length - 1];
  while (low < high) {
    const middle = (low + high + 1) >> 1;
    // Times are kept to the microsecond.
    if (zone[middle].since <= time + 1e-5) low = middle;
    else high = middle - 1;
  }
  return zone[low].offset;
}

/** The zone of `rows`, in any order, given the time and the offset of every row. */
export function zoneOf(rows: Int32Array, times: Float64Array, offsets: Int32Array): Zone {
  if (rows.every((row) => offsets[row] === offsets[rows[0]])) return [{ since: 0, offset: offsets[rows[0]] }];
  const zone: Zone = [];
  for (const row of rows.toSorted((a, b) => times[a] - times[b])) {
    if (offsets[row] !== zone.at(-1)?.offset) zone.push({ since: times[row], offset: offsets[row] });
  }
  return zone;
}
