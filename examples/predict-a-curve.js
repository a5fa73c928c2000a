// Predicts a whole curve from plain columns, and reads it between the training times with its interval.
// The data is simulated: a drug's concentration over a day, given its dose and the patient's mass.
import { train } from "curveswarm";

const concentration = ({ dose, mass }, hour) => (dose / mass) * (Math.exp(-hour / 8) - Math.exp(-hour / 1.5));
const hours = [0, 0.5, 1, 1.5, 2, 3, 4, 5, 6, 8, 10, 12, 16, 24];

const rows = Array.from({ length: 80 }, (_, i) => ({
  dose: 100 + ((i * 37) % 300),
  mass: 50 + ((i * 13) % 45),
}));
const targets = rows.map((row, i) => ({
  t: hours,
  values: [hours.map((hour, k) => concentration(row, hour) + 0.05 * Math.sin(i * i + k * k))],
}));
const model = await train({ rows, targets }, { model: "feedforward", seed: 1 });

const patient = { dose: 250, mass: 70 };
const times = [2.5, 7, 18];
const [{ prediction, lower, upper }] = model.predictInDetail({ rows: [patient] }, { times, level: 0.9 });
for (const [k, hour] of times.entries()) {
  const [middle, low, high] = [prediction, lower, upper].map((curve) => curve[k].toFixed(2));
  console.log(
    `Hour ${hour}: ${middle} (${low} to ${high}); truly ${concentration(patient, hour).toFixed(2)}`,
  );
}
