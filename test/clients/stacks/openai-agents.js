import { Agent, MCPServerStreamableHttp, run } from "@openai/agents";

export async function ask(url, model, prompt) {
  const server = new MCPServerStreamableHttp({ url });
  await server.connect();
  try {
    const { finalOutput } = await run(new Agent({ name: "my-agent", model, mcpServers: [server] }), prompt);
    return finalOutput;
  } finally {
    await server.close();
  }
}
