// Anthropic's Messages API, as far as Claude Code needs it.

const blocks = (content) => (typeof content === "string" ? [{ type: "text", text: content }] : content);
const textOf = (content) =>
  blocks(content)
    .map((block) => block.text ?? "")
    .join("\n");

export const messagesApi = {
  path: "/v1/messages",

  isMain: (body) => body.tools?.length > 0,

  turns: (body) =>
    body.messages.map(({ role, content }) => ({
      reply: role === "assistant",
      prompt: role === "user" ? textOf(content) : undefined,
    })),

  toolResults: (body) =>
    body.messages
      .flatMap(({ content }) => blocks(content))
      .filter((block) => block.type === "tool_result")
      .map((block) => textOf(block.content)),

  *events({ id, model, step, usage }) {
    const counts = {
      input_tokens: 0,
      cache_read_input_tokens: usage.read,
      cache_creation_input_tokens: usage.write,
      cache_creation: { ephemeral_5m_input_tokens: usage.write, ephemeral_1h_input_tokens: 0 },
      output_tokens: 1,
    };
    const [block, delta] = step.tool
      ? [
          { type: "tool_use", id: `toolu_${id}`, name: step.tool, input: {} },
          { type: "input_json_delta", partial_json: JSON.stringify(step.input) },
        ]
      : [
          { type: "text", text: "" },
          { type: "text_delta", text: step.text },
        ];
    const message = { id: `msg_${id}`, type: "message", role: "assistant", model, content: [] };
    yield { type: "message_start", message: { ...message, stop_reason: null, usage: counts } };
    yield { type: "content_block_start", index: 0, content_block: block };
    yield { type: "content_block_delta", index: 0, delta };
    if (step.hang) return;
    yield { type: "content_block_stop", index: 0 };
    yield {
      type: "message_delta",
      delta: { stop_reason: step.tool ? "tool_use" : "end_turn" },
      usage: { output_tokens: usage.output },
    };
    yield { type: "message_stop" };
  },
};
