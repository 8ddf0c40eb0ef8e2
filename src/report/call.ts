import { sourceOf } from "../core/contract/source.js";
import { tryParse } from "../core/json.js";
import { errorMessageIn, statusText } from "../core/replies.js";
import { type Call, originOf, succeeded } from "../core/trace.js";
import { isDisguised, isUnanswered, lostItsReply } from "../views/call-facts.js";
import { answererOf, deliveredWord, duration, faultName, modelNotes, reachNote } from "../views/figures.js";
import { type Colors, excerpt, safe } from "./terminal.js";

const MAX_DETAIL_CHARS = 200;

export function deliveryWord(call: Call, colors: Colors): string {
  const { delivery } = call;
  if (isUnanswered(call)) return "-";
  const isGood = delivery.kind === "reply" && delivery.status < 400 && !isDisguised(call);
  return (isGood ? colors.green : colors.red)(deliveredWord(call));
}

/** What really happened, and the faults that hit the call, in a few words. */
export function storyOf(call: Call, colors: Colors): string {
  const { result, delivery, faults, warnings } = call;
  const detail = (): string => {
    const body = delivery.kind === "reply" ? tryParse(delivery.body) : undefined;
    return excerpt(errorMessageIn(body) ?? "", MAX_DETAIL_CHARS);
  };
  if (isUnanswered(call)) return "passed on, and no answer has come";
  if (call.sandbox_error) return colors.magenta(`the sandbox's own error: ${detail()}`);
  if (call.invalid) return `bad call: ${detail()}`;

  const origin = originOf(result);
  const whom = answererOf(call);
  const parts = [
    origin?.gist && safe(origin.gist),
    reachNote(call),
    result && !succeeded(result) && !origin?.failure && `the ${whom} said ${result.status} ${refusalOf(call)}`,
    call.took_effect && "took effect",
    call.repeat_of && `repeat of call ${call.repeat_of}, no new effect`,
    lostItsReply(call) && "the reply was lost",
    ...modelNotes(call),
    call.logged
      ? origin?.took_ms && `in ${duration(origin.took_ms)}`
      : result && origin && !origin.failure && !origin.reused && `${sourceOf(result)} took ${duration(origin.took_ms)}`,
    !call.logged && delivery.delay_ms > 0 && `after ${duration(delivery.delay_ms)}`,
    ...warnings.map(({ code, pointer, message }) =>
      colors.magenta(`${code}: ${safe([pointer, message].join(" ").trim())}`),
    ),
  ];
  const names = faults.length > 0 ? colors.yellow(`(${faults.map(faultName).join("; ")})`) : "";
  return `${parts.filter(Boolean).join("; ")} ${names}`.trim();
}

function refusalOf({ result }: Call): string {
  return excerpt(errorMessageIn(result?.output) ?? statusText(result?.status ?? 0), MAX_DETAIL_CHARS);
}
