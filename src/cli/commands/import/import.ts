import { join } from "node:path";
import { type Command, InvalidArgumentError, Option } from "commander";
import { mapAll } from "../../../config/problems.js";
import { groupBy } from "../../../core/collections.js";
import { ERROR_FORMAT_NAMES } from "../../../core/contract/error-format.js";
import { UserError } from "../../../core/errors.js";
import { listed, plural } from "../../../core/words.js";
import type { ImportOrigin } from "../../../importers/definition.js";
import { forwarding } from "../../../importers/forwarding.js";
import { OnlyGlobs } from "../../../importers/only.js";
import { type ImportItem, type ImportPlan, placeOf, planImport } from "../../../importers/plan.js";
import { inFormat } from "../../../importers/service.js";
import { type Colors, safe, shellWord } from "../../../report/terminal.js";
import { jsonOption, repeated } from "../../options/setting.js";
import { type Io, type Printing, print, warn } from "../../output/print.js";
import { writeContracts } from "./folder.js";
import { readPath, readServer } from "./sources.js";

interface ImportOptions extends Printing {
  out: string;
  command?: string[];
  header?: Record<string, string>;
  upstream?: string | true;
  errorFormat?: (typeof ERROR_FORMAT_NAMES)[number];
  only?: string[];
  stateful?: boolean;
  force?: boolean;
}

const HTTP_URL = /^https?:\/\//i;

export function define(command: Command, io: Io): void {
  command
    .description("turn tool lists, OpenAPI documents or a live MCP server into contracts")
    .argument("[sources...]", "files, folders, or the URL of an MCP server")
    .requiredOption("--out <dir>", "the folder for the contracts, one file a tool")
    .option("--command <command>", "start this stdio MCP server and import its tools", words)
    .option("--header <header>", 'send "Name: value" to an MCP server\'s URL; never stored (repeatable)', headers)
    .option("--upstream [url]", "forward calls to the real service: this URL, or the one the source names", serviceUrl)
    .addOption(
      new Option("--error-format <name>", "spell errors as this service does, whatever the source says").choices(
        ERROR_FORMAT_NAMES,
      ),
    )
    .option("--only <glob>", "import just the tools with such a name, tag or path (repeatable)", repeated)
    .addOption(new Option("--stateful", "let the routes of a collection share its rows").conflicts("upstream"))
    .option("--force", "replace files that differ")
    .addOption(jsonOption())
    .action((sources, options) => run(io, sources, options));
}

async function run(io: Io, sources: string[], options: ImportOptions): Promise<void> {
  const { out, upstream } = options;
  const found = (await readAll(sources, options)).map((one) => inFormat(one, options.errorFormat));
  const url = upstream === true ? undefined : upstream;
  const plan = planImport(upstream ? mapAll(found, (one) => forwarding(one, url)) : found);
  const { contracts, skipped } = plan;
  if (options.stateful && ![...contracts.values()].some(({ collection }) => collection))
    warn(io, "warning: --stateful found no collection, which needs routes such as POST /pets and GET /pets/{id}");
  if (contracts.size > 0) writeContracts(out, contracts, options.force ?? false);
  const tools = plan.tools.map((tool) => ({ ...tool, file: join(out, tool.file) }));
  if (contracts.size > 0 || options.json)
    print(io, options, { out, contracts: contracts.size, tools, skipped }, (colors) => summary(plan, out, colors));
  if (contracts.size === 0) {
    const reasons = skipped.map((one) => safe(`${label(one)}: ${one.reason}`));
    throw new UserError([...reasons, "Nothing could be imported."].join("\n"));
  }
}

async function readAll(sources: string[], options: ImportOptions): Promise<ImportItem[]> {
  const { command, header = {}, stateful } = options;
  const wishes = { only: new OnlyGlobs(options.only), stateful };
  if (sources.length === 0 && !command)
    throw new UserError("Name what to import: a file, a folder, the URL of an MCP server, or --command");
  const fromFiles = mapAll(sources, (source) => (HTTP_URL.test(source) ? undefined : readPath(source, wishes)));
  const found: ImportItem[][] = [];
  for (const [at, url] of sources.entries())
    found.push(fromFiles[at] ?? (await readServer({ url, headers: header }, wishes)));
  if (command) found.push(await readServer({ command }, wishes));
  wishes.only.requireEachUsed();
  return found.flat();
}

function label(origin: ImportOrigin): string {
  return [placeOf(origin), origin.name ?? origin.id].filter(Boolean).join(": ");
}

function summary({ contracts, tools, skipped }: ImportPlan, out: string, { dim, yellow, red, bold }: Colors): string[] {
  const changed = tools.filter(({ status }) => status !== "imported");
  const counts = [
    ...["renamed", "merged"].map((kind) => [changed.filter(({ status }) => status === kind).length, kind]),
    [skipped.length, "skipped"],
  ].flatMap(([count, kind]) => (count ? [`, ${count} ${kind}`] : []));
  return [
    ...changed.map(
      (tool) => `${yellow(tool.status.padEnd(7))}  ${safe(`${label(tool)} → ${tool.tool_name}: ${tool.reason}`)}`,
    ),
    ...tools.flatMap((tool) => tool.notes.map((note) => `${dim("note   ")}  ${safe(`${label(tool)}: ${note}`)}`)),
    ...skipped.map((one) => `${red("skipped")}  ${safe(`${label(one)}: ${one.reason}`)}`),
    ...[...groupBy(contracts.values(), ({ collection }) => collection?.name ?? "")].flatMap(([name, sharing]) =>
      name ? `${dim("rows   ")}  state.${name}: ${listed(sharing.map(({ tool_name }) => tool_name))}` : [],
    ),
    bold(`${plural(contracts.size, "contract")} in ${safe(out)}${counts.join("")}`),
    `Serve with: toolquake serve --contracts ${shellWord(out)}`,
  ];
}

/** Splits at spaces outside quotes. No shell is run. */
function words(text: string): string[] {
  const word = /(?:"[^"]*"|'[^']*'|[^\s"'])+/g;
  const found = text.match(word);
  if (!found || text.replace(word, "").trim() !== "")
    throw new InvalidArgumentError("Give a command, with its quotes closed.");
  return found.map((one) => one.replace(/"([^"]*)"|'([^']*)'/g, "$1$2"));
}

function headers(text: string, earlier: Record<string, string> = {}): Record<string, string> {
  const [, name, value] = /^([\w-]+):(.*)$/.exec(text) ?? [];
  if (name === undefined || value === undefined) throw new InvalidArgumentError('Write it as "Name: value".');
  return { ...earlier, [name]: value.trim() };
}

function serviceUrl(text: string): string {
  if (HTTP_URL.test(text) && URL.canParse(text)) return text;
  throw new InvalidArgumentError("Give an http or https URL, or put a bare --upstream after the sources.");
}
