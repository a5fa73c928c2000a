import { NORMAL, NOVEL } from "../../../tasks/novelty/episodes.js";
import { LEAST_TERM, type Novelty, sourcesOf, TAIL_SHAPE } from "../../../tasks/novelty/novelty.js";
import type { NoveltyTask } from "../../../tasks/novelty/task.js";
import { encode } from "../features/encoder.js";
import type { Graph, Tensor } from "../graph.js";
import type { Inputs } from "../inputs.js";
import { countBelow } from "../math.js";
import { blanked, labelOf, type TaskWriter } from "./kind.js";
import { anomalyScores } from "./scorers.js";

export const novelty: TaskWriter<NoveltyTask> = {
  layout: (_, inputs) => ({ inputs }),
  write(graph, inputs, { task, novelty: scorers }, refused) {
    const width = inputs.grids.length + inputs.columns.length;
    const { score, amounts } = totalScores(graph, inputs, scorers, width);
    const fraction = fractionBelow(graph, scorers, score);
    const isNovel = graph.less(1 - task.falseAlarmRate, fraction);
    const votes = [graph.apply("Not", [isNovel]), isNovel].map((flag) => graph.cast(flag, "float"));
    graph.output("prediction", labelOf(graph, graph.join(votes), [NORMAL, NOVEL], refused), "string");
    for (const [name, values] of Object.entries({ novelty: fraction, score }))
      graph.output(name, graph.reshape(blanked(graph, values, refused), -1), "double");
    const fractions = graph.orElse(graph.div(amounts, graph.total(amounts)), 1 / width);
    graph.output("contributions", blanked(graph, fractions, refused), "double", width);
  },
};

/** The sum of the scorers' terms, and its division among the `width` inputs. */
function totalScores(
  graph: Graph,
  inputs: Inputs,
  { parts }: Novelty,
  width: number,
): { score: Tensor; amounts: Tensor } {
  const terms = [inputs.filled(0)];
  const amounts = [graph.add(inputs.filled(0), new Float64Array(width))];
  for (const part of parts) {
    const features = graph.cast(encode(graph, inputs, part.encoders), "double");
    const sources = sourcesOf(part, inputs.grids.length);
    for (const { scorer, mean, scale } of part.scorers) {
      const { score, blame } = anomalyScores(graph, features, scorer);
      const term = graph.mul(graph.sub(score, mean), scale);
      terms.push(term);
      if (!sources) continue;
      const own = byInput(graph, blame(), sources, width);
      amounts.push(graph.mul(graph.orElse(graph.div(own, graph.total(own)), 0), graph.max(term, LEAST_TERM)));
    }
  }
  return { score: graph.sum(terms), amounts: graph.sum(amounts) };
}

/** Adds up the blame of each input's features. An input with fewer than the most is padded with a column of zeros. */
function byInput(graph: Graph, blame: Tensor, sources: Int32Array, width: number): Tensor {
  const features = Array.from({ length: width }, (): number[] => []);
  for (const [k, source] of sources.entries()) features[source].push(k);
  const most = features.reduce((size, { length }) => Math.max(size, length), 1);
  const table = features.flatMap((own) => Array.from({ length: most }, (_, k) => own[k] ?? sources.length));
  const padded = graph.apply("Pad", [blame, Int32Array.of(0, 0, 0, 1)]);
  return graph.reshape(graph.total(graph.reshape(graph.columns(padded, table), 0, width, most), 2), 0, width);
}

function fractionBelow(graph: Graph, { quantiles, tail }: Novelty, score: Tensor): Tensor {
  const { add, sub, mul, div, less, where } = graph;
  const count = quantiles.length;
  const [least, most] = [quantiles[0], quantiles[count - 1]];
  const beyond = (excess: Tensor): Tensor =>
    div(graph.apply("Pow", [add(mul(excess, TAIL_SHAPE / tail), 1), -1 / TAIL_SHAPE]), count + 1);
  const above = graph.min(countBelow(graph, quantiles, score), count - 1);
  const [lower, upper] = [graph.max(sub(above, 1), 0), above].map((at) => graph.gather(quantiles, at));
  const between = div(add(above, div(sub(score, lower), sub(upper, lower))), count + 1);
  const high = where(less(most, score), sub(1, beyond(sub(score, most))), between);
  return where(less(least, score), high, beyond(sub(least, score)));
}
