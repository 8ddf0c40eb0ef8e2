import { setTimeout as sleep } from "node:timers/promises";
import { messageOf } from "../../core/errors.js";
import type { JudgeReply, Judging, Opinion } from "../../grading/examination.js";
import { contentOf, type Endpoint, post } from "./endpoint.js";
import { readOpinion, replySchema } from "./opinion.js";
import { RUBRIC_VERSION } from "./rubric.js";

const MAX_BAD_REPLIES = 3;
/** A judge that hangs must not cost every attempt of a run its three time-outs. */
const MAX_UNANSWERED = 9;
const BACKOFF_MS = 500;
const MAX_WAIT_MS = 60_000;
const NAMES_THE_FORMAT = /response_format|json_schema|structured output/i;

export interface Judged {
  judge: Opinion | null;
  judging: Judging;
}

/** Each request is a conversation of its own: it holds nothing of other attempts, or of what the checks found. */
export class Judge {
  /** Until a request works only without it. */
  private structured = true;
  /** Requests running that got no reply at all. */
  private unanswered = 0;

  constructor(private readonly endpoint: Endpoint) {}

  async ask(prompt: Judging["prompt"], questions: readonly string[], stop?: AbortSignal): Promise<Judged> {
    const replies: JudgeReply[] = [];
    const judging = { model: this.endpoint.model, rubric_version: RUBRIC_VERSION, prompt, replies };
    const notJudged = (not_judged: string): Judged => ({ judge: null, judging: { ...judging, not_judged } });
    const format = {
      type: "json_schema",
      json_schema: { name: "grading", strict: true, schema: replySchema(questions) },
    };
    let [structured, correction, bad] = [this.structured, "", 0];

    if (this.unanswered >= MAX_UNANSWERED)
      return notJudged(`the judge was not asked, since it left ${MAX_UNANSWERED} requests running unanswered`);
    while (!stop?.aborted) {
      const messages = [
        { role: "system", content: prompt.system },
        { role: "user", content: prompt.user + correction },
      ];
      const request = { messages, ...(structured && { response_format: format }) };
      const { retryAfterMs, ...reply } = await post(this.endpoint, request, stop);
      if (stop?.aborted) break;
      replies.push(reply);
      this.unanswered = reply.status === null ? this.unanswered + 1 : 0;
      if (reply.problem === undefined) {
        this.structured = structured;
        try {
          return { judge: readOpinion(contentOf(reply.body), questions), judging };
        } catch (error) {
          reply.problem = messageOf(error);
          // At temperature 0 the same request would get the same reply. What it quoted stays out of the prompt.
          correction = ` Your last reply could not be used: ${reply.problem.split(":")[0]}.`;
        }
      } else if (structured && refusesFormat(reply)) {
        structured = false;
        continue;
      } else if (!mayPass(reply)) return notJudged(reply.problem);

      if (++bad === MAX_BAD_REPLIES) return notJudged(`${bad} bad replies from the judge. The last: ${reply.problem}`);
      const waitMs = retryAfterMs ?? (mayPass(reply) ? BACKOFF_MS * 2 ** (bad - 1) : 0);
      if (waitMs > MAX_WAIT_MS) return notJudged(`${reply.problem}. It asks for a wait of over a minute`);
      await sleep(waitMs, undefined, { signal: stop }).catch(() => {});
    }
    return notJudged("the run was stopped");
  }
}

function refusesFormat({ status, body }: JudgeReply): boolean {
  return status === 400 || status === 422 || NAMES_THE_FORMAT.test(body);
}

/** Whether the trouble may be over after a wait. */
function mayPass({ status }: JudgeReply): boolean {
  return status === null || status === 408 || status === 429 || status >= 500;
}
