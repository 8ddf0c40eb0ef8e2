import { beforeAll, expect, test } from "vitest";
import { folder, toolquake } from "../support/cli.js";
import { serve } from "../support/serve.js";
import { connect, LEGACY, MODERN, opening, piped, post, request } from "./support.js";

const NAMES = ["a", "b", "c"];
const files = { "contracts/tools.yaml": NAMES.map((tool_name) => ({ tool_name, input_schema: {} })) };
const PAGED = { tool: "mcp_list_tools", fault: "paged_list" };

let sandbox;
beforeAll(async () => {
  sandbox = await serve({ files });
});

/** What a client sees that follows every cursor, for at most four pages. */
async function pagesOf(ask, revision = LEGACY) {
  const pages = [];
  for (let cursor; pages.length < 4 && (pages.length === 0 || cursor !== undefined); ) {
    const { result } = (await ask(request("tools/list", { cursor }, revision))).json();
    pages.push(result.tools.map(({ name }) => name).join(""));
    cursor = result.nextCursor;
  }
  return pages;
}

test.each([
  [{}, ["a", "b", "c"]],
  [{ page_size: 2 }, ["ab", "c"]],
  [{ calls: [1] }, ["a", "bc"]],
  [{ page_size: 2, last_cursor: "repeated" }, ["ab", "c", "c", "c"]],
  [{ page_size: 9, last_cursor: "repeated" }, ["abc", "abc", "abc", "abc"]],
  [{ page_size: 2, last_cursor: "empty" }, ["ab", "c", "ab", "c"]],
])("paged_list with %j gives %j, in a replay too", async (settings, pages) => {
  const trace = await sandbox.open({ rules: [{ ...PAGED, ...settings }] });
  expect(await pagesOf((message) => post(trace.url, message))).toEqual(pages);
  const replay = (await sandbox.control(`/api/traces/${trace.id}/replay`, {})).json();
  expect(await pagesOf((message) => post(replay.url, message), MODERN)).toEqual(pages);
  expect((await toolquake(["replay", trace.id], { cwd: sandbox.cwd })).stdout).toContain("IDENTICAL");
});

test("SDK 2 follows the pages, SDK 1 gives the first, and a pipe has them too", async () => {
  const { url } = await sandbox.open({ rules: [PAGED] });
  const listed = async (sdk) => (await (await connect(sdk, url)).listTools()).tools.map(({ name }) => name);
  expect([await listed("SDK 2, 2026-07-28"), await listed("SDK 1")]).toEqual([NAMES, ["a"]]);
  const host = piped(["serve", "--profile", "p.yaml"], { cwd: folder({ ...files, "p.yaml": { rules: [PAGED] } }) });
  expect(await pagesOf(host.ask)).toEqual(NAMES);
});

test("a paged_list that could never fire is refused", async () => {
  const cwd = folder({ "p.yaml": { rules: [{ fault: "paged_list" }] } });
  expect((await toolquake(["check", "p.yaml"], { cwd })).stderr).toContain('needs "tool: mcp_list_tools"');
});

test("a whole frame with no blank line can answer the handshake", async () => {
  const { url } = await sandbox.open({ rules: [{ tool: "mcp_connect", fault: "stalled_body", whole: true }] });
  const message = opening();
  const { silent, text } = await post(url, message, { patienceMs: 1500 });
  const [, data] = /^event: message\ndata: (.*)\n$/.exec(text);
  expect([silent, JSON.parse(data)]).toMatchObject([true, { id: message.id, result: { protocolVersion: LEGACY } }]);
});
