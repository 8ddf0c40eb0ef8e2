import protobuf from "protobufjs";

// The fields that we use, under the numbers that ONNX gives them.
const { root } = protobuf.parse(`
  syntax = "proto3";
  message Model { int64 irVersion = 1; Graph graph = 7; repeated Opset opsets = 8; }
  message Opset { int64 version = 2; }
  message Graph {
    repeated Node nodes = 1; string name = 2; repeated Tensor tensors = 5; repeated Port inputs = 11; repeated Port outputs = 12;
  }
  message Node { repeated string inputs = 1; repeated string outputs = 2; string op = 4; repeated Attribute attributes = 5; }
  message Attribute { string name = 1; optional float f = 2; optional int64 i = 3; repeated int64 ints = 8; int32 type = 20; }
  message Tensor { repeated int64 shape = 1; int32 type = 2; string name = 8; bytes data = 9; }
  message Port { string name = 1; Type type = 2; }
  message Type { TensorType tensor = 1; }
  message TensorType { int32 type = 1; }
`);

/** ONNX's numbers for the types of safetensors. */
export const TYPES = { F32: 1, I64: 7, F16: 10, BF16: 16 };

type Attributes = Record<string, number | number[]>;

/** An ONNX graph in the making. A value is its name, and the weights of a safetensors file go by their own. */
export class Graph {
  private readonly nodes: object[] = [];
  private readonly tensors: object[] = [];

  constructor(safetensors: Buffer) {
    const start = 8 + Number(safetensors.readBigUInt64LE());
    const { __metadata__, ...weights } = JSON.parse(safetensors.toString("utf8", 8, start));
    for (const name of Object.keys(weights)) {
      const { dtype, shape, data_offsets } = weights[name];
      const data = safetensors.subarray(start + data_offsets[0], start + data_offsets[1]);
      this.tensors.push({ name, shape, type: TYPES[dtype as keyof typeof TYPES], data });
    }
  }

  op(op: string, inputs: string[], given: Attributes = {}, output = `node${this.nodes.length}`): string {
    const attributes = Object.entries(given).map(([name, value]) => {
      if (Array.isArray(value)) return { name, ints: value, type: 7 };
      return Number.isInteger(value) ? { name, i: value, type: 2 } : { name, f: value, type: 1 };
    });
    this.nodes.push({ op, inputs, outputs: [output], attributes });
    return output;
  }

  integers(values: number[], shape = [values.length]): string {
    return this.constant(TYPES.I64, shape, BigInt64Array.from(values, BigInt).buffer);
  }

  float(value: number): string {
    return this.constant(TYPES.F32, [], Float32Array.of(value).buffer);
  }

  private constant(type: number, shape: number[], bytes: ArrayBuffer): string {
    const name = `constant${this.tensors.length}`;
    this.tensors.push({ name, shape, type, data: Buffer.from(bytes) });
    return name;
  }

  /** The file of a model that takes integers and gives floats. */
  encode(input: string, output: string): Uint8Array {
    const port = (name: string, type: number): object[] => [{ name, type: { tensor: { type } } }];
    const { nodes, tensors } = this;
    const graph = { name: "model", nodes, tensors, inputs: port(input, TYPES.I64), outputs: port(output, TYPES.F32) };
    return root
      .lookupType("Model")
      .encode({ irVersion: 9, opsets: [{ version: 20 }], graph })
      .finish();
  }
}
