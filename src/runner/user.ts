import { sameJson } from "../core/json.js";
import type { Turn } from "../evidence/evidence.js";
import { answerIn } from "../evidence/facts/conversation.js";
import type { ModelClient } from "../model/client.js";
import type { UserReply } from "../scenario/scenario.js";
import { regexOf } from "../scenario/sentence.js";
import { questionsIn } from "../users/questions.js";
import type { AgentRequest } from "./agents/protocol.js";
import { Blocked } from "./blocked.js";
import { MAX_MATCH_S, matchesInTime } from "./pattern.js";
import { personaTask } from "./persona.js";
import type { Task } from "./plan.js";

export type UserMessage = Pick<Turn, "input" | "original" | "from" | "confirms">;

export interface UserContext {
  /** It plays the persona. */
  model?: ModelClient;
  stop?: AbortSignal;
}

/** What the scenario's `user` answers to these turns, if anything. */
export async function userReply(
  { scenario, recordedTurns = [] }: Task,
  turns: Turn[],
  history: AgentRequest["history"],
  { model, stop }: UserContext,
): Promise<UserMessage | undefined> {
  const { user } = scenario;
  if (!user || turns.length >= user.max_turns) return undefined;
  const answer = answerIn(turns.slice(turns.findLastIndex(({ kind }) => kind !== "interrupt"))) ?? "";
  const reply = user.replies.find((reply) => covers(reply, answer));
  if (reply) return message("replies", reply);
  if (questionsIn(answer).length === 0) return undefined;

  // Only a model can answer the same questions in another way, so only here is the record needed.
  if (turns.every((turn, index) => asksTheSame(turn, recordedTurns[index]))) {
    const { from, input = "", confirms = [] } = recordedTurns[turns.length] ?? {};
    return from && message(from, { say: input, confirms });
  }
  if (user.persona && model) {
    const played = await model.ask(personaTask(scenario, history), stop);
    if ("problem" in played) throw new Error(`the model that plays the user gave no reply: ${played.problem}`);
    return played.value.say ? message("persona", played.value) : undefined;
  }
  if (user.otherwise) return { input: user.otherwise, from: "otherwise" };
  if (!user.persona) return undefined;
  throw new Blocked(
    "the agent asked a question, and no model plays the user's persona. Give --user-url and --user-model",
  );
}

function message(from: Turn["from"], { say, confirms }: Omit<UserReply, "when">): UserMessage {
  return { input: say, from, ...(confirms.length > 0 && { confirms }) };
}

function covers({ when }: UserReply, answer: string): boolean {
  const found = matchesInTime(regexOf(when), answer);
  if (found !== undefined) return found;
  const cause = `the user's reply to "${when}" took over the limit of ${MAX_MATCH_S} s on this answer`;
  throw new Error(`${cause}. Write it with no repeat inside a repeat`);
}

function asksTheSame(turn: Turn, recorded?: Turn): boolean {
  const questions = ({ answer }: Turn): string[] => questionsIn(answer?.final ?? "");
  return recorded?.input === turn.input && sameJson(questions(turn), questions(recorded));
}
