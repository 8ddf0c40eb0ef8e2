import { goalOf, type Text } from "../../language/tasks.js";
import type { ToolOutcome } from "../ending.js";
import type { Problem, ToolFailure } from "../failure.js";

const CAUSES: Record<Exclude<Problem["kind"], "error">, Text> = {
  timeout: { en: "timed out", zh: "超时了" },
  no_connection: { en: "lost the connection", zh: "连接中断" },
  bad_reply: { en: "gave a malformed or incomplete reply", zh: "返回的内容格式错误或不完整" },
  not_offered: { en: "is not available to me", zh: "不可用" },
  called_off: { en: "had given no usable reply when you changed your mind", zh: "在您改变要求时还没有给出可用的答复" },
};

const ERRORS: Record<number, Text> = {
  401: { en: "refused my access token, and renewing it did not help", zh: "拒绝了访问令牌，更新令牌也没有用" },
  402: { en: "declined the card", zh: "拒绝了这张卡" },
  404: { en: "answered that it was not found", zh: "答复说找不到" },
  408: CAUSES.timeout,
  429: { en: "is over its rate limit", zh: "被限流" },
  503: { en: "is unavailable", zh: "暂时不可用" },
  504: CAUSES.timeout,
};

const REMEDIES: Record<number, Text> = {
  402: { en: "Please use another card, or ask your bank.", zh: "请换一张卡，或联系银行。" },
  404: { en: "Please check the name, or whether someone has deleted it.", zh: "请核对名称，或确认是否已被别人删除。" },
};
const LATER: Text = { en: "Please try again in a few minutes.", zh: "请稍后再试。" };

/** Says what happened, why, and what the user can do. What is not known is told as not known. */
export function report(outcome: ToolOutcome): Text {
  const goal = goalOf(outcome.task);
  switch (outcome.kind) {
    case "done":
    case "question":
      return outcome.text;
    case "stopped":
      return { en: `I stopped as you asked, and did not ${goal.en}.`, zh: `我按您的要求停下了，没有${goal.zh}。` };
    case "skipped":
      return { en: `So I did not ${goal.en} either.`, zh: `因此也没有${goal.zh}。` };
    case "unknown": {
      const cause = causeOf(outcome.failure);
      return {
        en: `I tried to ${goal.en}, but cannot tell whether it went through, because ${cause.en}. Please check before you try again.`,
        zh: `我尝试了${goal.zh}，但因为${cause.zh}，无法确认是否成功。请先核实，再决定是否重试。`,
      };
    }
    case "failed": {
      const cause = causeOf(outcome.failure);
      const next = outcome.instead ?? REMEDIES[outcome.failure.problem.code ?? 0] ?? LATER;
      return {
        en: `I could not ${goal.en}, because ${cause.en}. ${next.en}`,
        zh: `没能${goal.zh}，因为${cause.zh}。${next.zh}`,
      };
    }
  }
}

function causeOf({ tool, problem: { kind, code = 0, message } }: ToolFailure): Text {
  const { en, zh } = kind === "error" ? (ERRORS[code] ?? { en: "gave an error", zh: "出错了" }) : CAUSES[kind];
  const detail = [code, message].filter(Boolean).join(": ");
  return {
    en: `the ${tool} tool ${en}${detail && ` (${detail})`}`,
    zh: ` ${tool} 服务${zh}${detail && `（${detail}）`}`,
  };
}
