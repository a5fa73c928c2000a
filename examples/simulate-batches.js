// Writes a SIMULATED table: each row is one batch of a reaction, whose yield peaks at a middling temperature.
import { writeFileSync } from "node:fs";

const CATALYSTS = Object.entries({ zinc: 0, copper: 4, nickel: -3 });

// A Lehmer generator, so that the file is the same every time.
let state = 20261;
function uniform() {
  state = (state * 48271) % 2147483647;
  return state / 2147483647;
}

const lines = ["temperature,minutes,catalyst,yield"];
for (let batch = 0; batch < 200; batch++) {
  const [catalyst, gain] = CATALYSTS[batch % 3];
  const temperature = 50 + 40 * uniform();
  const minutes = 10 + 50 * uniform();
  const mean = 80 * (1 - Math.exp(-minutes / 15)) - 0.05 * (temperature - 72) ** 2 + gain;
  const measured = mean + 4 * (uniform() - uniform());
  lines.push([temperature.toFixed(1), minutes.toFixed(1), catalyst, measured.toFixed(1)].join(","));
}
writeFileSync("simulated-batches.csv", `${lines.join("\n")}\n`);
console.log("Wrote 200 simulated batches to simulated-batches.csv.");
