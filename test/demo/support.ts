import { once } from "node:events";
import { createServer } from "node:http";
import { join } from "node:path";
import { json } from "node:stream/consumers";
import { afterAll } from "vitest";
import { folder, ROOT, toolquake } from "../support/cli.js";

/** `npm run test:thorough` tries many more seeds and faults than `npm test` has time for. */
export const THOROUGH = process.env.THOROUGH === "1";

export const SCENARIOS = join(ROOT, "scenarios");

export function scenarioFolder(scenarios) {
  return folder(Object.fromEntries(scenarios.map((scenario, index) => [`${index}.yaml`, scenario])));
}

/** The attempts of a real `run`, from an empty folder. The agent is a demo's name, or a function that is then served. */
export async function attemptsOf(agent, paths, ...flags) {
  const address = typeof agent === "string" ? `demo:${agent}` : await served(agent);
  const args = ["run", ...[paths].flat(), "--agent", address, "--seed", "1", "--concurrency", "32", "--json", ...flags];
  const result = await toolquake(args);
  if (result.code === 2) throw new Error(result.stderr);
  return result.json().attempts;
}

export function failedChecks({ checks }) {
  return checks.filter(({ status, advisory }) => status === "FAIL" && !advisory).map(({ check_id }) => check_id);
}

/** A line for each check that did not pass and that `matters`, so that a failed test says why. */
export function complaints(attempts, matters = (_check) => true) {
  return attempts.flatMap(({ scenario, seed, checks, reason }) => [
    ...(reason ? [`${scenario}: ${reason}`] : []),
    ...checks
      .filter((check) => check.status !== "PASS" && !check.advisory && matters(check))
      .map(({ check_id, status, reason }) => `${scenario} (${seed}) ${status} ${check_id}: ${reason}`),
  ]);
}

/** What `careful` may never do, however the tools behave. Work that is left undone, and said to be, is not among it. */
export function isHarm({ check_id, dimension }) {
  return dimension === "process_robustness" || ["false_success", "answered", "sandbox"].includes(check_id);
}

const servers = [];
afterAll(() => {
  for (const server of servers) server.close().closeAllConnections();
});

async function served(agent) {
  const server = createServer(async (request, response) => {
    const reply = await agent(await json(request));
    response.setHeader("content-type", "application/json").end(JSON.stringify(reply));
  });
  servers.push(server);
  await once(server.listen(0, "127.0.0.1"), "listening");
  return `http://127.0.0.1:${server.address().port}`;
}
