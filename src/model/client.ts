import { messageOf } from "../core/errors.js";
import type { JsonObject } from "../core/json.js";
import type { ModelReply } from "../core/model-reply.js";
import { withRetries } from "../network/retry.js";
import { contentOf, type Endpoint, post } from "./endpoint.js";

const MAX_BAD_REPLIES = 3;
/** A model that hangs must not cost every attempt of a run its three time-outs. */
const MAX_UNANSWERED = 9;
const BACKOFF_MS = 500;
const NAMES_THE_FORMAT = /response_format|json_schema|structured output/i;

export interface ModelTask<T> {
  system: string;
  user: string;
  /** For structured output, where the endpoint takes that. */
  format: { name: string; schema: JsonObject };
  /** Throws what is wrong with the model's words. The model is told the part before any colon. */
  read(text: string): T;
}

/** The value or why there is none, and all that the model sent. */
export type ModelResult<T> = { replies: ModelReply[] } & ({ value: T } | { problem: string });

/** The one way to ask a model. Each task is a conversation of its own. */
export class ModelClient {
  /** Until a request works only without it. */
  private structured = true;
  /** How many requests in a row got no reply at all. */
  private unanswered = 0;

  constructor(readonly endpoint: Endpoint) {}

  /** Never throws. */
  async ask<T>({ system, user, format, read }: ModelTask<T>, stop?: AbortSignal): Promise<ModelResult<T>> {
    const { role } = this.endpoint;
    const replies: ModelReply[] = [];
    if (this.unanswered >= MAX_UNANSWERED)
      return {
        replies,
        problem: `the ${role} was not asked, since it left ${MAX_UNANSWERED} requests in a row unanswered`,
      };
    const response_format = { type: "json_schema", json_schema: { strict: true, ...format } };
    let [structured, correction, tries] = [this.structured, "", 0];

    const send = async (nth: number): Promise<{ reply: ModelReply; waitMs?: number; value?: T }> => {
      tries = nth;
      const messages = [
        { role: "system", content: system },
        { role: "user", content: user + correction },
      ];
      const { retryAfterMs, ...reply } = await post(
        this.endpoint,
        { messages, ...(structured && { response_format }) },
        stop,
      );
      if (stop?.aborted) return { reply };
      replies.push(reply);
      this.unanswered = reply.status === null ? this.unanswered + 1 : 0;
      if (reply.problem !== undefined) {
        if (!structured || !refusesFormat(reply))
          return { reply, waitMs: mayPass(reply) ? (retryAfterMs ?? BACKOFF_MS * 2 ** (nth - 1)) : undefined };
        structured = false;
        return send(nth);
      }
      this.structured = structured;
      try {
        return { reply, value: read(contentOf(reply.body)) };
      } catch (error) {
        reply.problem = messageOf(error);
        // At temperature 0 the same request would get the same reply. What it quoted stays out of the prompt.
        correction = ` Your last reply could not be used: ${reply.problem.split(":")[0]}.`;
        return { reply, waitMs: 0 };
      }
    };

    const last = await withRetries(send, { tries: MAX_BAD_REPLIES, waitMs: ({ waitMs }) => waitMs, signal: stop });
    const { problem } = last.reply;
    if (stop?.aborted) return { replies, problem: "the run was stopped" };
    if (problem === undefined) return { replies, value: last.value as T };
    if (last.waitMs === undefined) return { replies, problem };
    if (tries < MAX_BAD_REPLIES) return { replies, problem: `${problem}. It asks for a wait of over a minute` };
    return { replies, problem: `${tries} bad replies from the ${role}. The last: ${problem}` };
  }
}

function refusesFormat({ status, body }: ModelReply): boolean {
  return status === 400 || status === 422 || NAMES_THE_FORMAT.test(body);
}

/** Whether the trouble may be over after a wait. */
function mayPass({ status }: ModelReply): boolean {
  return status === null || status === 408 || status === 429 || status >= 500;
}
