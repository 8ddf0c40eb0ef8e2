import * as z from "zod";
import { sampleInput } from "../../core/contract/sample.js";
import { type Contract, writes } from "../../core/contract/schema.js";
import { isReal } from "../../core/contract/source.js";
import { SandboxError } from "../../core/errors.js";
import { FAULT_NAMES, FAULTS } from "../../core/faults/table.js";
import { anyJson, exactly } from "../../core/fields.js";
import type { Json } from "../../core/json.js";
import { ruleSchema } from "../../core/profile/rule.js";
import { parseTime } from "../../core/time.js";
import type { App } from "../hono.js";
import type { ControlOptions } from "./options.js";
import { bodyOf, checked, json, unknown } from "./requests.js";

export type ToolsView = ReturnType<typeof toolsView>;

export interface ToolView {
  contract: Contract;
  sample: Json;
}

const trySchema = exactly({
  tool: z.string(),
  arguments: anyJson,
  rule: ruleSchema.optional(),
  reach_upstream: z.boolean().default(false),
});

/** Those with every word somewhere in their name, route or description. A word in the name counts for more. */
function matching(contracts: Contract[], search: string): Contract[] {
  const words = (search.toLowerCase().match(/[\p{L}\p{N}]+/gu) ?? []).map((word) => word.replace(/(?<=...)s$/, ""));
  if (words.length === 0) return search.trim() ? [] : contracts;
  const wordsIn = (...texts: (string | undefined)[]): number => {
    const text = texts.join(" ").toLowerCase();
    return words.filter((word) => text.includes(word)).length;
  };
  return contracts
    .filter(
      ({ tool_name, service, http, description }) =>
        wordsIn(tool_name, service, http?.path, description) === words.length,
    )
    .map((contract) => ({ contract, inName: wordsIn(contract.tool_name) }))
    .sort((a, b) => b.inName - a.inName || a.contract.tool_name.length - b.contract.tool_name.length)
    .map(({ contract }) => contract);
}

function toolsView(url: string, contracts: Contract[], search = "") {
  return {
    url,
    total: contracts.length,
    tools: matching(contracts, search).map((tool) => ({
      name: tool.tool_name,
      writes: writes(tool),
      upstream: isReal(tool),
    })),
    faults: FAULT_NAMES.map((name) => ({
      name,
      phase: FAULTS[name].phase,
      settings: Object.keys(FAULTS[name].settings),
    })),
  };
}

/** The sandbox's own tools, and a way to try one without an agent. */
export function addToolRoutes(routes: App, { sandbox, agentUrl }: ControlOptions): void {
  const { setup } = sandbox.options;
  const contractOf = (name = ""): Contract =>
    setup.contracts.find(({ tool_name }) => tool_name === name) ?? unknown("tool", name);

  routes.get("/tools", ({ req }) => json(toolsView(agentUrl, setup.contracts, req.query("search"))));

  routes.get("/tool", ({ req }) => {
    const contract = contractOf(req.query("name"));
    return json({ contract, sample: sampleInput(contract, parseTime(setup.clock) ?? 0) ?? {} } satisfies ToolView);
  });

  // The call is recorded in a trace of its own. Its delivery is shown and not carried out, so nothing waits or hangs.
  routes.post("/try", async (context) => {
    const { tool, arguments: input, rule, reach_upstream } = checked(trySchema, await bodyOf(context));
    if (isReal(contractOf(tool)) && !reach_upstream) {
      throw new SandboxError(
        "real_upstream",
        `${tool} forwards to a real service. Confirm with "reach_upstream": true.`,
        409,
      );
    }
    const trace = await sandbox.open({ setup: { ...setup, rules: rule ? [rule] : [] } });
    const { call } = await sandbox.call(trace, { tool, arguments: input, via: "http" });
    await sandbox.close(trace);
    return json({ trace_id: trace.head.trace_id, call }, 201);
  });
}
