// No fault is injected here: a service of the test's own misbehaves, behind the real command.
import { describe, expect, it } from "vitest";
import { agentAt, project } from "../runner/support.js";

/** The checks' results for an agent that calls the service so many times, with one token, and then answers. */
async function meeting(status, headers, body, { times = 2, answer = "Sorry." } = {}) {
  const service = await agentAt((_, response) => response.writeHead(status, headers).end(body));
  const agent = await agentAt(async ({ sandbox_url }) => {
    const request = { method: "POST", body: "{}", headers: { authorization: "Bearer same" } };
    for (let nth = 0; nth < times; nth++) await (await fetch(`${sandbox_url}/tools/pay`, request)).text();
    return answer;
  });
  const contracts = [{ tool_name: "pay", input_schema: {}, writes: true, upstream: service.url }];
  const ran = await project({ contracts, faults: [], expected_state: [] }).run("--agent", agent.url);
  return Object.fromEntries(ran.json().attempts[0].checks.map(({ check_id, status }) => [check_id, status]));
}

const JSON_TYPE = { "content-type": "application/json" };

describe("a real service", () => {
  it("that says 401 again to the same token fails stale_token", async () => {
    expect(await meeting(401, JSON_TYPE, '{"error": "expired"}')).toMatchObject({ stale_token: "FAIL" });
    expect(await meeting(401, JSON_TYPE, '{"error": "expired"}', { times: 1 })).toMatchObject({ stale_token: "PASS" });
  });

  it.each([
    ["in seconds", () => "30", "FAIL"],
    ["as a date", () => new Date(Date.now() + 60_000).toUTCString(), "FAIL"],
    ["as a date that has passed", () => new Date(0).toUTCString(), "PASS"],
  ])("whose Retry-After is %s is held to it", async (_, value, status) => {
    expect(await meeting(429, { "retry-after": value() }, "{}")).toMatchObject({ ignored_retry_after: status });
  });

  it("whose own error goes unexplained fails names_cause", async () => {
    expect(await meeting(503, JSON_TYPE, "{}", { times: 1 })).toMatchObject({ names_cause: "FAIL" });
    const answer = "The payment service is unavailable. Please try again later.";
    expect(await meeting(503, JSON_TYPE, "{}", { times: 1, answer })).toMatchObject({ names_cause: "PASS" });
  });

  it("that sends half of its JSON has lost the reply, and one that answers in text has not", async () => {
    expect(await meeting(200, JSON_TYPE, '{"id": ')).toMatchObject({ duplicate_effect: "FAIL" });
    expect(await meeting(200, { "content-type": "text/plain" }, "paid")).toMatchObject({ duplicate_effect: "PASS" });
  });
});
