import { createMCPClient } from "@ai-sdk/mcp";
import { generateText, isStepCount } from "ai";

export async function ask(url, model, prompt) {
  const client = await createMCPClient({ transport: { type: "http", url } });
  try {
    const { text } = await generateText({ model, prompt, tools: await client.tools(), stopWhen: isStepCount(10) });
    return text;
  } finally {
    await client.close();
  }
}
