// Writes a SIMULATED data set: no real pump was measured.
//
//   node examples/simulate-pumps.js [FILE]
//
// Each case is one pump starting up, with its pressure and motor current logged for ten seconds at
// uneven times and with a few readings lost. A leak lowers the pressure that the pump settles at; a
// worn bearing slows its start and draws more current.
import { writeFileSync } from "node:fs";

const file = process.argv[2] ?? "simulated-pumps.csv";
const CONDITIONS = {
  healthy: { pressure: 6, lag: 1.2, current: 4 },
  leak: { pressure: 5.2, lag: 1.2, current: 4.1 },
  worn: { pressure: 5.9, lag: 1.9, current: 4.5 },
};

// A Lehmer generator, so that the file is the same every time.
let state = 20260;
function uniform() {
  state = (state * 48271) % 2147483647;
  return state / 2147483647;
}
const around = (middle, spread) => middle + 2 * spread * (uniform() + uniform() + uniform() - 1.5);
const logged = (value) => (uniform() < 0.03 ? "" : value.toFixed(2));

const lines = ["id,time,pressure,current,condition"];
for (let pump = 0; pump < 150; pump++) {
  const [condition, typical] = Object.entries(CONDITIONS)[pump % 3];
  const pressure = around(typical.pressure, 0.18);
  const lag = around(typical.lag, 0.15);
  const current = around(typical.current, 0.15);
  for (let time = 0; time <= 10; time += 0.1 + 0.4 * uniform()) {
    const starting = Math.exp(-time / lag);
    const readings = [around(pressure * (1 - starting), 0.15), around(current * (1 + 2 * starting), 0.2)];
    lines.push([`pump-${pump + 1}`, time.toFixed(2), ...readings.map(logged), condition].join(","));
  }
}
writeFileSync(file, `${lines.join("\n")}\n`);
console.log(`Wrote 150 simulated pump starts to ${file}.`);
