// Trains a process neural network by quantum swarm on simulated curves with their own times and gaps,
// scores it on held-out cases, saves and reloads it, and reads a learned weight function.
import { crossValidate, loadModel, train } from "curveswarm";

/** A tank's level as it drains or refills, read at uneven times. `null` is a lost reading. */
function simulate(kind, run) {
  const t = Array.from({ length: 12 + (run % 7) }, (_, k) => 3 * k + Math.sin(run + k) + 1);
  const level = t.map((time, k) => {
    const drained = Math.exp(-time / (20 + (run % 9)));
    return k === run % 12 ? null : (kind === "draining" ? drained : 1 - drained) + 0.05 * Math.sin(run * k);
  });
  return { t, values: [level] };
}

const targets = Array.from({ length: 60 }, (_, run) => (run % 2 ? "draining" : "refilling"));
const data = { curves: targets.map(simulate), targets };
const options = { model: "process", trainer: "qpso", basisSize: 6, hidden: [4], seed: 1 };

const { metrics, baseline } = await crossValidate(data, options);
console.log(
  `Held-out accuracy ${metrics.accuracy}, against ${baseline.accuracy} for always guessing one class.`,
);

const model = loadModel(JSON.stringify(await train(data, options)));
const [{ prediction, probabilities }] = model.predictInDetail({ curves: [simulate("draining", 100)] });
console.log(`A new run is ${prediction}, with probability ${Math.max(...probabilities).toFixed(3)}.`);

const [neuron] = model.weightFunctions({ times: [0, 15, 30, 45] });
console.log("The first neuron's w(t) at 0, 15, 30 and 45:", neuron.weights[0].values);
