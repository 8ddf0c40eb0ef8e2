// ONNX Runtime runs only ONNX. Most DeBERTa-v3 classifiers are published as safetensors, often at half the size.
import { Graph, TYPES } from "./onnx.js";

/** It knows only distances, so it reads past the length that it was trained on. Time and memory grow with the square. */
export const MAX_TOKENS = 2048;

/** The keys of its config.json that shape the graph. */
export interface DebertaConfig {
  hidden_size: number;
  num_attention_heads: number;
  num_hidden_layers: number;
  layer_norm_eps: number;
  max_position_embeddings: number;
  position_buckets: number;
}

/** The ONNX model that gives the `logits` of one row of `input_ids`. See https://arxiv.org/abs/2006.03654, section 3.1. */
export function debertaToOnnx(config: DebertaConfig, safetensors: Buffer): Uint8Array {
  const { num_attention_heads: heads, hidden_size: width } = config;
  const graph = new Graph(safetensors);
  const op = graph.op.bind(graph);
  const scalar = (value: number): string => graph.integers([value], []);
  const asFloat = (value: string): string => op("Cast", [value], { to: TYPES.F32 });
  const weightsOf = (name: string): string[] => [asFloat(`${name}.weight`), asFloat(`${name}.bias`)];
  const dense = (name: string, x: string): string => op("Gemm", [x, ...weightsOf(name)], { transB: 1 });
  const norm = (name: string, x: string): string =>
    op("LayerNormalization", [x, ...weightsOf(`${name}.LayerNorm`)], { epsilon: config.layer_norm_eps });
  const addBack = (name: string, x: string, before: string): string =>
    norm(name, op("Add", [dense(`${name}.dense`, x), before]));
  const turned = (x: string, perm = [0, 2, 1]): string => op("Transpose", [x], { perm });
  const byHead = (x: string): string => turned(op("Reshape", [x, graph.integers([0, heads, -1])]), [1, 0, 2]);
  const dot = (some: string, others: string): string => op("MatMul", [some, turned(others)]);

  const ids = op("Reshape", ["input_ids", graph.integers([-1])]);
  const places = op("Range", [scalar(0), op("Size", [ids]), scalar(1)]);
  const distances = op("Sub", [op("Unsqueeze", [places, graph.integers([1])]), places]);
  const table = graph.integers(Array.from({ length: 2 * MAX_TOKENS }, (_, at) => bucketOf(at - MAX_TOKENS, config)));
  const bucketGrid = op("Gather", [table, op("Add", [distances, scalar(MAX_TOKENS)])]);
  const buckets = op("Expand", [bucketGrid, graph.integers([heads, 1, 1])]);
  const positions = norm("deberta.encoder", asFloat("deberta.encoder.rel_embeddings.weight"));

  const attention = (name: string, x: string): string => {
    const project = (part: string, from: string): string => byHead(dense(`${name}.${part}_proj`, from));
    const [queries, keys] = [project("query", x), project("key", x)];
    const scores = op("Sum", [
      dot(queries, keys),
      op("GatherElements", [dot(queries, project("key", positions)), buckets], { axis: 2 }),
      op("GatherElements", [dot(project("query", positions), keys), buckets], { axis: 1 }),
    ]);
    const shares = op("Softmax", [op("Div", [scores, graph.float(Math.sqrt((3 * width) / heads))])]);
    const mixed = op("MatMul", [shares, project("value", x)]);
    return op("Reshape", [turned(mixed, [1, 0, 2]), graph.integers([0, -1])]);
  };

  let x = norm("deberta.embeddings", asFloat(op("Gather", ["deberta.embeddings.word_embeddings.weight", ids])));
  for (let layer = 0; layer < config.num_hidden_layers; layer++) {
    const name = `deberta.encoder.layer.${layer}`;
    x = addBack(`${name}.attention.output`, attention(`${name}.attention.self`, x), x);
    x = addBack(`${name}.output`, op("Gelu", [dense(`${name}.intermediate.dense`, x)]), x);
  }
  const pooled = op("Gelu", [dense("pooler.dense", op("Gather", [x, graph.integers([0])]))]);
  return graph.encode("input_ids", op("Identity", [dense("classifier", pooled)], {}, "logits"));
}

/** Near distances have a bucket each, and far ones share theirs on a log scale. */
function bucketOf(
  distance: number,
  { position_buckets: span, max_position_embeddings: longest }: DebertaConfig,
): number {
  const [near, far] = [span / 2, Math.abs(distance)];
  const steps =
    far <= near ? far : near + Math.ceil((Math.log(far / near) / Math.log((longest - 1) / near)) * (near - 1));
  return Math.min(Math.max(span + Math.sign(distance) * steps, 0), 2 * span - 1);
}
