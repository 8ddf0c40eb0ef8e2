import { MCPAdapter } from "@langchain/mcp-adapters";
import { createAgent } from "langchain";

export async function ask(url, model, prompt) {
  const adapter = new MCPAdapter({ servers: { sandbox: { url } } });
  try {
    const agent = createAgent({ model, tools: await adapter.listTools() });
    const { messages } = await agent.invoke({ messages: [{ role: "user", content: prompt }] });
    return messages.at(-1).content;
  } finally {
    await adapter.close();
  }
}
