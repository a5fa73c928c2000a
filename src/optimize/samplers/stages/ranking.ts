/** The rows of a batch from best to worst: by violation, then by cost, then in order. */
export function rank(costs: Float64Array, violations?: Float64Array): number[] {
  const rows: number[] = [];
  for (let row = 0; row < costs.length; row++) rows.push(row);
  const byCost = sortBy(rows, costs);
  return violations ? sortBy(byCost, violations) : byCost;
}

/** A stable merge sort. On a cheap objective, `sort` with a comparator takes an eighth of a whole run. */
function sortBy(rows: number[], keys: Float64Array): number[] {
  let from = rows;
  let to = rows.slice();
  for (let width = 1; width < rows.length; width *= 2) {
    for (let start = 0; start < rows.length; start += 2 * width) {
      const middle = Math.min(start + width, rows.length);
      const end = Math.min(middle + width, rows.length);
      for (let k = start, left = start, right = middle; k < end; k++) {
        const takeRight = left === middle || (right < end && keys[from[right]] < keys[from[left]]);
        to[k] = takeRight ? from[right++] : from[left++];
      }
    }
    [from, to] = [to, from];
  }
  return from;
}
