// The messages of the ONNX file format.
import { create, type MessageInitShape, toBinary } from "@bufbuild/protobuf";
import {
  type AttributeProtoSchema,
  AttributeProto_AttributeType as AttributeType,
  TensorProto_DataType as DataType,
  type GraphProtoSchema,
  ModelProtoSchema,
  type NodeProtoSchema,
  type TensorProtoSchema,
  type ValueInfoProtoSchema,
} from "onnx-buf";

/** Those of ONNX 1.8, which runtimes have long supported, and of 1.12, which brought the Fourier transform. */
const VERSIONS = { usual: { ir: 7n, operators: 13n }, withFourier: { ir: 8n, operators: 17n } };

export const TYPES: Record<"float" | "double" | "string" | "int64" | "bool", DataType> = {
  float: DataType.FLOAT,
  double: DataType.DOUBLE,
  string: DataType.STRING,
  int64: DataType.INT64,
  bool: DataType.BOOL,
};
export type Type = keyof typeof TYPES;

export type Constant = Float32Array | Float64Array | Int32Array | Uint16Array | string[];

export type Node = MessageInitShape<typeof NodeProtoSchema>;
export type Body = MessageInitShape<typeof GraphProtoSchema>;
export type Initializer = MessageInitShape<typeof TensorProtoSchema>;
export type ValueInfo = MessageInitShape<typeof ValueInfoProtoSchema>;
export type Attributes = Record<string, number | string[] | Int32Array | Float32Array | Body>;

type Bytes = Uint8Array<ArrayBuffer>;

const utf8 = (text: string): Bytes => new TextEncoder().encode(text);

/** The bytes of a file, in the oldest version that has the operators `used`. */
export function modelFile(graph: Body, used: string[], metadata: Record<string, string>): Uint8Array {
  const { ir, operators } = used.includes("DFT") ? VERSIONS.withFourier : VERSIONS.usual;
  const usesMl = used.some((operator) => operator.startsWith("ai.onnx.ml"));
  const model = create(ModelProtoSchema, {
    irVersion: ir,
    producerName: "curveswarm",
    opsetImport: [
      { domain: "", version: operators },
      ...(usesMl ? [{ domain: "ai.onnx.ml", version: 1n }] : []),
    ],
    metadataProps: Object.entries(metadata).map(([key, value]) => ({ key, value })),
    graph,
  });
  return toBinary(ModelProtoSchema, model);
}

/** A size that is text may vary. Without `sizes`, the tensor may have any shape. */
export function valueInfo(name: string, type: Type, sizes?: (number | string)[]): ValueInfo {
  const dim = sizes?.map((size) => ({
    value:
      typeof size === "string"
        ? ({ case: "dimParam", value: size } as const)
        : ({ case: "dimValue", value: BigInt(size) } as const),
  }));
  return {
    name,
    type: { value: { case: "tensorType", value: { elemType: TYPES[type], shape: dim && { dim } } } },
  };
}

export function contentsOf(values: Constant): { dataType: DataType; stringData?: Bytes[]; rawData?: Bytes } {
  if (Array.isArray(values)) return { dataType: DataType.STRING, stringData: values.map(utf8) };
  if (values instanceof Int32Array) {
    return { dataType: DataType.INT64, rawData: new Uint8Array(BigInt64Array.from(values, BigInt).buffer) };
  }
  const rawData = new Uint8Array(values.slice().buffer);
  if (values instanceof Uint16Array) return { dataType: DataType.UINT16, rawData };
  return { dataType: values instanceof Float32Array ? DataType.FLOAT : DataType.DOUBLE, rawData };
}

export function attributeOf(
  name: string,
  value: Attributes[string],
): MessageInitShape<typeof AttributeProtoSchema> {
  if (typeof value === "number") return { name, type: AttributeType.INT, i: BigInt(value) };
  if (value instanceof Int32Array) return { name, type: AttributeType.INTS, ints: Array.from(value, BigInt) };
  if (value instanceof Float32Array) return { name, type: AttributeType.FLOATS, floats: Array.from(value) };
  if (Array.isArray(value)) {
    const bytes = new Map(Array.from(new Set(value), (text) => [text, utf8(text)]));
    return { name, type: AttributeType.STRINGS, strings: value.map((text) => bytes.get(text) as Bytes) };
  }
  return { name, type: AttributeType.GRAPH, g: value };
}
