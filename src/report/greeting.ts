import { generateOutput } from "../core/contract/generate.js";
import { type Contract, writes } from "../core/contract/schema.js";
import { compileTool } from "../core/contract/tool.js";
import { isObject, type Json } from "../core/json.js";
import { parseTime } from "../core/time.js";
import type { Setup } from "../core/trace.js";
import { type Colors, columns, plural, safe, shellWord } from "./terminal.js";

interface Serving {
  setup: Setup;
  url: string;
  controlUrl: string;
  profiles: string[];
  db: string;
}

export function addressLines(url: string, controlUrl: string, db: string): string[] {
  return columns([
    ["  tools", `${url}/tools`],
    ["  MCP", `${url}/mcp`],
    ["  control", `${controlUrl}/api/traces`],
    ["  store", safe(db)],
  ]);
}

export function greeting({ setup, url, controlUrl, profiles, db }: Serving, colors: Colors): string[] {
  const faults =
    setup.rules.length > 0
      ? `${plural(setup.rules.length, "fault rule")} from ${safe(profiles.join(", "))}`
      : "no faults (try --profile staging)";
  return [
    `${colors.bold("toolquake")} serves ${plural(setup.contracts.length, "tool")} with ${faults}`,
    "",
    ...addressLines(url, controlUrl, db),
    "",
    "Try a call, and then see it with: toolquake show try-1",
    "",
    `  ${colors.cyan(curlLine(setup, `${url}/t/try-1`))}`,
    "",
  ];
}

/** A call that is harmless and likely to succeed: a search if there is one, and never a real service. */
function curlLine({ contracts, clock }: Setup, url: string): string {
  const rank = (contract: Contract): number => (writes(contract) ? 2 : contract.tool_name === "web_search" ? 0 : 1);
  const [contract] = contracts.filter(({ upstream }) => !upstream).sort((a, b) => rank(a) - rank(b));
  const input = contract && sampleInput(contract, parseTime(clock) ?? 0);
  if (!contract || !input) return `curl ${url}/tools`;
  return `curl -i ${shellWord(`${url}/tools/${contract.tool_name}`)} -d ${shellWord(JSON.stringify(input))}`;
}

function sampleInput(contract: Contract, clockMs: number): Json | undefined {
  const { tool_name: tool, input_schema } = contract;
  const { checkInput } = compileTool(contract);
  try {
    const full = generateOutput({ type: "object", ...input_schema }, checkInput, {
      seed: "",
      tool,
      input: null,
      clockMs,
    });
    const required = [input_schema.required].flat();
    const least = isObject(full)
      ? Object.fromEntries(Object.entries(full).filter(([name]) => required.includes(name)))
      : full;
    return checkInput(least).length === 0 ? least : full;
  } catch {
    return undefined;
  }
}
