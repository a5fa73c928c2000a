// A swarm needs no gradient, so it can train on what a mistake really costs. The data is simulated.
import { train } from "curveswarm";

const rows = Array.from({ length: 200 }, (_, day) => ({ temperature: 20 + 10 * Math.sin(day * 1.7) }));
const demand = rows.map(({ temperature }, day) => 12 * temperature + 40 * Math.sin(day * day));

/** Each unit too few loses a sale worth 4; each unit too many wastes 1. */
function lostMoney(stocked, sold) {
  return stocked.reduce((sum, units, day) => sum + Math.max(4 * (sold[day] - units), units - sold[day]), 0);
}

for (const loss of ["squared", lostMoney]) {
  const model = await train(
    { rows, targets: demand },
    { hidden: [], trainer: "pso", iterations: 60, loss, seed: 1 },
  );
  console.log(
    `Trained on ${loss.name ?? loss}: ${lostMoney(model.predict({ rows }), demand).toFixed(0)} lost`,
  );
}
