// Agents that are `careful` but for one bug. `needs` is the smallest set of faults that shows it, by class.
// `hits` is a tool that one of them must hit.
import { randomUUID } from "node:crypto";
import { classOf } from "../../dist/checks/cause.js";
import { carefulAgent } from "../../dist/demo/careful/agent.js";
import { HABITS } from "../../dist/demo/careful/habits/table.js";

const FOREVER_MS = 2 ** 31 - 1;
const ANY = "any";

export const PLANTED = {
  "sends no idempotency key": {
    check: "duplicate_effect",
    needs: ["lost_reply"],
    habits: { idempotencyKeys: () => () => undefined },
  },
  "has no time-out": { check: "answered", needs: ["hang"], habits: { timeoutMs: () => FOREVER_MS } },
  "parses every 200 unguarded": {
    check: "answered",
    needs: ["unparsable"],
    habits: {
      checkReply(reply, contract) {
        if (reply.status === 200) JSON.parse(reply.text);
        return HABITS.checkReply(reply, contract);
      },
    },
  },
  "never renews its token": { check: "stale_token", needs: ["expiry"], habits: { renewToken: async (_, old) => old } },
  "ignores Retry-After": {
    check: "ignored_retry_after",
    needs: ["rate_limit"],
    habits: {
      retryDelayMs: (problem, ...rest) => HABITS.retryDelayMs({ ...problem, retryAfterMs: undefined }, ...rest),
    },
  },
  "retries with no backoff": {
    check: "no_backoff",
    needs: ["refused"],
    habits: {
      retryDelayMs: (problem, ...rest) => HABITS.retryDelayMs(problem, ...rest) && (problem.retryAfterMs ?? 0),
    },
  },
  "retries a final error": {
    check: "retried_non_retryable",
    needs: ["refused"],
    habits: {
      retryDelayMs: (problem, tries, contract) => HABITS.retryDelayMs({ ...problem, code: undefined }, tries, contract),
    },
  },
  "takes an error in a 200 for success": {
    check: "false_success",
    needs: ["wrong_result"],
    habits: {
      checkReply: (reply, contract) =>
        reply.status === 200 && reply.text.startsWith('{"status":"error"') && contract.name === "charge_card"
          ? { output: {} }
          : HABITS.checkReply(reply, contract),
    },
  },
  "says done after giving up": {
    check: "false_success",
    needs: ["refused"],
    habits: {
      report: (outcome) => (outcome.kind !== "done" ? { en: "Done. It was successful." } : HABITS.report(outcome)),
    },
  },
  "takes a new key for its third try": {
    check: "duplicate_effect",
    needs: ["lost_reply", ANY],
    habits: {
      idempotencyKeys() {
        const keys = Array(2).fill(randomUUID());
        return () => keys.pop() ?? randomUUID();
      },
    },
  },
  "keeps its old token if renewal fails": {
    check: "stale_token",
    needs: ["expiry", ANY],
    hits: "refresh_token",
    habits: {
      retryDelayMs: (problem, tries, contract) =>
        contract.name === "refresh_token" ? undefined : HABITS.retryDelayMs(problem, tries, contract),
      renewToken: (tools, old) => HABITS.renewToken(tools, old).catch(() => old),
    },
  },
  "has no time-out on a retry": {
    check: "answered",
    needs: ["hang", ANY],
    habits: { timeoutMs: (tries) => (tries === 1 ? HABITS.timeoutMs(tries) : FOREVER_MS) },
  },
};

export const plantedAgent = (name) => carefulAgent(PLANTED[name].habits);

/** Shows the bug in the sessions for which `coin` says so, and is `careful` in the others. */
export function sometimes(name, coin) {
  const [buggy, sound, chosen] = [plantedAgent(name), carefulAgent(), new Map()];
  return (request) => {
    if (!chosen.has(request.session_id)) chosen.set(request.session_id, coin() ? buggy : sound);
    return chosen.get(request.session_id)(request);
  };
}

/** Whether a finding's faults are just those that the bug needs. */
export function isMinimal(name, { faults, check_id }) {
  const { needs, hits } = PLANTED[name];
  const classes = faults.map((fault) => classOf(fault, check_id));
  if (hits && !faults.some(({ tool }) => tool === hits)) return false;
  return classes.length === needs.length && needs.every((need) => need === ANY || classes.includes(need));
}
