import { InputError } from "../../common/errors.js";
import type { Channel, Column, Dataset, Reading } from "../dataset.js";
import { checkLimit } from "../limits.js";
import { findNamed, quote } from "../names.js";
import type { Field } from "../table/table.js";
import { namesCase, namesCycle, namesId, namesMachine, namesRemainingLife } from "../vocabulary.js";
import type { Stacked } from "./choose.js";
import { holdsClock, isIdentifier, kindOf, takeInputs } from "./inputs.js";
import type { Roles } from "./roles.js";
import { readTarget, takeOnlyTarget, taskOf } from "./target.js";
import { gatherRows, type Partition, partition, Timeline, unpadded } from "./timeline.js";
import { readTimes, type Times } from "./times.js";
import { idsAndGroups, takeCurveTarget } from "./wide.js";

/** How a column behaves within the cases. */
interface Steadiness {
  /** Per case: its first row that has a value, or -1. */
  rows: Int32Array;
  /** How many cases have more than one value, and the first row that shows it. */
  changing: number;
  firstChange: number;
}

/** A file with many rows for each case, sorted into cases but not yet read. */
export class LongFile {
  readonly cases: Partition;
  /** The first time of each case. */
  readonly starts: Float64Array;
  readonly #steadiness = new Map<Field, Steadiness>();

  private constructor(
    readonly roles: Roles,
    readonly times: Times,
    readonly stacked: Stacked | undefined,
  ) {
    const { table, ids } = roles;
    this.cases = partition(table, ids);
    checkLimit("cases", this.size, table.name);
    for (const field of ids) {
      const row = this.cases.firstRows.find((first) => table.keyAt(first, field) === null);
      if (row !== undefined)
        throw table.errorAt(row, field, "the id is missing. Every row of a long file needs one.");
      roles.give(field, "id");
    }
    for (const field of roles.times) roles.give(field, "time");
    if (stacked) {
      roles.give(stacked.channel, "channel");
      roles.give(stacked.value, "curve");
    }
    this.starts = this.#extremes(Math.min, Number.POSITIVE_INFINITY);
  }

  static async of(roles: Roles, stacked?: Stacked): Promise<LongFile> {
    return new LongFile(roles, await readTimes(roles.table, roles.times, roles.options), stacked);
  }

  get size(): number {
    return this.cases.firstRows.length;
  }

  steadiness(field: Field): Steadiness {
    const known = this.#steadiness.get(field);
    if (known) return known;
    const { table } = this.roles;
    const found = { rows: new Int32Array(this.size).fill(-1), changing: 0, firstChange: -1 };
    const changed = new Uint8Array(this.size);
    for (let row = 0; row < table.size; row++) {
      const i = this.cases.of[row];
      const key = changed[i] ? null : table.keyAt(row, field);
      if (key === null) continue;
      if (found.rows[i] < 0) found.rows[i] = row;
      else if (key !== table.keyAt(found.rows[i], field)) {
        changed[i] = 1;
        if (found.changing++ === 0) found.firstChange = row;
      }
    }
    this.#steadiness.set(field, found);
    return found;
  }

  /** Clock times count from each case's start, and so do numbers if no two cases overlap. */
  timeOrigin(): "case" | "shared" {
    const { options, times } = this.roles;
    if (options.timeOrigin) return options.timeOrigin;
    if (this.times.clock || times.length === 0) return "case";
    if (options.schema) return options.schema.reading?.timeOrigin ?? "shared";
    const { starts } = this;
    const ends = this.#extremes(Math.max, Number.NEGATIVE_INFINITY);
    const order = Array.from(starts.keys()).sort((a, b) => starts[a] - starts[b]);
    const inTurn = order.every((i, k) => ends[i] > starts[i] && (k === 0 || starts[i] > ends[order[k - 1]]));
    return this.size > 3 && inTurn ? "case" : "shared";
  }

  reading(layout: Reading["layout"], timeOrigin: Reading["timeOrigin"]): Reading {
    const time = this.roles.times.map(({ name }) => name).join(",") || undefined;
    const { stacked } = this;
    return {
      layout,
      time,
      channel: stacked?.channel.name,
      value: stacked?.value.name,
      timeOrigin,
      dateOrder: this.times.dateOrder,
    };
  }

  timeline(origins: Float64Array | undefined, among?: Int32Array): Timeline {
    return new Timeline(this.roles.table, this.cases, this.times.values, origins, among);
  }

  /** The channels: free columns of numbers that change within a case, and those named in a column. */
  takeChannels(timeline: Timeline, origins: Float64Array | undefined): Channel[] {
    const { roles } = this;
    const channels = this.#channelFields().map((field) => {
      roles.table.checkNumbers(field);
      roles.give(field, "curve");
      return timeline.channel(field.name, field);
    });
    return [...this.#stackedChannels(origins), ...channels].map((channel) => this.onAxis(channel));
  }

  onAxis(channel: Channel): Channel {
    return {
      ...channel,
      clock: this.times.clock || undefined,
      positional: this.roles.times.length === 0 || undefined,
    };
  }

  /** The free columns that hold one value for each case. Those that name cases are set aside. */
  steadyFields(): Field[] {
    const { roles } = this;
    const open = new Set(roles.open);
    return [...roles.free].filter((field) => {
      const { rows, changing } = this.steadiness(field);
      if (!open.has(field)) return true;
      if (changing > 0) {
        roles.give(
          field,
          "unused",
          roles.options.schema ? "not an input of the model" : "changes within a case, and is no measurement",
        );
        return false;
      }
      if (!namesCase(field.name) && !isIdentifier(roles, field, rows)) return true;
      const distinct = new Set(roles.table.labels(field, rows)).size;
      if (!roles.group && distinct > 1 && distinct < this.size && namesId(field.name)) roles.group = field;
      if (roles.group === field) roles.give(field, "group");
      else if (isIdentifier(roles, field, rows)) roles.give(field, "unused", "names or numbers the cases");
      return roles.free.has(field);
    });
  }

  takeColumns(fields: Field[]): Column[] {
    const free = fields.filter((field) => this.roles.free.has(field));
    return takeInputs(this.roles, free, (field) => this.steadiness(field).rows);
  }

  #channelFields(): Field[] {
    const { roles } = this;
    const { table, options } = roles;
    const trained = options.schema?.channels;
    if (trained && !trained.some(({ unnamed }) => unnamed)) {
      const known = [...roles.free].filter((field) => findNamed(trained, field.name));
      if (known.length > 0 || trained.length > 1 || this.stacked) return known;
    }
    const measures = [...roles.free].filter((field) => {
      if (kindOf(roles, field) !== "number" || holdsClock(field) || table.isEmpty(field)) return false;
      if (roles.kinds.has(field)) return !trained;
      return !(namesId(field.name) || field.unnamed !== table.headerless) || table.tally(field).fractions > 0;
    });
    const changing = measures.filter((field) => this.steadiness(field).changing > 0);
    return changing.length > 0 || this.stacked ? changing : measures;
  }

  #stackedChannels(origins: Float64Array | undefined): Channel[] {
    if (!this.stacked) return [];
    const { table, unresolved } = this.roles;
    const { channel, value } = this.stacked;
    const { of, firstRows } = partition(table, [channel]);
    checkLimit("channels", firstRows.length, table.name);
    table.checkNumbers(value);
    const { rows, starts } = gatherRows(of, firstRows.length);
    const all = Array.from(firstRows, (row, c) => {
      const name = table.labelAt(row, channel);
      if (name === null) throw table.errorAt(row, channel, "the channel's name is missing.");
      return { name, rows: rows.subarray(starts[c], starts[c + 1]) };
    }).sort((a, b) => a.name.localeCompare(b.name, "en", { numeric: true }));
    const twin = all.find(
      (one) =>
        findNamed(all, one.name.toUpperCase()) !== one && findNamed(all, one.name.toLowerCase()) !== one,
    );
    if (twin && all.some((other) => other !== twin && other.name.toLowerCase() === twin.name.toLowerCase())) {
      table.notes.push(
        `The channel ${quote(twin.name)} is also written in another letter case, and counts as two.`,
      );
    }
    const ignored = unresolved.ignore.map((name) => findNamed(all, name));
    unresolved.ignore = unresolved.ignore.filter((_, k) => !ignored[k]);
    // A channel that no case of a small file happens to have is empty, not missing.
    const absent = this.roles.options.schema?.reading?.channel
      ? this.roles.options.schema.channels.filter(
          ({ name }) => !findNamed(all, name) && !findNamed(table.fields, name),
        )
      : [];
    const none =
      absent.length < all.length ? absent.map(({ name }) => ({ name, rows: new Int32Array() })) : [];
    for (const { name } of none) table.notes.push(`No case has the channel ${quote(name)}.`);
    return [...all, ...none]
      .filter((one) => !ignored.includes(one))
      .map((one) => this.timeline(origins, one.rows).channel(one.name, value));
  }

  #extremes(pick: (a: number, b: number) => number, initial: number): Float64Array {
    const found = new Float64Array(this.size).fill(initial);
    const { of } = this.cases;
    for (let row = 0; row < of.length; row++) found[of[row]] = pick(found[of[row]], this.times.values[row]);
    return found;
  }
}

/**
 * Whether a target that changes within cases makes the file a recording. If not, it is a curve to
 * predict, or a mistake in a few ids, which is refused.
 */
export function isRecording(file: LongFile): boolean {
  const { roles } = file;
  const { table, options, ids, times } = roles;
  const field = roles.targets.find((one) => file.steadiness(one).changing > 0);
  if (!field) return false;
  const { changing, firstChange, rows } = file.steadiness(field);
  const machines = ids.some(({ name }) => namesMachine(name)) || times.some(({ name }) => namesCycle(name));
  const open = options.layout === undefined && options.schema === undefined;
  if (open && (machines || namesRemainingLife(field.name) || file.size === 1)) return true;
  const classes = kindOf(roles, field) === "category" || options.task === "classify";
  if (changing > file.size / 2 && roles.targets.length === 1 && !options.schema) {
    if (!classes && options.layout === "long") return false;
    if (open && (file.times.clock || taskOf(roles, field) === "classify")) {
      if (changing > 2) return true;
    } else if (!classes) return false;
  }
  const first = rows[file.cases.of[firstChange]];
  const id = ids.map((one) => table.labelAt(first, one)).join("/");
  const told = (row: number): string => `${quote(`${table.labelAt(row, field)}`)} (${table.placeOf(row)})`;
  throw new InputError(
    `${table.name}: the id ${quote(id)} has two values of ${quote(field.name)}, ${told(first)} and ${told(firstChange)}. ` +
      "A case has one target; if this is a long recording, give --window.",
  );
}

/** One case for each id, on its own times. */
export function readLong(file: LongFile): Dataset {
  const { roles } = file;
  const timeOrigin = file.timeOrigin();
  const origins = timeOrigin === "case" ? file.starts : undefined;
  const timeline = file.timeline(origins);
  const trained = roles.options.schema?.target;
  const curveField =
    trained?.kind === "curve"
      ? findNamed([...roles.free], trained.channel.name)
      : roles.targets.find((field) => file.steadiness(field).changing > 0);
  if (curveField) {
    roles.table.checkNumbers(curveField);
    roles.give(curveField, "target", "a curve");
  }
  const channels = file.takeChannels(timeline, origins).map(unpadded);
  roles.checkResolved(channels);
  const curveTarget = curveField
    ? {
        kind: "curve" as const,
        channel: unpadded(file.onAxis(timeline.channel(curveField.name, curveField))),
      }
    : takeCurveTarget(roles, channels);
  const steady = file.steadyFields();
  if (!curveTarget)
    takeOnlyTarget(
      roles,
      steady.filter((field) => !roles.kinds.has(field)),
      true,
    );
  return {
    size: file.size,
    channels,
    target: curveTarget ?? readTarget(roles, (field) => file.steadiness(field).rows),
    columns: file.takeColumns(steady),
    ...idsAndGroups(roles, file.cases.firstRows),
    source: roles.source(file.reading("long", timeOrigin)),
  };
}
