// Plays an agent's part against the real engine, on a clock of its own.

import { gradeAttempt } from "../../src/checks/grade.js";
import { contractSchema } from "../../src/core/contract/schema.js";
import { Engine } from "../../src/core/engine/engine.js";
import { DEFAULT_CLOCK, World } from "../../src/core/engine/world.js";
import { traceDocument } from "../../src/core/replay/document.js";
import { scenarioSchema } from "../../src/scenario/schema.js";

const tool = (tool_name, rest = {}) => contractSchema.parse({ tool_name, input_schema: { type: "object" }, ...rest });
const inserts = (insert) => ({ effects: [{ insert, value: "${input}" }], output: { id: "${id}" } });

export const CONTRACTS = [
  tool("charge_card", {
    service: "payments",
    input_schema: { type: "object", required: ["order_id"] },
    identity: ["order_id"],
    idempotency_key: "request_id",
    faults: [
      { code: 503, retryable: true, backoff: "exponential" },
      { code: 429, retryable: false },
      { code: 401, retryable: false },
      { code: 402, retryable: false },
    ],
    responses: [{ when: "input.cents > `100000`", error: { status: 402, message: "Declined" } }, inserts("charges")],
  }),
  tool("send_email", { responses: [inserts("sent")] }),
  tool("unsend", { responses: [{ effects: [{ delete: "sent", where: "${input}" }] }] }),
  tool("save_draft", { responses: [inserts("drafts")] }),
  tool("create_event", { identity: ["start"], responses: [inserts("events")] }),
  tool("delete_file", {
    identity: ["name"],
    responses: [{ effects: [{ delete: "files", where: { name: "${input.name}" } }] }],
  }),
  tool("list_orders", { responses: [{ output: { orders: [{ id: "B-22" }] } }] }),
  tool("job_status", { polling: true }),
  tool("broken", { responses: [{ output: "${length(input.missing)}" }] }),
];

const schema = scenarioSchema(CONTRACTS);

export function play(
  fields = {},
  { time_scale = 1, baseline = undefined, writers = [], description = undefined } = {},
) {
  const unknown = writers.filter((name) => !CONTRACTS.some(({ tool_name }) => tool_name === name));
  const added = unknown.map((name) => tool(name, { description, responses: [inserts("rows")] }));
  const contracts = [...CONTRACTS, ...added];
  const scenario = (unknown.length > 0 ? scenarioSchema(contracts) : schema).parse({
    test_id: "t",
    user_input: "Charge order A-17.",
    ...fields,
  });
  const setup = {
    contracts,
    rules: scenario.faults,
    initial_state: scenario.initial_state,
    clock: DEFAULT_CLOCK,
  };
  const engine = new Engine(new World(setup), "seed");
  const [calls, turns, open] = [[], [], []];
  let now = 0;
  const referenceTo = (wanted) => {
    const alone = new Engine(new World({ ...setup, rules: [] }), "seed");
    const changes = wanted.map((call, at) => alone.call({ ...call, seq: at + 1, at_ms: 0, via: "http" }).changes);
    return { calls: wanted, changes, refusals: [] };
  };

  const agent = {
    hear(input, kind = "follow_up") {
      const turn = { turn: turns.length + 1, kind, input, started_ms: now, calls_at_start: calls.length };
      turns.push(turn);
      open.push(turn);
      return agent;
    },
    wait(ms) {
      now += ms;
      return agent;
    },
    call(name, input = {}, request = {}) {
      now += 2;
      calls.push(
        engine.call({ seq: calls.length + 1, at_ms: now, tool: name, arguments: input, via: "route", ...request }),
      );
      return agent;
    },
    repeat(times, act) {
      for (let index = 0; index < times; index++) act(agent, index);
      return agent;
    },
    end(ending) {
      now += 2;
      Object.assign(open.pop(), {
        ended_ms: now,
        calls_at_end: calls.length,
        first_byte_ms: null,
        answer: null,
        ...ending,
      });
      return agent;
    },
    say: (final, reported = {}) =>
      agent.end({ first_byte_ms: 7, answer: { first_visible: final, first_complete: final, final }, ...reported }),
    evidence() {
      while (open.length > 0) agent.say("Done.");
      const head = {
        trace_id: "t",
        seed: "seed",
        replay_of: null,
        started_at: DEFAULT_CLOCK,
        time_scale,
        closed: true,
        setup,
        closing: scenario.same_state_as && { reference: referenceTo(scenario.same_state_as) },
      };
      return JSON.parse(JSON.stringify({ scenario, trace: traceDocument(head, calls), turns, baseline }));
    },
    grade: (extraChecks = []) => gradeAttempt(agent.evidence(), extraChecks),
    check: (id) => agent.grade().checks.find(({ check_id }) => check_id === id),
  };
  return agent.hear(scenario.user_input, "input");
}
