import {
  bandsOf,
  ENVELOPE,
  FLOOR,
  MOST_RESAMPLED,
  type SpectrumChannel,
  type SpectrumEncoder,
} from "../../../features/spectrum.js";
import type { Curves } from "../curves.js";
import type { Graph, Tensor } from "../graph.js";
import type { Inputs } from "../inputs.js";
import { moments, places, varies } from "../math.js";
import { standardFigures } from "./figures.js";

export function spectrum(graph: Graph, inputs: Inputs, { channels }: SpectrumEncoder): Tensor {
  const describe = (curves: Curves, { segment, spacing }: SpectrumChannel): Tensor => {
    const { sub, mul, div } = graph;
    const { values, count, width } = evenlySpaced(graph, curves, spacing);
    const mask = graph.cast(graph.less(places(graph, width), count), "double");
    const own = moments(graph, values, mask, count);
    const unit = mul(div(sub(values, own.mean), own.deviation), mask);
    const logVariance = mul(graph.apply("Log", [own.deviation]), 2);
    const kurtosis = div(graph.reduce("SumSquare", graph.square(unit)), count);
    const all = graph.eachRow([unit, count], "double", (row, size) =>
      logBands(graph, row, graph.reshape(size), segment),
    );
    const bands = bandsOf(segment);
    const figures = [
      graph.add(graph.slice(all, 0, bands), logVariance),
      graph.slice(all, bands, 2 * bands),
      logVariance,
      graph.apply("Log", [kurtosis]),
    ];
    return graph.where(varies(graph, own), graph.join(figures), Number.NaN);
  };
  return standardFigures(graph, inputs, channels, describe, ({ segment, spacing }) => [segment, spacing]);
}

/** Rows of `width` values, of which the first `count` are the readings at the spacing of training. */
function evenlySpaced(
  graph: Graph,
  curves: Curves,
  spacing: number,
): { values: Tensor; count: Tensor; width: number } {
  const { add, sub, mul, div } = graph;
  const { grid, points } = curves;
  const width = Math.max(
    points,
    Math.min(1 + Math.round((grid[points - 1] - grid[0]) / spacing), MOST_RESAMPLED * points),
  );
  const [start, end] = curves.ends(curves.times);
  const steps = graph.round(div(sub(end, start), spacing));
  const wanted = add(steps, 1);
  const isKept = graph.apply("Or", [
    graph.apply("Equal", [wanted, curves.count]),
    graph.less(mul(curves.count, MOST_RESAMPLED), wanted),
  ]);
  const resampled = curves.lineAt(
    add(start, div(mul(sub(end, start), places(graph, width)), graph.max(steps, 1))),
  );
  const padded = graph.apply("Pad", [curves.values, Int32Array.of(0, 0, 0, width - points)]);
  return {
    values: graph.where(isKept, padded, resampled),
    count: graph.max(graph.where(isKept, curves.count, wanted), 1),
    width,
  };
}

/** For the first `size` values of one standardised curve: the bands of its spectrum, and then those of its envelope's. */
function logBands(graph: Graph, unit: Tensor, size: Tensor, segment: number): Tensor {
  const { add, sub, mul, div } = graph;
  const length = graph.min(size, segment);
  const spare = sub(size, length);
  const count = sub(1, graph.apply("Floor", [div(mul(spare, -2), segment)]));
  const starts = graph.round(div(mul(places(graph, count), spare), graph.max(sub(count, 1), 1)));
  const along = places(graph, segment);
  const inside = graph.cast(graph.less(along, length), "double");
  const pieces = mul(
    graph.gather(unit, add(graph.reshape(starts, -1, 1), graph.min(along, sub(length, 1)))),
    inside,
  );
  const taper = mul(graph.square(graph.apply("Sin", [div(mul(add(along, 0.5), Math.PI), length)])), inside);
  const whole = mul(mul(count, length), (3 / 16) * segment);

  const meanLogs = (signals: Tensor, bands: number, lines: number): Tensor => {
    const tapered = mul(sub(signals, div(graph.total(mul(signals, inside)), length)), taper);
    const used = graph.slice(fourier(graph, tapered), 1, 1 + bands * lines);
    const power = graph.total(graph.reduce("SumSquare", used, 2), 0);
    const logs = graph.apply("Log", [add(div(power, whole), FLOOR)]);
    return graph.reshape(graph.reduce("Mean", graph.reshape(logs, bands, lines)), 1, bands);
  };
  const bands = bandsOf(segment);
  const lines = segment / 2 / bands;
  const both = [
    meanLogs(pieces, bands, lines),
    meanLogs(envelopeOf(graph, pieces, segment), bands / ENVELOPE.fewer, lines / ENVELOPE.narrower),
  ];
  return graph.reshape(graph.join(both), -1);
}

/** The transform of each real row, with the real and the imaginary part along a third axis. */
function fourier(graph: Graph, rows: Tensor): Tensor {
  return graph.apply("DFT", [graph.reshape(rows, 0, 0, 1)], { axis: 1 });
}

/** The magnitude of each row's analytic signal, which has the positive frequencies doubled and no others. */
function envelopeOf(graph: Graph, rows: Tensor, segment: number): Tensor {
  const gains = graph.constant(new Float64Array(segment).fill(2, 1, segment / 2 + 1), [segment, 1]);
  const analytic = graph.apply("DFT", [graph.mul(fourier(graph, rows), gains)], { axis: 1, inverse: 1 });
  return graph.reshape(graph.apply("Sqrt", [graph.reduce("SumSquare", analytic, 2)]), 0, 0);
}
