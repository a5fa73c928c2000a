/** A plain input, with one value per case. NaN and null mean missing. A `dated` number is seconds since 1970. */
export type Column =
  | { kind: "number"; name: string; values: Float64Array; dated?: boolean }
  | { kind: "category"; name: string; values: (string | null)[] };
