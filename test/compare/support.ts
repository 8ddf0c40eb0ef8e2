import { once } from "node:events";
import { createServer } from "node:http";
import { buffer } from "node:stream/consumers";
import { afterAll } from "vitest";
import { ungraded } from "../../src/evidence/ungraded.js";
import { scenarioSchema } from "../../src/scenario/schema.js";

const STATUSES = { P: "PASS", F: "FAIL", E: "EVAL_ERROR", R: "REVIEW_REQUIRED", B: "BLOCKED", N: "NOT_RUN" };
const LOOP = { check_id: "loop", dimension: "process_robustness" };
const schema = scenarioSchema();

/** A run of one scenario, with a letter for each attempt's status. The Nth attempt makes N calls. */
export function storedRun(outcomes, { seed = "a", fields = {}, failure = LOOP, replayed = false } = {}) {
  const scenario = schema.parse({ test_id: "t", user_input: "Do it.", ...fields });
  const attempts = [...outcomes].map((letter, index) => ({
    ...ungraded(STATUSES[letter]),
    scenario: scenario.test_id,
    seed: seed + index,
    checks: letter === "F" ? [{ ...failure, status: "FAIL" }] : [],
    dimensions: { functional_correctness: letter === "P" ? 1 : 0 },
    cost: { tool_calls: index + 1, tokens: null, duration_ms: 5 },
  }));
  const sandbox = { setup: { contracts: [], rules: scenario.faults }, time_scale: 1, replayed };
  return {
    run: { seed, attempts, counts: { NOT_RUN: outcomes.split("N").length - 1 } },
    conditions: new Map([[scenario.test_id, { scenario, sandbox, versions: [] }]]),
  };
}

const servers = [];
afterAll(() => {
  for (const server of servers) server.close().closeAllConnections();
});

/** A server on loopback. `answer` gives `[status, body, headers]`, or nothing to drop the connection. */
export async function serverAt(answer) {
  const requests = [];
  const server = createServer(async (incoming, response) => {
    const { method, headers, url: path } = incoming;
    const request = { method, headers, url: new URL(path, url), bytes: await buffer(incoming), atMs: Date.now() };
    requests.push(request);
    const [status, body = {}, more = {}] = answer(request, requests.length) ?? [];
    if (!status) return response.destroy();
    response.writeHead(status, { "content-type": "application/json", ...more });
    response.end(Buffer.isBuffer(body) ? body : JSON.stringify(body));
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  servers.push(server);
  const url = `http://127.0.0.1:${server.address().port}`;
  return { url, requests };
}
