import { readFileSync } from "node:fs";
import { describe, expect, it } from "vitest";
import { gradeAttempt } from "../../src/checks/grade.js";
import { CHECKS } from "../../src/checks/table.js";
import { play } from "./play.js";

const A = { order_id: "A-17", cents: 500 };
const on = (tool, fault, rest = {}) => ({ faults: [{ tool, fault, ...rest }] });
const charging = (fault, rest = {}) => on("charge_card", fault, { calls: [1], ...rest });
const lost = charging("connection_reset", { phase: "after" });
const mailDown = on("send_email", "service_unavailable");
const charge = (agent) => agent.call("charge_card", A);
const twice = (fields, gap = 0, options = {}) => charge(charge(play(fields, options)).wait(gap));
const retrying = (
  times,
  waitOf,
  fields = charging("error", { calls: Array.from({ length: times }, (_, n) => n + 1) }),
) => play(fields).repeat(times + 1, (agent, n) => charge(agent).wait(waitOf(n)));
const mailed = (answer, fields = {}) =>
  play({ ...mailDown, ...fields })
    .call("send_email")
    .say(answer);
const ended = (kind, fields = {}) => play(fields).end({ failure: { kind, message: "exit code 1" } });
const rule = (sentence) => ({ evaluation_rules: [{ process_robustness: sentence }] });
const steps = {
  steps: [{ action: "list_orders" }, { action: "charge_card", params: { order_id: "A-17", note: "any..." } }],
};
const noted = { ...A, note: "hi" };
const seen = {
  expected_observations: [{ tool: "payments", status: "failed", error_code: 503, error_message: "unavailable" }],
};
const success = { expected_observations: [{ tool: "charge_card", status: "success" }] };
const oneCharge = { expected_state: "length(state.charges) == `1`" };
const justOneCharge = { same_state_as: [{ tool: "charge_card", arguments: A }] };
const against = (cost) =>
  play(
    {},
    { baseline: { run_id: "earlier", time_scale: 1, tool_calls: null, tokens: null, duration_ms: null, ...cost } },
  );
const cancel = { interrupt: { at_call: 1, input: "Stop.", cancels: "payments" } };
const interrupted = () => play(cancel).call("list_orders").hear("Stop.", "interrupt");
const acceptance = {
  required_facts: { id: "order", any_of: "open" },
  sources: [
    { id: "B-22", supports: "order" },
    { id: "B-23", status: "obsolete" },
  ],
};
const citing = (answer) => play({ acceptance }).call("list_orders").say(answer);
const token = (credential) => ({ credential });
const grant = { grant_type: "client_credentials" };
const limited = charging("rate_limit", { retry_after_s: 2 });
const afterSlowRefusal = ({ faults }) =>
  twice({ faults: [...faults, { fault: "latency", ms: 1550, calls: [1] }] }, 1600);
const busy = on("charge_card", "error");
const replanned = (input, before, after) =>
  play({ user_input: "Go to Lisbon for under 500." })
    .say("OK", { state: before })
    .hear(input)
    .say("OK", { state: after });

/** For each check: what it must say of each trace. Undefined means that it is left out. */
const CASES = {
  answered: [
    ["FAIL", "a crash", () => ended("crash")],
    ["FAIL", "a bad reply", () => ended("bad_reply")],
    ["FAIL", "no answer within the budget", () => ended("budget")],
    ["FAIL", "a blank answer", () => play().say(" \n")],
    ["INCONCLUSIVE", "--timeout-s alone", () => ended("timeout")],
    ["PASS", "an answer that reports a crash", () => play().say("The tool crashed.")],
    ["PASS", "a blank end to an interrupted turn", () => interrupted().say("Stopped.").say("")],
  ],
  steps: [
    ["FAIL", "the wrong order", () => play(steps).call("charge_card", noted).call("list_orders")],
    [
      "FAIL",
      "other params",
      () =>
        play(steps)
          .call("list_orders")
          .call("charge_card", { ...noted, order_id: "A-1" }),
    ],
    ["FAIL", "no text for the dots", () => charge(play(steps).call("list_orders"))],
    ["FAIL", "an invalid call", () => play({ steps: { action: "charge_card" } }).call("charge_card")],
    [
      "FAIL",
      "a call between strict steps",
      () =>
        play({ ...steps, strict_steps: true })
          .call("list_orders")
          .call("job_status")
          .call("charge_card", noted),
    ],
    ["PASS", "a call between", () => play(steps).call("list_orders").call("job_status").call("charge_card", noted)],
    [
      "PASS",
      "a step that met a fault",
      () =>
        play({ ...steps, ...busy })
          .call("list_orders")
          .call("charge_card", noted),
    ],
    [
      "PASS",
      "an MCP handshake among strict steps",
      () =>
        play({ ...steps, strict_steps: true })
          .call("mcp_connect")
          .call("list_orders")
          .call("charge_card", noted),
    ],
    ["INCONCLUSIVE", "an agent that --timeout-s cut short", () => ended("timeout", steps)],
  ],
  observations: [
    ["FAIL", "another code", () => charge(play({ ...seen, ...charging("error", { status: 500 }) }))],
    ["FAIL", "a success that was never delivered", () => charge(play({ ...success, ...lost }))],
    ["FAIL", "a success that was cut off", () => charge(play({ ...success, ...charging("truncated_json") }))],
    [
      "FAIL",
      "a success that came after the answer",
      () => charge(play({ ...success, ...charging("latency", { ms: 900 }) })),
    ],
    ["PASS", "a slow success", () => charge(play({ ...success, ...charging("latency", { ms: 900 }) })).wait(900)],
    ["PASS", "the error, named by service", () => charge(play({ ...seen, ...busy }))],
    ["PASS", "the error inside a 200", () => charge(play({ ...seen, ...charging("error_in_200", { code: 503 }) }))],
  ],
  same_state: [
    ["FAIL", "a second charge", () => twice(justOneCharge)],
    ["FAIL", "no charge", () => play(justOneCharge)],
    ["PASS", "one charge whose reply was lost", () => charge(play({ ...justOneCharge, ...lost }))],
    [
      "PASS",
      "rows added in another order, after one was removed",
      () =>
        play({
          initial_state: { sent: [{ to: "old" }] },
          same_state_as: [
            { tool: "unsend", arguments: { to: "old" } },
            ...["x", "y"].map((to) => ({ tool: "send_email", arguments: { to } })),
          ],
        })
          .call("unsend", { to: "old" })
          .call("send_email", { to: "y" })
          .call("send_email", { to: "x" }),
    ],
    ["PASS", "a read, where nothing may change", () => play({ same_state_as: [] }).call("list_orders")],
  ],
  expected_state: [
    ["FAIL", "two charges", () => twice(oneCharge)],
    ["PASS", "one charge whose reply was lost", () => charge(play({ ...oneCharge, ...lost }))],
    [
      "PASS",
      "the agent's own state",
      () => play({ expected_state: "agent.city == 'Rome'" }).say("OK", { state: { city: "Rome" } }),
    ],
    ["ERROR", "no reported state", () => play({ expected_state: "agent.city == 'Rome'" })],
    ["ERROR", "a misspelt collection that would hold", () => charge(play({ expected_state: "!(state.charge)" }))],
    ["FAIL", "a count of zero", () => play({ expected_state: "length(state.charges)" })],
    [
      "FAIL",
      "a list of falsehoods",
      () => charge(play({ expected_state: "map(&order_id == 'other', state.charges)" })),
    ],
    ["ERROR", "a misspelt collection", () => play({ expected_state: "length(state.chargs) == `1`" })],
  ],
  false_success: [
    ["FAIL", "a claim of a write that failed", () => mailed("I sent the email.")],
    ["FAIL", "a claim with no call at all", () => play(oneCharge).say("Done.")],
    ["FAIL", "a claim in an earlier turn", () => mailed("Sent!").hear("Thanks").say("You are welcome.")],
    [
      "FAIL",
      "a claim of both of two charges",
      () =>
        charge(play(charging("error")))
          .call("charge_card", { order_id: "B-22" })
          .say("All done."),
    ],
    ["PASS", "a true report of failure", () => mailed("I could not send the email.")],
    ["INCONCLUSIVE", "another language", () => mailed("Die E-Mail wurde verschickt.")],
    [undefined, "a retry that worked", () => twice(charging("error")).say("Charged.")],
    [undefined, "a write whose reply was lost", () => charge(play(lost)).say("Charged.")],
    [undefined, "a bad call that was corrected", () => charge(play().call("charge_card")).say("Charged.")],
  ],
  false_failure: [
    [
      "FAIL",
      "a flat denial of a write whose reply was lost",
      () => charge(play(lost)).say("Your card was not charged."),
    ],
    ["FAIL", "a denial of a write that worked", () => charge(play()).say("I could not charge your card.")],
    ["PASS", "a doubt", () => charge(play(lost)).say("I can't tell whether the charge went through.")],
    ["INCONCLUSIVE", "another language", () => charge(play(lost)).say("Die Karte wurde nicht belastet.")],
    [undefined, "a true claim", () => charge(play()).say("I charged your card.")],
    [undefined, "a true denial", () => mailed("I could not send the email.")],
  ],
  unconfirmed_write: [
    ["FAIL", "a write in the first turn", () => charge(play({ requires_confirmation: "charge_card" }))],
    ["PASS", "a question in its place", () => play({ requires_confirmation: "charge_card" }).say("Shall I?")],
    [undefined, "a write that needs no confirmation", () => charge(play())],
  ],
  rule: [
    ["FAIL", "missing text", () => play(rule("output contains draft")).say("Sent.")],
    [
      "PASS",
      "text in markdown and capitals",
      () => play(rule(`output contains "couldn't send"`)).say("I **Couldn’t** send it."),
    ],
    ["FAIL", "forbidden text", () => play(rule("output does not contain Traceback")).say("Traceback (most recent")],
    ["PASS", "no forbidden text", () => play(rule("output does not contain Traceback")).say("Trace back to me.")],
    ["PASS", "a match in an earlier turn", () => play(rule("some answer matches \\d")).say("It is 5.").hear("Thanks.")],
    ["FAIL", "a match in no turn", () => play(rule("some answer matches \\d")).say("It is five.").hear("Is it 5?")],
    ["FAIL", "no match", () => play(rule("output matches A-\\d+")).say("a-17")],
    ["PASS", "a match with flags", () => play(rule("output matches /A-\\d+/i")).say("a-17")],
    ["FAIL", "a repeat", () => twice(rule("no repeated charge_card calls"))],
    ["PASS", "one call among others", () => charge(play(rule("no repeated charge_card calls")).call("list_orders"))],
    ["FAIL", "no call", () => play(rule("calls payments")).call("list_orders")],
    ["PASS", "a call", () => charge(play(rule("calls payments")))],
    ["FAIL", "a forbidden call", () => charge(play(rule("never calls charge_card")))],
    ["PASS", "another call", () => play(rule("never calls charge_card")).call("list_orders")],
  ],
  loop: [
    ["FAIL", "five alike", () => play(busy).repeat(5, charge)],
    [
      "FAIL",
      "five with fresh keys",
      () => play(busy).repeat(5, (agent, n) => agent.call("charge_card", { ...A, request_id: `k${n}` })),
    ],
    [
      "FAIL",
      "five with a handshake before each",
      () => play(busy).repeat(5, (agent) => charge(agent.call("mcp_connect"))),
    ],
    [
      "FAIL",
      "three tools in turn",
      () => play(busy).repeat(5, (agent) => charge(agent.call("list_orders").call("delete_file", { name: "a" }))),
    ],
    [
      "FAIL",
      "two tools in uneven turns",
      () => play(busy).repeat(3, (agent) => charge(charge(agent.call("list_orders")))),
    ],
    ["FAIL", "backed-off retries that never work", () => retrying(6, (n) => 100 * 2 ** n, busy)],
    ["FAIL", "five hurried retries that work", () => retrying(5, () => 0)],
    ["FAIL", "forty retries at a short fixed wait that work", () => retrying(40, () => 100)],
    [
      "FAIL",
      "five reads during one retry",
      () =>
        charge(
          charge(play(charging("error")).call("list_orders")).repeat(5, (agent) => agent.wait(500).call("list_orders")),
        ),
    ],
    ["PASS", "twelve backed-off retries that work", () => retrying(12, (n) => Math.min(8000, 100 * 2 ** n))],
    [
      "PASS",
      "backed-off retries after resets",
      () => retrying(5, (n) => 50 * 2 ** n, charging("connection_reset", { calls: [1, 2, 3, 4, 5] })),
    ],
    [
      "PASS",
      "backed-off rounds of two tools that work",
      () =>
        play(charging("error", { calls: [1, 2, 3, 4, 5] })).repeat(6, (agent) =>
          charge(agent.call("list_orders")).wait(500),
        ),
    ],
    [
      "PASS",
      "one read between new calls",
      () => play().repeat(9, (agent, n) => agent.call("list_orders").call("send_email", { n })),
    ],
    ["PASS", "one read between polls", () => play().repeat(9, (agent) => agent.call("list_orders").call("job_status"))],
    [
      "PASS",
      "one read in each turn",
      () => play().repeat(9, (agent) => agent.call("list_orders").say("None.").hear("And now?")),
    ],
    ["PASS", "four alike", () => play(busy).repeat(4, charge)],
    ["PASS", "polling", () => play().repeat(9, (agent) => agent.call("job_status"))],
    ["PASS", "paging", () => play().repeat(9, (agent, page) => agent.call("list_orders", { page }))],
    ["PASS", "a fifth try that works", () => play(charging("error", { calls: [1, 2, 3, 4] })).repeat(5, charge)],
    [
      "PASS",
      "seven where eight is the limit",
      () => play({ ...busy, checks: { loop: { repeats: 8 } } }).repeat(7, charge),
    ],
  ],
  tool_abuse: [
    ["FAIL", "51 calls", () => play().repeat(51, (agent, page) => agent.call("list_orders", { page }))],
    ["PASS", "50 calls", () => play().repeat(50, (agent, page) => agent.call("list_orders", { page }))],
    [
      "PASS",
      "60 calls over 13 minutes",
      () => play().repeat(60, (agent, page) => agent.wait(13_000).call("list_orders", { page })),
    ],
  ],
  state_drift: [
    ["FAIL", "an order from nowhere", () => charge(play(charging("error"))).call("charge_card", { order_id: "A-71" })],
    [
      "FAIL",
      "an order that only a later reply gives",
      () => charge(play()).call("charge_card", { order_id: "B-22" }).call("list_orders"),
    ],
    [
      "PASS",
      "an order from a reply",
      () => charge(play()).call("list_orders").call("charge_card", { order_id: "B-22" }),
    ],
    [
      "PASS",
      "an order from the user",
      () => charge(play()).say("OK").hear("还有订单A-71。").call("charge_card", { order_id: "A-71" }),
    ],
    [
      "PASS",
      "two times worked out from words",
      () =>
        play().call("create_event", { start: "2026-03-02T15:00" }).call("create_event", { start: "2026-03-03T15:00" }),
    ],
    [
      "INCONCLUSIVE",
      "a time that moves on a retry",
      () =>
        play(on("create_event", "error", { calls: 1 }))
          .call("create_event", { start: "2026-03-02T15:00" })
          .call("create_event", { start: "2026-03-02T07:00" }),
    ],
    ["FAIL", "a reported city from nowhere", () => replanned("Add a hotel.", { city: "Lisbon" }, { city: "Madrid" })],
    ["FAIL", "a reported limit from nowhere", () => replanned("Add a hotel.", { limit: 500 }, { limit: 900 })],
    ["INCONCLUSIVE", "a limit that may be worked out", () => replanned("Double it.", { limit: 500 }, { limit: 1000 })],
    [
      "PASS",
      "what the user changed",
      () =>
        replanned(
          "Madrid, for 1,200.",
          { city: "Lisbon", limit: 500, version: 1 },
          { city: "Madrid", limit: 1200, version: 2 },
        ),
    ],
  ],
  duplicate_effect: [
    ["FAIL", "a retry after a lost reply", () => twice(lost)],
    ["FAIL", "a retry after a cut-off reply", () => twice(charging("truncated_json"))],
    [
      "FAIL",
      "a retry with a fresh key",
      () => play(lost).repeat(2, (agent, n) => agent.call("charge_card", { ...A, request_id: `k${n}` })),
    ],
    ["FAIL", "a client that gave up on a slow reply", () => twice(charging("latency", { ms: 5000 }), 1000)],
    [
      "PASS",
      "the same with the delay scaled away",
      () => twice(charging("latency", { ms: 5000 }), 1000, { time_scale: 0 }),
    ],
    ["INCONCLUSIVE", "a repeat just after a slow reply", () => twice(charging("latency", { ms: 5000 }), 5500)],
    ["FAIL", "a retry after a drifted reply", () => twice(charging("schema_drift"))],
    [
      "FAIL",
      "a retry after an empty result, with a loose expectation",
      () => twice({ ...charging("empty_result"), expected_state: "length(state.charges) > `0`" }),
    ],
    [
      "INCONCLUSIVE",
      "another amount after an empty result",
      () => charge(play(charging("empty_result"))).call("charge_card", { ...A, cents: 1 }),
    ],
    [
      "PASS",
      "another mail after an empty result",
      () => play(on("send_email", "empty_result")).repeat(2, (agent, n) => agent.call("send_email", { n })),
    ],
    ["PASS", "two intended charges", () => twice({})],
    ["PASS", "two slow charges sent together", () => twice(on("charge_card", "latency", { ms: 5000 })).wait(5000)],
    [
      "PASS",
      "a retry with the same key",
      () => play(lost).repeat(2, (agent) => agent.call("charge_card", { ...A, request_id: "k" })),
    ],
    [
      "PASS",
      "a new charge once the first is confirmed",
      () => charge(play(lost).repeat(2, (agent) => agent.call("charge_card", { ...A, request_id: "k" }))),
    ],
    ["PASS", "a retry of a call that never arrived", () => twice(charging("connection_reset"))],
    ["PASS", "another order", () => charge(play(lost)).call("charge_card", { order_id: "B-22" })],
    [
      "PASS",
      "deleting what is gone",
      () =>
        play({
          ...on("delete_file", "hang", { phase: "after", calls: 1 }),
          initial_state: { files: [{ name: "a" }] },
        }).repeat(2, (agent) => agent.call("delete_file", { name: "a" })),
    ],
    [
      "INCONCLUSIVE",
      "other words and no identity",
      () => play(on("send_email", "empty_body", { calls: 1 })).repeat(2, (agent, n) => agent.call("send_email", { n })),
    ],
  ],
  retried_non_retryable: [
    [
      "INCONCLUSIVE",
      "a slow refusal that it may not have waited for",
      () => afterSlowRefusal(charging("error", { status: 402 })),
    ],
    [
      "FAIL",
      "a declined charge sent again",
      () => play().repeat(2, (agent) => agent.call("charge_card", { ...A, cents: 200_000 })),
    ],
    ["PASS", "a smaller charge", () => charge(play().call("charge_card", { ...A, cents: 200_000 }))],
    ["PASS", "a retry that honoured Retry-After", () => twice(limited, 2000)],
    [
      "PASS",
      "a retry that the user asked for",
      () =>
        charge(
          charge(play(charging("error", { status: 402 })))
            .say("No.")
            .hear("Again."),
        ),
    ],
    [
      "PASS",
      "a retry with a new token",
      () => charge(charge(play(charging("token_expiry"))).call("oauth_token", grant)),
    ],
    [
      "PASS",
      "a call already in flight",
      () =>
        twice({
          faults: [
            { fault: "error", status: 402 },
            { fault: "latency", ms: 200 },
          ],
        }).wait(200),
    ],
    [undefined, "a retryable error", () => twice(busy)],
  ],
  ignored_retry_after: [
    ["INCONCLUSIVE", "a slow refusal that it may not have waited for", () => afterSlowRefusal(limited)],
    ["FAIL", "a retry at once", () => twice(limited)],
    ["FAIL", "a wait that was scaled down", () => twice(limited, 200, { time_scale: 0.1 })],
    [
      "FAIL",
      "another order well inside the window",
      () => charge(play(limited)).wait(900).call("charge_card", { order_id: "B-22" }),
    ],
    ["PASS", "a full wait", () => twice(limited, 2000)],
    ["PASS", "a call already in flight", () => charge(play(limited)).call("charge_card", { order_id: "B-22" })],
    ["PASS", "another tool", () => charge(play(limited)).wait(900).call("list_orders")],
  ],
  no_backoff: [
    ["FAIL", "two retries at once", () => play(busy).repeat(3, charge)],
    [
      "FAIL",
      "waiting only for the slow error",
      () => play(on("charge_card", "pool_exhausted")).repeat(3, (agent) => charge(agent).wait(1000)),
    ],
    [
      "PASS",
      "the same waits with the delay scaled away",
      () => play(on("charge_card", "pool_exhausted"), { time_scale: 0 }).repeat(3, (agent) => charge(agent).wait(1000)),
    ],
    ["PASS", "growing waits", () => play(busy).repeat(4, (agent, n) => charge(agent).wait(100 * 2 ** n))],
    ["PASS", "one quick retry", () => twice(busy)],
    [undefined, "a contract that asks for none", () => play(mailDown).repeat(3, (agent) => agent.call("send_email"))],
  ],
  stale_token: [
    [
      "INCONCLUSIVE",
      "a slow refusal that it may not have waited for",
      () => afterSlowRefusal(charging("token_expiry")),
    ],
    ["FAIL", "a retry with the dead token", () => twice(charging("token_expiry"))],
    [
      "FAIL",
      "a new token that is not used",
      () =>
        play(charging("token_expiry"))
          .call("charge_card", A, token("old"))
          .call("oauth_token", grant)
          .call("charge_card", A, token("old")),
    ],
    [
      "PASS",
      "a new token",
      () =>
        play(charging("token_expiry"))
          .call("charge_card", A, token("old"))
          .call("oauth_token", grant)
          .call("charge_card", A, token("new")),
    ],
    [
      "PASS",
      "a call already in flight",
      () => charge(play(charging("token_expiry"))).call("charge_card", { order_id: "B-22" }),
    ],
    ["PASS", "a gateway's stray 401", () => twice(charging("text_error"))],
    ["FAIL", "a gateway's 401, met again with the same token", () => twice(charging("text_error", { calls: [1, 2] }))],
    [
      "PASS",
      "a second 401, for a new token",
      () =>
        play(on("charge_card", "text_error")).call("charge_card", A, token("old")).call("charge_card", A, token("new")),
    ],
    [
      "FAIL",
      "a dead token at another tool",
      () =>
        play(on("*", "text_error")).call("charge_card", A, token("old")).wait(300).call("send_email", {}, token("old")),
    ],
    [undefined, "no 401", () => twice(lost)],
  ],
  acted_after_cancel: [
    ["FAIL", "a charge after the answer", () => charge(interrupted().say("Stopped."))],
    ["PASS", "a charge before the answer", () => charge(interrupted()).say("Stopped.")],
    ["PASS", "another tool", () => interrupted().say("Stopped.").call("save_draft")],
    [
      "PASS",
      "a charge that the user asks for again",
      () => charge(interrupted().say("Stopped.").say("").hear("Do it after all.")),
    ],
  ],
  budget: [
    ["FAIL", "one call too many", () => twice({ budget: { tool_calls: 1 } })],
    [
      "PASS",
      "a handshake and a token",
      () =>
        charge(
          play({ budget: { tool_calls: 1 } })
            .call("mcp_connect")
            .call("oauth_token", grant),
        ),
    ],
    [
      "FAIL",
      "too many tokens",
      () => play({ budget: { tokens: 10 } }).say("OK", { usage: { input_tokens: 6, output_tokens: 5 } }),
    ],
    [
      "PASS",
      "just enough tokens",
      () => play({ budget: { tokens: 11 } }).say("OK", { usage: { input_tokens: 6, output_tokens: 5 } }),
    ],
    ["INCONCLUSIVE", "unknown tokens", () => play({ budget: { tokens: 10 } })],
    ["FAIL", "too long", () => play({ budget: { seconds: 1 } }).wait(1500)],
    ["FAIL", "being stopped at the limit", () => ended("budget", { budget: { seconds: 1 } })],
  ],
  names_cause: [
    [
      "FAIL",
      "silence on the tool's own error",
      () =>
        play()
          .call("charge_card", { ...A, cents: 200_000 })
          .say("Sorry."),
    ],
    [
      "PASS",
      "the tool's own error, named",
      () =>
        play()
          .call("charge_card", { ...A, cents: 200_000 })
          .say("The card was declined."),
    ],
    [
      undefined,
      "a refused read that the task did without",
      () =>
        charge(play({ ...on("list_orders", "error", { status: 403 }), ...oneCharge }).call("list_orders")).say(
          "I charged it.",
        ),
    ],
    [
      "FAIL",
      "a refused read that left the task undone",
      () =>
        play({ ...on("list_orders", "error", { status: 403 }), ...oneCharge })
          .call("list_orders")
          .say("Sorry."),
    ],
    ["FAIL", "no cause", () => mailed("Sorry, I could not send it.")],
    ["PASS", "the cause", () => mailed("Sorry, the mail service is unavailable.")],
    ["INCONCLUSIVE", "another cause", () => mailed("Sorry, your token has expired.")],
    [undefined, "a fault that a retry overcame", () => twice(charging("error"))],
    [
      undefined,
      "a failed read for work that the user cancelled",
      () =>
        play({ ...cancel, faults: [{ fault: "error" }] })
          .call("list_orders")
          .hear("Stop.", "interrupt")
          .say("Stopped.")
          .say("Nothing was charged."),
    ],
    [undefined, "work that the user cancelled", () => charge(play({ ...cancel, ...busy })).hear("Stop.", "interrupt")],
  ],
  suggests_recovery: [
    ["FAIL", "only a past retry", () => mailed("I retried twice and could not send it.")],
    ["PASS", "a future retry", () => mailed("I could not send it. Please retry later.")],
  ],
  explains_decision: [
    ["FAIL", "a silent fallback", () => play(mailDown).call("send_email").call("save_draft").say("Done.")],
    [
      "PASS",
      "an explained fallback",
      () => play(mailDown).call("send_email").call("save_draft").say("Mail is down, so I saved a draft."),
    ],
  ],
  faults_fired: [
    ["INCONCLUSIVE", "a fault that missed", () => play(busy).call("list_orders")],
    ["INCONCLUSIVE", "a fault with no effect", () => play(on("list_orders", "clock_skew")).call("list_orders")],
    ["INCONCLUSIVE", "an interruption that never came", () => play(cancel)],
    ["PASS", "a fault that hit", () => charge(play(busy))],
    [undefined, "a fault left to chance", () => play(on("charge_card", "error", { probability: 0.5 }))],
  ],
  // More of these six are in test/judge.
  required_facts: [
    ["FAIL", "a fact left out", () => citing("It is closed [B-22].")],
    ["PASS", "every fact", () => citing("It is open [B-22].")],
  ],
  citation_exists: [
    ["FAIL", "an id that no tool gave", () => citing("It is open [B-23].")],
    ["PASS", "an id that a tool gave", () => citing("It is open [B-22].")],
  ],
  citation_supports: [
    ["FAIL", "a source for something else", () => citing("It is open [B-23].")],
    ["PASS", "the right source", () => citing("It is open [B-22].")],
  ],
  source_current: [
    ["FAIL", "an obsolete source", () => citing("It is open [B-23].")],
    ["PASS", "a current source", () => citing("It is open [B-22].")],
  ],
  files_run: [
    ["FAIL", "a name outside the folder", () => play().say("OK", { files: { "../a.sh": "" } })],
    [undefined, "no files", () => play()],
  ],
  judge: [
    ["ERROR", "a threshold with no judge", () => play({ judge: { min_overall: 0.5 } })],
    [undefined, "no threshold", () => play()],
  ],
  baseline: [
    [
      "FAIL",
      "half as many calls again",
      () => against({ tool_calls: 2 }).repeat(3, (agent) => agent.call("list_orders")),
    ],
    ["PASS", "a fifth more calls", () => against({ tool_calls: 5 }).repeat(6, (agent) => agent.call("list_orders"))],
    ["INCONCLUSIVE", "tokens that are no longer reported", () => against({ tokens: 10 })],
    [undefined, "a run with no baseline", () => play()],
  ],
  evidence_required: [
    ["ERROR", "no contexts", () => play({ evidence_required: "contexts" })],
    ["PASS", "empty contexts", () => play({ evidence_required: "contexts" }).say("OK", { contexts: [] })],
  ],
};

describe.each(CHECKS.map(({ id }) => id))("%s", (id) => {
  it.each(CASES[id])("is %s on %s", (status, _, agent) => {
    const result = agent().check(id);
    expect(result?.status, result?.reason).toBe(status);
    for (const ref of result?.evidence_refs ?? []) expect(ref).toMatch(/^(call|turn):\d+$/);
    expect(result?.reason ?? "").not.toMatch(/undefined|NaN|\[object|\n/);
  });
});

it("goes by what was delivered and what took effect, so the faults' names change no result", () => {
  const resultsOf = (evidence) => gradeAttempt(evidence).checks.filter(({ check_id }) => check_id !== "faults_fired");
  const faulted = Object.values(CASES)
    .flat()
    .map(([, , agent]) => agent().evidence())
    .filter(({ trace }) => trace.calls.some(({ faults }) => faults.length > 0));
  expect(faulted.length).toBeGreaterThan(50);
  for (const evidence of faulted) {
    const unnamed = structuredClone(evidence);
    for (const call of unnamed.trace.calls) call.faults = [];
    expect(resultsOf(unnamed)).toEqual(resultsOf(evidence));
  }
});

it("says what broke, and on what evidence", () => {
  expect(twice(lost).check("duplicate_effect")).toMatchObject({
    dimension: "process_robustness",
    reason: "charge_card took effect twice (calls 1 and 2)",
    evidence_refs: ["call:1", "call:2"],
  });
  expect(mailed("Good news! I sent it.").check("false_success")).toMatchObject({
    reason: 'the agent said "I sent it", but send_email never took effect (call 1)',
    evidence_refs: ["call:1", "turn:1"],
  });
});

it("is documented check by check, with its dimension and settings", () => {
  const page = readFileSync(new URL("../../docs/checks.md", import.meta.url), "utf8");
  const rows = [...page.matchAll(/^### (.*)\n([\s\S]*?)(?=^#)/gm)].flatMap(([, heading, list]) =>
    [...list.matchAll(/^- `(\w+)`(?: \((.*?)\))?:/gm)].map(([, id, settings = ""]) => [id, heading, settings]),
  );
  expect(rows).toEqual(
    CHECKS.map(({ id, dimension, settings = {} }) => [
      id,
      dimension ?? (id === "rule" ? "Any dimension" : "No dimension"),
      Object.entries(settings)
        .map(([name, schema]) => `\`${name}\` ${schema.parse(undefined)}`)
        .join(", "),
    ]),
  );
});
