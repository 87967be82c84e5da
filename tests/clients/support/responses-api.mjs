// OpenAI's Responses API, as far as Codex needs it. Codex has one tool, `exec`, which runs JavaScript.

const textOf = (content) =>
  typeof content === "string" ? content : content.map((part) => part.text ?? "").join("\n");

export const responsesApi = {
  path: "/v1/responses",

  // Side calls ask for structured output.
  isMain: (body) => !body.text?.format,

  turns: (body) =>
    body.input.map(({ type, role, content }) => ({
      reply: role === "assistant" || type === "custom_tool_call",
      prompt: role === "user" ? textOf(content) : undefined,
    })),

  toolResults: (body) =>
    body.input.filter(({ type }) => type === "custom_tool_call_output").map(({ output }) => textOf(output)),

  *events({ id, step, usage }) {
    const input = `text(await tools.${step.tool}(${JSON.stringify(step.input)}))`;
    const content = [{ type: "output_text", text: step.text }];
    const item = step.tool
      ? { type: "custom_tool_call", id: `ctc_${id}`, call_id: `call_${id}`, name: "exec", input }
      : { type: "message", id: `msg_${id}`, role: "assistant", content };
    const counts = {
      input_tokens: usage.read + usage.write,
      input_tokens_details: { cached_tokens: usage.read, cache_write_tokens: usage.write },
      output_tokens: usage.output,
      output_tokens_details: { reasoning_tokens: 0 },
      total_tokens: usage.read + usage.write + usage.output,
    };
    yield { type: "response.created", response: { id: `resp_${id}` } };
    yield { type: "response.output_item.done", item };
    if (!step.hang) yield { type: "response.completed", response: { id: `resp_${id}`, usage: counts } };
  },
};
