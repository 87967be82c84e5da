// Anthropic's Messages API, as far as Claude Code needs it.

export const blocks = (content) =>
  typeof content === "string" ? [{ type: "text", text: content }] : content;
const textOf = (content) =>
  blocks(content)
    .map((block) => block.text ?? "")
    .join("\n");

/** A block's start and its deltas. A step with `parts` has several blocks, and one may be `{ thinking }`. */
function streamed({ tool, input, thinking, text }, id) {
  if (tool) {
    return [
      { type: "tool_use", id, name: tool, input: {} },
      { type: "input_json_delta", partial_json: JSON.stringify(input) },
    ];
  }
  if (thinking) {
    return [
      { type: "thinking", thinking: "", signature: "" },
      { type: "thinking_delta", thinking },
      { type: "signature_delta", signature: "made-up" },
    ];
  }
  return [
    { type: "text", text: "" },
    { type: "text_delta", text },
  ];
}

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
    const { input = 0, read, write, write1h = 0 } = usage;
    const counts = {
      input_tokens: input,
      cache_read_input_tokens: read,
      cache_creation_input_tokens: write + write1h,
      cache_creation: { ephemeral_5m_input_tokens: write, ephemeral_1h_input_tokens: write1h },
      output_tokens: 1,
    };
    const message = { id: `msg_${id}`, type: "message", role: "assistant", model, content: [] };
    yield { type: "message_start", message: { ...message, stop_reason: null, usage: counts } };
    const parts = step.parts ?? [step];
    for (const [index, part] of parts.entries()) {
      const [block, ...deltas] = streamed(part, index === 0 ? `toolu_${id}` : `toolu_${id}_${index}`);
      yield { type: "content_block_start", index, content_block: block };
      for (const delta of deltas) yield { type: "content_block_delta", index, delta };
      if (step.hang) return;
      yield { type: "content_block_stop", index };
    }
    yield {
      type: "message_delta",
      delta: { stop_reason: step.stop ?? (parts.at(-1).tool ? "tool_use" : "end_turn") },
      usage: { output_tokens: usage.output },
    };
    yield { type: "message_stop" };
  },
};
