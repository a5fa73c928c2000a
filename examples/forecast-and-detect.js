// Forecasts a simulated tank's temperature, and then notices that its sensor has stuck.
import { crossValidate, train } from "curveswarm";

const HOUR = 3_600_000;
const start = Date.parse("2024-01-01T00:00Z");
const noise = (k) => ((Math.sin(k * 12.9898) * 43758.5453) % 1) * 0.4;

/** Hourly readings with a daily cycle, from the given hour on. */
function recording(from, hours) {
  const all = Array.from({ length: hours }, (_, k) => from + k);
  return {
    t: all.map((hour) => new Date(start + hour * HOUR)),
    values: { temperature: all.map((hour) => 60 + 5 * Math.sin((2 * Math.PI * hour) / 24) + noise(hour)) },
  };
}

const past = { curves: [recording(0, 60 * 24)] };

const options = { window: "2d", horizon: "6h", seed: 1 };
const { metrics, baseline } = await crossValidate(past, options);
console.log(
  `Held-out RMSE ${metrics.rmse.toFixed(2)}; repeating the last value gives ${baseline.rmse.toFixed(2)}.`,
);

const forecaster = await train(past, options);
const [{ times, prediction, lower, upper }] = forecaster.forecast(past);
times.forEach((time, k) => {
  const [middle, low, high] = [prediction, lower, upper].map((values) => values[k].toFixed(1));
  console.log(`${time.toISOString()}  ${middle} (${low} to ${high})`);
});

const detector = await train(past, {
  task: "novelty",
  window: "12h",
  step: "3h",
  falseAlarmRate: 0.01,
  seed: 1,
});
const week = recording(60 * 24, 7 * 24);
week.values.temperature.fill(60, 5 * 24);
const windows = detector.predictInDetail({ curves: [week] });
for (const stuck of [false, true]) {
  const some = windows.filter(({ time }) => time >= week.t[5 * 24] === stuck);
  const alarms = some.filter(({ prediction }) => prediction === "novel");
  console.log(
    `${stuck ? "After" : "Before"} the sensor stuck: alarms in ${alarms.length} of ${some.length} windows.`,
  );
}
