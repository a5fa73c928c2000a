/** The rows of a batch from best to worst: by violation, then by cost, then in order. */
export function rank(costs: Float64Array, violations?: Float64Array): number[] {
  const rows: number[] = [];
  for (let row = 0; row < costs.length; row++) rows.push(row);
  if (!violations) return rows.sort((a, b) => (costs[a] < costs[b] ? -1 : 1));
  return rows.sort((a, b) => violations[a] - violations[b] || (costs[a] < costs[b] ? -1 : 1));
}
