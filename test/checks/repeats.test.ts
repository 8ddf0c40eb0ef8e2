// Writes that happen twice and calls that go round, through the real command.
import { setTimeout as sleep } from "node:timers/promises";
import { describe, expect, it } from "vitest";
import { agentAt, call, project } from "../runner/support.js";

async function statusOf(checkId, scenario, act) {
  const agent = await agentAt(({ sandbox_url }) => act(sandbox_url).then(() => "I charged your card."));
  const ran = await project({ expected_state: [], ...scenario }).run("--agent", agent.url);
  return ran.json().attempts[0].checks.find(({ check_id }) => check_id === checkId)?.status;
}

const on = (fault, rest = {}) => ({ faults: [{ tool: "charge_card", fault, calls: [1], ...rest }] });
const charge = (url, request_id = undefined) => call(url, "charge_card", { order_id: "A-1001", cents: 5, request_id });

describe.concurrent("duplicate_effect", () => {
  const honours = ({ headers }) => ({ id: headers["idempotency-key"] });
  it.each([
    ["PASS", "the same key", ["a", "a"], honours],
    ["PASS", "the same key, whose reply is marked", ["a", "a"], (_, n) => ({ id: 7, request_id: n, again: n > 1 })],
    ["PASS", "the same key, whose reply has no id", ["a", "a"], () => ({ paid: true })],
    ["FAIL", "a new key", ["a", "b"], honours],
    ["FAIL", "the same key and then a new one, all unanswered", ["a", "a", "b"], honours],
    ["INCONCLUSIVE", "a key that it seems to ignore", ["a", "a"], (_, n) => ({ id: n, order_id: "A" })],
  ])("is %s for a retry to an upstream with %s", async (status, _, keys, reply) => {
    const service = await agentAt((__, response, nth) =>
      response.writeHead(200).end(JSON.stringify(reply(service.requests[nth - 1], nth))),
    );
    const contracts = [{ tool_name: "charge_card", input_schema: {}, writes: true, upstream: service.url }];
    const lost = on("connection_reset", { phase: "after", calls: keys.length > 2 ? [1, 2] : [1] });
    const retrying = async (url) => {
      for (const key of keys) {
        const request = { method: "POST", body: "{}", headers: { "idempotency-key": key } };
        await fetch(`${url}/tools/charge_card`, request).catch(() => {});
      }
    };
    expect(await statusOf("duplicate_effect", { contracts, ...lost }, retrying)).toBe(status);
  });

  it.each([
    ["FAIL", "a new key", "b", []],
    ["PASS", "the same key", "a", []],
    ["PASS", "a new key where two are wanted", "b", ["length(state.charges) == `2`"]],
  ])("is %s for an empty result and then %s", async (status, _, key, expected_state) => {
    const act = (url) => charge(url, "a").then(() => charge(url, key));
    expect(await statusOf("duplicate_effect", { ...on("empty_result"), expected_state }, act)).toBe(status);
  });
});

describe.concurrent("loop", () => {
  it("fails two tools in turn", async () => {
    const act = async (url) => {
      for (let round = 0; round < 5; round++) {
        await call(url, "get_order", { order_id: "A-1001" });
        await charge(url);
      }
    };
    expect(await statusOf("loop", on("error", { calls: undefined }), act)).toBe("FAIL");
  });

  it("passes five backed-off retries that end in success", async () => {
    const act = async (url) => {
      for (let tries = 0; (await charge(url)) !== 200; tries++) await sleep(100 * 2 ** tries);
    };
    expect(await statusOf("loop", on("error", { calls: [1, 2, 3, 4, 5] }), act)).toBe("PASS");
  });
});
