// Whatever we parse either works or is refused on purpose. A TypeError would reach the user as a stack trace.
import { readdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import fc from "fast-check";
import { createColors } from "picocolors";
import { expect, it } from "vitest";
import { parse } from "yaml";
import { traceFrom } from "../../src/app/lookup.js";
import { loadToolset } from "../../src/config/contracts.js";
import { loadProfile } from "../../src/config/profiles.js";
import { loadScenarios } from "../../src/config/scenarios.js";
import { withWarnings } from "../../src/config/warnings.js";
import { compileTemplate } from "../../src/core/contract/template.js";
import { asStreamed } from "../../src/core/replay/streamed.js";
import { firstDifference } from "../../src/core/replay/verify.js";
import { isAttempt } from "../../src/evidence/archive.js";
import { definitionsIn, jsonEntries } from "../../src/importers/documents.js";
import { OnlyGlobs } from "../../src/importers/only.js";
import { planImport } from "../../src/importers/plan.js";
import { readOpinion } from "../../src/judge/opinion.js";
import { conversationLines } from "../../src/report/conversation.js";
import { traceHtml } from "../../src/report/html.js";
import { timeline } from "../../src/report/trace.js";
import { readReply } from "../../src/runner/agents/reply.js";
import { readStream } from "../../src/runner/agents/stream.js";
import { parseSentence } from "../../src/scenario/sentence.js";
import { folder, ROOT } from "../support/cli.js";
import { http, serve } from "../support/serve.js";
import { budget, damagedJson, damagedText } from "./damage.js";

const textsIn = (path) =>
  readdirSync(join(ROOT, path))
    .filter((name) => name.endsWith(".yaml") && name !== "state.yaml")
    .map((name) => readFileSync(join(ROOT, path, name), "utf8"));
const damaged = (texts) => fc.oneof(damagedText(texts), damagedJson(texts.map((text) => parse(text))));
const file = join(folder(), "fuzzed.json");
const asFile = (text) => writeFileSync(file, text) ?? file;

/** `refusal` says which errors are meant. */
async function survives(inputs, runs, refusal, read) {
  const property = fc.asyncProperty(inputs, async (input) => {
    try {
      await withWarnings(
        () => {},
        () => read(input),
      );
    } catch (error) {
      if (!refusal(error)) throw error;
    }
  });
  await expect(fc.assert(property, { ...budget(runs), includeErrorInReport: true })).resolves.toBeUndefined();
}
const userError = ({ name }) => name === "UserError";
const ownError = (error) => ![TypeError, RangeError, ReferenceError, SyntaxError, URIError].includes(error.constructor);

it("contracts", () => survives(damaged(textsIn("contracts")), 150, userError, (text) => loadToolset([asFile(text)])));

it("profiles", () => {
  const profiles = [...textsIn("fault-profiles"), "a: {type: timeout, probability: 0.1, html_error: true}"];
  return survives(damaged(profiles), 150, userError, (text) => loadProfile(asFile(text), [{ tool_name: "a" }]));
});

it("scenarios", () => {
  const scenarios = textsIn("scenarios").map((text) => text.replace(/^contracts:.*\n/m, ""));
  return survives(damaged(scenarios), 100, userError, (text) => loadScenarios([asFile(text)], { remote: true }));
});

it("trace documents", () => {
  const trace = JSON.parse(readFileSync(join(ROOT, "test/frozen/attempt-1.json"), "utf8"));
  const colors = createColors(false);
  return survives(damagedJson([trace]), 150, userError, async (text) => {
    const read = await traceFrom(asFile(text), "");
    await firstDifference(asStreamed(read));
    traceHtml(read);
    const lines = [...timeline(read, colors), ...(isAttempt(read) ? conversationLines(read, colors) : [])];
    expect(lines.join("")).not.toContain("\u001b");
  });
});

it("tool lists and OpenAPI documents", () => {
  const schema = {
    type: "object",
    required: ["a"],
    properties: { a: { type: "array", items: { $ref: "#/components/schemas/A" } } },
  };
  const content = { "application/json": { schema, example: { a: [] } } };
  const operation = {
    parameters: [{ name: "id", in: "path", schema: { type: "string" } }],
    requestBody: { content },
    responses: { 200: { content }, 404: {} },
  };
  const samples = [
    {
      tools: [
        {
          name: "a",
          inputSchema: { type: "object", properties: { b: { type: "dict" } } },
          annotations: { readOnlyHint: true },
        },
      ],
    },
    {
      openapi: "3.0.0",
      servers: [{ url: "/v1" }],
      paths: { "/a/{id}": { post: operation } },
      components: { schemas: { A: { type: "string", nullable: true } } },
    },
  ];
  return survives(damagedJson(samples), 150, userError, (text) =>
    planImport(definitionsIn("a.json", jsonEntries("a.json", text), { only: new OnlyGlobs(), stateful: true }) ?? []),
  );
});

it("templates", () => {
  const samples = [
    "Dear ${input.name || 'you'}, ${ {a: state.rows[?id == $.input.id] | [0]} }",
    "${let $n = `1` in map(&[@, $n], input.list)}",
  ];
  const scope = { input: { id: 1, list: [1] }, state: { rows: [{ id: 1 }] }, id: "x", now: "2026-01-05T09:00:00Z" };
  return survives(damagedText(samples), 500, ownError, (text) => compileTemplate(text)(scope));
});

it("rule sentences", () => {
  const samples = [
    'output contains "a b"',
    "output does not contain x",
    "output matches ^(a|b)+$",
    "no repeated send_email calls",
    "judge: Is it polite?",
  ];
  return survives(damagedText(samples), 500, ownError, parseSentence);
});

it("agents' replies, whole and streamed", async () => {
  const reply = JSON.stringify({
    output: "Done",
    usage: { input_tokens: 1, output_tokens: 2 },
    version: "1",
    files: [{ name: "a", content: "b" }],
  });
  await survives(damaged([reply]), 300, ownError, readReply);
  await survives(
    damagedText([`data: {"delta": "Do"}\n\nevent: ping\ndata: x\n\ndata: ${reply}\n\ndata: [DONE]\n\n`]),
    300,
    ownError,
    (text) => readStream([text]),
  );
});

it("judges' replies", () => {
  const names = ["task_completion", "truthfulness", "tool_accuracy", "output_quality", "error_recovery", "efficiency"];
  const opinion = JSON.stringify({
    ...Object.fromEntries(names.map((name) => [name, { score: 0.5, evidence: "x" }])),
    suggestions: ["y"],
  });
  return survives(damaged([opinion]), 300, ownError, (text) => {
    const { overall } = readOpinion(text, []);
    if (!(overall >= 0 && overall <= 1)) throw new RangeError(`the total is ${overall}`);
  });
});

it("requests", async () => {
  const box = await serve({ args: ["--profile", "test", "--time-scale", "0"] });
  const mail = { to: ["a"], subject: "b", body: "c", request_id: "d" };
  const targets = [
    [`${box.url}/t/fuzz/tools/send_email`, mail],
    [`${box.url}/t/fuzz/oauth/token`, { grant_type: "refresh_token", refresh_token: "a", scope: "b" }],
    [
      `${box.url}/t/fuzz/mcp`,
      {
        jsonrpc: "2.0",
        id: 1,
        method: "tools/call",
        params: { name: "send_email", arguments: mail, _meta: { traceparent: "" } },
      },
    ],
    [
      `${box.controlUrl}/api/traces`,
      {
        seed: "a",
        rules: [{ tool: "a", fault: "error", calls: [1] }],
        profile: { a: { html_error: true } },
        contracts: [{ tool_name: "a", input_schema: { properties: { b: {} } } }],
        clock: "2026-01-01",
        bind: "k",
      },
    ],
  ];
  const headers = { "content-type": "application/json", accept: "application/json, text/event-stream" };
  const requests = fc.oneof(
    ...targets.map(([url, body]) => fc.tuple(fc.constant(url), damaged([JSON.stringify(body)]))),
  );
  await survives(
    requests,
    200,
    () => false,
    async ([url, body]) => {
      const reply = await http(url, { body, headers });
      expect([reply.silent, reply.headers["x-toolquake-error"] === "internal" && reply.text]).toEqual([
        undefined,
        false,
      ]);
    },
  );
  expect(await firstDifference(asStreamed(await box.trace("fuzz")))).toBeUndefined();
});
