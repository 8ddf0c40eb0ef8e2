import { once } from "node:events";
import { createServer } from "node:http";
import { join } from "node:path";
import { StreamableHTTPServerTransport } from "@modelcontextprotocol/sdk/server/streamableHttp.js";
import { afterAll, expect, test } from "vitest";
import { EMPTY_CURSORS, pagedServer } from "./paged-server.mjs";
import { imported } from "./support.js";

const server = createServer(async (request, reply) => {
  if (request.headers.authorization !== "Bearer sesame") return reply.writeHead(401).end();
  const transport = new StreamableHTTPServerTransport({ sessionIdGenerator: undefined });
  const paging = EMPTY_CURSORS[decodeURI(request.url.slice(1))];
  await pagedServer(["a", "b", "c"], { endless: request.url === "/endless", paging }).connect(transport);
  await transport.handleRequest(request, reply);
}).listen(0, "127.0.0.1");
await once(server, "listening");
afterAll(() => server.close());
const url = `http://127.0.0.1:${server.address().port}`;
const header = ["--header", "Authorization: Bearer sesame"];

test("every page of a server's list is imported over HTTP, and the header is not kept", async () => {
  const { contracts, stdout } = await imported({}, [`${url}/api`, ...header, "--upstream"]);
  expect(Object.keys(contracts)).toEqual(["a", "b", "c"]);
  expect(contracts.c.upstream).toEqual({ url: `${url}/api`, protocol: "mcp" });
  expect(JSON.stringify(contracts) + stdout).not.toContain("sesame");
});

test.each(Object.keys(EMPTY_CURSORS))(
  "each tool comes once from a server that gives an empty cursor %s",
  async (kind) => {
    const { json } = await imported({}, [`${url}/${encodeURI(kind)}`, ...header]);
    expect(json()).toMatchObject({ tools: ["a", "b", "c"].map((name) => ({ name, status: "imported" })), skipped: [] });
  },
);

test("a stdio server is imported, and a renamed tool keeps its name upstream", async () => {
  const command = [process.execPath, join(import.meta.dirname, "paged-server.mjs"), "a", "read file"];
  const { contracts } = await imported({}, ["--command", command.map((word) => `"${word}"`).join(" "), "--upstream"]);
  expect([contracts.a.upstream, contracts.read_file.upstream]).toEqual([{ command }, { command, tool: "read file" }]);
});

test.each([
  [[`${url}/endless`, ...header], /never ends/],
  [[url], /401/],
  [["--command", "./no-such-server"], /ENOENT/],
])("a server that cannot be listed gets one line (%#)", async (args, cause) => {
  const { code, stderr } = await imported({}, args);
  expect([code, stderr.trim().split("\n")]).toEqual([2, [expect.stringMatching(cause)]]);
});
