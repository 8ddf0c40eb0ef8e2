// A scripted model for each framework. It calls the tool once, and answers with all that it was then shown.
const isOurs = ({ name }) => name.endsWith("list_notes");
const answer = (flagged, shown) =>
  JSON.stringify({ flagged, text: typeof shown === "string" ? shown : JSON.stringify(shown) });

export const MODELS = {
  async "vercel-ai"() {
    const { MockLanguageModelV3 } = await import("ai/test");
    const reply = (unified, part) => ({
      content: [part],
      finishReason: { unified },
      usage: { inputTokens: {}, outputTokens: {} },
      warnings: [],
    });
    return new MockLanguageModelV3({
      async doGenerate({ prompt, tools }) {
        const output = prompt.find(({ role }) => role === "tool")?.content[0].output;
        return output
          ? reply("stop", { type: "text", text: answer(output.type.startsWith("error"), output.value) })
          : reply("tool-calls", { type: "tool-call", toolCallId: "1", toolName: tools.find(isOurs).name, input: "{}" });
      },
    });
  },

  async "openai-agents"() {
    const { Usage } = await import("@openai/agents");
    return {
      async getResponse({ input, tools }) {
        const result = [input].flat().find(({ type }) => type === "function_call_result");
        // The Responses API has no mark for a failed tool.
        const content = result && [{ type: "output_text", text: answer(false, result.output) }];
        const item = result
          ? { type: "message", role: "assistant", status: "completed", content }
          : { type: "function_call", callId: "1", name: tools.find(isOurs).name, arguments: "{}" };
        return { usage: new Usage(), output: [item] };
      },
    };
  },

  async langchain() {
    const { BaseChatModel } = await import("@langchain/core/language_models/chat_models");
    const { AIMessage } = await import("@langchain/core/messages");
    class Scripted extends BaseChatModel {
      _llmType() {
        return "scripted";
      }
      bindTools = (tools) => Object.assign(this, { toolName: tools.find(isOurs).name });
      async _generate(messages) {
        const result = messages.find(({ type }) => type === "tool");
        const message = result
          ? new AIMessage(answer(result.status === "error", result.content))
          : new AIMessage({ content: "", tool_calls: [{ id: "1", name: this.toolName, args: {} }] });
        return { generations: [{ text: "", message }] };
      }
    }
    return new Scripted({});
  },
};
