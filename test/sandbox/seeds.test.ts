import { readFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, it } from "vitest";
import { ROOT } from "../support/cli.js";
import { serve } from "../support/serve.js";
import { shopFiles } from "../support/shop.js";

const RULES = [
  { fault: "latency", p50_ms: 300, p90_ms: 1200 },
  { tool: "payments", fault: "connection_reset", phase: "after", probability: 0.2 },
  ...["error", "html_error", "truncated_json", "schema_drift"].map((fault) => ({ fault, probability: 0.15 })),
  { fault: "text_error", every: 7 },
  { fault: "empty_body", probability: 0.1, swarm: true },
];
const CALLS = Array.from({ length: 8 }, (_, round) => [
  ["search", { query: `tea ${round}` }],
  ["charge", { order_id: round % 2 ? "A" : "B", cents: 100 }],
  ["weather", { city: `City ${round}` }],
]).flat();

const start = (env = {}) => serve({ files: shopFiles(RULES), args: ["--profile", "mine", "--time-scale", "0"], env });

async function drive(box, traceId) {
  const seen = [];
  for (const [tool, input] of CALLS) {
    const { status = "reset", text } = await box.call(traceId, tool, input);
    seen.push({ status, text });
  }
  const { calls } = await box.trace(traceId);
  return seen.map((reply, index) => ({ ...reply, delay_ms: calls[index].delivery.delay_ms }));
}

describe("one trace id", () => {
  it("gives the frozen statuses, bodies and delays in fresh processes, in any time zone, and among 50 other traces", async () => {
    const golden = JSON.parse(readFileSync(join(ROOT, "test/frozen/golden-replies.json"), "utf8"));
    const [quiet, busy] = await Promise.all([
      start({ TZ: "Pacific/Kiritimati", LC_ALL: "sv_SE.UTF-8" }),
      start({ TZ: "America/St_Johns" }),
    ]);
    const others = Promise.all(Array.from({ length: 50 }, (_, index) => drive(busy, `other-${index}`)));
    for (const [traceId, replies] of Object.entries(golden)) {
      expect(await Promise.all([drive(quiet, traceId), drive(busy, traceId)])).toEqual([replies, replies]);
    }
    expect(await drive(quiet, "golden-1~again")).toEqual(golden["golden-1"]);
    expect(new Set((await others).map((replies) => replies.map(({ status }) => status).join())).size).toBe(50);
  });
});
