import {
  type Attributes,
  attributeOf,
  type Body,
  type Constant,
  contentsOf,
  type Initializer,
  modelFile,
  type Node,
  TYPES,
  type Type,
  type ValueInfo,
  valueInfo,
} from "./protobuf.js";

/** The name of a tensor in the graph. Those that depend on the inputs have one row per case. */
export type Tensor = string;
/** An array becomes a constant vector, and a number a float64 scalar. */
export type Operand = Tensor | Constant | number;

/**
 * An ONNX graph, built one operator at a time. An operator applied twice to the same operands is added once, so
 * writers ask for what they need and share the work without knowing of each other.
 */
export class Graph {
  /** The operators of the graph, or of the loop's body that is being written, and their results by what they compute. */
  #scope = { nodes: [] as Node[], results: new Map<string, Tensor>() };
  #count = 0;
  readonly #operators = new Set<string>();
  readonly #constants = new Map<string, Initializer & { name: Tensor }>();
  readonly #inputs: ValueInfo[] = [];
  readonly #outputs: ValueInfo[] = [];

  input(name: string, type: Type, width: number): Tensor {
    this.#inputs.push(valueInfo(name, type, ["cases", width]));
    return name;
  }

  /** Without a `width`, the output has one value per case. */
  output(name: string, tensor: Tensor, type: Type, width?: number): void {
    this.#scope.nodes.push({ name, opType: "Identity", input: [tensor], output: [name] });
    this.#outputs.push(valueInfo(name, type, width === undefined ? ["cases"] : ["cases", width]));
  }

  /** An Int32Array is stored as int64, the type of ONNX's indices. */
  constant(values: Constant, shape: number[] = [values.length]): Tensor {
    const key = `${values.constructor.name} ${shape} ${Array.isArray(values) ? JSON.stringify(values) : values}`;
    const name = `constant_${this.#constants.size}`;
    const constant = this.#constants.get(key) ?? { name, dims: shape.map(BigInt), ...contentsOf(values) };
    this.#constants.set(key, constant);
    return constant.name;
  }

  /** A float32 scalar. */
  scalar(value: number): Tensor {
    return this.constant(Float32Array.of(value), []);
  }

  /** Applies an operator, named with its domain if it has one. */
  apply(operator: string, operands: Operand[], attributes: Attributes = {}): Tensor {
    const inputs = operands.map((operand) => this.#tensorOf(operand));
    const key = JSON.stringify([operator, inputs, attributes], (_, own) =>
      ArrayBuffer.isView(own) ? `${own}` : own,
    );
    const result = this.#scope.results.get(key) ?? this.#addNode(operator, inputs, attributes)[0];
    this.#scope.results.set(key, result);
    return result;
  }

  readonly add = (a: Operand, b: Operand): Tensor => this.apply("Add", [a, b]);
  readonly sub = (a: Operand, b: Operand): Tensor => this.apply("Sub", [a, b]);
  readonly mul = (a: Operand, b: Operand): Tensor => this.apply("Mul", [a, b]);
  readonly div = (a: Operand, b: Operand): Tensor => this.apply("Div", [a, b]);
  readonly min = (a: Operand, b: Operand): Tensor => this.apply("Min", [a, b]);
  readonly max = (a: Operand, b: Operand): Tensor => this.apply("Max", [a, b]);
  readonly less = (a: Operand, b: Operand): Tensor => this.apply("Less", [a, b]);
  readonly square = (a: Operand): Tensor => this.mul(a, a);
  readonly where = (test: Tensor, a: Operand, b: Operand): Tensor => this.apply("Where", [test, a, b]);
  /** The values, with `other` in place of NaN. */
  readonly orElse = (values: Tensor, other: Operand): Tensor =>
    this.where(this.isNumber(values), values, other);

  isNumber(values: Tensor): Tensor {
    return this.apply("Equal", [values, values]);
  }

  /** As `Math.round`. ONNX's own operator rounds halves to even. */
  round(values: Tensor): Tensor {
    return this.apply("Floor", [this.add(values, 0.5)]);
  }

  cast(tensor: Tensor, type: Type): Tensor {
    return this.apply("Cast", [tensor], { to: TYPES[type] });
  }

  /** A size of 0 keeps the tensor's own, and one of −1 is what the others leave. */
  reshape(tensor: Tensor, ...shape: number[]): Tensor {
    return this.apply("Reshape", [tensor, Int32Array.from(shape)]);
  }

  /** The given columns of a matrix, in the given order. */
  columns(matrix: Tensor, places: ArrayLike<number>): Tensor {
    return this.apply("Gather", [matrix, Int32Array.from(places)], { axis: 1 });
  }

  /** The columns from `start` up to `end`. */
  slice(matrix: Tensor, start: number, end: number): Tensor {
    return this.apply("Slice", [matrix, ...[start, end, 1].map((value) => Int32Array.of(value))]);
  }

  /** A tensor's entries along one axis, at places that the graph has computed as float64. */
  gather(tensor: Operand, places: Tensor, axis = 0): Tensor {
    return this.apply("Gather", [tensor, this.cast(places, "int64")], { axis });
  }

  /** `gather` of columns, with each row's own places. */
  pick(matrix: Tensor, places: Tensor): Tensor {
    return this.apply("GatherElements", [matrix, this.cast(places, "int64")], { axis: 1 });
  }

  /** The matrices side by side. */
  join(matrices: Tensor[]): Tensor {
    return matrices.length === 1 ? matrices[0] : this.apply("Concat", matrices, { axis: 1 });
  }

  sum(tensors: Tensor[]): Tensor {
    return tensors.reduce((total, tensor) => this.add(total, tensor));
  }

  /** The sums along one axis, by default each row's. The axis stays, with a size of 1. */
  total(tensor: Tensor, axis = 1): Tensor {
    return this.apply("ReduceSum", [tensor, Int32Array.of(axis)]);
  }

  /** As `total`, for the other reductions. */
  reduce(reduction: "Min" | "Max" | "Mean" | "L1" | "SumSquare", tensor: Tensor, axis = 1): Tensor {
    return this.apply(`Reduce${reduction}`, [tensor], { axes: Int32Array.of(axis) });
  }

  /** For each row of n values, the sums of its first 0 to n. */
  runningSums(matrix: Tensor): Tensor {
    const padded = this.apply("Pad", [matrix, Int32Array.of(0, 1, 0, 0)]);
    return this.apply("CumSum", [padded, this.constant(Int32Array.of(1), [])]);
  }

  /**
   * Works float64 tensors one row at a time, and stacks what `write` gives. The tensors in between may then have
   * sizes of their own, and their memory does not grow with the number of cases.
   */
  eachRow(tensors: Tensor[], type: Type, write: (...rows: Tensor[]) => Tensor): Tensor {
    const body = this.#body(
      tensors.map(() => "double"),
      [type],
      (rows) => [write(...rows)],
    );
    // ONNX Runtime cannot scan nothing, so an empty batch is given a row of ones, whose result is dropped.
    const [zero, one, end] = [0, 1, 2 ** 31 - 1].map((value) => Int32Array.of(value));
    const sizes = (tensor: Tensor, from: Int32Array, to: Int32Array): Tensor =>
      this.apply("Slice", [this.apply("Shape", [tensor]), from, to]);
    const rows = sizes(tensors[0], zero, one);
    const padded = tensors.map((tensor) => {
      const shape = this.apply("Concat", [this.sub(one, this.min(rows, one)), sizes(tensor, one, end)], {
        axis: 0,
      });
      return this.apply("Concat", [tensor, this.apply("Expand", [1, shape])], { axis: 0 });
    });
    const [results] = this.#addNode("Scan", padded, { body, num_scan_inputs: tensors.length });
    return this.apply("Slice", [results, zero, rows]);
  }

  /** Passes float64 tensors through `step` so many `times`, which is a float64 scalar. */
  repeat(times: Tensor, state: Tensor[], step: (...state: Tensor[]) => Tensor[]): Tensor[] {
    const types: Type[] = ["bool", ...state.map(() => "double" as const)];
    const body = this.#body(["int64", ...types], types, ([, goOn, ...own]) => [goOn, ...step(...own)]);
    return this.#addNode("Loop", [this.cast(times, "int64"), "", ...state], { body }, state.length);
  }

  /** The bytes of a model file. */
  serialize(metadata: Record<string, string>): Uint8Array {
    const graph = {
      name: "curveswarm",
      node: this.#scope.nodes,
      initializer: [...this.#constants.values()],
      input: this.#inputs,
      output: this.#outputs,
    };
    return modelFile(graph, [...this.#operators], metadata);
  }

  #tensorOf(operand: Operand): Tensor {
    if (typeof operand === "string") return operand;
    return typeof operand === "number" ? this.constant(Float64Array.of(operand), []) : this.constant(operand);
  }

  #addNode(operator: string, input: Tensor[], attributes: Attributes, results = 1): Tensor[] {
    const dot = operator.lastIndexOf(".");
    const opType = operator.slice(dot + 1);
    const output = Array.from({ length: results }, () => `${opType}_${this.#count++}`);
    this.#operators.add(operator);
    this.#scope.nodes.push({
      name: output[0],
      opType,
      domain: operator.slice(0, Math.max(dot, 0)),
      input,
      output,
      attribute: Object.entries(attributes).map(([key, value]) => attributeOf(key, value)),
    });
    return output;
  }

  /** A subgraph. It may read the tensors around it, but they cannot read its own. Inputs not of float64 are scalars. */
  #body(inputs: Type[], outputs: Type[], write: (inputs: Tensor[]) => Tensor[]): Body {
    const outer = this.#scope;
    const node: Node[] = [];
    this.#scope = { nodes: node, results: new Map() };
    const names = inputs.map(() => `argument_${this.#count++}`);
    const results = write(names).map((result) => this.#addNode("Identity", [result], {})[0]);
    this.#scope = outer;
    return {
      name: `body_${this.#count++}`,
      node,
      input: names.map((name, k) => valueInfo(name, inputs[k], inputs[k] === "double" ? undefined : [])),
      output: results.map((name, k) => valueInfo(name, outputs[k])),
    };
  }
}
