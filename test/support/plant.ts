import { Random } from "../../src/common/random.js";

export interface Plant {
  /** Gives the kth time of a unit as a file has it. `elapsed` counts usual intervals, and may be fractional. */
  time?: (elapsed: number) => string | number;
  units?: number;
  rows?: number;
  /** The fractions of the rows that are absent, and of the readings that are empty. */
  absent?: number;
  gaps?: number;
  irregular?: boolean;
}

const START = Date.UTC(2024, 0, 1);
export const iso = (seconds: number) => (elapsed: number) =>
  new Date(START + 1000 * Math.round(elapsed * seconds)).toISOString().replace(".000", "");

/** The rows of some machines that wear, each in time order and interleaved at random. */
export function plantRows(seed: number, plant: Plant = {}) {
  const { time = iso(60), units = 3, rows = 40, absent = 0, gaps = 0, irregular } = plant;
  const random = new Random(seed);
  const reading = (value: number) => (random.uniform() < gaps ? null : Number(value.toFixed(3)));
  const queues = Array.from({ length: units }, (_, unit) => {
    const length = rows + random.below(rows);
    let elapsed = 0;
    return Array.from({ length }, (_, k) => {
      elapsed += irregular ? 0.2 + 1.6 * random.uniform() + (random.uniform() < 0.03 ? 30 : 0) : 1;
      const wave = Math.sin(elapsed / 3 + unit);
      return {
        unit: `u${unit}`,
        time: time(elapsed),
        site: ["north", "south"][unit % 2],
        pressure: reading(5 + wave + k / length + 0.1 * random.normal()),
        flow: reading(20 - 3 * wave + random.normal()),
        state: wave > 0 ? "loaded" : "idle",
        life: length - k,
      };
    }).filter((_, k) => k === 0 || random.uniform() >= absent);
  });
  const all = [];
  for (let open = queues; open.length > 0; open = open.filter(({ length }) => length > 0))
    all.push(open[random.below(open.length)].shift());
  return all;
}

export function csvOf(rows: object[]): string {
  const names = Object.keys(rows[0]);
  return [names, ...rows.map((row) => names.map((name) => row[name] ?? ""))]
    .map((cells) => `${cells}\n`)
    .join("");
}
