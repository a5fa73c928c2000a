// TensorFlow.js and brain.js, each set up in the several ways that might be its fastest.
import { type Problem, plainRow } from "./support/networks.js";
import { loadPeer } from "./support/peers.js";

/** Trains a new network until its mean squared error is `target`, and says whether it got there in time. */
export type Trainer = (target: number, limitMs: number) => boolean | Promise<boolean>;
export type Predictor = (row: number[]) => unknown;

export interface Peer {
  trainers(problem: Problem): Trainer[];
  predictors(problem: Problem): Predictor[];
}

// The parts of the peers that are used here, since their own types are absent unless they are installed.
interface Brain {
  NeuralNetwork: new (
    options: object,
  ) => {
    train(cases: object[], options: object): { error: number };
    run: Predictor;
    toFunction(): Predictor;
  };
}

interface Tensor {
  dataSync(): Float32Array;
}

interface TensorFlow {
  setBackend(name: string): Promise<boolean>;
  tidy<T>(work: () => T): T;
  dispose(things: unknown): void;
  tensor(values: Float32Array | number[], shape: number[]): Tensor;
  variable(start: Tensor): Tensor;
  randomUniform(shape: number[], min: number, max: number, type: string, seed: number): Tensor;
  fused: { matMul(options: object): Tensor };
  squaredDifference(a: Tensor, b: Tensor): Tensor;
  mean(a: Tensor): Tensor;
  sigmoid(a: Tensor): Tensor;
  train: {
    adam(rate: number): { minimize(loss: () => Tensor, keep: true, of: Tensor[]): Tensor; dispose(): void };
  };
}

export function brainPeer(): Peer | undefined {
  const brain = loadPeer<Brain>("brain.js");
  if (!brain) return undefined;
  const create = ({ shape }: Problem): InstanceType<Brain["NeuralNetwork"]> =>
    new brain.NeuralNetwork({ hiddenLayers: [shape.layers[0].units] });
  // It takes typed arrays for records, and is then several times slower.
  const casesOf = ({ inputs, targets }: Problem): object[] =>
    Array.from({ length: inputs.rows }, (_, i) => ({
      input: plainRow(inputs, i),
      output: plainRow(targets, i),
    }));
  return {
    trainers(problem) {
      const cases = casesOf(problem);
      const settings = [
        { learningRate: 0.3, momentum: 0.1 },
        { learningRate: 0.9, momentum: 0.5 },
        { learningRate: 0.3, momentum: 0.9 },
        { learningRate: 0.05, momentum: 0.5 },
        { learningRate: 0.01, praxis: "adam" },
      ];
      return settings.map(
        (own) => (errorThresh, timeout) =>
          create(problem).train(cases, { ...own, errorThresh, timeout }).error <= errorThresh,
      );
    },
    predictors(problem) {
      const network = create(problem);
      network.train(casesOf(problem).slice(0, 1), { iterations: 1 });
      return [(row) => network.run(row), network.toFunction()];
    },
  };
}

export async function tensorFlowPeer(): Promise<Peer | undefined> {
  const tf = loadPeer<TensorFlow>("@tensorflow/tfjs");
  const wasm = tf && loadPeer<{ setThreadsCount(count: number): void }>("@tensorflow/tfjs-backend-wasm");
  if (!tf || !wasm) return undefined;
  wasm.setThreadsCount(1);
  await tf.setBackend("wasm");
  return {
    trainers: (problem) =>
      [256, problem.inputs.rows].flatMap((batch) =>
        [0.03, 0.2].map((rate) => adam(tf, problem, batch, rate)),
      ),
    predictors(problem) {
      const weights = startWeights(tf, problem);
      return [(row) => tf.tidy(() => outputs(tf, weights, tf.tensor(row, [1, row.length])).dataSync())];
    },
  };
}

function startWeights(tf: TensorFlow, { shape }: Problem): Tensor[] {
  const hidden = shape.layers[0].units;
  return [[shape.inputs, hidden], [hidden], [hidden, 1], [1]].map((size, i) => {
    const reach = 1 / Math.sqrt(i < 2 ? shape.inputs : hidden);
    return tf.variable(tf.randomUniform(size, -reach, reach, "float32", i + 1));
  });
}

function outputs(tf: TensorFlow, [first, firstBias, second, secondBias]: Tensor[], inputs: Tensor): Tensor {
  const hidden = tf.sigmoid(tf.fused.matMul({ a: inputs, b: first, bias: firstBias }));
  return tf.sigmoid(tf.fused.matMul({ a: hidden, b: second, bias: secondBias }));
}

/** The core operations, which cost less per step than `model.fit`. The loss is the epoch's running mean. */
function adam(tf: TensorFlow, problem: Problem, batch: number, rate: number): Trainer {
  const { rows } = problem.inputs;
  const batches = Array.from({ length: Math.ceil(rows / batch) }, (_, i) => {
    const size = Math.min(batch, rows - i * batch);
    const [x, y] = [problem.inputs, problem.targets].map(({ values, columns }) =>
      tf.tensor(values.slice(i * batch * columns, (i * batch + size) * columns), [size, columns]),
    );
    return { x, y, share: size / rows };
  });
  return (target, limitMs) => {
    const deadline = performance.now() + limitMs;
    const weights = startWeights(tf, problem);
    const optimizer = tf.train.adam(rate);
    let loss = Number.POSITIVE_INFINITY;
    while (loss > target && performance.now() < deadline) {
      loss = 0;
      for (const { x, y, share } of batches) {
        const error = (): Tensor => tf.mean(tf.squaredDifference(outputs(tf, weights, x), y));
        loss += share * tf.tidy(() => optimizer.minimize(error, true, weights).dataSync()[0]);
      }
    }
    optimizer.dispose();
    tf.dispose(weights);
    return loss <= target;
  };
}
