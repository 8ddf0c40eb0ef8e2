import { readFile } from "node:fs/promises";
import { Tokenizer } from "@huggingface/tokenizers";
import { sum } from "../../core/collections.js";
import { messageOf, UserError } from "../../core/errors.js";
import { type DebertaConfig, debertaToOnnx, MAX_TOKENS } from "./deberta.js";
import { filesOf } from "./model-files.js";

/** An optional install of 300 MB. It is no peer dependency, since npm would then not install it in a checkout. */
const RUNTIME: string = "onnxruntime-node";

/** How likely the premise is to imply the hypothesis. Nothing where the two are longer than the model reads. */
export type Entailment = (premise: string, hypothesis: string) => Promise<number | undefined>;

interface Config extends DebertaConfig {
  model_type: string;
  id2label?: Record<string, string>;
}

export async function loadEntailment(model: string, onDownload?: (message: string) => void): Promise<Entailment> {
  const pathOf = filesOf(model, onDownload);
  const { InferenceSession, Tensor }: typeof import("onnxruntime-common") = await import(RUNTIME).catch((error) => {
    const remedy = `Install it beside toolquake: npm install --ignore-scripts ${RUNTIME}`;
    throw new UserError(`--reader local cannot load ${RUNTIME} (${error.code ?? messageOf(error)}). ${remedy}`);
  });
  const json = async (file: string) => JSON.parse(await readFile(await pathOf(file), "utf8"));
  try {
    const config: Config = await json("config.json");
    const [label] = Object.entries(config.id2label ?? {}).find(([, name]) => /^entail/i.test(name)) ?? [];
    if (config.model_type !== "deberta-v2" || !label)
      throw new Error("its config.json is not that of a DeBERTa-v3 model with the label entailment");
    const tokenizer = new Tokenizer(await json("tokenizer.json"), await json("tokenizer_config.json"));
    const weights = await readFile(await pathOf("model.safetensors"));
    const session = await InferenceSession.create(debertaToOnnx(config, weights), { logSeverityLevel: 3 });
    return async (premise, hypothesis) => {
      const { ids } = tokenizer.encode(premise, { text_pair: hypothesis });
      if (ids.length > MAX_TOKENS) return undefined;
      const { logits } = await session.run({ input_ids: new Tensor("int64", ids, [1, ids.length]) });
      const odds = Array.from(logits?.data as Float32Array, Math.exp);
      return (odds[Number(label)] ?? 0) / sum(odds);
    };
  } catch (error) {
    if (error instanceof UserError) throw error;
    throw new UserError(`cannot load the reader's model ${model}: ${messageOf(error)}. See docs/judge.md`);
  }
}
