import { beforeAll, describe, expect, it } from "vitest";
import { asStreamed } from "../../src/core/replay/streamed.js";
import { jsonlRow } from "../../src/report/jsonl.js";
import { spansOf } from "../../src/report/otlp/spans.js";
import { OtlpSender } from "../../src/senders/otlp.js";
import { play } from "../checks/play.js";
import { serverAt } from "../compare/support.js";
import { agentAt, pay, project } from "../runner/support.js";
import { toolquake } from "../support/cli.js";

const spansIn = (text) => JSON.parse(text).resourceSpans[0].scopeSpans[0].spans;
const valuesOf = ({ attributes }) =>
  Object.fromEntries(attributes.map(({ key, value }) => [key, Object.values(value)[0]]));

describe.concurrent("export", () => {
  const { cwd, tq, run } = project({ expected_output: "Charged once." });
  let stored;
  beforeAll(async () => {
    stored = (await run("--agent", (await agentAt((request) => pay(request))).url, "--repeat", "2")).json();
  });

  it("gives an attempt as a tree of spans, with its faults and checks as events", async () => {
    const { trace_id, checks } = stored.attempts[0];
    const spans = spansIn((await tq("export", trace_id, "--format", "otlp")).stdout);
    const [root, turn, lost, repeat] = spans;
    expect(spans.map(({ traceId, name, parentSpanId, status }) => [traceId, name, parentSpanId, status.code])).toEqual([
      [trace_id, "attempt checkout", undefined, 2],
      [trace_id, "invoke_agent", root.spanId, undefined],
      [trace_id, "execute_tool charge_card", turn.spanId, 2],
      [trace_id, "execute_tool charge_card", turn.spanId, undefined],
    ]);
    expect(valuesOf(lost)).toMatchObject({ "error.type": "reset", "toolquake.call.took_effect": true });
    expect(lost.events.map(valuesOf)).toMatchObject([{ "toolquake.fault.name": "connection_reset" }]);
    expect(JSON.parse(valuesOf(repeat)["gen_ai.tool.call.arguments"])).toEqual({ order_id: "A-1001", cents: 4900 });
    expect(root.events.map(valuesOf)).toMatchObject(
      checks.map(({ check_id, status }) => ({
        "gen_ai.evaluation.name": check_id,
        "gen_ai.evaluation.score.value": Number(status === "PASS"),
      })),
    );
  });

  it("posts a run, with the headers of the environment", async () => {
    const { url, requests } = await serverAt((_, nth) => (nth === 1 ? [503, {}, { "retry-after": "0" }] : [200]));
    const env = { OTEL_EXPORTER_OTLP_HEADERS: "Authorization=Basic%20a2V5==, x-project=p" };
    const posted = await toolquake(
      ["export", stored.run_id, "--format", "otlp", "--endpoint", `${url}/otel/`, "--json"],
      { cwd, env },
    );
    expect(posted.json()).toEqual({ spans: 8 });
    expect(requests[1].headers).toMatchObject({ authorization: "Basic a2V5==", "x-project": "p" });
    expect([requests[1].url.pathname, spansIn(requests[1].bytes).length]).toEqual(["/otel/v1/traces", 8]);
  });

  it("gives a row for each attempt", async () => {
    const rows = (await tq("export", stored.run_id, "--format", "jsonl")).stdout.trimEnd().split("\n");
    expect(rows.map((row) => JSON.parse(row))).toMatchObject(
      stored.attempts.map(({ trace_id }) => ({
        trace_id,
        status: "FAIL",
        input: "Please charge my card for order A-1001.",
        output: "I charged your card.",
        reference: "Charged once.",
        contexts: [expect.stringContaining("charge_id")],
        tool_calls: [{ name: "charge_card", output: null, error: "reset" }, { error: null }],
      })),
    );
  });
});

describe("awkward traces", () => {
  const exported = (agent) => {
    const { trace, ...rest } = agent.evidence();
    return { trace: { ...trace, ...rest } };
  };

  it("keep a row on one line, and prefer the contexts that the agent reports", () => {
    const row = jsonlRow(
      exported(
        play()
          .call("list_orders")
          .say("a\nb\u2028c", { contexts: ["x", { id: 1 }] }),
      ),
    );
    expect(row).toMatch(/^[ -~]+\n$/);
    expect(JSON.parse(row)).toMatchObject({
      output: "a\nb\u2028c",
      contexts: ["x", '{"id":1}'],
      contexts_from: "agent",
    });
  });

  const rootSaying = async (text) => (await spansOf(asStreamed(exported(play().say(text)).trace)).next()).value;

  it("get a valid trace id and valid text", async () => {
    const root = await rootSaying("cut \ud83d, whole 😀");
    expect([root.traceId, valuesOf(root)["output.value"]]).toEqual([
      expect.stringMatching(/^[\da-f]{32}$/),
      "cut \ufffd, whole 😀",
    ]);
  });

  const post = async (answer, count = 1) => {
    const { url, requests } = await serverAt(answer);
    const receiver = new OtlpSender(new URL(url), { authorization: "Bearer s3cret" });
    for (let sent = 0; sent < count; sent++) await receiver.add(await rootSaying("x".repeat(400_000)));
    await receiver.flush();
    return requests;
  };

  it("go in batches, and as protobuf where JSON is refused", async () => {
    const requests = await post(({ headers }) => [headers["content-type"].includes("json") ? 415 : 200], 3);
    expect(requests.map(({ headers, bytes }) => [headers["content-type"], Math.round(bytes.length / 400_000)])).toEqual(
      [
        ["application/json", 2],
        ["application/x-protobuf", 2],
        ["application/x-protobuf", 1],
      ],
    );
  });

  it.each([
    [[200, { partialSuccess: { rejectedSpans: "1", errorMessage: "too old" } }], "rejected 1 span: too old"],
    [[200, Buffer.from([0x0a, 2, 0x08, 1]), { "content-type": "application/x-protobuf" }], "rejected 1 span"],
    [[200, {}, { "content-type": "text/html" }], "no OTLP receiver"],
    [[401, "bad key s3cret"], 'HTTP 401 "bad key [redacted]"'],
  ])("are not called sent after %j", async (reply, message) => {
    await expect(post(() => reply)).rejects.toThrow(message);
  });
});
