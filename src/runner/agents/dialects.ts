// What the streams of the usual libraries say besides their text: where a step ends, what it cost and whether it failed.

import { sum } from "../../core/collections.js";
import { atPointer, fieldOf, type Json, type JsonObject } from "../../core/json.js";
import type { Usage } from "../../evidence/evidence.js";
import { usageIn } from "./reply.js";
import { type Transcript, totalOf } from "./transcript.js";

/** A `known` event has had its usage read. One that is `aside` also holds no text for the user. */
type Meaning = "aside" | "failure" | "known" | undefined;

/** It is made anew for each stream, and gives nothing for an event that is not its own. */
type Dialect = (said: Transcript) => (type: string, event: JsonObject) => Meaning;

const listOf = (value: Json | undefined): Json[] => (Array.isArray(value) ? value : []);

/** The first of these that holds a count. An application may put anything into a library's events. */
function firstUsage(...candidates: (Json | undefined)[]): Usage | undefined {
  return candidates.map(usageIn).find((usage) => (usage?.input_tokens ?? usage?.output_tokens) !== undefined);
}

/** Both the UI message stream and `fullStream`. The first has usage only where it is sent as metadata. */
const aiSdk: Dialect =
  (said) =>
  (type, { finishReason, usage, totalUsage, messageMetadata: metadata }) => {
    if (type === "abort" || finishReason === "error") return "failure";
    if (type === "start-step" || type === "reset-step") said.endStep();
    else if (type === "text-start") said.part(" ");
    else if (["finish-step", "message-metadata", "finish"].includes(type)) {
      const own = firstUsage(usage, fieldOf(metadata, "usage"), metadata);
      const total = firstUsage(totalUsage, fieldOf(metadata, "totalUsage")) ?? (type === "finish" ? own : undefined);
      if (total) said.reported.usage = total;
      else said.count(own);
    } else return undefined;
    return "known";
  };

const agUi: Dialect = (said) => {
  const isOwn = (message: Json): boolean =>
    (fieldOf(message, "role") ?? "assistant") === "assistant" && !fieldOf(message, "subagentRunId");
  // The open messages of the user, the system and subagents.
  const others = new Set<Json | undefined>();
  let chunked: Json | undefined;
  return (type, event) => {
    if (type === "RUN_ERROR") return "failure";
    if (type === "RUN_FINISHED") {
      said.count(totalOf([event.usage ?? []].flat().map(usageIn)));
      said.endStep();
      return "known";
    }
    if (type === "MESSAGES_SNAPSHOT") {
      const messages = listOf(event.messages);
      const replies = messages.slice(messages.findLastIndex((message) => fieldOf(message, "role") === "user") + 1);
      const texts = replies.filter(isOwn).map((message) => fieldOf(message, "content"));
      const last = texts.findLast((text) => typeof text === "string" && text.trim());
      if (typeof last === "string") said.replace(last);
      return "known";
    }
    if (!type.startsWith("TEXT_MESSAGE_")) return undefined;
    // A chunk opens its message by itself, and need not name it again.
    const id = event.messageId ?? chunked;
    const opens = type === "TEXT_MESSAGE_START" || (type === "TEXT_MESSAGE_CHUNK" && id !== chunked);
    if (type === "TEXT_MESSAGE_CHUNK") chunked = id;
    if (opens && !isOwn(event)) others.add(id);
    if (type === "TEXT_MESSAGE_END" ? others.delete(id) : others.has(id)) return "aside";
    if (opens || type === "TEXT_MESSAGE_END") said.endMessage();
    return "known";
  };
};

const openAiResponses: Dialect = (said) => (type, event) => {
  if (type === "response.failed") return "failure";
  if (type === "response.completed" || type === "response.incomplete") {
    // A server may pass on nothing but this.
    const messages = listOf(atPointer(event, "/response/output")).filter((item) => fieldOf(item, "type") === "message");
    const parts = said.hasText ? [] : messages.flatMap((item) => listOf(fieldOf(item, "content")));
    const texts = parts.map((part) => fieldOf(part, "text") ?? fieldOf(part, "refusal"));
    if (texts.length > 0) said.add(texts.filter((text) => typeof text === "string").join("\n\n"));
    said.count(firstUsage(atPointer(event, "/response/usage"), event.usage));
    said.endStep();
    return "known";
  }
  if (type === "response.output_item.added") said.part("\n\n");
  // The rest are sound, code, arguments, and the text once more.
  return /^response\.(?!(output_text|text|refusal)\.delta$)\w+\./.test(type) ? "aside" : undefined;
};

const openAiChat: Dialect = (said) => {
  let finished = false;
  return (_, { choices, usage }) => {
    if (!Array.isArray(choices)) return undefined;
    const choice = fieldOf(choices[0], "index") ? undefined : choices[0];
    // The usage comes after the finish, so a step ends only when the next has something to say.
    const speaks = ["content", "refusal", "tool_calls"].some((name) => fieldOf(fieldOf(choice, "delta"), name));
    if (finished && speaks) said.endStep();
    finished = Boolean(fieldOf(choice, "finish_reason")) || (finished && !speaks);
    said.count(usageIn(usage));
    return choice ? "known" : "aside";
  };
};

const anthropic: Dialect = (said) => (type, event) => {
  if (type === "content_block_start") said.part(" ");
  if (type !== "message_start" && type !== "message_delta") return undefined;
  if (type === "message_start") said.endStep();
  const given = event.usage ?? atPointer(event, "/message/usage");
  const usage = usageIn(given);
  // The others count cached tokens as input, and this API counts them apart.
  const cached = ["cache_read_input_tokens", "cache_creation_input_tokens"].map(
    (name) => Number(fieldOf(given, name)) || 0,
  );
  if (usage?.input_tokens !== undefined) usage.input_tokens += sum(cached);
  said.count(usage);
  return "known";
};

/** Reads the events of one stream into its transcript. */
export function dialectReader(said: Transcript): ReturnType<Dialect> {
  const readers = [aiSdk, agUi, openAiResponses, openAiChat, anthropic].map((dialect) => dialect(said));
  return (type, event) => readers.reduce<Meaning>((meaning, read) => meaning ?? read(type, event), undefined);
}
