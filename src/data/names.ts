/** A name without the differences that people do not mean: letter case, spacing and how accents are stored. */
export function nameKey(name: string): string {
  return name
    .normalize("NFKC")
    .trim()
    .toLowerCase()
    .replace(/[\s_]+/g, "_");
}

/** The item of exactly that name, or else one whose name differs only in case or spacing. */
export function findNamed<T extends { name: string }>(items: readonly T[], name: string): T | undefined {
  const exact = items.find((item) => item.name === name);
  if (exact) return exact;
  const key = nameKey(name);
  return items.find((item) => nameKey(item.name) === key);
}

/** The items that are named in an array, or in a text with commas between them. A name may itself hold commas. */
export function findAllNamed<T extends { name: string }>(
  items: readonly T[],
  names: string | readonly string[],
): { found: T[]; unknown: string[] } {
  const parts = [names].flat().flatMap((name) => (findNamed(items, name) ? [name] : name.split(",")));
  return {
    found: [...new Set(parts.flatMap((name) => findNamed(items, name) ?? []))],
    unknown: parts.filter((name) => name.trim() !== "" && !findNamed(items, name)),
  };
}

/** `findNamed` for many look-ups, which stays quick among thousands of names. */
export function nameFinder<T extends { name: string }>(items: readonly T[]): (name: string) => T | undefined {
  const exact = new Map(items.map((item) => [item.name, item]));
  let loose: Map<string, T> | undefined;
  return (name) => {
    if (exact.has(name)) return exact.get(name);
    loose ??= new Map(items.map((item) => [nameKey(item.name), item]));
    return loose.get(nameKey(name));
  };
}

/**
 * Gives a label as one of `known` spells it, if exactly one differs from it only as programs differ in
 * saving it: 1.0 for 1, TRUE or 1 for True. Any other label is left as it is.
 */
export function respeller<T extends string | number | boolean>(known: readonly T[]): (label: T) => T {
  const keyOf = (label: T): string | number => {
    const text = nameKey(`${label}`);
    const value = text === "true" || text === "false" ? Number(text === "true") : Number(text);
    return Math.abs(value) <= Number.MAX_SAFE_INTEGER ? value : text;
  };
  const exact = new Set(known);
  const written = new Map(known.map((label) => [`${label}`, label]));
  const alike = new Map<string | number, T | undefined>();
  for (const label of known) alike.set(keyOf(label), alike.has(keyOf(label)) ? undefined : label);
  return (label) =>
    exact.has(label) ? label : (written.get(`${label}`) ?? alike.get(keyOf(label)) ?? label);
}

/** How often each value occurs, in order of appearance. Null is passed over. */
export function countValues<T>(values: Iterable<T | null>): Map<T, number> {
  const counts = new Map<T, number>();
  for (const value of values) if (value !== null) counts.set(value, (counts.get(value) ?? 0) + 1);
  return counts;
}
