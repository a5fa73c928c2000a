// The `when` of a space's parameters.
import { OptionError } from "../common/errors.js";
import { dimensionOf } from "./dimension.js";
import type { Choice, Space } from "./parameter.js";

export interface Conditions {
  has(name: string): boolean;
  /** The length of the longest chain of conditions that a parameter hangs on. */
  depth(name: string): number;
  /** Whether a parameter is active: those that it names are active too, and have one of their values. */
  hold(name: string, point: Readonly<Record<string, Choice>>): boolean;
}

/** Checks a space's conditions. Undefined if it has none. */
export function conditionsOf(space: Space): Conditions | undefined {
  const needs = new Map<string, [parent: string, values: readonly Choice[]][]>();
  for (const [name, { when = {} }] of Object.entries(space)) {
    const list = Object.entries(when).map(([parent, values]): [string, Choice[]] => [
      parent,
      [values].flat(),
    ]);
    for (const [parent, values] of list) checkCondition(space, `space.${name}.when`, parent, values);
    if (list.length > 0) needs.set(name, list);
  }
  if (needs.size === 0) return undefined;

  const depths = new Map<string, number>();
  const depth = (name: string): number => {
    const known = depths.get(name);
    if (Number.isNaN(known)) throw new OptionError(`space.${name}.when`, "leads back to its own parameter.");
    if (known !== undefined) return known;
    depths.set(name, NaN);
    const found = Math.max(0, ...(needs.get(name) ?? []).map(([parent]) => 1 + depth(parent)));
    depths.set(name, found);
    return found;
  };
  for (const name of needs.keys()) depth(name);
  const hold: Conditions["hold"] = (name, point) =>
    needs.get(name)?.every(([parent, values]) => values.includes(point[parent]) && hold(parent, point)) ??
    true;
  return { has: (name) => needs.has(name), depth, hold };
}

function checkCondition(space: Space, option: string, parent: string, values: readonly Choice[]): void {
  if (!Object.hasOwn(space, parent))
    throw new OptionError(option, `names "${parent}", which is not a parameter.`);
  const { lattice, lower, upper, encode } = dimensionOf(space[parent], `space.${parent}`);
  if (!lattice && lower < upper)
    throw new OptionError(option, `names "${parent}", which has neither choices, nor integers, nor a step.`);
  const wrong = values.find((value) => encode(value) === undefined);
  if (wrong !== undefined)
    throw new OptionError(
      option,
      `holds ${JSON.stringify(wrong)}, which is not among the values of "${parent}".`,
    );
}
