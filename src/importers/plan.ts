import { routeKey } from "../core/contract/route.js";
import { type Contract, contractSchema } from "../core/contract/schema.js";
import { describeIssues } from "../core/issues.js";
import { canonical, deeperThan } from "../core/json.js";
import { MAX_JSON_DEPTH } from "../core/limits.js";
import type { ContractDraft, Definition, ImportOrigin } from "./definition.js";
import { fileNames, toolNames } from "./names.js";

export type ImportItem = ImportOrigin & Definition;

interface Imported extends ImportOrigin {
  /** `merged`: an identical repeat of an earlier definition, whose contract it shares. */
  status: "imported" | "renamed" | "merged";
  tool_name: string;
  file: string;
  reason?: string;
  notes: string[];
}

export interface ImportPlan {
  /** By the name of its file. */
  contracts: Map<string, Contract>;
  tools: Imported[];
  skipped: (ImportOrigin & { reason: string })[];
}

interface Accepted {
  origin: ImportOrigin;
  wanted: string;
  draft: ContractDraft;
}

/** Decides what becomes of every definition: each is in `tools` or in `skipped`. */
export function planImport(found: ImportItem[]): ImportPlan {
  const skipped: ImportPlan["skipped"] = [];
  const distinct: Accepted[] = [];
  const uses: { origin: ImportOrigin; at: number; repeat: boolean }[] = [];
  const byContent = new Map<string, number>();
  const routes = new Map<string, string>();

  for (const definition of found) {
    const { source, index, line, id, name } = definition;
    const origin = { source, index, line, id, name };
    if ("reason" in definition) {
      skipped.push({ ...origin, reason: definition.reason });
      continue;
    }
    const { draft } = definition;
    const wanted = name ?? draft.fallbackName ?? "";
    const content = canonical([wanted, draft.fields]);
    const earlier = byContent.get(content);
    const reason = earlier === undefined ? flawOf(draft) || claimRoute(draft, wanted, routes) : undefined;
    if (reason) {
      skipped.push({ ...origin, reason });
      continue;
    }
    const at = earlier ?? distinct.push({ origin, wanted, draft }) - 1;
    byContent.set(content, at);
    uses.push({ origin, at, repeat: earlier !== undefined });
  }

  const names = toolNames(distinct.map(({ wanted }) => wanted));
  const files = fileNames(names.map(({ name }) => name));
  const named = distinct.map((accepted, at) => ({ ...accepted, name: "", ...names[at], file: files[at] as string }));
  const tools = uses.map(({ origin, at, repeat }): Imported => {
    const { name, why, file, draft, origin: first } = named[at] as (typeof named)[number];
    const status = repeat ? "merged" : why ? "renamed" : "imported";
    const reason = repeat ? `it repeats the definition at ${placeOf(first)}` : why;
    return { ...origin, status, tool_name: name, file, reason, notes: repeat ? [] : draft.notes };
  });
  const contracts = new Map(named.map(({ file, name, wanted, draft }) => [file, contractOf(name, wanted, draft)]));
  return { contracts, tools, skipped };
}

export function placeOf({ source, line }: ImportOrigin): string {
  return line === undefined ? source : `${source}:${line}`;
}

function contractOf(tool_name: string, wanted: string, { fields }: ContractDraft): Contract {
  const contract = { tool_name, ...fields } as Contract;
  const renamedUpstream = contract.upstream && !contract.http && tool_name !== wanted;
  return renamedUpstream ? { ...contract, upstream: { ...contract.upstream, tool: wanted } } : contract;
}

/** Why the contract would not load. */
function flawOf({ fields }: ContractDraft): string {
  if (deeperThan(fields, MAX_JSON_DEPTH)) return `it is nested over the limit of ${MAX_JSON_DEPTH} deep`;
  const { error } = contractSchema.safeParse({ tool_name: "draft", ...fields }, { reportInput: true });
  return describeIssues(error?.issues ?? [])
    .map(({ path, message }) => `${path.join(".")}: ${message.replace(`"${String(path.at(-1))}" `, "it ")}`)
    .join("; ");
}

function claimRoute({ fields }: ContractDraft, name: string, routes: Map<string, string>): string | undefined {
  const { http } = fields as Partial<Contract>;
  if (!http) return undefined;
  const key = routeKey(http);
  if (routes.has(key)) return `no request could tell its route ${key} from that of ${routes.get(key)}`;
  routes.set(key, name);
  return undefined;
}
