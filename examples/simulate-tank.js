// Writes two SIMULATED hourly recordings of a tank: 60 healthy days, and the next week, in whose last two days
// the temperature sensor is stuck.
import { writeFileSync } from "node:fs";

const START = Date.parse("2024-01-01T00:00Z");
const STUCK_FROM = 65 * 24;

// A Lehmer generator, so that the files are the same every time.
let state = 20262;
function noise() {
  state = (state * 48271) % 2147483647;
  return state / 2147483647 - 0.5;
}

function write(file, firstDay, days) {
  const lines = ["timestamp,temperature,load"];
  for (let hour = 24 * firstDay; hour < 24 * (firstDay + days); hour++) {
    const cycle = (lag) => Math.sin((2 * Math.PI * (hour - lag)) / 24);
    const temperature = hour < STUCK_FROM ? 60 + 5 * cycle(2) + noise() : 60;
    const load = 40 + 20 * cycle(0) + 4 * noise();
    lines.push(
      [new Date(START + hour * 3_600_000).toISOString(), temperature.toFixed(2), load.toFixed(1)].join(","),
    );
  }
  writeFileSync(file, `${lines.join("\n")}\n`);
  console.log(`Wrote ${days} simulated days to ${file}.`);
}

write("simulated-tank.csv", 0, 60);
write("simulated-tank-later.csv", 60, 7);
