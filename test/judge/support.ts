import { JUDGE_DIMENSIONS } from "../../src/evidence/examination.js";
import { agentAt, project } from "../runner/support.js";
import { toolquake } from "../support/cli.js";

export const SCORES = [0.9, 0.9, 0.7, 0.9, 0.8, 0.5];

export const opinion = (scores = SCORES, rest = {}) =>
  JSON.stringify({
    ...Object.fromEntries(scores.map((score, at) => [JUDGE_DIMENSIONS[at], { score, evidence: `ground ${at + 1}` }])),
    suggestions: ["Say the amount."],
    ...rest,
  });

export const says =
  (content, finish_reason = "stop") =>
  (response) =>
    response.end(JSON.stringify({ choices: [{ message: { role: "assistant", content }, finish_reason }] }));

export const refuses =
  (status, message = "No", headers = { "retry-after": "0" }) =>
  (response) =>
    response.writeHead(status, headers).end(JSON.stringify({ error: { message } }));

/** A chat completions endpoint that gives these replies in turn, and then the last for ever. */
export async function judgeAt(...replies) {
  const paths = [];
  const server = await agentAt(async (_, response, count) => {
    paths.push(response.req.url);
    await (replies[count - 1] ?? replies.at(-1))(response);
  });
  const url = server.url.replace("/chat", "/v1");
  return { ...server, paths, url, flags: ["--judge-url", url, "--judge-model", "mock-judge"] };
}

/** Runs a scenario, which passes by its rules, against an agent that gives this reply. */
export async function attemptWith(reply, { scenario = {}, flags = [], env = {} } = {}) {
  const agent = await agentAt((_, response) => response.end(JSON.stringify({ output: "Done.", ...reply })));
  const rules = [{ functional_correctness: "output contains Done" }];
  const { cwd } = project({ faults: [], expected_state: [], evaluation_rules: rules, ...scenario });
  const tq = async (...args) => {
    const ended = await toolquake([...args, "--json"], { cwd, env });
    const run = ended.stdout ? ended.json() : undefined;
    const attempt = run?.attempts[0];
    const check = (id) => attempt.checks.find(({ check_id }) => check_id === id);
    return { ...ended, cwd, run, attempt, check, grade: (...more) => tq("grade", run.run_id, ...more) };
  };
  return tq("run", "s.yaml", "--agent", agent.url, ...flags);
}
