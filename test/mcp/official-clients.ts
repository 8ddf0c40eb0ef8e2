import { expect, test } from "vitest";
import { loadToolset } from "../../src/config/contracts.js";
import { generateOutput } from "../../src/core/contract/generate.js";
import { validatorOf } from "../../src/core/contract/json-schema.js";
import { folder } from "../support/cli.js";
import { serve } from "../support/serve.js";
import { connect, exported, MODERN, SDKS } from "./support.js";

export const argumentsFor = ({ input_schema }) =>
  generateOutput(input_schema, validatorOf(input_schema), { seed: "mcp", tool: "any", input: {}, clockMs: 0 });

/** Each official client lists and calls every tool in that folder, over HTTP and stdio. */
export function testOfficialClients(contractsFolder, atLeast) {
  const cases = Object.keys(SDKS).flatMap((sdk) => ["HTTP", "stdio"].map((transport) => [sdk, transport]));
  let shared;

  test.concurrent.each(cases)("%s lists and calls every tool over %s", async (sdk, transport) => {
    const path = await contractsFolder();
    const { contracts } = loadToolset([path]);
    expect(contracts.length).toBeGreaterThanOrEqual(atLeast);
    // With the schemas advertised, the clients check each output too.
    const args = ["--contracts", path, "--mcp-output-schema"];
    shared ??= serve({ args });
    const trace = transport === "HTTP" ? await (await shared).open() : undefined;
    const cwd = folder();
    const client = await connect(sdk, trace?.url ?? ["serve", ...args, "--stdio", "--trace-id", "piped"], cwd);
    expect(client.getNegotiatedProtocolVersion?.() === MODERN).toBe(sdk.endsWith(MODERN));

    expect((await client.listTools()).tools).toMatchObject(
      contracts.map(({ tool_name, input_schema }) => ({ name: tool_name, inputSchema: input_schema })),
    );
    const results = [];
    for (const contract of contracts)
      results.push(await client.callTool({ name: contract.tool_name, arguments: argumentsFor(contract) }));

    // Made-up arguments may name a row that does not exist. That is the tool's own answer, and must arrive as such.
    const { calls } = trace ? await trace.read() : await exported("piped", cwd);
    expect(results.map(({ content, isError = false }) => [isError, JSON.parse(content[0].text)])).toEqual(
      calls.map(({ result }) => [result.status >= 300, result.output]),
    );
    expect(results.filter(({ isError }) => !isError).length).toBeGreaterThanOrEqual(atLeast);
  });
}
