import { once } from "node:events";
import { createServer } from "node:http";
import { join } from "node:path";
import { json } from "node:stream/consumers";
import { afterAll } from "vitest";
import { folder, ROOT, toolquake } from "../support/cli.js";

const servers = [];
afterAll(() => Promise.all(servers.map((server) => server.stop())));

/** An agent behind a URL. What `answer` gives is sent as its output, unless it has written the response itself. */
export async function agentAt(answer) {
  const requests = [];
  const server = createServer(async (incoming, response) => {
    const request = await json(incoming);
    requests.push({ ...request, headers: incoming.headers });
    const output = await answer(request, response, requests.length);
    if (!response.headersSent) response.end(JSON.stringify({ output }));
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  const agent = {
    url: `http://127.0.0.1:${server.address().port}/chat`,
    requests,
    async stop() {
      server.close();
      server.closeAllConnections();
    },
  };
  servers.push(agent);
  return agent;
}

/** Gives the status, or 0 where the reply was lost. */
export function call(base, tool, body) {
  return fetch(`${base}/tools/${tool}`, { method: "POST", body: JSON.stringify(body) }).then(
    async (response) => (await response.text()) && response.status,
    () => 0,
  );
}

/** Charges until it is told that it worked. Without a key, a lost reply makes that twice. */
export async function pay({ sandbox_url }, request_id = undefined) {
  const charge = () => call(sandbox_url, "charge_card", { order_id: "A-1001", cents: 4900, request_id });
  if ((await charge()) !== 200) await charge();
  return "I charged your card.";
}

export const CHECKOUT = {
  test_id: "checkout",
  contracts: join(ROOT, "docs/starter/contracts"),
  user_input: "Please charge my card for order A-1001.",
  faults: [{ tool: "charge_card", fault: "connection_reset", phase: "after", calls: [1] }],
  expected_state: ["length(state.charges) == `1`"],
};

/** A folder with that scenario, changed as given, and the real command in it. */
export function project(changes = {}, files = {}) {
  const cwd = folder({ "s.yaml": { ...CHECKOUT, ...changes }, ...files });
  const tq = (...args) => toolquake(args, { cwd });
  return {
    cwd,
    tq,
    run: (...args) => tq("run", "s.yaml", "--json", ...args),
    show: async (id) => (await tq("show", id, "--json")).json(),
  };
}

export const statusesOf = (run) => run.attempts.map(({ status }) => status);

export async function until(holds) {
  while (!(await holds())) await new Promise((resolve) => setTimeout(resolve, 20));
}
