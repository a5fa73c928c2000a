// The kernel of sliding neurons as operators. A bank is one grouped convolution, and cases are worked one at a time:
// gaps at its ends shorten a curve, and every output's condition at every time would not fit in memory for a batch.

import type { SlidingEncoder } from "../../../features/sliding/encoder.js";
import {
  type Axis,
  type Bank,
  type Mix,
  MOST_LAG,
  MOST_POINTS,
  NEURON_WEIGHTS,
  NEURON_WIRES,
  neuronCount,
  TAPS,
  TERM_SIZE,
} from "../../../features/sliding/layer.js";
import { range } from "../../../math/matrix.js";
import { scaleFor } from "../../../math/scaling.js";
import { curvesOf } from "../curves.js";
import type { Graph, Tensor } from "../graph.js";
import type { Inputs } from "../inputs.js";
import { places, scaled } from "../math.js";

export function sliding(graph: Graph, inputs: Inputs, { layer, scaling }: SlidingEncoder): Tensor {
  const { axes, mixes, banks, typicalLength } = layer;
  const { grid, lengths } = evenGrid(graph, inputs, axes);
  const raw = graph.eachRow([grid, lengths], "float", (channels, size) => {
    const length = graph.reshape(size);
    const sums = runningSums(graph, withMixes(graph, channels, mixes), length);
    const scale = graph.cast(graph.apply("Sqrt", [graph.div(length, typicalLength)]), "float");
    const pooled = banks.map((bank) => slideBank(graph, bank, sums, length, scale));
    return graph.reshape(graph.apply("Concat", pooled, { axis: 0 }), -1);
  });
  const { means, scales, limit, steps } = scaling;
  const standard = graph.mul(graph.sub(graph.apply("Sqrt", [raw]), means), scales);
  const held = graph.apply("Clip", [standard, graph.scalar(-limit), graph.scalar(limit)]);
  return graph.mul(graph.apply("Round", [graph.mul(held, graph.scalar(steps))]), graph.scalar(1 / steps));
}

/** Cases × channels × points of the even grid, and how many of those points each case has. */
function evenGrid(graph: Graph, inputs: Inputs, axes: Axis[]): { grid: Tensor; lengths: Tensor } {
  const { add, sub, mul } = graph;
  const all = curvesOf(graph, inputs, (c) => [axes[c].start, axes[c].rate]);
  const [firsts, lasts] = [Infinity, -Infinity].map((none, side) => {
    const each = all.map((curves) => {
      const { start, rate } = axes[curves.first];
      const position = mul(sub(curves.ends(curves.times)[side], start), rate);
      return curves.perCase(graph.where(graph.less(0, curves.count), position, none), 1);
    });
    return graph.join(each);
  });
  const first = graph.reduce("Min", firsts);
  const span = graph.round(sub(graph.reduce("Max", lasts), first));
  const ends = inputs.grids.flatMap((times, c) =>
    times.length > 0
      ? [times[0], times[times.length - 1]].map((time) => (time - axes[c].start) * axes[c].rate)
      : [],
  );
  const points = Math.min(Math.max(Math.round(Math.max(...ends) - Math.min(...ends)), 0) + 1, MOST_POINTS);
  const lines = all.map((curves) => {
    const { start, rate } = axes[curves.first];
    const firstOfRow = graph.reshape(graph.columns(first, new Int32Array(curves.channels)), -1, 1);
    const line = curves.lineAt(add(start, mul(add(firstOfRow, places(graph, points)), scaleFor(rate))));
    return graph.reshape(
      graph.where(graph.less(0, curves.count), line, Number.NaN),
      -1,
      curves.channels,
      points,
    );
  });
  const [levels, scales] = (["level", "scale"] as const).map((field) =>
    graph.constant(
      Float64Array.from(axes, (axis) => axis[field]),
      [axes.length, 1],
    ),
  );
  return {
    grid: scaled(graph, graph.join(lines), levels, scales),
    lengths: graph.apply("Clip", [add(span, 1), 1, points]),
  };
}

function withMixes(graph: Graph, channels: Tensor, mixes: Mix[]): Tensor {
  if (mixes.length === 0) return channels;
  const [first, second] = (["first", "second"] as const).map((field) =>
    graph.apply("Gather", [channels, Int32Array.from(mixes, (mix) => mix[field])]),
  );
  const weights = graph.constant(
    Float64Array.from(mixes, ({ weight }) => weight),
    [mixes.length, 1],
  );
  return graph.apply("Concat", [channels, graph.add(first, graph.mul(second, weights))], { axis: 0 });
}

/** A row for each signal of each source, with its sums up to each point from 0 to `length`. */
function runningSums(graph: Graph, sources: Tensor, length: Tensor): Tensor {
  const { add, sub, min } = graph;
  const points = places(graph, add(length, 1));
  const at = (own: Tensor): Tensor => graph.gather(sources, min(own, sub(length, 1)), 1);
  const slope = graph.max(min(points, sub(length, 2)), 0);
  const signals = [
    graph.runningSums(at(places(graph, length))),
    at(points),
    sub(at(add(slope, 1)), at(slope)),
  ];
  const bySource = graph.join(signals.map((signal) => graph.reshape(signal, 0, 1, -1)));
  return graph.apply("Flatten", [bySource], { axis: 2 });
}

/** A float32 column of `scale` × the fraction of the positions at which each term holds. */
function slideBank(graph: Graph, bank: Bank, sums: Tensor, length: Tensor, scale: Tensor): Tensor {
  const positions = graph.apply("Floor", [graph.div(graph.add(length, bank.stride - 1), bank.stride)]);
  const conditions = graph.apply(
    "Concat",
    [...firing(graph, bank, sums, length, positions), inSpans(graph, bank, positions)],
    { axis: 0 },
  );
  // The library numbers a neuron's two conditions in turn. Here all the upper ones come first.
  const neurons = neuronCount(bank);
  const rows = bank.terms.map((k) => (k < 2 * neurons ? (k >> 1) + (k % 2) * neurons : k));
  const holds = Array.from(range(0, TERM_SIZE), (k) =>
    graph.gather(conditions, graph.constant(everyNth(rows, TERM_SIZE, k))),
  ).reduce((all, one) => graph.apply("And", [all, one]));
  return graph.mul(graph.total(graph.cast(holds, "float")), graph.div(scale, graph.cast(positions, "float")));
}

/** Whether each neuron is above its upper threshold at each position, and whether it is below its lower one. */
function firing(graph: Graph, bank: Bank, sums: Tensor, length: Tensor, positions: Tensor): Tensor[] {
  const { add, sub, less } = graph;
  const { dilation, wiring, weights } = bank;
  const neurons = neuronCount(bank);
  const [signals, lags, inside] = [0, 1, 2].map((wire) => everyNth(wiring, NEURON_WIRES, wire));
  const smoothed = graph.apply("Gather", [movingAverages(graph, bank, sums, length, positions), signals]);
  const [radius, mostLag] = [(TAPS >> 1) * dilation, MOST_LAG * dilation];
  const taps = weights.filter((_, k) => k % NEURON_WEIGHTS < TAPS);
  const unlagged = graph.apply(
    "Conv",
    [graph.reshape(smoothed, 1, neurons, -1), graph.constant(taps, [neurons, 1, TAPS])],
    { group: neurons, dilations: Int32Array.of(dilation), pads: new Int32Array(2).fill(radius + mostLag) },
  );
  const centres = add(graph.constant(Float64Array.from(lags), [neurons, 1]), places(graph, positions));
  const responses = graph.pick(graph.reshape(unlagged, neurons, -1), add(centres, mostLag));
  const [upper, lower] = [TAPS, TAPS + 1].map((k) =>
    graph.constant(everyNth(weights, NEURON_WEIGHTS, k), [neurons, 1]),
  );
  const beyond = [less(upper, responses), less(responses, lower)];
  if (!inside.includes(1)) return beyond;
  const margins = graph.constant(
    Float64Array.from(inside, (flag) => (flag ? radius : -Infinity)),
    [neurons, 1],
  );
  const margin = graph.where(less(2 * radius, positions), margins, -Infinity);
  const isInside = graph.apply("And", [less(sub(margin, 1), centres), less(centres, sub(positions, margin))]);
  return beyond.map((own) => graph.apply("And", [own, isInside]));
}

/** Each signal's float32 mean around each position. */
function movingAverages(
  graph: Graph,
  { stride, smoothing }: Bank,
  sums: Tensor,
  length: Tensor,
  positions: Tensor,
): Tensor {
  const starts = graph.sub(graph.mul(places(graph, positions), stride), smoothing >> 1);
  const [late, early] = [graph.min(graph.add(starts, smoothing), length), graph.max(starts, 0)].map((at) =>
    graph.gather(sums, at, 1),
  );
  return graph.cast(graph.mul(graph.sub(late, early), 1 / smoothing), "float");
}

/** Whether each position lies in each span. Their ends are found in 32 bits, as the kernel does. */
function inSpans(graph: Graph, { spans }: Bank, positions: Tensor): Tensor {
  const [start, end] = [0, 1].map((side) =>
    graph.mul(
      graph.constant(everyNth(spans, 2, side), [spans.length / 2, 1]),
      graph.cast(positions, "float"),
    ),
  );
  const all = graph.cast(places(graph, positions), "float");
  return graph.apply("And", [graph.less(start, graph.add(all, graph.scalar(1))), graph.less(all, end)]);
}

function everyNth<Numbers extends Int32Array | Uint16Array | Float32Array>(
  values: Numbers,
  stride: number,
  first: number,
): Numbers {
  return values.filter((_: number, k: number) => k % stride === first) as Numbers;
}
