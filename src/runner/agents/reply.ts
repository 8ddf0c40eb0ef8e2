import { asText, deeperThan, fieldOf, isObject, type Json, type JsonObject, tryParse } from "../../core/json.js";
import { MAX_JSON_DEPTH } from "../../core/limits.js";
import type { Usage } from "../../evidence/evidence.js";
import { REPORTED } from "../../scenario/scenario.js";
import { BadReply, clipped, type Reported, type TurnReply } from "./agent.js";

export function plainly(text: string): TurnReply {
  return { answer: { first_visible: text, first_complete: text, final: text } };
}

/** A reply that must be `{"output": "…"}`. */
export function readReply(text: string): TurnReply {
  const reply = tryParse(text);
  const output = fieldOf(reply, "output");
  if (!isObject(reply) || typeof output !== "string")
    throw new BadReply(`it must be JSON with the text in "output", and is: ${clipped(text) || "(empty)"}`);
  return { ...plainly(output), ...reportedIn(reply) };
}

/** What an agent says of itself beside its answer. A null is as good as nothing. */
export function reportedIn(reply: JsonObject): Reported {
  if (deeperThan(reply, MAX_JSON_DEPTH)) throw new BadReply(`it is nested over the limit of ${MAX_JSON_DEPTH} deep`);
  const given = REPORTED.filter((name) => (reply[name] ?? null) !== null);
  const { usage, version, ...rest } = Object.fromEntries(given.map((name) => [name, reply[name]]));
  if (usage !== undefined && !usageIn(usage))
    throw new BadReply(`"usage" must be like {"input_tokens": 120, "output_tokens": 30}`);
  return {
    ...rest,
    ...(usage !== undefined && { usage: usageIn(usage) }),
    ...(version !== undefined && { version: typeof version === "string" ? version : JSON.stringify(version) }),
  };
}

/** Nothing where it is no usage. OpenAI's older names and the AI SDK's are read too, as are counts in quotes. */
export function usageIn(usage: Json | undefined): Usage | undefined {
  const counts = [
    ["input_tokens", "prompt_tokens", "inputTokens", "promptTokens"],
    ["output_tokens", "completion_tokens", "outputTokens", "completionTokens"],
  ].map((names) => names.map((name) => fieldOf(usage, name) ?? undefined).find((found) => found !== undefined));
  if (!isObject(usage) || counts.some((count) => count !== undefined && !/^\d+(\.\d+)?$/.test(asText(count))))
    return undefined;
  const [input_tokens, output_tokens] = counts.map((count) => (count === undefined ? undefined : Number(count)));
  return { input_tokens, output_tokens };
}
