// WGSL for a network's forward pass on one thread's four cases, with an accumulator for each unit.
import type { GpuLayer } from "./job.js";
import { BLOCK_UNITS, type Plan, type PlannedLayer } from "./plan.js";

/** Repeats a statement for each of a layer's values: unrolled over registers, or as a loop over memory. */
export type ForEach = (statement: (value: string, index: string) => string) => string;

/** WGSL leaves overflow undefined, hence the bounds. Softmax is not a function of one sum. */
const ACTIVATE: Record<GpuLayer["activation"], (sum: string) => string> = {
  logsig: (sum) => `1.0 / (1.0 + exp(min(-${sum}, vec4f(80))))`,
  tanh: (sum) => `2.0 / (1.0 + exp(min(-2.0 * ${sum}, vec4f(80)))) - 1.0`,
  relu: (sum) => `max(${sum}, vec4f(0))`,
  linear: (sum) => sum,
  softmax: (sum) => sum,
};

export function repeat(count: number, line: (k: number) => string): string {
  return Array.from({ length: count }, (_, k) => line(k)).join("\n");
}

/** The column of the thread's cases: the inputs come first, then the targets. */
export function column({ threads }: Plan, index: string): string {
  return `cases[firstColumn + (${index}) * ${threads}u]`;
}

/**
 * The code reads `firstWeight`, `firstColumn`, `firstScratch` and `thread`, and must be reached by the
 * whole workgroup.
 */
export function forwardPass(plan: Plan): { code: string; outputs: ForEach } {
  const code =
    plan.cachedVectors > 0 ? [...plan.layers.map((one) => cache(plan, one)), "workgroupBarrier();"] : [];
  let values = inMemory(plan.inputs, (i) => column(plan, i));
  for (const [i, layer] of plan.layers.entries()) {
    const { units, spill } = layer;
    const name = `layer${i}`;
    const inputs = values;
    if (spill === undefined) {
      code.push(block(plan, layer, inputs, name, "0u", units));
      values = inRegisters(units, name);
    } else {
      const slot = (unit: string): string =>
        `scratch[firstScratch + (${spill}u + ${unit}) * ${plan.threads}u]`;
      const stored = (first: string, count: number): string => `{
        ${block(plan, layer, inputs, name, first, count)}
        ${inRegisters(count, name)((value, k) => `${slot(`${first} + ${k}`)} = ${value};`)}
      }`;
      const whole = units - (units % BLOCK_UNITS);
      if (whole > 0)
        code.push(
          `for (var unit = 0u; unit < ${whole}u; unit += ${BLOCK_UNITS}u) ${stored("unit", BLOCK_UNITS)}`,
        );
      if (whole < units) code.push(stored(`${whole}u`, units - whole));
      values = inMemory(units, slot);
    }
    if (layer.activation === "softmax") code.push(softmax(values));
  }
  return { code: code.join("\n"), outputs: values };
}

function inRegisters(count: number, name: string): ForEach {
  return (statement) => repeat(count, (k) => `{ ${statement(`${name}_${k}`, `${k}u`)} }`);
}

function inMemory(count: number, at: (index: string) => string): ForEach {
  return (statement) => `for (var i = 0u; i < ${count}u; i++) { ${statement(at("i"), "i")} }`;
}

/** Declares and computes `count` units of a layer, from the unit `first` on. */
function block(
  plan: Plan,
  layer: PlannedLayer,
  inputs: ForEach,
  name: string,
  first: string,
  count: number,
): string {
  const eachUnit = (input: string, statement: (sum: string, weight: string) => string): string =>
    repeat(Math.ceil(count / 4), (four) => {
      const weights = (plan.cachedVectors > 0 ? cachedWeights : storedWeights)(
        layer,
        `(${first} / 4u + ${four}u)`,
        input,
      );
      const lanes = repeat(Math.min(4, count - 4 * four), (k) =>
        statement(`${name}_${4 * four + k}`, `vec4f(w[${k}])`),
      );
      return `{ let w = ${weights};\n${lanes} }`;
    });
  const add = (sum: string, weight: string): string => `${sum} = fma(x, ${weight}, ${sum});`;
  return `
    ${repeat(count, (k) => `var ${name}_${k} = vec4f(0);`)}
    ${layer.bias ? eachUnit(`${layer.fanIn}u`, (sum, bias) => `${sum} = ${bias};`) : ""}
    ${inputs((value, i) => `let x = ${value};\n${eachUnit(i, add)}`)}
    ${inRegisters(count, name)((sum) => `${sum} = ${ACTIVATE[layer.activation](sum)};`)}`;
}

/** The weights from one input to four units. Past the layer's end, the last unit's are repeated. */
function storedWeights({ first, stride, units }: PlannedLayer, four: string, input: string): string {
  const weight = (k: number): string =>
    `points[firstWeight + ${first}u + min(4u * ${four} + ${k}u, ${units - 1}u) * ${stride}u + ${input}],`;
  return `vec4f(${repeat(4, weight)})`;
}

function cachedWeights({ firstVector, stride }: PlannedLayer, four: string, input: string): string {
  return `cached[${firstVector}u + ${four} * ${stride}u + ${input}]`;
}

/** Neighbouring threads copy neighbouring inputs' weights, so reads coalesce. */
function cache({ threads }: Plan, layer: PlannedLayer): string {
  const { units, stride, firstVector } = layer;
  return `for (var k = thread; k < ${Math.ceil(units / 4) * stride}u; k += ${threads}u) {
    cached[${firstVector}u + k] = ${storedWeights(layer, `(k / ${stride}u)`, `k % ${stride}u`)};
  }`;
}

function softmax(values: ForEach): string {
  return `{
    var top = vec4f(-3e38);
    var total = vec4f(0);
    ${values((value) => `top = max(top, ${value});`)}
    ${values((value) => `let e = exp(${value} - top); ${value} = e; total += e;`)}
    ${values((value) => `${value} /= total;`)}
  }`;
}
