/** The median that is one of the values: of two middle ones, the larger. */
export function middleOf(values: readonly number[]): number | undefined {
  return Float64Array.from(values).sort()[values.length >> 1];
}
