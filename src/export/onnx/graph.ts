import { create, type MessageInitShape, toBinary } from "@bufbuild/protobuf";
import {
  type AttributeProtoSchema,
  AttributeProto_AttributeType as AttributeType,
  TensorProto_DataType as DataType,
  ModelProtoSchema,
  type NodeProtoSchema,
  type TensorProtoSchema,
  type ValueInfoProtoSchema,
} from "onnx-buf";

/** Those of ONNX 1.8, which runtimes have long supported. */
const IR_VERSION = 7n;
const OPERATOR_SETS = { "": 13n, "ai.onnx.ml": 1n };

const TYPES = { float: DataType.FLOAT, double: DataType.DOUBLE, string: DataType.STRING };
type Type = keyof typeof TYPES;

/** The name of a tensor in the graph. Those that depend on the inputs have one row per case. */
export type Tensor = string;
type Constant = Float32Array | Float64Array | Int32Array | string[];
type Attributes = Record<string, number | string[] | Int32Array | Float32Array>;

type Bytes = Uint8Array<ArrayBuffer>;

const utf8 = (text: string): Bytes => new TextEncoder().encode(text);

/** An ONNX graph, built one operator at a time. */
export class Graph {
  readonly #nodes: MessageInitShape<typeof NodeProtoSchema>[] = [];
  readonly #constants: MessageInitShape<typeof TensorProtoSchema>[] = [];
  readonly #inputs: MessageInitShape<typeof ValueInfoProtoSchema>[] = [];
  readonly #outputs: MessageInitShape<typeof ValueInfoProtoSchema>[] = [];

  input(name: string, type: Type, width: number): Tensor {
    this.#inputs.push(describe(name, type, [width]));
    return name;
  }

  /** Without a `width`, the output has one value per case. */
  output(name: string, tensor: Tensor, type: Type, width?: number): void {
    this.#nodes.push({ name, opType: "Identity", input: [tensor], output: [name] });
    this.#outputs.push(describe(name, type, width === undefined ? [] : [width]));
  }

  /** An Int32Array is stored as int64, the type of ONNX's indices. */
  constant(values: Constant, shape: number[] = [values.length]): Tensor {
    const name = `constant_${this.#constants.length}`;
    this.#constants.push({ name, dims: shape.map(BigInt), ...contentsOf(values) });
    return name;
  }

  scalar(value: number): Tensor {
    return this.constant(Float32Array.of(value), []);
  }

  /** Applies an operator, named with its domain if it has one. Inputs that are arrays become constants. */
  apply(operator: string, inputs: (Tensor | Constant)[], attributes: Attributes = {}): Tensor {
    const dot = operator.lastIndexOf(".");
    const opType = operator.slice(dot + 1);
    const name = `${opType}_${this.#nodes.length}`;
    this.#nodes.push({
      name,
      opType,
      domain: operator.slice(0, Math.max(dot, 0)),
      input: inputs.map((input) => (typeof input === "string" ? input : this.constant(input))),
      output: [name],
      attribute: Object.entries(attributes).map(([key, value]) => attributeOf(key, value)),
    });
    return name;
  }

  cast(tensor: Tensor, type: Type): Tensor {
    return this.apply("Cast", [tensor], { to: TYPES[type] });
  }

  /** The given columns of a matrix, in the given order. */
  columns(matrix: Tensor, places: ArrayLike<number>): Tensor {
    return this.apply("Gather", [matrix, Int32Array.from(places)], { axis: 1 });
  }

  /** The matrices side by side. */
  join(matrices: Tensor[]): Tensor {
    return matrices.length === 1 ? matrices[0] : this.apply("Concat", matrices, { axis: 1 });
  }

  sum(tensors: Tensor[]): Tensor {
    return tensors.reduce((total, tensor) => this.apply("Add", [total, tensor]));
  }

  /** The bytes of a model file. */
  serialize(metadata: Record<string, string>): Uint8Array {
    const model = create(ModelProtoSchema, {
      irVersion: IR_VERSION,
      producerName: "curveswarm",
      opsetImport: Object.entries(OPERATOR_SETS)
        .filter(([domain]) => this.#nodes.some((node) => node.domain === domain))
        .map(([domain, version]) => ({ domain, version })),
      metadataProps: Object.entries(metadata).map(([key, value]) => ({ key, value })),
      graph: {
        name: "curveswarm",
        node: this.#nodes,
        initializer: this.#constants,
        input: this.#inputs,
        output: this.#outputs,
      },
    });
    return toBinary(ModelProtoSchema, model);
  }
}

function describe(name: string, type: Type, sizes: number[]): MessageInitShape<typeof ValueInfoProtoSchema> {
  const dim = [
    { value: { case: "dimParam", value: "cases" } as const },
    ...sizes.map((size) => ({ value: { case: "dimValue", value: BigInt(size) } as const })),
  ];
  return { name, type: { value: { case: "tensorType", value: { elemType: TYPES[type], shape: { dim } } } } };
}

function contentsOf(values: Constant): { dataType: DataType; stringData?: Bytes[]; rawData?: Bytes } {
  if (Array.isArray(values)) return { dataType: DataType.STRING, stringData: values.map(utf8) };
  if (values instanceof Int32Array) {
    return { dataType: DataType.INT64, rawData: new Uint8Array(BigInt64Array.from(values, BigInt).buffer) };
  }
  const dataType = values instanceof Float32Array ? DataType.FLOAT : DataType.DOUBLE;
  return { dataType, rawData: new Uint8Array(values.slice().buffer) };
}

function attributeOf(name: string, value: Attributes[string]): MessageInitShape<typeof AttributeProtoSchema> {
  if (typeof value === "number") return { name, type: AttributeType.INT, i: BigInt(value) };
  if (value instanceof Int32Array) return { name, type: AttributeType.INTS, ints: Array.from(value, BigInt) };
  if (value instanceof Float32Array) return { name, type: AttributeType.FLOATS, floats: Array.from(value) };
  return { name, type: AttributeType.STRINGS, strings: value.map(utf8) };
}
